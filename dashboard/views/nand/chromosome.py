"""The chromosome as in the paper's Figure 1, with its used bits marked."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

import numpy as np
import streamlit as st

from dashboard.widgets.components import component, text_beside
from pima_models.evaluation.result import Result
from pima_models.nand.gates import source_name
from pima_models.nand.machine import Machine
from pima_models.nand.model import Circuit
from pima_models.rendering.palette import INK, LIT
from pima_models.rendering.wording import shorten

_TRIPLET = ("the first input is a bin", "the second input is a bin", "the inputs are tied")
_PARTS = {
    "First inputs": "A bit for each bin of each input, from low to high. Gates take the bins "
    "marked 1, in turn.",
    "Second inputs": "The same again, for the gates' second inputs.",
    "Gates": "Three bits each: whether its first input is a bin or else a new gate; the same for "
    "its second; and whether the two are tied, which makes it a NOT.",
    "Addresses": "Two for each gate. The first bit says whether the input is a bin or else a gate. "
    "The rest count from 0 to say which, and start again past the last.",
}

Group = tuple[str, Sequence[str]]  # a name, and what each of its bits means


def chromosome_panel(result: Result) -> None:
    circuit = result.model
    marked = (
        "gates that reach the output"
        if isinstance(circuit, Machine)
        else "bins and gates in this circuit"
    )
    st.markdown(
        f"The search changes these {circuit.genome.length:,} bits. **Underlined** ones are the "
        f"{marked}. The {(~circuit.used_bits).sum():,} faded ones were "
        "never read, so flipping them changes nothing."
    )
    st.html(f"<style>{text_beside(__file__, 'chromosome.css')}</style>{_html(circuit, 'span')}")
    with st.expander("The wiring that they give"):
        st.dataframe(circuit.table(), hide_index=True, alt="Each gate's two inputs")


def chromosome_editor(circuit: Circuit | Machine, on_change: Callable[[str], None]) -> None:
    def flipped() -> None:
        if bits := st.session_state["bits"].flipped:
            on_change(bits)

    data = {"html": _html(circuit, "button"), "bits": "".join(map(str, 1 * circuit.chromosome))}
    component(__file__)(key="bits", data=data, on_flipped_change=flipped)


def _html(circuit: Circuit | Machine, tag: str) -> str:
    taken, parts = _addresses(circuit) if isinstance(circuit, Machine) else _lists(circuit)
    marks = np.where(circuit.used_bits, np.where(taken, "used", "passed"), "unread")
    bits = zip(circuit.chromosome.tolist(), marks.tolist(), strict=True)
    drawn = "".join(
        f"<p><b>{name}.</b> {_PARTS[name]}</p>" + "".join(_group(*g, bits, tag) for g in groups)
        for name, groups in parts.items()
    )
    return f'<div class="chromosome" style="--lit: {LIT}; --ink: {INK}">{drawn}</div>'


def _lists(circuit: Circuit) -> tuple[np.ndarray, dict[str, list[Group]]]:
    """The bits that count if they are read, and the groups of each of the `_PARTS` that it has."""

    def bins(side: str) -> list[Group]:
        return [
            (one.column.name, [f"{side} inputs: {one.text([kind])}" for kind in range(one.named)])
            for one in circuit.inputs
        ]

    numbers = range(1, circuit.genome.gates + 1)
    gates: list[Group] = [(f"Gate {n}", [f"Gate {n}: {bit}" for bit in _TRIPLET]) for n in numbers]
    # A 0 in a list of bins is read, and passed over.
    taken = circuit.chromosome | (np.arange(circuit.genome.length) >= 2 * circuit.genome.bins)
    return taken, {"First inputs": bins("First"), "Second inputs": bins("Second"), "Gates": gates}


def _addresses(machine: Machine) -> tuple[np.ndarray, dict[str, list[Group]]]:
    bits = ["it is a bin", *(f"adds {1 << n}" for n in reversed(range(machine.genome.width - 1)))]
    groups: list[Group] = [
        (f"Gate {n}, {side}", [f"Gate {n}, {side} input ({source_name(s)}): {bit}" for bit in bits])
        for n, gate in enumerate(machine.all_gates, 1)
        for side, s in (("1st", gate[0]), ("2nd", gate[-1]))
    ]
    return machine.used_bits, {"Addresses": groups}


def _group(name: str, meanings: Sequence[str], bits: Iterator[tuple[bool, str]], tag: str) -> str:
    """It takes a bit from `bits` for each meaning."""
    cells = "".join(
        f'<{tag} class="{mark}" title="{text}" aria-label="{text}: {bit:d}">{bit:d}</{tag}>'
        for text, (bit, mark) in zip(map(escape, meanings), bits, strict=False)
    )
    return f'<div><small>{escape(shorten(name, 14))}</small><div class="bits">{cells}</div></div>'

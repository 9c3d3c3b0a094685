"""The chromosome as in the paper's Figure 1, with its used bits marked."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

from pima_models.evaluation.result import Result
from pima_models.rendering.palette import INK, LIT
from pima_models.rendering.wording import shorten

_STYLE = Path(__file__).with_suffix(".css")
_TRIPLET = ("The first input is a bin", "The second input is a bin", "The inputs are tied")

Group = tuple[str, Sequence[str]]  # a name, and what each of its bits means


def chromosome_panel(result: Result) -> None:
    circuit = result.model
    bins = [(o.column.name, [o.text([k]) for k in range(o.named)]) for o in circuit.inputs]
    gates = [(f"Gate {number + 1}", _TRIPLET) for number in range(circuit.genome.gates)]
    parts: list[tuple[str, Sequence[Group]]] = [
        (
            "**First inputs.** A bit for each bin of each input, such as low, middle and high. "
            "Gates take the bins marked 1, in turn.",
            bins,
        ),
        ("**Second inputs.** The same again, for the gates' second inputs.", bins),
        (
            "**Gates.** Three bits each: whether its first input is a bin or else a new gate; "
            "the same for its second; and whether the two are tied, which makes it a NOT.",
            gates,
        ),
    ]
    st.html(_STYLE)
    st.markdown(
        f"The search changes these {circuit.genome.length:,} bits. **Underlined** ones are the "
        f"bins and gates in this circuit. The {(~circuit.used_bits).sum():,} faded ones were "
        "never read, so flipping them changes nothing."
    )
    # A 0 in a list of bins is read, and passed over.
    taken = circuit.chromosome | (np.arange(circuit.genome.length) >= 2 * circuit.genome.bins)
    marks = np.where(circuit.used_bits, np.where(taken, "used", "passed"), "unread")
    bits = zip(circuit.chromosome.tolist(), marks.tolist(), strict=True)
    for meaning, groups in parts:
        with st.container(gap="xsmall"):
            st.caption(meaning)
            drawn = "".join(_group(*group, bits) for group in groups)
            st.html(f'<div class="chromosome" style="--lit: {LIT}; --ink: {INK}">{drawn}</div>')
    with st.expander("The wiring that they give"):
        st.dataframe(circuit.table(), hide_index=True, alt="Each gate's two inputs")


def _group(name: str, meanings: Sequence[str], bits: Iterator[tuple[bool, str]]) -> str:
    """It takes a bit from `bits` for each meaning."""
    cells = "".join(
        f'<span class="{mark}" title="{escape(meaning)}">{bit:d}</span>'
        for meaning, (bit, mark) in zip(meanings, bits, strict=False)
    )
    return f'<div><small>{escape(shorten(name, 14))}</small><div class="bits">{cells}</div></div>'

"""Gates as plain data, and the one way to run them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pima_models.learning.bins import Bins


class Leaf(NamedTuple):
    """One bin of one input, or without an input the constant 1."""

    input: Bins | None = None
    kind: int = 0

    @property
    def text(self) -> str:
        return self.input.text([self.kind]) if self.input else "1"

    def holds(self, matrix: np.ndarray) -> np.ndarray:
        return self.input.member(matrix)[self.kind] if self.input else np.ones(len(matrix), bool)


# Its sources: leaves, or later gates by number. A gate with one source has its inputs tied.
Gate = tuple[Leaf | int, ...]


def bin_leaves(inputs: Sequence[Bins]) -> list[Leaf]:
    """Every bin, in the order of the chromosome's lists."""
    return [Leaf(one, kind) for one in inputs for kind in range(one.named)]


def build_gates(inputs: Sequence[Bins], sources: np.ndarray, tied: np.ndarray) -> tuple[Gate, ...]:
    """Gates from `Genome.decode`'s sources."""
    meanings: list[Leaf | int] = [*bin_leaves(inputs), Leaf(), *range(len(sources))]
    return tuple(
        (meanings[first],) if alone else (meanings[first], meanings[second])
        for (first, second), alone in zip(sources.tolist(), tied, strict=False)
    )


def leaves_under(gates: Sequence[Gate], source: Leaf | int = 0) -> list[Leaf]:
    """From the top of the diagram down."""
    if isinstance(source, Leaf):
        return [source]
    return [leaf for part in gates[source] for leaf in leaves_under(gates, part)]


def kinds_read(gates: Sequence[Gate]) -> dict[Bins, set[int]]:
    """The bins that some gate reads, by input, in the table's order."""
    used: dict[Bins, set[int]] = {}
    for source in (source for gate in gates for source in gate):
        if isinstance(source, Leaf) and source.input:
            used.setdefault(source.input, set()).add(source.kind)
    return dict(sorted(used.items(), key=lambda pair: pair[0].position))


def gate_outputs(gates: Sequence[Gate], signal: Callable[[Leaf], Any]) -> list[Any]:
    """Each gate's output, given each leaf's as Boolean arrays or as the bits of an integer."""
    outputs: list[Any] = [None] * len(gates)
    for number in reversed(range(len(gates))):
        values = [outputs[s] if isinstance(s, int) else signal(s) for s in gates[number]]
        outputs[number] = ~(values[0] & values[-1])
    return outputs

"""The inputs that a gene's leaves can read: numbers, and an indicator for a level of a text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pima_models.core.schema import Schema
from pima_models.learning.features import commonest_levels

_MOST_LEVELS = 20
_MOST_CELLS = 100_000_000  # a very large table gets fewer indicators for each text


@dataclass(frozen=True)
class Terminal:
    name: str
    column: int
    level: int | None = None  # an indicator is 1 where its column has this level
    low: float = 0.0
    span: float = 1.0
    twin: int | None = None  # if a person has typed it in its own units: where it stands scaled

    def unscaled(self, twin: int) -> Terminal:
        return Terminal(f"{self.name}, unscaled", self.column, twin=twin)

    @property
    def subscript(self) -> str:
        """Once scaled it is x with this subscript: its column's number, as in the paper."""
        return str(self.column + 1) + ("" if self.level is None else f".{self.level + 1}")

    def raw(self, matrix: np.ndarray) -> np.ndarray:
        cells = matrix[:, self.column]
        return cells if self.level is None else (cells == self.level).astype(float)

    def scaled(self, matrix: np.ndarray) -> np.ndarray:
        """From 0 to 1 over the training rows (the paper's equation 12)."""
        return (self.raw(matrix) - self.low) / self.span


def learn_terminals(
    schema: Schema, matrix: np.ndarray, inputs: Sequence[str] | None
) -> tuple[Terminal, ...]:
    """Terminals for the named columns, or for all. Constant columns are left out if others vary."""
    named = range(len(schema.columns)) if inputs is None else map(schema.position, inputs)
    positions = sorted(set(named))
    most_levels = min(_MOST_LEVELS, max(1, _MOST_CELLS // (len(matrix) * len(positions))))
    lows, spans = matrix.min(axis=0).tolist(), np.ptp(matrix, axis=0).tolist()
    found = []
    for position in positions:
        column = schema.columns[position]
        if spans[position] < 1e-300:
            continue
        if column.levels is None:
            found.append(Terminal(column.name, position, None, lows[position], spans[position]))
        else:
            levels = _common_levels(matrix[:, position], most_levels)
            found += [Terminal(f"[{column.name} is {column.show(i)}]", position, i) for i in levels]
    first = positions[0]
    return tuple(found) or (Terminal(schema.columns[first].name, first, level=-1),)


def _common_levels(cells: np.ndarray, most: int) -> list[int]:
    if cells.max() == 1:  # one indicator says it all
        return [1]
    # A level seen once is an identifier: a gene could only memorise its row.
    return commonest_levels(cells, most, fewest_rows=2)

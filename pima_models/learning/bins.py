"""Cutting a column into bins, and saying which of them a row is in."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import floor, inf, log10
from typing import NamedTuple

import numpy as np

from pima_models.core.schema import Column, Schema


class Condition(NamedTuple):
    """`low < value <= high`. In a text column, `high` is the one level that meets it."""

    position: int
    low: float
    high: float

    def holds(self, matrix: np.ndarray) -> np.ndarray:
        values = matrix[:, self.position]
        return (values > self.low) & (values <= self.high)

    def text(self, schema: Schema) -> str:
        column = schema.columns[self.position]
        if column.levels is not None:
            return f"{column.name} is {column.show(self.high)}"
        return f"{column.name} {_interval(column, self.low, self.high)} {column.unit}".rstrip()


@dataclass(frozen=True, eq=False)
class Bins:
    """One column's bins. The last takes whatever the `marks` leave."""

    position: int
    column: Column
    marks: tuple[float, ...]  # rising cuts, or the levels with a bin each
    strict: bool = False  # a value on a cut belongs to the bin above, not below

    @property
    def cuts(self) -> tuple[float, ...]:
        return self.marks if self.column.levels is None else ()

    @property
    def count(self) -> int:
        levels = self.column.levels
        return len(self.marks) + (levels is None or len(levels) > len(self.marks))

    @property
    def named(self) -> int:
        """How many of them a rule may name: not a lone bin, nor that of the rare levels."""
        return 0 if self.count == 1 else len(self.marks) + bool(self.cuts)

    @property
    def labels(self) -> list[str]:
        if self.column.levels is not None:
            return [*map(self.column.show, self.marks), "(any other)"][: self.count]
        return [self._run(code, code) for code in range(self.count)]

    def of(self, matrix: np.ndarray) -> np.ndarray:
        """Each row's bin."""
        values = np.ascontiguousarray(matrix[:, self.position])
        if self.column.levels is not None:
            codes = np.full(len(self.column.levels), len(self.marks), np.uint8)
            codes[np.array(self.marks, np.intp)] = range(len(self.marks))
            return codes[values.astype(np.intp)]
        codes = np.zeros(len(values), np.uint8)
        for cut in self.marks:
            codes += values >= cut if self.strict else values > cut
        return codes

    def member(self, matrix: np.ndarray) -> np.ndarray:
        """Whether each row (last axis) is in each named bin."""
        return self.of(matrix) == np.arange(self.named, dtype=np.uint8)[:, None]

    def condition(self, first: int, last: int) -> Condition:
        if self.column.levels is not None:
            return Condition(self.position, self.marks[first] - 1, self.marks[first])
        edges = (-inf, *self.marks, inf)
        return Condition(self.position, edges[first], edges[last + 1])

    def words(self, codes: Collection[int]) -> str:
        """What follows the column's name to say that a row is in one of some, not all, bins."""
        every = range(self.count)
        if self.column.levels is not None:
            negated = len(self.marks) in codes
            named = " or ".join(self.labels[code] for code in every if (code in codes) != negated)
            return f"is not {named}" if negated else f"is {named}"
        runs = [list(run) for inside, run in groupby(every, codes.__contains__) if inside]
        return f"{' or '.join(self._run(r[0], r[-1]) for r in runs)} {self.column.unit}".rstrip()

    def text(self, codes: Collection[int]) -> str:
        return f"{self.column.name} {self.words(codes)}"

    def _run(self, first: int, last: int) -> str:
        return _interval(self.column, *self.condition(first, last)[1:], self.strict)


def bin_rows(bins: Sequence[Bins], matrix: np.ndarray) -> np.ndarray:
    """Each row's bin, with a column for each of `bins`."""
    lines = np.array([one.of(matrix) for one in bins], np.uint8).reshape(len(bins), len(matrix))
    return np.ascontiguousarray(lines.T)


def membership(bins: Sequence[Bins], matrix: np.ndarray) -> np.ndarray:
    """A line for each named bin of each column, true for the rows in it."""
    return np.vstack([np.zeros((0, len(matrix)), bool), *(one.member(matrix) for one in bins)])


def cuts_of(conditions: Iterable[Condition], schema: Schema) -> dict[int, list[float]]:
    """For `ReadableModel.cuts`."""
    found: dict[int, set[float]] = {}
    for position, *ends in conditions:
        is_number = schema.columns[position].levels is None
        found.setdefault(position, set()).update(e for e in ends if is_number and abs(e) < inf)
    return {position: sorted(cuts) for position, cuts in found.items()}


def even_cuts(values: np.ndarray, count: int) -> list[float]:
    """Round cuts into bins of equal width."""
    low, high = float(values.min()), float(values.max())
    width = (high - low) / count
    edges = (low + width * step for step in range(1, count))
    return sorted({roundest(edge, edge + width / 100) for edge in edges if edge < high})


def roundest(low: float, high: float) -> float:
    """A short number from `low` up to, but not at, `high`: a cut is used just as it is printed."""
    low, high = float(low), float(high)
    if high > low:
        coarsest = -floor(log10(high - low)) - 1
        for digits in range(coarsest, coarsest + 3):
            for cut in (round(low, digits), round((low + high) / 2, digits)):
                if low <= cut < high:
                    return cut + 0.0  # never -0
    return low


def _interval(column: Column, low: float, high: float, strict: bool = False) -> str:
    sides = zip("≥<" if strict else ">≤", (low, high), strict=True)
    ends = [f"{sign} {column.show(end)}" for sign, end in sides if abs(end) < inf]
    return ", ".join(ends) or "any value"

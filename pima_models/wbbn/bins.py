"""Cutting each input into bins, and the conditions that rules make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, inf, log10
from typing import NamedTuple

import numpy as np

from pima_models.learning.features import commonest_levels
from pima_models.schema import Column, Schema
from pima_models.wbbn.kernels import purest_cuts

# Inclusive upper edges that give LUCS-KDD's file pima.D38.N768.C2.
LUCS_KDD_CUTS = {
    "Pregnancies": (8, 9, 10),
    "Glucose": (141, 149, 151),
    "BloodPressure": (92, 102, 106, 114),
    "SkinThickness": (39, 40, 41, 47),
    "Insulin": (335, 375, 440),
    "BMI": (44.6, 45.4, 46.7),
    "DiabetesPedigreeFunction": (0.926, 0.949, 0.997, 1.353),
    "Age": (46, 52, 53, 54),
}
MOST_LEVELS = 30  # of a text column; the rarer ones share a bin
_PLACES = 32  # quantiles that a learnt cut chooses among
_HEAD_START = 12.0  # log likelihood that a cut must gain to displace a quantile; less is chance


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
        verb = "" if column.levels is None else "is "
        return f"{column.name} {verb}{_span(column, self.low, self.high)} {column.unit}".rstrip()


@dataclass(frozen=True)
class Bins:
    """One column's bins. The last takes whatever the `marks` leave."""

    position: int
    column: Column
    marks: tuple[float, ...]  # rising inclusive upper edges, or the levels with a bin each

    @property
    def count(self) -> int:
        levels = self.column.levels
        return len(self.marks) + (levels is None or len(levels) > len(self.marks))

    def offered(self, open_ended: bool) -> list[tuple[int, int]]:
        """The runs of bins (first, last) that a rule may name: each bin, or each side of a cut.

        A lone bin is not among them, nor is that of the rare levels.
        """
        top = self.count - 1
        if open_ended and self.column.levels is None:
            return [run for cut in range(top) for run in ((0, cut), (cut + 1, top))]
        named = self.count if self.column.levels is None else len(self.marks)
        return [(code, code) for code in range(named if top else 0)]

    @property
    def labels(self) -> list[str]:
        if self.column.levels is not None:
            return [*map(self.column.show, self.marks), "(any other)"][: self.count]
        return [_span(self.column, *self.condition(i, i)[1:]) for i in range(self.count)]

    def of(self, matrix: np.ndarray) -> np.ndarray:
        """Each row's bin."""
        values = np.ascontiguousarray(matrix[:, self.position])
        codes = np.zeros(len(values), np.uint8)
        for mark in self.marks:
            codes += values > mark
        if self.column.levels is not None:
            codes[~np.isin(values, self.marks)] = len(self.marks)
        return codes

    def condition(self, first: int, last: int) -> Condition:
        if self.column.levels is not None:
            return Condition(self.position, self.marks[first] - 1, self.marks[first])
        edges = (-inf, *self.marks, inf)
        return Condition(self.position, edges[first], edges[last + 1])


def learn_bins(
    schema: Schema, matrix: np.ndarray, labels: np.ndarray, binning: str, count: int
) -> tuple[Bins, ...]:
    found, positive = [], labels == 1
    for position, column in enumerate(schema.columns):
        values = np.ascontiguousarray(matrix[:, position])
        if column.levels is not None:
            marks: Sequence[float] = commonest_levels(values, MOST_LEVELS, fewest_rows=0)
        elif binning == "lucs-kdd" and column.pima:
            marks = LUCS_KDD_CUTS[column.pima]
        elif binning == "width":
            marks = _even_cuts(float(values.min()), float(values.max()), count)
        else:
            marks = _ranked_cuts(values, None if binning == "quantiles" else positive, count)
        found.append(Bins(position, column, tuple(marks)))
    return tuple(found)


def bin_rows(bins: Sequence[Bins], matrix: np.ndarray) -> np.ndarray:
    """Each row's bin, with a column for each of `bins`."""
    lines = np.array([one.of(matrix) for one in bins], np.uint8).reshape(len(bins), len(matrix))
    return np.ascontiguousarray(lines.T)


def _even_cuts(least: float, most: float, count: int) -> list[float]:
    width = (most - least) / count
    edges = [least + width * step for step in range(1, count)]
    return sorted({_plain(edge, edge + width / 500) for edge in edges if edge < most})


def _ranked_cuts(values: np.ndarray, positive: np.ndarray | None, count: int) -> list[float]:
    """Cuts at quantiles or, given the classes, wherever parts them clearly better than those."""
    ordered, rows = np.sort(values), len(values)
    below = _quantiles(ordered, count)
    if positive is not None:
        places = np.unique(np.concatenate([[0, rows], below, _quantiles(ordered, _PLACES)]))
        positives = np.sort(values[positive]).searchsorted(ordered[places - 1], "right")
        positives[0] = 0
        head_starts = np.zeros(len(places))
        head_starts[places.searchsorted(below)] = _HEAD_START
        below = places[purest_cuts(places, positives, head_starts, count - 1)][1:-1]
    return list(map(_plain, ordered[below - 1].tolist(), ordered[below].tolist()))


def _quantiles(ordered: np.ndarray, parts: int) -> np.ndarray:
    """How many values lie below each cut."""
    rows = len(ordered)
    below = ordered.searchsorted(ordered[(np.arange(1, parts) * rows - 1) // parts], "right")
    # A quantile among the largest values has nothing above it, so its cut goes under them.
    below[below == rows] = ordered.searchsorted(ordered[-1])
    return np.unique(below[below > 0])


def _plain(low: float, high: float) -> float:
    """A short number from `low` up to, but not at, `high`: a cut is used just as it is printed."""
    if high > low:
        coarsest = -floor(log10(high - low)) - 1
        for digits in range(coarsest, coarsest + 3):
            for cut in (round(low, digits), round((low + high) / 2, digits)):
                if low <= cut < high:
                    return cut + 0.0  # never -0
    return low


def _span(column: Column, low: float, high: float) -> str:
    if column.levels is not None:
        return column.show(high)
    sides = [f"> {column.show(low)}"] * (low > -inf) + [f"≤ {column.show(high)}"] * (high < inf)
    return ", ".join(sides) or "any value"

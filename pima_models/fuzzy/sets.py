"""Fuzzy sets, and the variables that they divide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
lazy from skfuzzy import gaussmf, trapmf

from pima_models.core.schema import Column
from pima_models.fuzzy.kernels import fuzzify
from pima_models.learning.features import commonest_levels

MOST_LEVELS = 12  # of a text column that get a set of their own

SET_NAMES = {
    1: ("any",),
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}
_STOPS = np.linspace(0.025, 0.975, 20)


@dataclass(frozen=True)
class FuzzySet:
    """Three points are a triangle, four a trapezoid, and two a Gaussian's centre and width.

    A set of a text column has no points: it holds some `levels` wholly and the rest not at all.
    """

    name: str
    points: tuple[float, ...] = ()
    levels: tuple[int, ...] = ()

    @property
    def shape(self) -> str:
        return {0: "words", 2: "Gaussian", 3: "triangle", 4: "trapezoid"}[len(self.points)]

    @property
    def corners(self) -> tuple[float, ...]:
        """The set as `fuzzify` takes it."""
        if self.shape == "Gaussian":
            return (*self.points, np.nan, np.nan)
        return (*self.points[:2], *self.points[-2:])

    def curve(self, values: np.ndarray) -> np.ndarray:
        """Its membership function, from scikit-fuzzy."""
        if self.shape == "Gaussian":
            return gaussmf(values, *self.points)
        return trapmf(values, self.corners)


@dataclass(frozen=True)
class Variable:
    """A column and its sets. A number beyond the `ends` counts as that end."""

    column: Column
    sets: tuple[FuzzySet, ...]
    low: float = 0.0
    high: float = 1.0

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_text(self) -> bool:
        return self.column.levels is not None

    @cached_property
    def ends(self) -> tuple[float, float]:
        """Its range, or its outermost breakpoints where those lie inside it."""
        if any(each.shape == "Gaussian" for each in self.sets):
            return float(self.low), float(self.high)
        points = [point for each in self.sets for point in each.points]
        return float(max(self.low, min(points))), float(min(self.high, max(points)))

    def degrees(self, values: np.ndarray) -> np.ndarray:
        """A line for each set, with each value's degree in it. A missing value is in no set."""
        if self.is_text:
            owners = self._owners[np.nan_to_num(values, nan=-1).astype(np.intp)]
            return (owners == np.arange(len(self.sets))[:, None]).astype(float)
        return fuzzify(np.array(values, float), *self.ends, self._corners)

    def crossings(self) -> list[float]:
        """About where one set takes over from another as the strongest."""
        if self.is_text:
            return []
        values = np.linspace(*self.ends, 2001)
        return values[1:][np.diff(self.degrees(values).argmax(axis=0)) != 0].tolist()

    def with_points(self, position: int, points: Sequence[float]) -> Variable:
        sets = list(self.sets)
        sets[position] = FuzzySet(sets[position].name, tuple(map(float, points)))
        return replace(self, sets=tuple(sets))

    @cached_property
    def _corners(self) -> np.ndarray:
        return np.array([each.corners for each in self.sets], float)

    @cached_property
    def _owners(self) -> np.ndarray:
        owners = np.full(len(self.column.levels or ()) + 1, -1)  # the last is for a missing cell
        for position, each in enumerate(self.sets):
            owners[list(each.levels)] = position
        return owners


def partition(column: Column, peaks: Sequence[float], low: float, high: float) -> Variable:
    """A set at each of up to five rising peaks, fading out at its neighbours' peaks."""
    feet = [low, *peaks, high]
    points = [tuple(feet[i : i + 3]) for i in range(len(peaks))]
    points[0] = (low, *points[0])
    points[-1] = (*points[-1][-3:], high) if len(peaks) > 1 else (low, low, high, high)
    sets = map(FuzzySet, SET_NAMES[len(peaks)], points, strict=True)
    return Variable(column, tuple(sets), low, high)


def text_variable(column: Column, values: np.ndarray) -> Variable:
    """A set for each of the commonest words, and one for all the others."""
    words = column.levels or ()
    common = commonest_levels(values, MOST_LEVELS)
    sets = [FuzzySet(words[level], levels=(level,)) for level in common]
    if rest := sorted(set(range(len(words))) - set(common)):
        name = "any other"
        while name in words:
            name += " word"
        sets.append(FuzzySet(name, levels=tuple(rest)))
    return Variable(column, tuple(sets))


def score_variable(classes: Sequence[str]) -> Variable:
    """The output of a two-class system: triangles at 0 and 1, so the centroid lies between."""
    sets = (FuzzySet(name, (peak - 1.0, peak, peak + 1.0)) for peak, name in enumerate(classes))
    return Variable(Column("Score", 0.5), tuple(sets), -1.0, 2.0)


def quantile_variable(column: Column, values: np.ndarray, sets: int, tail: float) -> Variable:
    """Up to `sets` sets at even quantiles, with a share `tail` of values beyond the end peaks."""
    if column.levels is not None:
        return text_variable(column, values)
    ordered = np.sort(values)
    peaks = _quantiles(ordered, np.linspace(tail, 1 - tail, sets))
    if len(peaks) < sets:  # mostly one value, or only a few values
        distinct = np.unique(ordered)
        peaks = _quantiles(distinct, np.linspace(0, 1, min(sets, len(distinct))))
    return partition(column, peaks, float(ordered[0]), float(ordered[-1]))


def peak_stops(values: np.ndarray) -> list[float]:
    """The places to which learning may move a peak."""
    return _quantiles(np.sort(values), _STOPS)


def _quantiles(ordered: np.ndarray, shares: np.ndarray) -> list[float]:
    """The distinct quantiles, rounded to about a hundredth of the distance between them."""
    found = ordered[(shares * (len(ordered) - 1)).round().astype(int)].tolist()
    spread, low, high = found[-1] - found[0], float(ordered[0]), float(ordered[-1])
    decimals = 2 - int(np.floor(np.log10(spread) + 0.3)) if spread else 0
    rounded = (value if value in (low, high) else round(value, decimals) for value in found)
    return sorted({min(max(value, low), high) for value in rounded})

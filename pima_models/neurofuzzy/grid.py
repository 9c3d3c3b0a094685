"""The triangular sets that ANFIS moves, and the way between them and a system's variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pima_models.core.schema import Column
from pima_models.fuzzy.sets import SET_NAMES, FuzzySet, Variable, quantile_variable

_CORNER = 1e-9  # a degree this near 0 or 1 is on a corner, but for rounding
_TAIL = 0.05  # of the values, beyond each end peak
_DIGITS = 3  # kept of a learnt breakpoint, counted on the distance between the end peaks


@dataclass(frozen=True, eq=False)
class Grid:
    """Each input's first set stays at 1 below its peak, and its last set above its peak."""

    corners: np.ndarray  # a row for each set: left foot, peak, right foot, in the data's units
    owners: np.ndarray  # each set's input, in rising order

    @classmethod
    def through(cls, peaks: Sequence[np.ndarray]) -> Grid:
        """Triangles whose feet stand on their neighbours' peaks. An input needs two or more."""
        lines = [np.r_[2 * at[0] - at[1], at, 2 * at[-1] - at[-2]] for at in peaks]
        corners = [np.column_stack([line[:-2], line[1:-1], line[2:]]) for line in lines]
        return cls(np.vstack(corners), np.repeat(np.arange(len(peaks)), [len(at) for at in peaks]))

    @cached_property
    def first(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def last(self) -> np.ndarray:
        return np.append(self.first[1:], len(self.owners)) - 1

    def by_input(self, per_set: np.ndarray) -> list[np.ndarray]:
        return [per_set[start : end + 1] for start, end in zip(self.first, self.last, strict=True)]

    def _sides(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        left, peak, right = self.corners.T[:, :, None]
        repeated = values[self.owners]
        rising, falling = (repeated - left) / (peak - left), (right - repeated) / (right - peak)
        rising[self.first] = falling[self.last] = 1.0
        return rising, falling

    def memberships(self, values: np.ndarray) -> np.ndarray:
        """Sets by rows, from `values` as inputs by rows."""
        return np.maximum(np.minimum(*self._sides(values)), 0.0)

    def gradient(self, values: np.ndarray, by_membership: np.ndarray) -> np.ndarray:
        """Carry a gradient from the memberships back to the corners.

        A row that sits on a corner adds nothing, so the sets of a yes/no input stay put.
        """
        left, peak, right = self.corners.T
        rising, falling = self._sides(values)
        on_rise = by_membership * ((rising > _CORNER) & (rising < 1 - _CORNER))
        on_fall = by_membership * ((falling > _CORNER) & (falling < 1 - _CORNER))
        rise, fall = (on_rise * rising).sum(axis=1), (on_fall * falling).sum(axis=1)
        return np.column_stack(
            [
                (rise - on_rise.sum(axis=1)) / (peak - left),
                fall / (right - peak) - rise / (peak - left),
                (on_fall.sum(axis=1) - fall) / (right - peak),
            ]
        )

    def moved(self, change: np.ndarray) -> Grid:
        """After a step. An input whose sets would fold, swap or leave a gap keeps its old ones."""
        corners = self.corners + change
        left, peak, right = corners.T
        in_order = np.append((np.diff(corners, axis=0) > 0).all(axis=1), True)
        overlapping = np.append(right[:-1] > left[1:], True)
        in_order[self.last] = overlapping[self.last] = True
        sound = (left < peak) & (peak < right) & in_order & overlapping
        accepted = np.logical_and.reduceat(sound, self.first)[self.owners]
        return replace(self, corners=np.where(accepted[:, None], corners, self.corners))


def starting_variable(column: Column, values: np.ndarray, sets: int, even: bool) -> Variable:
    """Triangles spread evenly over the range, or sets at quantiles with level shoulders."""
    variable = quantile_variable(column, values, sets, _TAIL)
    if not (even and is_movable(variable)):
        return variable
    peaks = np.unique(np.linspace(variable.low, variable.high, len(variable.sets)))
    corners = map(tuple, Grid.through([peaks]).corners.tolist())
    return replace(variable, sets=tuple(map(FuzzySet, SET_NAMES[len(peaks)], corners, strict=True)))


def is_movable(variable: Variable) -> bool:
    """Words have no breakpoints, and a constant column has nothing to divide."""
    return not variable.is_text and len(variable.sets) > 1


def equal_cuts(variable: Variable) -> np.ndarray:
    """Where its range parts into equal ones, one for each set, as by Weka's Discretize filter."""
    return np.linspace(variable.low, variable.high, len(variable.sets) + 1)[1:-1]


def grid_of(variables: Sequence[Variable]) -> Grid:
    """The grid through the peaks of some starting variables."""
    return Grid.through(
        [
            np.array([first.points[-2], *(each.points[1] for each in rest)])
            for first, *rest in (variable.sets for variable in variables)
        ]
    )


def placed(variable: Variable, corners: np.ndarray) -> Variable:
    """A starting variable with its sets at these corners, rounded so that they can be read."""
    decimals = _DIGITS - int(np.floor(np.log10(corners[-1, 1] - corners[0, 1])))
    points = [tuple(round(point, decimals) + 0.0 for point in each) for each in corners.tolist()]
    # Beyond the end peaks a value counts as that peak, as it did for ANFIS.
    low, high = points[0][1], points[-1][1]
    if variable.sets[0].shape == "trapezoid":
        low, high = min(low, variable.low), max(high, variable.high)
        points[0], points[-1] = (low, low, *points[0][1:]), (*points[-1][:2], high, high)
    sets = (FuzzySet(each.name, at) for each, at in zip(variable.sets, points, strict=True))
    return Variable(variable.column, tuple(sets), low, high)

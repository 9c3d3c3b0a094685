"""Rows that meet conditions to a degree, ready to be mined."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import inf, nextafter

import numpy as np

from pima_models.learning.bins import Condition
from pima_models.wbbn.kernels.degrees import Grades, set_degrees, tally_degrees
from pima_models.wbbn.kernels.tallying import Siblings
from pima_models.wbbn.mining import Records
from pima_models.wbbn.ramps import Ramps

_BLOCK_CELLS = 100_000  # degrees that are worked out at once


@dataclass(frozen=True, eq=False)
class GradedRecords(Records):
    """No rows are merged, and `covers` marks those that meet a condition at all."""

    grades: Grades

    @cached_property
    def _siblings(self) -> Siblings:
        return Siblings.room_for(self.codes, self.grades.at_knots.shape[1] - 1, 4)

    def visited(self, supports: np.ndarray) -> float:
        return len(supports) * len(self.weights)  # a row costs as much, however small its degree

    def tally(self, sets: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        sums = np.empty((len(sets), 2))
        tally_degrees(
            sets, self.conditions, self.covers, self.grades, amounts, self._siblings, sums
        )
        return sums

    def meeting(self, sets: np.ndarray) -> np.ndarray:
        return set_degrees(sets, self.grades)


def graded_records(
    conditions: Sequence[Condition],
    ramps: Ramps,
    matrix: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
) -> GradedRecords:
    """`conditions` are in the order of their inputs."""
    knots, onward = np.zeros(matrix.shape[::-1], np.uint8), np.zeros(matrix.shape[::-1])
    lines: list[np.ndarray] = []
    for position, run in groupby(conditions, lambda condition: condition.position):
        own = list(run)
        places = _knots(own, ramps)
        steps = np.interp(matrix[:, position], places, np.arange(len(places)))
        knots[position] = steps
        onward[position] = steps - knots[position]
        lines += [ramps.degree(condition, places) for condition in own]
    at_knots = np.zeros((len(lines), max(map(len, lines)) + 1))
    for line, degrees in zip(at_knots, lines, strict=True):
        line[: len(degrees)] = degrees
    columns = np.array([[condition.position] for condition in conditions], np.int32)
    grades = Grades(columns[:, 0], at_knots, knots, onward)
    covers = np.zeros((len(lines) + 1, (len(matrix) + 63) // 64), np.int64)
    singles = np.append(np.arange(len(lines)), -1).astype(np.int32)[:, None]
    step = _BLOCK_CELLS // len(matrix) + 1
    for start in range(0, len(singles), step):
        met = set_degrees(singles[start : start + step], grades) > 0
        packed = np.packbits(met, axis=1, bitorder="little")
        covers.view(np.uint8)[start : start + step, : packed.shape[1]] = packed
    return GradedRecords(knots, np.eye(2)[labels] * weights[:, None], columns, covers, grades)


def _knots(conditions: Sequence[Condition], ramps: Ramps) -> np.ndarray:
    """A sharp cut is a ramp to the very next number."""
    ends = [ramps.ends(at, cut) for at, *cuts in conditions for cut in cuts if abs(cut) < inf]
    return np.unique([(start, max(end, nextafter(start, inf))) for start, end in ends])

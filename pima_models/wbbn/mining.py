"""Weighted Apriori: the frequent sets of conditions, level by level."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ulp
from typing import NamedTuple

import numpy as np

from pima_models.learning.kernels.merging import distinct_rows
from pima_models.wbbn.kernels.joining import join
from pima_models.wbbn.kernels.tallying import Siblings, mark_covers, tally

MOST_SETS = 1_000_000  # frequent sets and candidates together, which bounds the memory
MOST_WORK = 4e9  # visits to a row in all, which bounds the time to some seconds
_WORK_A_STEP = 5e7  # between checkpoints
ROUNDING = 1e-10  # sums of weights are inexact, and a rule exactly at a threshold is kept

# The next level's sets, their subsets, and the work of counting them.
_Candidates = tuple[np.ndarray, np.ndarray, float]


def reaches(value: np.ndarray, threshold: float) -> np.ndarray:
    """Nothing reaches a threshold with a value of 0."""
    return value >= max(threshold * (1 - ROUNDING), ulp(0))


@dataclass(frozen=True, eq=False)
class Records:
    """Binned rows, ready to be mined. Identical rows are merged, and their weights added."""

    codes: np.ndarray  # a line for each column
    weights: np.ndarray  # of each distinct row, in the negative and in the positive class
    conditions: np.ndarray  # column, first bin, bins in the column, last bin
    covers: np.ndarray  # the rows that meet each condition, as bits; and last, all rows

    @classmethod
    def of(
        cls,
        codes: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray | None = None,
        offered: Sequence[Sequence[tuple[int, int]]] | None = None,
    ) -> Records:
        """Every bin is a condition, or the runs (first, last) that each column has `offered`."""
        numbers, distinct = distinct_rows(codes)
        merged = np.bincount(2 * numbers + labels, weights, 2 * len(distinct)).astype(float)
        lines = np.ascontiguousarray(distinct.T)
        counts = [top + 1 for top in lines.max(axis=1).tolist()]
        offered = offered or [[(code, code) for code in range(count)] for count in counts]
        listed = [
            (column, first, count, min(last, count - 1))
            for column, (count, runs) in enumerate(zip(counts, offered, strict=True))
            for first, last in runs
            if first < count
        ]
        conditions = np.array(listed, np.int32).reshape(-1, 4)
        covers = np.zeros((len(conditions) + 1, (len(distinct) + 63) // 64), np.int64)
        mark_covers(conditions, lines, covers)
        return cls(lines, merged.reshape(-1, 2), conditions, covers)

    @cached_property
    def shares(self) -> np.ndarray:
        return self.weights / self.weights.sum()

    @cached_property
    def _siblings(self) -> Siblings:
        return Siblings.room_for(self.codes, int(self.codes.max()) + 1, 2)

    @property
    def priors(self) -> np.ndarray:
        return self.shares.sum(axis=0)

    def visited(self, supports: np.ndarray) -> float:
        """About how many rows the sets with these supports hold, all together."""
        return float(supports.sum()) * len(self.weights)

    def tally(self, sets: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """For each set, the sums of two amounts over the distinct rows that meet it."""
        sums = np.empty((len(sets), 2))
        tally(sets, self.conditions, self.covers, self.codes, amounts, self._siblings, sums)
        return sums

    def meeting(self, sets: np.ndarray) -> np.ndarray:
        """A line for each set, with 1 for the distinct rows that meet it. -1 pads a short set."""
        bits = np.bitwise_and.reduce(self.covers[sets], axis=1).view(np.uint8)
        return np.unpackbits(bits, axis=1, count=len(self.weights), bitorder="little")


class Level(NamedTuple):
    """The frequent sets of one length."""

    sets: np.ndarray
    subsets: np.ndarray  # where each set, less each of its conditions, stands in the level below
    support: np.ndarray  # weighted support together with the negative and the positive class


@dataclass(eq=False)
class Miner:
    """Finds every set whose weighted support reaches `min_support` (equations 3 to 5).

    It leaves off, and sets `cut_short`, before a level that would take too much memory or time.
    """

    records: Records
    min_support: float
    longest: int
    most_work: float = MOST_WORK
    most_sets: int = MOST_SETS
    counted: list[Level] | None = None  # if asked for, each level's candidates, frequent or not

    def __post_init__(self) -> None:
        self.levels: list[Level] = []
        self.cut_short = False
        self._work = 0.0

    def mine(self) -> list[Level]:
        for _ in self.steps():
            pass
        return self.levels

    def steps(self) -> Iterator[float]:
        """Fill `levels`, and now and then yield the share of the allowed work that is done."""
        singles = np.arange(len(self.records.conditions), dtype=np.int32).reshape(-1, 1)
        candidates: _Candidates | None = singles, 0 * singles, 0.0
        while candidates:
            sets, subsets, work = candidates
            support = yield from self._count(sets, work)
            if self.counted is not None:
                self.counted.append(Level(sets, subsets, support))
            kept = reaches(support[:, 0] + support[:, 1], self.min_support).nonzero()[0]
            if not len(kept):
                return
            self.levels.append(
                Level(sets.take(kept, 0), subsets.take(kept, 0), support.take(kept, 0))
            )
            candidates = self._candidates() if len(self.levels) < self.longest else None

    def _count(self, sets: np.ndarray, work: float) -> Generator[float, None, np.ndarray]:
        steps, parts = int(work // _WORK_A_STEP) + 1, []
        for step in range(steps):
            some = sets[len(sets) * step // steps : len(sets) * (step + 1) // steps]
            parts.append(self.records.tally(some, self.records.shares))
            self._work += work / steps
            yield self._work / self.most_work
        return np.concatenate(parts) if steps > 1 else parts[0]

    def _candidates(self) -> _Candidates | None:
        sets, subsets, support = self.levels[-1]
        below = len(self.levels[-2].sets) if len(self.levels) > 1 else 1
        siblings = np.bincount(subsets[:, -1], minlength=below)
        most = (int(siblings.dot(siblings)) - len(sets)) // 2
        if most + sum(len(level.sets) for level in self.levels) <= self.most_sets:
            joined, links = np.empty((2, most, sets.shape[1] + 1), np.int32)
            count = join(sets, subsets, siblings, self.records.conditions, joined, links)
            if not count:
                return None
            # One visit to a set's rows serves all the bins of a column that extends it.
            visits = self.records.visited(support.take(links[:count, -1], 0))
            work = visits * min(1.0, len(self.records.codes) / len(self.levels[0].sets))
            if self._work + work <= self.most_work:
                return joined[:count], links[:count], work
        self.cut_short = True
        return None

"""A table's columns as numbers that can be weighed and added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from pima_models.core.schema import Schema

MOST_LEVELS = 30  # of a text column that get an indicator
_BLOCK_CELLS = 2_000_000


def commonest_levels(cells: np.ndarray, most: int, fewest_rows: int = 1) -> list[int]:
    """The levels of a text column that most rows have, in the column's own order."""
    counts = np.bincount(cells.astype(np.intp))
    ranked = np.argsort(-counts, kind="stable")[:most]
    return sorted(ranked[counts[ranked] >= fewest_rows].tolist())


def _mean_and_spread(cells: np.ndarray) -> tuple[float, float]:
    return cells.mean(), cells.std() if np.ptp(cells) else 0.0


@dataclass(frozen=True, eq=False)
class Features:
    """Each number, and an indicator for each common level of a text; less `centre`, by `spread`."""

    names: list[str]
    sources: np.ndarray  # each feature's column
    levels: np.ndarray  # the level that it marks, or NaN for a number
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def learn(cls, schema: Schema, matrix: np.ndarray, standardised: bool = False) -> Features:
        found: list[tuple[str, int, float, float, float]] = []
        for position, (column, cells) in enumerate(zip(schema.columns, matrix.T, strict=True)):
            if column.levels is None:
                scale = _mean_and_spread(cells.copy()) if standardised else (0.0, 1.0)
                found.append((column.name, position, np.nan, *scale))
                continue
            shares = np.bincount(cells.astype(np.intp), minlength=2) / len(cells)
            for level in [1] if column.flag else commonest_levels(cells, MOST_LEVELS):
                name, share = f"{column.name} is {column.show(level)}", shares[level]
                found.append((name, position, level, share, (share * (1 - share)) ** 0.5))
        names, *numbers = zip(*found, strict=True)
        sources, levels, centre, spreads = map(np.array, numbers)
        spread = np.where(spreads > 0, spreads, 1.0)
        features = cls(list(names), sources, levels * 1.0, centre, spread)
        return features if standardised else features.unscaled()

    def unscaled(self) -> Features:
        return replace(self, centre=np.zeros(len(self.names)), spread=np.ones(len(self.names)))

    def only(self, kept: Sequence[int] | np.ndarray) -> Features:
        parts = self.sources, self.levels, self.centre, self.spread
        return Features([self.names[i] for i in kept], *(part[kept] for part in parts))

    def raw(self, matrix: np.ndarray) -> np.ndarray:
        """The values before any scaling."""
        values = matrix.take(self.sources, axis=1)
        if (indicators := ~np.isnan(self.levels)).any():
            np.equal(values, self.levels, out=values, where=indicators)
        return values

    def of(self, matrix: np.ndarray) -> Any:
        values = self.raw(matrix)
        values -= self.centre
        values /= self.spread
        return values

    def blocks(self, matrix: np.ndarray) -> Iterator[slice]:
        """Runs of rows whose features take little memory."""
        size = max(1, _BLOCK_CELLS // len(self.names))
        return (slice(start, start + size) for start in range(0, len(matrix), size))

    def sparse(self) -> SparseFeatures:
        centre = np.where(np.isnan(self.levels), self.centre, 0.0)
        return SparseFeatures(**vars(replace(self, centre=centre)))


class SparseFeatures(Features):
    """One stored value for each cell of the table. Indicators are not centred, so 0 stays 0."""

    def of(self, matrix: np.ndarray) -> Any:
        values, places = np.empty(matrix.shape), np.empty(matrix.shape, np.int32)
        starts = self.sources.searchsorted(np.arange(matrix.shape[1] + 1))
        for position, cells in enumerate(matrix.T):
            place, own = starts[position], self.levels[starts[position] : starts[position + 1]]
            if not np.isnan(own[0]):
                place = place + own[:-1].searchsorted(cells)
                cells = cells == self.levels[place]
            places[:, position] = place
            values[:, position] = (cells - self.centre[place]) / self.spread[place]
        ends = np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32)
        return csr_matrix((values.ravel(), places.ravel(), ends), (len(matrix), len(self.names)))

    def blocks(self, matrix: np.ndarray) -> Iterator[slice]:
        size = _BLOCK_CELLS // matrix.shape[1]
        return (slice(start, start + size) for start in range(0, len(matrix), size))

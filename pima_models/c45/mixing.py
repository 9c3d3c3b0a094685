"""Made-up rows that keep a tree from chasing chance combinations in a small table."""

from collections.abc import Iterator

import numpy as np

from pima_models.c45.grouping import level_places, placed
from pima_models.core.schema import Schema

_SWAPPED = 0.5  # of a row's cells; the rest keep some of the links between the inputs
_STEPS = (0.2, 0.4, 0.6, 0.8)  # quantiles at which an input's effect may leave a straight line
_STEP_SCALE = 0.3  # beside the line's 1, so that the ridge holds the steps back more
_RIDGE = 30.0  # in rows
_MOST_COLUMNS = 60


def mixed_sources(labels: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Again and again: every row, then `count` drawn at random, always of the same classes.

    Taking each input from a fresh draw makes rows whose cells come from different rows of one
    class.
    """
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    classes = labels[order[np.arange(count) * len(labels) // max(count, 1)]]
    starts = (sizes.cumsum() - sizes)[classes]
    while True:
        drawn = starts + (rng.random(count) * sizes[classes]).astype(int)
        yield np.append(np.arange(len(labels)), order[drawn])


def topped_up(
    matrix: np.ndarray, schema: Schema, labels: np.ndarray, rows: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The table, followed by enough mixed rows to make `rows`. An additive model labels those."""
    if rows <= len(labels):
        return matrix, labels
    rng = np.random.default_rng(seed)
    sources = mixed_sources(labels, rows - len(labels), rng)
    own = next(sources)
    mixed = np.column_stack(
        [cells[np.where(rng.random(rows) < _SWAPPED, next(sources), own)] for cells in matrix.T]
    )
    numbers = placed(mixed, level_places(matrix, schema, labels))
    return mixed, np.append(labels, additive_verdicts(numbers, labels))


def additive_verdicts(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Classes for the rows after those that have `labels`, by linear discriminant analysis."""
    known, others = np.split(_terms(rows, labels), [len(labels)])
    means = _class_means(known, labels)
    within = known - means[labels]
    scatter = within.T @ within + _RIDGE * np.eye(known.shape[1])
    weights = np.linalg.solve(scatter / (len(labels) + _RIDGE), means.T)
    starts = np.log(np.bincount(labels)) - (means * weights.T).sum(axis=1) / 2
    return (others @ weights + starts).argmax(axis=1)


def _terms(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A line and some steps for each of the most telling columns."""
    known = len(labels)
    lines = _standard(rows, known)
    apart = np.bincount(labels) @ _class_means(lines[:known], labels) ** 2
    lines = lines[:, np.argsort(-apart, kind="stable")[:_MOST_COLUMNS]]
    cuts = np.quantile(lines[:known], _STEPS, axis=0)
    steps = _standard(np.hstack([lines > cut for cut in cuts]), known)
    return np.hstack([lines, _STEP_SCALE * steps])


def _standard(rows: np.ndarray, known: int) -> np.ndarray:
    """Deviations from the first rows' mean, up to three. A missing cell counts as the mean."""
    filled = np.maximum((~np.isnan(rows[:known])).sum(axis=0), 1)
    centred = rows - np.nansum(rows[:known], axis=0) / filled
    centred[np.isnan(centred)] = 0
    spread = centred[:known].std(axis=0)
    return (centred / np.where(spread > 0, spread, np.inf)).clip(-3, 3)


def _class_means(terms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([terms[labels == label].mean(axis=0) for label in range(labels.max() + 1)])

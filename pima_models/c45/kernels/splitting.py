"""Choosing a node's test by gain ratio (Quinlan 1993, chapters 2 and 3; Quinlan 1996).

Information is kept as bits times weight, so that it adds up over branches.
"""

from math import log, log2
from typing import NamedTuple

import numpy as np

from pima_models.c45.kernels.cases import MISSING, SMALL, Batch, Nodes, Ranked, total_and_errors
from pima_models.c45.kernels.tally import Tally, fill
from pima_models.core.compiling import inner_kernel, loop_kernel

_UNUSABLE = -1.0  # the gain of a column that offers no test
_NEARLY_AVERAGE = 1e-3
_MOST_ASKED = 25  # of each side of a threshold, however large the node


class Search(NamedTuple):
    """What is the same at every node."""

    smallest_leaf: float
    resolution: float  # no threshold parts two values that are this close
    slack: float  # a value this little above a threshold counts as on it
    side_share: float  # of a node's known weight, that each side of a threshold must hold
    tried: np.ndarray  # the columns that may be tested
    averaged: np.ndarray  # whether each column's gain counts towards the average
    # Both are empty unless asked for, and then hold what was weighed at the latest node:
    figures: np.ndarray = np.zeros((0, 4))  # [column]: gain, split information, ratio, threshold
    scan: np.ndarray = np.zeros(0)  # [code]: the last tried column's gain at each threshold


def choose_tests(table: Ranked, search: Search, tree: Nodes, batch: Batch, tally: Tally) -> None:
    """Give each node of the batch its column, cut and width, unless it is to stay a leaf."""
    gains, ratios = np.zeros((2, len(table.codes)))
    cuts, labels = np.zeros(len(gains), np.int64), np.empty(len(tally.codes), np.int32)
    sides = np.zeros((3, tree.counts.shape[1]))
    _choose_tests(table, search, tree, batch, tally, gains, ratios, cuts, labels, sides)


@loop_kernel
def _choose_tests(
    table: Ranked, search: Search, tree: Nodes, batch: Batch, tally: Tally, gains: np.ndarray,
    ratios: np.ndarray, cuts: np.ndarray, labels: np.ndarray, sides: np.ndarray,
) -> None:  # fmt: skip
    classes = tree.counts.shape[1]
    for i in range(len(batch.nodes)):
        node = batch.nodes[i]
        total, errors = total_and_errors(tree.counts[node])
        if total < 2 * search.smallest_leaf - SMALL or errors < SMALL:
            continue
        cases = slice(batch.starts[i], batch.starts[i + 1])
        rows, weights = batch.rows[cases], batch.weights[cases]
        for case in range(len(rows)):
            labels[case] = table.labels[rows[case]]
        for column in search.tried:
            values = table.values[table.offsets[column] : table.offsets[column + 1]]
            size = fill(tally, table.codes[column], len(values), classes, rows, labels, weights)
            start, known = _known(tally, size, sides)
            if table.text[column]:
                gain, spread, cut = _by_level(tally, start, size, sides, known, search)
            else:
                gain, spread, cut = _by_threshold(
                    tally, start, size, sides, known, total, search, values
                )
            # Cases without a value count as one more branch (Quinlan 1993, section 3.1).
            spread += _bits(total) - _bits(total - known)
            gains[column] = gain if gain == _UNUSABLE else gain / total
            ratios[column], cuts[column] = gain / spread if spread > SMALL else 0.0, cut
            if len(search.figures):
                figures = search.figures
                figures[column, 0], figures[column, 1] = gains[column], spread / total
                figures[column, 2], figures[column, 3] = ratios[column], values[cut]
        best = _best_column(gains, ratios, search)
        if best >= 0:
            values, cut = table.values[table.offsets[best] : table.offsets[best + 1]], cuts[best]
            tree.column[node] = best
            if table.text[best]:
                tree.threshold[node], tree.cut[node], tree.width[node] = np.nan, -1, len(values) - 1
            else:
                cut = _first_met(table.codes[best], values, cut, search)
                tree.threshold[node], tree.width[node] = values[cut], 2
                tree.cut[node] = _last_code(values, cut, values[cut], search)


@inner_kernel
def _best_column(gains: np.ndarray, ratios: np.ndarray, search: Search) -> int:
    """The first column with the highest ratio, of those with at least the average gain."""
    summed, count = 0.0, 0
    for column in search.tried:
        if gains[column] != _UNUSABLE and search.averaged[column]:
            summed, count = summed + gains[column], count + 1
    best, highest = -1, 0.0
    for column in search.tried:
        enough = count > 0 and gains[column] >= summed / count - _NEARLY_AVERAGE
        if enough and ratios[column] - highest > SMALL:
            best, highest = column, ratios[column]
    return best


@inner_kernel
def _bits(weight: float) -> float:
    return weight * log2(weight) if weight >= SMALL else 0.0


@inner_kernel
def _known(tally: Tally, size: int, sides: np.ndarray) -> tuple[int, float]:
    """The first entry with a value, and the weight of those; by class, it goes in `sides[0]`."""
    start, known = 0, 0.0
    while start < size and tally.codes[start] == MISSING:
        start += 1
    for label in range(sides.shape[1]):
        sides[0, label] = sides[1, label] = 0.0
    for entry in range(start, size):
        sides[0, tally.labels[entry]] += tally.weights[entry]
        known += tally.weights[entry]
    return start, known


@inner_kernel
def _information(sides: np.ndarray, side: int, weight: float) -> float:
    information = _bits(weight)
    for label in range(sides.shape[1]):
        information -= _bits(sides[side, label])
    return information


@inner_kernel
def _by_level(
    tally: Tally, start: int, size: int, sides: np.ndarray, known: float, search: Search
) -> tuple[float, float, int]:
    """The gain of a branch for each level, the branches' part of the split information, and -1."""
    gain, spread, weight, large = _information(sides, 0, known), 0.0, 0.0, 0
    for entry in range(start, size):
        sides[1, tally.labels[entry]] += tally.weights[entry]
        weight += tally.weights[entry]
        if entry + 1 == size or tally.codes[entry + 1] != tally.codes[entry]:
            gain -= _information(sides, 1, weight)
            spread -= _bits(weight)
            large += weight > search.smallest_leaf - SMALL
            weight = 0.0
            for label in range(sides.shape[1]):
                sides[1, label] = 0.0
    if large < 2:
        return _UNUSABLE, 0.0, -1
    return gain if gain >= SMALL else 0.0, spread, -1


@inner_kernel
def _by_threshold(
    tally: Tally, start: int, size: int, sides: np.ndarray, known: float, total: float,
    search: Search, values: np.ndarray,
) -> tuple[float, float, int]:  # fmt: skip
    """The same for the best threshold, less the bits that it takes to name one, and its cut."""
    least = max(min(search.side_share * known, _MOST_ASKED), search.smallest_leaf) - SMALL
    for label in range(sides.shape[1]):
        sides[2, label] = known / sides[0, label]
    before = -1.0
    left, squares, thresholds = 0.0, 0.0, 0
    best, best_entry, best_left = 0.0, -1, 0.0
    for entry in range(start, size - 1):
        own, weight = np.uint32(tally.labels[entry]), tally.weights[entry]
        squares += weight * (2 * sides[1, own] + weight) * sides[2, own]
        sides[1, own] += weight
        left += weight
        low, high = values[np.uint32(tally.codes[entry])], values[np.uint32(tally.codes[entry + 1])]
        if low + search.resolution >= high or left <= least or known - left <= least:
            continue
        thresholds += 1
        # Chi-squared is never below the gain in nats, and needs no logarithm.
        hopeless = (squares - left * left) * known <= best * log(2) * left * (known - left)
        if hopeless and not len(search.scan):
            continue
        if before < 0:
            before = _information(sides, 0, known)
        gain = before - _information(sides, 1, left) - _bits(known - left)
        for other in range(sides.shape[1]):
            gain += _bits(sides[0, other] - sides[1, other])
        if len(search.scan):
            search.scan[tally.codes[entry]] = gain / total
        if gain - best > SMALL * total:
            best, best_entry, best_left = gain, entry, left
    if best_entry < 0 or best - log2(thresholds) < SMALL * total:
        return _UNUSABLE, 0.0, 0
    # The threshold is the table's last value up to the midpoint, so it is never an invented one.
    below, above = np.int64(tally.codes[best_entry]), tally.codes[best_entry + 1]
    cut = _last_code(values, below, (values[below] + values[above]) / 2, search)
    return best - log2(thresholds), -_bits(best_left) - _bits(known - best_left), cut


@inner_kernel
def _first_met(codes: np.ndarray, values: np.ndarray, cut: int, search: Search) -> int:
    """Of values so near the cut's that they count as equal, the one that the rows give first."""
    if values[cut] - values[cut - 1] > search.slack:
        return cut
    met = MISSING
    for code in codes:
        if met < code <= cut and values[code] - values[met] > search.slack:
            met = code
    return met


@inner_kernel
def _last_code(values: np.ndarray, low: int, limit: float, search: Search) -> int:
    """The last code from `low` on whose value is at most `limit`, or hardly more."""
    high = len(values)
    while high - low > 1:
        probe = (low + high) // 2
        if values[probe] <= limit or values[probe] - limit < search.slack:
            low = probe
        else:
            high = probe
    return low

"""The inner loops of binning and of mining.

A condition is a row of (column, first bin, bins in the column, last bin). A set is a rising row
of positions among the conditions, and the sets of one level stand in dictionary order.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pima_models.core.compiling import kernel

SMALLEST_BIN = 0.03  # as a share of the rows
SETTLED = 0.4  # a bin with less than this share of the table's entropy is cut no further


@kernel
def purest_cuts(
    rows: np.ndarray, positives: np.ndarray, head_starts: np.ndarray, count: int
) -> np.ndarray:
    """Mark up to `count` places, each in turn the one that most lowers the classes' entropy.

    `rows` and `positives` are running counts from zero, and both their ends come back marked.
    """
    marked = np.zeros(len(rows), np.bool_)
    marked[0] = marked[-1] = True
    settled = SETTLED * _entropy(rows[-1], positives[-1]) / rows[-1]
    for _ in range(count):
        best, most, left, right = 0, 1e-9, 0, 0
        for place in range(len(rows) - 1):
            if marked[place]:
                left, right = place, place + 1
                while not marked[right]:
                    right += 1
                continue
            below, above = rows[place] - rows[left], rows[right] - rows[place]
            whole = _entropy(below + above, positives[right] - positives[left])
            if min(below, above) >= SMALLEST_BIN * rows[-1] and whole >= settled * (below + above):
                gain = whole + head_starts[place]
                gain -= _entropy(below, positives[place] - positives[left])
                gain -= _entropy(above, positives[right] - positives[place])
                if gain > most:
                    best, most = place, gain
        marked[best] = True
    return marked


@kernel
def _entropy(rows: int, positives: int) -> float:
    if positives == 0 or positives == rows:
        return 0.0
    share = positives / rows
    return -positives * np.log(share) - (rows - positives) * np.log(1 - share)


@kernel
def mark_covers(conditions: np.ndarray, codes: np.ndarray, covers: np.ndarray) -> None:
    """Set a bit for each row that meets each condition, and in the last line for every row."""
    for index in range(len(conditions)):
        column, first, last = conditions[index, 0], conditions[index, 1], conditions[index, 3]
        for word in range(covers.shape[1]):
            bits = np.int64(0)
            for row in range(64 * word, min(64 * word + 64, codes.shape[1])):
                bits |= np.int64(first <= codes[column, row] <= last) << (row & 63)
            covers[index, word] = bits
    for row in range(codes.shape[1]):
        covers[-1, row >> 6] |= 1 << (row & 63)


@kernel
def join(
    sets: np.ndarray,
    subsets: np.ndarray,
    siblings: np.ndarray,
    conditions: np.ndarray,
    joined: np.ndarray,
    joined_subsets: np.ndarray,
) -> int:
    """Apriori's step: write out, and count, the sets one longer whose subsets are all in `sets`.

    `subsets[i, d]` is where set i, less its condition d, stands in the level below, and
    `siblings[p]` is how many sets begin with set p of that level.
    """
    starts = np.zeros(len(siblings) + 1, np.int64)
    for parent in range(len(siblings)):
        starts[parent + 1] = starts[parent] + siblings[parent]
    count, last = 0, sets.shape[1] - 1
    for one in range(len(sets)):
        for other in range(one + 1, starts[subsets[one, last] + 1]):
            added = sets[other, last]
            whole, dropped = conditions[added, 0] != conditions[sets[one, last], 0], 0
            while whole and dropped < last:
                low, end = starts[subsets[one, dropped]], starts[subsets[one, dropped] + 1]
                high = end
                while low < high:
                    middle = (low + high) >> 1
                    if sets[middle, last] < added:
                        low = middle + 1
                    else:
                        high = middle
                whole = low < end and sets[low, last] == added
                joined_subsets[count, dropped] = low
                dropped += 1
            if whole:
                for place in range(last + 1):
                    joined[count, place] = sets[one, place]
                joined[count, last + 1] = added
                joined_subsets[count, last], joined_subsets[count, last + 1] = other, one
                count += 1
    return count


@kernel
def tally(
    sets: np.ndarray,
    conditions: np.ndarray,
    covers: np.ndarray,
    codes: np.ndarray,
    amounts: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Fill `sums` with each set's totals of the two `amounts`, over the rows that meet it.

    Sets that differ only in their last condition share one list of rows, and one histogram of
    it for each column. `codes` has a line for each column.
    """
    rows, histogram = np.empty(codes.shape[1], np.uint32), np.empty((256, 2))
    words, last, count, counted = covers.shape[1], sets.shape[1] - 1, 0, -1
    meeting = np.empty(words, np.int64)
    for index in range(len(sets)):
        shared = index > 0
        for place in range(last):
            shared = shared and sets[index, place] == sets[index - 1, place]
        if not shared:
            count, counted = 0, -1
            for word in range(words):
                meeting[word] = covers[len(covers) - 1, word]
            for place in range(last):
                member = sets[index, place]
                for word in range(words):
                    meeting[word] &= covers[member, word]
            for word in range(words):
                bits = meeting[word]
                while bits:
                    rows[count] = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg, unused-ignore]
                    count += 1
                    bits &= bits - 1
        condition = sets[index, last]
        column = conditions[condition, 0]
        if column != counted:
            counted = column
            for code in range(conditions[condition, 2]):
                histogram[code, 0] = histogram[code, 1] = 0.0
            for place in range(count):
                row = rows[place]
                code = codes[column, row]
                histogram[code, 0] += amounts[row, 0]
                histogram[code, 1] += amounts[row, 1]
        one = other = 0.0
        for code in range(conditions[condition, 1], conditions[condition, 3] + 1):
            one, other = one + histogram[code, 0], other + histogram[code, 1]
        sums[index, 0], sums[index, 1] = one, other

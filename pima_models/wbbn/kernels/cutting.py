"""The cuts that part the classes best."""

import numpy as np

from pima_models.core.compiling import inner_kernel, loop_kernel

SMALLEST_BIN = 0.03  # as a share of the rows
SETTLED = 0.4  # a bin with less than this share of the table's entropy is cut no further


@loop_kernel
def mark_purest_cuts(
    rows: np.ndarray, positives: np.ndarray, head_starts: np.ndarray, count: int, marked: np.ndarray
) -> None:
    """Mark up to `count` places, each in turn the one that most lowers the classes' entropy.

    `rows` and `positives` are running counts from zero, and both their ends are marked too.
    """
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


@inner_kernel
def _entropy(rows: int, positives: int) -> float:
    if positives == 0 or positives == rows:
        return 0.0
    share = positives / rows
    return -positives * np.log(share) - (rows - positives) * np.log(1 - share)

"""Arrays for vector instructions, which are slower across the edge of a cache line."""

import numpy as np

_CACHE_LINE = 64  # bytes


def aligned(count: int, width: int, kind: type[np.number]) -> np.ndarray:
    """Empty lines, of which the first starts where one of the cache's own does."""
    size = np.dtype(kind).itemsize
    room = np.empty(count * width + _CACHE_LINE // size, kind)
    start = -room.ctypes.data % _CACHE_LINE // size
    return room[start : start + count * width].reshape(count, width)

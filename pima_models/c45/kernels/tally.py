"""One node's cases in the order of one column, without comparing any two of them."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel

_WIDEST_DIGIT = 11  # bits: the counters of a wider one fall out of the fastest cache
_CELLS_A_CASE = 6  # up to here, sweeping a table of every code and class beats sorting


class Tally(NamedTuple):
    """Entries of (code, class, weight) in rising order of code, and room to work them out."""

    codes: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    cells: np.ndarray  # all zero between uses
    keys: np.ndarray
    counters: np.ndarray

    @classmethod
    def room_for(cls, cases: int) -> Tally:
        codes, labels = np.empty((2, cases), np.int32)
        keys, counters = np.empty((2, cases), np.int64), np.empty(2**_WIDEST_DIGIT, np.int64)
        return cls(codes, labels, np.empty(cases), np.zeros(_CELLS_A_CASE * cases), keys, counters)


@inner_kernel
def fill(
    tally: Tally, codes: np.ndarray, span: int, classes: int, rows: np.ndarray, labels: np.ndarray,
    weights: np.ndarray,
) -> int:  # fmt: skip
    """Tally cases whose codes are below `span`, and return the number of entries."""
    if span * classes <= _CELLS_A_CASE * len(rows):
        return _by_table(tally, codes, span, classes, rows, labels, weights)
    return _by_radix(tally, codes, span, rows, labels, weights)


@inner_kernel
def _by_table(
    tally: Tally, codes: np.ndarray, span: int, classes: int, rows: np.ndarray, labels: np.ndarray,
    weights: np.ndarray,
) -> int:  # fmt: skip
    cells, size = tally.cells, 0
    for case in range(len(rows)):
        cells[np.uint64(codes[np.uint32(rows[case])] * classes + labels[case])] += weights[case]
    for code in range(span):
        for label in range(classes):
            weight = cells[code * classes + label]
            if weight > 0:
                tally.codes[size], tally.labels[size], tally.weights[size] = code, label, weight
                cells[code * classes + label] = 0.0
                size += 1
    return size


@inner_kernel
def _by_radix(
    tally: Tally, codes: np.ndarray, span: int, rows: np.ndarray, labels: np.ndarray,
    weights: np.ndarray,
) -> int:  # fmt: skip
    size, keys, counters = len(rows), tally.keys, tally.counters
    for case in range(size):
        keys[0, case] = np.int64(codes[np.uint32(rows[case])]) << 32 | case
    bits = _bit_length(span)
    passes = -(-bits // min(_bit_length(size) + 1, _WIDEST_DIGIT))
    digit = -(-bits // passes)
    mask = (1 << digit) - 1
    for turn in range(passes):
        source, shift = turn & 1, 32 + turn * digit
        for bucket in range(mask + 1):
            counters[bucket] = 0
        for case in range(size):
            counters[keys[source, case] >> shift & mask] += 1
        place = 0
        for bucket in range(mask + 1):
            counters[bucket], place = place, place + counters[bucket]
        for case in range(size):
            key = keys[source, case]
            keys[1 - source, np.uint64(counters[key >> shift & mask])] = key
            counters[key >> shift & mask] += 1
    for entry in range(size):
        key = keys[passes & 1, entry]
        tally.codes[entry], case = key >> 32, key & 0xFFFFFFFF
        tally.labels[entry], tally.weights[entry] = labels[case], weights[case]
    return size


@inner_kernel
def _bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits

"""Finding identical rows."""

import numpy as np

from pima_models.core.compiling import kernel


@kernel
def number_rows(codes: np.ndarray, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, which identical rows share, and the first row with each number.

    `slots` is an empty hash table: zeros, a power of two of them, more than there are rows.
    """
    numbers, firsts = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    count, mask = 0, len(slots) - 1
    for row in range(len(codes)):
        key = 0
        for column in range(codes.shape[1]):
            key = key * 31 + codes[row, column]
        slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
        while slots[slot]:
            other, differences = firsts[slots[slot] - 1], 0
            for column in range(codes.shape[1]):
                differences |= codes[row, column] ^ codes[other, column]
            if not differences:
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[count] = row
            count += 1
            slots[slot] = count
        numbers[row] = slots[slot] - 1
    return numbers, firsts[:count]


def distinct_rows(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, which identical rows share, and the distinct rows in that order."""
    codes = np.require(codes, np.uint8, ["C", "W"])
    numbers, firsts = number_rows(codes, np.zeros(2 << len(codes).bit_length(), np.int32))
    return numbers, codes.take(firsts, axis=0)

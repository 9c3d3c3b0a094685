"""Finding identical rows."""

import numpy as np

from pima_models.core.compiling import loop_kernel


@loop_kernel
def _number_rows(
    codes: np.ndarray, slots: np.ndarray, numbers: np.ndarray, firsts: np.ndarray
) -> int:
    """Fill in each row's number and the first row with each number. Returns how many there are.

    `slots` is an empty hash table: zeros, a power of two of them, more than there are rows.
    """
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
    return count


def distinct_rows(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, which identical rows share, and the distinct rows in that order."""
    codes = np.require(codes, np.uint8, ["C", "W"])
    slots = np.zeros(2 << len(codes).bit_length(), np.int32)
    numbers, firsts = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    count = _number_rows(codes, slots, numbers, firsts)
    return numbers, codes.take(firsts[:count], axis=0)

"""Summing over the rows that meet each set."""

from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba import int64, void
from numba.cpython.unsafe.numbers import trailing_zeros

from pima_models.core.compiling import inner_kernel, loop_kernel, short_loop_kernel
from pima_models.learning.kernels.random import intrinsic

_UNROLLED = 4  # rows listed between two tests for the last, which are often mispredicted


@loop_kernel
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


@intrinsic
def add_at(typing: Any, histograms: Any, cell: Any, amounts: Any) -> Any:
    """Add a tuple of floats to a cell of that many, in one instruction. numba would use several."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), len(amounts))
        data = context.make_array(histograms)(context, builder, values[0]).data
        sums = builder.gep(builder.bitcast(data, vector.as_pointer()), [values[1]])
        added = vector(ir.Undefined)
        for lane in range(len(amounts)):
            amount = builder.extract_value(values[2], lane)
            added = builder.insert_element(added, amount, ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(sums, align=8), added), sums, align=8)

    return void(histograms, int64, amounts), build


class Siblings(NamedTuple):
    """Room for tallying sets that differ only in their last condition."""

    rows: np.ndarray  # that meet the other conditions
    columns: np.ndarray  # of the last conditions, and a spare to make up a pair
    histograms: np.ndarray  # [place among those columns, bin, amount]

    @classmethod
    def room_for(cls, codes: np.ndarray, bins: int, amounts: int) -> Self:
        columns, rows = codes.shape
        return cls(
            np.empty(rows + _UNROLLED, np.uint32),
            np.zeros(columns + 1, np.uint32),
            np.empty((columns + 1, bins, amounts)),
        )


@short_loop_kernel
def tally(
    sets: np.ndarray,
    conditions: np.ndarray,
    covers: np.ndarray,
    codes: np.ndarray,
    amounts: np.ndarray,
    siblings: Siblings,
    sums: np.ndarray,
) -> None:
    """Fill `sums` with each set's totals of the two `amounts`, over the rows that meet it.

    Siblings share one list of rows, and one histogram of it for each column. Two are filled at a
    time, since each waits for its own last sum. `codes` has a line for each column.
    """
    histograms, last, start = siblings.histograms, np.uint32(sets.shape[1] - 1), np.uint32(0)
    bins = histograms.shape[1]
    while start < len(sets):
        end, rows, columns = list_siblings(sets, start, conditions, covers, siblings)
        for pair in range((columns + 1) >> 1):
            line = 2 * pair
            left, right = siblings.columns[line], siblings.columns[line + 1]
            for place in range(rows):
                row = siblings.rows[place]
                i, j, both = codes[left, row], codes[right, row], (amounts[row, 0], amounts[row, 1])
                add_at(histograms, line * bins + i, both)
                add_at(histograms, (line + 1) * bins + j, both)
        own = np.uint32(0)
        for index in range(start, end):
            condition, one, other = np.uint32(sets[index, last]), 0.0, 0.0
            own = np.uint32(own + (conditions[condition, 0] != siblings.columns[own]))
            code = np.uint32(conditions[condition, 1])
            while code <= conditions[condition, 3]:
                one, other = one + histograms[own, code, 0], other + histograms[own, code, 1]
                code = np.uint32(code + 1)
            sums[index, 0], sums[index, 1] = one, other
        start = end


@inner_kernel
def list_siblings(
    sets: np.ndarray, start: Any, conditions: np.ndarray, covers: np.ndarray, siblings: Siblings
) -> tuple[Any, int, int]:
    """List the rows and columns of the siblings from `start` on, and empty their histograms.

    Returns where the siblings end, and the lengths of the two lists.
    """
    last, end, columns, listed = np.uint32(sets.shape[1] - 1), start, 0, -1
    while end < len(sets):
        shared = 0
        while shared < last and sets[end, shared] == sets[start, shared]:
            shared += 1
        if shared < last:
            break
        column = siblings.columns[np.uint32(columns)] = conditions[np.uint32(sets[end, last]), 0]
        columns += column != listed
        listed, end = column, np.uint32(end + 1)
    histograms = siblings.histograms
    for cell in range((columns + 1) * histograms.shape[1] * histograms.shape[2]):
        histograms.flat[cell] = 0.0
    rows, every = 0, len(covers) - 1
    # Most sets are short, so their first two conditions are looked up once, outside the loop.
    first = np.uint32(sets[start, 0] if last > 0 else every)
    second = np.uint32(sets[start, 1] if last > 1 else every)
    for word in range(covers.shape[1]):
        bits = covers[first, word] & covers[second, word]
        for place in range(2, last):
            bits &= covers[np.uint32(sets[start, place]), word]
        while True:
            for _ in range(_UNROLLED):
                lowest: int = trailing_zeros(bits)  # type: ignore[call-arg, unused-ignore]
                siblings.rows[np.uint64(rows)] = 64 * word + lowest
                rows += bits != 0
                bits &= bits - 1
            if not bits:
                break
    return end, rows, columns

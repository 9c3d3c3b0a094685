"""The training rows and the genes' values on them, in blocks that fit the processor's cache."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pima_models.core.compiling import inner_kernel, loop_kernel
from pima_models.gp.kernels.genes import (
    ADD,
    CONSTANT,
    DIVIDE,
    HALF,
    IF,
    INPUT,
    KIND,
    LOG,
    MULTIPLY,
    NEAR_ZERO,
    PARTS,
    SQRT,
    SUBTRACT,
    VALUE,
)
from pima_models.gp.kernels.state import FREE, NEW, Pool
from pima_models.learning.kernels.aligning import aligned

_BLOCK_ROWS, _VECTOR_ROWS = 640, 32
KEPT_BYTES = 2**28  # genes whose values do not fit in this are worked out again when needed

_summing_kernel = inner_kernel(fastmath={"reassoc", "contract"})


class GeneValues(NamedTuple):
    """`lines` holds a block of rows on each line: scratch, outcome, roots, inputs, then genes.

    The outcome and the genes' values are stored times the root of their row's weight, so that plain
    dot products are weighted ones. The first block is padded in front with a typical row of no
    weight. Each gene's value there is taken off all its values, to keep their precision.
    """

    lines: np.ndarray
    blocks: int
    outcome: int  # the first line of each part
    inputs: int
    genes: int
    kept: int  # how many genes have a line for every block; the others share one
    stack: np.ndarray

    @classmethod
    def of(
        cls,
        terminals: Sequence[Any],
        matrix: np.ndarray,
        outcome: np.ndarray,
        weights: np.ndarray,
        pool: Pool,
    ) -> Self:
        blocks = len(matrix) // _BLOCK_ROWS + 1
        width = math.ceil((len(matrix) + 1) / blocks / _VECTOR_ROWS) * _VECTOR_ROWS
        kept = min(len(pool.status), KEPT_BYTES // (4 * blocks * width))
        scratch = 1 + pool.nodes.shape[1].bit_length()
        genes = scratch + (2 + len(terminals)) * blocks
        lines = aligned(genes + kept * (blocks - 1) + len(pool.status), width, np.float32)
        columns = lines[scratch:genes].reshape(-1, blocks * width)
        padding = blocks * width - len(matrix)
        columns[:2, :padding] = 0
        columns[:2, padding:] = outcome * np.sqrt(weights), np.sqrt(weights)
        for column, terminal in zip(columns[2:], terminals, strict=True):
            column[padding:] = terminal.scaled(matrix)
            column[:padding] = column[padding:].mean()
        return cls(
            lines, blocks, scratch, scratch + 2 * blocks, genes, kept, np.zeros(scratch, int)
        )


@loop_kernel
def sweep(
    values: GeneValues,
    pool: Pool,
    genes: np.ndarray,
    products: np.ndarray,
    pairs: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Add blocks `first` to `last` to the new genes' moments and the `products` of `pairs`."""
    for block in range(first, last):
        for gene in range(len(pool.status)):
            if pool.status[gene] == NEW or (gene >= values.kept and pool.status[gene] != FREE):
                source = _evaluate(values, pool, gene, block)
                _store(values, pool, gene, block, source)
        for pair in range(len(pairs)):
            child, one, other = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2]
            a = _line(values, genes[child, one], block)
            b = _line(values, genes[child, other], block)
            products[child, one, other] += _dot(values.lines, a, b)


@inner_kernel
def _line(values: GeneValues, gene: int, block: int) -> int:
    if gene < values.kept:
        return values.genes + gene * values.blocks + block
    return values.genes + values.kept * (values.blocks - 1) + gene


@inner_kernel
def _evaluate(values: GeneValues, pool: Pool, gene: int, block: int) -> int:
    """The line that holds the gene's values."""
    stack, top, busy = values.stack, -1, 0  # a bit for each scratch line in use
    for node in range(pool.lengths[gene] - 1, -1, -1):
        kind, value = pool.nodes[gene, node, KIND], pool.nodes[gene, node, VALUE]
        a = b = stack[max(top, 0)]
        if kind <= CONSTANT:
            top += 1
        elif kind < SQRT:
            top -= 1
            b = stack[top]
        if kind == INPUT:
            stack[top] = values.inputs + value * values.blocks + block
        else:
            # The lowest free line keeps the work in the fastest cache. It is never an argument's:
            # a loop that overwrote its input would not be vectorised.
            stack[top] = trailing_zeros(~busy)  # type: ignore[call-arg, unused-ignore]
            busy |= 1 << stack[top]
            if kind != CONSTANT:
                busy &= ~(1 << min(a, values.outcome) | 1 << min(b, values.outcome))
            _apply(values.lines, kind, np.float32(value / PARTS), a, b, stack[top])
    return stack[0]


@inner_kernel
def _apply(lines: np.ndarray, kind: int, constant: float, a: int, b: int, out: int) -> None:
    width, zero = lines.shape[1], np.float32(0)
    if kind == ADD:
        for row in range(width):
            lines[out, row] = lines[a, row] + lines[b, row]
    elif kind == SUBTRACT:
        for row in range(width):
            lines[out, row] = lines[a, row] - lines[b, row]
    elif kind == MULTIPLY:
        for row in range(width):
            lines[out, row] = lines[a, row] * lines[b, row]
    elif kind == CONSTANT:
        for row in range(width):
            lines[out, row] = constant
    elif kind == DIVIDE:
        for row in range(width):
            ratio = lines[a, row] / lines[b, row]
            lines[out, row] = zero if abs(lines[b, row]) < NEAR_ZERO else ratio
    elif kind == SQRT:
        for row in range(width):
            lines[out, row] = math.sqrt(abs(lines[a, row]))
    elif kind == IF:
        for row in range(width):
            then = lines[b, row]
            lines[out, row] = then if lines[a, row] > HALF else zero
    elif kind == LOG:
        for row in range(width):
            size = abs(lines[a, row])
            lines[out, row] = zero if size < NEAR_ZERO else math.log(size)
    else:
        for row in range(width):
            lines[out, row] = math.tanh(lines[a, row])


@_summing_kernel
def _store(values: GeneValues, pool: Pool, gene: int, block: int, source: int) -> None:
    lines, out, outcome = values.lines, _line(values, gene, block), values.outcome + block
    if block == 0:
        pool.offsets[gene] = lines[source, 0]
    offset, roots = pool.offsets[gene], outcome + values.blocks
    total = squares = with_outcome = np.float32(0)
    for row in range(lines.shape[1]):
        root = lines[roots, row]
        value = (lines[source, row] - offset) * root
        lines[out, row] = value
        total += value * root
        squares += value * value
        with_outcome += value * lines[outcome, row]
    if pool.status[gene] == NEW:
        pool.moments[gene, 0] += total
        pool.moments[gene, 1] += squares
        pool.moments[gene, 2] += with_outcome


@_summing_kernel
def _dot(lines: np.ndarray, a: int, b: int) -> np.float32:
    total = np.float32(0)
    for row in range(lines.shape[1]):
        total += lines[a, row] * lines[b, row]
    return total

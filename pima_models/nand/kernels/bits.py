"""Processor instructions that numba has no name for."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, void

from pima_models.learning.kernels.random import intrinsic

BLOCK = 4  # words that go through a gate together
_WORD, _NOT_ZERO = ir.IntType(64), ir.IntType(1)(1)


def pack_words(bits: np.ndarray) -> np.ndarray:
    """The last axis as 64-bit words, filled up with zeros to whole blocks."""
    packed = np.packbits(bits, axis=-1, bitorder="little")
    words = np.zeros((*bits.shape[:-1], BLOCK * (bits.shape[-1] // (64 * BLOCK) + 1)), np.int64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words


@intrinsic
def count_ones(typing: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(*values)

    return int64(int64), build


@intrinsic
def lowest_one(typing: Any, word: Any) -> Any:
    """Its position, in a word that is not zero."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(*values, _NOT_ZERO)

    return int64(int64), build


@intrinsic
def highest_one(typing: Any, word: Any) -> Any:
    """Its position, in a word that is not zero."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.xor(builder.ctlz(*values, _NOT_ZERO), _WORD(63))

    return int64(int64), build


@intrinsic
def nand_blocks(typing: Any, blocks: Any, out: Any, one: Any, other: Any) -> Any:
    """`blocks[out] = ~(blocks[one] & blocks[other])`, counting in blocks along a flat array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(blocks)(context, builder, values[0]).data
        vectors = builder.bitcast(data, ir.VectorType(_WORD, BLOCK).as_pointer())
        target, *sources = (builder.gep(vectors, [position]) for position in values[1:])
        both = builder.and_(*(builder.load(source, align=8) for source in sources))
        builder.store(builder.not_(both), target, align=8)

    return void(blocks, int64, int64, int64), build

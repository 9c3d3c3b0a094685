"""Random numbers for kernels, by Wang Yi's wyrand. Its whole state is one integer."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, int64

from pima_models.core.compiling import inner_kernel

intrinsic: Any = extending.intrinsic  # its own type would ask callers for `typing` too


@intrinsic
def _folded_product(typing: Any, one: Any, other: Any) -> Any:
    """The exclusive or of the two halves of a 128-bit product."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(word, wide) for word in values))
        return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), ir.IntType(64))

    return int64(int64, int64), build


@inner_kernel
def draw(state: int) -> tuple[int, int]:
    """The next state, and 64 random bits."""
    state = int(np.int64(np.uint64(state) + np.uint64(0xA0761D6478BD642F)))
    return state, _folded_product(state, state ^ -0x18FC812E5F4BD725)


@inner_kernel
def below(bits: int, count: int) -> np.uint64:
    """A position from the low half of some random bits."""
    return np.uint64((bits & 0xFFFFFFFF) * count) >> np.uint64(32)


@inner_kernel
def uniform(held: np.ndarray) -> float:
    """A number in [0, 1), from a state that is held in an array."""
    held[0], bits = draw(held[0])
    return (bits >> 11 & (1 << 53) - 1) / 2.0**53


@inner_kernel
def position(held: np.ndarray, count: int) -> int:
    return int(uniform(held) * count)

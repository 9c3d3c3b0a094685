"""Random masks for crossover and mutation, many bits at a time."""

from math import ceil, exp, log1p
from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel
from pima_models.learning.kernels.random import below, draw

_CERTAIN = 1 << 32
_HALF = _CERTAIN - 1


def as_probability(rate: float) -> int:
    """A probability as `chosen_bits` takes it."""
    return round(rate * _CERTAIN)


@inner_kernel
def chosen_bits(state: int, probability: int, one: int, other: int) -> tuple[int, int, int]:
    """The next state, and two words with each of their set bits kept at random.

    Every bit compares a random fraction of its own with the probability, one binary digit at a
    time. Each digit settles half of them, so a few draws serve all 128.
    """
    if probability == _CERTAIN:
        return state, one, other
    kept_one = kept_other = 0
    while True:
        digit = -(probability >> 31)
        probability = probability << 1 & _HALF
        state, settled_one = draw(state)
        state, settled_other = draw(state)
        kept_one |= one & settled_one & digit
        kept_other |= other & settled_other & digit
        one &= ~settled_one
        other &= ~settled_other
        if probability == 0 or one | other == 0:
            return state, kept_one, kept_other


class Mutations(NamedTuple):
    """Sets each bit of many words at random, at a cost that follows the number of bits set.

    If a Poisson number of drops land anywhere, every bit is hit independently of the others.
    """

    words: np.ndarray  # flat
    showers: int  # several, where one would make `threshold` underflow
    threshold: float  # the probability that a shower has no drop
    inverted: int  # all ones if the drops mark the bits that stay clear

    @classmethod
    def of(cls, words: int, rate: float) -> Mutations:
        drops = -64 * words * log1p(-min(rate, 1 - rate))
        showers = max(1, ceil(drops / 500))
        return cls(np.zeros(words, np.int64), showers, exp(-drops / showers), -(rate > 0.5))


@inner_kernel
def draw_mutations(state: int, mutations: Mutations) -> int:
    """Fill `mutations.words` afresh, and return the next state."""
    words = mutations.words
    for word in range(len(words)):
        words[word] = 0
    for _ in range(mutations.showers):
        product = 1.0
        while True:  # Knuth's way to draw a Poisson number
            state, bits = draw(state)
            product *= (bits >> 38 & 0x3FFFFFF) * 2.0**-26 + 2.0**-27
            if product <= mutations.threshold:
                break
            words[below(bits, len(words))] |= 1 << (bits >> 32 & 63)
    return state

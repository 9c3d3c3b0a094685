"""The chromosome (section 4 of the paper): two lists of bins, then a triplet for each gate."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pima_models.core.compiling import inner_kernel, short_loop_kernel
from pima_models.nand.kernels.bits import highest_one, lowest_one, pack_words

_TRIPLETS, _THIRD, _HALF = 21, 0x1FFFFF, 0xFFFFFFFF
_EVERY_THIRD = 1 | 1 << _TRIPLETS | 1 << 2 * _TRIPLETS


@dataclass(frozen=True)
class Layout(ABC):
    """Where a chromosome's bits lie in 64-bit words.

    A gate's source is a bin, `bins` for the constant 1, or `bins + 1 + n` for gate n.
    """

    bins: int
    gates: int  # at most 63, so that a set of gates fits one word

    @property
    @abstractmethod
    def length(self) -> int: ...

    @property
    @abstractmethod
    def _needed(self) -> int: ...

    @property
    @abstractmethod
    def _places(self) -> np.ndarray: ...

    @property
    def words(self) -> int:
        """An even number, since the optimisers take them in pairs."""
        return self._needed + self._needed % 2

    def pack(self, bits: np.ndarray) -> np.ndarray:
        """Bits in their written order as words. Several chromosomes go from rows to columns."""
        spread = np.zeros((*bits.shape[:-1], 64 * self.words), bool)
        spread[..., self._places] = bits
        return pack_words(spread).T[: self.words].copy()

    def unpack(self, words: np.ndarray) -> np.ndarray:
        spread = np.unpackbits(words.T.copy().view(np.uint8), axis=-1, bitorder="little")
        return spread[..., self._places].astype(bool)


@dataclass(frozen=True)
class Genome(Layout):
    """The layout of a tree's chromosome.

    The first words hold 32 bins each: the first list's in the low half, the second's in the
    high half. The rest hold 21 triplets each, with a third of the word for each of the three bits.
    """

    @property
    def length(self) -> int:
        return 2 * self.bins + 3 * self.gates

    @property
    def list_words(self) -> int:
        return max(1, -(-self.bins // 32))

    @property
    def _needed(self) -> int:
        return self.list_words + -(-self.gates // _TRIPLETS)

    @cached_property
    def chain(self) -> np.ndarray:
        """The sources that `wire` starts from: each gate inverts the next, as a NAND with 1."""
        following = self.bins + 2 + np.arange(self.gates)
        return np.column_stack([following, np.full(self.gates, self.bins)]).astype(np.uint16)

    @cached_property
    def _places(self) -> np.ndarray:
        bins, (gate, bit) = np.arange(self.bins), np.divmod(np.arange(3 * self.gates), 3)
        listed = bins // 32 * 64 + bins % 32
        triplets = 64 * (self.list_words + gate // _TRIPLETS) + _TRIPLETS * bit + gate % _TRIPLETS
        return np.concatenate([listed, listed + 32, triplets])

    def decode(self, chromosome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two sources of each gate in use, and which bits were read to find them."""
        words, sources = self.pack(chromosome[None]), self.chain.copy()
        read = np.zeros_like(words)
        count = wire(words, 0, read, sources.ravel(), self.bins, self.list_words)
        bits_read = self.unpack(read)[0]
        bits_read[2 * self.bins :][: 3 * count] = True  # a triplet is read whole, even if tied
        return sources[:count], bits_read


@inner_kernel
def _next_bin(
    words: np.ndarray, who: int, shift: int, word: int, left: int, bins: int, list_words: int
) -> tuple[int, int, int]:
    """A list's next bin, the word that it lies in, and the bins left in that word."""
    while left == 0:
        if word + 1 >= list_words:
            return bins, list_words, 0
        word += 1
        left = words[np.uint64(word), who] >> shift & _HALF
    return 32 * word + lowest_one(left), word, left & (left - 1)


@inner_kernel
def _first_bits(count: int, most: int) -> int:
    return ~(-1 << min(max(count, 0), most))


@short_loop_kernel(forceinline=True)  # Python calls it too
def wire(
    words: np.ndarray,
    who: int,
    read: np.ndarray,
    sources: np.ndarray,
    bins: int,
    list_words: int,
) -> int:
    """Decode one chromosome depth first, and return how many gates it uses.

    `sources` comes as the flattened `Genome.chain`. `read` gets the bits that decide the circuit.
    """
    gates = len(sources) >> 1
    first_is_bin = second_is_bin = tied = 0  # sets of gates
    for word in range(len(words) - 1, list_words - 1, -1):
        triplets = words[np.uint64(word), who]
        first_is_bin = first_is_bin << _TRIPLETS | triplets & _THIRD
        second_is_bin = second_is_bin << _TRIPLETS | triplets >> _TRIPLETS & _THIRD
        tied = tied << _TRIPLETS | triplets >> 2 * _TRIPLETS & _THIRD
    first_is_bin |= 1 << gates - 1  # the last gate has no other to take
    first_left, second_left = words[0, who] & _HALF, words[0, who] >> 32 & _HALF
    first_word = second_word = count = waiting = 0
    first = second = -1  # the last bin that each list gave
    while True:
        # Follow first inputs down to a bin, then come back up through the open second inputs.
        last = lowest_one(first_is_bin)
        first_is_bin &= first_is_bin - 1
        waiting |= (-1 << count) & ~(-2 << last) & ~tied
        count = last + 1
        first, first_word, first_left = _next_bin(
            words, who, 0, first_word, first_left, bins, list_words
        )
        sources[2 * last] = first
        while waiting:
            gate = highest_one(waiting)
            waiting ^= 1 << gate
            if first_is_bin and not second_is_bin >> gate & 1:
                sources[2 * gate + 1] = bins + 1 + count
                break
            second, second_word, second_left = _next_bin(
                words, who, 32, second_word, second_left, bins, list_words
            )
            sources[2 * gate + 1] = second
        else:
            break
    for word in range(list_words):
        first_read, second_read = first + 1 - 32 * word, second + 1 - 32 * word
        read[word, who] = _first_bits(first_read, 32) | _first_bits(second_read, 32) << 32
    for word in range(list_words, len(words)):
        used = _first_bits(count - _TRIPLETS * (word - list_words), _TRIPLETS)
        idle = words[np.uint64(word), who] >> 2 * _TRIPLETS << _TRIPLETS  # tied gates' second bits
        read[np.uint64(word), who] = used * _EVERY_THIRD & ~idle
    return count

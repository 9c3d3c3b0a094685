"""The Evolutionary Bait Balls Model (section 2 of the paper): repel, else orient, else attract."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, short_loop_kernel
from pima_models.nand.kernels.bits import count_ones
from pima_models.nand.kernels.fitness import POSITION, Judge, Population, rate, top_rank
from pima_models.nand.kernels.masks import chosen_bits

# An individual's state is the number of zones that hold its nearest neighbour.
ALONE, ATTRACTION, ORIENTATION, REPULSION = range(4)
_STATE = 56  # where a state stands above a rank


class Swarming(NamedTuple):
    zor: int
    zoo: int
    zoa: int
    follow_worse: bool
    probabilities: np.ndarray  # [state]: that a bit moves
    far: np.ndarray  # [individual]: room for distances over all but the first two words
    states: np.ndarray  # [individual]: in the latest generation
    time_in: np.ndarray  # [individual, state]: generations spent there
    leaders: np.ndarray  # [individual]: in the latest generation; empty unless asked for


@short_loop_kernel
def swarm(
    judge: Judge,
    population: Population,
    swarming: Swarming,
    state: int,
    generations: int,
    record: int,
) -> tuple[int, int]:
    """Move until a rank passes `record`. Returns the random state and the generations run.

    Individuals move in turn, so each sees where those before it have gone.
    """
    ranks = population.ranks
    top = top_rank(ranks)
    for done in range(1, generations + 1):
        for who in range(len(ranks)):
            zone, leader = _look(population, swarming, who, top & POSITION)
            swarming.states[who] = zone
            swarming.time_in[who, zone] += 1
            if len(swarming.leaders):
                swarming.leaders[who] = leader
            if zone == REPULSION or swarming.follow_worse or ranks[leader] | POSITION >= ranks[who]:
                state, changed = _move(
                    population, who, leader, zone, swarming.probabilities[zone], state
                )
                if changed:
                    rate(judge, population, who)
                    top = top_rank(ranks) if who == top & POSITION else max(top, ranks[who])
        if top > record:
            return state, done
    return state, generations


@inner_kernel
def _distance(words: np.ndarray, far: np.ndarray, who: int, other: int) -> int:
    near = count_ones(words[0, who] ^ words[0, other]) + count_ones(words[1, who] ^ words[1, other])
    return near + far[other]


@inner_kernel
def _look(population: Population, swarming: Swarming, who: int, best: int) -> tuple[int, int]:
    """An individual's state, and the fittest neighbour in that state's zone."""
    words, ranks, far = population.words, population.ranks, swarming.far
    for word in range(2, len(words)):
        own = words[word, who]
        for other in range(len(ranks)):
            far[other] = count_ones(own ^ words[word, other]) + (far[other] if word > 2 else 0)
    close = 0  # it counts itself
    for other in range(len(ranks)):
        close += _distance(words, far, who, other) <= swarming.zoo
    if close == 1 and best != who and _distance(words, far, who, best) <= swarming.zoa:
        return ATTRACTION, best  # the usual case, which needs no search
    seen = 0
    for other in range(len(ranks)):
        gap = _distance(words, far, who, other)
        zones = (gap <= swarming.zor) + (gap <= swarming.zoo) + (gap <= swarming.zoa)
        seen = max(seen, (zones * (other != who)) << _STATE | ranks[other])
    return seen >> _STATE & 3, seen & POSITION


@inner_kernel
def _move(
    population: Population, who: int, leader: int, zone: int, probability: int, state: int
) -> tuple[int, int]:
    """Flip bits at random, or towards the leader. Returns the state and the read bits flipped."""
    words, read, _, genes = population
    changed = 0
    for pair in range(len(words) >> 1):
        a, b = 2 * pair, 2 * pair + 1
        one = genes[a] if zone == REPULSION else words[a, who] ^ words[a, leader]
        other = genes[b] if zone == REPULSION else words[b, who] ^ words[b, leader]
        state, one, other = chosen_bits(state, probability, one, other)
        words[a, who] ^= one
        words[b, who] ^= other
        changed |= one & read[a, who] | other & read[b, who]
    return state, changed

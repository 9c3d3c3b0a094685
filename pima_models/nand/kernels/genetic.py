"""The genetic algorithm (section 2 of the paper): one elite, tournaments, crossover, mutation."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, short_loop_kernel
from pima_models.learning.kernels.random import below, draw
from pima_models.nand.kernels.fitness import POSITION, Judge, Population, rate, top_rank
from pima_models.nand.kernels.masks import Mutations, chosen_bits, draw_mutations


class Breeding(NamedTuple):
    tournament_size: int
    crossover: int  # the probability that a bit comes from the second parent
    mutations: Mutations
    spare: Population  # parents and children take turns in here
    entrants: np.ndarray  # [child, parent, turn]: of the latest tournaments; empty unless asked for


@short_loop_kernel
def evolve(
    judge: Judge,
    population: Population,
    breeding: Breeding,
    state: int,
    generations: int,
    record: int,
) -> tuple[int, int]:
    """Breed until a rank passes `record`. Returns the random state and the generations run."""
    parents, ranks = breeding.spare, population.ranks
    top = top_rank(ranks)
    for done in range(1, generations + 1):
        _copy(population, parents)
        for word in range(len(population.words)):
            population.words[word, 0] = parents.words[word, top & POSITION]
            population.read[word, 0] = parents.read[word, top & POSITION]
        ranks[0] = top & ~POSITION
        state = draw_mutations(state, breeding.mutations)
        for child in range(1, len(ranks)):
            state = _breed(population, breeding, child & POSITION, state)
        for child in range(len(ranks)):
            if not ranks[child]:
                rate(judge, population, child)
        top = top_rank(ranks)
        if top > record:
            return state, done
    return state, generations


@inner_kernel
def _copy(source: Population, target: Population) -> None:
    for word in range(len(source.words)):
        for who in range(len(source.ranks)):
            target.words[word, who] = source.words[word, who]
        for who in range(len(source.ranks)):
            target.read[word, who] = source.read[word, who]
    for who in range(len(source.ranks)):
        target.ranks[who] = source.ranks[who]


@inner_kernel
def _breed(children: Population, breeding: Breeding, child: int, state: int) -> int:
    """Make one child. It keeps its mother's rank if it has her circuit, and otherwise gets 0."""
    words, read, ranks, genes = breeding.spare
    mother = father = 0
    for turn in range(breeding.tournament_size):
        state, bits = draw(state)
        hers, his = below(bits, len(ranks)), below(bits >> 32, len(ranks))
        mother, father = max(mother, ranks[hers]), max(father, ranks[his])
        if len(breeding.entrants):
            breeding.entrants[child, 0, turn], breeding.entrants[child, 1, turn] = hers, his
    fitness, mother, father = mother & ~POSITION, mother & POSITION, father & POSITION
    mutations, changed = breeding.mutations, 0
    for pair in range(len(words) >> 1):
        a, b = 2 * pair, 2 * pair + 1
        one, other = words[a, mother] ^ words[a, father], words[b, mother] ^ words[b, father]
        state, one, other = chosen_bits(state, breeding.crossover, one, other)
        for word, flips in ((a, one), (b, other)):
            drops = mutations.words[np.uint64(word * len(ranks) + child)]
            flips ^= (drops ^ mutations.inverted) & genes[word]
            children.words[word, child] = words[word, mother] ^ flips
            children.read[word, child] = read[word, mother]
            changed |= flips & read[word, mother]
    children.ranks[child] = 0 if changed else fitness | child
    return state

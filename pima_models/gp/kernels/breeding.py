"""Kernels that make one generation from the last (the paper's sections III and IV)."""

import numpy as np

from pima_models.core.compiling import inner_kernel, loop_kernel
from pima_models.gp.kernels.genes import LEVEL
from pima_models.gp.kernels.least_squares import inherit_products
from pima_models.gp.kernels.state import (
    FREE,
    GENES_SWAPPED,
    MUTATED,
    OLD,
    SUBTREES_SWAPPED,
    Pool,
    Population,
    Settings,
)
from pima_models.gp.kernels.trees import graft, grow, mutated, new_gene, subtree
from pima_models.learning.kernels.random import position, uniform

_TRIES = 10  # to find a subtree crossover within the depth limit, before the parents are copied


@loop_kernel
def populate(pool: Pool, settings: Settings, first: Population) -> None:
    for child in range(len(first.fitness)):
        first.counts[child] = 1 + position(settings.random, first.genes.shape[1])
        for place in range(first.counts[child]):
            first.genes[child, place] = new_gene(pool)
            grow(pool, settings, first.genes[child, place], 0)


@loop_kernel
def breed(
    pool: Pool,
    settings: Settings,
    old: Population,
    ranking: np.ndarray,
    new: Population,
    pairs: np.ndarray,
) -> int:
    """Fill `new` with the elite of `old`, whose fittest come first in `ranking`, and offspring.

    Returns how many `pairs` of their genes have met for the first time.
    """
    _free_the_dead(pool, old)
    child = 0
    while child < len(new.fitness):
        elite = child < settings.elite
        mother = ranking[child if elite else tournament(settings, len(ranking))]
        event = 1.0 if elite else uniform(settings.random)
        _copy(old, mother, new, child)
        if event < settings.crossover_rate:
            father = ranking[tournament(settings, len(ranking))]
            _copy(old, father, new, child + 1)
            if uniform(settings.random) < settings.high_level_share:
                swap_genes(settings, old, mother, father, new, child)
            else:
                swap_subtrees(pool, settings, new, child)
            child += 1
        elif not elite and event < settings.crossover_rate + settings.mutation_rate:
            place = position(settings.random, new.counts[child])
            new.genes[child, place] = mutated(pool, settings, new.genes[child, place])
            note(settings.notes, child, MUTATED, (place, place, place, place))
        child += 1
    return inherit_products(old, new, pairs)


@inner_kernel
def note(notes: np.ndarray, child: int, event: int, places: tuple[int, int, int, int]) -> None:
    """`places` has two numbers for each parent: a gene and a node in it, or a run of genes."""
    if len(notes):
        notes[child, 0] = event
        for index in range(4):
            notes[child, 1 + index] = places[index]


@inner_kernel
def _free_the_dead(pool: Pool, living: Population) -> None:
    pool.cursor[0] = 0
    for gene in range(len(pool.status)):
        pool.status[gene] = FREE
    for individual in range(len(living.fitness)):
        for place in range(living.counts[individual]):
            pool.status[living.genes[individual, place]] = OLD


@inner_kernel
def tournament(settings: Settings, size: int) -> int:
    """The best rank among a few drawn at random."""
    best = size
    for _ in range(settings.tournament_size):
        best = min(best, position(settings.random, size))
    return best


@inner_kernel
def _copy(old: Population, parent: int, new: Population, child: int) -> None:
    new.counts[child] = old.counts[parent]
    new.parents[child, 0] = new.parents[child, 1] = parent
    for place in range(old.counts[parent]):
        new.genes[child, place] = old.genes[parent, place]


@inner_kernel
def swap_subtrees(pool: Pool, settings: Settings, new: Population, child: int) -> None:
    """Low-level crossover between one gene of `child` and one of the next child."""
    here = position(settings.random, new.counts[child])
    there = position(settings.random, new.counts[child + 1])
    one, other = new.genes[child, here], new.genes[child + 1, there]
    for _ in range(_TRIES):
        cut = position(settings.random, pool.lengths[one])
        start = position(settings.random, pool.lengths[other])
        depth = max(
            pool.nodes[one, cut, LEVEL] + subtree(pool, other, start)[1],
            pool.nodes[other, start, LEVEL] + subtree(pool, one, cut)[1],
        )
        if depth <= settings.max_depth:
            new.genes[child, here] = graft(pool, settings, one, cut, other, start)
            new.genes[child + 1, there] = graft(pool, settings, other, start, one, cut)
            note(settings.notes, child, SUBTREES_SWAPPED, (here, cut, there, start))
            return


@inner_kernel
def swap_genes(
    settings: Settings, old: Population, mother: int, father: int, new: Population, child: int
) -> None:
    """Two-point high-level crossover, giving `child` and the next child."""
    hers = _run(settings.random, mother, old.counts[mother])
    his = _run(settings.random, father, old.counts[father])
    _exchange(settings.random, old, hers, his, new, child)
    _exchange(settings.random, old, his, hers, new, child + 1)
    note(settings.notes, child, GENES_SWAPPED, (hers[1], hers[2], his[1], his[2]))


@inner_kernel
def _run(random: np.ndarray, parent: int, genes: int) -> tuple[int, int, int]:
    """The parent, and the start and end of its genes between two random points."""
    one, other = position(random, genes), position(random, genes)
    return parent, min(one, other), max(one, other) + 1


@inner_kernel
def _exchange(
    random: np.ndarray,
    old: Population,
    lost: tuple[int, int, int],
    gained: tuple[int, int, int],
    new: Population,
    child: int,
) -> None:
    keeper, cut, resume = lost
    donor, start, end = gained
    total = old.counts[keeper] - (resume - cut) + (end - start)
    wanted, kept = min(total, new.genes.shape[1]), 0
    for place in range(total):
        if place < cut:
            gene = old.genes[keeper, place]
        elif place < cut + end - start:
            gene = old.genes[donor, start + place - cut]
        else:
            gene = old.genes[keeper, old.counts[keeper] - (total - place)]
        # Keeping each with this chance is the same as deleting at random down to the limit.
        if position(random, total - place) < wanted - kept:
            new.genes[child, kept] = gene
            kept += 1
    new.counts[child], new.parents[child, 1] = kept, donor

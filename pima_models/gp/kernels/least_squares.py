"""Kernels that give each individual its least-squares weights, from its genes' dot products."""

import math
from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, loop_kernel
from pima_models.gp.kernels.state import Pool, Population

# The search works in single precision. A gene is left out when rounding could pass for signal:
_LEAST_NEW_SHARE = 1e-4  # this little of it is left unexplained by the genes before it,
_LEAST_SPREAD = 1e-4  # or it varies this little, outright or beside its own size.
# Weighted genes that cancel each other magnify the rounding of their dot products. The most that
# this could take off the mean squared error is added to it, and may not pass a limit.
_ROUNDING, _MOST_DOUBT = 1e-7, 2e-5


class Goal(NamedTuple):
    rows: int
    mean: float  # of the 0/1 outcome
    size_penalty: float
    factor: np.ndarray  # room for a Cholesky factor: its diagonal inverted, the outcome last


@inner_kernel
def inherit_products(old: Population, new: Population, pairs: np.ndarray) -> int:
    """Copy the products that a parent knows, and list the rest as (child, place, place)."""
    count = 0
    for child in range(len(new.fitness)):
        mother, father = new.parents[child, 0], new.parents[child, 1]
        for one in range(1, new.counts[child]):
            parent, gene = mother, new.genes[child, one]
            a = _place(old.genes, old.counts, parent, gene, one)
            if a < 0 and father != mother:
                parent, a = father, _place(old.genes, old.counts, father, gene, one)
            for other in range(one):
                gene = new.genes[child, other]
                b = _place(old.genes, old.counts, parent, gene, other) if a >= 0 else -1
                if b >= 0 and b != a:
                    new.products[child, one, other] = old.products[parent, max(a, b), min(a, b)]
                else:
                    new.products[child, one, other] = 0.0
                    pairs[count, 0], pairs[count, 1], pairs[count, 2] = child, one, other
                    count += 1
    return count


@inner_kernel
def _place(genes: np.ndarray, counts: np.ndarray, parent: int, gene: int, likely: int) -> int:
    """Where the parent holds the gene, or -1."""
    if likely < counts[parent] and genes[parent, likely] == gene:
        return likely
    for place in range(counts[parent]):
        if genes[parent, place] == gene:
            return place
    return -1


@loop_kernel
def weigh(goal: Goal, pool: Pool, new: Population, records: np.ndarray, holders: np.ndarray) -> int:
    """Set every individual's weights, RMS error, size and fitness. Count who holds a new record."""
    for child in range(len(new.fitness)):
        least_new, explained, doubt = _LEAST_NEW_SHARE, 0.0, math.inf
        while not doubt <= _MOST_DOUBT:
            explained = _factorise(goal, pool, new, child, least_new)
            doubt = _ROUNDING * _substitute(goal, pool, new, child) ** 2 / goal.rows
            least_new *= 10
        unexplained = max(goal.mean * (1 - goal.mean) - explained / goal.rows, 0.0)
        new.errors[child] = math.sqrt(unexplained + doubt)
        new.fitness[child] = new.errors[child] + goal.size_penalty * new.sizes[child]
    return _break_records(new.sizes, new.errors, records, holders)


@inner_kernel
def _factorise(goal: Goal, pool: Pool, new: Population, child: int, least_new: float) -> float:
    """Factorise the centred normal equations, and give the sum of squares that they explain."""
    factor, explained, share = goal.factor, 0.0, 1 / goal.rows
    for one in range(new.counts[child]):
        gene = new.genes[child, one]
        mean, squares = pool.moments[gene, 0] * share, pool.moments[gene, 1]
        left, with_outcome = squares - goal.rows * mean * mean, pool.moments[gene, 2]
        for other in range(one):
            entry = 0.0
            if factor[other, other] > 0:
                entry = new.products[child, one, other]
                entry -= mean * pool.moments[new.genes[child, other], 0]
                for earlier in range(other):
                    entry -= factor[one, earlier] * factor[other, earlier]
                entry *= factor[other, other]
            factor[one, other] = entry
            left -= entry * entry
            with_outcome -= entry * factor[-1, other]
        noise = _LEAST_SPREAD * max(1.0, abs(pool.offsets[gene]))
        factor[one, one] = factor[-1, one] = 0.0
        # A gene that overflowed fails these tests too.
        if left > least_new * squares and left > goal.rows * noise * noise:
            factor[one, one] = 1 / math.sqrt(left)
            factor[-1, one] = with_outcome * factor[one, one]
            explained += factor[-1, one] * factor[-1, one]
    return explained


@inner_kernel
def _substitute(goal: Goal, pool: Pool, new: Population, child: int) -> float:
    """Set the weights and the size, and give the summed norms of the weighted genes."""
    factor, bias, size, norms = goal.factor, goal.mean, 0, 0.0
    for one in range(new.counts[child] - 1, -1, -1):
        gene, weight = new.genes[child, one], 0.0
        if factor[one, one] > 0:
            weight = factor[-1, one]
            for later in range(one + 1, new.counts[child]):
                if factor[later, later] > 0:
                    weight -= factor[later, one] * new.weights[child, later]
            weight *= factor[one, one]
        if weight != 0:
            bias -= weight * (pool.offsets[gene] + pool.moments[gene, 0] / goal.rows)
            size += pool.lengths[gene]
            norms += abs(weight) * math.sqrt(pool.moments[gene, 1])
        new.weights[child, one] = weight
    new.weights[child, -1], new.sizes[child] = bias, size
    return norms


@inner_kernel
def _break_records(
    sizes: np.ndarray, errors: np.ndarray, records: np.ndarray, holders: np.ndarray
) -> int:
    """Lower `records`, the least error at each size or below, and list who holds a new one."""
    count = 0
    for child in range(len(errors)):
        size, error = sizes[child], errors[child]
        if error < records[size] - 1e-6:
            holders[count] = child
            count += 1
            while size < len(records) and records[size] > error:
                records[size] = error
                size += 1
    kept = 0
    for place in range(count):
        child = holders[kept] = holders[place]
        kept += errors[child] == records[sizes[child]]  # else a later child beat it
    return kept

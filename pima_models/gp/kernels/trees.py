"""Kernels that grow, cut and join the trees in the pool."""

import math
from typing import Any

import numpy as np

from pima_models.core.compiling import inner_kernel
from pima_models.gp.kernels.genes import CONSTANT, INPUT, KIND, LEVEL, PARTS, SQRT, VALUE
from pima_models.gp.kernels.state import FREE, NEW, Pool, Settings
from pima_models.learning.kernels.random import position, uniform

_LARGEST_CONSTANT = 10 * PARTS
_NUDGE = 0.1 * PARTS


@inner_kernel
def new_gene(pool: Pool) -> int:
    gene = pool.cursor[0]
    while pool.status[gene] != FREE:
        gene += 1
    pool.cursor[0], pool.status[gene], pool.lengths[gene] = gene, NEW, 0
    for moment in range(3):
        pool.moments[gene, moment] = 0.0
    return gene


@inner_kernel
def subtree(pool: Pool, gene: int, start: int) -> tuple[int, int]:
    """Where the subtree at `start` ends, and its depth."""
    top = deepest = pool.nodes[gene, start, LEVEL]
    end = start + 1
    while end < pool.lengths[gene] and pool.nodes[gene, end, LEVEL] > top:
        deepest = max(deepest, pool.nodes[gene, end, LEVEL])
        end += 1
    return end, deepest - top + 1


@inner_kernel
def append(pool: Pool, gene: int, source: int, start: int, end: int, drop: int) -> None:
    """Add a run of another gene's nodes to `gene`, `drop` levels further down."""
    shift = pool.lengths[gene] - start
    for node in range(start, end):
        pool.nodes[gene, node + shift, KIND] = pool.nodes[source, node, KIND]
        pool.nodes[gene, node + shift, VALUE] = pool.nodes[source, node, VALUE]
        pool.nodes[gene, node + shift, LEVEL] = pool.nodes[source, node, LEVEL] + drop
    pool.lengths[gene] = end + shift


@inner_kernel
def grow(pool: Pool, settings: Settings, gene: int, level: int) -> None:
    """Add a random subtree on `level`, by ramped half-and-half: any depth, full or ragged."""
    last = level + position(settings.random, settings.max_depth - level)
    full = uniform(settings.random) < 0.5
    waiting = 1 << level  # a bit for each level on which a node is still owed
    while waiting:
        while not waiting >> level:
            level -= 1
        waiting ^= 1 << level
        while level < last and (full or uniform(settings.random) < 0.5):
            kind = settings.functions[position(settings.random, len(settings.functions))]
            _add_node(pool, gene, kind, 0, level)
            level += 1
            if kind < SQRT:
                waiting |= 1 << level
        if uniform(settings.random) < settings.constant_share:
            kind = CONSTANT
            value = position(settings.random, 2 * _LARGEST_CONSTANT) - _LARGEST_CONSTANT
        else:
            kind, value = INPUT, position(settings.random, settings.inputs)
        _add_node(pool, gene, kind, value, level)


@inner_kernel
def _add_node(pool: Pool, gene: int, kind: int, value: int, level: int) -> None:
    node = pool.lengths[gene]
    pool.nodes[gene, node, KIND] = kind
    pool.nodes[gene, node, VALUE] = value
    pool.nodes[gene, node, LEVEL] = level
    pool.lengths[gene] += 1


@inner_kernel(forceinline=False)  # one copy compiles sooner than three
def graft(pool: Pool, settings: Settings, stock: int, cut: int, donor: int, start: int) -> int:
    """A new gene: `stock` with the donor's subtree at `cut`, or a random one if `donor` is -1."""
    gene = new_gene(pool)
    level = np.int64(pool.nodes[stock, cut, LEVEL])
    append(pool, gene, stock, 0, cut, 0)
    if donor < 0:
        grow(pool, settings, gene, level)
    else:
        drop = level - pool.nodes[donor, start, LEVEL]
        append(pool, gene, donor, start, subtree(pool, donor, start)[0], drop)
    append(pool, gene, stock, subtree(pool, stock, cut)[0], pool.lengths[stock], 0)
    return gene


@inner_kernel
def mutated(pool: Pool, settings: Settings, source: int) -> int:
    """A gene with a new subtree, another input or a nudged constant; itself if it has none."""
    length = pool.lengths[source]
    if uniform(settings.random) < settings.subtree_share:
        return graft(pool, settings, source, position(settings.random, length), -1, 0)

    kind = INPUT if uniform(settings.random) < 0.5 else CONSTANT
    chosen, seen = -1, 0
    for node in range(length):
        if pool.nodes[source, node, KIND] == kind:
            seen += 1
            if position(settings.random, seen) == 0:
                chosen = node
    if chosen < 0:
        return source
    gene = new_gene(pool)
    append(pool, gene, source, 0, length, 0)
    value: Any = np.int64(pool.nodes[gene, chosen, VALUE])
    if kind == INPUT:
        value = (value + 1 + position(settings.random, settings.inputs - 1)) % settings.inputs
    else:
        radius = math.sqrt(-2 * math.log(1 - uniform(settings.random)))
        value += round(_NUDGE * radius * math.cos(2 * math.pi * uniform(settings.random)))
        value = max(-_LARGEST_CONSTANT, min(value, _LARGEST_CONSTANT))
    pool.nodes[gene, chosen, VALUE] = value
    return gene

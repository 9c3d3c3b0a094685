"""The arrays that the search's kernels work in. They allocate nothing themselves."""

from typing import NamedTuple, Self

import numpy as np

FREE, OLD, NEW = range(3)
COPIED, SUBTREES_SWAPPED, GENES_SWAPPED, MUTATED = range(4)


class Settings(NamedTuple):
    inputs: int
    functions: np.ndarray  # the kinds in use
    max_depth: int
    tournament_size: int
    elite: int
    crossover_rate: float
    mutation_rate: float
    high_level_share: float
    subtree_share: float
    constant_share: float
    random: np.ndarray  # the generator's state
    # For each child, what made it and where; empty unless asked for. See `breeding.note`.
    notes: np.ndarray = np.zeros((0, 5), np.int64)


class Pool(NamedTuple):
    """Every living gene, stored once however many individuals hold it."""

    nodes: np.ndarray
    lengths: np.ndarray
    status: np.ndarray  # FREE, OLD, or NEW until it has been scored
    cursor: np.ndarray  # no gene before this one is free
    offsets: np.ndarray  # its value for a typical row, taken off every value to keep precision
    moments: np.ndarray  # the sums of its values, their squares and their products with the outcome

    @classmethod
    def empty(cls, genes: int, max_depth: int) -> Self:
        return cls(
            nodes=np.empty((genes, 2**max_depth - 1, 3), np.int32),
            lengths=np.zeros(genes, np.int64),
            status=np.full(genes, FREE, np.int8),
            cursor=np.zeros(1, np.int64),
            offsets=np.zeros(genes, np.float32),
            moments=np.zeros((genes, 3)),
        )

    def tree(self, gene: int) -> np.ndarray:
        return self.nodes[gene, : self.lengths[gene]]


class Population(NamedTuple):
    """A row for each individual, and a spare for the last crossover's second child."""

    genes: np.ndarray  # places in the pool
    counts: np.ndarray
    parents: np.ndarray
    products: np.ndarray  # the dot product of each pair of its genes
    weights: np.ndarray  # 0 for a gene that adds nothing; the bias comes last
    errors: np.ndarray
    sizes: np.ndarray
    fitness: np.ndarray  # lower is fitter; no spare row

    @classmethod
    def empty(cls, size: int, max_genes: int) -> Self:
        return cls(
            genes=np.zeros((size + 1, max_genes), np.int64),
            counts=np.zeros(size + 1, np.int64),
            parents=np.zeros((size + 1, 2), np.int64),
            products=np.zeros((size, max_genes, max_genes)),
            weights=np.zeros((size, max_genes + 1)),
            errors=np.zeros(size),
            sizes=np.zeros(size, np.int64),
            fitness=np.zeros(size),
        )

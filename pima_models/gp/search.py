"""The evolution, a generation at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pima_models.gp.kernels.breeding import breed, populate
from pima_models.gp.kernels.least_squares import Goal, weigh
from pima_models.gp.kernels.state import FREE, NEW, Pool, Population, Settings
from pima_models.gp.kernels.values import GeneValues, sweep
from pima_models.gp.terminals import Terminal

_STEP_WORK = 3e8  # nodes times rows, at the most, between two chances to stop


class Record(NamedTuple):
    """An individual that had a lower training error than any before it of its size or less."""

    size: int
    error: float
    genes: tuple[np.ndarray, ...]
    weights: tuple[float, ...]
    bias: float


class Search:
    def __init__(
        self,
        settings: Settings,
        terminals: Sequence[Terminal],
        matrix: np.ndarray,
        labels: np.ndarray,
        population: int,
        max_genes: int,
        size_penalty: float,
        weights: np.ndarray | None = None,
        founder: Sequence[np.ndarray] = (),
    ) -> None:
        """The genes of a `founder` take the place of the first random individual's."""
        self.founder = founder
        weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
        mean = float(np.average(labels, weights=weights))
        self.constant = Record(0, (mean * (1 - mean)) ** 0.5, (), (), mean)
        self.settings = settings
        self.goal = Goal(len(labels), mean, size_penalty, np.zeros((max_genes + 1, max_genes)))
        # Room for every parent's genes, and one new gene for each child.
        self.pool = Pool.empty(population * (max_genes + 1) + 1 + len(founder), settings.max_depth)
        self.values = GeneValues.of(terminals, matrix, labels - mean, weights, self.pool)
        self.old, self.new = (Population.empty(population, max_genes) for _ in range(2))
        self.pairs = np.empty((population * max_genes**2 // 2, 3), np.int64)
        self.records = np.full(max_genes * 2**settings.max_depth, self.constant.error)
        self.holders = np.empty(population, np.int64)

    def run(self, generations: int) -> Iterator[tuple[int, list[Record] | None]]:
        """Each generation's number and new records; `None` for a pause within a long one."""
        populate(self.pool, self.settings, self.new)
        for place, nodes in enumerate(self.founder):
            gene = self.pool.status.tolist().index(FREE)
            self.pool.nodes[gene, : len(nodes)], self.pool.lengths[gene] = nodes, len(nodes)
            self.pool.status[gene], self.new.genes[0, place] = NEW, gene
            self.new.counts[0] = place + 1
        pairs = self._every_pair()
        for generation in range(1, generations + 1):
            if generation > 1:
                self.old, self.new = self.new, self.old
                ranking = self.old.fitness.argsort(kind="stable")
                count = breed(self.pool, self.settings, self.old, ranking, self.new, self.pairs)
                pairs = self.pairs[:count]
            for _ in self._sweep(pairs):
                yield generation, None
            count = weigh(self.goal, self.pool, self.new, self.records, self.holders)
            yield generation, [self.record(child) for child in self.holders[:count].tolist()]

    def _every_pair(self) -> np.ndarray:
        """As (individual, place, earlier place). The first generation inherits no products."""
        places = np.arange(self.new.genes.shape[1])
        held = places < self.new.counts[:-1, None]
        return np.ascontiguousarray(np.argwhere(held[:, :, None] & (places[:, None] > places)))

    def _sweep(self, pairs: np.ndarray) -> Iterator[None]:
        blocks = step = self.values.blocks
        if blocks > 1:
            work = (self.pool.lengths.sum() + len(pairs)) * self.values.lines.shape[1]
            step = int(_STEP_WORK // work) + 1
        for first in range(0, blocks, step):
            if first:
                yield
            last = min(first + step, blocks)
            sweep(self.values, self.pool, self.new.genes, self.new.products, pairs, first, last)

    def record(self, child: int) -> Record:
        """A copy of an individual, without the genes that add nothing."""
        new, pool = self.new, self.pool
        genes, weights = new.genes[child, : new.counts[child]].tolist(), new.weights[child].tolist()
        used = [place for place in range(len(genes)) if weights[place]]
        return Record(
            int(new.sizes[child]),
            float(new.errors[child]),
            tuple([pool.tree(genes[i]).copy() for i in used]),
            tuple([weights[i] for i in used]),
            weights[-1],
        )

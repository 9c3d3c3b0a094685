"""Multigene genetic programming as a scikit-learn classifier."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import default_rng

from pima_models.core.built import is_finished
from pima_models.core.errors import InputError
from pima_models.gp.building import read_genes, weighed
from pima_models.gp.entry import ENTRIES, MOST_DEPTH
from pima_models.gp.kernels.genes import KINDS, LEVEL
from pima_models.gp.kernels.state import Settings
from pima_models.gp.model import Equation
from pima_models.gp.parsing import Reader
from pima_models.gp.search import Record, Search
from pima_models.gp.terminals import Terminal, learn_terminals
from pima_models.learning.aim import Rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier

_PROBES = 200


class Front(tuple[Equation, ...]):
    """The Pareto front: the equations that no smaller one beat on the training rows."""


@dataclass(eq=False, repr=False, kw_only=True)
class MultigeneClassifier(ReadableClassifier[Front]):
    """`details_` is the Pareto front, from which `chosen_size` picks."""

    population: int = 100
    generations: int = 60
    max_genes: int = 8
    max_depth: int = 3
    size_penalty: float = 0.0004
    error_tolerance: float = 0.0
    functions: Sequence[str] = ("add", "subtract", "multiply", "sqrt")
    inputs: Sequence[str] | None = None
    tournament_size: int = 4
    elite_share: float = 0.05
    crossover_rate: float = 0.85
    mutation_rate: float = 0.1
    high_level_share: float = 0.2
    subtree_share: float = 0.9
    constant_share: float = 0.2
    chosen_size: int = 0
    built: Any = None

    entry = ENTRIES["gp"]
    choosing = frozenset({"chosen_size"})

    def check_settings(self) -> None:
        if self.crossover_rate + self.mutation_rate > 1 + 1e-9:
            raise InputError(
                f"The crossover rate ({self.crossover_rate:g}) and the mutation rate "
                f"({self.mutation_rate:g}) add up to more than 1. Lower one of them."
            )

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        if is_finished(self.built):
            return 0.003 + rows * (2e-8 * columns + 5e-8 * len(self.built["genes"]))
        nodes = 1.6**self.max_depth
        slow_share = len({"log", "tanh"} & set(self.functions)) / len(self.functions)
        each_row = 1e-10 * (2 * self.max_genes + nodes * (0.6 + 30 * slow_share))
        each_child = 2e-8 * self.max_genes**2 + rows * each_row
        # Every gene of the first generation is new, and later only one for each child.
        children = self.population * (self.generations + self.max_genes / 2)
        scaling = rows * (2e-8 * columns + 5e-9 * indicators)
        return 0.002 + scaling + 2e-5 * self.generations + children * each_child

    @property
    def moments(self) -> tuple[str, int, int]:
        last = len(self.history_)
        return self.step_name, min(2, last), last

    def start(self, rows: Rows, seed: int) -> tuple[Search, Callable[[Record], Equation]]:
        """The search, and the way from its records to equations."""
        terminals = learn_terminals(self.schema_, rows.matrix, self.inputs)
        random = default_rng(seed)
        settings = self._settings(len(terminals), random)
        terminals, founder = self._own_genes(terminals, rows)
        if (depth := max((int(g[:, LEVEL].max()) + 1 for g in founder), default=0)) > MOST_DEPTH:
            raise InputError(
                f"A gene has {depth} levels, and evolution takes {MOST_DEPTH} at most."
            )
        settings = settings._replace(max_depth=max(depth, self.max_depth))
        sizes = self.population, max(len(founder), self.max_genes), self.size_penalty
        search = Search(
            settings, terminals, rows.matrix, rows.labels, *sizes, rows.weights, founder
        )
        return search, self._equations(terminals, rows, random)

    def _own_genes(
        self, terminals: tuple[Terminal, ...], rows: Rows
    ) -> tuple[tuple[Terminal, ...], list[np.ndarray]]:
        """The terminals with those that the typed genes add, and those genes."""
        if not self.built:
            return terminals, []
        reader = Reader(learn_terminals(self.schema_, rows.matrix, None), terminals)
        genes = read_genes(reader, self.built["genes"])
        return tuple(reader.terminals), genes

    def _equations(
        self, terminals: tuple[Terminal, ...], rows: Rows, random: np.random.Generator
    ) -> Callable[[Record], Equation]:
        matrix = rows.matrix
        # Each cell comes from a row of its own, so the model holds no patient's record.
        drawn = random.integers(len(matrix), size=(_PROBES, matrix.shape[1]))
        usual, ends = np.take_along_axis(matrix, drawn, 0), (matrix.min(0), matrix.max(0))
        # The ends scale to exactly 0 and 1, where a protected function may jump: all inputs at
        # once, and each by itself.
        alone = np.eye(matrix.shape[1], dtype=bool)
        one_end = [np.where(alone, end, probe) for end in ends for probe in usual[:2]]
        probes = np.vstack([usual, *ends, *one_end])
        return partial(Equation, self.schema_, terminals, probes, emphasis=rows.emphasis)

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        if is_finished(self.built):
            every = learn_terminals(self.schema_, rows.matrix, None)
            terminals, genes = self._own_genes(every, rows)
            own = weighed(self._equations(terminals, rows, default_rng(seed)), genes, rows)
            yield 1.0, lambda: Learnt(rows.aimed(own), Front())
            return
        search, equation = self.start(rows, seed)
        best = constant = equation(search.constant)
        history: list[tuple[int, Equation]] = []
        by_size: dict[int, Record] = {}

        def learnt() -> Learnt:
            front = Front(map(equation, _front(by_size)))
            candidates = constant, *front
            return Learnt(self.choose(candidates, rows), front, tuple(history), candidates)

        for generation, records in search.run(self.generations):
            for record in records or ():
                by_size[record.size] = record
                if self._fitness(record) < self._fitness(best.record):
                    best = equation(record)
            if records is not None:
                history.append((generation, best))
                if best.record.error < self.error_tolerance:
                    yield 1.0, learnt
                    return
            yield len(history) / self.generations, learnt

    def choose(self, candidates: Sequence[Equation], rows: Rows) -> Equation:
        """The fittest, or the most accurate within the chosen size. The smallest come first."""
        if self.chosen_size:
            return rows.aimed([each for each in candidates if each.size <= self.chosen_size][-1])
        return rows.aimed(min(candidates, key=lambda each: self._fitness(each.record)))

    def _fitness(self, record: Record) -> float:
        return record.error + self.size_penalty * record.size

    def _settings(self, inputs: int, random: np.random.Generator) -> Settings:
        return Settings(
            inputs=inputs,
            functions=np.unique([KINDS[name] for name in self.functions]),
            max_depth=self.max_depth,
            tournament_size=self.tournament_size,
            elite=math.ceil(self.elite_share * self.population - 1e-9),
            crossover_rate=self.crossover_rate,
            mutation_rate=self.mutation_rate,
            high_level_share=self.high_level_share,
            subtree_share=self.subtree_share,
            constant_share=self.constant_share,
            random=random.integers(2**63, size=1),
        )


def _front(by_size: dict[int, Record]) -> list[Record]:
    front: list[Record] = []
    for size in sorted(by_size):
        if not front or by_size[size].error < front[-1].error:
            front.append(by_size[size])
    return front

"""Runs an optimiser's kernel in stretches, and keeps what the views show of the search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pima_models.nand.kernels.bait_ball import Swarming
from pima_models.nand.kernels.fitness import POSITION, Judge, Population, rate_all
from pima_models.nand.kernels.genome import Layout

_SCENES = 60


class Scene(NamedTuple):
    """The population after some generation."""

    generation: int
    distances: np.ndarray  # of each individual from the fittest, in bits
    states: np.ndarray | None  # a swarm's only
    counts: np.ndarray | None  # [state]: individuals in it, summed over the generations so far


@dataclass(frozen=True)
class Trace:
    scenes: tuple[Scene, ...]  # ever further apart, since a search changes most at its start
    time_in: np.ndarray | None  # a swarm's [individual, state]: generations spent there

    def state_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Generations, and the mean count in each state from the one before up to each."""
        generations = np.array([scene.generation for scene in self.scenes])
        totals = np.array([scene.counts for scene in self.scenes])
        return generations[1:], np.diff(totals, axis=0) / np.diff(generations)[:, None]

    def ergodicity(self, state: int) -> Ergodicity:
        assert self.time_in is not None
        last = self.scenes[-1]
        return Ergodicity(
            float(np.mean(last.states == state)), self.time_in[:, state] / last.generation
        )


class Ergodicity(NamedTuple):
    """Equation 1 of the paper, for one state: does one individual's life look like the crowd?"""

    crowd: float  # X: the share of individuals in the state, in the last generation
    lives: np.ndarray  # Y: each individual's share of all generations spent in it

    @property
    def values(self) -> np.ndarray:
        return 1 / (1 + (self.crowd - self.lives) ** 2)


def random_population(genome: Layout, size: int, generator: np.random.Generator) -> Population:
    words = genome.pack(generator.integers(2, size=(size, genome.length), dtype=bool))
    genes = genome.pack(np.ones(genome.length, bool))
    return Population(words, np.zeros_like(words), np.zeros(size, np.int64), genes)


class Search:
    def __init__(
        self,
        judge: Judge,
        population: Population,
        kernel: Callable[..., Any],
        rules: Any,
        state: int,
    ) -> None:
        self.judge, self.population, self.kernel, self.rules = judge, population, kernel, rules
        self.state = state
        self.generation = self.record = 0
        self.champions: list[tuple[int, np.ndarray]] = []  # each that beat all before, and when
        self.scenes: list[Scene] = []
        rate_all(judge, population)
        self._note_champion()
        self.scenes.append(self._scene())

    def run(self, generations: int, stretch: int) -> Iterator[float]:
        """Yields the share done after about every `stretch` generations, and at the end."""
        pause = stretch
        for mark in np.unique(np.geomspace(1, generations, _SCENES).round().astype(int)).tolist():
            while self.generation < mark:
                self.advance(min(mark, pause) - self.generation)
                if self.generation == pause < generations:
                    yield pause / generations
                    pause += stretch
            self.scenes.append(self._scene())
        yield 1.0

    def advance(self, generations: int) -> None:
        """Run that many, or fewer if a new champion comes first."""
        self.state, done = self.kernel(
            self.judge, self.population, self.rules, self.state, generations, self.record
        )
        self.generation += done
        self._note_champion()

    def trace(self) -> Trace:
        scenes = [scene for scene in self.scenes if scene.generation < self.generation]
        time_in = self.rules.time_in.copy() if isinstance(self.rules, Swarming) else None
        return Trace((*scenes, self._scene()), time_in)

    def _note_champion(self) -> None:
        top = int(self.population.ranks.max())
        if top > self.record:
            self.record = top | POSITION
            self.champions.append(
                (self.generation, self.population.words[:, top & POSITION].copy())
            )

    def _scene(self) -> Scene:
        words = self.population.words.view(np.uint64)
        apart = words ^ words[:, self.population.ranks.argmax(), None]
        distances = np.bitwise_count(apart).sum(axis=0, dtype=np.uint16)
        if not isinstance(self.rules, Swarming):
            return Scene(self.generation, distances, None, None)
        swarming = self.rules
        return Scene(self.generation, distances, swarming.states.copy(), swarming.time_in.sum(0))

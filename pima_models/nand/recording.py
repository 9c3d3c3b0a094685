"""One generation of a search, run again with notes on what was drawn."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from pima_models.learning.replay import Replay
from pima_models.nand.kernels.bait_ball import Swarming
from pima_models.nand.kernels.fitness import POSITION, fitness_of
from pima_models.nand.kernels.genetic import Breeding
from pima_models.nand.search import Search

_STRETCH = 20_000  # generations between two chances to stop


class Crowd(NamedTuple):
    """A population at one time."""

    bits: np.ndarray  # [individual, bit]
    ranks: np.ndarray
    fitness: np.ndarray


class Generation(NamedTuple):
    number: int
    before: Crowd
    after: Crowd
    search: Search  # whose rules hold what was drawn


def record(replay: Replay) -> Generator[None, None, Generation]:
    """Search up to the moment, and run that generation with notes."""
    *_, genome, search = replay.fitted.start(replay.rows, replay.seed)
    if replay.moment > 1:
        yield from (None for _ in search.run(replay.moment - 1, _STRETCH))

    def crowd() -> Crowd:
        words, _, ranks, _ = search.population
        return Crowd(genome.unpack(words), ranks.copy(), fitness_of(search.judge, ranks))

    before, rules = crowd(), search.rules
    if isinstance(rules, Breeding):
        entrants = np.zeros((len(before.ranks), 2, rules.tournament_size), np.int64)
        search.rules = rules._replace(entrants=entrants)
    elif isinstance(rules, Swarming):
        search.rules = rules._replace(leaders=np.zeros_like(before.ranks))
    search.advance(1)
    return Generation(replay.moment, before, crowd(), search)


def lineage(replay: Replay, generation: Generation) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each child: its two parents, the bits that crossover changed, and those that mutated."""
    before, rules = generation.before, generation.search.rules
    parents = before.ranks[rules.entrants].max(axis=2) & POSITION
    drops = rules.mutations.words.reshape(-1, len(before.ranks)) ^ rules.mutations.inverted
    flips = replay.fitted.model_.genome.unpack(drops)
    return parents, generation.after.bits ^ flips ^ before.bits[parents[:, 0]], flips


def neighbours(generation: Generation, who: int) -> tuple[np.ndarray, np.ndarray]:
    """Everyone's bits and fitness at one individual's turn: those before it have moved."""
    moved = np.arange(len(generation.before.ranks)) < who
    before, after = generation.before, generation.after
    bits = np.where(moved[:, None], after.bits, before.bits)
    return bits, np.where(moved, after.fitness, before.fitness)

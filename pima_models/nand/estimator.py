"""NAND networks as classifiers: a tree for each optimiser, and a machine that takes any."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pima_models.core.built import is_finished
from pima_models.core.errors import InputError
from pima_models.learning.aim import Rows
from pima_models.learning.bins import Bins, membership
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.nand.building import own_circuit, own_machine
from pima_models.nand.entry import ENTRIES
from pima_models.nand.gates import bin_leaves
from pima_models.nand.inputs import MOST_LEVELS, choose_inputs
from pima_models.nand.kernels.bait_ball import Swarming, swarm
from pima_models.nand.kernels.bits import pack_words
from pima_models.nand.kernels.fitness import Population, make_judge
from pima_models.nand.kernels.genetic import Breeding, evolve
from pima_models.nand.kernels.genome import Genome, Layout
from pima_models.nand.kernels.machine import Addresses
from pima_models.nand.kernels.masks import Mutations, as_probability
from pima_models.nand.kernels.scatter import scatter
from pima_models.nand.machine import Machine
from pima_models.nand.model import Circuit
from pima_models.nand.search import Search, Trace, random_population

_CHECKPOINT_SECONDS = 0.03
_NO_ENTRANTS = np.zeros((0, 2, 0), np.int64)


@dataclass(eq=False, repr=False, kw_only=True)
class NandNetwork(ReadableClassifier[Trace]):
    population: int = 50
    generations: int = 3000
    gates: int = 8
    size_penalty: float = 0.001
    cut_rule: str = "learnt"
    taught_cuts: bool = False
    cuts: Mapping[str, Sequence[float]] | None = None
    most_inputs: int = 5
    built: Any = None

    def _optimiser(self, population: Population) -> tuple[Callable[..., Any], Any]:
        """Its kernel, and the rules that the kernel takes."""
        raise NotImplementedError

    def _move_seconds(self, words: int) -> float:
        """What it takes to breed or move one individual."""
        raise NotImplementedError

    def _check_optimiser(self) -> None:
        """Its part of `check_settings`."""

    def _genome(self, bins: int) -> Any:
        return Genome(bins, self.gates)

    def _decoded(self, inputs: Sequence[Bins], genome: Any, bits: np.ndarray) -> Circuit | Machine:
        return Circuit(self.schema_, inputs, genome, bits)

    def _own(self, offered: Sequence[Bins]) -> Circuit | Machine:
        return own_circuit(self.built, self.schema_, offered, self.gates)

    def _rating_seconds(self, patterns: float) -> float:
        return 2e-8 + 1e-9 * self.gates + patterns * (1.5e-11 + 3e-12 * self.gates)

    def _generation_seconds(self, words: int, patterns: float) -> float:
        return self.population * (self._move_seconds(words) + self._rating_seconds(patterns))

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        inputs, bins = min(columns, self.most_inputs), min(3 + indicators / columns, MOST_LEVELS)
        words = self._genome(round(bins * inputs)).words
        patterns = min(rows / 2, (bins - 0.5) ** min(inputs, 20))
        searching = self.generations * self._generation_seconds(words, patterns)
        return 0.004 + (1e-4 + 5e-8 * rows) * columns + searching * (not is_finished(self.built))

    def check_settings(self) -> None:
        for name, cuts in (self.cuts or {}).items():
            if len(cuts) == 2 and cuts[0] >= cuts[1]:
                raise InputError(
                    f"cuts: the first cut of {name[:60]!r} ({cuts[0]:g}) must be below its second "
                    f"({cuts[1]:g})."
                )
        self._check_optimiser()

    @property
    def moments(self) -> tuple[str, int, int]:
        return self.step_name, 1, self.history_[-1][0]

    def _wiring(self, rows: Rows, seed: int) -> tuple[Sequence[Bins], Circuit | Machine | None]:
        """With the circuit that was built by hand, if there is one."""
        rule = "taught" if self.taught_cuts and self.cut_rule == "learnt" else self.cut_rule
        choice = rule, self.cuts or {}, self.most_inputs, seed
        key = "circuit's inputs", repr(choice)
        inputs = list(rows.shared(key, lambda: choose_inputs(self.schema_, rows, *choice)))
        own = self.built and self._own(inputs)
        return (own.inputs if own else inputs), own

    def start(self, rows: Rows, seed: int) -> tuple[Sequence[Bins], np.ndarray, Layout, Search]:
        """The inputs, the rows' bins, and the search with its first population."""
        labels, (inputs, own) = rows.labels, self._wiring(rows, seed)
        member, generator = membership(inputs, rows.matrix), np.random.default_rng(seed)
        genome = own.genome if own else self._genome(len(member))
        wanted = rows.share_to_find if rows.aim.kind == "sensitivity" else 0.0
        judge = make_judge(genome, member, labels, self.size_penalty, rows.weights, wanted)
        population = random_population(genome, self.population, generator)
        if own:
            population.words[:, 0] = genome.pack(own.chromosome)
        state = int(generator.integers(2**63))
        search = Search(judge, population, *self._optimiser(population), state)
        return inputs, member, genome, search

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        by_class = pack_words(np.array([rows.labels == 0, rows.labels == 1]))
        if is_finished(self.built) and (own := self._wiring(rows, seed)[1]):
            rates = _rates(pack_words(own.outputs(rows.matrix)[0]), by_class)
            yield 1.0, lambda: Learnt(replace(own, rates=rates), Trace((), None))
            return
        inputs, member, genome, search = self.start(rows, seed)
        signals = dict(zip(bin_leaves(inputs), pack_words(member), strict=True))
        history: list[tuple[int, Circuit | Machine]] = []

        def learnt() -> Learnt:
            for generation, words in search.champions[len(history) :]:
                circuit = self._decoded(inputs, genome, genome.unpack(words))
                output = circuit.run(lambda leaf: signals.get(leaf, -1))[0]
                history.append((generation, replace(circuit, rates=_rates(output, by_class))))
            found, best = history[-1]
            ending = [(search.generation, best)] if found < search.generation else []
            return Learnt(best, search.trace(), history + ending)

        patterns = 64 * len(search.judge.signals) / search.judge.stride
        seconds = self._generation_seconds(genome.words, patterns)
        for done in search.run(self.generations, max(1, int(_CHECKPOINT_SECONDS / seconds))):
            yield done, learnt


def _rates(output: np.ndarray, by_class: np.ndarray) -> tuple[float, float]:
    """The positive rate among the rows at each output; that output itself where there are none."""
    sides = np.array([by_class & ~output, by_class & output]).view(np.uint64)
    (tn, fn), (fp, tp) = np.bitwise_count(sides).sum(axis=2).tolist()
    return fn / (tn + fn or 1), (tp / (fp + tp) if fp + tp else 1.0)


@dataclass(eq=False, repr=False, kw_only=True)
class GeneticNand(NandNetwork):
    entry = ENTRIES["nand-ga"]

    mutation_rate: float = 0.07
    crossover_rate: float = 0.05
    tournament_size: int = 5

    def _check_optimiser(self) -> None:
        if self.tournament_size > self.population:
            raise InputError(
                f"tournament_size ({self.tournament_size}) cannot be larger than population "
                f"({self.population})."
            )

    def _move_seconds(self, words: int) -> float:
        return 2e-8 + 3e-9 * self.tournament_size + words * (5e-9 + 2e-7 * self.mutation_rate)

    def _optimiser(self, population: Population) -> tuple[Callable[..., Any], Any]:
        mutations = Mutations.of(population.words.size, self.mutation_rate)
        spare = Population(*(part.copy() for part in population))
        crossover = as_probability(self.crossover_rate)
        return evolve, Breeding(self.tournament_size, crossover, mutations, spare, _NO_ENTRANTS)


@dataclass(eq=False, repr=False, kw_only=True)
class SwarmNand(NandNetwork):
    entry = ENTRIES["nand-ebbm"]

    size_penalty: float = 0.0005
    zor_range: int = 0
    zoo_range: int = 10
    zoa_range: int = 100
    repulsion_rate: float = 0.3
    orientation_rate: float = 0.5
    attraction_rate: float = 0.25
    follow_worse: bool = False

    def _check_optimiser(self) -> None:
        for inner, outer in (("zor_range", "zoo_range"), ("zoo_range", "zoa_range")):
            if getattr(self, inner) > getattr(self, outer):
                raise InputError(
                    f"{inner} ({getattr(self, inner)}) cannot be larger than {outer} "
                    f"({getattr(self, outer)}): the zones lie one inside another."
                )

    def _move_seconds(self, words: int) -> float:
        return words * (1e-8 + 4e-10 * self.population)

    def _optimiser(self, population: Population) -> tuple[Callable[..., Any], Any]:
        rates = (0, self.attraction_rate, self.orientation_rate, self.repulsion_rate)
        return swarm, Swarming(
            self.zor_range,
            self.zoo_range,
            self.zoa_range,
            self.follow_worse,
            probabilities=np.array([as_probability(rate) for rate in rates]),
            far=np.zeros(self.population, np.int64),
            states=np.zeros(self.population, np.int8),
            time_in=np.zeros((self.population, len(rates)), np.int64),
            leaders=np.zeros(0, np.int64),
        )


@dataclass(eq=False, repr=False, kw_only=True)
class RandomNand(NandNetwork):
    entry = ENTRIES["nand-random"]

    def _move_seconds(self, words: int) -> float:
        return 5e-8 + 2e-9 * words

    def _optimiser(self, population: Population) -> tuple[Callable[..., Any], Any]:
        return scatter, None


_OPTIMISERS: dict[str, Any] = {"ga": GeneticNand, "ebbm": SwarmNand, "random": RandomNand}


@dataclass(eq=False, repr=False, kw_only=True)
class SequentialNand(GeneticNand, SwarmNand):
    entry = ENTRIES["nand-sequential"]

    optimiser: str = "ga"
    loops: bool = True
    ticks: int = 6
    generations: int = 6000
    size_penalty: float = 0.0005
    most_inputs: int = 4
    mutation_rate: float = 0.05
    zoa_range: int = 1000

    def _check_optimiser(self) -> None:
        _OPTIMISERS[self.optimiser]._check_optimiser(self)

    def _move_seconds(self, words: int) -> float:
        return _OPTIMISERS[self.optimiser]._move_seconds(self, words)

    def _optimiser(self, population: Population) -> tuple[Callable[..., Any], Any]:
        return _OPTIMISERS[self.optimiser]._optimiser(self, population)

    def _genome(self, bins: int) -> Addresses:
        return Addresses(bins, self.gates, self.ticks, self.loops)

    def _decoded(self, inputs: Sequence[Bins], genome: Any, bits: np.ndarray) -> Machine:
        return Machine(self.schema_, inputs, genome, bits)

    def _own(self, offered: Sequence[Bins]) -> Machine:
        return own_machine(self.built, self.schema_, offered, self._genome(0))

    def _rating_seconds(self, patterns: float) -> float:
        updates = self.gates * self.ticks
        return 2e-8 + 4e-9 * self.gates + 5e-10 * updates + patterns * (1.5e-11 + 3e-12 * updates)

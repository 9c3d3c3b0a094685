"""The paper's whole search beside the same in NumPy, and beside GAs that only count ones."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pygad
from deap import algorithms, base, tools
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.optimize import minimize

from benchmarks.timing import Race, seconds
from pima_models import load_table, make_model
from pima_models.learning.bins import membership
from pima_models.nand.kernels.bits import pack_words

POPULATION, GENERATIONS, TOURNAMENT, MUTATION = 50, 100_000, 5, 0.015
BINS, GATES = 24, 18
BITS = 2 * BINS + 3 * GATES
_TRAINING_ROWS = 460  # the paper's 60%
_PEER_GENERATIONS = 500  # a peer would take over a minute for them all
_NUMPY = "A vectorised NumPy GA"

Fitness = Callable[[np.ndarray], np.ndarray]  # of each row of bits


def races() -> Iterator[Race]:
    table = load_table("pima-synthetic").prepared("zeros")
    rows = table.frame[:_TRAINING_ROWS], table.labels[:_TRAINING_ROWS]
    scoring, counting = "decodes and scores circuits as we do", "only counts ones"
    peers: list[tuple[str, Callable[[], None], int, str]] = [
        (_NUMPY, partial(_numpy, _checked_fitness(*rows)), 40, scoring),
        (f"{_NUMPY}, counting ones", partial(_numpy, lambda bits: bits.sum(axis=1)), 40, counting),
        ("DEAP", _deap, 100, counting),
        ("PyGAD", _pygad, 100, counting),
        ("pymoo", _pymoo, 100, counting),
    ]
    theirs = {peer: seconds(work, 3) / _PEER_GENERATIONS for peer, work, *_ in peers}
    for name, method in (("GA", "nand-ga"), ("EBBM", "nand-ebbm")):
        ours = seconds(partial(make_model(method, "paper").fit, *rows))
        for peer, _, target, task in peers:
            note = (
                f"{GENERATIONS / ours:,.0f} generations a second against {1 / theirs[peer]:,.0f}; "
                f"the peer {task}, and its time is scaled from {_PEER_GENERATIONS} generations"
            )
            work = f"NAND {name}, {POPULATION} × {GENERATIONS:,}"
            yield Race(work, peer, ours, theirs[peer] * GENERATIONS, target, note)


def _numpy(fitness_of: Fitness) -> None:
    generator = np.random.default_rng(0)
    population, shape = generator.random((POPULATION, BITS)) < 0.5, (POPULATION, BITS)
    places, first_best = np.arange(2 * POPULATION), fitness_of(population).max()
    for _ in range(_PEER_GENERATIONS):
        fitness = fitness_of(population)
        drawn = generator.integers(POPULATION, size=(2 * POPULATION, TOURNAMENT))
        parents = population[drawn[places, fitness[drawn].argmax(axis=1)]]
        mothers, fathers = parents[:POPULATION], parents[POPULATION:]
        children = mothers ^ ((mothers ^ fathers) & generator.integers(2, size=shape, dtype=bool))
        children ^= generator.random(shape, np.float32) < MUTATION
        children[0] = population[fitness.argmax()]
        population = children
    assert fitness.max() > first_best


def _checked_fitness(frame: pd.DataFrame, labels: np.ndarray) -> Fitness:
    """It must count the same right rows as our own circuits do."""
    circuit = make_model("nand-ga", "paper", generations=1).fit(frame, labels).model_
    matrix = frame.to_numpy(float)
    fitness_of = _Circuits(membership(circuit.inputs, matrix), labels).right_rows
    densities = np.linspace(0.1, 0.9, POPULATION)[:, None]
    population = np.random.default_rng(0).random((POPULATION, BITS)) < densities
    ours = [replace(circuit, chromosome=bits).outputs(matrix)[0] == labels for bits in population]
    assert np.array_equal(fitness_of(population), np.sum(ours, axis=1))
    return fitness_of


class _Circuits:
    """A whole population's circuits, decoded without a loop and run on 64 rows at a time."""

    def __init__(self, member: np.ndarray, labels: np.ndarray) -> None:
        self.rows, self.negative = pack_words(np.array([labels >= 0, labels == 0])).view(np.uint64)
        # The bins, the constant 1, and then each gate of each individual.
        self.signals = np.tile(self.rows, (BINS + 1 + GATES * POPULATION, 1))
        self.signals[:BINS] = pack_words(member)
        self.outputs = list(self.signals[BINS + 1 :].reshape(GATES, POPULATION, -1))
        everyone = np.arange(POPULATION, dtype=np.int16)
        self.gate = gate = np.arange(GATES, dtype=np.int16)[:, None]
        self.next_gate, self.lists = (
            BINS + 1 + POPULATION * (gate + 1) + everyone,
            2 * BINS * everyone,
        )
        # [a subtree's last gate, its first]: the gates that are left after it.
        self.left = ((GATES - 1 - gate) * (gate >= gate.T)).astype(np.int8)[..., None]
        self.to_constant = BINS - np.arange(BINS, dtype=np.int32)

    def right_rows(self, population: np.ndarray) -> np.ndarray:
        for pair, output in zip(self._sources(population)[::-1], self.outputs[::-1], strict=True):
            inputs = self.signals.take(pair, axis=0)
            np.invert(np.bitwise_and(inputs[0], inputs[1], output), output)
        return np.bitwise_count((self.outputs[0] ^ self.negative) & self.rows).sum(axis=1)

    def _sources(self, population: np.ndarray) -> np.ndarray:
        """[gate, side, individual]: the signal that it reads."""
        first_is_bin, second_is_bin, tied = population[:, 2 * BINS :].reshape(-1, GATES, 3).T.copy()
        first_is_bin[-1] = True
        branches = ~(second_is_bin | tied)
        # A gate's first input is complete when fewer inputs wait for a gate than after opening it.
        waiting = (branches.view(np.int8) - first_is_bin).cumsum(axis=0, dtype=np.int8)
        left = ((waiting[:, None] < waiting + first_is_bin) * self.left).max(axis=0)
        left = left.astype(np.int16)
        second_is_bin = ~(branches & (left > 0) | tied)
        urgency = left * GATES + self.gate
        turn = ((urgency * second_is_bin)[:, None] > urgency).view(np.int8).sum(0, np.int8)
        # Each list's bins in order, and after them the constant.
        listed = BINS - population[:, : 2 * BINS].reshape(-1, 2, BINS) * self.to_constant
        listed.sort()
        first_bin = listed.take(first_is_bin.cumsum(axis=0) + (self.lists - 1))
        second_bin = listed.take(turn + (self.lists + BINS))
        sources = np.empty((GATES, 2, POPULATION), np.intp)
        sources[:, 0] = np.where(first_is_bin, first_bin, self.next_gate)
        second = np.where(second_is_bin, second_bin, self.next_gate[-1] - POPULATION * left)
        sources[:, 1] = np.where(tied, BINS, second)
        return sources


class _Ones(base.Fitness):
    weights = (1.0,)


class _Bits(list):
    def __init__(self, bits: list[int]) -> None:
        super().__init__(bits)
        self.fitness = _Ones()


def _deap() -> None:
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("clone", _Bits)  # its default, a deep copy, is several times slower
    toolbox.register("evaluate", lambda bits: (sum(bits),))
    toolbox.register("select", tools.selTournament, tournsize=TOURNAMENT)
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=MUTATION)
    population = [_Bits(random.choices((0, 1), k=BITS)) for _ in range(POPULATION)]
    algorithms.eaSimple(population, toolbox, 1, 1, _PEER_GENERATIONS, verbose=False)


def _pygad() -> None:
    def flip(children: np.ndarray, _: object) -> np.ndarray:
        return children ^ (generator.random(children.shape) < MUTATION)

    generator = np.random.default_rng(0)
    pygad.GA(
        num_generations=_PEER_GENERATIONS,
        num_parents_mating=POPULATION,
        initial_population=generator.integers(2, size=(POPULATION, BITS)),
        gene_type=int,
        fitness_func=lambda _, batch, __: batch.sum(axis=1),
        fitness_batch_size=POPULATION,
        parent_selection_type="tournament",
        K_tournament=TOURNAMENT,
        crossover_type="uniform",
        mutation_type=flip,  # its own loops over the bits in Python
        random_seed=0,
        suppress_warnings=True,
    ).run()


class _CountOnes(Problem):
    def _evaluate(self, bits: np.ndarray, out: dict, *_: object, **__: object) -> None:
        out["F"] = -bits.sum(axis=1)


def _pymoo() -> None:
    algorithm = GA(
        POPULATION,
        BinaryRandomSampling(),
        crossover=UniformCrossover(),
        mutation=BitflipMutation(prob_var=MUTATION),
        eliminate_duplicates=False,
    )
    minimize(
        _CountOnes(BITS, xl=0, xu=1, vtype=bool), algorithm, ("n_gen", _PEER_GENERATIONS), seed=0
    )

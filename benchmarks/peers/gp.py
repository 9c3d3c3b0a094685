"""Multigene GP beside pyoperon, DEAP and gplearn: 100 individuals, 100 generations, + - ×."""

import operator
import random
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from math import inf, sqrt
from statistics import fmean, median
from typing import Any

import numpy as np
from deap import algorithms, base, gp, tools
from gplearn.genetic import SymbolicRegressor as Gplearn

from benchmarks.timing import Race, in_own_environment, seconds, show_time
from pima_models import load_table, make_model

POPULATION = GENERATIONS = 100
MOST_GENERATIONS = 5000  # that ours allows
OPTIMISER_STEPS = (0, 1, 5)  # of Levenberg-Marquardt, on the coefficients of each new tree

# Trains on (inputs, outcome, seed), and gives a function for the equation's values on them.
Fit = Callable[[np.ndarray, np.ndarray, int], Callable[[], np.ndarray]]
Curve = list[tuple[float, float]]  # the time and the least training error, at each generation


def races() -> Iterator[Race]:
    for rows, seeds, target in ((500, 5, 5.0), (100_000, 2, 3.0)):
        inputs, outcome = _table(rows)
        ours, our_error = _timed(_ours, inputs, outcome, seeds)
        memory = _peak_megabytes(inputs, outcome)
        times, errors, _ = zip(*_operon(inputs, outcome, seeds), strict=True)
        for peer, (theirs, error), least in (
            ("pyoperon", (median(times), fmean(errors)), target),
            ("DEAP", _timed(_deap, inputs, outcome, seeds), 2.0),
            ("gplearn", _timed(_gplearn, inputs, outcome, seeds), 2.0),
        ):
            note = f"training RMS error {our_error:.4f} against {error:.4f}; peak {memory:,.0f} MB"
            note += "" if our_error < error and memory < 1000 else " (missed)"
            yield Race(f"GP, 100 × 100, {rows:,} rows", peer, ours, theirs, least, note)
    yield from _races_to_an_error(500, seeds=5, budget=3)
    yield from _races_to_an_error(100_000, seeds=3, budget=20)


def _races_to_an_error(rows: int, seeds: int, budget: int) -> Iterator[Race]:
    """The median time, over the seeds, until the training error first gets down to a common level.

    Operon sets the level. It runs for `budget` seconds at each setting of its optimiser, and the
    level is the least median error of any setting: once after a tenth of that time, and once at the
    end. It is then timed at the setting that gets there first. Both start from arrays and run for
    as many generations as they need. Our time is a whole fit's; Operon's leaves out its finishing.
    Operon keeps to its default of 50 nodes, each with a coefficient, and ours may use more.
    """
    inputs, outcome = _table(rows)
    curves = {
        steps: [run[2] for run in _operon(inputs, outcome, seeds, steps=steps, budget=budget)]
        for steps in OPTIMISER_STEPS
    }
    for allowed in (budget / 10, budget):
        level = min(median(_error_at(curve, allowed) for curve in own) for own in curves.values())
        theirs = {
            steps: median(_time_to(curve, level) for curve in own) for steps, own in curves.items()
        }
        ours = [_our_time_to(inputs, outcome, seed, level) for seed in range(seeds)]
        each = ", ".join(
            f"{steps}: {show_time(time) if time < inf else f'over {budget} s'}"
            for steps, time in theirs.items()
        )
        note = f"our slowest seed {show_time(max(ours))}; Operon by its optimiser's steps, {each}"
        work = f"GP to a training RMS error of {level:.4f}, {rows:,} rows"
        yield Race(work, "pyoperon at its best", median(ours), min(theirs.values()), 5.0, note)


def _error_at(curve: Curve, allowed: float) -> float:
    return min((error for time, error in curve if time <= allowed), default=inf)


def _time_to(curve: Curve, level: float) -> float:
    return min((time for time, error in curve if error <= level), default=inf)


def _our_time_to(inputs: np.ndarray, outcome: np.ndarray, seed: int, level: float) -> float:
    fit = partial(_ours, inputs, outcome, seed, generations=MOST_GENERATIONS, error_tolerance=level)
    # The equation is judged as it is printed, with rounded weights.
    return seconds(fit, 3, warm_up=False) if _error(fit()(), outcome) < level + 1e-5 else inf


def _operon(inputs: np.ndarray, outcome: np.ndarray, seeds: int, **search: int) -> list[Any]:
    """Each seed's time, training error and `Curve`. It runs for `budget` seconds, if given."""
    task = {"inputs": inputs.tolist(), "outcome": outcome.tolist(), "seeds": seeds} | search
    task |= {"population": POPULATION, "generations": GENERATIONS}
    return in_own_environment("gp", ["pyoperon", "scikit-learn"], task, python="3.14")


def _error(values: np.ndarray, outcome: np.ndarray) -> float:
    return sqrt(np.mean((values - outcome) ** 2))


def _table(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The stand-in's rows, repeated with a little noise, and scaled from 0 to 1 for everyone."""
    table = load_table("pima-synthetic").prepared("zeros")
    chosen = np.arange(rows) % len(table.labels)
    inputs = table.frame.to_numpy()[chosen]
    inputs = inputs * np.random.default_rng(0).normal(1, 0.02, inputs.shape)
    return (inputs - inputs.min(axis=0)) / np.ptp(inputs, axis=0), table.labels[chosen]


def _timed(fit: Fit, inputs: np.ndarray, outcome: np.ndarray, seeds: int) -> tuple[float, float]:
    """The median time and the mean training error over the seeds."""
    fit(inputs[:100], outcome[:100], 0)
    fitted: list[Callable[[], np.ndarray]] = []

    def fit_next_seed() -> None:
        fitted.append(fit(inputs, outcome, len(fitted)))

    time = median(seconds(fit_next_seed, repeats=1, warm_up=False) for _ in range(seeds))
    return time, fmean(_error(values(), outcome) for values in fitted)


def _peak_megabytes(inputs: np.ndarray, outcome: np.ndarray) -> float:
    """All that a fit allocates: its kernels work in NumPy's arrays, which are traced."""
    tracemalloc.start()
    _ours(inputs, outcome, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _ours(
    inputs: np.ndarray, outcome: np.ndarray, seed: int, **changes: Any
) -> Callable[[], np.ndarray]:
    # The peers swap subtrees, which makes new trees to evaluate. Swapping whole genes makes none.
    fitted = make_model("gp", "paper", seed, high_level_share=0.2, **changes).fit(inputs, outcome)
    return lambda: fitted.model_.outputs(inputs)


def _gplearn(inputs: np.ndarray, outcome: np.ndarray, seed: int) -> Callable[[], np.ndarray]:
    fitted = Gplearn(
        population_size=POPULATION,
        generations=GENERATIONS,
        function_set=("add", "sub", "mul"),
        metric="rmse",
        random_state=seed,
    ).fit(inputs, outcome)
    return lambda: fitted.predict(inputs)


class _Fitness(base.Fitness):
    weights = (-1.0,)


class _Tree(gp.PrimitiveTree):
    def __init__(self, nodes: list) -> None:
        super().__init__(nodes)
        self.fitness = _Fitness()


_PRIMITIVES = gp.PrimitiveSet("equation", 8)
for _function in (np.add, np.subtract, np.multiply):
    _PRIMITIVES.addPrimitive(_function, 2)
_PRIMITIVES.addEphemeralConstant("constant", random.random)


def _deap(inputs: np.ndarray, outcome: np.ndarray, seed: int) -> Callable[[], np.ndarray]:
    random.seed(seed)
    columns = np.ascontiguousarray(inputs.T)

    def values(tree: _Tree) -> np.ndarray:
        return gp.compile(tree, _PRIMITIVES)(*columns)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda tree: (_error(values(tree), outcome),))
    toolbox.register("select", tools.selTournament, tournsize=2)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("subtree", gp.genHalfAndHalf, min_=0, max_=2)
    toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=_PRIMITIVES)
    for event in ("mate", "mutate"):
        toolbox.decorate(event, gp.staticLimit(operator.attrgetter("height"), 6))
    population = [_Tree(gp.genHalfAndHalf(_PRIMITIVES, 0, 6)) for _ in range(POPULATION)]
    best = tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, 0.85, 0.1, GENERATIONS - 1, None, best, verbose=False)
    return lambda: values(best[0])

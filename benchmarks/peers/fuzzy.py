"""Mamdani inference beside scikit-fuzzy's array mode and pyfuzzylite, on one system.

pyfuzzylite needs numpy 1, so `uv` runs it in an environment of its own.
"""

import warnings
from collections.abc import Iterator
from functools import reduce
from operator import and_

import numpy as np
from skfuzzy import control, trimf

from benchmarks.timing import Race, in_own_environment, seconds
from pima_models.core.schema import Column
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import FuzzySet, Variable
from pima_models.fuzzy.system import FuzzySystem

_ROWS, _INPUTS, _RULES = 10_000, 7, 20
# How finely a peer may sample the output. It races with the fewest that match our error.
_POINTS, _EXACT_POINTS = (11, 16, 21, 26, 31, 36, 41, 48, 61, 81, 101, 201), 2001
_SETS = {"low": (0.0, 0.0, 0.5), "medium": (0.0, 0.5, 1.0), "high": (0.5, 1.0, 1.0)}


def _system(random: np.random.Generator) -> FuzzySystem:
    """Rules of three conditions each, and three on the first input so that every row fires one."""
    sets = tuple(FuzzySet(name, points) for name, points in _SETS.items())
    *inputs, output = (Variable(Column(f"x{i}", 0.5), sets) for i in range(_INPUTS + 1))
    rules = [Rule((Condition(0, (each,)),), each) for each in range(3)]
    while len(rules) < _RULES:
        chosen = random.choice(_INPUTS, 3, replace=False).tolist()
        conditions = tuple(Condition(i, (int(random.integers(3)),)) for i in chosen)
        rules.append(Rule(conditions, int(random.integers(3))))
    return FuzzySystem(tuple(inputs), tuple(rules), output, "centroid", cuts=(1 / 3, 2 / 3))


def _scikit_fuzzy(system: FuzzySystem, rows: np.ndarray, points: int) -> tuple[float, np.ndarray]:
    # It warns for every row, and printing that would count as its time.
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="skfuzzy")
    universe, names = np.linspace(0, 1, points), list(_SETS)
    inputs = [control.Antecedent(universe, each.name) for each in system.variables]
    output = control.Consequent(universe, system.output.name)
    for variable in (*inputs, output):
        for name, corners in _SETS.items():
            variable[name] = trimf(universe, corners)
    rules = [
        control.Rule(
            reduce(and_, (inputs[i][names[each]] for i, (each,) in rule.conditions)),
            output[names[rule.conclusion]],
        )
        for rule in system.rules
    ]
    simulation = control.ControlSystemSimulation(control.ControlSystem(rules), cache=False)

    def infer() -> None:
        simulation.inputs({each.label: rows[:, i] for i, each in enumerate(inputs)})
        simulation.compute()

    return seconds(infer, repeats=3), simulation.output[output.label]


def _pyfuzzylite(system: FuzzySystem, rows: np.ndarray, points: int) -> tuple[float, np.ndarray]:
    variables, output = system.variables, system.output
    rules = [
        f"if {' and '.join(each.text(variables) for each in rule.conditions)} "
        f"then {output.name} is {output.sets[rule.conclusion].name}"
        for rule in system.rules
    ]
    names = [each.name for each in (*variables, output)]
    task = {"names": names, "sets": _SETS, "rules": rules, "points": points, "rows": rows.tolist()}
    time, centroids = in_own_environment("fuzzy", ["pyfuzzylite>=8,<9"], task, python="3.12")
    return time, np.array(centroids)


def races() -> Iterator[Race]:
    random = np.random.default_rng(0)
    system, rows = _system(random), random.random((_ROWS, _INPUTS))
    peers = (("scikit-fuzzy, array mode", _scikit_fuzzy, 100), ("pyfuzzylite", _pyfuzzylite, 4))
    _, exact = _pyfuzzylite(system, rows, _EXACT_POINTS)
    error = np.abs(system.infer(rows).centroid - exact).max()
    for name, peer, target in peers:
        for points in _POINTS:
            theirs, centroids = peer(system, rows, points)
            if (gap := np.abs(centroids - exact).max()) <= error:
                break
        yield Race(
            f"Mamdani inference, {_INPUTS} inputs, {_RULES} rules, {_ROWS:,} rows",
            name,
            seconds(lambda: system.infer(rows), repeats=21),
            theirs,
            target,
            note=f"largest error {error:.5f} on a range of 1, against {gap:.5f} at {points} points",
        )

"""Inference, against scikit-fuzzy's `control` package and cases worked by hand."""

from dataclasses import replace
from functools import reduce
from operator import and_, or_

import numpy as np
import pytest
from skfuzzy import control, gaussmf, trapmf, trimf

from pima_models.core.schema import Column
from pima_models.fuzzy.model import FuzzyModel, verdict_text
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import FuzzySet, Variable, partition, score_variable, text_variable
from pima_models.fuzzy.system import FuzzySystem

# scikit-fuzzy interpolates between these points, so breakpoints and rows are among them.
UNIVERSE = np.arange(401) / 4
LOW, HIGH = Condition(0, (0,)), Condition(0, (1,))


def random_variable(random, name):
    shapes = [
        (0, 0, *np.sort(random.choice(np.arange(1, 60), 2, replace=False))),
        np.sort(random.choice(100, 3, replace=False)),
        np.sort(random.choice(100, 4, replace=False)),
        (random.integers(30, 100), random.integers(5, 25)),
    ]
    sets = (FuzzySet(f"set {i}", tuple(map(float, points))) for i, points in enumerate(shapes))
    return Variable(Column(name, 50.0), tuple(sets), 0.0, 100.0)


def random_system(random):
    *inputs, output = (random_variable(random, name) for name in "abcy")
    rules = [Rule((Condition(0, (3,)),), 3, weight=0.1)]  # a Gaussian, so that every row fires one
    for position in range(8):
        conditions = tuple(
            Condition(i, tuple(random.choice(4, random.integers(1, 3), replace=False).tolist()))
            for i in random.permutation(3)[: 3 if position < 2 else random.integers(1, 4)].tolist()
        )
        rules.append(Rule(conditions, position % 4, ("and", "or")[position % 2], random.random()))
    return FuzzySystem(tuple(inputs), tuple(rules), output, "centroid", (25, 50, 75))


def membership(points):
    if len(points) == 2:
        return gaussmf(UNIVERSE, *points)
    return (trimf if len(points) == 3 else trapmf)(UNIVERSE, points)


def reference(system, rows):
    """scikit-fuzzy's rule strengths, support for each class, and centroids."""
    inputs = [control.Antecedent(UNIVERSE, each.name) for each in system.variables]
    output = control.Consequent(UNIVERSE, system.output.name)
    for theirs, ours in zip((*inputs, output), (*system.variables, system.output), strict=True):
        for each in ours.sets:
            theirs[each.name] = membership(each.points)
    rules = []
    for rule in system.rules:
        parts = [reduce(or_, (inputs[i][f"set {s}"] for s in sets)) for i, sets in rule.conditions]
        premise = reduce(or_ if rule.join == "or" else and_, parts)
        rules.append(control.Rule(premise, output[f"set {rule.conclusion}"] % rule.weight))
    simulation = control.ControlSystemSimulation(control.ControlSystem(rules))
    strengths, support, centroids = [], [], []
    for row in rows:  # its array mode forgets the strengths
        simulation.inputs({each.label: value for each, value in zip(inputs, row, strict=True)})
        simulation.compute()
        strengths.append([rule.aggregate_firing[simulation] for rule in rules])
        support.append([term.membership_value[simulation] for term in output.terms.values()])
        centroids.append(simulation.output[output.label])
    return np.transpose(strengths), np.transpose(support), centroids


@pytest.mark.filterwarnings("ignore::DeprecationWarning:skfuzzy")
@pytest.mark.parametrize("seed", range(8))
def test_inference_agrees_with_scikit_fuzzy(seed):
    random = np.random.default_rng(seed)
    system, rows = random_system(random), random.integers(-40, 440, (20, 3)) / 4
    strengths, support, centroids = reference(system, rows)
    found = system.infer(rows)
    np.testing.assert_allclose(system.strengths(rows), strengths, atol=1e-12)
    np.testing.assert_allclose(found.support, support, atol=1e-12)
    np.testing.assert_allclose(found.centroid, centroids, atol=0.05)  # of a range of 100
    strongest = replace(system, decision="strongest").infer(rows)
    np.testing.assert_array_equal(strongest.verdicts, support.round(10).argmax(axis=0))


def test_a_row_scores_the_same_alone_and_among_thousands():
    random = np.random.default_rng(0)
    system, rows = random_system(random), random.uniform(0, 100, (2500, 3))
    alone = [system.infer(row[None]).centroid[0] for row in rows[::100]]
    np.testing.assert_allclose(system.infer(rows).centroid[::100], alone, atol=1e-9)


def dose_system(*rules, **options):
    dose = partition(Column("Dose", 5.0), [2.0, 8.0], 0.0, 10.0)
    return FuzzySystem((dose,), rules, score_variable(["no", "yes"]), **options)


@pytest.mark.parametrize("decision", ["strongest", "vote", "centroid"])
@pytest.mark.parametrize("side", [0, 1])
def test_ties_and_uncovered_rows_go_where_they_are_sent(decision, side):
    options = {"decision": decision, "ties_up": bool(side), "fallback": 1 - side}
    system = dose_system(Rule((LOW,), 0), Rule((HIGH,), 1), **options)
    rows = np.array([[-1e9], [4.0], [5.0], [6.0], [1e9], [np.nan]])
    found = system.infer(rows)
    assert found.verdicts.tolist() == [0, 0, side, 1, 1, 1 - side]
    assert np.flatnonzero(found.tied).tolist() == [2]
    assert np.flatnonzero(~found.covered).tolist() == [5]
    assert ((FuzzyModel(system.schema, system).scores(rows) > 0.5) == found.verdicts).all()
    assert "a tie" in verdict_text(system, rows[2])
    assert "No rule fires" in verdict_text(system, rows[5])


def test_a_vote_adds_the_weighted_rules_that_are_on():
    rules = Rule((), 0, weight=0.5), Rule((LOW,), 0, weight=2), Rule((HIGH,), 1, weight=3)
    system = dose_system(*rules, Rule((LOW,), 1, on=False), decision="vote")
    assert system.infer(np.array([[3.5]])).support[:, 0].tolist() == [2.0, 0.75]


def test_coverage_and_precision():
    system = dose_system(Rule((HIGH,), 1), Rule((LOW,), 0, on=False))
    found = system.coverage(np.array([[0.0], [5.0], [9.0], [10.0]]), np.array([0, 0, 1, 1]))
    assert found.share.tolist() == [0.75, 0.5]
    assert found.precision.tolist() == [0.8, 1.0]
    assert found.uncovered == 1


def test_a_word_is_wholly_in_one_set_and_rare_words_share_one():
    column = Column("Town", 0.0, tuple(f"t{i}" for i in range(20)))
    variable = text_variable(column, np.append(np.arange(20.0), [19.0] * 5))
    degrees = variable.degrees(np.array([19.0, 15.0, np.nan]))
    assert degrees.sum(axis=0).tolist() == [1, 1, 0]
    assert [variable.sets[i].name for i in degrees.argmax(axis=0)[:2]] == ["t19", "any other"]

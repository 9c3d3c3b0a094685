"""The paper's counting rules, the learnt rules, and edits to either."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pima_models import Experiment, InputError, make_model, run
from pima_models.fuzzy import published
from pima_models.fuzzy.edits import edits_between
from pima_models.fuzzy.rules import Condition, Rule


def fit(table, preset="tuned", **parameters):
    model = make_model("fuzzy", preset, **parameters)
    return model.fit(table.frame, table.labels, class_names=table.classes)


def test_paper_has_the_published_sets_and_a_rule_for_each_choice_of_sides(stand_in):
    system = fit(stand_in, "paper").model_.system
    bmi = system.variables[system.schema.position("BMI")]
    assert [each.points for each in bmi.sets] == [
        (0, 0, 16, 22),
        (16, 22, 28),
        (22, 28, 34),
        (28, 34, 67.1, 67.1),
    ]
    assert np.bincount([rule.conclusion for rule in system.rules]).tolist() == [93, 163]


def test_other_tables_take_their_quartiles():
    rows = np.arange(101.0)[:, None]
    system = make_model("fuzzy", "paper").fit(rows, np.arange(101) % 2).model_.system
    assert system.variables[0].sets[1].points == (25, 50, 75)


@pytest.mark.parametrize("at_least", range(1, 9))
def test_wide_tables_find_the_strongest_rule_without_listing(stand_in, monkeypatch, at_least):
    settings = {"at_least": at_least, "sets": {"Age": {"medium": [40, 3]}}}
    listed = fit(stand_in, "paper", **settings)
    monkeypatch.setattr(published, "MOST_LISTED", 0)
    counted = fit(stand_in, "paper", **settings)
    assert (listed.model_.size, counted.model_.size) == (256, 2)
    frame = stand_in.frame
    np.testing.assert_array_equal(counted.predict_proba(frame), listed.predict_proba(frame))


def test_learning_finds_a_planted_rule():
    frame = pd.DataFrame(np.random.default_rng(0).random((1500, 4)), columns=list("abcd"))
    fitted = make_model("fuzzy").fit(frame, (frame["b"] > 0.6) & (frame["d"] < 0.4))
    assert fitted.model_.system.used == [1, 3]
    assert "If b is high AND d is low: True" in fitted.model_.describe()


@pytest.mark.parametrize(("rules", "conditions", "sets"), [(1, 1, 2), (3, 1, 5), (6, 4, 3)])
def test_learning_keeps_within_its_limits(stand_in, rules, conditions, sets):
    limits = {"most_rules": rules, "most_conditions": conditions, "sets_per_input": sets}
    system = fit(stand_in, price=0, **limits).model_.system
    assert len(system.rules) == rules
    assert max(len(rule.conditions) for rule in system.rules) <= conditions
    for variable in system.variables:
        degrees = variable.degrees(np.linspace(variable.low, variable.high, 50))
        np.testing.assert_allclose(degrees.sum(axis=0), 1)


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_an_edited_system_comes_back_from_its_parameters(stand_in, preset):
    base = fit(stand_in, preset).details_
    first, second, *rest = base.rules
    added = Rule((Condition(1, (2,)), Condition(7, (1, 2))), 1, "or", 0.7)
    rules = (replace(first, on=False), replace(second, weight=0.25), *rest, added)
    edited = replace(base, rules=rules).with_variable(1, base.variables[1].with_points(1, [110, 9]))
    edits = edits_between(base, edited)
    assert (len(edits["sets"]), len(edits["rules"])) == (1, 3)
    assert fit(stand_in, preset, **edits).model_.system == edited
    assert edits_between(base, base) == {"sets": None, "rules": None}


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"sets": {"Glucose": {"low": [90, 80, 100]}}}, "must not cross"),
        ({"sets": {"Glucose": {"low": [90, 0]}}}, "width must be above 0"),
        ({"sets": {"Glucose": {"huge": [1, 2, 3]}}}, "no set 'huge'"),
        ({"sets": {"Height": {"low": [1, 2, 3]}}}, "no input named 'Height'"),
        ({"rules": [{"when": {"Age": ["high"]}, "then": "gout"}]}, "concludes 'gout'"),
        ({"rules": [{"when": {"Age": ["high"]}, "then": "diabetes", "join": 2}]}, "at least 2"),
    ],
)
def test_impossible_edits_are_refused(stand_in, edits, complaint):
    with pytest.raises(InputError, match=complaint):
        fit(stand_in, "paper", **edits)


@pytest.mark.parametrize(
    ("changes", "right"),
    [({}, 246), ({"at_least": 5}, 281), ({"at_least": 6}, 288), ({"tie": "negative"}, 298)],
)
def test_paper_on_the_originals_complete_rows(original, changes, right):
    table = original.prepared("drop")
    assert (fit(table, "paper", **changes).predict(table.frame) == table.labels).sum() == right


def test_tuned_on_the_standard_folds(original):
    result = run(Experiment(original, "fuzzy", protocol="cv", repeats=3))
    assert result.test.accuracy.value >= 0.755
    assert max(fold.size for fold in result.folds) <= 10

"""The three ways of deciding, the advice, and the accuracy of `tuned`."""

from graphlib import TopologicalSorter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from pima_models import METHODS, Experiment, InputError, load_table, make_model, run
from pima_models.learning.bins import bin_rows
from pima_models.studies.thresholds import threshold_map
from pima_models.wbbn.entry import PAPER_THRESHOLDS
from pima_models.wbbn.findings import CLASS_RULES

PAPER_TABLES = ["pima-synthetic", "heart", "breast-cancer"]
LOOSE = {"min_support": 0.1, "min_confidence": 0.5}


def fit(table, preset="tuned", **changes):
    fitted = make_model("wbbn", preset, **changes).fit(table.frame, table.labels)
    return fitted, fitted.encode(table.frame)


def row_weights(fitted, matrix):
    pairs = fitted.details_.pairs
    weights = pairs.record_weights(bin_rows(pairs.bins, matrix))
    return weights / weights.mean()


def test_tuned_meets_its_target_on_the_standard_folds(original):
    result = run(Experiment(original, "wbbn", protocol="cv", repeats=3))
    assert result.test.accuracy.value >= 0.755
    assert max(fold.size for fold in result.folds) <= 7


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("name", PAPER_TABLES)
def test_a_strong_rules_figures_are_those_of_the_rows_that_it_covers(name, preset):
    table = load_table(name)
    fitted, matrix = fit(table, preset, **LOOSE)
    weights = row_weights(fitted, matrix)
    assert fitted.model_.rules
    for rule, rows in zip(fitted.model_.rules, fitted.model_.fired(matrix), strict=True):
        own = table.labels == rule.label
        confidence = np.average(own[rows], weights=weights[rows])
        lift = confidence / np.average(own, weights=weights)
        assert rule[2:] == pytest.approx((np.mean(weights * rows * own), confidence, lift))
        assert rule.support >= 0.1 and confidence >= 0.5 and lift > 1


def test_the_strongest_match_decides_and_else_the_uncovered_majority():
    table = load_table("heart")
    fitted, matrix = fit(table, "paper", **LOOSE, strong_rules=20)
    rules, fired = fitted.model_.rules, fitted.model_.fired(matrix)
    best = fitted.details_.table(CLASS_RULES).query("WBL > 1")["WBC"].nlargest(20)
    assert [rule.confidence for rule in rules] == pytest.approx(list(best))
    otherwise = table.labels[~fired.any(axis=0)].mean() > 0.5
    expected = [rules[row.argmax()].label if row.any() else otherwise for row in fired.T]
    np.testing.assert_array_equal(fitted.predict(table.frame), expected)


def test_evidence_is_a_weighted_logistic_regression_on_the_rules(stand_in):
    fitted, matrix = fit(stand_in)
    model = fitted.model_
    fired = model.fired(matrix).T
    peer = LogisticRegression(alpha=2, tol=1e-8)
    peer.fit(fired, stand_in.labels, row_weights(fitted, matrix))
    np.testing.assert_allclose(
        [model.start, *model.evidence], [*peer.intercept_, *peer.coef_[0]], atol=0.006
    )
    assert [added > 0 for added in model.evidence] == [rule.label == 1 for rule in model.rules]
    steps = model.explain(matrix[0]).steps
    assert (
        f"makes {steps['Evidence'][steps['Matches']].sum():+.2f}"
        in model.explain(matrix[0]).summary
    )


def test_tuned_finds_a_pair_of_conditions_that_say_nothing_alone():
    frame = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (400, 5)))
    labels = frame[1] == frame[3]
    assert make_model("wbbn").fit(frame, labels).score(frame, labels) == 1


@pytest.mark.parametrize("name", PAPER_TABLES)
def test_the_network_has_no_cycle_and_its_joint_probability_sums_to_one(name):
    table = load_table(name)
    fitted, matrix = fit(table, "paper", **LOOSE, longest_rule=3, network_decides=True)
    network = fitted.model_
    parents = {index: node.parents for index, node in enumerate(network.nodes)}
    assert list(TopologicalSorter(parents).static_order())[-1] == len(network.bins)
    assert len(network.edges) > len(network.bins)
    positions = [bins.position for bins in network.bins]
    one_of_each = [
        matrix[np.unique(bins.of(matrix), return_index=True)[1], bins.position]
        for bins in network.bins
    ]
    cases = list(product(*one_of_each))
    grid = np.zeros((len(cases), matrix.shape[1]))
    grid[:, positions] = cases
    joint = network.joint(grid)
    assert joint.sum() == pytest.approx(1)
    np.testing.assert_allclose(network.scores(grid), joint[:, 1] / joint.sum(axis=1), atol=2e-4)


def test_a_nodes_table_holds_weighted_shares_with_one_imagined_row(stand_in):
    fitted, matrix = fit(stand_in, strong_rules=1)
    weights, rows = row_weights(fitted, matrix), fitted.model_.fired(matrix)[0]
    table = fitted.details_.network.node_table(-1).set_index("Rows")
    usual = np.average(stand_in.labels, weights=weights)
    expected = (weights[rows] @ stand_in.labels[rows] + usual) / (weights[rows].sum() + 1)
    assert table["P(1)"][rows.sum()] == pytest.approx(expected)


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("name", PAPER_TABLES)
def test_the_suggested_settings_give_the_positive_class_a_rule(name, preset):
    table = load_table(name)
    for support, confidence in [*PAPER_THRESHOLDS, (0.01, 1), (1, 1)]:
        thresholds = {"min_support": support, "min_confidence": confidence}
        fitted, _ = fit(table, preset, **thresholds)
        if remedy := fitted.details_.remedy:
            entry, said = METHODS["wbbn"], fitted.model_.describe()
            assert all(entry.parameter(k).phrase(v) in said for k, v in remedy.items())
            fitted, _ = fit(table, preset, **thresholds | remedy)
        assert fitted.model_.notices == ()
        assert fitted.predict(table.frame).any()


def test_low_support_on_a_wide_table_stops_early_and_says_what_to_change():
    matrix = np.random.default_rng(0).random((60, 100))
    model = make_model("wbbn", min_support=0, longest_rule=12, strong_rules=2)
    fitted = model.fit(matrix, matrix[:, 0] > 0.5)
    assert "stopped early, at 2 conditions" in fitted.model_.describe()
    assert "Raise min_support" in fitted.model_.describe()
    assert fitted.score(matrix, matrix[:, 0] > 0.5) > 0.9


def test_partial_rules_need_two_conditions(stand_in):
    with pytest.raises(InputError, match="longest_rule"):
        fit(stand_in, "paper", longest_rule=1)


def test_a_cell_of_the_threshold_map_is_the_run_at_its_thresholds(stand_in):
    experiment = Experiment(stand_in, "wbbn")
    cell, result = (
        threshold_map(experiment)[0.1, 0.5],
        run(experiment.changed(**LOOSE)),
    )
    passing = result.estimator.details_.stages[CLASS_RULES]
    assert cell == (result.test.accuracy.value, passing, result.model.size)

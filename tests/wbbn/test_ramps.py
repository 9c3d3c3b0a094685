"""The fuzzy rules against plain loops, and against the sharp ones."""

from itertools import combinations, product
from math import inf, prod

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from pima_models import Experiment, load_table, make_model, run
from pima_models.wbbn.estimator import Training
from pima_models.wbbn.grading import graded_records
from pima_models.wbbn.mining import Miner
from pima_models.wbbn.ramps import SHARP
from tests.wbbn.test_classifier import LOOSE, row_weights

each_preset = pytest.mark.parametrize("preset", ["tuned", "paper"])
WAYS = [{}, LOOSE, {"network_decides": True, **LOOSE}, {"aim": "sensitivity", **LOOSE}]


def fit(table, preset="tuned", **changes):
    fitted = make_model("fuzzy-wbbn", preset, **changes).fit(table.frame, table.labels)
    return fitted, fitted.encode(table.frame)


def degree(conditions, ramps, row):
    def above(position, cut):
        if not (reach := ramps.reaches.get((position, cut))):
            return float(row[position] > cut)
        return min(1, max(0, 0.5 + (row[position] - cut) / (2 * reach)))

    return prod(above(position, low) - above(position, high) for position, low, high in conditions)


def training_of(seed, **changes):
    """On a smooth, a skewed, a mostly zero, a constant and a text column."""
    random = np.random.default_rng(seed)
    smooth, skewed, counts = (
        random.normal(size=70),
        random.lognormal(size=70),
        random.poisson(1, 70),
    )
    words = random.choice(["a", "b", "c"], 70)
    frame = pd.DataFrame({"a": smooth, "b": 3.0, "c": skewed.round(1), "d": words, "e": counts})
    labels = (smooth + random.normal(size=70) > 0).astype(int)
    fitted = make_model("fuzzy-wbbn", **changes).fit(frame, labels)
    return Training(fitted, fitted.aimed_rows(fitted.encode(frame), labels))


@pytest.mark.parametrize("open_ended", [True, False])
@pytest.mark.parametrize(("seed", "overlap"), [(0, 0.1), (1, 1), (2, 3)])
def test_mining_finds_the_sets_and_supports_of_a_plain_loop(seed, overlap, open_ended):
    made = training_of(seed, overlap=overlap, open_ended=open_ended, bins=3, longest_rule=3)
    expected = {}
    for length in (1, 2, 3):
        for members in combinations(range(len(made.conditions)), length):
            conditions, support = [made.conditions[i] for i in members], [0.0, 0.0]
            if len({condition.position for condition in conditions}) == length:
                for row, label, weight in zip(
                    made.rows.matrix, made.rows.labels, made.weights, strict=True
                ):
                    support[label] += weight * degree(conditions, made.ramps, row)
                if sum(support) / made.weights.sum() >= 0.03:
                    expected[members] = pytest.approx(support / made.weights.sum())
    levels = made.miner.mine()
    assert made.ramps and len(levels) == 3
    found = (zip(map(tuple, level.sets.tolist()), level.support, strict=True) for level in levels)
    assert {members: support for level in found for members, support in level} == expected


@pytest.mark.parametrize(("seed", "overlap"), list(product(range(4), [0.05, 0.7, 3])))
def test_a_values_degrees_sum_to_one_and_no_ramp_passes_the_training_values(seed, overlap):
    made = training_of(seed, overlap=overlap, open_ended=False, bins=8)
    for bins in (bins for bins in made.pairs.bins if bins.cuts):
        values, at = made.rows.matrix[:, bins.position], bins.position
        degrees = [made.ramps.degree(bins.condition(k, k), values) for k in range(bins.count)]
        np.testing.assert_allclose(sum(degrees), 1, atol=1e-5)
        assert degrees[0][values.argmin()] == pytest.approx(1, abs=1e-5)
        assert degrees[-1][values.argmax()] == pytest.approx(1, abs=1e-5)
        assert (
            max(made.ramps.reaches.get((at, cut), 0) for cut in bins.cuts)
            < 1.05 * overlap * values.std()
        )


@pytest.mark.parametrize("changes", WAYS)
@pytest.mark.parametrize("name", ["pima-synthetic", "heart"])
@each_preset
def test_with_no_overlap_it_is_wbbn(preset, name, changes):
    table = load_table(name)
    fuzzy, _ = fit(table, preset, overlap=0, **changes)
    sharp = make_model("wbbn", preset, **changes).fit(table.frame, table.labels)
    assert fuzzy.model_.describe() == sharp.model_.describe()
    assert fuzzy.details_.stages == sharp.details_.stages
    np.testing.assert_array_equal(*(each.predict_proba(table.frame) for each in (fuzzy, sharp)))


@each_preset
def test_counting_degrees_at_sharp_cuts_is_counting_rows(preset):
    made = training_of(5, preset=preset, overlap=0)
    graded = graded_records(
        made.conditions, SHARP, made.rows.matrix, made.rows.labels, made.weights
    )
    both = (Miner(records, 0.05, 3).mine() for records in (graded, made.records))
    for ours, theirs in zip(*both, strict=True):
        np.testing.assert_array_equal(ours.sets, theirs.sets)
        np.testing.assert_allclose(ours.support, theirs.support, atol=1e-12)


def test_figures_and_evidence_count_degrees(stand_in):
    fitted, matrix = fit(stand_in)
    model, weights = fitted.model_, row_weights(fitted, matrix)
    degrees = np.array(
        [[degree(r.conditions, model.ramps, x) for r in model.rules] for x in matrix]
    )
    assert ((degrees > 0) & (degrees < 1)).mean() > 0.2
    for rule, own in zip(model.rules, degrees.T, strict=True):
        right = stand_in.labels == rule.label
        assert rule.support == pytest.approx(np.mean(weights * own * right))
        assert rule.confidence == pytest.approx(np.average(right, weights=weights * own))
    peer = LogisticRegression(alpha=2, tol=1e-8).fit(degrees, stand_in.labels, weights)
    np.testing.assert_allclose(
        [model.start, *model.evidence], [*peer.intercept_, *peer.coef_[0]], atol=0.006
    )
    np.testing.assert_allclose(
        model.margins(matrix), model.start + degrees @ model.evidence, atol=1e-9
    )
    assert model.explain(matrix[0]).steps["Adds"].sum() == pytest.approx(model.margins(matrix)[0])


def test_a_list_gives_each_rule_what_the_stronger_ones_leave():
    frame = pd.DataFrame({"x": np.arange(101.0)})
    built = [[["x", ">", 60]], [["x", ">", 50]]]
    model = make_model("fuzzy-wbbn", "paper", built=built, overlap=0.68)
    model = model.fit(frame, frame["x"] > 55).model_
    assert "1. If x > 60 ± 20, then True" in model.describe()
    first, second = (rule.confidence for rule in model.rules)
    expected = 0.25 * first + 0.25 * second + 0.5 * model.otherwise
    assert model.scores(np.array([[50.0]])) == pytest.approx(expected)
    left = np.clip((70 - frame["x"]) / 40, 0, 1)
    assert model.otherwise == pytest.approx(np.average(frame["x"] > 55, weights=left))


def test_the_posterior_is_the_mean_of_the_tables_lines_by_degree():
    fitted, matrix = fit(load_table("heart"), network_decides=True)
    network = fitted.model_
    cases = list(product(*(range(bins.count) for bins in network.bins)))
    chances = network.nodes[-1].given(np.array(cases, np.uint8))[:, 1]
    for row in matrix[:10]:
        own = [
            [degree([bins.condition(k, k)], network.ramps, row) for k in range(bins.named)]
            for bins in network.bins
        ]
        own = [[*each, 1 - sum(each)] for each in own]
        shares = [prod(each[k] for each, k in zip(own, case, strict=True)) for case in cases]
        assert network.margins(row[None])[0] == pytest.approx(shares @ chances)


@pytest.mark.parametrize("changes", WAYS[1:])
@each_preset
def test_a_patient_who_crosses_a_cut_jumps_only_under_sharp_rules(stand_in, preset, changes):
    def largest_jump(overlap):
        fitted, matrix = fit(stand_in, preset, overlap=overlap, **changes)
        jumps = []
        for cut in fitted.model_.cuts()[1]:
            below, above = matrix.copy(), matrix.copy()
            below[:, 1], above[:, 1] = cut, np.nextafter(cut + 1e-6, inf)
            jumps.append(np.abs(fitted.model_.margins(above) - fitted.model_.margins(below)).max())
        return max(jumps)

    assert largest_jump(0) > 0.1 and largest_jump(0.5) < 1e-5


def test_tuned_ranks_better_than_sharp_rules_on_the_standard_folds(original):
    fuzzy, sharp = (
        run(Experiment(original, name, protocol="cv", repeats=3)) for name in ("fuzzy-wbbn", "wbbn")
    )
    assert fuzzy.test.auc.value > sharp.test.auc.value
    assert max(fold.size for fold in fuzzy.folds) <= 7

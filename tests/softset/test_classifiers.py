"""The two soft sets, against a plain reading of the paper."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from pima_models import Experiment, make_model, run
from pima_models.studies.shuffles import paper_experiments, run_shuffles

METHODS = ["softset-mean", "softset-percent"]
WEIGHTINGS = ["majority", "difference", "fitted"]
each_method = pytest.mark.parametrize("method", METHODS)


def skewed_rows(seed, rows=80):
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % 3 == 0
    values = random.gamma(3, size=(rows, 5)) * [1, -1, 10, -0.1, 100] + labels[:, None]
    return values.round(1), labels.astype(int)


def published_total(method, own_rows, row):
    total = 0
    for value, column in zip(row, own_rows.T, strict=True):
        above = sum(column > column.mean())
        weights = [1, 0] if above > len(column) - above else [0, 1]
        if method == "softset-mean":
            pair = [1, 0] if value > column.mean() else [0, 1]
        else:
            share = (value - column.min()) / (column.max() - column.min())
            pair = [1 - share, share]
        total += np.dot(pair, weights)
    return total


@each_method
@pytest.mark.parametrize("seed", range(5))
def test_paper_is_the_published_method(method, seed):
    (rows, labels), (unseen, _) = skewed_rows(seed), skewed_rows(seed + 100)
    fitted = make_model(method, "paper").fit(rows, labels)
    totals = np.array(
        [[published_total(method, rows[labels == c], row) for c in (0, 1)] for row in unseen]
    )
    np.testing.assert_allclose(fitted.model_.leads(unseen), totals @ [-1, 1], atol=1e-9)
    np.testing.assert_array_equal(fitted.predict(unseen), totals[:, 1] > totals[:, 0] + 1e-9)


@each_method
def test_a_tie_is_negative(method):
    rows = np.array([[1.0], [2.0], [6.0]] * 2)
    assert not make_model(method, "paper").fit(rows, [0, 0, 0, 1, 1, 1]).predict(rows).any()


@pytest.mark.parametrize(("method", "weighting"), list(product(METHODS, WEIGHTINGS)))
def test_scaling_changes_no_score(stand_in, method, weighting):
    # In the last column, both classes' means are one of the values.
    on_mean = np.resize([0.1, 0.2, 0.3], 90)
    rows = np.concatenate([np.flatnonzero(stand_in.labels == c)[:45] for c in (0, 1)])
    frame = stand_in.frame.take(rows).assign(constant=0.1, on_mean=on_mean)
    raw, *scaled = (
        make_model(method, weighting=weighting, scaling=scaling).fit(frame, stand_in.labels[rows])
        for scaling in ("raw", "minmax", "zscore")
    )
    for fitted in scaled:
        assert not np.allclose(fitted.model_.pairing.means, raw.model_.pairing.means)
        np.testing.assert_allclose(fitted.predict_proba(frame), raw.predict_proba(frame), atol=1e-9)


@each_method
@pytest.mark.parametrize("preset", ["paper", "tuned"])
def test_the_working_can_be_checked_by_hand(stand_in, method, preset):
    fitted = make_model(method, preset).fit(stand_in.frame, stand_in.labels)
    for position in range(20):
        row = stand_in.frame.iloc[[position]]
        steps = fitted.explain(row).steps
        for line in steps.itertuples():
            pair, weights = json.loads(line.Pair), json.loads(line.Weights)
            assert np.dot(pair, weights) == pytest.approx(line.Product, abs=0.005)
            if method == "softset-mean":
                value, sign, mean = line.Working.split()
                assert pair[0] == (sign == ">") == (float(value) > float(mean))
        totals = steps.groupby("Class")["Product"].sum()
        lead = round(totals["1"] - totals["0"], 9)
        assert fitted.predict(row)[0] == (lead > fitted.model_.threshold)


def test_only_the_tuned_percentage_stops_at_the_ends():
    rows, labels = skewed_rows(0)
    for preset, clipped in (("tuned", True), ("paper", False)):
        model = make_model("softset-percent", preset).fit(rows, labels).model_
        far, further = model.leads(np.array([[1e4] * 5, [1e5] * 5]))
        assert (far == further) == clipped


def test_the_most_telling_inputs_are_kept_and_two_words_are_one_input():
    random = np.random.default_rng(0)
    labels = np.arange(200) % 2
    frame = pd.DataFrame(random.normal(size=(200, 4)), columns=list("abcd"))
    frame["c"] += 3 * labels
    frame["smokes"] = np.where(labels | (random.random(200) < 0.2), "yes", "no")
    fitted = make_model("softset-mean", most_inputs=2).fit(frame, labels)
    assert fitted.model_.inputs.names == ["c", "smokes is yes"]


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_a_threshold_is_found_when_one_class_has_almost_no_range(weighting):
    rows = np.array([[0.0], [1e-15], [1e-15], *[[i * 1e12] for i in range(1, 18)]])
    model = make_model("softset-percent", weighting=weighting, clip=False)
    assert np.isfinite(model.fit(rows, [0] * 3 + [1] * 17).predict_proba(rows)).all()


def test_the_shuffles_are_the_same_for_all_and_can_be_stopped(stand_in):
    own = Experiment(stand_in, "softset-mean", parameters={"most_inputs": 1})
    experiments = paper_experiments(own, 2)
    runs = run_shuffles(experiments)
    assert [each.result.experiment.parameters for each in runs] == [{}] * 6 + [own.parameters]
    assert len({each.result.folds[1].test.tobytes() for each in runs}) == 1
    assert 0 < len(run_shuffles(experiments, lambda share, _: share > 0.3)) < len(runs)


@each_method
def test_accuracy_on_the_original(original, method):
    assert run(Experiment(original, method, protocol="cv", repeats=3)).test.accuracy.value >= 0.74
    published = run(Experiment(original, method, "paper", protocol="paper", repeats=100))
    assert published.test.accuracy.value == pytest.approx(0.51, abs=0.05)

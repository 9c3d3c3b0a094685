"""Bins, and the weights of their pairs."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy, rankdata

from pima_models import InputError, make_model
from pima_models.core.schema import Schema
from pima_models.learning.bins import bin_rows
from pima_models.wbbn.bins import MOST_LEVELS, learn_bins, offered_runs
from pima_models.wbbn.mining import Miner, Records


def binned(frame, labels, binning, count=4):
    schema = Schema.learn(frame, ("no", "yes"))
    matrix = schema.encode(frame)
    return learn_bins(schema, matrix, np.asarray(labels), binning, count), matrix


def pairs_of(table, **changes):
    return make_model("wbbn", **changes).fit(table.frame, table.labels).details_.pairs


@pytest.mark.parametrize(
    ("binning", "marks"), [("width", (100, 200, 300)), ("quantiles", (1, 3, 5))]
)
def test_width_and_quantiles(binning, marks):
    frame = pd.DataFrame({"dose": [0, 1, 2, 3, 4, 5, 6, 400]})
    assert binned(frame, [0, 1] * 4, binning)[0][0].marks == marks


@pytest.mark.parametrize("seed", range(5))
def test_a_learnt_cut_is_the_one_that_leaves_the_least_entropy(seed):
    random = np.random.default_rng(seed)
    values = np.repeat(np.arange(16), 100)
    labels = random.random(1600) < np.where(values > random.integers(1, 5), 0.85, 0.2)

    def left(cut):
        sides = labels[values <= cut], labels[values > cut]
        return sum(len(side) * entropy(np.bincount(side)) for side in sides)

    (bins,), _ = binned(pd.DataFrame({"dose": values}), labels, "learnt", 2)
    assert bins.marks == (min(range(15), key=left),)


@pytest.mark.parametrize("binning", ["learnt", "quantiles", "width", "lucs-kdd"])
def test_a_row_meets_the_condition_of_its_own_bin_alone(stand_in, binning):
    every, matrix = binned(stand_in.frame, stand_in.labels, binning)
    for bins in every:
        holds = np.array([bins.condition(code, code).holds(matrix) for code in range(bins.count)])
        np.testing.assert_array_equal(holds.T, np.eye(bins.count, dtype=bool)[bins.of(matrix)])
        assert [float(bins.column.show(mark)) for mark in bins.marks] == list(bins.marks)


def test_open_ended_conditions_are_counted_over_the_rows_that_meet_them(stand_in):
    every, matrix = binned(stand_in.frame, stand_in.labels, "learnt")
    offered = [offered_runs(bins, True) for bins in every]
    records = Records.of(bin_rows(every, matrix), stand_in.labels, None, offered)
    named = [
        bins.condition(*run) for bins, runs in zip(every, offered, strict=True) for run in runs
    ]
    assert len(set(named)) == 2 * sum(len(bins.marks) for bins in every)
    assert all(np.isinf(one.low) != np.isinf(one.high) for one in named)
    holds, classes = np.array([one.holds(matrix) for one in named]), np.eye(2)[stand_in.labels]
    singles, pairs = Miner(records, 0.1, 2).mine()
    for level in (singles, pairs):
        np.testing.assert_allclose(level.support * len(matrix), holds[level.sets].all(1) @ classes)


def test_the_lucs_kdd_edges_leave_140_patterns(original):
    table = original.prepared("zeros")
    bins, matrix = binned(table.frame, table.labels, "lucs-kdd")
    assert len(np.unique(bin_rows(bins, matrix), axis=0)) == 140


def test_rare_levels_share_a_bin_that_no_rule_names():
    frame = pd.DataFrame({"ward": ["z"] * 100 + [f"w{i}" for i in range(400)]})
    (bins,), matrix = binned(frame, np.arange(500) % 2, "learnt")
    assert (bins.count, len(offered_runs(bins, True))) == (MOST_LEVELS + 1, MOST_LEVELS)
    assert bins.labels[bins.of(matrix)[0]] == "z"
    assert (bins.of(matrix) == MOST_LEVELS).sum() == 400 - (MOST_LEVELS - 1)


def test_pairs_weigh_their_rank_and_rows_the_mean_of_their_pairs(stand_in):
    pairs, labels = pairs_of(stand_in), stand_in.labels
    codes = bin_rows(pairs.bins, binned(stand_in.frame, labels, "width")[1])
    met = np.array([codes[:, b.position] == code for b in pairs.bins for code in range(b.count)])
    distances = [abs(labels[rows].mean() - labels.mean()) for rows in met]
    np.testing.assert_allclose(pairs.weights, rankdata(distances) / len(met))
    np.testing.assert_allclose(pairs.record_weights(codes), pairs.weights @ met / 8)


def test_typed_weights(stand_in):
    typed = {"glucose": [0.9, 0.1], "Age": 1}
    table = pairs_of(stand_in, weighting="typed", weights=typed).table()
    weights = table.groupby("Input")["Weight"].agg(list)
    assert weights["Glucose"] == [0.9, 0.1, 0.1, 0.1, 0.1]
    assert set(weights["Age"]) == {1} and set(weights["BMI"]) == {0.5}


def test_editing_one_weight_keeps_the_others(hostile):
    pairs = pairs_of(hostile)
    edited = pairs_of(
        hostile, weighting="typed", weights=pairs.typed({len(pairs.weights) - 1: 0.2})
    )
    np.testing.assert_allclose(edited.weights, [*pairs.weights[:-1], 0.2], atol=6e-4)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [({"Height": 1}, "Height"), ({"Age": {"old": 1}}, "as a list"), ({"Age": 0}, "weights")],
)
def test_mistaken_weights_are_named(stand_in, weights, cause):
    with pytest.raises(InputError, match=cause):
        pairs_of(stand_in, weighting="typed", weights=weights)

"""The test and its adjustment, against slow and obvious versions."""

import math
import statistics

import numpy as np
import pytest
from scipy import stats

from pima_models import Experiment, run
from pima_models.evaluation.comparison import compare
from pima_models.evaluation.metrics import METRIC, Tally
from pima_models.evaluation.significance import (
    Difference,
    corrected_t_test,
    holm,
    paired_gap,
    show_p,
)


def obvious_t_test(gaps, train_rows, test_rows):
    variance = (1 / len(gaps) + test_rows / train_rows) * statistics.variance(gaps)
    t = statistics.mean(gaps) / math.sqrt(variance)
    return 2 * stats.t.sf(abs(t), len(gaps) - 1)


def obvious_holm(p_values, level):
    """Which are rejected: from the smallest up, until one misses its share of the level."""
    rejected = [False] * len(p_values)
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[place] > level / (len(p_values) - rank):
            break
        rejected[place] = True
    return rejected


@pytest.mark.parametrize("folds", [2, 10, 100])
def test_the_t_test_follows_the_formula_and_is_warier_than_the_plain_one(folds):
    gaps = np.random.default_rng(folds).normal(0.02, 0.2, folds)
    p = corrected_t_test(gaps, 900, 100)
    assert p == pytest.approx(obvious_t_test(gaps.tolist(), 900, 100))
    assert p == pytest.approx(corrected_t_test(-gaps, 900, 100))
    assert p > stats.ttest_1samp(gaps, 0).pvalue


def test_equal_gaps_claim_no_certainty():
    assert corrected_t_test(np.zeros(10), 90, 10) == 1
    assert corrected_t_test(np.full(2, 0.1), 10, 10) > 0.05


@pytest.mark.parametrize("seed", range(10))
def test_holm_rejects_what_the_stepwise_procedure_does(seed):
    random = np.random.default_rng(seed)
    p_values = random.choice(random.random(12) ** 4, 1 + 2 * seed).tolist()  # with ties
    adjusted = holm(p_values)
    for level in np.geomspace(1e-6, 0.999, 200):
        assert [p <= level for p in adjusted] == obvious_holm(p_values, level)
    assert max(adjusted) <= 1


def test_a_comparison_tests_every_pair_on_its_own_predictions(stand_in):
    names = ["majority", "threshold", "logistic", "naive-bayes"]
    found = compare(Experiment(stand_in, name, protocol="cv", folds=8, repeats=2) for name in names)
    by_fold = {
        name: result.predictions.eval("label == verdict").groupby(result.predictions["fold"]).mean()
        for name, result in found.results.items()
    }
    gaps = [(by_fold[d.ahead] - by_fold[d.behind]).tolist() for d in found.differences]
    p_values = [obvious_t_test(gap, 7, 1) for gap in gaps]
    assert len(p_values) == 6
    assert [d.lead for d in found.differences] == pytest.approx(list(map(statistics.mean, gaps)))
    assert [d.p for d in found.differences] == pytest.approx(p_values)
    assert [d.is_real for d in found.differences] == obvious_holm(p_values, 0.05)
    assert found.difference("Majority", "Logistic regression").is_real


def test_the_sentence_agrees_with_the_level():
    assert "more than chance" in Difference("A", "B", "auc", 0.05, 0.01, 0.0499).sentence
    assert "cannot tell" in Difference("A", "B", "auc", 0.05, 0.01, 0.06).sentence
    assert show_p(0.04999) == "p = 0.049"


def resampled_gaps(one, other, metric):
    """The gap, with the held-out rows drawn again and again."""
    random, labels = np.random.default_rng(0), one.predictions["label"].to_numpy()
    for _ in range(1500):
        rows = random.integers(len(labels), size=len(labels))
        yield np.subtract(
            *(
                Tally.of(labels[rows], each.folds[0].scores[rows]).value(metric)
                for each in (one, other)
            )
        )


@pytest.mark.parametrize("metric", METRIC.options)
def test_the_interval_on_one_split_is_a_bootstraps(stand_in, metric):
    one, other = (run(Experiment(stand_in, name, test_share=0.6)) for name in ("logistic", "c45"))
    gap, low, high = paired_gap(one, other, metric)
    assert gap == pytest.approx(one.score(metric) - other.score(metric))
    spread = np.std(list(resampled_gaps(one, other, metric)))
    assert (high - low) / 2 == pytest.approx(1.96 * spread, rel=0.1)


@pytest.mark.parametrize("other", ["majority", "threshold", "c45"])
def test_the_interval_over_folds_agrees_with_the_test(stand_in, other):
    found = compare([Experiment(stand_in, name, protocol="cv") for name in ("logistic", other)])
    assert (paired_gap(*found.results.values(), "accuracy").low > 0) == found.differences[0].is_real

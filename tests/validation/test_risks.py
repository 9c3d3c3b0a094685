"""Calibration and net benefit. The figures in full are statsmodels 0.15's and dcurves 1.1's."""

import json

import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from pima_models import Experiment, run
from pima_models.evaluation.benefit import decision_curve
from pima_models.evaluation.calibration import calibration
from pima_models.evaluation.significance import paired_gap
from pima_models.evaluation.validation import Validation
from tests.validation.made import made_result, visits


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize("repeats", [1, 4])
def test_calibration_is_that_of_clustered_regressions_however_often_rows_are_tested(repeats):
    labels, risks, groups = visits(0)
    found = calibration(made_result(labels, risks, groups, repeats))
    assert found.slope == pytest.approx((0.6031, 0.19239, 1.0138), abs=1e-4)
    assert found.intercept == pytest.approx((0.78098, 0.06623, 1.49573), abs=1e-4)
    assert found.brier == pytest.approx((0.22753, 0.15935, 0.2957), abs=1e-4)
    assert found.brier.value == pytest.approx(brier_score_loss(labels, risks))
    assert found.finding == "The risks are too low on average."


def test_the_plot_is_scikit_learns():
    labels, risks, _ = visits(1)
    observed, means = calibration_curve(labels, risks, n_bins=10, strategy="quantile")
    bins = calibration(made_result(labels, risks)).bins
    assert bins["observed"].tolist() == pytest.approx(observed)
    assert bins["risk"].tolist() == pytest.approx(means)


@pytest.mark.parametrize(
    ("slope", "shift", "words"),
    [(0.5, 0.2, "extreme"), (2, -0.2, "timid"), (1, -1, "too high"), (1, 0, "no fault")],
)
def test_the_finding_names_the_fault(slope, shift, words):
    random = np.random.default_rng(0)
    odds = random.normal(0, 1.5, 2000)
    labels = random.random(2000) < expit(shift + slope * odds)
    assert words in calibration(made_result(labels, expit(odds))).finding


def test_net_benefit_is_that_of_dcurves():
    curve = decision_curve(made_result(*visits(0)))
    points = curve.points.set_index("threshold").loc[[0.05, 0.3, 0.5, 0.8]]
    expected = [[0.551177, 0.553429], [0.347594, 0.393939], [0.237077, 0.151515]]
    expected.append([0.139037, -1.121212])
    np.testing.assert_allclose(points[["net_benefit", "treat_all"]], expected, atol=1e-6)


def test_the_useful_thresholds_of_a_worked_case():
    # Past 10% it spares three controls. It treats 3 cases in 5 rows, which breaks even at 60%.
    curve = decision_curve(made_result([1, 1, 1, 0, 0, 0, 0, 0], [0.9] * 5 + [0.1] * 3))
    assert curve.useful == (0.11, 0.55)
    assert decision_curve(made_result([1, 0], [0.5, 0.5])).useful is None


def test_intervals_hold_the_truth_where_patients_have_many_visits():
    whole = made_result(*visits(999, patients=40_000, slope=1, shift=0))
    worse = [made_result(*visits(seed, 150, slope=1, shift=0), repeats=2) for seed in range(150)]

    def figures(result):
        checked, curve = calibration(result), decision_curve(result).points.iloc[21]
        scores = [getattr(result.test, name) for name in ("accuracy", "sensitivity", "ppv", "auc")]
        benefit = checked.brier._make(curve[["net_benefit", "low", "high"]])
        return [checked.brier, checked.slope, checked.intercept, benefit, *scores]

    truths = [each.value for each in figures(whole)]
    held = np.mean(
        [list(map(covers, figures(result), truths, strict=True)) for result in worse], axis=0
    )
    assert held.min() > 0.88, held


def test_copies_of_rows_do_not_sharpen_a_paired_difference():
    labels, risks, _ = visits(2)
    rows = np.arange(len(labels))

    def reach(copies):
        pair = (np.tile(own, copies) for own in (risks, risks[::-1]))
        results = (made_result(np.tile(labels, copies), own, np.tile(rows, copies)) for own in pair)
        gap = paired_gap(*results, "auc")
        return gap.high - gap.value

    assert reach(4) == pytest.approx(reach(1), rel=0.02)


@pytest.mark.parametrize(
    ("labels", "risks"),
    [([0, 0, 1, 1], [0.1, 0.2, 0.8, 1.0]), ([0, 0, 0], [0.0, 0.2, 0.4]), ([1], [0.3])],
)
def test_too_little_for_a_slope_is_undefined_and_still_json(labels, risks):
    summary = Validation({"it": made_result(labels, risks)}).summary("it")
    assert json.loads(json.dumps(summary, allow_nan=False))["calibration"]["slope"] is None


def test_a_risk_that_is_the_same_for_all_has_no_slope(stand_in):
    found = calibration(run(Experiment(stand_in, "majority", protocol="cv")))
    assert found.slope is None and found.brier.value == pytest.approx(found.blind_brier, abs=1e-4)

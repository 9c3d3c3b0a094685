"""Whether two methods really differ, given their scores on the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import sqrt
from statistics import fmean

import numpy as np
from scipy.special import stdtr, stdtrit

from pima_models.evaluation.metrics import Z_95, Estimate, metric_words, placements
from pima_models.evaluation.result import Result

LEVEL = 0.05
TEST_NAME = "corrected resampled t-test, Holm-adjusted"


@dataclass(frozen=True)
class Difference:
    ahead: str
    behind: str
    metric: str
    lead: float  # never negative
    p: float
    adjusted: float  # for all the pairs that were tested

    @property
    def is_real(self) -> bool:
        return self.adjusted < LEVEL

    @property
    def sentence(self) -> str:
        points, metric = f"{100 * self.lead:.1f} points", metric_words(self.metric)
        gap = f"{self.ahead} is {points} ahead of {self.behind} in {metric}"
        if points == "0.0 points":
            gap = f"{self.ahead} and {self.behind} are within 0.1 points of each other in {metric}"
        if self.is_real:
            return f"{gap}, which is more than chance would explain ({show_p(self.adjusted)})."
        return (
            f"{gap}, and these folds cannot tell which is better ({show_p(self.adjusted)}). "
            "That does not show that they are equally good."
        )


def show_p(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    # Rounding must not carry it across the level.
    return f"p = {min(p, LEVEL - 0.001) if p < LEVEL else p:.3f}"


def corrected_t_test(gaps: np.ndarray, train_rows: float, test_rows: float) -> float:
    """The two-sided p of Nadeau and Bengio (2003), from each fold's difference in score.

    Folds share training rows, so the plain t-test would find differences far too often.
    """
    t = gaps.mean() / _corrected_error(gaps, train_rows, test_rows)
    return float(2 * stdtr(len(gaps) - 1, -abs(t)))


def _corrected_error(gaps: np.ndarray, train_rows: float, test_rows: float) -> float:
    # Equal gaps would claim certainty. The variance is at least what one changed verdict gives.
    variance = max(gaps.var(ddof=1), 1 / (len(gaps) * test_rows**2))
    return sqrt(variance * (1 / len(gaps) + test_rows / train_rows))


def paired_gap(one: Result, other: Result, metric: str) -> Estimate:
    """By how much one leads the other on the splits that they share, with a 95% interval."""
    gap, (fold, *_) = one.score(metric) - other.score(metric), one.folds
    gaps = one.fold_scores(metric) - other.fold_scores(metric)
    if len(gaps := gaps[~np.isnan(gaps)]) > 1:
        error = _corrected_error(gaps, len(fold.train), len(fold.test))
        reach = float(stdtrit(len(gaps) - 1, 1 - LEVEL / 2)) * error
    else:
        reach = Z_95 * _error_over_rows(one, other, metric)
    return Estimate(gap, max(gap - reach, -1.0), min(gap + reach, 1.0))


def _error_over_rows(one: Result, other: Result, metric: str) -> float:
    """Each metric is made of means of rows' credits. For AUC this is DeLong's error."""
    pairs = zip(_credits(one, metric), _credits(other, metric), strict=True)
    # As Agresti and Min do, half a row is added to each side of a disagreement.
    variance = sum((a - b).var() / len(a) + 1 / len(a) ** 2 for a, b in pairs)
    return sqrt(variance) / (2 if metric == "balanced_accuracy" else 1)


def _credits(result: Result, metric: str) -> list[np.ndarray]:
    labels, scores = (result.predictions[name].to_numpy() for name in ("label", "score"))
    cases, controls = scores[labels == 1], scores[labels == 0]
    if metric == "auc":
        return [placements(cases, controls), placements(controls, cases)]
    found, cleared = 1.0 * (cases > 0.5), 1.0 * (controls <= 0.5)
    return {
        "accuracy": [np.append(found, cleared)],
        "balanced_accuracy": [found, cleared],
        "sensitivity": [found],
        "specificity": [cleared],
    }[metric]


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted so that the level bounds the chance of any false finding among them."""
    order = np.argsort(p_values)
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1.0)[np.argsort(order)].tolist()


def differences(ranked: Mapping[str, Result], metric: str = "accuracy") -> list[Difference]:
    """Every pair of results, which come best first and share their folds. One split gives none.

    A fold without the class that the metric needs is left out.
    """
    scores = {name: result.fold_scores(metric) for name, result in ranked.items()}
    if len(ranked) < 2 or (defined := ~np.isnan(next(iter(scores.values())))).sum() < 2:
        return []
    folds = next(iter(ranked.values())).folds
    rows = fmean(len(f.train) for f in folds), fmean(len(f.test) for f in folds)
    found = []
    for ahead, behind in combinations(ranked, 2):
        p = corrected_t_test((scores[ahead] - scores[behind])[defined], *rows)
        lead = ranked[ahead].score(metric) - ranked[behind].score(metric)
        found.append(Difference(ahead, behind, metric, abs(lead), p, p))
    adjusted = holm([difference.p for difference in found])
    return [replace(d, adjusted=p) for d, p in zip(found, adjusted, strict=True)]

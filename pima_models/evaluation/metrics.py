"""Scores with 95% intervals. A metric that is undefined is `None`, never 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, isnan, nan, sqrt
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from pima_models.core.parameters import Choice

Z_95 = 1.959964

METRICS = {
    "accuracy": ("Accuracy", "The share of rows classed rightly."),
    "balanced_accuracy": ("Balanced accuracy", "The mean of sensitivity and specificity."),
    "sensitivity": ("Sensitivity", "The share of positive rows that are found."),
    "specificity": ("Specificity", "The share of negative rows that are cleared."),
    "ppv": ("PPV", "The share of positive verdicts that are right."),
    "npv": ("NPV", "The share of negative verdicts that are right."),
    "auc": ("AUC", "The chance that a positive row scores above a negative one."),
}


METRIC = Choice(
    "metric",
    "Judge by",
    "The metric that ranks and is tested. It follows the aim unless you choose one. Models that "
    "aim at the same sensitivity are ranked by their specificity.",
    options={name: label for name, (label, _) in METRICS.items() if name not in ("ppv", "npv")},
)
JUDGED_BY = {"accuracy": "accuracy", "balanced": "balanced_accuracy", "sensitivity": "specificity"}


class Confusion(NamedTuple):
    tn: int
    fp: int
    fn: int
    tp: int

    @classmethod
    def of(cls, labels: np.ndarray, verdicts: np.ndarray) -> Confusion:
        return cls(*np.bincount(2 * labels + verdicts, minlength=4).tolist())

    @property
    def accuracy(self) -> float:
        return (self.tn + self.tp) / sum(self)


class Tally(NamedTuple):
    """How one model did on one set of rows."""

    confusion: Confusion
    auc: float | None

    @classmethod
    def of(cls, labels: np.ndarray, scores: np.ndarray, threshold: float = 0.5) -> Tally:
        return cls(Confusion.of(labels, scores > threshold), area_under_roc(labels, scores))

    def value(self, metric: str) -> float:
        """One of `METRIC`'s options; NaN where it is undefined."""
        tn, fp, fn, tp = self.confusion
        found, cleared = tp / ((tp + fn) or nan), tn / ((tn + fp) or nan)
        return {
            "accuracy": self.confusion.accuracy,
            "balanced_accuracy": (found + cleared) / 2,
            "sensitivity": found,
            "specificity": cleared,
            "auc": nan if self.auc is None else self.auc,
        }[metric]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Metrics:
    confusion: Confusion
    accuracy: Estimate
    balanced_accuracy: Estimate | None
    sensitivity: Estimate | None
    specificity: Estimate | None
    ppv: Estimate | None
    npv: Estimate | None
    auc: Estimate | None

    @classmethod
    def over(
        cls, folds: Sequence[Tally], distinct_rows: int, cells: np.ndarray | None = None
    ) -> Metrics:
        """Accuracy and AUC are means over the folds; the rest come from the summed matrix.

        Testing a row again adds no evidence, so intervals count each distinct row once. They count
        fewer if `cells`, from `cells_by_group`, show that a few groups sway a rate.
        """
        total = Confusion(*map(sum, zip(*(fold.confusion for fold in folds), strict=True)))
        tn, fp, fn, tp = ([place] for place in range(4))

        def evidence(right: list[int], wrong: list[int]) -> float:
            rows = sum(total[place] for place in right + wrong) * distinct_rows / sum(total)
            if cells is None or not rows:
                return rows
            return min(rows, effective_rows(cells.T[right].sum(0), cells.T[wrong].sum(0)))

        def rate(right: list[int], wrong: list[int]) -> Estimate | None:
            hits, misses = total[right[0]], total[wrong[0]]
            return wilson(hits / (hits + misses), evidence(right, wrong)) if hits + misses else None

        sensitivity, specificity = rate(tp, fn), rate(tn, fp)
        accuracy = fmean(fold.confusion.accuracy for fold in folds)
        areas = [fold.auc for fold in folds if fold.auc is not None]
        return cls(
            confusion=total,
            accuracy=wilson(accuracy, evidence(tn + tp, fp + fn)),
            balanced_accuracy=_mean_of_two(sensitivity, specificity),
            sensitivity=sensitivity,
            specificity=specificity,
            ppv=rate(tp, fp),
            npv=rate(tn, fn),
            auc=_hanley_mcneil(fmean(areas), evidence(tp, fn), evidence(tn, fp)) if areas else None,
        )

    def value(self, metric: str) -> float | None:
        return (estimate := getattr(self, metric)) and estimate.value

    def show(self, metric: str) -> str:
        return show_metric(metric, self.value(metric))

    def values(self) -> dict[str, float | None]:
        return {name: self.value(name) for name in METRICS}

    def summary(self) -> dict[str, Any]:
        """Plain JSON data."""
        intervals = {name: (found := getattr(self, name)) and found[1:] for name in METRICS}
        return self.values() | {"intervals": intervals, "confusion": self.confusion._asdict()}


def metric_words(name: str) -> str:
    """Its name inside a sentence."""
    label = METRICS[name][0]
    return label if label.isupper() else label.lower()


def show_metric(name: str, value: float | None) -> str:
    if value is None or isnan(value):
        return "undefined"
    return f"{value:.3f}" if name == "auc" else f"{value:.1%}"


def area_under_roc(labels: np.ndarray, scores: np.ndarray) -> float | None:
    positive, negative = np.sort(scores[labels == 1]), scores[labels == 0]
    return float(placements(positive, negative).mean()) if len(positive) and len(negative) else None


def placements(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The share of the others that each score is above, with a tie as a half."""
    ordered = np.sort(others)
    below = ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")
    return below / (2 * len(others))


def cells_by_group(labels: np.ndarray, verdicts: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A line for each group, with the four counts of its `Confusion`."""
    places = 4 * groups + 2 * labels + verdicts
    return np.bincount(places, minlength=4 * (groups.max() + 1)).reshape(-1, 4)


def effective_rows(hits: np.ndarray, misses: np.ndarray) -> float:
    """How many independent rows would give a rate as surely as groups with these counts do.

    This is Korn and Graubard's effective sample size, and is never more than the groups.
    """
    tests = hits + misses
    share, groups = hits.sum() / tests.sum(), np.count_nonzero(tests)
    variance = np.square(hits - share * tests).sum() / tests.sum() ** 2
    return float(min(groups, share * (1 - share) / variance) if variance else groups)


def wilson(share: float, rows: float) -> Estimate:
    spread = Z_95**2 / rows
    centre = (share + spread / 2) / (1 + spread)
    reach = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return _bounded(share, centre - reach, centre + reach)


def _mean_of_two(one: Estimate | None, other: Estimate | None) -> Estimate | None:
    """Newcombe's way to combine two independent Wilson intervals."""
    if one is None or other is None:
        return None
    mean = (one.value + other.value) / 2
    below = hypot(one.value - one.low, other.value - other.low) / 2
    above = hypot(one.high - one.value, other.high - other.value) / 2
    return _bounded(mean, mean - below, mean + above)


def _hanley_mcneil(area: float, positives: float, negatives: float) -> Estimate:
    variance = (
        area * (1 - area)
        + (positives - 1) * (area / (2 - area) - area**2)
        + (negatives - 1) * (2 * area**2 / (1 + area) - area**2)
    ) / (positives * negatives)
    if variance <= 0:  # a perfect ranking of a few rows is still uncertain
        return wilson(area, min(positives, negatives))
    return _bounded(area, area - Z_95 * sqrt(variance), area + Z_95 * sqrt(variance))


def _bounded(value: float, low: float, high: float) -> Estimate:
    return Estimate(value, min(value, max(low, 0.0)), max(value, min(high, 1.0)))

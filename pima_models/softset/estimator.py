"""The mean and the percentage soft-set classifiers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags

from pima_models.core.errors import InputError
from pima_models.learning.aim import Rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.learning.features import Features
from pima_models.learning.sampling import sample_rows
from pima_models.softset.entry import ENTRIES
from pima_models.softset.model import SoftSet
from pima_models.softset.pairs import MeanPairing, Pairing, PercentPairing

_MOST_CELLS = 4_000_000  # a table of weights needs no more to be learnt from
_DECIMALS = 2  # enough to predict with, and few enough to add up by hand


@dataclass(eq=False, repr=False, kw_only=True)
class _SoftSetClassifier(ReadableClassifier[None]):
    weighting: str = "difference"
    fit_threshold: bool = True
    scaling: str = "raw"
    most_inputs: int = 40
    select: bool = True
    shrinkage: float = 10.0
    built: Any = None

    def _pairing(self, values: np.ndarray, labels: np.ndarray) -> Pairing:
        raise NotImplementedError

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        kept = min(columns + indicators, self.most_inputs)
        fitting = (self.weighting == "fitted") * (2e-7 + 2e-9 * kept)
        return 0.005 + 6e-8 * rows * columns + fitting * min(rows * kept, _MOST_CELLS)

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        key = "soft set's inputs", self.most_inputs
        inputs = self._named(rows) if self.built else rows.shared(key, partial(self._chosen, rows))
        rows = rows.only(sample_rows(rows.labels, _MOST_CELLS // len(inputs.names), seed))
        matrix, labels = rows.matrix, rows.labels
        inputs = self._scaled(inputs, matrix)
        values = inputs.of(matrix)
        pairing = self._pairing(values, labels)
        if self.built:
            typed = list(self.built["weights"].values()) or np.zeros((1, 2, 2))
            own = np.transpose(typed, (1, 0, 2)), self.built["threshold"]
            yield 1.0, lambda: Learnt(SoftSet(self.schema_, inputs, pairing, *own), None)
            return
        model = SoftSet(self.schema_, inputs, pairing, self._weights(pairing, values, rows))
        if self.select and self.weighting == "difference":
            kept = parting_inputs(np.diff(model.products(values), axis=1)[:, 0], rows)
            inputs = inputs.only(kept)
            pairing = self._pairing(values[:, kept], labels)
            model = SoftSet(self.schema_, inputs, pairing, model.weights[:, kept])
        if self.fit_threshold or rows.aim.kind != "accuracy":
            model = model.with_cutoff(rows.cutoff(model.margins(matrix)))
        yield 1.0, lambda: Learnt(model, None)

    def _named(self, rows: Rows) -> Features:
        """Those that were weighed by hand. With none, the first stands in, and weighs nothing."""
        inputs = Features.learn(self.schema_, rows.matrix)
        if unknown := self.built["weights"].keys() - set(inputs.names):
            raise InputError(f"The table has no input named {min(unknown)[:60]!r}.")
        return inputs.only([inputs.names.index(name) for name in self.built["weights"]] or [0])

    def _chosen(self, rows: Rows) -> Features:
        """The standardised inputs that go most with the class, in the table's order."""
        matrix, labels = rows.matrix, rows.labels
        inputs = Features.learn(self.schema_, matrix, standardised=True)
        sparse, centred = inputs.sparse(), labels - labels.mean()
        links = np.abs(sum(centred[r] @ sparse.of(matrix[r]) for r in sparse.blocks(matrix)))
        # Of a column with two words, the first says nothing that the second does not.
        two_words = [len(self.schema_.columns[i].levels or ()) == 2 for i in inputs.sources]
        spare = (inputs.levels == 0) & two_words & (np.bincount(inputs.sources)[inputs.sources] > 1)
        ranked = np.argsort(-links.round(6), kind="stable")
        return inputs.only(np.sort(ranked[~spare[ranked]][: self.most_inputs]))

    def _scaled(self, inputs: Features, matrix: np.ndarray) -> Features:
        if self.scaling == "raw":
            return inputs.unscaled()
        values = inputs.raw(matrix)
        if self.scaling == "minmax":
            centre, spread = values.min(axis=0), np.ptp(values, axis=0)
        else:
            centre, spread = values.mean(axis=0), (values - values[0]).std(axis=0)
        return replace(inputs, centre=centre, spread=np.where(spread > 0, spread, 1.0))

    def _weights(self, pairing: Pairing, values: np.ndarray, rows: Rows) -> np.ndarray:
        if self.weighting == "majority":
            return majority_weights(pairing.above_mean(values), rows.labels)
        if self.weighting == "difference":
            return difference_weights(pairing.firsts(values), rows.labels, rows.weights)
        return fitted_weights(pairing.firsts(values), rows.labels, rows.weights, self.shrinkage)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.weighting == "majority"
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class MeanSoftSet(_SoftSetClassifier):
    entry = ENTRIES["softset-mean"]

    def _pairing(self, values: np.ndarray, labels: np.ndarray) -> Pairing:
        return MeanPairing.learn(values, labels, clip=False)


@dataclass(eq=False, repr=False, kw_only=True)
class PercentSoftSet(_SoftSetClassifier):
    clip: bool = True

    entry = ENTRIES["softset-percent"]

    def _pairing(self, values: np.ndarray, labels: np.ndarray) -> Pairing:
        return PercentPairing.learn(values, labels, self.clip)


def majority_weights(above_mean: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The paper's: [1, 0] where most of a class lies above its own mean, else [0, 1]."""
    most = np.array([above_mean[labels == label, label].mean(axis=0) > 0.5 for label in (0, 1)])
    return np.stack([most, ~most], axis=-1).astype(float)


def difference_weights(firsts: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each weight alone: how far the classes' average pairs differ, over their variance."""
    negative, positive = (np.average(firsts, 0, weights * (labels == label)) for label in (0, 1))
    variance = np.average((firsts - np.average(firsts, 0, weights)) ** 2, 0, weights)
    # Both classes' pairs speak for the same input, so each takes half.
    return _table((positive - negative) / np.where(variance > 1e-18, variance, 1.0) / 2)


def parting_inputs(leads: np.ndarray, rows: Rows) -> np.ndarray:
    """Inputs are added for as long as the sum of their `leads` parts the classes better.

    Each weight is found alone, so an input that repeats another would count twice.
    """
    means = np.array([np.average(leads, 0, rows.weights * (rows.labels == c)) for c in (0, 1)])
    gaps, within = means[1] - means[0], leads - means[rows.labels]
    scatter = within.T * rows.weights @ within / rows.weights.sum()
    kept, best = np.zeros(len(gaps), bool), -np.inf
    while not kept.all():
        variances = kept @ scatter @ kept + 2 * kept @ scatter + scatter.diagonal()
        separations = (gaps @ kept + gaps) / np.sqrt(variances.clip(0) + 1e-9)
        separations = np.where(kept, -np.inf, separations.round(9))
        if separations.max() <= best:
            break
        kept[separations.argmax()], best = True, separations.max()
    return np.flatnonzero(kept)


def fitted_weights(
    firsts: np.ndarray, labels: np.ndarray, weights: np.ndarray, shrinkage: float
) -> np.ndarray:
    """All weights together, by logistic regression on the pairs."""
    spread = _spread(firsts) * shrinkage**0.5  # smaller inputs feel the same penalty more
    standard = ((firsts - firsts.mean(axis=0)) / spread).reshape(len(labels), -1)
    fitted = LogisticRegression(solver="newton-cholesky").fit(standard, labels, weights)
    return _table(fitted.coef_.reshape(spread.shape) / spread)


def _spread(firsts: np.ndarray) -> np.ndarray:
    spread = firsts.std(axis=0)
    return np.where(spread > 1e-9, spread, 1.0)


def _table(slopes: np.ndarray) -> np.ndarray:
    """Weights of no sign that move the positive class's lead by `slopes` for each first number."""
    own = (slopes * [[-1], [1]]).round(_DECIMALS)
    return np.stack([own, -own], axis=-1).clip(min=0) + 0.0

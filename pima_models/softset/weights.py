"""The weights table: a pair for each class and input, as an array of shape (2, inputs, 2)."""

import numpy as np
from scipy.optimize import bisect
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

_DECIMALS = 2  # enough to predict with, and few enough to add up by hand


def majority_weights(above_mean: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The paper's: [1, 0] where most of a class lies above its own mean, else [0, 1]."""
    most = np.array([above_mean[labels == label, label].mean(axis=0) > 0.5 for label in (0, 1)])
    return np.stack([most, ~most], axis=-1).astype(float)


def difference_weights(firsts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each weight alone: how far the classes' average pairs differ, over their variance."""
    gaps = firsts[labels == 1].mean(axis=0) - firsts[labels == 0].mean(axis=0)
    # Both classes' pairs speak for the same input, so each takes half.
    return _table(gaps / _spread(firsts) ** 2 / 2)


def fitted_weights(firsts: np.ndarray, labels: np.ndarray, shrinkage: float) -> np.ndarray:
    """All weights together, by logistic regression on the pairs."""
    spread = _spread(firsts) * shrinkage**0.5  # smaller inputs feel the same penalty more
    standard = ((firsts - firsts.mean(axis=0)) / spread).reshape(len(labels), -1)
    fitted = LogisticRegression(solver="newton-cholesky").fit(standard, labels)
    return _table(fitted.coef_.reshape(spread.shape) / spread)


def fitted_threshold(leads: np.ndarray, labels: np.ndarray) -> float:
    """The threshold at which the rows' average score is the share of them that is positive."""
    share, leads = labels.mean(), leads.clip(-1e6, 1e6)

    def excess(threshold: float) -> float:
        return expit(leads - threshold).mean() - share

    return round(bisect(excess, leads.min() - 30, leads.max() + 30, xtol=1e-3), _DECIMALS) + 0.0


def _spread(firsts: np.ndarray) -> np.ndarray:
    spread = firsts.std(axis=0)
    return np.where(spread > 1e-9, spread, 1.0)


def _table(slopes: np.ndarray) -> np.ndarray:
    """Weights of no sign that move the positive class's lead by `slopes` for each first number."""
    own = (slopes * [[-1], [1]]).round(_DECIMALS)
    return np.stack([own, -own], axis=-1).clip(min=0) + 0.0

"""Logistic regression that grows a term at a time, for models that add up weighted rules."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

_MOST_STEPS, _CLOSE_ENOUGH = 50, 0.02


class Newton(NamedTuple):
    """Newton's step from some coefficients, with the derivatives of the log likelihood there."""

    step: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray  # negated
    residuals: np.ndarray  # each row's part in the gradient
    variances: np.ndarray  # and in the Hessian


class Stepwise:
    """The first term is the constant. A ridge keeps a term without exceptions finite."""

    def __init__(self, weights: np.ndarray, ridge: float, constant_ridge: float) -> None:
        """`weights` has each row's weight in the negative and in the positive class."""
        self.negatives, self.positives = np.ascontiguousarray(weights.T, float)
        self.totals = self.negatives + self.positives
        self.ridge, self.ridges = ridge, np.array([constant_ridge])
        self.terms, self.coefficients = np.ones((1, len(weights))), np.zeros(1)
        self.fit()

    def add(self, term: np.ndarray) -> None:
        self.terms, self.ridges = np.vstack([self.terms, term]), np.append(self.ridges, self.ridge)
        self.coefficients = np.append(self.coefficients, 0.0)
        self.fit()

    def keep(self, kept: np.ndarray) -> None:
        self.terms, self.ridges = self.terms[kept], self.ridges[kept]
        self.coefficients = self.coefficients[kept]
        self.fit()

    def fit(self) -> None:
        for _ in range(_MOST_STEPS):
            step = self.newton().step
            longest = np.abs(step).max()
            self.coefficients = self.coefficients + step / max(1.0, longest / 2)  # or it overshoots
            if longest < _CLOSE_ENOUGH:
                break

    def newton(self) -> Newton:
        risks = expit(self.coefficients @ self.terms)
        expected = self.totals * risks
        residuals, variances = self.positives - expected, expected * (1 - risks)
        gradient = self.terms @ residuals - self.ridges * self.coefficients
        hessian = (self.terms * variances) @ self.terms.T + np.diag(self.ridges)
        return Newton(np.linalg.solve(hessian, gradient), gradient, hessian, residuals, variances)

    def loss(self) -> float:
        """The penalised negative log likelihood that is expected after one more step."""
        odds, newton = self.coefficients @ self.terms, self.newton()
        loss = self.negatives @ odds - self.totals @ np.log(expit(odds) + 1e-300)
        return loss + (self.ridges @ self.coefficients**2 - newton.gradient @ newton.step) / 2

    def score_test(self, candidates: np.ndarray, newton: Newton) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate term's gradient, and Rao's chi-squared: about twice what it would gain."""
        overlap = candidates @ (self.terms * newton.variances).T
        known = (overlap * np.linalg.solve(newton.hessian, overlap.T).T).sum(axis=1)
        information = np.square(candidates) @ newton.variances + self.ridge - known
        gradients = candidates @ newton.residuals
        return gradients, np.square(gradients) / information

"""From a model's margin to a probability, by Platt's logistic curve."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pima_models.learning.logistic import Stepwise

_RIDGE = 0.5
_FARTHEST = 6  # standard deviations: an equation can swing wildly on an odd row


class Calibration(NamedTuple):
    centre: float
    spread: float
    intercept: float
    slope: float

    @classmethod
    def fit(cls, margins: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Calibration:
        ordered = np.sort(margins)
        usual = ordered[len(ordered) // 100 : len(ordered) - len(ordered) // 100]
        scale = cls(float(usual.mean()), float(usual.std()) if np.ptp(usual) else 1.0, 0.0, 0.0)
        curve = Stepwise(np.eye(2)[labels] * weights[:, None], _RIDGE, constant_ridge=1e-6)
        curve.add(scale._standard(margins))
        return cls(*scale[:2], *curve.coefficients.tolist())

    def risk(self, margins: np.ndarray) -> np.ndarray:
        return expit(self.intercept + self.slope * self._standard(margins))

    @property
    def even_at(self) -> float:
        """The margin with a risk of one half. A model that ranks nobody has none in reach."""
        return self.centre - self.spread * (self.intercept - 1e-9) / max(self.slope, 1e-12)

    def _standard(self, margins: np.ndarray) -> np.ndarray:
        return ((margins - self.centre) / self.spread).clip(-_FARTHEST, _FARTHEST)

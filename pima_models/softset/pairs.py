"""How a value becomes a pair [a, 1 - a], once for each class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

_ROUNDING = 1e-9  # of a class's range: a value this near its mean is on it, in any units


@dataclass(frozen=True, eq=False)
class Pairing(ABC):
    """Each array has a line for each class and a column for each input."""

    means: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    clip: bool = False

    @classmethod
    def learn(cls, values: np.ndarray, labels: np.ndarray, clip: bool) -> Pairing:
        classes = [values[labels == label] for label in (0, 1)]
        means, lows, highs = (
            np.array([measure(rows, axis=0) for rows in classes])
            for measure in (np.mean, np.min, np.max)
        )
        return cls(means.clip(lows, highs), lows, highs, clip)

    @property
    def borders(self) -> np.ndarray:
        """What a value must pass to be above the mean."""
        return self.means + _ROUNDING * (self.highs - self.lows)

    def above_mean(self, values: np.ndarray) -> np.ndarray:
        """By row, class and input."""
        return values[:, None] > self.borders

    @property
    def steps(self) -> np.ndarray:
        """Lines of the values at which a pair jumps."""
        return self.means[:0]

    @abstractmethod
    def firsts(self, values: np.ndarray) -> np.ndarray:
        """The first number of each pair, by row, class and input."""

    @property
    @abstractmethod
    def landmarks(self) -> dict[str, np.ndarray]:
        """The figures that a value is compared with, by name."""

    @property
    @abstractmethod
    def recipe(self) -> str:
        """How to make a pair, in words."""

    @abstractmethod
    def working(self, value: float, label: int, position: int) -> str:
        """How one value gets its pair, to check by hand."""


class MeanPairing(Pairing):
    def firsts(self, values: np.ndarray) -> np.ndarray:
        return self.above_mean(values).astype(float)

    @property
    def landmarks(self) -> dict[str, np.ndarray]:
        return {"Mean": self.means}

    @property
    def steps(self) -> np.ndarray:
        return self.means

    @property
    def recipe(self) -> str:
        return "A value's pair is [1, 0] if it is above the class's mean, and [0, 1] if not."

    def working(self, value: float, label: int, position: int) -> str:
        sign = ">" if self.above_mean(np.array([[value]]))[0, label, position] else "≤"
        return f"{value:.6g} {sign} {self.means[label, position]:.6g}"


class PercentPairing(Pairing):
    def firsts(self, values: np.ndarray) -> np.ndarray:
        shares, spans = values[:, None] - self.lows, self.highs - self.lows
        # Where a class has one value only, p is 0 below it, a half on it and 1 above it.
        shares[:, spans <= 0] = (1 + np.sign(shares[:, spans <= 0])) / 2
        shares /= np.where(spans > 0, spans, 1.0)
        return 1 - (shares.clip(0, 1) if self.clip else shares)

    @property
    def landmarks(self) -> dict[str, np.ndarray]:
        return {"Lowest": self.lows, "Highest": self.highs}

    @property
    def recipe(self) -> str:
        return (
            "A value's pair is [1 − p, p], where p runs from 0 at the class's lowest value to 1 at "
            f"its highest, and {'stops' if self.clip else 'carries on'} beyond them."
        )

    def working(self, value: float, label: int, position: int) -> str:
        low, high = self.lows[label, position], self.highs[label, position]
        if low == high:
            return f"{value:.6g} against the only value, {low:.6g}"
        less = f"− {low:.6g}" if low >= 0 else f"+ {-low:.6g}"
        return f"p = ({value:.6g} {less}) / {high - low:.6g}"

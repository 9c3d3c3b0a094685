"""What a model is trained to get right, and how that reaches its weights and its cut-off."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from pima_models.core.errors import InputError
from pima_models.core.memory import Recall, afresh
from pima_models.core.model import ReadableModel
from pima_models.learning.bins import roundest
from pima_models.learning.risk import Calibration

_RARE = 0.3  # of the rows, where there are two classes


class Aim(NamedTuple):
    kind: str = "accuracy"  # or balanced or sensitivity; or auto, until it is settled
    min_sensitivity: float = 0.8

    def settled(self, counts: np.ndarray) -> Aim:
        """The aim in force for classes with these counts of training rows."""
        if self.kind == "sensitivity" and len(counts) > 2:
            raise InputError(f"Aiming at sensitivity needs two classes, not {len(counts)}.")
        if self.kind != "auto":
            return self
        rare = counts.min() / counts.mean() <= 2 * _RARE + 1e-9
        return self._replace(kind="balanced" if rare else "accuracy")

    def __str__(self) -> str:
        if self.kind == "sensitivity":
            return f"finding at least {self.min_sensitivity:.0%} of the cases"
        return "balanced accuracy" if self.kind == "balanced" else self.kind


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows, with 1 for the positive class, and what is wanted of a model of them."""

    matrix: np.ndarray
    labels: np.ndarray
    given: np.ndarray  # the caller's weights, with a mean of 1
    aim: Aim
    recall: Recall = afresh  # of the fold that they are

    @classmethod
    def of(cls, matrix: np.ndarray, labels: np.ndarray, given: np.ndarray | None, aim: Aim) -> Rows:
        given = np.ones(len(labels)) if given is None else given / given.mean()
        return cls(matrix, labels, given, aim.settled(np.bincount(labels, given)))

    @cached_property
    def emphasis(self) -> np.ndarray:
        """What each class's rows are multiplied by. Unless accuracy is the aim, all weigh alike.

        The weights add up to the effective count of rows, so a few cases do not pass for many.
        """
        counts = np.bincount(self.labels, self.given)
        if self.aim.kind == "accuracy":
            return np.ones(len(counts))
        return len(counts) / counts / (1 / counts).sum()

    @cached_property
    def weights(self) -> np.ndarray:
        return self.given * self.emphasis[self.labels]

    @property
    def commoner(self) -> int:
        """The class to answer when nothing is known of a row."""
        return int(np.bincount(self.labels, self.weights).round(6).argmax())

    @property
    def share_to_find(self) -> float:
        """A standard error above the wanted sensitivity: new cases are found less often."""
        wanted, cases = self.aim.min_sensitivity, self.labels.sum()
        return min(wanted + sqrt(wanted * (1 - wanted) / cases), 1.0)

    def shared[T](self, key: Hashable, step: Callable[[], T]) -> T:
        """What a step of training finds, which later fits on the same fold take as it is.

        The key names the step and holds every setting that it reads. What it finds must be small.
        """
        return self.recall((self.aim, key), step)

    def only(self, chosen: np.ndarray) -> Rows:
        if len(chosen) == len(self.labels):
            return self
        return Rows(self.matrix[chosen], self.labels[chosen], self.given[chosen], self.aim)

    def aimed[Model: ReadableModel](self, model: Model, weighed: bool = True) -> Model:
        """The model with the cut-off that the aim needs.

        For any aim but sensitivity, one that was `weighed` by `weights` in training has it already.
        """
        if self.aim.kind == "accuracy" or (weighed and self.aim.kind == "balanced"):
            return model
        return model.with_cutoff(self.cutoff(model.margins(self.matrix)))

    def cutoff(self, margins: np.ndarray) -> float:
        """A round number between two of the margins, above which to answer positive."""
        if self.aim.kind == "sensitivity":
            lowest = self._lowest_to_find(margins)
        else:
            lowest = Calibration.fit(margins, self.labels, self.weights).even_at
        below, above = margins[margins < lowest], margins[margins >= lowest]
        low = below.max() if len(below) else above.min() - 1
        high = above.min() if len(above) else low + 1
        return roundest(low + (high - low) / 4, high - (high - low) / 4)

    def _lowest_to_find(self, margins: np.ndarray) -> float:
        cases = np.flatnonzero(self.labels)
        order = cases[np.argsort(-margins[cases], kind="stable")]
        found = self.given[order].cumsum()
        return margins[order[found.searchsorted(self.share_to_find * found[-1] - 1e-9)]]

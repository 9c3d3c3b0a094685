"""The weighted Bayesian belief network as a scikit-learn classifier."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np
from sklearn.utils import Tags

from pima_models.errors import InputError
from pima_models.estimator import Checkpoint, ReadableClassifier
from pima_models.wbbn.mining import MOST_SETS, MOST_WORK
from pima_models.wbbn.training import Training


@dataclass(eq=False, repr=False, kw_only=True)
class WeightedNetwork(ReadableClassifier):
    min_support: float = 0.03
    min_confidence: float = 0.5
    strong_rules: int = 7
    longest_rule: int = 2
    weighting: str = "rank"
    bins: int = 5
    binning: str = "learnt"
    open_ended: bool = True
    combining: str = "evidence"
    network_decides: bool = False
    partial_rules: bool = False
    weights: Any = None

    method, step_name = "wbbn", "Rules"

    def check_settings(self) -> None:
        if self.partial_rules and self.longest_rule < 2:
            raise InputError(
                "A partial rule needs two conditions: raise longest_rule to 2 or more, or turn "
                "partial_rules off."
            )

    @property
    def passes(self) -> int:
        """How often the rows are counted for every set."""
        return 1 + (self.strong_rules if self.combining == "evidence" else 0)

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        sets = work = 0.0
        # A column's conditions, and how many of them a row meets.
        named, met = (2 * self.bins - 2, self.bins - 1) if self.open_ended else (self.bins, 1)
        named = max(named, indicators // columns)
        for length in range(1, min(self.longest_rule, columns) + 1):
            sets += comb(columns, length) * named**length
            work += comb(columns, length) * met ** (length - 1) * rows * self.passes
            if sets > MOST_SETS or (met / named) ** length < self.min_support / 4:
                break
        mining = 2e-7 * min(sets, MOST_SETS) + 1.5e-9 * min(work, MOST_WORK)
        return 0.005 + rows * (6e-8 * columns + 2e-7 * self.passes) + mining

    def _train(self, matrix: np.ndarray, labels: np.ndarray, seed: int) -> Iterator[Checkpoint]:
        training = Training(self, matrix, labels)
        for done in training.steps():
            yield min(done, 0.99), training.learnt
        yield 1.0, training.learnt

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.partial_rules
        return tags

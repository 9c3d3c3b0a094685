"""The readable model that a fitted classifier holds: what is shown is what predicts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from pima_models.core.schema import Schema

_MARGIN = 1e-4  # keeps a tie on its side of one half, even in a rounded export


@dataclass(frozen=True)
class Explanation:
    """Why one row got its verdict, in plain text."""

    summary: str  # it ends on the verdict
    steps: pd.DataFrame  # the gates, terms, rules or sums behind it
    reads: Sequence[Iterable[int]] | None = None  # the columns behind each step, if not all
    digits: int = 6  # significant ones, at which the steps check by hand

    def marking(self, schema: Schema, filled: np.ndarray) -> "Explanation":
        """The same, saying which of the values were `filled` in for missing ones."""
        reads = [range(len(filled))] if self.reads is None else self.reads
        gaps = [[schema.columns[i] for i in sorted(set(read)) if filled[i]] for read in reads]
        values = dict.fromkeys(f"{gap.name} {gap.show(gap.fill)}" for own in gaps for gap in own)
        if not values:
            return self
        steps = self.steps
        if len(steps):
            steps = steps.assign(**{"Filled in": [", ".join(g.name for g in own) for own in gaps]})
        note = f"Missing here, and filled in from the training rows: {', '.join(values)}."
        return replace(self, summary=f"{note} {self.summary}", steps=steps)


class ReadableModel(ABC):
    """A circuit, equation or rule table in the data's own units.

    Its methods take rows as `schema.encode` gives them. All text that it returns is plain, except
    for `diagram` and `latex`, which escape the user's names themselves.
    """

    schema: Schema
    measure_name: ClassVar[str] = "Accuracy"

    @property
    @abstractmethod
    def size(self) -> int:
        """The count of its method's `size_unit`."""

    @abstractmethod
    def scores(self, matrix: np.ndarray) -> np.ndarray:
        """A score from 0 to 1 for each row. Above one half, and only there, it says positive."""

    @abstractmethod
    def describe(self) -> str:
        """The whole model as text."""

    @abstractmethod
    def table(self) -> pd.DataFrame:
        """The whole model with a row for each rule, gate or term."""

    @abstractmethod
    def explain(self, row: np.ndarray) -> Explanation: ...

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        """A column for each of `schema.classes`. Models of more than two classes override this."""
        scores = self.scores(matrix)
        return np.column_stack([1 - scores, scores])

    def measure(self, matrix: np.ndarray, labels: np.ndarray) -> float:
        """What learning curves show of it, named by `measure_name`."""
        return float(np.mean((self.scores(matrix) > 0.5) == labels))

    def diagram(self, row: np.ndarray | None = None) -> str | None:
        """Graphviz source, with `row`'s path lit, if the model is a graph."""
        return None

    def latex(self, *, width: int | None = 60) -> str | None:
        """LaTeX source, if the model is an equation: on lines of `width`, or free to wrap."""
        return None


def agreeing(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Scores held between 0 and 1, and on the side of one half that the verdicts are on."""
    above = np.where(scores > 0.5, scores, 0.5 + _MARGIN)
    below = np.where(scores < 0.5, scores, 0.5 - _MARGIN)
    return np.clip(np.where(positive, above, below), 0.0, 1.0)

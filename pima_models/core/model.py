"""The readable model that a fitted classifier holds: what is shown is what predicts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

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

    def marking(self, schema: Schema, filled: np.ndarray) -> Explanation:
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


class Part(NamedTuple):
    """A condition, term or rule. Two models have it in common if its text is the same."""

    text: str
    node: str = ""  # that shows it in the model's diagram
    line: int | None = None  # of the model's table


class ReadableModel(ABC):
    """A circuit, equation or rule table in the data's own units.

    Its methods take rows as `schema.encode` gives them. All text that it returns is plain, except
    for `diagram` and `latex`, which escape the user's names themselves.
    """

    schema: Schema
    error_name: ClassVar[str] = ""  # of the `measure`, where that is not an accuracy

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

    @property
    def decision(self) -> str:
        """What its picture leaves unsaid of how it reaches a verdict."""
        return ""

    def parts(self) -> list[Part]:
        return []

    def cuts(self) -> dict[int, list[float]]:
        """The inputs that it reads, by position, each with the values at which it is cut."""
        return {position: [] for position in range(len(self.schema.columns))}

    def margins(self, matrix: np.ndarray) -> np.ndarray:
        """The figure that its cut-off is compared with. It rises with the score."""
        return self.scores(matrix)

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        """A figure in which the log odds of the positive class are about a straight line."""
        return self.margins(matrix)

    def with_cutoff(self, cutoff: float) -> Self:
        """The same model, answering positive where its margin is above `cutoff`."""
        raise NotImplementedError

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        """A column for each of `schema.classes`. Models of more than two classes override this."""
        scores = self.scores(matrix)
        return np.column_stack([1 - scores, scores])

    def measure(self, matrix: np.ndarray, labels: np.ndarray, weights: Any = None) -> float:
        """What learning curves show of it."""
        right = self.probabilities(matrix).argmax(axis=1) == labels
        return float(np.average(right, weights=weights))

    def diagram(self, row: np.ndarray | None = None) -> str | None:
        """Graphviz source, with `row`'s path lit, if the model is a graph."""
        return None

    def latex(self, *, width: int | None = 60) -> str | None:
        """LaTeX source, if the model is an equation: on lines of `width`, or free to wrap."""
        return None


def odds_of(shares: np.ndarray) -> np.ndarray:
    """Log odds. A share of 0 or 1 comes from a few rows, and is not taken for certainty."""
    held = shares.clip(0.01, 0.99)
    return np.log(held / (1 - held))


def centred(shares: np.ndarray, cutoff: float) -> np.ndarray:
    """Shares as scores: their odds are scaled so that the cut-off falls on one half."""
    held = min(max(cutoff, 1e-6), 1 - 1e-6)
    scaled = shares * (1 - held)
    return agreeing(scaled / (scaled + (1 - shares) * held), shares.round(10) > cutoff)


def agreeing(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Scores held between 0 and 1, and on the side of one half that the verdicts are on."""
    above = np.where(scores > 0.5, scores, 0.5 + _MARGIN)
    below = np.where(scores < 0.5, scores, 0.5 - _MARGIN)
    return np.clip(np.where(positive, above, below), 0.0, 1.0)

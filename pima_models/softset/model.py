"""A weights table as a readable model."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from pima_models.core.model import Explanation, Part, ReadableModel, agreeing
from pima_models.core.schema import Schema
from pima_models.learning.features import Features
from pima_models.rendering.wording import decimals_apart
from pima_models.softset.pairs import Pairing

_CHUNK = 4096  # rows scored at a time


@dataclass(frozen=True, eq=False)
class SoftSet(ReadableModel):
    schema: Schema
    inputs: Features
    pairing: Pairing
    weights: np.ndarray  # by class, input and place in the pair
    threshold: float = 0.0  # the lead that the positive class must pass

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.weights))

    def products(self, values: np.ndarray) -> np.ndarray:
        """Each pair's dot product with its weights, by row, class and input."""
        firsts = self.pairing.firsts(values)
        return firsts * self.weights[..., 0] + (1 - firsts) * self.weights[..., 1]

    def leads(self, matrix: np.ndarray) -> np.ndarray:
        """The positive class's total less the negative class's."""
        chunks = map(self.inputs.of, np.array_split(matrix, 1 + len(matrix) // _CHUNK))
        return np.concatenate([self.products(rows).sum(axis=2) @ [-1, 1] for rows in chunks])

    def margins(self, matrix: np.ndarray) -> np.ndarray:
        return self.leads(matrix).round(9)

    def with_cutoff(self, cutoff: float) -> Self:
        return replace(self, threshold=cutoff)

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        margins = self.leads(matrix) - self.threshold
        return agreeing(expit(margins), margins > 1e-9)  # a tie stays one, whatever the rounding

    def table(self) -> pd.DataFrame:
        landmarks = {name: each.ravel() for name, each in self.pairing.landmarks.items()}
        return self._lines(**landmarks, Weights=_pairs_text(self.weights))

    def describe(self) -> str:
        return f"{self.table().to_string(index=False)}\n\n{self.decision}"

    @property
    def decision(self) -> str:
        negative, positive = self.schema.classes
        start = (
            f"{self.pairing.recipe} Each class adds up the pairs' dot products with its weights."
        )
        if not self.threshold:
            return f"{start} The higher total wins, and a tie is {negative}."
        lead = "its lead (its total less the other)"
        return f"{start} The verdict is {positive} if {lead} is above {self.threshold:g}."

    def parts(self) -> list[Part]:
        return [Part(name, line=line) for line, name in enumerate(self.inputs.names * 2)]

    def cuts(self) -> dict[int, list[float]]:
        inputs = self.inputs
        steps = self.pairing.steps * inputs.spread + inputs.centre
        return {
            int(position): sorted(steps[:, i]) if np.isnan(inputs.levels[i]) else []
            for i, position in enumerate(inputs.sources)
        }

    def explain(self, row: np.ndarray) -> Explanation:
        values = self.inputs.of(row[None])
        firsts, products = self.pairing.firsts(values)[0], self.products(values)[0]
        steps = self._lines(
            Working=[self.pairing.working(values[0, i], c, i) for c, i in np.ndindex(firsts.shape)],
            Pair=_pairs_text(np.stack([firsts, 1 - firsts], axis=-1)),
            Weights=_pairs_text(self.weights),
            Product=products.ravel(),
        )
        (negative, positive), (against, towards) = self.schema.classes, products.sum(axis=1)
        says_positive = self.scores(row[None])[0] > 0.5
        shown = f"z.{decimals_apart([towards - against, self.threshold], 3)}f"
        return Explanation(
            f"The totals are {towards:{shown}} for {positive} and {against:{shown}} for "
            f"{negative}. The lead, {towards - against:{shown}}, is "
            f"{'' if says_positive else 'not '}above {self.threshold:g}: "
            f"{positive if says_positive else negative}.",
            steps,
            [*zip(self.inputs.sources)] * 2,
        )

    def _lines(self, **columns: object) -> pd.DataFrame:
        """A line for each class and input."""
        names = self.inputs.names
        classes = np.repeat(self.schema.classes, len(names))
        return pd.DataFrame({"Class": classes, "Input": names * 2, **columns})


def _pairs_text(pairs: np.ndarray) -> list[str]:
    return [f"[{first:g}, {second:g}]" for first, second in pairs.reshape(-1, 2).round(4) + 0.0]

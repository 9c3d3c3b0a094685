"""A fitted library classifier, behind the same interface as the papers' models."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from pima_models.core.model import Explanation, ReadableModel, agreeing
from pima_models.core.schema import Schema
from pima_models.learning.features import Features
from pima_models.rendering.wording import beside


@dataclass(frozen=True, eq=False)
class BlackBox(ReadableModel):
    schema: Schema
    features: Features
    fitted: Any
    parts: int
    description: str

    @property
    def size(self) -> int:
        return self.parts

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        blocks = (self.features.of(matrix[rows]) for rows in self.features.blocks(matrix))
        return np.concatenate([self._scores(values) for values in blocks])

    def _scores(self, values: Any) -> np.ndarray:
        if hasattr(self.fitted, "predict_proba"):
            return self.fitted.predict_proba(values)[:, 1].astype(float)
        margins = self.fitted.decision_function(values)
        return agreeing(expit(margins), margins > 0)

    def describe(self) -> str:
        return self.description

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"Model": [self.describe()]})

    def explain(self, row: np.ndarray) -> Explanation:
        score = self.scores(row[None])[0]
        verdict = self.schema.classes[int(score > 0.5)]
        summary = f"{self.describe()} It scores {beside(score, 0.5)}: {verdict}."
        return Explanation(summary, pd.DataFrame())


class Linear(BlackBox):
    """A weighted sum, shown in the data's own units."""

    def table(self) -> pd.DataFrame:
        weights = self.fitted.coef_[0] / self.features.spread
        constant = self.fitted.intercept_[0] - weights @ self.features.centre
        return pd.DataFrame(
            {"Term": ["Constant", *self.features.names], "Weight": [constant, *weights]}
        )

    def describe(self) -> str:
        (_, constant), *terms = self.table().itertuples(index=False)
        total = " ".join(f"{weight:+.4g} × {name}" for name, weight in terms)
        return f"{self.schema.classes[1]} if {constant:.4g} {total} > 0"

    def explain(self, row: np.ndarray) -> Explanation:
        steps = self.table().assign(Value=[1.0, *self.features.raw(row[None])[0]])
        steps["Adds"] = steps["Weight"] * steps["Value"]
        total = steps["Adds"].sum()
        verdict = self.schema.classes[int(total > 0)]
        summary = f"The terms add up to {beside(total, 0)}, against 0: {verdict}."
        return Explanation(summary, steps, [(), *zip(self.features.sources)])


class Stump(BlackBox):
    def describe(self) -> str:
        tree = self.fitted.tree_
        below, above = (
            self.schema.classes[tree.value[i, 0].argmax()] for i in (tree.node_count // 2, -1)
        )
        if below == above:
            return f"Always {below}."
        name = self.features.names[tree.feature[0]]
        if np.isnan(self.features.levels[tree.feature[0]]):
            name = f"{name} > {tree.threshold[0]:.6g}"
        return f"If {name}, {above}; otherwise {below}."

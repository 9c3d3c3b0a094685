"""The saved shapes of the readable baselines, and what stands in for their library's objects."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from pima_models.baselines.model import BlackBox, Constant, Linear, Stump
from pima_models.core.schema import Schema
from pima_models.core.shapes import ModelShape, Share, require
from pima_models.learning.saving import SavedFeature, built_features, saved_features


@dataclass(frozen=True, eq=False)
class _Weights:
    coef_: np.ndarray
    intercept_: np.ndarray

    def decision_function(self, values: np.ndarray) -> np.ndarray:
        return values @ self.coef_[0] + self.intercept_[0]


@dataclass(frozen=True, eq=False)
class _Split:
    """A tree of one test or none, as scikit-learn lays it out."""

    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray  # by node, output and class

    @classmethod
    def of(cls, shares: list[float], threshold: float = 0.0) -> Self:
        feature = np.array([0, -2, -2] if shares[1:] else [-2])
        return cls(feature, np.array([threshold]), np.array([[[1 - s, s]] for s in shares]))

    @property
    def tree_(self) -> Self:
        return self

    @property
    def node_count(self) -> int:
        return len(self.feature)

    def predict_proba(self, values: np.ndarray) -> np.ndarray:
        above = values[:, 0].astype(np.float32).astype(float) > self.threshold[0]
        return self.value[np.where(above, -1, self.node_count // 2), 0]


class SavedLinear(ModelShape):
    inputs: list[SavedFeature]
    weights: list[float]
    constant: float
    cutoff: float

    @classmethod
    def of(cls, model: Linear) -> Self:
        return cls(
            inputs=saved_features(model.features),
            weights=model.fitted.coef_[0].tolist(),
            constant=model.fitted.intercept_[0],
            cutoff=model.cutoff,
        )

    def build(self, schema: Schema) -> Linear:
        require(len(self.weights) == len(self.inputs), "each input needs its weight")
        fitted = _Weights(np.array([self.weights]), np.array([self.constant]))
        features = built_features(self.inputs, schema)
        return Linear(schema, features, fitted, len(self.weights) + 1, "", self.cutoff)


class SavedStump(ModelShape):
    input: SavedFeature
    threshold: float  # on its value in single precision
    shares: Annotated[list[Share], Field(min_length=1, max_length=3)]  # of all, below and above
    cutoff: float

    @classmethod
    def of(cls, model: Stump) -> Self:
        tree = model.fitted.tree_
        require(tree.node_count <= 3, "Only a threshold with one cut can be saved.")
        return cls(
            input=saved_features(model.features)[max(tree.feature[0], 0)],
            threshold=tree.threshold[0],
            shares=(tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1)).tolist(),
            cutoff=model.cutoff,
        )

    def build(self, schema: Schema) -> BlackBox:
        require(len(self.shares) != 2, "a cut has two sides")
        features = built_features([self.input], schema)
        fitted = _Split.of(self.shares, self.threshold)
        return Stump(schema, features, fitted, 1, "One input is cut in two.", self.cutoff)


class SavedConstant(ModelShape):
    input: SavedFeature  # which it passes over
    share: Share  # of the positive class
    cutoff: float

    @classmethod
    def of(cls, model: Constant) -> Self:
        share = model.margins(np.zeros((1, len(model.schema.columns))))[0]
        return cls(input=saved_features(model.features)[0], share=share, cutoff=model.cutoff)

    def build(self, schema: Schema) -> Constant:
        features = built_features([self.input], schema)
        return Constant(schema, features, _Split.of([self.share]), 1, "", self.cutoff)


SHAPES = {
    "linear": (SavedLinear, Linear),
    "stump": (SavedStump, Stump),
    "constant": (SavedConstant, Constant),
}

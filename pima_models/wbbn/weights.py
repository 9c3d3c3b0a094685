"""The weight of each (attribute, value) pair, and of each row (the paper's equation 2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins
from pima_models.wbbn.entry import LEAST_WEIGHT

UNTYPED_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Pairs:
    """Every bin of every input, in order, with what the training rows say of it."""

    bins: Sequence[Bins]
    rows: np.ndarray
    positive_rates: np.ndarray  # NaN for a bin without rows
    weights: np.ndarray

    def record_weights(self, codes: np.ndarray) -> np.ndarray:
        """The mean weight of each row's pairs."""
        total, start = np.zeros(len(codes)), 0
        for one, column in zip(self.bins, codes.T, strict=True):
            total += self.weights[start:].take(column)
            start += one.count
        return total / len(self.bins)

    def typed(self, changes: Mapping[int, float]) -> dict[str, Any]:
        """These weights, with some changed by their place, as the `weights` parameter."""
        weights = (round(changes.get(i, w), 3) for i, w in enumerate(self.weights.tolist()))
        typed: dict[str, Any] = {}
        for one in self.bins:
            own = [max(weight, LEAST_WEIGHT) for weight in islice(weights, one.count)]
            by_level = dict(zip(one.labels, own, strict=True))
            typed[one.column.name] = own if one.column.levels is None else by_level
        return typed

    def table(self) -> pd.DataFrame:
        names = [(one.column.name, label) for one in self.bins for label in one.labels]
        return pd.DataFrame(names, columns=["Input", "Value"]).assign(
            **{"Rows": self.rows, "Positive rate": self.positive_rates, "Weight": self.weights}
        )


def weigh_pairs(
    bins: Sequence[Bins], codes: np.ndarray, labels: np.ndarray, given: np.ndarray | None
) -> Pairs:
    """Unless weights are `given`, rank the pairs by how far their positive rate is from usual."""
    counts = np.concatenate(
        [
            np.bincount(2 * column + labels, minlength=2 * one.count)
            for one, column in zip(bins, codes.T, strict=True)
        ]
    ).reshape(-1, 2)
    rows = counts.sum(axis=1)
    rates = counts[:, 1] / np.where(rows, rows, np.nan)
    if given is not None:
        return Pairs(bins, rows, rates, given)
    distances = np.nan_to_num(np.abs(rates - labels.mean())).round(12)
    ordered = np.sort(distances)
    ranks = (ordered.searchsorted(distances) + 1 + ordered.searchsorted(distances, "right")) / 2
    return Pairs(bins, rows, rates, ranks / len(ranks))


def typed_weights(schema: Schema, bins: Sequence[Bins], typed: Mapping[str, Any]) -> np.ndarray:
    """Each column takes one weight, a list from its lowest bin up, or a weight for each level."""
    weights = [np.full(one.count, UNTYPED_WEIGHT) for one in bins]
    for name, given in typed.items():
        one = bins[schema.position(name)]
        if isinstance(given, dict):
            if one.column.levels is None:
                raise InputError(f"{name[:60]!r} holds numbers: give its weights as a list.")
            given = [given.get(label, UNTYPED_WEIGHT) for label in one.labels]
        # Folds may differ in their count of bins, so the last weight serves any further ones.
        weights[one.position] = np.atleast_1d(given).take(range(one.count), mode="clip")
    return np.concatenate(weights)

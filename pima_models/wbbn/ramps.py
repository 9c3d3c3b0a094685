"""Cuts as ramps, so that a row meets a condition to a degree (the paper's section 6)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from math import inf

import numpy as np

from pima_models.core.schema import Schema
from pima_models.learning.bins import Condition, cuts_of


@dataclass(frozen=True, eq=False)
class Ramps:
    """A cut that is not listed is sharp."""

    reaches: Mapping[tuple[int, float], float]  # to each side, by the input's position and the cut

    def __bool__(self) -> bool:
        return bool(self.reaches)

    def ends(self, position: int, cut: float) -> tuple[float, float]:
        """Up to the first a value is wholly below the cut, and from the second wholly above."""
        reach = self.reaches.get((position, cut), 0.0)
        return cut - reach, cut + reach

    def above(self, position: int, cut: float, values: np.ndarray) -> np.ndarray:
        start, end = self.ends(position, cut)
        return (values.clip(start, end) - start) / (end - start) if start < end else values > cut

    def degree(self, condition: Condition, values: np.ndarray) -> np.ndarray:
        """Of each of its input's `values`. In all the bins of an input, these sum to 1."""
        position, *cuts = condition
        low, high = (self.above(position, cut, values) for cut in cuts)
        return np.maximum(np.subtract(low, high, dtype=float), 0.0)

    def degrees(self, conditions: Iterable[Condition], matrix: np.ndarray) -> np.ndarray:
        """Each row's product of its degrees; without ramps, whether it meets every condition."""
        each = (
            self.degree(one, matrix[:, one.position]) if self else one.holds(matrix)
            for one in conditions
        )
        return reduce(np.multiply, each)

    def of(self, conditions: Iterable[Condition]) -> Ramps:
        named = {(position, cut) for position, *cuts in conditions for cut in cuts}
        return Ramps({key: self.reaches[key] for key in sorted(named & self.reaches.keys())})

    def text(self, condition: Condition, schema: Schema) -> str:
        """Such as Glucose > 140 ± 25 mg/dL."""
        position, *cuts = condition
        if not self.of([condition]):
            return condition.text(schema)
        column, sides = schema.columns[position], []
        for sign, cut in zip(">≤", cuts, strict=True):
            reach = self.reaches.get((position, cut))
            spread = f" ± {column.show(reach)}" if reach else ""
            sides += [f"{sign} {column.show(cut)}{spread}"] if abs(cut) < inf else []
        return f"{column.name} {', '.join(sides)} {column.unit}".rstrip()


SHARP = Ramps({})


def learn_ramps(
    conditions: Iterable[Condition], schema: Schema, matrix: np.ndarray, overlap: float
) -> Ramps:
    """Ramps reach `overlap` times their input's spread, but not past its training values."""
    reaches = {}
    for position, cuts in cuts_of(conditions, schema).items() if overlap else ():
        values = np.ascontiguousarray(matrix[:, position])
        widest, low, high = float(f"{overlap * values.std():.2g}"), values.min(), values.max()
        for cut in cuts:
            if (reach := float(f"{min(widest, cut - low, high - cut):.6g}")) > 0:
                reaches[position, cut] = reach
    return Ramps(reaches)

"""The paper's sets, and its rules, which count the inputs that are high."""

from collections.abc import Sequence
from itertools import product
from math import ceil

import numpy as np

from pima_models.core.schema import Column
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import Variable, partition

MOST_LISTED = 8  # inputs whose rules are listed one by one; each one more doubles them

# The low end, each set's peak, and the high end.
_PIMA = {
    "Pregnancies": (0, 0, 5, 10, 17),
    "Glucose": (44, 86, 99, 112, 125, 138, 199),
    "BloodPressure": (24, 75, 80, 85, 90, 95, 122),
    "SkinThickness": (7, 15, 22, 29, 36, 43, 99),
    "Insulin": (14, 76, 125, 190, 846),
    "BMI": (0, 16, 22, 28, 34, 67.1),
    "DiabetesPedigreeFunction": (0, 0.25, 0.5, 0.75, 2.42),
    "Age": (21, 34, 45, 56, 81),
}


def published_variable(column: Column) -> Variable | None:
    if column.pima is None:
        return None
    low, *peaks, high = map(float, _PIMA[column.pima])
    return partition(column, peaks, low, high)


def counting_rules(
    variables: Sequence[Variable], matrix: np.ndarray, labels: np.ndarray, eighths: int
) -> tuple[Rule, ...]:
    """A rule for each choice of sides, positive where at least `eighths` in 8 are high."""
    every = (_sides(i, variable, matrix[:, i], labels) for i, variable in enumerate(variables))
    sides = [(low, high) for low, high in every if low.sets and high.sets and low != high]
    if not sides:
        return ()
    needed = ceil(len(sides) * eighths / 8)
    if len(sides) > MOST_LISTED:
        lows, highs = zip(*sides, strict=True)
        return Rule(lows, 0, len(sides) - needed + 1), Rule(highs, 1, needed)
    choices = zip(product(*sides), product((0, 1), repeat=len(sides)), strict=True)
    return tuple(Rule(conditions, int(sum(high) >= needed)) for conditions, high in choices)


def _sides(
    position: int, variable: Variable, values: np.ndarray, labels: np.ndarray
) -> tuple[Condition, Condition]:
    """The low and the high side. A middle set is on both; a word is high if it leans positive."""
    places = np.arange(len(variable.sets))
    if variable.is_text:
        high = variable.degrees(values) @ (labels - labels.mean()) > 1e-9
        low = ~high
    else:
        low, high = places <= places[::-1], places >= places[::-1]
    return (
        Condition(position, tuple(places[low].tolist())),
        Condition(position, tuple(places[high].tolist())),
    )

"""What the paper publishes: its inputs, classes, sets (Tables 2 to 6) and results."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pima_models.core.schema import Column
from pima_models.fuzzy.sets import SET_NAMES, FuzzySet, Variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.neurofuzzy.grid import Grid

GROUPS = {"intervention": "Intervention", "usual": "Usual care"}  # the paper's groups 1 and 2
KINDS = {"automatic": "Automatic", "expert": "Expert"}
CLASSES = ("decrease a lot", "decrease", "stable", "increase")
CUTS = (-2.0, -0.5, float(np.nextafter(0.5, 1)))  # both -0.5 and 0.5 are stable
CHANGE = "Change"


class Input(NamedTuple):
    in_paper: str
    meaning: str
    unit: str


INPUTS = {
    "Age": Input("Age", "In years.", "years"),
    "Triglycerides": Input("Triglycerides", "A fat in the blood, in mg/dL.", "mg/dL"),
    "Years with diabetes": Input("Evolutionary time", "The time since the disease began.", "years"),
    "BMI": Input("Body mass index", "Weight over height squared, in kg/m².", "kg/m²"),
    "Waist": Input("Abdominal circumference", "In centimetres.", "cm"),
    "Income": Input(
        "Per capita income",
        "For each member of the household; no unit is published.",
        "on a scale of 0 to 1000",
    ),
    "Years of schooling": Input("Time of schooling", "The time spent in education.", "years"),
}
CHANGE_UNIT = "on a scale of about -7 to 3"

Triangles = Sequence[Sequence[float]]

# Low, medium and high for each input. Table 5's two misprints are read as 197; 343.9 and 1.53.
_TABLE_2 = (
    ((19.5, 33, 46.5), (33, 46.5, 60), (46.5, 60, 73.5)),
    ((-174, 47, 268.5), (47, 268.5, 490), (268.5, 490, 711)),
    ((-15.2, 0.2, 15.6), (0.2, 15.6, 31), (15.6, 31, 46.4)),
    ((3.7, 16.06, 28.4), (16.1, 28.41, 40.8), (28.1, 40.8, 53.1)),
    ((45, 72, 99), (72, 99, 126), (99, 126, 153)),
    ((-400, 4.48e-5, 400), (6.1e-5, 400, 800), (400, 800, 1200)),
    ((-7.5, -1.1e-3, 7.5), (1.1e-3, 7.5, 15), (7.5, 15, 22.5)),
)
_TABLE_3 = (
    ((3, 22, 41), (22, 41, 59.9), (41, 60, 79)),
    ((-135, 45, 225), (45, 225, 405), (225, 405, 585)),
    ((-11.63, 0.25, 12.1), (0.27, 12.1, 24), (12.1, 24, 35.9)),
    ((2.2, 21.7, 41.2), (21.7, 41.2, 60.7), (41.2, 60.7, 80.2)),
    ((52.8, 81, 109.2), (81, 109.2, 137.5), (109.3, 137.5, 165.8)),
    ((-500, -9.2e-5, 500), (8.4e-5, 500, 1000), (500, 1000, 1500)),
    ((-7.5, -2.6e-5, 7.5), (6.4e-3, 7.5, 14.9), (7.5, 15, 22.5)),
)
_TABLE_5 = (
    ((31.9, 37.02, 41.6), (37.9, 45.04, 51.5), (47.9, 54.11, 60)),
    ((36.8, 105.3, 166), (133, 177.8, 220), (197, 343.9, 490)),
    ((0.221, 1.53, 6.02), (3.99, 7.63, 11), (9.29, 20.81, 31.6)),
    ((16.1, 21.05, 26.1), (23.9, 27.34, 31.2), (29.2, 34.8, 41)),
    ((71.1, 87.9, 105), (86.25, 103, 124), (105, 118.7, 126)),
    ((-0.43, 43.77, 99.2), (60.2, 180, 299.5), (253.5, 487, 802)),
    ((-0.77, 2.74, 6.09), (3.21, 7.5, 11.79), (7.52, 12.12, 15.01)),
)
_TRAINED = {"intervention": _TABLE_2, "usual": _TABLE_3}

# Tables 4 and 6: a triangle for each class.
_OUTPUTS = {
    ("automatic", "intervention"): (
        (-6.69, -3.84, -1.87), (-3.33, -1.959, -0.354), (-0.836, 0.03296, 0.9019),
        (0.3609, 1.71, 2.56),
    ),
    ("automatic", "usual"): (
        (-4, -2.47, -1.08), (-2.014, -1.15, -0.2857), (-0.7452, 0, 0.745), (0.194, 1.881, 3.24),
    ),
    ("expert", "intervention"): (
        (-6.38, -3.209, -1.5), (-2.42, -1.35, -0.1424), (-0.962, 0.033, 1), (0.152, 1.248, 2.22),
    ),
    ("expert", "usual"): (
        (-4.08, -2.9, -1.67), (-2.064, -1.2, -0.3358), (-0.822, 0.0222, 0.794),
        (0.316, 1.245, 3.36),
    ),
}  # fmt: skip

ACCURACIES = {
    ("automatic", "intervention"): 0.70,
    ("automatic", "usual"): 0.625,
    ("expert", "intervention"): 0.6315,
    ("expert", "usual"): 0.5526,
}

# The paper lists the classes from increase down; here they stand in the order of `CLASSES`.
TABLE_7 = np.array([[0.1921, 0.5399, 0.1162, 0.1518], [0.0080, 0.5185, 0.2510, 0.2228]])
TABLE_8_AS_PRINTED = np.array(
    [
        [0.0000, 0.0890, 0.0941, 0.0090],
        [0.0000, 0.2775, 0.1035, 0.1509],
        [0.0609, 0.0320, 0.0320, 0.0233],
        [0.0000, 0.0911, 0.0214, 0.0393],
    ]
)
# As printed it sums to more than 1. With these three cells changed, it agrees with Table 7.
TABLE_8 = TABLE_8_AS_PRINTED.copy()
TABLE_8[1, 0], TABLE_8[2, 0], TABLE_8[2, 1] = 0.0080, 0.0, 0.0609
STATED_FOR_INTERVENTION = 0.39  # the share that does better with it, by the paper's text


def ranges(group: str) -> np.ndarray:
    """Each input's least and greatest value, on which MATLAB's grid puts its end peaks."""
    return np.array(_TRAINED[group])[:, [0, -1], 1].round(2) + 0.0


def input_variables(kind: str, group: str) -> tuple[Variable, ...]:
    """The trained sets end at their outer peaks, and the expert's at their outer feet."""
    table = _TRAINED[group] if kind == "automatic" else _TABLE_5
    variables = [
        _variable(name, SET_NAMES[3], triangles)
        for name, triangles in zip(INPUTS, table, strict=True)
    ]
    if kind == "expert":
        return tuple(variables)
    ends = ranges(group).tolist()
    return tuple(Variable(v.column, v.sets, *each) for v, each in zip(variables, ends, strict=True))


def blank_system(kind: str, group: str) -> FuzzySystem:
    """One of the four systems with its published sets, and as yet no rule."""
    output = _variable(CHANGE, CLASSES, _OUTPUTS[kind, group])
    stable = CLASSES.index("stable")
    return FuzzySystem(input_variables(kind, group), (), output, "centroid", CUTS, True, stable)


def drift_from_even_grid(group: str) -> float:
    """How far any trained breakpoint lies from the starting grid, as a share of its range."""
    ends = ranges(group)
    even = Grid.through([np.linspace(low, high, 3) for low, high in ends]).corners.reshape(
        len(ends), -1
    )
    moves = np.abs(np.reshape(_TRAINED[group], even.shape) - even)
    return float((moves / np.diff(ends)).max())


def _variable(name: str, set_names: Sequence[str], triangles: Triangles) -> Variable:
    points = [tuple(map(float, triangle)) for triangle in triangles]
    sets = tuple(map(FuzzySet, set_names, points, strict=True))
    return Variable(Column(name, 0.0), sets, points[0][0], points[-1][-1])

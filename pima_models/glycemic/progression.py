"""The four-class pipeline on real patients: scikit-learn's diabetes progression data."""

from functools import partial

import numpy as np
from sklearn.datasets import load_diabetes

from pima_models.core.schema import Column
from pima_models.fuzzy.sets import SET_NAMES, FuzzySet, Variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.glycemic.folds import Score, learn, learn_folds, numeric_task, score_folds
from pima_models.glycemic.study import recipe_of
from pima_models.neurofuzzy.grid import Grid


def score_progression(preset: str = "tuned", folds: int = 10, seed: int = 0) -> Score:
    """Cross-validate it. The quartiles of all 442 outcomes define the task's classes.

    They also fix the output sets, which peak in the middle of each class. All else is learnt from
    each fold's training rows.
    """
    data = load_diabetes(scaled=False)
    edges = np.quantile(data.target, np.linspace(0, 1, 5))
    corners = Grid.through([(edges[:-1] + edges[1:]) / 2]).corners
    sets = tuple(map(FuzzySet, SET_NAMES[4], map(tuple, corners.tolist()), strict=True))
    output = Variable(Column("Progression", 0.0), sets, corners.min(), corners.max())
    inputs = tuple(Variable(Column(name, 0.0), ()) for name in data.feature_names)
    blank = FuzzySystem(inputs, (), output, "centroid", tuple(edges[1:-1]), ties_up=True)
    task = numeric_task(data.data, data.target, blank)
    train = partial(learn, recipe_of(preset), seed=seed)
    return score_folds(task, list(learn_folds(task, train, folds, seed)))

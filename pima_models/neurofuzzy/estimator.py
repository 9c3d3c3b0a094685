"""The neuro-fuzzy classifier: the paper's automatic system on a two-class table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import Tags

from pima_models.core.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.fuzzy.edits import singled_out
from pima_models.fuzzy.model import FuzzyModel
from pima_models.fuzzy.sets import score_variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.neurofuzzy.entry import ENTRIES
from pima_models.neurofuzzy.model import (
    ANFIS_ROWS,
    MOST_COEFFICIENTS,
    TREE_ROWS,
    Chain,
    Recipe,
    Task,
    learn_chain,
)


@dataclass(eq=False, repr=False, kw_only=True)
class NeuroFuzzyClassifier(Recipe, ReadableClassifier[Chain]):
    """Its `details_` is the `Chain`, whose system is as it was before any edits."""

    sets: Any = None
    rules: Any = None

    entry = ENTRIES["neuro-fuzzy"]

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        inputs = min(len(self.inputs or range(self.most_inputs)), columns)
        coefficients = self.sets_per_input**inputs * (1 + inputs if self.outputs == "linear" else 1)
        few = min(rows, ANFIS_ROWS)
        unknowns = min(coefficients, few)
        epoch = 5e-4 + few * (3e-11 * unknowns**2 + 3e-10 * min(coefficients, MOST_COEFFICIENTS))
        trees = (
            few * (2e-6 * columns + 1e-7 * indicators)
            + 5e-7 * (min(rows, TREE_ROWS) + self.mixed_rows) * inputs
        )
        return 0.005 + 5e-8 * rows * columns + trees + (self.epochs + 1) * epoch

    def _train(self, matrix: np.ndarray, labels: np.ndarray, seed: int) -> Iterator[Checkpoint]:
        blank = FuzzySystem((), (), score_variable(self.schema_.classes), "centroid")
        task = Task(matrix, labels.astype(float), labels, self.schema_, blank)
        for done, complete in learn_chain(self, task, seed):
            yield done, partial(self._learnt, complete, task)

    def _learnt(self, complete: Callable[[], Chain], task: Task) -> Learnt:
        chain = complete()
        model = FuzzyModel.edited(chain.system, self.sets, self.rules, task.matrix, task.labels)
        return Learnt(model, chain, edited_parts=singled_out(chain.system, self.rules))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.start == "even"  # its cuts ignore the labels
        return tags

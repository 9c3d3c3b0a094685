"""The neuro-fuzzy classifier: the paper's automatic system on a two-class table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import Any

from sklearn.utils import Tags

from pima_models.c45.building import OwnTree
from pima_models.fuzzy.edits import singled_out
from pima_models.fuzzy.model import FuzzyModel, aimed_system
from pima_models.fuzzy.sets import score_variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.learning.aim import Rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.neurofuzzy.entry import ENTRIES
from pima_models.neurofuzzy.model import (
    ANFIS_ROWS,
    MOST_COEFFICIENTS,
    TREE_ROWS,
    Chain,
    Recipe,
    Task,
    learn_chain,
    own_tree,
)
from pima_models.neurofuzzy.selection import FOLDS, MOST_COMBINATIONS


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
        if self.selection == "combinations" and not self.inputs and columns > inputs:
            trees += min(comb(columns, inputs), MOST_COMBINATIONS) * FOLDS * (5e-4 + 5e-7 * few)
        return 0.005 + 5e-8 * rows * columns + trees + (self.epochs + 1) * epoch

    @property
    def moments(self) -> tuple[str, int, int]:
        return "Epoch", 1, len(self.details_.epochs) - 1

    def own_tree(self, rows: Rows) -> OwnTree:
        """The tests that were built by hand, or none, in the words that were learnt."""
        return own_tree(self, self._task(rows), self.details_.wording)

    def _task(self, rows: Rows) -> Task:
        labels, schema = rows.labels, self.schema_
        blank = FuzzySystem((), (), score_variable(schema.classes), self.decision)
        target = labels.astype(float)
        return Task(rows.matrix, target, labels, schema, blank, rows.weights, rows.shared)

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        for done, complete in learn_chain(self, self._task(rows), seed):
            yield done, partial(self._learnt, complete, rows)

    def _learnt(self, complete: Callable[[], Chain], rows: Rows) -> Learnt:
        chain = complete()
        # The tree's counts are to be rows again, with its leaves' verdicts as they were.
        counts, emphasis = chain.tree.counts / rows.emphasis, rows.emphasis / rows.emphasis.sum()
        tree = replace(chain.tree, counts=counts, emphasis=tuple(emphasis))
        chain = replace(chain, tree=tree, system=aimed_system(chain.system, rows, weighed=False))
        model = FuzzyModel.edited(chain.system, self.sets, self.rules, rows.matrix, rows.labels)
        return Learnt(model, chain, edited_parts=singled_out(chain.system, self.rules))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.start == "even"  # its cuts ignore the labels
        return tags

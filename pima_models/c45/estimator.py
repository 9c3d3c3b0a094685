"""C4.5 as a scikit-learn classifier."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from pima_models.c45.entry import ENTRIES
from pima_models.c45.grouping import level_places, placed
from pima_models.c45.growing import Settings, capped, grow_in_steps, recounted
from pima_models.c45.mixing import topped_up
from pima_models.c45.model import Tree
from pima_models.core.estimator import Checkpoint, Learnt, ReadableClassifier


class Growth(NamedTuple):
    mixed_rows: int  # that helped to choose the tests


@dataclass(eq=False, repr=False, kw_only=True)
class C45Classifier(ReadableClassifier[Growth]):
    """Give text columns and labels as pandas categoricals to declare their order, as ARFF does."""

    most_leaves: int = 10
    smallest_leaf: int = 2
    prune: bool = True
    confidence: float = 0.25
    raising: bool = True
    grouping: bool = True
    top_up: int = 5000
    fine_thresholds: bool = True

    entry = ENTRIES["c45"]
    multiclass = True

    @property
    def imputes(self) -> bool:
        return False

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        return 0.003 + 4e-7 * max(rows, self.top_up) * columns

    def _train(self, matrix: np.ndarray, labels: np.ndarray, seed: int) -> Iterator[Checkpoint]:
        schema = self.schema_
        places = level_places(matrix, schema, labels) if self.grouping else {}
        columns = [replace(c, levels=None) if self.grouping else c for c in schema.columns]
        matrix = placed(matrix, places)
        as_grown = replace(schema, columns=tuple(columns))

        def learnt(grown: Callable[[], Tree], mixed: int = 0) -> Learnt:
            tree = grown()
            if self.prune and self.most_leaves:
                tree = capped(tree, self.most_leaves)
            if mixed:
                tree = recounted(tree, matrix, labels)
            return Learnt(replace(tree, schema=schema, places=places), Growth(mixed))

        mixed = max(self.top_up - len(labels), 0)
        share = len(labels) / (2 * len(labels) + mixed) if mixed else 1.0
        for done, alone in grow_in_steps(matrix, as_grown, labels, self._settings(1.0)):
            yield share * done, partial(learnt, alone)
        if mixed:
            all_rows, all_labels = topped_up(matrix, as_grown, labels, self.top_up, seed)
            settings = self._settings(self.top_up / len(labels))
            for done, helped in grow_in_steps(all_rows, as_grown, all_labels, settings):
                yield share + (1 - share) * done, partial(learnt, helped, mixed)
            plain, smooth = learnt(alone), learnt(helped, mixed)
            yield 1.0, lambda: plain if _is_clearly_better(plain.model, smooth.model) else smooth

    def _settings(self, enlargement: float) -> Settings:
        return Settings(
            confidence=self.confidence,
            smallest_leaf=self.smallest_leaf * enlargement,
            prune=self.prune,
            raising=self.raising,
            resolution=0.0 if self.fine_thresholds else Settings.resolution,
            precedence=tuple(self.declared_order_.tolist()),
            unseen_classes=self.declared_count_ - len(self.declared_order_),
        )


def _is_clearly_better(plain: Any, smooth: Any) -> bool:
    """Whether mixing hid a real pattern: the plain tree saves more errors than chance would.

    Each leaf can save about the square root of its errors by fitting noise.
    """
    plain_errors, smooth_errors = (_errors(tree) for tree in (plain, smooth))
    return smooth_errors - plain_errors > sqrt(plain.size * smooth_errors)


def _errors(tree: Tree) -> float:
    counts = tree.counts[tree.leaf_nodes()]
    return float(counts.sum() - counts.max(axis=1).sum())

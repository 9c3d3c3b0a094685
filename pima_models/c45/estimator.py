"""C4.5 as a scikit-learn classifier."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from typing import Any, NamedTuple

from pima_models.c45.building import OwnTree
from pima_models.c45.entry import ENTRIES
from pima_models.c45.grouping import as_grown, level_places, placed
from pima_models.c45.growing import Settings, capped, grow_in_steps, recounted
from pima_models.c45.mixing import topped_up
from pima_models.c45.model import Levels, Tree
from pima_models.c45.notes import Notes
from pima_models.learning.aim import Rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier


class Growth(NamedTuple):
    mixed_rows: int  # that helped to choose the tests


@dataclass(eq=False, repr=False, kw_only=True)
class C45Classifier(ReadableClassifier[Growth]):
    """Give text columns and labels as pandas categoricals to declare their order, as ARFF does."""

    most_leaves: int = 10
    smallest_leaf: int = 2
    prune: bool = True
    prune_by: str = "risk"
    leaf_share: float = 0.03
    confidence: float = 0.1
    raising: bool = True
    grouping: bool = True
    top_up: int = 0
    fine_thresholds: bool = True
    built: Any = None

    entry, step_name = ENTRIES["c45"], "Depth"
    multiclass = True

    @property
    def imputes(self) -> bool:
        return False

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        return 0.003 + 4e-7 * max(rows, self.top_up) * columns

    def own_tree(self, rows: Rows) -> OwnTree:
        """The tests that were built by hand, or none, on these rows."""
        growing = self._settings(rows), self.most_leaves * self.prune, self.grouping
        return OwnTree(
            self.built or [], self.schema_, rows.matrix, rows.labels, rows.weights, *growing
        )

    def _train(self, rows: Rows, seed: int, notes: Notes | None = None) -> Iterator[Checkpoint]:
        if self.built is not None:
            own = self.own_tree(rows).tree
            yield 1.0, partial(_aimed, replace(own, counts=own.counts / rows.emphasis), rows)
            return
        matrix, labels, schema = rows.matrix, rows.labels, self.schema_
        places = level_places(matrix, schema, labels) if self.grouping else {}
        matrix, cut_schema = placed(matrix, places), as_grown(schema, places)
        by_risk = self.prune_by == "risk"

        def learnt(grown: Callable[[], Tree], mixed: int = 0) -> Learnt:
            tree = grown()
            if self.prune and self.most_leaves:
                tree = capped(tree, self.most_leaves, by_risk, None if mixed else notes)
            if mixed:
                tree = recounted(tree, matrix, labels, by_risk)
            else:  # its counts are to be rows again
                tree = replace(tree, counts=tree.counts / rows.emphasis)
            return _aimed(replace(tree, schema=schema, places=places), rows, mixed)

        mixed = max(self.top_up - len(labels), 0)
        share = len(labels) / (2 * len(labels) + mixed) if mixed else 1.0
        settings = self._settings(rows)
        for done, alone in grow_in_steps(matrix, cut_schema, labels, settings, rows.weights, notes):
            yield share * done, partial(learnt, alone)
        if mixed:
            all_rows, all_labels = topped_up(matrix, cut_schema, labels, self.top_up, seed)
            settings, weights = self._settings(rows, self.top_up / len(labels)), rows.emphasis
            steps = grow_in_steps(all_rows, cut_schema, all_labels, settings, weights[all_labels])
            for done, helped in steps:
                yield share + (1 - share) * done, partial(learnt, helped, mixed)
            plain, smooth = learnt(alone), learnt(helped, mixed)
            yield 1.0, lambda: plain if _is_clearly_better(plain.model, smooth.model) else smooth

    def _settings(self, rows: Rows, enlargement: float = 1.0) -> Settings:
        smallest_leaf = max(self.smallest_leaf, self.leaf_share * rows.weights.sum())
        return Settings(
            confidence=self.confidence,
            smallest_leaf=smallest_leaf * enlargement,
            by_risk=self.prune_by == "risk",
            prune=self.prune,
            raising=self.raising,
            resolution=0.0 if self.fine_thresholds else Settings.resolution,
            precedence=tuple(self.declared_order_.tolist()),
            unseen_classes=self.declared_count_ - len(self.declared_order_),
        )


def _aimed(tree: Tree, rows: Rows, mixed: int = 0) -> Learnt:
    tree = rows.aimed(replace(tree, emphasis=_emphasis(rows)))
    return Learnt(tree, Growth(mixed), Levels(tree))


def _emphasis(rows: Rows) -> tuple[float, ...]:
    """Rounded, so that the printed cut-off is the one that decides."""
    shares = [float(f"{share:.3g}") for share in rows.emphasis / rows.emphasis.sum()]
    return () if rows.aim.kind == "accuracy" else (*shares[:-1], max(1 - sum(shares[:-1]), 1e-6))


def _is_clearly_better(plain: Any, smooth: Any) -> bool:
    """Whether mixing hid a real pattern: the plain tree saves more errors than chance would.

    Each leaf can save about the square root of its errors by fitting noise.
    """
    plain_errors, smooth_errors = (_errors(tree) for tree in (plain, smooth))
    return smooth_errors - plain_errors > sqrt(plain.size * smooth_errors)


def _errors(tree: Tree) -> float:
    counts = tree.counts[tree.leaf_nodes()]
    return float(counts.sum() - counts.max(axis=1).sum())

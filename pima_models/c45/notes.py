"""What growing and pruning weighed, kept only when the steps are asked for."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pima_models.c45.kernels.pruning import weigh_subtrees
from pima_models.c45.model import Tree

MOST_SPLITS, MOST_JUDGEMENTS = 40, 60


class Split(NamedTuple):
    node: int
    figures: np.ndarray  # as `Search.figures`; the gain is negative where there is no test
    scan: np.ndarray  # the chosen column's thresholds, and the gain at each


class Judgement(NamedTuple):
    tree: Tree
    width: np.ndarray  # of its nodes by then: 0 for those that had been cut
    node: int
    reason: str  # estimate, risk, size or useless
    as_leaf: float
    as_tree: float
    outcome: str  # kept, cut or raised
    price: float = 0.0


@dataclass
class Notes:
    splits: list[Split] = field(default_factory=list)
    grown: Tree | None = None  # before anything is cut; the splits' nodes are its own
    judgements: list[Judgement] = field(default_factory=list)

    @property
    def full(self) -> bool:
        return len(self.judgements) >= MOST_JUDGEMENTS

    def cutting_back(self, tree: Tree, losses: np.ndarray, price: float, reason: str) -> None:
        """Each decision of `cut_back`. A test that stays is noted only if kept for risk."""
        width, as_trees = tree.width.copy(), np.empty(len(tree.width))
        weigh_subtrees(tree.first, width, losses, price, as_trees)
        for node in np.flatnonzero(tree.width)[::-1].tolist():
            if (reason == "risk" or not width[node]) and not self.full:
                stood = np.append(tree.width[: node + 1], width[node + 1 :])
                figures = losses[node] + price, as_trees[node], "kept" if width[node] else "cut"
                self.judgements.append(Judgement(tree, stood, node, reason, *figures, price))

"""A decision tree in the data's own units."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pima_models.c45.diagram import draw
from pima_models.c45.grouping import placed
from pima_models.c45.kernels.walking import class_shares
from pima_models.c45.structure import Structure
from pima_models.c45.wording import phrase, rule, text_lines
from pima_models.core.model import Explanation, Part, ReadableModel, odds_of
from pima_models.learning.bins import Condition, cuts_of
from pima_models.rendering.wording import beside

_TIE_MARGIN = 1e-4  # given to the class that wins a tie, so that the scores agree with the verdict


class Tree(Structure, ReadableModel):
    def shares(self, matrix: np.ndarray) -> np.ndarray:
        """Each class's share of the training rows at the leaves that a row reaches."""
        return class_shares(self.routes, placed(matrix, self.places))

    def margins(self, matrix: np.ndarray) -> np.ndarray:
        return self.shares(matrix)[:, 1]

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        return odds_of(self.margins(matrix))

    def with_cutoff(self, cutoff: float) -> Self:
        if cutoff <= 0:  # even a leaf without a case must say positive, so none can be kept
            return replace(self.down_to(0, 1), emphasis=(0, 1))
        return replace(self, emphasis=(cutoff, 1 - cutoff))

    def down_to(self, start: int, end: int) -> Self:
        """The tree down to the level of the nodes from `start` to `end`, which become leaves."""
        return replace(
            self,
            column=self.column[:end],
            threshold=self.threshold[:end],
            width=np.pad(self.width[:start], (0, end - start)),
            counts=self.counts[:end],
        )

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        shares = self.emphasised(self.shares(matrix))
        winners = self._winners(shares)
        overruled = np.flatnonzero(winners != shares.argmax(axis=1))
        shares[overruled] *= 1 - _TIE_MARGIN
        shares[overruled, winners[overruled]] += _TIE_MARGIN
        return shares / shares.sum(axis=1, keepdims=True)

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        return self.probabilities(matrix)[:, 1]

    def describe(self) -> str:
        return "\n".join([*text_lines(self), *filter(None, [self.decision])]) + "\n"

    @property
    def decision(self) -> str:
        """Nothing, where a leaf answers its commonest class."""
        if self.cutoff is None:
            return "Each class's share is weighed by its rarity." if self.emphasis else ""
        positive = self.schema.classes[1]
        return (
            f"A leaf says {positive} if over {100 * self.cutoff:g}% of its rows are of that class."
        )

    def parts(self) -> list[Part]:
        tests = np.flatnonzero(self.width)
        return [Part(phrase(self, self.first[node]), str(node)) for node in tests]

    def cuts(self) -> dict[int, list[float]]:
        tests = zip(self.column[self.width > 0], self.threshold[self.width > 0], strict=True)
        return cuts_of((Condition(int(at), cut, cut) for at, cut in tests), self.schema)

    def table(self, leaves: Sequence[int] | None = None) -> pd.DataFrame:
        nodes = np.array(leaves or self.leaf_nodes())
        verdicts, totals = self.verdicts[nodes], self.totals[nodes]
        return pd.DataFrame(
            {
                "If": [rule(self, node) for node in nodes],
                "Then": [self.schema.classes[verdict] for verdict in verdicts],
                "Training rows": totals.round(2),
                "Wrong": (totals - self.counts[nodes, verdicts]).round(2),
            }
        )

    def explain(self, row: np.ndarray) -> Explanation:
        reached, shares = self.reached(row), self.probabilities(row[None])[0]
        steps = pd.DataFrame(
            [self._step(node, share, row) for node, share in reached.items() if node],
            columns=["Test", "Value", "Share of this row", "Training rows", "Verdict here"],
        )
        ends = [node for node in reached if not self.width[node]]
        verdict = self.schema.classes[shares.argmax()]
        if len(ends) > 1:
            reason = f"Missing values share the row among {len(ends)} leaves, which together give"
        elif len(steps):
            reason = f"{rule(self, ends[0])}: this leaf gives"
        else:
            reason = "The tree is a single leaf, which gives"
        if self.cutoff is not None:
            share = beside(100 * self.margins(row[None])[0], 100 * self.cutoff, 0)
            against = f"against a cut-off of {100 * self.cutoff:g}%"
            positive = self.schema.classes[1]
            return Explanation(f"{reason} {share}% for {positive}, {against}: {verdict}.", steps)
        share = beside(100 * self.shares(row[None])[0, shares.argmax()], 50, 0)
        return Explanation(f"{reason} {share}% for {verdict}.", steps)

    def diagram(
        self,
        row: np.ndarray | None = None,
        boxes: int = 31,
        top: int = 0,
        branch: Callable[[int], str] | None = None,
    ) -> str:
        """The tree below `top`, folded so that about `boxes` show, and those on the row's path.

        `branch` gives other words for the branch that leads to a node.
        """
        return draw(self, {} if row is None else self.reached(row), boxes, top, branch)

    def _step(self, node: int, share: float, row: np.ndarray) -> tuple[str, str, float, float, str]:
        position = self.column[self.parent[node]]
        value = self.schema.columns[position].show(row[position])
        commonest = self.schema.classes[self.verdicts[node]]
        return phrase(self, node), value, share, round(self.totals[node], 2), commonest


class Levels(Sequence[tuple[int, Tree]]):
    """A tree down to each depth, built when it is asked for."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.starts = tree, [0, 1]  # where each level's nodes start
        while self.starts[-1] < len(tree.width):
            self.starts.append(1 + int(tree.width[: self.starts[-1]].sum()))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, place: Any) -> Any:
        depth = range(len(self))[place]
        return depth, self.tree.down_to(*self.starts[depth : depth + 2])

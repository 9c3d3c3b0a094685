"""A decision tree in the data's own units."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pima_models.c45.diagram import draw
from pima_models.c45.grouping import placed
from pima_models.c45.kernels.walking import class_shares
from pima_models.c45.structure import Structure
from pima_models.c45.wording import phrase, rule, text_lines
from pima_models.core.model import Explanation, ReadableModel
from pima_models.rendering.wording import beside

_TIE_MARGIN = 1e-4  # given to the class that wins a tie, so that the scores agree with the verdict


class Tree(Structure, ReadableModel):
    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        shares = class_shares(self.routes, placed(matrix, self.places))
        winners = self._winners(shares)
        overruled = np.flatnonzero(winners != shares.argmax(axis=1))
        shares[overruled] *= 1 - _TIE_MARGIN
        shares[overruled, winners[overruled]] += _TIE_MARGIN
        return shares / shares.sum(axis=1, keepdims=True)

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        return self.probabilities(matrix)[:, 1]

    def measure(self, matrix: np.ndarray, labels: np.ndarray) -> float:
        return float(np.mean(self.probabilities(matrix).argmax(axis=1) == labels))

    def describe(self) -> str:
        return "\n".join(text_lines(self)) + "\n"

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
            columns=["Test", "Value", "Share of this row", "Training rows", "Commonest class"],
        )
        ends = [node for node in reached if not self.width[node]]
        verdict = self.schema.classes[shares.argmax()]
        if len(ends) > 1:
            reason = f"Missing values share the row among {len(ends)} leaves, which together give"
        elif len(steps):
            reason = f"{rule(self, ends[0])}: this leaf gives"
        else:
            reason = "The tree is a single leaf, which gives"
        share = beside(100 * shares.max(), 50, 0)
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

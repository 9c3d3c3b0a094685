"""A decision tree as arrays, and the way of rows through it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pima_models.c45.grouping import placed
from pima_models.c45.kernels.cases import SMALL
from pima_models.c45.kernels.walking import Routes, class_shares, node_counts, visits
from pima_models.core.schema import Schema


class Condition(NamedTuple):
    column: int
    test: Literal["<=", ">", "="]
    value: float  # a threshold, or the position of a level


class Leaf(NamedTuple):
    conditions: tuple[Condition, ...]  # from the root down
    verdict: int  # a position in `schema.classes`
    counts: np.ndarray  # training rows of each class; all zero for a level that none took


@dataclass(frozen=True, eq=False)
class Structure:
    """Nodes stand level by level, the root first, so that siblings are neighbours."""

    schema: Schema
    column: np.ndarray
    threshold: np.ndarray  # NaN where there is a branch for each level
    width: np.ndarray  # the number of children: 0 for a leaf
    counts: np.ndarray  # the training rows of each class that reach the node
    slack: float = 0.0  # a value this little above a threshold counts as on it
    precedence: tuple[int, ...] = ()  # the classes in the order that wins ties, if not their own
    # Text columns that are cut by thresholds, each with its levels' places along a line.
    places: dict[int, np.ndarray] = field(default_factory=dict)
    emphasis: tuple[float, ...] = ()  # what each class's share is multiplied by to pick a verdict

    @property
    def cutoff(self) -> float | None:
        """With two classes, the positive share above which a leaf says so, if not one half."""
        return round(self.emphasis[0], 9) if len(self.emphasis) == 2 else None

    def emphasised(self, shares: np.ndarray) -> np.ndarray:
        scaled = shares * (self.emphasis or 1.0)
        return scaled / scaled.sum(axis=1, keepdims=True)

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.width == 0))

    @cached_property
    def parent(self) -> np.ndarray:
        """The root is its own parent."""
        return np.append(0, np.repeat(np.arange(len(self.width)), self.width))

    @cached_property
    def first(self) -> np.ndarray:
        """Each node's first child."""
        return 1 + self.width.cumsum() - self.width

    @cached_property
    def totals(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @cached_property
    def routes(self) -> Routes:
        # A leaf that no training row reached answers as its parent would.
        source = np.where(self.totals > SMALL, np.arange(len(self.width)), self.parent)
        shares = self.counts[source] / self.totals[source, None]
        fraction = self.totals / self.totals[self.parent]
        return Routes(
            self.column, self.threshold, self.slack, self.first, self.width, fraction, shares
        )

    @cached_property
    def verdicts(self) -> np.ndarray:
        """The class that each node would answer as a leaf."""
        return self._winners(self.emphasised(self.routes.shares))

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.width[node])

    def condition(self, node: int) -> Condition:
        """The test that leads from the node's parent to it."""
        parent = self.parent[node]
        column, branch = int(self.column[parent]), node - self.first[parent]
        if np.isnan(self.threshold[parent]):
            return Condition(column, "=", int(branch))
        return Condition(column, ">" if branch else "<=", float(self.threshold[parent]))

    def path(self, node: int) -> list[int]:
        """The nodes from just below the root down to this one."""
        nodes = []
        while node:
            nodes.append(node)
            node = self.parent[node]
        return nodes[::-1]

    def depth_first(self) -> Iterator[tuple[int, int]]:
        """Each node and its depth, in the order of the text."""
        pending = [(0, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            if self.width[node]:
                pending += [(child, depth + 1) for child in reversed(self.children(node))]

    def leaf_nodes(self) -> list[int]:
        return [node for node, _ in self.depth_first() if not self.width[node]]

    def leaves(self) -> list[Leaf]:
        verdicts = self.verdicts.tolist()
        return [
            Leaf(tuple(map(self.condition, self.path(node))), verdicts[node], self.counts[node])
            for node in self.leaf_nodes()
        ]

    def counts_of(self, matrix: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Like `counts`, for any rows."""
        return node_counts(self.routes, placed(matrix, self.places), labels.astype(np.int64))

    def arriving(self, matrix: np.ndarray, leaf: int) -> np.ndarray:
        """The share of each row that ends at a leaf."""
        marks = np.zeros((len(self.width), 1))
        marks[leaf] = 1
        return class_shares(self.routes._replace(shares=marks), placed(matrix, self.places))[:, 0]

    def reached(self, row: np.ndarray) -> dict[int, float]:
        """The nodes that a row passes, each with the share of the row that comes that way."""
        nodes, weights = visits(self.routes, placed(row[None], self.places)[0])
        return dict(zip(nodes.tolist(), weights.tolist(), strict=True))

    def _winners(self, shares: np.ndarray) -> np.ndarray:
        order = np.array(self.precedence or range(shares.shape[1]))
        return order[(shares[:, order] > shares.max(axis=1, keepdims=True) - 1e-9).argmax(axis=1)]

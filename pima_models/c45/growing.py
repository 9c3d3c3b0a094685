"""Growing and pruning a tree, a batch of nodes at a time so that the work can be stopped."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import log
from statistics import NormalDist

import numpy as np
from scipy.special import xlogy

from pima_models.c45.kernels.cases import SMALL, Batch, Nodes, Ranked, count_classes, divide
from pima_models.c45.kernels.pruning import Pruning, cut_back, estimated_errors, judge, reachable
from pima_models.c45.kernels.splitting import Search, choose_tests
from pima_models.c45.kernels.tally import Tally
from pima_models.c45.model import Tree
from pima_models.c45.notes import MOST_SPLITS, Judgement, Notes, Split
from pima_models.core.errors import InputError
from pima_models.core.schema import Schema

_BATCH_CELLS = 4_000_000  # cases times columns: a few hundredths of a second
_MOST_CASES = 60_000_000  # held at once, at 12 bytes each
_MOST_COUNTS = 16_000_000  # nodes times classes
_MANY_LEVELS = 0.3  # of the rows: such a column's gain would inflate the average
_GROWING = 0.7  # its share of the work
_PRICE_STEP = 1e-3


@dataclass(frozen=True)
class Settings:
    """The defaults are J48's."""

    confidence: float = 0.25
    smallest_leaf: float = 2
    prune: bool = True
    raising: bool = True
    by_risk: bool = False  # a test may stay for the risks that it parts, though no verdict changes
    resolution: float = 1e-5
    precedence: tuple[int, ...] = ()  # the classes in the order that wins ties, if not their own
    unseen_classes: int = 0  # declared, but absent from the schema

    @property
    def slack(self) -> float:
        return SMALL if self.resolution else 0.0


def grow_tree(
    matrix: np.ndarray,
    schema: Schema,
    labels: np.ndarray,
    settings: Settings | None = None,
    weights: np.ndarray | None = None,
) -> Tree:
    """The tree for rows encoded by `schema`, NaN for missing, and positions in its classes."""
    steps = grow_in_steps(matrix, schema, labels, settings or Settings(), weights)
    return deque(steps, maxlen=1)[0][1]()


def grow_in_steps(
    matrix: np.ndarray,
    schema: Schema,
    labels: np.ndarray,
    settings: Settings,
    weights: np.ndarray | None = None,
    notes: Notes | None = None,
) -> Iterator[tuple[float, Callable[[], Tree]]]:
    """The share of the work that is done, and a function that gives the tree as it stands."""
    weights = np.ones(len(labels)) if weights is None else weights
    builder = _Builder(matrix, schema, labels, settings, weights, notes)
    for done in builder.grow():
        yield _GROWING * done, builder.tree
    if settings.prune and settings.by_risk:
        builder.cut_back(-log(settings.confidence), "risk")
    elif settings.prune:
        for done in builder.prune():
            yield _GROWING + (1 - _GROWING) * done, builder.tree
    yield 1.0, builder.tree


def weigh_inputs(
    matrix: np.ndarray, schema: Schema, labels: np.ndarray, settings: Settings, weights: np.ndarray
) -> np.ndarray:
    """What is weighed in choosing the first test of these rows, as in `Search.figures`."""
    builder = _Builder(matrix, schema, labels, settings, weights)
    return builder.figures(builder.root, Tally.room_for(builder.rows))


class _Builder:
    def __init__(
        self,
        matrix: np.ndarray,
        schema: Schema,
        labels: np.ndarray,
        settings: Settings,
        weights: np.ndarray,
        notes: Notes | None = None,
    ) -> None:
        self.table, self.schema = Ranked.of(matrix, schema, labels), schema
        self.settings, self.notes = settings, notes
        self.root, self.rows = Batch.root(weights), len(labels)
        self.nodes, self.size = Nodes.blank(256, len(schema.classes)), 1
        count_classes(self.table.labels, self.root, self.nodes.counts)

    def grow(self) -> Iterator[float]:
        search, tally = self._search(), Tally.room_for(self.rows)
        pending = [self.root]
        while pending:
            batch = pending.pop()
            if self._too_large(batch):
                pending += batch.halves()
                continue
            choose_tests(self.table, search, self.nodes, batch, tally)
            if self.notes:
                self._note_splits(self.notes, search, batch, tally)
            if self._add_children(batch.nodes):
                pending.append(self._divide(batch, pending))
            waiting = sum(batch.weights.sum() for batch in pending)
            yield max(0.0, 1 - waiting / self.nodes.counts[0].sum())
        if self.notes:
            self.notes.grown, places = self.tree(), self._places()
            self.notes.splits = sorted(s._replace(node=places[s.node]) for s in self.notes.splits)
        self.cut_back(0.0, "useless")

    def figures(self, one: Batch, tally: Tally) -> np.ndarray:
        figures = np.full((len(self.table.codes), 4), -1.0)
        choose_tests(self.table, self._search()._replace(figures=figures), self.nodes, one, tally)
        return figures

    def _note_splits(self, notes: Notes, search: Search, batch: Batch, tally: Tally) -> None:
        """Choose each node's test once more, and then its threshold, with the figures kept."""
        table, nodes = self.table, self.nodes
        for i in np.flatnonzero(nodes.width[batch.nodes])[: MOST_SPLITS - len(notes.splits)]:
            node, one = int(batch.nodes[i]), batch.part(i, i + 1)
            figures, column = self.figures(one, tally), nodes.column[node]
            values = table.values[table.offsets[column] : table.offsets[column + 1]]
            alone = search._replace(tried=np.array([column]), scan=np.full(len(values), np.nan))
            choose_tests(table, alone, nodes, one, tally)
            scan = np.array([values, alone.scan])
            notes.splits.append(Split(node, figures, scan[:, ~np.isnan(alone.scan)]))

    def _places(self) -> dict[int, int]:
        """Where each node stands in `tree`."""
        kept = reachable(self.nodes.first, self.nodes.width)
        return {node: place for place, node in enumerate(kept.tolist())}

    def _judge(self, pruning: Pruning, batch: Batch, estimates: np.ndarray) -> np.ndarray:
        nodes, notes = self.nodes, self.notes
        judging = partial(judge, self.table, pruning, nodes, batch, estimates, _MOST_CASES // 4)
        if not notes or notes.full:
            return judging()
        tree, places = self.tree(), self._places()
        below = [estimates[nodes.first[n] :][: nodes.width[n]].sum() for n in batch.nodes]
        raised = judging()
        for node, as_tree, replaced in zip(batch.nodes.tolist(), below, raised, strict=True):
            if tree.width[places[node]] and not notes.full:
                outcome = "raised" if replaced else "kept" if nodes.width[node] else "cut"
                figures = estimated_errors(nodes.counts[node], pruning), as_tree, outcome
                notes.judgements.append(
                    Judgement(tree, tree.width, places[node], "estimate", *figures)
                )
        return raised

    def cut_back(self, price: float, reason: str) -> None:
        if self.notes:
            tree = self.tree()
            self.notes.cutting_back(
                tree, _losses(tree.counts, self.settings.by_risk), price, reason
            )
        losses = _losses(self.nodes.counts[: self.size], self.settings.by_risk)
        cut_back(self.nodes.first, self.nodes.width[: self.size], losses, price)

    def prune(self) -> Iterator[float]:
        """Children are pruned before their parent; a raised subtree is pruned again."""
        confidence = self.settings.confidence
        pruning = Pruning(confidence, NormalDist().inv_cdf(1 - confidence), self.settings.raising)
        estimates, judged = np.zeros(self.size), 0
        pending = [(self.root, False)]
        while pending:
            batch, ready = pending.pop()
            if ready:
                raised = self._judge(pruning, batch, estimates)
                if raised.any():
                    pending.append((batch.only(raised), False))
                judged += len(batch.nodes)
                yield judged / (judged + self.size)
            elif self._too_large(batch):
                pending += [(half, False) for half in batch.halves()]
            else:
                pending.append((batch, True))
                if self.nodes.width[batch.nodes].any():
                    pending.append((self._divide(batch, [held for held, _ in pending]), False))

    def tree(self) -> Tree:
        kept = reachable(self.nodes.first, self.nodes.width)
        column, threshold, _, _, width, counts = (part[kept] for part in self.nodes)
        slack, precedence = self.settings.slack, self.settings.precedence
        return Tree(self.schema, column, threshold, width, counts, slack, precedence)

    def _search(self) -> Search:
        settings, levels = self.settings, np.diff(self.table.offsets) - 1
        many = self.table.text & (levels > _MANY_LEVELS * self.rows - SMALL)
        return Search(
            smallest_leaf=float(settings.smallest_leaf),
            resolution=float(settings.resolution),
            slack=settings.slack,
            side_share=0.1 / (len(self.schema.classes) + settings.unseen_classes),
            tried=np.flatnonzero(levels > 1),
            averaged=~many | many.all(),
        )

    def _too_large(self, batch: Batch) -> bool:
        return len(batch.nodes) > 1 and len(batch.rows) * len(self.table.codes) > _BATCH_CELLS

    def _add_children(self, parents: np.ndarray) -> int:
        widths, classes = self.nodes.width[parents], len(self.schema.classes)
        ends = self.size + widths.cumsum()
        if ends[-1] * classes > _MOST_COUNTS:
            raise _too_big(f"{_MOST_COUNTS // classes:,} nodes")
        if ends[-1] > len(self.nodes.width):
            roomier = Nodes.blank(2 * ends[-1], classes)
            for old, new in zip(self.nodes, roomier, strict=True):
                new[: self.size] = old[: self.size]
            self.nodes = roomier
        self.nodes.first[parents] = ends - widths
        added, self.size = ends[-1] - self.size, int(ends[-1])
        return added

    def _divide(self, batch: Batch, held: list[Batch]) -> Batch:
        room = _MOST_CASES - sum(len(other.rows) for other in held)
        children = divide(self.table.codes, self.nodes, batch, room)
        if not len(children.nodes):
            raise _too_big(f"{_MOST_CASES:,} rows and fractions of rows in memory")
        count_classes(self.table.labels, children, self.nodes.counts)
        return children


def _too_big(limit: str) -> InputError:
    return InputError(
        f"The tree would pass the limit of {limit}. Raise the smallest leaf, fill in the missing "
        "cells, or leave out text columns with very many values."
    )


def _losses(counts: np.ndarray, by_risk: bool) -> np.ndarray:
    """Each node's errors as a leaf, or else its entropy times its rows."""
    return entropies(counts) if by_risk else counts.sum(axis=1) - counts.max(axis=1)


def entropies(counts: np.ndarray) -> np.ndarray:
    """For each line of counts by class, the entropy in nats times the rows."""
    totals = counts.sum(axis=1)
    return xlogy(totals, totals) - xlogy(counts, counts).sum(axis=1)


def capped(tree: Tree, most_leaves: int, by_risk: bool = False, notes: Notes | None = None) -> Tree:
    """Cost-complexity pruning, at the lowest price for a leaf that leaves few enough."""
    losses = _losses(tree.counts, by_risk)
    low, high = 0.0, losses[0] if tree.size > most_leaves else 0.0
    while high - low > _PRICE_STEP:
        price = (low + high) / 2
        if cut_back(tree.first, tree.width.copy(), losses, price) > most_leaves:
            low = price
        else:
            high = price
    if notes and high:
        notes.cutting_back(tree, losses, high, "size")
    return _at_price(tree, high, by_risk)


def recounted(tree: Tree, matrix: np.ndarray, labels: np.ndarray, by_risk: bool) -> Tree:
    """The tree with these rows' counts, and without the tests that do nothing for them."""
    return _at_price(replace(tree, counts=tree.counts_of(matrix, labels)), 0.0, by_risk)


def _at_price(tree: Tree, price: float, by_risk: bool) -> Tree:
    first, width = tree.first, tree.width.copy()
    cut_back(first, width, _losses(tree.counts, by_risk), price)
    kept = reachable(first, width)
    return replace(
        tree,
        column=tree.column[kept],
        threshold=tree.threshold[kept],
        width=width[kept],
        counts=tree.counts[kept],
    )

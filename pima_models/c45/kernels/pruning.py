"""Error-based pruning with subtree raising (Quinlan 1993, chapter 4)."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from pima_models.c45.kernels.cases import SMALL, Batch, Nodes, Ranked, divide, total_and_errors
from pima_models.core.compiling import kernel, loop_kernel

_NO_BETTER = 1e-3  # training errors that a subtree must save
_SIMPLER_BY = 0.1 + SMALL  # estimated errors that the simpler tree may add


class Pruning(NamedTuple):
    confidence: float
    deviations: float  # the normal deviate with `confidence` above it
    raising: bool


def cut_back(first: np.ndarray, width: np.ndarray, losses: np.ndarray, price: float) -> int:
    """Make a leaf of each subtree whose added leaves save no more than `price` of loss apiece.

    The cuts are made in `width`, and the number of leaves left is returned.
    """
    return weigh_subtrees(first, width, losses, price, np.empty(len(width)))


@kernel
def weigh_subtrees(
    first: np.ndarray, width: np.ndarray, losses: np.ndarray, price: float, as_trees: np.ndarray
) -> int:
    """`cut_back`, which leaves in `as_trees` what each node's leaves cost when its turn came."""
    costs, leaves = np.zeros(len(width)), np.zeros(len(width), np.int64)
    for node in range(len(width) - 1, -1, -1):
        as_leaf = losses[node] + price
        for child in range(first[node], first[node] + width[node]):
            costs[node] += costs[child]
            leaves[node] += leaves[child]
        as_trees[node] = costs[node]
        if width[node] == 0:
            costs[node] = as_leaf
        if costs[node] >= as_leaf - _NO_BETTER:
            costs[node], leaves[node], width[node] = min(costs[node], as_leaf), 1, 0
    return leaves[0]


@loop_kernel
def estimated_errors(counts: np.ndarray, pruning: Pruning) -> float:
    """The upper confidence limit of a leaf's errors."""
    total, errors = total_and_errors(counts)
    if total < SMALL:
        return 0.0
    # The normal approximation fails below one error: draw a line from the exact limit for none.
    at_least_one = max(errors, 1.0)
    limit = max(total, at_least_one)
    if at_least_one + 0.5 < total:
        rate, spread = (at_least_one + 0.5) / total, pruning.deviations**2 / total
        reach = sqrt(spread * rate * (1 - rate) + spread**2 / 4)
        limit = total * (rate + spread / 2 + reach) / (1 + spread)
    if errors >= 1:
        return limit
    for_none = total * (1 - pruning.confidence ** (1 / total))
    return for_none + errors * (limit - for_none)


@kernel
def judge(
    table: Ranked, pruning: Pruning, tree: Nodes, batch: Batch, estimates: np.ndarray, room: int
) -> np.ndarray:
    """Keep, cut or replace each node, whose children are pruned. Say which were replaced."""
    raised = np.zeros(len(batch.nodes), np.bool_)
    for i, node in enumerate(batch.nodes):
        as_leaf = estimates[node] = estimated_errors(tree.counts[node], pruning)
        if tree.width[node] == 0:
            continue
        as_tree, largest, most = 0.0, 0, 0.0
        for child in range(tree.first[node], tree.first[node] + tree.width[node]):
            as_tree += estimates[child]
            weight = total_and_errors(tree.counts[child])[0]
            if weight > most - SMALL:
                largest, most = child, weight
        as_branch = inf
        if pruning.raising and tree.width[largest]:
            cases = slice(batch.starts[i], batch.starts[i + 1])
            starts = np.zeros(2, np.int64)
            starts[1] = batch.starts[i + 1] - batch.starts[i]
            sent = Batch(np.full(1, largest), starts, batch.rows[cases], batch.weights[cases])
            as_branch = _errors_below(table, pruning, tree, sent, as_tree + _SIMPLER_BY, room)
        if as_leaf < min(as_tree, as_branch) + _SIMPLER_BY:
            tree.width[node] = 0
        elif as_branch < as_tree + _SIMPLER_BY:
            tree.column[node], tree.cut[node] = tree.column[largest], tree.cut[largest]
            tree.threshold[node] = tree.threshold[largest]
            tree.first[node], tree.width[node] = tree.first[largest], tree.width[largest]
            raised[i] = True
        else:
            estimates[node] = as_tree
    return raised


@kernel
def _errors_below(
    table: Ranked, pruning: Pruning, tree: Nodes, batch: Batch, enough: float, room: int
) -> float:
    """The estimated errors of a subtree if it had these cases; infinite once past `enough`."""
    errors, counts = 0.0, np.zeros(tree.counts.shape[1])
    while errors < enough:
        batch, inner = divide(table.codes, tree, batch, room), False
        if len(batch.nodes) == 0:
            break
        for i, node in enumerate(batch.nodes):
            if tree.width[node]:
                inner = True
                continue
            for label in range(len(counts)):
                counts[label] = 0.0
            for case in range(batch.starts[i], batch.starts[i + 1]):
                counts[table.labels[batch.rows[case]]] += batch.weights[case]
            errors += estimated_errors(counts, pruning)
        if not inner:
            return errors
    return inf


@kernel
def reachable(first: np.ndarray, width: np.ndarray) -> np.ndarray:
    """The nodes that pruning has left in the tree, level by level."""
    order, size, done = np.zeros(len(first), np.int64), 1, 0
    while done < size:
        for branch in range(width[order[done]]):
            order[size] = first[order[done]] + branch
            size += 1
        done += 1
    return order[:size]

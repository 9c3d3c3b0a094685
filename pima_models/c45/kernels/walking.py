"""Sending rows down a finished tree. At a missing value a row takes every branch, in shares."""

from math import isnan
from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, kernel


class Routes(NamedTuple):
    column: np.ndarray
    threshold: np.ndarray  # NaN where there is a branch for each level
    slack: float  # a value this little above a threshold counts as on it
    first: np.ndarray  # child
    width: np.ndarray
    fraction: np.ndarray  # of the parent's training rows
    shares: np.ndarray  # of each class


@inner_kernel
def _walk(routes: Routes, row: np.ndarray, nodes: np.ndarray, weights: np.ndarray) -> int:
    """List the nodes that the row reaches and its weight at each; return how many they are."""
    nodes[0], weights[0], size, done = 0, 1.0, 1, 0
    while done < size:
        node, weight = nodes[done], weights[done]
        done += 1
        if routes.width[node] == 0:
            continue
        value, first = row[routes.column[node]], routes.first[node]
        if not isnan(value):
            above = value - routes.threshold[node]
            nodes[size] = first + (int(value) if isnan(above) else int(0 < above >= routes.slack))
            weights[size] = weight
            size += 1
            continue
        for child in range(first, first + routes.width[node]):
            if routes.fraction[child] > 0:
                nodes[size], weights[size] = child, weight * routes.fraction[child]
                size += 1
    return size


@kernel
def visits(routes: Routes, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nodes, weights = np.zeros(len(routes.width), np.int64), np.zeros(len(routes.width))
    size = _walk(routes, row, nodes, weights)
    return nodes[:size], weights[:size]


@kernel
def class_shares(routes: Routes, matrix: np.ndarray) -> np.ndarray:
    nodes, weights = np.zeros(len(routes.width), np.int64), np.zeros(len(routes.width))
    shares = np.zeros((len(matrix), routes.shares.shape[1]))
    for row in range(len(matrix)):
        for visit in range(_walk(routes, matrix[row], nodes, weights)):
            if routes.width[nodes[visit]] == 0:
                for label in range(shares.shape[1]):
                    shares[row, label] += weights[visit] * routes.shares[nodes[visit], label]
    return shares


@kernel
def node_counts(routes: Routes, matrix: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How much of each class reaches each node."""
    nodes, weights = np.zeros(len(routes.width), np.int64), np.zeros(len(routes.width))
    counts = np.zeros(routes.shares.shape)
    for row in range(len(matrix)):
        for visit in range(_walk(routes, matrix[row], nodes, weights)):
            counts[nodes[visit], labels[row]] += weights[visit]
    return counts

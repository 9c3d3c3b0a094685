"""Each kernel against a slow, obvious version."""

from math import log2

import numpy as np
import pytest
from numba import njit
from scipy.stats import entropy, norm

from pima_models import InputError
from pima_models.c45 import growing
from pima_models.c45.growing import Settings, capped, grow_tree
from pima_models.c45.kernels.pruning import Pruning, estimated_errors
from pima_models.c45.kernels.tally import Tally, fill
from pima_models.core.schema import Column, Schema

SCHEMA = Schema((Column("a", 0), Column("b", 0), Column("c", 0, tuple("wxyz"))), tuple("pqr"))
each_seed = pytest.mark.parametrize("seed", range(8))


def sample(seed, rows=200, missing=0.15):
    rng = np.random.default_rng(seed)
    matrix = np.column_stack([rng.normal(size=(rows, 2)).round(1), rng.integers(0, 3, rows)])
    labels = np.digitize(matrix @ rng.normal(size=3) + rng.normal(size=rows), [-0.5, 0.5])
    return np.where(rng.random(matrix.shape) < missing, np.nan, matrix), labels


def gain_and_ratio(branches, labels, known, cost=0.0):
    def bits(part):
        return len(part) * entropy(np.bincount(part), base=2)

    parts = [labels[known & (branches == each)] for each in np.unique(branches[known])]
    gain = (bits(labels[known]) - sum(map(bits, parts)) - cost) / len(labels)
    return gain, gain / entropy([*map(len, parts), (~known).sum()], base=2)


def slow_root(matrix, labels):
    tests, known = [], ~np.isnan(matrix.T)
    for column in (0, 1):
        cells, has = matrix[:, column], known[column]
        least = 0.1 * has.sum() / 3
        cuts = [v for v in np.unique(cells[has]) if min(sum(cells <= v), sum(cells > v)) >= least]
        found = [(*gain_and_ratio(cells > v, labels, has, log2(len(cuts))), v) for v in cuts]
        gain, ratio, cut = max(found)
        tests += [(ratio, gain, column, cut)] * bool(gain > 0)
    tests.append((*gain_and_ratio(matrix[:, 2], labels, known[2])[::-1], 2, np.nan))
    average = np.mean([gain for _, gain, _, _ in tests])
    return max(test for test in tests if test[1] >= average - 1e-3)[2:]


def slow_shares(tree, row, node=0):
    if not tree.width[node]:
        counts = tree.counts[node if tree.totals[node] else tree.parent[node]]
        return counts / counts.sum()
    value, children = row[tree.column[node]], tree.children(node)
    if np.isnan(value):
        weighted = (tree.totals[child] * slow_shares(tree, row, child) for child in children)
        return sum(weighted) / tree.totals[node]
    branch = value if np.isnan(tree.threshold[node]) else value > tree.threshold[node]
    return slow_shares(tree, row, children[int(branch)])


def fewest_errors(tree, node=0):
    """For each number of leaves, the fewest errors of any way to cut the subtree back."""
    best = {0: 0.0} if tree.width[node] else {}
    for child in tree.children(node):
        joined = {}
        for more, added in fewest_errors(tree, child).items():
            for leaves, errors in best.items():
                joined[leaves + more] = min(errors + added, joined.get(leaves + more, np.inf))
        best = joined
    return best | {1: tree.totals[node] - tree.counts[node].max()}


@pytest.mark.parametrize(("span", "cases"), [(5, 300), (200, 40), (100_000, 3000)])
def test_a_tally_is_sorted_and_loses_no_weight(span, cases):
    rng = np.random.default_rng(span)
    codes, rows = rng.integers(0, span, 5000, np.int32), rng.integers(0, 5000, cases, np.int32)
    labels, weights, tally = (
        rng.integers(0, 3, cases, np.int32),
        rng.random(cases),
        Tally.room_for(cases),
    )
    size = njit(lambda *given: fill(*given))(tally, codes, span, 3, rows, labels, weights)
    assert (np.diff(tally.codes[:size]) >= 0).all()
    np.testing.assert_allclose(
        np.bincount(tally.codes[:size] * 3 + tally.labels[:size], tally.weights[:size]),
        np.bincount(codes[rows] * 3 + labels, weights),
    )


@each_seed
def test_the_root_has_the_best_ratio_of_the_tests_with_average_gain(seed):
    matrix, labels = sample(seed)
    tree = grow_tree(matrix, SCHEMA, labels, Settings(prune=False))
    np.testing.assert_equal((tree.column[0], tree.threshold[0]), slow_root(matrix, labels))


@each_seed
def test_rows_are_shared_out_alike_in_training_and_in_use(seed):
    matrix, labels = sample(seed)
    tree, unseen = grow_tree(matrix, SCHEMA, labels), sample(seed + 100, missing=0.3)[0]
    np.testing.assert_allclose(tree.counts_of(matrix, labels), tree.counts, atol=1e-6)
    expected = [slow_shares(tree, row) for row in unseen]
    np.testing.assert_allclose(tree.probabilities(unseen), expected, atol=2e-4)
    np.testing.assert_allclose(sum(tree.arriving(unseen, leaf) for leaf in tree.leaf_nodes()), 1)


def test_estimated_errors_are_upper_confidence_limits():
    pruning = Pruning(0.25, norm.isf(0.25), True)
    none_wrong = estimated_errors(np.array([6.0, 0.0]), pruning) / 6
    assert (1 - none_wrong) ** 6 == pytest.approx(0.25)
    rate = estimated_errors(np.array([30.0, 10.0]), pruning) / 40
    assert norm.cdf(10.5, 40 * rate, np.sqrt(40 * rate * (1 - rate))) == pytest.approx(0.25)


@each_seed
def test_a_capped_tree_is_the_best_of_its_size(seed):
    matrix, labels = sample(seed)
    tree = grow_tree(matrix, SCHEMA, labels, Settings(prune=False))
    for most in (1, 4, 9, 1000):
        small = capped(tree, most)
        errors = (small.totals - small.counts.max(axis=1))[small.width == 0].sum()
        assert small.size <= most
        assert errors == pytest.approx(fewest_errors(tree)[small.size], abs=0.01)
    assert small.size == tree.size


@each_seed
def test_the_size_of_a_batch_changes_nothing(seed, monkeypatch):
    matrix, labels = sample(seed, 600)
    expected = grow_tree(matrix, SCHEMA, labels).describe()
    monkeypatch.setattr(growing, "_BATCH_CELLS", 1)
    assert grow_tree(matrix, SCHEMA, labels).describe() == expected


@pytest.mark.parametrize("limit", ["_MOST_CASES", "_MOST_COUNTS"])
def test_a_tree_too_large_for_memory_is_refused(limit, monkeypatch):
    matrix, labels = sample(0)
    monkeypatch.setattr(growing, limit, 20)
    with pytest.raises(InputError, match="Raise the smallest leaf"):
        grow_tree(matrix, SCHEMA, labels)

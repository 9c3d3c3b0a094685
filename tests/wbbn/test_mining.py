"""The miner and its rules, against brute force and against mlxtend."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pima_models.learning.kernels.merging import distinct_rows
from pima_models.wbbn import mining
from pima_models.wbbn.mining import Miner, Records
from pima_models.wbbn.rules import class_rules, partial_rules

SEEDS = range(6)


class Case:
    """Random binned rows, mined. A set is a frozenset of (column, bin)."""

    def __init__(self, seed, support=0.04, weighted=True):
        random = np.random.default_rng(seed)
        rows = random.integers(40, 260)
        self.codes = random.integers(0, [2, 3, 4, 2, 3], (rows, 5))
        self.codes[:, 3] = np.where(random.random(rows) < 0.8, self.codes[:, 0], self.codes[:, 3])
        self.labels = (self.codes[:, :2].sum(axis=1) + random.normal(size=rows) > 2).astype(int)
        weights = random.uniform(0.05, 1, rows) if weighted else np.ones(rows)
        self.shares = weights / weights.sum()
        self.records = Records.of(self.codes, self.labels, weights)
        self.levels = Miner(self.records, support, 5).mine()

    def named(self, members):
        return frozenset(tuple(self.records.conditions[i, :2].tolist()) for i in members if i >= 0)

    def mined(self):
        return {
            self.named(members): support
            for level in self.levels
            for members, support in zip(level.sets, level.support, strict=True)
        }

    def support(self, pairs, label=None):
        met = [self.codes[:, column] == code for column, code in pairs]
        return self.shares[np.all(met + [self.labels == label] * (label is not None), 0)].sum()

    def frequent(self, support=0.04):
        every = {
            frozenset(pairs)
            for row in self.codes.tolist()
            for length in range(1, 6)
            for pairs in combinations(enumerate(row), length)
        }
        return sorted((pairs for pairs in every if self.support(pairs) >= support), key=len)

    def surviving(self, confidence):
        """As the pseudocode has it, where a rule may conclude several conditions at once."""
        alive = set()
        for pairs in self.frequent():
            parts = [part for k in range(1, len(pairs)) for part in combinations(pairs, k)]
            confident = any(self.support(pairs) / self.support(p) >= confidence for p in parts)
            if confident and (len(pairs) == 2 or any(pairs - {one} in alive for one in pairs)):
                alive.add(pairs)
        return alive

    def measures(self, rules, conclusion):
        found = zip(
            rules.sets, rules.then, rules.support, rules.confidence, rules.lift, strict=True
        )
        return {(self.named(members), conclusion(then)): rest for members, then, *rest in found}


def assert_same(found, expected):
    assert found.keys() == expected.keys() and found
    np.testing.assert_allclose([found[key] for key in expected], list(expected.values()), 0, 1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_frequent_sets_are_those_of_brute_force(seed):
    case = Case(seed)
    expected = {
        pairs: [case.support(pairs, label) for label in (0, 1)] for pairs in case.frequent()
    }
    assert_same(case.mined(), expected)


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_class_rules_are_those_of_brute_force(seed, partial):
    case, expected = Case(seed), {}
    for pairs in case.surviving(0.6) if partial else case.frequent():
        for label in (0, 1):
            support = case.support(pairs, label)
            confidence = support / case.support(pairs)
            if support >= 0.04 and confidence >= 0.6:
                expected[pairs, label] = support, confidence, confidence / case.support([], label)
    _, rules = class_rules(case.levels, case.records.priors, 0.04, 0.6, partial)
    assert_same(case.measures(rules, int), expected)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_with_equal_weights_sets_and_partial_rules_are_those_of_mlxtend(seed):
    peer = pytest.importorskip("mlxtend.frequent_patterns")
    case = Case(seed, 0.0437, weighted=False)
    pairs = [(column, code) for column in range(5) for code in range(4)]
    marks = pd.DataFrame(np.column_stack([case.codes[:, i] == code for i, code in pairs]))
    sets = peer.apriori(marks, 0.0437)

    def named(items):
        return frozenset(pairs[item] for item in items)

    assert_same(
        {members: support.sum() for members, support in case.mined().items()},
        dict(zip(map(named, sets["itemsets"]), sets["support"], strict=True)),
    )
    expected = {
        (named(rule.antecedents), named(rule.consequents)): (
            rule.support,
            rule.confidence,
            rule.lift,
        )
        for rule in peer.association_rules(sets, min_threshold=0.613).itertuples()
        if len(rule.consequents) == 1
    }
    alive, _ = class_rules(case.levels, case.records.priors, 0.0437, 0.613, partial=False)
    found = {}
    for _, rules in partial_rules(case.levels, alive, 0.613, 10_000):
        found |= case.measures(rules, lambda then: case.named([then]))
    assert_same(found, expected)


@pytest.mark.parametrize("weight", [1.0, 0.1, 1 / 3, 0.7])
def test_a_rule_exactly_at_both_thresholds_is_kept(weight):
    codes = np.column_stack([np.arange(100) >= 10, np.arange(100)])
    records = Records.of(codes, (np.arange(100) < 7).astype(int), np.full(100, weight))
    _, rules = class_rules(Miner(records, 0.07, 1).mine(), records.priors, 0.07, 0.7, False)
    assert rules.sets[rules.then == 1].tolist() == [[0]]


@pytest.mark.parametrize("limit", [{"most_sets": 100}, {"most_work": 500}])
def test_mining_leaves_off_before_a_level_that_is_too_large(limit):
    case = Case(0)
    miner = Miner(case.records, 0.04, 5, **limit)
    levels = miner.mine()
    assert miner.cut_short and 0 < len(levels) < len(case.levels)
    np.testing.assert_array_equal(levels[-1].sets, case.levels[len(levels) - 1].sets)


def test_where_the_checkpoints_fall_changes_nothing(monkeypatch):
    expected = Case(1).mined()
    monkeypatch.setattr(mining, "_WORK_A_STEP", 50)
    assert_same(Case(1).mined(), expected)


def test_identical_rows_and_no_others_share_a_number():
    codes = np.random.default_rng(0).integers(0, 2, (3000, 10)) * 31
    numbers, distinct = distinct_rows(codes)
    np.testing.assert_array_equal(distinct[numbers], codes)
    assert len(distinct) == len(np.unique(codes, axis=0))

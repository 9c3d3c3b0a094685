"""The search's kernels, against slow and obvious versions."""

from collections import Counter

import numpy as np
import pytest

from pima_models import make_model
from pima_models.gp import search as search_module
from pima_models.gp.kernels import values
from pima_models.gp.kernels.genes import (
    CONSTANT,
    INPUT,
    KIND,
    KINDS,
    LEVEL,
    SQRT,
    VALUE,
    gene_values,
)
from pima_models.gp.search import Search
from pima_models.gp.terminals import Terminal

TERMINALS = [Terminal(f"x{i}", i) for i in range(4)]


def table(rows, seed=0):
    random = np.random.default_rng(seed)
    matrix = random.random((rows, 4))
    return matrix, (matrix[:, 0] * matrix[:, 1] + random.normal(0, 0.1, rows) > 0.25).astype(int)


def searching(rows=80, population=40, max_genes=4, seed=0, **changes):
    settings = make_model("gp", "paper", **changes)._settings(4, np.random.default_rng(seed))
    return Search(settings, TERMINALS, *table(rows), population, max_genes, 0.001)


def genes_of(search, population, child):
    places = population.genes[child, : population.counts[child]]
    return [search.pool.nodes[gene, : search.pool.lengths[gene]].tolist() for gene in places]


def depth_of(nodes, level=0):
    """Reads one tree off the front of `nodes`, checking each level on the way."""
    kind, _, stated = nodes.pop(0)
    assert stated == level
    branches = 0 if kind in (INPUT, CONSTANT) else 1 if kind >= SQRT else 2
    return 1 + max([depth_of(nodes, level + 1) for _ in range(branches)], default=0)


def families(**changes):
    """(mother's genes, father's, child's) for each child of a second generation."""
    search = searching(population=400, elite_share=0, **changes)
    list(search.run(2))
    return [
        (
            *(genes_of(search, search.old, parent) for parent in search.new.parents[child]),
            genes_of(search, search.new, child),
        )
        for child in range(400)
    ]


@pytest.mark.parametrize(("max_genes", "max_depth"), [(1, 1), (3, 2), (6, 7), (16, 4)])
def test_every_individual_is_made_of_whole_trees_within_the_limits(max_genes, max_depth):
    search = searching(population=31, max_genes=max_genes, max_depth=max_depth, functions=[*KINDS])
    depths, counts = set(), set()
    for _ in search.run(25):
        for child in range(31):
            genes = genes_of(search, search.new, child)
            counts.add(len(genes))
            depths.update(depth_of(nodes) for nodes in genes)
            assert not any(genes)
    assert depths == set(range(1, max_depth + 1))
    assert min(counts) == 1 and max(counts) == max_genes


@pytest.mark.parametrize("rows", [31, 32, 640, 1500])
@pytest.mark.parametrize("functions", [["add", "subtract", "multiply"], [*KINDS]])
def test_errors_and_weights_are_those_of_least_squares(rows, functions):
    search = searching(rows, max_depth=3, functions=functions)
    list(search.run(8))
    matrix, labels = table(rows)
    for child in range(40):
        record = search.record(child)
        values = [gene_values(gene, lambda i: matrix[:, i]) for gene in record.genes]
        design = np.column_stack([np.ones(rows), *values])
        fitted = design @ np.linalg.lstsq(design, labels)[0]
        assert record.error == pytest.approx(np.sqrt(np.mean((fitted - labels) ** 2)), abs=1e-4)
        np.testing.assert_allclose(design @ [record.bias, *record.weights], fitted, atol=5e-3)
        assert record.size == sum(map(len, record.genes))
        assert search.new.fitness[child] == pytest.approx(record.error + 0.001 * record.size)


def test_exactly_the_constant_and_repeated_genes_are_left_out():
    search = searching(max_genes=10, max_depth=1, constant_share=0.4)
    list(search.run(3))
    for child in range(40):
        leaves = [gene[0] for gene in genes_of(search, search.new, child)]
        distinct = list(dict.fromkeys(leaf[VALUE] for leaf in leaves if leaf[KIND] == INPUT))
        assert [gene[0, VALUE] for gene in search.record(child).genes] == distinct


def test_genes_that_overflow_leave_finite_weights():
    search = searching(max_depth=10, functions=["multiply"], constant_share=0.9)
    list(search.run(1))
    assert not np.isfinite(search.pool.moments).all()
    assert np.isfinite(search.new.weights).all() and np.isfinite(search.new.fitness).all()


def test_the_memory_limit_and_pauses_change_nothing(monkeypatch):
    plain = searching(2000)
    assert len(list(plain.run(10))) == 10
    monkeypatch.setattr(values, "KEPT_BYTES", 100_000)
    monkeypatch.setattr(search_module, "_STEP_WORK", 1)
    cramped = searching(2000)
    assert len(list(cramped.run(10))) > 10
    assert cramped.values.kept < 20
    np.testing.assert_array_equal(cramped.new.fitness, plain.new.fitness)


def test_the_elite_lives_on():
    search = searching(elite_share=0.1, crossover_rate=0, mutation_rate=1)
    fittest = np.array([np.sort(search.new.fitness)[:4] for _ in search.run(20)])
    assert (np.diff(fittest, axis=0) <= 0).all()
    assert fittest[-1, 0] < fittest[0, 0]


@pytest.mark.parametrize("size", [1, 2, 7])
def test_a_tournament_gives_the_best_of_its_size(size):
    search = searching(
        population=2000, tournament_size=size, elite_share=0, crossover_rate=0, mutation_rate=0
    )
    list(search.run(2))
    ranks = search.old.fitness.argsort(kind="stable").argsort()[search.new.parents[:2000, 0]]
    assert ranks.mean() / 2000 == pytest.approx(1 / (size + 1), abs=0.02)


def test_high_level_crossover_swaps_runs_of_whole_genes():
    def swaps(keeper, donor):
        return [
            keeper[:a] + donor[c:d] + keeper[b:] for a, b in runs(keeper) for c, d in runs(donor)
        ]

    def runs(genes):
        return [(a, b) for b in range(len(genes) + 1) for a in range(b)]

    def is_cut_down(child, whole):
        rest = iter(whole)
        return len(child) == min(len(whole), 4) and all(gene in rest for gene in child)

    found = families(crossover_rate=1, mutation_rate=0, high_level_share=1)
    for mother, father, child in found:
        assert any(is_cut_down(child, whole) for whole in swaps(mother, father))
    assert {np.sign(len(child) - len(mother)) for mother, _, child in found} == {-1, 0, 1}


def test_subtree_crossover_trades_nodes_between_two_children():
    def nodes(*individuals):
        return Counter((k, v) for genes in individuals for gene in genes for k, v, _ in gene)

    found = families(crossover_rate=1, mutation_rate=0, high_level_share=0)
    for (mother, _, one), (father, _, other) in zip(found[::2], found[1::2], strict=True):
        assert nodes(one, other) == nodes(mother, father)
        assert sum(a != b for a, b in zip(mother, one, strict=True)) <= 1
    assert np.mean([child != mother for mother, _, child in found]) > 0.8


def test_point_mutations_swap_one_input_or_nudge_one_constant():
    moves = {INPUT: [], CONSTANT: []}
    changes = {"crossover_rate": 0, "mutation_rate": 1, "subtree_share": 0, "constant_share": 0.5}
    for mother, _, child in families(**changes):
        before, after = np.concatenate(mother), np.concatenate(child)
        np.testing.assert_array_equal(before[:, [KIND, LEVEL]], after[:, [KIND, LEVEL]])
        changed = np.flatnonzero(before[:, VALUE] != after[:, VALUE])
        assert len(changed) <= 1
        for node in changed:
            moves[before[node, KIND]].append(after[node, VALUE] - before[node, VALUE])
    assert set(moves[INPUT]) == {-3, -2, -1, 1, 2, 3}
    assert np.std(moves[CONSTANT]) / 1000 == pytest.approx(0.1, rel=0.2)


def test_what_crossover_and_mutation_leave_is_copied():
    found = families(crossover_rate=0, mutation_rate=0.3, subtree_share=1)
    assert np.mean([child == mother for mother, _, child in found]) == pytest.approx(0.7, abs=0.08)

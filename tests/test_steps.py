"""The recorded steps are those of the fitted model's own training."""

import json
import re
from dataclasses import replace
from itertools import combinations
from math import log2

import numpy as np
import pytest

from dashboard.widgets.player import film_of
from pima_models import METHODS, Experiment, load_table, run
from pima_models.c45 import steps as c45
from pima_models.gp import steps as gp
from pima_models.gp.kernels.state import COPIED, GENES_SWAPPED, MUTATED, SUBTREES_SWAPPED
from pima_models.learning.bins import membership
from pima_models.learning.replay import Replay
from pima_models.nand import recording as nand
from pima_models.nand.kernels.bait_ball import ALONE, REPULSION
from pima_models.nand.kernels.fitness import ceiling
from pima_models.rendering.scene import HEIGHT, WIDTH
from pima_models.studies.walkthrough import boundary_steps, walkthrough
from pima_models.tables.puzzles import PUZZLES
from pima_models.wbbn import steps as wbbn

PAPERS = [name for name, method in METHODS.items() if method.page]
each_preset = pytest.mark.parametrize("preset", ["tuned", "paper"])
BY_HAND = load_table("by-hand")


def trained(table, name, preset="tuned", aim=None, **changes):
    quick = {"generations": 12} if METHODS[name].page in ("nand", "gp") else {}
    return run(Experiment(table, name, preset, quick | changes, aim=aim))


def replay_of(result, moment=1):
    return Replay(result.estimator, result.training_rows, 0, result.matrix[0], moment)


def recorded(family, replay):
    working = family.record(replay)
    try:
        while True:
            next(working)
    except StopIteration as end:
        return end.value


def told(result, position=0):
    return walkthrough(result, position, result.estimator.moments[1])


@each_preset
@pytest.mark.parametrize("name", PAPERS)
@pytest.mark.parametrize("table", ["by-hand", "xor", "heart", "hostile", "constant", "rare"])
def test_any_run_has_steps_that_fit_the_frame(name, preset, table, hostile):
    own = {"hostile": hostile, "rare": load_table("brfss")}
    own["constant"] = replace(hostile, frame=hostile.frame.iloc[:, :2] * 0)
    table, aim = own.get(table) or load_table(table), "sensitivity" if table == "rare" else None
    protocol = {"protocol": "paper"} if table is own["constant"] else {}
    result = run(replace(trained(BY_HAND, name, preset, aim).experiment, table=table, **protocol))
    steps = told(result) + (boundary_steps(result) if table.frame.shape[1] == 2 else [])
    assert len(steps) >= 3
    json.loads(film_of(steps)["marks"], parse_constant=pytest.fail)
    for step in steps:
        assert step.text.strip().endswith(".") and "nan" not in step.text.split()
        places = [(mark["x"], mark["y"]) for mark in step.scene.marks.values() if "x" in mark]
        assert all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for x, y in places), step.term


@each_preset
@pytest.mark.parametrize("name", PAPERS)
def test_the_row_that_is_followed_gets_the_models_verdict(stand_in, name, preset):
    result = trained(stand_in, name, preset)
    terms = ("One row", "Totals", "Decision", "Verdict", "Defuzzification")
    for position in result.folds[0].test[:6]:
        verdict = stand_in.classes[result.estimator.predict(stand_in.frame.iloc[[position]])[0]]
        step = next(step for step in told(result, position) if step.term in terms)
        assert re.findall(r"(?:no )?diabetes(?=\.)", step.text)[-1] == verdict


@each_preset
@pytest.mark.parametrize("name", ["nand-ga", "nand-ebbm", "nand-random"])
def test_the_last_generation_ends_on_the_models_chromosome(stand_in, name, preset):
    result = trained(stand_in, name, preset)
    replay = replay_of(result, 12)
    generation, circuit = recorded(nand, replay), result.model
    assert (circuit.genome.unpack(generation.search.champions[-1][1]) == circuit.chromosome).all()
    for bits, fitness in zip(generation.after.bits, generation.after.fitness, strict=True):
        other = replace(circuit, chromosome=bits)
        right = other.measure(replay.rows.matrix, replay.rows.labels)
        assert fitness == pytest.approx(
            right - result.estimator.size_penalty * other.size, abs=1e-4
        )


@each_preset
def test_every_child_comes_of_its_tournaments_mask_and_flips(stand_in, preset):
    replay = replay_of(trained(stand_in, "nand-ga", preset), 3)
    generation = recorded(nand, replay)
    (_, before, after, search), (parents, masks, flips) = (
        generation,
        nand.lineage(replay, generation),
    )
    assert after.fitness[0] == before.fitness.max()
    assert (before.fitness[parents] == before.fitness[search.rules.entrants].max(axis=2))[1:].all()
    mothers, fathers = before.bits[parents[:, 0]], before.bits[parents[:, 1]]
    assert (after.bits == np.where(masks, fathers, mothers) ^ flips)[1:].all()
    assert flips[1:].mean() == pytest.approx(replay.fitted.mutation_rate, rel=0.35)


@each_preset
@pytest.mark.parametrize("moment", [1, 60, 200])
def test_every_individual_follows_the_fittest_of_its_innermost_zone(stand_in, preset, moment):
    result = trained(stand_in, "nand-ebbm", preset, generations=200)
    generation = recorded(nand, replay_of(result, moment))
    rules = generation.search.rules
    for who, (zone, leader) in enumerate(zip(rules.states, rules.leaders, strict=True)):
        bits, fitness = nand.neighbours(generation, who)
        distances = (bits != bits[who]).sum(axis=1)
        distances[who] = 10**6
        zones = sum(distances <= limit for limit in (rules.zor, rules.zoo, rules.zoa))
        assert zone == zones.max()
        if zone not in (ALONE, REPULSION):
            assert zones[leader] == zone and fitness[leader] == fitness[zones == zone].max()
            moved = generation.after.bits[who] != bits[who]
            assert (generation.after.bits[who] == bits[leader])[moved].all()


def test_evolution_beats_random_search_on_the_planted_circuit_and_stays_under_the_ceiling():
    def mean(name):
        experiment = Experiment(load_table("planted"), name, "paper", {"generations": 3000})
        return np.mean([run(experiment.reseeded(n)).train.accuracy.value for n in range(6)])

    assert mean("nand-ga") > mean("nand-random") + 0.05
    member, labels = np.array([[1, 1, 1, 0, 0]], bool), np.array([1, 1, 0, 0, 1])
    assert ceiling(member, labels, np.ones(5)) == 3 / 5
    result = trained(load_table("heart"), "nand-ga", generations=3000)
    rows = replay_of(result).rows
    top = ceiling(membership(result.model.inputs, rows.matrix), rows.labels, rows.weights)
    assert result.train.accuracy.value <= top < 1


@each_preset
def test_gps_notes_rebuild_its_children_and_its_best_is_the_historys(stand_in, preset):
    result = trained(stand_in, "gp", preset, high_level_share=0.2)
    search, _ = recorded(gp, replay_of(result, 12))
    best = result.estimator.history_[-1][1].record
    assert search.new.fitness.min() == pytest.approx(
        best.error + result.estimator.size_penalty * best.size, abs=2e-6
    )
    notes, new, old = search.settings.notes[:-2], search.new, search.old
    assert {SUBTREES_SWAPPED, MUTATED} <= set(notes[:, 0])
    for child in np.flatnonzero(notes[:, 0] == SUBTREES_SWAPPED):
        _, here, cut, there, start = notes[child]
        hers = gp.genes_of(search, old, new.parents[child, 0])[here]
        his = gp.genes_of(search, old, new.parents[child + 1, 0])[there]
        parts = hers[:cut], his[gp.subtree_at(his, start)], hers[gp.subtree_at(hers, cut).stop :]
        assert (gp.genes_of(search, new, child)[here][:, :2] == np.vstack(parts)[:, :2]).all()


def test_gps_paper_preset_swaps_only_whole_genes_as_the_paper_states(stand_in):
    search, _ = recorded(gp, replay_of(trained(stand_in, "gp", "paper"), 12))
    assert set(search.settings.notes[:, 0]) == {COPIED, GENES_SWAPPED, MUTATED}


@each_preset
def test_aprioris_candidates_are_the_joins_whose_subsets_are_all_frequent(stand_in, preset):
    result = trained(stand_in, "wbbn", preset, longest_rule=3, min_support=0.15)
    training = recorded(wbbn, replay_of(result))
    assert training.history[-1].rules == result.model.rules
    for below, level in zip(training.miner.levels, training.miner.counted[1:], strict=False):
        frequent, (count, made) = set(map(tuple, below.sets.tolist())), wbbn.joins(below)
        made = list(made)
        assert count == len(made) > len(level.sets)
        assert [tuple(each) for each in level.sets.tolist()] == [
            each
            for each in made
            if frequent >= set(combinations(each, len(each) - 1))
            and len({training.conditions[i].position for i in each}) == len(each)
        ]


def entropy(labels):
    return -sum(p * log2(p) for p in np.bincount(labels) / len(labels) if p)


def test_the_roots_figures_are_those_worked_out_by_hand():
    result = trained(BY_HAND, "c45", "paper")
    replay = replay_of(result)
    (notes, _), (matrix, labels) = recorded(c45, replay), (replay.rows.matrix, replay.rows.labels)
    _, figures, (thresholds, gains) = notes.splits[0]
    column = notes.grown.column[0]

    def gain(above):
        sides = labels[above], labels[~above]
        return entropy(labels) - sum(len(side) * entropy(side) for side in sides) / len(labels)

    assert gains == pytest.approx([gain(matrix[:, column] > each) for each in thresholds])
    net = gains.max() - log2(len(gains)) / len(labels)
    spread = entropy(1 * (matrix[:, column] > notes.grown.threshold[0]))
    assert figures[column, :3] == pytest.approx([net, spread, net / spread])


@each_preset
def test_the_noted_decisions_lead_to_the_models_tree(stand_in, preset):
    result = trained(stand_in, "c45", preset, raising=False, smallest_leaf=8)
    notes, tree = recorded(c45, replay_of(result))
    assert tree.describe() == result.model.describe()
    assert [split.node for split in notes.splits] == np.flatnonzero(notes.grown.width).tolist()

    def way(tree, node):
        return tuple(map(tree.condition, tree.path(node)))

    cut = {way(j.tree, j.node) for j in notes.judgements if j.outcome == "cut"}
    ends = {way(notes.grown, node) for node in notes.grown.leaf_nodes()} | cut
    left = {end for end in ends if not any(end[:depth] in cut for depth in range(len(end)))}
    assert cut and left == {way(tree, node) for node in tree.leaf_nodes()}
    for each in notes.judgements:
        assert (each.outcome == "cut") == (each.as_leaf <= each.as_tree + 0.1)


@pytest.mark.parametrize("outputs", ["constant", "linear"])
def test_the_five_layers_give_what_anfis_predicts(stand_in, outputs):
    result = trained(stand_in, "neuro-fuzzy", outputs=outputs, most_inputs=2)
    chain = result.estimator.details_
    sugeno = chain.epochs[chain.best_epoch].system
    for row in result.matrix[:20, chain.moving]:
        strengths, shares, own = sugeno.layers(row)
        degrees = sugeno.grid.by_input(sugeno.grid.memberships(row[:, None])[:, 0])
        assert strengths == pytest.approx(np.outer(*degrees).ravel())
        assert shares @ own == pytest.approx(sugeno.predict(row[None])[0])


@pytest.mark.parametrize("name", ["gp", "fuzzy", "wbbn", "c45"])
def test_the_boundary_changes_and_ends_on_the_model(name):
    # Shallow genes hardly fit a ring, and whether they do varies with the processor's rounding.
    result = trained(load_table("ring"), name, **({"max_depth": 4} if name == "gp" else {}))
    steps = boundary_steps(result)
    assert len({step.scene.marks["side 1 0.5"]["path"] for step in steps}) > 2
    assert f"{result.train.accuracy.value:.1%} accuracy" in steps[-1].text


@pytest.mark.parametrize("name", PUZZLES)
def test_a_puzzle_is_labelled_as_one_and_keeps_all_its_columns(name):
    table, made = load_table(name), PUZZLES[name].make()
    assert table.title.startswith("Puzzle") and table.origin == "synthetic"
    assert list(table.frame) == list(made)[:-1] and (table.labels == made["Outcome"]).all()

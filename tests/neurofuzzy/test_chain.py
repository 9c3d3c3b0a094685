from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pima_models import Experiment, InputError, load_table, make_model, run
from pima_models.c45.mixing import mixed_sources
from pima_models.evaluation.metrics import area_under_roc
from pima_models.evaluation.saving import load_runs
from pima_models.neurofuzzy import model as chain_module
from pima_models.neurofuzzy.selection import candidates

each_preset = pytest.mark.parametrize("preset", ["tuned", "paper"])


def fit(table, preset="tuned", **changes):
    model = make_model("neuro-fuzzy", preset, **changes)
    return model.fit(table.frame, table.labels, class_names=table.classes)


def cross_validate(table, method="neuro-fuzzy", repeats=1):
    return run(Experiment(table, method, protocol="cv", repeats=repeats, seed=0))


@each_preset
@pytest.mark.parametrize("name", ["pima-synthetic", "heart"])
def test_each_rows_strongest_rule_is_its_leaf(name, preset):
    table = load_table(name)
    model = fit(table, preset, epochs=0, tree_cuts="crossings")
    chain, matrix = model.details_, model.encode(table.frame)
    strengths = chain.system.strengths(matrix)
    clear = np.sort(strengths, axis=0)[-2] < strengths.max(axis=0) - 1e-9
    by_rule = np.array([rule.conclusion for rule in chain.system.rules])[strengths.argmax(axis=0)]
    by_leaf = chain.tree.scores(chain.wording.answers(chain.wording.words(matrix))) > 0.5
    assert len(chain.system.rules) == chain.tree.size > 2
    assert clear.mean() > 0.8
    np.testing.assert_array_equal(by_rule[clear], by_leaf[clear])


@each_preset
def test_the_model_has_the_sets_of_the_best_epoch(stand_in, preset):
    model = fit(stand_in, preset, step=0.2, most_inputs=3)
    chain, matrix = model.details_, model.encode(stand_in.frame)
    best = min(chain.epochs, key=lambda epoch: epoch.error)
    degrees = [model.model_.system.variables[i].degrees(matrix[:, i]) for i in chain.moving]
    expected = best.system.grid.memberships(matrix[:, chain.moving].T)
    assert best.error < chain.epochs[0].error
    np.testing.assert_allclose(np.vstack(degrees), expected, atol=0.02)


def test_the_paper_starts_from_even_triangles(stand_in):
    glucose = fit(stand_in, "paper", epochs=0).model_.system.variables[1]
    low, high = stand_in.frame["Glucose"].agg(["min", "max"])
    assert {each.shape for each in glucose.sets} == {"triangle"}
    assert [each.points[1] for each in glucose.sets] == [low, (low + high) / 2, high]


def test_the_papers_tree_sees_equal_thirds_wherever_the_sets_go(stand_in):
    model = fit(stand_in, "paper", step=5.0, most_inputs=3)
    wording, matrix = model.details_.wording, model.encode(stand_in.frame)
    assert wording.variables != model.details_.starting
    for i, words in wording.words(matrix).items():
        np.testing.assert_array_equal(words, pd.cut(matrix[:, i], 3, labels=False))


def test_combinations_find_the_inputs_that_tell_only_together():
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(400, 6))).add_prefix("x")
    labels = (frame["x1"] + frame["x4"]) % 3 == 0
    frame["x0"] = np.where(np.arange(400) < 200, 2 * labels, frame["x0"])  # it tells most alone
    picked = {
        way: make_model("neuro-fuzzy", "paper", most_inputs=2, selection=way).fit(frame, labels)
        for way in ("combinations", "gain")
    }
    assert picked["combinations"].details_.wording.inputs == (1, 4)
    assert 0 in picked["gain"].details_.wording.inputs


@pytest.mark.parametrize(("columns", "size", "pool"), [(8, 7, 8), (200, 7, 9), (200, 1, 50)])
def test_every_combination_of_the_first_inputs_is_tried(columns, size, pool):
    assert candidates(list(range(columns)), size) == list(combinations(range(pool), size))


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_that_names_no_selection_or_cuts_keeps_its_model(version):
    saved = load_runs((Path(__file__).parents[1] / f"core/runs_format_{version}.json").read_bytes())
    settings = next(each.parameters for each in saved if each.method == "neuro-fuzzy")
    assert (settings["selection"], settings["tree_cuts"]) == ("gain", "crossings")


@each_preset
def test_trees_pick_the_telling_inputs_of_a_wide_table(preset):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((600, 200))).rename(columns=str)
    frame["identifier"] = [f"r{i}" for i in range(600)]
    model = make_model("neuro-fuzzy", preset).fit(frame, frame["17"] + frame["150"] > 1)
    assert {17, 150} <= set(model.details_.wording.inputs)
    assert 200 not in model.model_.system.used


def test_named_inputs_are_the_only_ones_used(stand_in):
    assert fit(stand_in, inputs=["glucose", "BMI"]).model_.system.used == [1, 5]
    with pytest.raises(InputError, match="no input named 'Height'"):
        fit(stand_in, inputs=["Height"])


@pytest.mark.parametrize(
    "change", [{"most_rules": 4}, {"smallest_leaf": 100}, {"confidence": 0.001}]
)
def test_stricter_settings_leave_fewer_rules(stand_in, change):
    loose = {"most_rules": 100, "mixed_rows": 0}
    assert fit(stand_in, **loose | change).model_.size < fit(stand_in, **loose).model_.size


def test_a_grid_that_is_too_large_is_refused(stand_in):
    with pytest.raises(InputError, match="fewer inputs or fewer sets"):
        fit(stand_in, most_inputs=8, sets_per_input=5)


def test_edits_are_laid_over_the_learnt_system(stand_in):
    rule = {"when": {"Insulin": ["high"]}, "then": "diabetes"}
    model = fit(stand_in, sets={"Glucose": {"medium": [90, 120, 150]}}, rules=[rule])
    assert model.model_.system.variables[1].sets[1].points == (90, 120, 150)
    assert model.model_.size == len(model.details_.system.rules) + 1


def test_mixed_rows_keep_their_class_and_the_classes_their_shares():
    labels = np.random.default_rng(0).choice([0, 1, 3], 200, p=[0.6, 0.3, 0.1])
    sources = mixed_sources(labels, 1000, np.random.default_rng(1))
    one, other = next(sources), next(sources)
    np.testing.assert_array_equal(one[:200], np.arange(200))
    np.testing.assert_array_equal(labels[one], labels[other])
    np.testing.assert_array_equal(np.bincount(labels[one]), 6 * np.bincount(labels))
    assert np.mean(one[200:] == other[200:]) < 0.05


@pytest.mark.parametrize("name", ["pima-synthetic", "heart", "progression"])
def test_weights_rank_the_training_rows_better(name):
    table = load_table(name)
    weighted, plain = (fit(table, weighted=w).predict_proba(table.frame) for w in (True, False))
    assert area_under_roc(table.labels, weighted[:, 1]) > area_under_roc(table.labels, plain[:, 1])


def test_a_large_table_is_sampled(stand_in, monkeypatch):
    monkeypatch.setattr(chain_module, "TREE_ROWS", 300)
    assert fit(stand_in, "paper", epochs=0).details_.tree.totals[0] == 300


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-25, 1e-3, 1e25])
def test_the_scale_of_the_inputs_hardly_matters(stand_in, scale):
    scaled = make_model("neuro-fuzzy").fit(stand_in.frame * scale, stand_in.labels)
    same = scaled.predict(stand_in.frame * scale) == fit(stand_in).predict(stand_in.frame)
    assert same.mean() > 0.97


def test_tuned_matches_j48_with_half_its_leaves(original):
    result = cross_validate(original, repeats=3)
    assert result.test.accuracy.value >= 0.755
    assert max(fold.size for fold in result.folds) <= 11

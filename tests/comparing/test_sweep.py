from dataclasses import replace
from statistics import fmean

import pytest

from pima_models import METHODS, Experiment, run
from pima_models.evaluation.axes import Axis, sweepable
from pima_models.evaluation.sweep import Plan, sweep


@pytest.fixture
def tree(stand_in):
    return Experiment(stand_in, "c45", seed=7)


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("smallest_leaf", "1:100:3", (1, 10, 100)),
        ("smallest_leaf", "3:1", (1, 2, 3)),
        ("smallest_leaf", "5, 2,5", (2, 5)),
        ("confidence", "0.001:0.1:3", (0.001, 0.01, 0.1)),
        ("prune", "", (False, True)),
    ],
)
def test_values_are_read(tree, name, text, values):
    assert Axis.parse(tree, name, text).values == values


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("method", METHODS)
def test_every_parameter_has_usual_values_inside_its_bounds(stand_in, method, preset):
    experiment = Experiment(stand_in, method, preset)
    for parameter in sweepable(experiment.entry):
        values = Axis.parse(experiment, parameter.name).values
        assert len(values) > 1
        assert tuple(map(parameter.check, values)) == values


def test_each_cell_is_its_setting_run_with_each_seed(tree):
    found = sweep(Plan(tree, (Axis("smallest_leaf", (1, 9, 40)), Axis("prune", (False, True))), 2))
    assert found.is_whole and len(found.cells) == 6
    for cell in found.cells:
        setting = tree.changed(smallest_leaf=cell.values[0], prune=cell.values[1])
        results = [run(replace(setting, seed=seed)) for seed in (7, 8)]
        scores = [result.test.accuracy.value for result in results]
        assert cell.experiment == setting
        assert cell.score("accuracy") == (fmean(scores), min(scores), max(scores))
        assert cell.mean("training_accuracy") == fmean(r.train.accuracy.value for r in results)
    assert found.best().mean("accuracy") == found.table()["accuracy"].max()
    assert "optimistic" in found.summary()["best"]["note"]


def test_a_stopped_sweep_picks_its_best_among_the_settings_with_most_seeds(tree):
    plan = Plan(tree, (Axis("smallest_leaf", (10_000, 20)),), 3)
    found = sweep(plan, lambda share, so_far: len(so_far().outcomes) == 3)
    assert not found.is_whole
    assert [len(cell.trials) for cell in found.cells] == [2, 1]
    assert found.best() is found.cells[0]


def test_a_setting_that_cannot_run_is_a_gap_with_its_reason(stand_in):
    slow = Experiment(stand_in, "nand-ga", "paper", {"population": 1000}, "cv", repeats=20)
    most = slow.entry.parameter("generations").high
    found = sweep(Plan(slow, (Axis("generations", (most,)),), 1))
    assert found.best() is None
    assert "limit for one job" in found.cells[0].reason


def test_a_parameter_without_effect_is_pointed_out(tree):
    axis = Axis("confidence", (0.1, 0.2))
    assert Plan(tree, (axis,)).warnings == []
    assert "no effect unless Prune is on" in Plan(tree.changed(prune=False), (axis,)).warnings[0]

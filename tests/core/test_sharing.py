"""What experiments on one table share: splits, schemas and encoded rows."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pima_models import Experiment, load_table, run
from pima_models.core import memory
from pima_models.core.clock import CLOCK
from pima_models.core.memory import Memory
from pima_models.core.schema import Schema
from pima_models.evaluation.axes import Axis, sweepable
from pima_models.neurofuzzy import model as chain
from pima_models.tables.reader import read_table

NAMES = ["logistic", "softset-mean", "c45", "naive-bayes"]


def made_table():
    """With gaps, and with words that some folds never train on."""
    rng = np.random.default_rng(0)
    words = rng.choice([*"abc" * 10, *"defghijk"], 120)
    frame = pd.DataFrame({"x": rng.normal(size=120), "word": words, "flag": rng.random(120) < 0.5})
    outcome = (frame["x"] + rng.normal(size=120) > 0).astype(int)
    frame = frame.mask(rng.random(frame.shape) < 0.1).assign(whole=rng.random(120), outcome=outcome)
    return read_table(frame.to_csv(index=False).encode(), "made.csv")


def scores(experiment):
    return run(experiment).predictions[["position", "score", "risk"]].to_numpy()


def slowed(monkeypatch, owner, name):
    """The arguments of each call of a function, which now takes a minute by the clock."""
    calls, function = [], getattr(owner, name)

    def slowly(*arguments):
        calls.append(arguments)
        CLOCK.move_to(CLOCK.now() + 60)
        return function(*arguments)

    monkeypatch.setattr(owner, name, slowly)
    return calls


def test_a_fold_is_prepared_once_and_at_no_methods_cost(monkeypatch):
    table, calls = made_table(), slowed(monkeypatch, Schema, "learn")
    results = [run(Experiment(table, name, protocol="cv", folds=3)) for name in NAMES]
    assert [len(rows) for rows, _ in calls] == [80, 80, 80]
    assert all(result.seconds < 60 for result in results)


def test_a_shared_step_is_taken_once_and_timed_for_every_fit(monkeypatch):
    calls = slowed(monkeypatch, chain, "ranked_inputs")
    experiment = Experiment(made_table(), "neuro-fuzzy", parameters={"most_inputs": 2})
    results = [run(experiment.changed(epochs=epochs)) for epochs in (1, 2)]
    assert len(calls) == 1 and all(60 < result.seconds < 120 for result in results)


@pytest.mark.parametrize("name", ["neuro-fuzzy", "softset-percent", "nand-random", "wbbn"])
def test_no_setting_takes_the_shared_step_of_another(name):
    table = load_table("pima-synthetic")
    table = replace(table, frame=table.frame[:150], labels=table.labels[:150])
    first = Experiment(table, name, parameters={} if name == "wbbn" else {"most_inputs": 3})
    run(first)
    for parameter in sweepable(first.entry):
        values = Axis.parse(first, parameter.name).values
        other = next(value for value in values if value != first.settings[parameter.name])
        moved = first.changed(**{parameter.name: other})
        assert np.array_equal(scores(moved), scores(replace(moved, table=replace(table))))


@pytest.mark.parametrize("missing", ["impute", "zeros", "drop"])
def test_a_shared_fold_gives_what_a_plain_fit_on_its_training_rows_does(missing):
    table = made_table()
    for name in NAMES:
        experiment = Experiment(table, name, protocol="cv", folds=4, missing=missing)
        result = run(experiment)
        frame, labels = result.table.frame, result.table.labels
        for fold in result.folds:
            plain = experiment.make_model().fit(frame.take(fold.train), labels[fold.train])
            assert plain.predict_proba(frame.take(fold.test))[:, 1] == pytest.approx(fold.scores)
            assert plain.risk(frame.take(fold.test)) == pytest.approx(fold.risks)


def test_threads_and_a_tight_budget_change_nothing(monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", 30_000)
    table = made_table()
    designs = [{"seed": 1}, {"test_share": 0.5}, {"repeats": 2}, {"protocol": "paper"}, {}]
    designs += [{"protocol": "cv", "folds": folds} for folds in (2, 3)]
    experiments = [Experiment(table, name, **design) for design in designs for name in NAMES]
    with ThreadPoolExecutor(4) as pool:
        for experiment, shared in zip(experiments, pool.map(scores, experiments), strict=True):
            assert np.array_equal(shared, scores(replace(experiment, table=replace(table))))


def test_what_is_shared_neither_holds_a_table_nor_travels_with_it():
    table = made_table()
    run(Experiment(table, "logistic"))
    size = len(pickle.dumps(table))
    matrix = weakref.ref(run(Experiment(table, "logistic", protocol="cv")).matrix)
    run(Experiment(table, "logistic", missing="zeros"))
    assert len(pickle.dumps(table)) == size
    held = weakref.ref(table)
    del table
    gc.collect()
    assert held() is None and matrix() is None


def test_a_table_without_gaps_is_encoded_once():
    table = made_table()
    table = replace(table, frame=table.frame[["whole"]])
    one, other = (run(Experiment(table, "logistic", seed=seed)) for seed in (1, 2))
    assert one.model.schema != other.model.schema and one.matrix is other.matrix


def test_the_fullest_memory_forgets_first_and_each_keeps_its_latest(monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", 100)
    monkeypatch.setattr(memory, "_IN_USE", weakref.WeakSet())
    modest, greedy = Memory(), [Memory() for _ in range(3)]
    kept = [modest.recall(key, object, 5) for key in range(2)]
    for key in range(20):
        for each in greedy:
            each.recall(key, object, 10)
    assert sum(each.bytes for each in (modest, *greedy)) == 100
    assert [modest.recall(key, object, 5) for key in range(2)] == kept
    huge = modest.recall("huge", object, 10**9)
    greedy[0].recall("more", object, 10)
    assert modest.recall("huge", object, 10**9) is huge
    assert modest.recall(0, object, 5) is not kept[0]

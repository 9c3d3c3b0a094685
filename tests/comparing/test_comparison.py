from dataclasses import replace

import numpy as np
import pytest

from dashboard.jobs.pool import Jobs
from pima_models import Experiment, load_table, run
from pima_models.core.errors import InputError
from pima_models.evaluation import runner
from pima_models.evaluation.comparison import compare, name_experiments
from pima_models.evaluation.saving import SavedRun, on_one_design


@pytest.fixture
def three(stand_in):
    names = ["logistic", "majority", "c45"]
    return [Experiment(stand_in, name, protocol="cv", folds=3, seed=4) for name in names]


@pytest.mark.parametrize("missing", ["impute", "drop", "zeros"])
def test_every_run_has_the_same_folds_and_its_own_scores(three, missing):
    experiments = [replace(e, missing=missing) for e in (*three, three[2].changed(prune=False))]
    found = compare(experiments)
    assert len(found.results) == 4
    for result in found.results.values():
        assert result.predictions.equals(run(result.experiment).predictions)
        for fold, leaders in zip(result.folds, found.leader.folds, strict=True):
            assert np.array_equal(fold.train, leaders.train)
            assert np.array_equal(fold.test, leaders.test)
    assert found.table()["Accuracy"].is_monotonic_decreasing


@pytest.mark.parametrize("change", [{"seed": 5}, {"folds": 4}])
def test_runs_on_other_folds_are_refused(three, change):
    with pytest.raises(InputError, match="identical folds"):
        compare([three[0], replace(three[1], **change)])


def test_runs_on_another_table_are_refused(three):
    with pytest.raises(InputError, match="identical folds"):
        compare([three[0], replace(three[1], table=load_table("heart"))])


def test_settings_of_one_method_get_names_of_their_own(stand_in):
    base = Experiment(stand_in, "c45")
    changed = base.changed(smallest_leaf=3, confidence=0.4, raising=False)
    pinned = [base, changed, changed.changed(top_up=7), base]
    assert list(name_experiments([base], pinned)) == [
        "Pins 1, 4: C4.5 (tuned)",
        "Pin 2: C4.5 (tuned, smallest leaf: 3, pruning confidence: 0.4, …)",
        "Pin 3: C4.5 (tuned, fill up with made-up rows to: 7, smallest leaf: 3, …)",
    ]


def test_pins_that_differ_in_missing_values_stay_apart_and_other_rows_are_not_ranked(stand_in):
    policies = ("impute", "zeros", "drop")
    runs = [SavedRun.of(Experiment(stand_in, "logistic", missing=each)) for each in policies]
    found = compare([], pinned=on_one_design(runs, stand_in, {"protocol": "cv", "folds": 3}))
    assert sorted(found.results) == [
        "Pin 1: Logistic regression (missing values: Impute)",
        "Pin 2: Logistic regression (missing values: Keep as zeros)",
    ]
    assert "its own 392 rows" in found.unranked[0]
    assert "leaves 392 of 768" in compare([runs[2].experiment(stand_in)]).provenance


def test_results_arrive_one_by_one_and_stopping_keeps_only_whole_ones(three):
    counts = []

    def progress(share, so_far):
        counts.append(len(so_far().results))
        return counts.count(2) == 3  # partway through the third

    found = compare(three, progress)
    assert counts == sorted(counts) and set(counts) == {0, 1, 2}
    assert (len(found.results), len(found.unfinished)) == (2, 1)
    assert all(len(result.folds) == 3 for result in found.results.values())


@pytest.mark.parametrize("error", [InputError("No."), MemoryError(), ZeroDivisionError()])
def test_one_failure_harms_no_other(three, error):
    def failing(experiment, progress):
        if experiment.method == "majority":
            raise error
        return run(experiment, progress)

    found = compare(three, runner=failing)
    assert (list(found.failures), len(found.results)) == (["Majority"], 2)
    jobs = Jobs()
    jobs.keep("key", found)
    assert (jobs.recall("key") is found) == isinstance(error, InputError)  # the others may pass


def test_the_limit_holds_for_the_runs_together(three, monkeypatch):
    costs = [experiment.estimate_seconds() for experiment in three]
    monkeypatch.setattr(runner, "MOST_SECONDS", sum(costs) - min(costs) / 2)
    found = compare(three)
    assert len(found.results) == 2
    assert "limit for one job" in next(iter(found.failures.values()))


def test_one_split_gives_no_test(three):
    found = compare(replace(experiment, protocol="holdout") for experiment in three)
    assert found.differences == []
    assert "One split cannot show" in found.finding

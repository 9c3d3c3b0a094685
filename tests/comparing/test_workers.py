"""The same results here, in other processes and on a cluster."""

import os
import socket
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from pima_models import METHODS, Experiment
from pima_models.core.errors import InputError
from pima_models.evaluation import parallel
from pima_models.evaluation.axes import Axis
from pima_models.evaluation.comparison import compare
from pima_models.evaluation.parallel import Workers, run_each
from pima_models.evaluation.sweep import Plan, sweep

several_cores = pytest.mark.skipif(cpu_count() < 2, reason="needs two cores")


def outcomes(table, workers):
    names = [name for name, method in METHODS.items() if method.page] + ["logistic", "knn"]
    experiments = [Experiment(table, name, protocol="cv", folds=2, seed=3) for name in names]
    compared = compare(experiments, workers=workers)
    assert len(compared.results) == len(names)
    plan = Plan(Experiment(table, "gp"), (Axis("max_depth", (1, 3)),), seeds=2)
    return {
        **{n: (r.model.describe(), r.predictions.to_csv()) for n, r in compared.results.items()},
        "differences": compared.differences,
        "sweep": sweep(plan, workers=workers).summary(),
    }


@pytest.fixture(scope="module")
def alone(stand_in):
    return outcomes(stand_in, Workers(jobs=1))


@pytest.mark.slow
@several_cores
@pytest.mark.parametrize("jobs", [2, 3, None])
def test_the_worker_count_changes_nothing(stand_in, alone, jobs):
    assert outcomes(stand_in, Workers(jobs)) == alone


@pytest.mark.slow
def test_a_cluster_changes_nothing(stand_in, alone, cluster):
    assert outcomes(stand_in, Workers(scheduler=cluster.scheduler_address)) == alone
    assert all(worker.state.executed_count for worker in cluster.workers.values())


def test_the_number_of_threads_changes_nothing(stand_in):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((30_000, 20))).add_prefix("x")
    large = replace(
        stand_in, frame=frame, labels=(random.random(30_000) < frame["x0"]).to_numpy("i1")
    )
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(compare([Experiment(large, "logistic")]).leader.predictions)
    assert found[0].equals(found[1])


@pytest.mark.slow
@several_cores
@pytest.mark.parametrize(("seconds", "elsewhere"), [(0.1, False), (60, True)])
def test_unasked_only_long_work_goes_to_other_processes(stand_in, seconds, elsewhere):
    experiments = [Experiment(stand_in, "majority")] * 2
    found = run_each(experiments, [seconds] * 2, lambda *_: os.getpid(), workers=Workers(None))
    assert (os.getpid() not in found.values()) == elsewhere


@several_cores
def test_a_worker_that_dies_gives_a_message(stand_in):
    experiments = [Experiment(stand_in, "majority")] * 2
    with pytest.raises(InputError, match="A worker was ended"):
        run_each(experiments, [1, 1], lambda *_: os._exit(1), workers=Workers(2))


def test_a_scheduler_that_does_not_answer_gives_a_message(stand_in, monkeypatch):
    pytest.importorskip("distributed", reason="needs Dask")
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent, pytest.raises(InputError, match="Cannot reach"):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        compare([Experiment(stand_in, "majority")], workers=Workers(scheduler=address))

"""Long jobs beside the server, or on a cluster: the same outcomes, with progress and Stop."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from benchmarks.visitor import Visitor
from dashboard.jobs.pool import CURRENT, Job
from dashboard.jobs.workers import WorkerLost, Workers
from pima_models import Experiment, InputError, run
from pima_models.cli.main import main
from pima_models.evaluation.parallel import run_each
from tests.driving import PIMA_LAB, free_port, server_process, serving
from tests.jobs import die, hold, process_of, tick

psutil = pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def beside():
    workers = Workers(processes=1)
    workers.start()
    return workers


@pytest.fixture(scope="module", params=["beside", "on a cluster"])
def workers(request):
    if request.param == "beside":
        return request.getfixturevalue("beside")
    workers = Workers()
    workers.start(request.getfixturevalue("cluster").scheduler_address)
    return workers


def test_a_worker_gives_the_same_result_and_no_copy_of_the_table(workers, stand_in):
    for missing in ("impute", "drop"):
        experiment = Experiment(stand_in, "c45", protocol="cv", folds=3, missing=missing)
        there, here = workers.perform(partial(run, experiment)), run(experiment)
        assert there.predictions.equals(here.predictions)
        assert there.model.describe() == here.model.describe()
        assert there.experiment.table is stand_in
        assert there.table.frame.equals(here.table.frame)


def test_equal_tables_that_were_read_differently_stay_apart(workers, stand_in):
    for table in (stand_in, replace(stand_in, choices={"separator": ";"})):
        assert workers.perform(partial(run, Experiment(table, "majority"))).table is table


def test_progress_comes_and_stop_gives_the_best_so_far(workers, stand_in):
    experiment = Experiment(stand_in, "nand-ga", "paper", protocol="cv", repeats=100)
    shares = []

    def progress(share, so_far):
        shares.append(share)
        return so_far() and len(so_far().folds) > 1

    result = workers.perform(partial(run, experiment), progress)
    assert result.stopped
    assert 1 < len(result.folds) < 100
    assert shares == sorted(shares)
    assert shares[-1] > 0


def test_a_refusal_comes_back_in_its_own_words(workers, stand_in):
    experiment = Experiment(stand_in, "nand-ga", "paper", protocol="cv", folds=20, repeats=1000)
    with pytest.raises(InputError, match="the limit for one job"):
        workers.perform(partial(run, experiment.changed(generations=1_000_000)))


def test_the_work_is_done_in_another_process(beside):
    assert beside.perform(process_of) != os.getpid()


@pytest.mark.slow
def test_a_visitor_with_many_jobs_gets_no_more_than_one_with_a_single_job(beside):
    done = {}

    def ask(visitor, job):
        def progress(share, _):
            done[visitor, job] = share
            return done.get(("single", 0), 0) >= 150

        CURRENT.set(Job(visitor))
        beside.perform(tick, progress)

    with ThreadPoolExecutor(8) as pool:
        jobs = [("many", job) for job in range(6)] + [("single", 0), ("third", 0)]
        list(pool.map(ask, *zip(*jobs, strict=True)))
    assert 50 < sum(done.get(("many", job), 0) for job in range(6)) < 450  # 900, by jobs


@pytest.mark.slow
def test_a_job_outlasts_a_large_rise_in_its_workers_memory(beside):
    assert beside.perform(partial(hold, 400_000_000, 2.5)) == 400_000_000


@pytest.mark.slow
def test_a_worker_that_dies_is_reported_not_remembered_and_replaced(beside, stand_in):
    with pytest.raises(WorkerLost):
        beside.perform(die)
    lost = run_each([Experiment(stand_in, "c45")], [1], lambda *_: beside.perform(die))
    assert not lost[0].lasting
    assert beside.perform(process_of)


@pytest.mark.slow
def test_workers_end_with_a_server_that_is_killed():
    port = free_port()
    with server_process([*PIMA_LAB, "--no-browser", f"--port={port}"], port) as server:
        children = psutil.Process(server.pid).children(recursive=True)
    assert children
    for _ in range(1200):
        if not (children := [each for each in children if is_alive(each)]):
            break
        time.sleep(0.1)
    assert children == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_the_dashboard_sends_its_long_jobs_to_a_scheduler(cluster):
    with serving(f"--scheduler={cluster.scheduler_address}") as address:
        visitor = Visitor(address)
        visitor.open("sweep")
        visitor.leave()
    assert visitor.faults == []
    assert {"first_turn", "next_turn"} <= set(cluster.scheduler.task_prefixes)


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_stops_the_start(capsys, monkeypatch):
    monkeypatch.setattr("pima_models.evaluation.parallel._CONNECT_SECONDS", 0.2)
    monkeypatch.setattr("dashboard.server.tables.set_default", lambda _: None)
    with pytest.raises(SystemExit):
        main(["--no-browser", f"--scheduler=tcp://127.0.0.1:{free_port()}"])
    assert "Cannot reach a Dask scheduler" in capsys.readouterr().err

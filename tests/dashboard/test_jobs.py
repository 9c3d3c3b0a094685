import weakref
from threading import Event

import numpy as np
import pytest

from dashboard.jobs.pool import Jobs
from pima_models import InputError


class Counting:
    """Work that reports until it is released or stopped."""

    def __init__(self):
        self.starts, self.release, self.stopped = 0, Event(), False

    def __call__(self, progress):
        self.starts += 1
        while not self.release.wait(0.005):
            if progress(0.5, lambda: "so far"):
                self.stopped = True
                return "so far"
        return "whole"


def finish(job):
    assert job.finished.wait(60)
    return job


def test_identical_work_runs_once_and_one_visitors_stop_spares_the_other():
    jobs, work = Jobs(), Counting()
    job = jobs.watch("ann", "page", "key", work)
    assert jobs.watch("bo", "page", "key", work) is job
    jobs.leave("ann", "page")
    work.release.set()
    assert (finish(job).value, work.starts, jobs.recall("key")) == ("whole", 1, "whole")


def test_a_job_ends_with_its_last_watcher_and_is_not_remembered():
    jobs, work = Jobs(), Counting()
    job = jobs.watch("ann", "page", "key", work)
    jobs.leave("ann")
    finish(job)
    assert work.stopped
    assert jobs.recall("key") is None
    work.release.set()
    assert finish(jobs.watch("bo", "page", "key", work)).value == "whole"


def test_new_settings_end_the_job_that_they_replace():
    jobs, work = Jobs(), Counting()
    old = jobs.watch("ann", "page", "old", work)
    jobs.watch("ann", "page", "new", lambda _: 1)
    finish(old)
    assert work.stopped


def test_long_jobs_do_not_hold_up_a_short_one():
    jobs = Jobs()
    long = [jobs.watch("ann", f"page {n}", n, Counting()) for n in range(12)]
    assert finish(jobs.watch("bo", "page", "short", lambda _: "done")).value == "done"
    assert not any(job.finished.is_set() for job in long)
    jobs.stop_all()
    assert all(finish(job).cancelled for job in long)


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("Too few rows."), "Too few rows."), (KeyError("secret"), "fault")],
)
def test_a_failed_job_says_so_and_harms_no_other(error, message):
    def fail(_):
        raise error

    jobs = Jobs()
    failed = finish(jobs.watch("ann", "page", "bad", fail))
    assert message in failed.error
    assert "secret" not in failed.error
    assert jobs.recall("bad") is None
    assert finish(jobs.watch("bo", "page", "good", lambda _: 1)).value == 1


def test_what_is_remembered_is_bounded_in_count_and_in_bytes():
    jobs = Jobs()
    for key in range(1000):
        jobs.keep(key, key)
    assert (jobs.recall(0), jobs.recall(999)) == (None, 999)
    for key in "abc":
        jobs.keep(key, np.zeros(90_000_000, np.uint8))
    assert [jobs.recall(key) is None for key in "abc"] == [True, False, False]


def test_an_outcome_that_nobody_uses_lets_go_of_its_rows(monkeypatch):
    monkeypatch.setattr("dashboard.jobs.pool.KEPT_SECONDS", 0)
    jobs, rows = Jobs(), np.zeros(3)
    jobs.keep("key", rows)
    held, rows = weakref.ref(rows), None
    assert held() is not None
    jobs.forget_unused()
    assert held() is None

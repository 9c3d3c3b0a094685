"""The work that pages give to `track`, and where each piece of it runs."""

from functools import partial
from math import inf
from typing import Any

from dashboard.jobs.pool import JOBS, Work
from dashboard.jobs.precompiling import COMPILERS
from dashboard.jobs.workers import WORKERS
from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run

_SHORT_SECONDS = 0.3  # of estimated work, which is over before it would have had its turn


def placed(work: Work, seconds: float = inf, method: str = "") -> Work:
    """The same work, done by a worker unless it is short, once its `method` is compiled."""

    def perform(progress: Progress[Any]) -> Any:
        COMPILERS.wait_for(method)
        return work(progress) if seconds < _SHORT_SECONDS else WORKERS.perform(work, progress)

    return perform


def training(experiment: Experiment) -> Work:
    return placed(partial(run, experiment), experiment.estimate_seconds(), experiment.method)


def shared_run(experiment: Experiment, progress: Progress[Result] | None = None) -> Result:
    """`run` for a job of many runs. It takes from the results that visitors share, and adds."""
    if (result := JOBS.recall(experiment)) is None:
        COMPILERS.wait_for(experiment.method)
        JOBS.keep(experiment, result := WORKERS.perform(partial(run, experiment), progress))
    return result

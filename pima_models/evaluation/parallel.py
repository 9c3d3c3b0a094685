"""Running many experiments: here, on every core or on a cluster, with the same outcomes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from joblib import Parallel, cpu_count, delayed

from pima_models.core.errors import InputError
from pima_models.core.progress import Progress, is_lasting
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check, check_work, run
from pima_models.tables.table import Table

type Runner[T] = Callable[[Experiment, Progress[Result] | None], T]

# Workers need about two seconds to start, and an estimate may be three times too high.
_LEAST_SAVING = 6.0
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Failure:
    """Stands in for the outcome of an experiment that was refused or broke."""

    reason: str
    lasting: bool = True  # false if another try may succeed


@dataclass(frozen=True)
class Workers:
    jobs: int | None = 1  # processes; `None` is one for each core, if the work is worth it
    scheduler: str | None = None  # the address of a Dask cluster to use instead


HERE = Workers()


def expected_seconds(experiment: Experiment) -> float:
    """The estimated time, which is nothing for an experiment that will be refused."""
    try:
        check(experiment)
    except InputError:
        return 0.0
    return experiment.estimate_seconds()


def relayed[T](progress: Progress[T] | None, build: Callable[[Any], T]) -> Progress[Any] | None:
    """A callback for `run_each` that hands `progress` what `build` makes of the outcomes so far."""
    return progress and (lambda share, so_far: progress(share, lambda: build(so_far())))


def run_all[T, Built](
    experiments: Sequence[Experiment],
    build: Callable[[list[T]], Built],
    progress: Progress[Built] | None = None,
    runner: Runner[T] = run,  # type: ignore[assignment]
) -> Built:
    """What `build` makes of the outcomes, in order. They stand or fall together.

    If `progress` stops it, that is of those that have finished.
    """

    def built(outcomes: Mapping[int, Any]) -> Built:
        return build([each for each in outcomes.values() if not isinstance(each, Failure)])

    for experiment in experiments:
        check(experiment)
    costs = [experiment.estimate_seconds() for experiment in experiments]
    check_work(sum(costs))
    outcomes = run_each(experiments, costs, runner, relayed(progress, built))
    if failure := next((each for each in outcomes.values() if isinstance(each, Failure)), None):
        raise InputError(failure.reason)
    return built(outcomes)


def run_each[T](
    experiments: Sequence[Experiment],
    costs: Sequence[float],
    runner: Runner[T],
    progress: Progress[dict[int, T | Failure]] | None = None,
    workers: Workers = HERE,
    known: Mapping[int, T | Failure] | None = None,
) -> dict[int, T | Failure]:
    """Each experiment's outcome, by its place. One that fails does not stop the rest.

    `costs` are estimated seconds. If `progress` stops it, unfinished experiments are left out.
    Those whose outcomes are `known` are not run again.
    """
    outcomes = {at: found for at, found in (known or {}).items() if is_lasting(found)}
    tasks = [task for task in enumerate(experiments) if task[0] not in outcomes]
    total, spent, stopped = sum(costs) or 1.0, sum(costs[at] for at in outcomes), False

    def report(cost: float = 0.0, share: float = 0.0, _: object = None) -> bool:
        nonlocal stopped
        done = min((spent + cost * share) / total, 1.0)
        stopped = stopped or bool(progress and progress(done, outcomes.copy))
        return stopped

    # With the longest first, no worker is left to finish one alone.
    longest_first = sorted(tasks, key=lambda task: -costs[task[0]])
    if workers.scheduler:
        finished = _on_cluster(longest_first, runner, workers.scheduler)
    elif (jobs := _useful_jobs(costs, workers.jobs)) > 1:
        finished = _on_cores(longest_first, runner, jobs)
    else:
        finished = (
            _attempt(runner, place, experiment, partial(report, costs[place]))
            for place, experiment in tasks
        )
    for place, outcome in finished:
        if stopped:
            break
        outcomes[place] = outcome
        spent += costs[place]
        if report():
            break
    return outcomes


def _useful_jobs(costs: Sequence[float], asked: int | None) -> int:
    """Unasked, more than one is used only if that saves more time than they take to start."""
    jobs = min(asked or cpu_count(), cpu_count(), len(costs))
    if asked or jobs < 2:
        return jobs
    saving = sum(costs) - max(sum(costs) / jobs, *costs)
    return jobs if saving > _LEAST_SAVING else 1


def _attempt[T](
    runner: Runner[T], place: int, experiment: Experiment, progress: Progress[Result] | None = None
) -> tuple[int, T | Failure]:
    try:
        return place, runner(experiment, progress)
    except InputError as error:
        return place, Failure(str(error), is_lasting(error))
    except MemoryError:
        return place, Failure("It needs more memory than there is.", lasting=False)
    except Exception as error:
        return place, Failure(f"It failed through a fault in Pima Lab: {_brief(error)}", False)


def _on_cores[T](
    tasks: Sequence[tuple[int, Experiment]], runner: Runner[T], jobs: int
) -> Iterator[tuple[int, T | Failure]]:
    pool = Parallel(jobs, return_as="generator_unordered", max_nbytes=None)
    try:
        yield from pool(delayed(_attempt)(runner, *task) for task in tasks)
    except BrokenExecutor:
        raise InputError(
            "A worker was ended, perhaps for lack of memory. Use fewer jobs."
        ) from None


def connect(address: str) -> Any:
    """A client of the Dask cluster there, once that has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A cluster needs Dask: pip install 'pima-lab[dask]'.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"Cannot reach a Dask scheduler at {address[:80]!r}.") from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except Exception as error:
        client.close()
        raise cluster_fault(address, error) from None
    return client


def cluster_fault(address: str, error: Exception) -> InputError:
    return InputError(
        f"The cluster at {address[:80]!r} cannot do the work. It needs workers, and Pima Lab "
        f"installed on them and on the scheduler. {_brief(error)}"
    )


def _on_cluster[T](
    tasks: Sequence[tuple[int, Experiment]], runner: Runner[T], address: str
) -> Iterator[tuple[int, T | Failure]]:
    with connect(address) as client:
        from distributed import as_completed

        try:
            # Each table travels once, however many experiments use it.
            tables = {experiment.table for _, experiment in tasks}
            sent = {table: client.scatter(table, hash=False) for table in tables}
            futures = [
                client.submit(_task(runner, place, experiment), sent[experiment.table], pure=False)
                for place, experiment in tasks
            ]
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except Exception as error:
            raise cluster_fault(address, error) from None


def _task[T](runner: Runner[T], place: int, experiment: Experiment) -> Callable[[Table], Any]:
    bare = replace(experiment, table=None)  # type: ignore[arg-type]
    return lambda table: _attempt(runner, place, replace(bare, table=table))


def _brief(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]

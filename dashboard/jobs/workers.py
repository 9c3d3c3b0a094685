"""Where long jobs run: in joblib's processes beside the server, or on a Dask cluster."""

import pickle
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from threading import Lock
from typing import Any
from uuid import uuid4

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from dashboard.jobs import turns
from dashboard.jobs.packing import pack_work
from dashboard.jobs.pool import CURRENT, Work
from dashboard.jobs.process import become_worker
from dashboard.jobs.sharing import Turns
from pima_models.core.errors import InputError
from pima_models.core.progress import Progress
from pima_models.evaluation.parallel import cluster_fault, connect

_MOST_PROCESSES = 4  # each holds the libraries, which are a third of a gigabyte
_SHORT_QUEUE = 3  # jobs on one worker
_SILENT_SECONDS = 120  # after which a worker counts as lost


class WorkerLost(InputError):
    lasting = False

    def __init__(self) -> None:
        super().__init__("The worker for this run has ended, perhaps for lack of memory.")


class _Worker:
    def __init__(self, submit: Callable[..., Any]) -> None:
        self.submit, self.jobs, self._turns = submit, 0, Turns()

    def perform(self, work: Work, progress: Progress[Any] | None) -> Any:
        name, (packed, tables), stop = uuid4().hex, pack_work(work), False
        begin = partial(self._turn, turns.first_turn, name, packed, list(tables))
        report = begin(None) or begin(pickle.dumps(list(tables.values())))
        so_far = pickle.dumps(None)
        while not report.finished:
            so_far = report.value or so_far
            stop = stop or bool(progress and progress(report.share, partial(pickle.loads, so_far)))
            report = self._turn(turns.next_turn, name, stop)
        return pickle.loads(report.value)

    def _turn(self, *call: Any) -> Any:
        visitor = (job := CURRENT.get()) and job.visitor
        if job:
            job.go_to_worker(queued=self.jobs > _SHORT_QUEUE)
        with self._turns.one(visitor, turns.TURN_SECONDS):
            report = self.submit(*call).result(_SILENT_SECONDS)
        self._turns.correct(visitor, (report.seconds if report else 0) - turns.TURN_SECONDS)
        return report


class Workers:
    def __init__(self, processes: int | None = None) -> None:
        """Unless told otherwise, one core is left to the pages."""
        self._processes = processes or min(max(cpu_count() - 1, 1), _MOST_PROCESSES)
        self._lock = Lock()
        self._workers: dict[object, _Worker] = {}
        self._client: Any = None
        self._lifeline = Pipe(duplex=False)

    def start(self, scheduler: str | None = None) -> None:
        """So that no visitor waits for their imports, and a cluster's fault shows at once."""
        if scheduler:
            self._client = connect(scheduler)
            try:
                self._client.submit(turns.tidy, pure=False).result(_SILENT_SECONDS)
            except Exception as error:
                raise cluster_fault(scheduler, error) from None
        self._present()
        self.tidy()

    def perform(self, work: Work, progress: Progress[Any] | None = None) -> Any:
        """`work(progress)`, on the worker with the fewest jobs. It has to be picklable."""
        place, worker = min(self._present().items(), key=lambda each: each[1].jobs)
        with self._lock:
            worker.jobs += 1
        try:
            return worker.perform(work, progress)
        except BrokenExecutor, TimeoutError:
            with self._lock:
                if self._workers.get(place) is worker:
                    del self._workers[place]
            raise WorkerLost from None
        finally:
            with self._lock:
                worker.jobs -= 1

    @property
    def crowding(self) -> float:
        """Jobs for each worker."""
        workers = list(self._workers.values())
        return sum(worker.jobs for worker in workers) / max(len(workers), 1)

    def tidy(self) -> None:
        for worker in list(self._workers.values()):
            with suppress(BrokenExecutor):  # the next job finds that out, and replaces it
                worker.submit(turns.tidy)

    def _present(self) -> dict[object, _Worker]:
        """A cluster's workers come and go."""
        places = list(self._client.nthreads() if self._client else range(self._processes))
        if not places:
            raise WorkerLost
        with self._lock:
            self._workers = {at: self._workers.get(at) or self._hire(at) for at in places}
            return self._workers

    def _hire(self, place: object) -> _Worker:
        """Each has an executor of its own, since a job's turns must all reach the same one."""
        if self._client:
            return _Worker(partial(self._client.submit, workers=[place], pure=False))
        hired = partial(become_worker, self._lifeline[0])
        return _Worker(ProcessPoolExecutor(1, initializer=hired).submit)


WORKERS = Workers()

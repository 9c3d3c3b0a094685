"""Background jobs that visitors share. Nothing here touches Streamlit.

Identical work runs once, in its own thread, for as long as anyone watches it. Only work that ran
to its end is remembered.
"""

import logging
import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import ContextVar
from operator import itemgetter
from threading import Event, RLock, Thread
from time import monotonic
from typing import Any

from cachetools import TTLCache

from pima_models.core.errors import InputError
from pima_models.core.progress import Latest, Progress, is_lasting

Work = Callable[[Progress[Any]], Any]

CURRENT: ContextVar[Job | None] = ContextVar("job", default=None)  # in a job's own thread
_MOST_KEPT, _MOST_BYTES = 200, 200_000_000
_SMALL_SECONDS = 0.05  # work that is over so soon has made too little to be worth weighing
KEPT_SECONDS = 1800  # unused, since an outcome holds its table and that may be an upload


class Job:
    def __init__(self, visitor: Hashable) -> None:
        self.visitor = visitor  # who first asked for it
        self.finished = Event()
        self.queued = False  # whether it has had to wait behind several others
        self._gone = Event()  # to a worker, or to its end
        self.share = 0.0
        self._latest = Latest()
        self.error: str | None = None
        self.cancelled = False
        self.started = monotonic()

    @property
    def value(self) -> Any:
        """The best so far, and in the end the outcome."""
        return self._latest.value

    def wait_while_here(self, seconds: float) -> None:
        self._gone.wait(seconds)

    def go_to_worker(self, queued: bool) -> None:
        self.queued |= queued
        self._gone.set()

    def finish(self) -> None:
        self.finished.set()
        self._gone.set()

    def perform(self, work: Work) -> None:
        CURRENT.set(self)
        try:
            self._latest.value = work(self._report)
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "This run needs more memory than the server has. Try a smaller one."
        except Exception:
            if not self.cancelled:  # as all are when the server stops, and its workers with it
                logging.getLogger(__name__).exception("A job failed")
            self.error = "This run failed through a fault in Pima Lab. The server's log says more."

    def _report(self, share: float, so_far: Callable[[], Any]) -> bool:
        self.share = share
        if not self.cancelled:
            self._latest.note(share, so_far)
        return self.cancelled


class Jobs:
    def __init__(self) -> None:
        self._lock = RLock()
        self._running: dict[Hashable, Job] = {}
        self._watched: dict[tuple[Hashable, str], tuple[Hashable, Job]] = {}
        self._kept: TTLCache = TTLCache(_MOST_BYTES, KEPT_SECONDS, getsizeof=itemgetter(1))

    def watch(self, visitor: Hashable, slot: str, key: Hashable, work: Work) -> Job:
        """The job for `key`, started if need be. It replaces what the visitor had in this slot."""
        with self._lock:
            watched_key, job = self._watched.get((visitor, slot), (None, None))
            if job is None or watched_key != key:
                self.leave(visitor, slot)
                job = self._running.get(key) or self._start(visitor, key, work)
                self._watched[visitor, slot] = key, job
            return job

    def leave(self, visitor: Hashable, slot: str | None = None) -> None:
        """Stop watching one slot, or all. A job ends when its last watcher leaves."""
        with self._lock:
            for place in [p for p in self._watched if p[0] == visitor and slot in (None, p[1])]:
                key, job = self._watched.pop(place)
                alone = all(other is not job for _, other in self._watched.values())
                if alone and self._running.get(key) is job:
                    self._running.pop(key).cancelled = True

    def stop_all(self) -> None:
        with self._lock:
            for visitor, slot in list(self._watched):
                self.leave(visitor, slot)

    def recall(self, key: Hashable) -> Any:
        """The outcome of finished work, or `None`."""
        with self._lock:
            if kept := self._kept.get(key):
                self._kept[key] = kept  # which renews its time
            return kept and kept[0]

    def keep(self, key: Hashable, value: Any, small: bool = False) -> None:
        if is_lasting(value) and (weight := 0 if small else _weigh(value)) < _MOST_BYTES:
            with self._lock:
                self._kept[key] = value, max(weight, _MOST_BYTES // _MOST_KEPT)

    def forget_unused(self) -> None:
        with self._lock:
            self._kept.expire()

    def _start(self, visitor: Hashable, key: Hashable, work: Work) -> Job:
        job = self._running[key] = Job(visitor)

        def perform() -> None:
            try:
                job.perform(work)
                if not (job.cancelled or job.error):
                    self.keep(key, job.value, small=monotonic() - job.started < _SMALL_SECONDS)
            finally:
                with self._lock:
                    if self._running.get(key) is job:
                        del self._running[key]
                job.finish()

        Thread(target=perform, daemon=True).start()
        return job


def _weigh(value: Any) -> int:
    """About how many bytes a value holds. Its arrays are counted, not copied."""
    for _ in range(5):
        arrays: list[pickle.PickleBuffer] = []
        with suppress(RuntimeError):  # a page filled one of its cached properties meanwhile
            rest = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
            return len(rest) + sum(array.raw().nbytes for array in arrays)
    return _MOST_BYTES


JOBS = Jobs()

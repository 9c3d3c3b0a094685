"""Background jobs that visitors share. Nothing here touches Streamlit.

Identical work runs once, in its own thread, for as long as anyone watches it. Only work that ran
to its end is remembered.
"""

import logging
import os
import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from operator import itemgetter
from threading import Event, RLock, Semaphore, Thread
from time import monotonic, sleep
from typing import Any

from cachetools import TTLCache

from pima_models.core.errors import InputError
from pima_models.core.progress import Latest, Progress, is_lasting
from pima_models.evaluation.runner import LARGE_FIT

Work = Callable[[Progress[Any]], Any]

_QUICK_SECONDS = 0.6  # a job that is older takes turns with the other long ones
_TURN_SECONDS = 0.1
_LANES = Semaphore(max(1, (os.cpu_count() or 1) - 1))  # a core stays free for pages
_MOST_KEPT, _MOST_BYTES = 200, 200_000_000
KEPT_SECONDS = 1800  # unused, since an outcome holds its table and that may be an upload


class Job:
    def __init__(self) -> None:
        self.finished = Event()
        self.share = 0.0
        self._latest = Latest()
        self.error: str | None = None
        self.cancelled = False
        self.started = self._turn_began = monotonic()
        self._in_lane = False

    @property
    def value(self) -> Any:
        """The best so far, and in the end the outcome."""
        return self._latest.value

    def perform(self, work: Work) -> None:
        try:
            self._latest.value = work(self._report)
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "This run needs more memory than the server has. Try a smaller one."
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error = "This run failed through a fault in Pima Lab. The server's log says more."
        finally:
            self._leave_lane()

    def _report(self, share: float, so_far: Callable[[], Any]) -> bool:
        self.share, now = share, monotonic()
        if not self.cancelled:
            self._latest.note(share, so_far)
        if now - self.started > _QUICK_SECONDS and now - self._turn_began > _TURN_SECONDS:
            self._leave_lane()
            sleep(0.0005)  # lets a waiting job go first
            # The wait is bounded, since a library's fit may hold its lane without reporting. So may
            # a job that is waiting for a large fit, and those take turns of their own.
            waits = not (self.cancelled or LARGE_FIT.locked())
            self._in_lane = waits and _LANES.acquire(timeout=2)
            self._turn_began = monotonic()
        return self.cancelled

    def _leave_lane(self) -> None:
        if self._in_lane:
            _LANES.release()
        self._in_lane = False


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
                job = self._running.get(key) or self._start(key, work)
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

    def keep(self, key: Hashable, value: Any) -> None:
        if is_lasting(value) and (weight := _weigh(value)) < _MOST_BYTES:
            with self._lock:
                self._kept[key] = value, max(weight, _MOST_BYTES // _MOST_KEPT)

    def forget_unused(self) -> None:
        with self._lock:
            self._kept.expire()

    def _start(self, key: Hashable, work: Work) -> Job:
        job = self._running[key] = Job()

        def perform() -> None:
            try:
                job.perform(work)
                if not (job.cancelled or job.error):
                    self.keep(key, job.value)
            finally:
                with self._lock:
                    if self._running.get(key) is job:
                        del self._running[key]
                job.finished.set()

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

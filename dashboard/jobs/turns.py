"""A worker's side of a long job: it runs for one turn at a time, and rests in between.

So progress, Stop and fair shares need nothing but calls and answers, which a process on this
machine and a worker of a cluster both offer.
"""

import dashboard.jobs.libraries  # noqa: F401

# isort: split
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

from cachetools import TTLCache

from dashboard.jobs import memory
from dashboard.jobs.packing import name_of, named, pack_outcome
from pima_models.core.progress import Latest
from pima_models.tables.table import Table

TURN_SECONDS = 0.1
_ABANDONED_SECONDS = 600  # without a turn, so that its server must have gone
_MOST_CELLS, _TABLE_SECONDS = 200_000_000, 60
_TABLES: TTLCache = TTLCache(_MOST_CELLS, _TABLE_SECONDS, getsizeof=lambda t: t.frame.size)
_TABLES_LOCK = Lock()
_TASKS: dict[str, _Task] = {}


class Report(NamedTuple):
    share: float
    value: bytes | None  # the outcome, or else the best so far if there is a new one
    finished: bool
    seconds: float  # that the turn took


class _Task:
    def __init__(self, name: str, work: Any, sent: list[str]) -> None:
        self._name, self._sent = name, sent
        self._share, self._latest, self._stopped = 0.0, Latest(), False
        self._outcome: Future[bytes] = Future()
        self._resumed, self._resting = Event(), Event()
        self._until = 0.0
        Thread(target=self._perform, args=[work], daemon=True).start()

    def turn(self, stop: bool) -> Report:
        start = monotonic()
        self._stopped, self._until = stop, start + TURN_SECONDS
        self._resting.clear()
        self._resumed.set()
        if not self._outcome.done():
            self._resting.wait(2 * TURN_SECONDS)  # a library's fit goes on without reporting
        if finished := self._outcome.done():
            del _TASKS[self._name]
        value = self._outcome.result() if finished else self._latest.value
        self._latest.value = None
        return Report(self._share, value, finished, monotonic() - start)

    def _perform(self, work: Any) -> None:
        self._resumed.wait()
        try:
            self._outcome.set_result(pack_outcome(work(self._report), self._sent))
        except Exception as error:
            self._outcome.set_exception(error)
        self._resting.set()

    def _report(self, share: float, so_far: Callable[[], Any]) -> bool:
        self._share = share
        self._latest.note(share, lambda: pack_outcome(so_far(), self._sent))
        if monotonic() > self._until and not self._stopped:
            self._resumed.clear()
            self._resting.set()
            if not self._resumed.wait(_ABANDONED_SECONDS):
                self._stopped = True
                del _TASKS[self._name]
        return self._stopped


def first_turn(name: str, work: bytes, needed: list[str], tables: bytes | None) -> Report | None:
    """Gives nothing if it needs a table that has not come with it, now or lately."""
    with _TABLES_LOCK:
        arrived: list[Table] = pickle.loads(tables) if tables else []
        for table in arrived:
            name_of(table)
        held = {key: named(key) for key in needed}
        if None in held.values():
            return None
        _TABLES.update(held)  # which renews their time
    _TASKS[name] = _Task(name, pickle.loads(work), needed)
    return next_turn(name, False)


def next_turn(name: str, stop: bool) -> Report:
    return _TASKS[name].turn(stop)


def tidy() -> None:
    with _TABLES_LOCK:
        _TABLES.expire()
    memory.give_back()

"""Pages are drawn one at a time. Threads that share Python's lock would all take far longer."""

from collections.abc import Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count
from threading import Event, Lock, get_ident
from time import monotonic

# The seconds for which a drawing lets later ones go first.
OPENING, MOVE, COSTLY = 0.0, 0.1, 1.0


class Easel:
    def __init__(self, lease: float = 0.5) -> None:
        """After `lease` seconds a slow page holds up no other."""
        self._lease, self._lock, self._arrivals = lease, Lock(), count()
        self._waiting: list[tuple[float, int, int, Event]] = []
        self._drawing: set[int] = set()  # threads
        self._holder: int | None = None
        self._until = 0.0

    @contextmanager
    def turn(self, giving_way: float = MOVE) -> Iterator[None]:
        """Turns may nest."""
        if (thread := get_ident()) in self._drawing:
            yield
            return
        with self._lock:
            place = monotonic() + giving_way, next(self._arrivals)
            heappush(self._waiting, (*place, thread, called := Event()))
            self._call_next()
        while not called.wait(max(self._until - monotonic(), 0.01)):
            with self._lock:
                self._call_next()
        try:
            yield
        finally:
            self._drawing.remove(thread)
            self.step_back()

    def step_back(self) -> None:
        """Let the next page begin, since this one is done or is only waiting."""
        with self._lock:
            if self._holder == get_ident():
                self._until = 0.0
            self._call_next()

    def _call_next(self) -> None:
        if self._waiting and monotonic() > self._until:
            *_, self._holder, called = heappop(self._waiting)
            self._until = monotonic() + self._lease
            self._drawing.add(self._holder)
            called.set()


EASEL = Easel()

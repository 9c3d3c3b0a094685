"""Fair shares of one worker's time."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count
from threading import Event, Lock

_AT_ONCE = 2  # so that the next turn is already there when one ends


class Turns:
    """Start-time fair queueing (Goyal, Vin and Cheng, 1996).

    Visitors who keep a worker busy get equal seconds of it, however many jobs they have and however
    short those are. One who has not used it lately goes next.
    """

    def __init__(self) -> None:
        self._lock, self._arrivals = Lock(), count()
        self._clock = 0.0  # the start of the latest turn, in seconds given to each visitor
        self._served_until: dict[Hashable, float] = {}
        self._waiting: list[tuple[float, int, Event]] = []
        self._taken = 0

    @contextmanager
    def one(self, visitor: Hashable, seconds: float) -> Iterator[None]:
        """Wait for a turn that is expected to take this long."""
        with self._lock:
            start = max(self._clock, self._served_until.get(visitor, 0.0))
            self._served_until[visitor] = start + seconds
            heappush(self._waiting, (start, next(self._arrivals), called := Event()))
            self._call_next()
        called.wait()
        try:
            yield
        finally:
            with self._lock:
                self._taken -= 1
                self._call_next()

    def correct(self, visitor: Hashable, seconds: float) -> None:
        """Its latest turn took this much longer than expected."""
        with self._lock:
            served = {visitor: self._clock} | self._served_until
            served[visitor] += seconds
            self._served_until = {who: end for who, end in served.items() if end > self._clock}

    def _call_next(self) -> None:
        if self._waiting and self._taken < _AT_ONCE:
            start, _, called = heappop(self._waiting)
            self._clock, self._taken = max(self._clock, start), self._taken + 1
            called.set()

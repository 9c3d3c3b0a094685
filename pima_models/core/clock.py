"""The clock that times training. Each thread has its own, which stands still for other work."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local
from time import perf_counter


class _Clock(local):
    pauses = 0  # they nest
    offset = 0.0

    def now(self) -> float:
        return self.offset if self.pauses else perf_counter() + self.offset

    def move_to(self, time: float) -> None:
        self.offset += time - self.now()

    def pause(self) -> None:
        self.offset, self.pauses = self.now(), self.pauses + 1

    def resume(self) -> None:
        self.pauses -= 1
        if not self.pauses:
            self.offset -= perf_counter()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()


CLOCK = _Clock()

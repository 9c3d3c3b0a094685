"""What a student does in the benchmarks of load: opens one page, and keeps changing it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from time import sleep

import psutil

from benchmarks.timing import Line, show_time
from benchmarks.visitor import Visitor
from pima_models.methods import METHODS
from tests.driving import PIMA_LAB, free_port, server_process

METHOD_PAGES = sorted({method.page for method in METHODS.values() if method.page})
COSTLY_PAGES = ["compare", "sweep", "patient"]
_SEEDS = {"compare": "compare.seed", "sweep": "seed"}
_TIMED_MOVES = 20


class Student:
    """The moves are seeded by the student's number, and differ between students."""

    def __init__(self, address: str, page: str, number: int, table: bytes | None = None) -> None:
        self.page, self.chance, self.visitor = page, Random(number), Visitor(address)
        if table:
            self.visitor.open("data")
            self.visitor.upload(f"table {number}.csv", table)
        self.complete = self.visitor.open(page)
        self.opened = self.visitor.first_drawn
        self.moves: list[float] = []
        self._opening: dict[str, float] = {}

    def move(self) -> None:
        """A new seed on Compare and Sweep, which trains everything again. Elsewhere, a slider."""
        if self.page in _SEEDS:
            self.moves.append(self.visitor.type(_SEEDS[self.page], self.chance.randrange(10**6)))
            return
        sliders = self.visitor.widgets["slider"]
        keys = [k for k in sliders if k.split(".")[0] in METHODS or k.startswith("patient ")]
        slider = sliders[key := self.chance.choice(keys)]
        start = self._opening.setdefault(key, slider.default[0])
        value = start + slider.step * self.chance.choice([-2, -1, 1, 2])
        self.moves.append(self.visitor.slide(key, min(max(value, slider.min), slider.max)))


@contextmanager
def new_server(*options: str) -> Iterator[tuple[str, psutil.Process]]:
    port = free_port()
    with server_process([*PIMA_LAB, "--no-browser", f"--port={port}", *options], port) as process:
        yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)


def usage(server: psutil.Process) -> tuple[float, float]:
    """The processor seconds and the resident megabytes of a server with its workers."""
    seconds = megabytes = 0.0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
            megabytes += process.memory_info().rss / 1e6
    return seconds, megabytes


def move_lines() -> Iterator[Line]:
    """The processor time of a lone student's move."""
    with new_server() as (address, server):
        for page in [*COSTLY_PAGES, *METHOD_PAGES]:
            student = Student(address, page, 0)
            student.move()  # loads the kernels
            sleep(1)
            before = usage(server)[0]
            for _ in range(_TIMED_MOVES):
                student.move()
            spent = (usage(server)[0] - before) / _TIMED_MOVES
            yield {"Page": page, "Processor time of a move": show_time(spent)}
            student.visitor.leave()

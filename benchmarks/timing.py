"""Timing two programs side by side, on one thread each."""

import json
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import click
from threadpoolctl import threadpool_limits

Line = dict[str, str]  # of a printed table, by heading


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    ours: float  # seconds for the same work
    theirs: float
    target: float = 2.0  # the least ratio that the project aims for
    note: str = ""

    @property
    def line(self) -> Line:
        ratio = self.theirs / self.ours
        return {
            "Work": self.work,
            "Peer": self.peer,
            "Ours": show_time(self.ours),
            "Theirs": show_time(self.theirs),
            "Ratio": f"{ratio:,.1f}",
            "Target": f"{self.target:g}{'' if ratio >= self.target else ' (missed)'}",
            "Note": self.note,
        }


def echo_table(lines: Iterable[Line]) -> None:
    """As Markdown, each line as soon as it is measured."""
    for place, line in enumerate(lines):
        if place == 0:
            click.echo(f"| {' | '.join(line)} |\n{'|---' * len(line)}|")
        click.echo(f"| {' | '.join(line.values())} |")


def show_time(time: float) -> str:
    return f"{time:.2f} s" if time >= 0.9995 else f"{time * 1e3:.3g} ms"


def seconds(work: Callable[[], object], repeats: int = 5, warm_up: bool = True) -> float:
    """The median time of `work`, after one untimed call that compiles and caches."""
    times = []
    with threadpool_limits(1):
        for _ in range(warm_up + repeats):
            start = perf_counter()
            work()
            times.append(perf_counter() - start)
    return median(times[warm_up:])


def in_own_environment(script: str, packages: list[str], task: Any, python: str) -> Any:
    """What a script in peers/isolated answers, for a peer that needs an older Python or NumPy."""
    path = Path(__file__).parent / "peers" / "isolated" / f"{script}.py"
    command = ["uv", "run", "-q", "--isolated", "--no-project", f"--python={python}"]
    command += [*(f"--with={package}" for package in packages), "python", "-I", str(path)]
    return json.loads(subprocess.check_output(command, input=json.dumps(task).encode()))

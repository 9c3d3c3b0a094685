"""Compiling the kernels on the very first start, in other processes, so that pages stay quick."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from threading import Condition, Thread
from typing import Any

import numba

import pima_models
from pima_models.core.compiling import source_digest
from pima_models.methods import METHODS

NOTICE = "First start: the methods are being compiled for this machine. It takes about a minute."
_LIBRARY = Path(pima_models.__file__).parent
_PAPERS = [name for name, method in METHODS.items() if method.page]


class Compilers:
    """Each takes the next family that is waiting, and reports its methods as they are done."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._families: list[str] = []  # that none has begun
        self.unready: set[str] = set()  # methods

    def start(self, families: list[str], count: int) -> None:
        self._families = families
        self.unready = {name for name in _PAPERS if _family(name) in families}
        for _ in range(min(count, len(families))):
            Thread(target=self._direct_one, daemon=True).start()

    def wait_for(self, method: str) -> None:
        """Its family goes to the head of the queue."""
        with self._changed:
            if method in self.unready:
                self._families.sort(key=lambda family: family != _family(method))
            self._changed.wait_for(lambda: method not in self.unready)

    def _direct_one(self) -> None:
        # A fault in it comes again where a page can show it.
        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        pipes |= {"stderr": subprocess.DEVNULL, "bufsize": 0}
        command = [sys.executable, "-m", __name__]
        with subprocess.Popen(command, cwd=_LIBRARY.parent, **pipes) as compiler:
            assert compiler.stdin and compiler.stdout
            compiler.stdout.readline()  # choosing after its imports gives visitors time to come
            while family := self._next_family():
                with suppress(OSError):
                    compiler.stdin.write(f"{family}\n".encode())
                for method in _methods(family):
                    done = compiler.stdout.readline()
                    with self._changed:
                        self.unready.remove(method)
                        self._changed.notify_all()
                if done:
                    _note_compiled(family)

    def _next_family(self) -> str | None:
        with self._changed:
            return self._families.pop(0) if self._families else None


COMPILERS = Compilers()


@cache
def start() -> None:
    """Compile each family whose kernels have not been compiled since its source last changed."""
    families = dict.fromkeys(map(_family, _PAPERS))
    COMPILERS.start([each for each in families if not _is_compiled(each)], os.cpu_count() or 1)


def is_compiling() -> bool:
    return bool(COMPILERS.unready)


def _family(method: str) -> str:
    return METHODS[method].estimator.split(".")[1]


def _methods(family: str) -> list[str]:
    return [name for name in _PAPERS if _family(name) == family]


def _stamp(family: str) -> Path:
    """It lies beside numba's cache, and goes when that is cleared."""
    return _LIBRARY / family / "__pycache__" / f"compiled.{sys.implementation.cache_tag}"


def _is_compiled(family: str) -> bool:
    stamp = _stamp(family)
    return stamp.exists() and stamp.read_text() == _version(family)


def _note_compiled(family: str) -> None:
    with suppress(OSError):  # a read-only installation is checked again at each start
        _stamp(family).parent.mkdir(exist_ok=True)
        _stamp(family).write_text(_version(family))


def _version(family: str) -> str:
    return f"{numba.__version__} {source_digest(_LIBRARY / family / 'kernels')}"


def _models(method: str) -> Iterator[Any]:
    """Both presets, and the one kernel that none of them reaches."""
    yield from (pima_models.make_model(method, preset) for preset in ("tuned", "paper"))
    if method == "nand-sequential":
        yield pima_models.make_model(method, optimiser="random")


def _compile_as_asked() -> None:
    asked: SimpleQueue[str] = SimpleQueue()
    Thread(target=_listen, args=[asked], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    table = pima_models.load_table("pima-synthetic")
    print(flush=True)
    while family := asked.get():
        for method in _methods(family):
            for model in _models(method):
                model.fit(table.frame, table.labels).predict(table.frame)
                model.explain(table.frame.head(1))
            print(flush=True)


def _listen(asked: SimpleQueue[str]) -> None:
    """The server's end of the pipe closes however it stops."""
    while line := os.read(sys.stdin.fileno(), 100):
        asked.put(line.decode().strip())
    os._exit(0)


if __name__ == "__main__":
    _compile_as_asked()

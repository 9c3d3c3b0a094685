"""How every numba kernel is compiled."""

from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import event

from pima_models.clock import CLOCK


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`njit` that is cached on disk and releases the GIL, so one job does not stall other users.

    Kernels stay serial: `parallel=True` can abort the process when two threads call it.
    """
    if function is None:
        return partial(kernel, **options)
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        compiled: Any = njit(cache=True, **options)(function)
    except RuntimeError:  # no writable folder for the cache
        return njit(**options)(function)
    # numba watches only the kernel's own file, but builds in the kernels and constants of others.
    compiled._cache._cache_file._source_stamp = source_digest(Path(getfile(function)).parent)
    return compiled


@cache
def source_digest(family: Path) -> str:
    """Changes with any source that the kernels in a family's folder are compiled from."""
    sources = [Path(__file__), *sorted(family.glob("*.py"))]
    return sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


class _Compiling(event.Listener):
    """Compiling or loading a kernel, or waiting while another thread does, is not training."""

    def on_start(self, _: event.Event) -> None:
        CLOCK.pause()

    def on_end(self, _: event.Event) -> None:
        CLOCK.resume()


event.register("numba:compiler_lock", _Compiling())

"""How every numba kernel is compiled."""

from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import event

from pima_models.core.clock import CLOCK

_SHARED = Path(__file__).parents[1] / "learning" / "kernels"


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
    source = Path(getfile(function))
    home = source.with_suffix("") if source.stem == "kernels" else source.parent
    compiled._cache._cache_file._source_stamp = source_digest(home)
    return compiled


# For loops that allocate nothing: without reference counts, handing them tuples costs nothing.
loop_kernel = kernel(_nrt=False)
# For what only those call: it compiles sooner without an entry from Python.
inner_kernel = loop_kernel(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@cache
def source_digest(kernels: Path) -> str:
    """Changes with any source of a family's `kernels`, be that a module or a package."""
    sources = [Path(__file__), kernels.with_suffix(".py"), *kernels.glob("*.py")]
    found = sorted(source for source in (*sources, *_SHARED.glob("*.py")) if source.exists())
    return sha256(b"".join(source.read_bytes() for source in found)).hexdigest()


class _Compiling(event.Listener):
    """Compiling or loading a kernel, or waiting while another thread does, is not training."""

    def on_start(self, _: event.Event) -> None:
        CLOCK.pause()

    def on_end(self, _: event.Event) -> None:
        CLOCK.resume()


event.register("numba:compiler_lock", _Compiling())

"""Keeping the memory of the server and its workers small."""

import ctypes
import gc
from contextlib import suppress

import pyarrow

_MOST_HEAPS = -8  # glibc's M_ARENA_MAX


def settle_in() -> None:
    """Call it once the libraries are loaded, which a collection then need not walk."""
    gc.freeze()
    gc.set_threshold(200_000)
    _tell_glibc("mallopt", _MOST_HEAPS, 1)  # or threads would have many, each full of holes


def give_back() -> None:
    """Hand the memory that is no longer used back to the system."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    _tell_glibc("malloc_trim", 0)


def _tell_glibc(function: str, *arguments: int) -> None:
    with suppress(OSError, TypeError, AttributeError):  # no other holds on to freed memory
        getattr(ctypes.CDLL(None), function)(*arguments)

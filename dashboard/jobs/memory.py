"""Collecting garbage in the server and its workers."""

import ctypes
import gc
from contextlib import suppress

import pyarrow


def collect_seldom() -> None:
    """Call it once the libraries are loaded, which a collection then need not walk."""
    gc.freeze()
    gc.set_threshold(20_000)


def give_back() -> None:
    """Hand the memory that is no longer used back to the system."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    with suppress(OSError, TypeError, AttributeError):  # only glibc holds on to freed memory
        ctypes.CDLL(None).malloc_trim(0)

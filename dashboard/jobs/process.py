"""The start of a worker process of the server's own. Nothing heavy is imported before it."""

import os
import signal
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Thread


def become_worker(lifeline: Connection) -> None:
    """It gives way to pages, and ends when the server does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to it too
    Thread(target=_end_with, args=[lifeline], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    # loky would take resting jobs for a leak, and replace the process under them.
    loky = import_module("joblib.externals.loky.process_executor")
    vars(loky)["_MAX_MEMORY_LEAK_SIZE"] = float("inf")
    import_module("dashboard.jobs.turns")
    import_module("threadpoolctl").threadpool_limits(1)
    import_module("dashboard.jobs.memory").settle_in()


def _end_with(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):  # the server's end closes however it stops
        lifeline.recv()
    os._exit(0)

"""Freeing what visitors have left behind. Caches alone would wait for the next visitor."""

from contextlib import suppress
from functools import cache
from threading import Thread
from time import sleep
from typing import Any

from streamlit import runtime

from dashboard.jobs import memory
from dashboard.jobs.pool import JOBS
from dashboard.jobs.workers import WORKERS


@cache
def start() -> None:
    if runtime.exists():
        Thread(target=_tidy_for_ever, args=[runtime.get_instance()], daemon=True).start()


def _tidy_for_ever(server: Any) -> None:
    while True:
        sleep(30)
        with suppress(AttributeError), server._session_mgr._storage_lock:  # a test's has none
            server._session_mgr._session_storage._cache.expire()
        JOBS.forget_unused()
        WORKERS.tidy()
        memory.give_back()

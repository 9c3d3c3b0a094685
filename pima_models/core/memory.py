"""Keeping what has been worked out from a table, within one budget for all tables."""

from collections.abc import Callable, Hashable
from operator import attrgetter, itemgetter
from threading import Lock
from typing import Any
from weakref import WeakSet

from cachetools import LRUCache

Recall = Callable[[Hashable, Callable[[], Any]], Any]  # (key, make) -> value

MOST_BYTES = 128_000_000  # in all; one memory may take half
_LOCK = Lock()


class Memory:
    """It goes when its owner goes. The fullest forgets first, but each keeps its latest value.

    A pickle of it is empty. Values are shared between threads: never change one.
    """

    def __init__(self) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(MOST_BYTES, itemgetter(1))

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, ()

    @property
    def bytes(self) -> float:
        return self._kept.currsize

    def recall[T](self, key: Hashable, make: Callable[[], T], size: int) -> T:
        """The value that `key` stands for. If need be it is made, and takes about `size` bytes."""
        size = min(size, MOST_BYTES // 2)
        with _LOCK:
            if found := self._kept.get(key):
                return found[0]
            self._make_room(size)  # first, so that a large value never stands beside the last
        value = make()
        with _LOCK:
            self._make_room(size)
            self._kept[key] = value, size
            _IN_USE.add(self)
        return value

    def _make_room(self, size: int) -> None:
        while self.bytes + size > MOST_BYTES // 2:
            self._kept.popitem()
        every = list(_IN_USE)
        while sum(each.bytes for each in every) + size > MOST_BYTES:
            if not (spare := [each for each in every if len(each._kept) > 1]):
                return
            max(spare, key=attrgetter("bytes"))._kept.popitem()


_IN_USE: WeakSet[Memory] = WeakSet()


def afresh[T](_: Hashable, make: Callable[[], T]) -> T:
    """The `Recall` that keeps nothing."""
    return make()

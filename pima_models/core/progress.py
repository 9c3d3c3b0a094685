"""The one callback through which long work reports, and is stopped."""

from collections.abc import Callable
from time import monotonic
from typing import Any

# progress(share_done, so_far) -> True to stop. Calling so_far() builds the best outcome yet,
# of the same type as the final one; it may be called only while the callback runs.
type Progress[T] = Callable[[float, Callable[[], T]], bool | None]


class Latest:
    """Keeps the best so far, but builds it only so often that the work hardly slows."""

    def __init__(self, pause: float = 0.15) -> None:
        self.value: Any = None
        self._pause, self._due = pause, monotonic() + pause

    def note(self, share: float, so_far: Callable[[], Any]) -> None:
        if (start := monotonic()) >= self._due and share < 1:
            self.value = so_far()
            self._due = start + max(self._pause, 10 * (monotonic() - start))


def is_lasting(outcome: object) -> bool:
    """Whether the same work would end the same way: it was not stopped, nor short of memory."""
    return getattr(outcome, "lasting", True)

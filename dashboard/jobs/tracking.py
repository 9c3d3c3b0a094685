"""A background job as a page sees it: progress, Stop, and an outcome that outlives reruns."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import streamlit as st

from dashboard.easel import COSTLY, EASEL
from dashboard.jobs import precompiling
from dashboard.jobs.pool import JOBS, Job, Work
from dashboard.jobs.workers import WORKERS
from dashboard.text import message
from pima_models.core.progress import is_lasting

QUICK_SECONDS = 3.0  # of estimated work, which starts without being asked
_MOST_STOPPED = 5
_PATIENCE = 0.6  # seconds to wait for an outcome before showing progress instead
_LEAST_PAUSE, _MOST_PAUSE = 0.25, 2.0  # seconds between two looks at a job


@dataclass
class Tracked:
    """One place on a page that shows a job's outcome."""

    value: Any = None  # the latest outcome
    previous: Any = None  # the one before it
    fresh: bool = False  # whether `value` belongs to the present settings
    error: str | None = None
    key: Hashable = None
    asked: bool = False
    # The best so far and the share done of stopped jobs, which no shared cache keeps.
    stopped: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)

    @property
    def running(self) -> bool:
        return self.asked and not self.fresh

    @property
    def stopped_at(self) -> float | None:
        return self.stopped[self.key][1] if self.key in self.stopped else None

    def so_far(self, key: Hashable) -> Any:
        return self.stopped[key][0] if key in self.stopped else None

    def accept(self, value: Any) -> None:
        if value is not self.value:
            self.previous, self.value = self.value, value
        self.fresh = True


@st.cache_resource(scope="session", on_release=JOBS.leave, show_spinner=False)
def _visitor() -> object:
    """Stands for this visitor until the browser disconnects."""
    return object()


def tracked(slot: str) -> Tracked:
    return st.session_state.setdefault(f"tracked {slot}", Tracked())


def known_outcome(slot: str, key: Hashable) -> Any:
    """Of finished work, or `None`. On a busy server the shared cache soon forgets it."""
    state = tracked(slot)
    is_whole = state.key == key and state.fresh and state.stopped_at is None
    return state.value if is_whole else JOBS.recall(key)


def track(
    slot: str,
    key: Hashable,
    work: Work,
    *,
    auto: bool = True,
    verb: str = "Train",
    live: Callable[[Any], None] | None = None,
    aside: bool = False,
) -> Tracked:
    """Run `work(progress)` in the background, and draw its progress or its trouble here.

    `key` must decide the outcome, which has to be picklable. `work` may not call Streamlit.
    Without `auto`, it waits for a click on `verb`. `live` draws the best so far while it runs.
    Work that is only an `aside` keeps nobody waiting, and takes one line with no progress bar.
    """
    state = tracked(slot)
    if state.key != key:
        JOBS.leave(_visitor(), slot)
        state.key, state.fresh, state.error = key, False, None
        state.asked = auto and key not in state.stopped
        if (so_far := state.so_far(key)) is not None:
            state.accept(so_far)
    if not state.fresh and (known := JOBS.recall(key)) is not None:
        state.accept(known)
        state.stopped.pop(key, None)
        state.error = None

    if state.running:
        job = JOBS.watch(_visitor(), slot, key, work)
        if not (job.finished.is_set() if aside else _finishes_soon(job)):
            pause = _pause() if job.queued else _LEAST_PAUSE
            st.fragment(_monitor, run_every=pause)(slot, key, job, live, aside)
            return state
        _settle(slot, job)

    if state.error:
        (st.caption if aside else st.error)(message(state.error))
    elif state.stopped_at is not None:
        kept = ": this is the best so far" if state.fresh else ""
        st.caption(f"Stopped at {state.stopped_at:.0%}{kept}.")
    if not (state.fresh and state.stopped_at is None and is_lasting(state.value)):
        st.button(
            "Try again" if state.error else verb,
            key=f"start {slot}",
            type="tertiary" if aside else "primary",
            icon=":material/play_arrow:",
            on_click=_ask,
            args=[state],
        )
    return state


def _finishes_soon(job: Job) -> bool:
    def patience() -> float:
        return max(0, job.started + _PATIENCE - monotonic())

    job.wait_while_here(patience())
    if not (job.finished.is_set() or job.queued):
        EASEL.step_back()
        job.finished.wait(patience())
    return job.finished.is_set()


def _pause() -> float:
    """The more jobs take turns, the less each has to show, and the more all the looks cost."""
    return min(_LEAST_PAUSE * max(1, WORKERS.crowding / 2), _MOST_PAUSE)


def redraw_pause() -> float:
    """Seconds between two drawings of results that are still coming in."""
    return 4 * _pause()


def _ask(state: Tracked) -> None:
    state.asked, state.fresh, state.error = True, False, None


def _settle(slot: str, job: Job) -> None:
    """Take what the job has, whether it has finished or this visitor is stopping."""
    state = tracked(slot)
    finished, earlier = job.finished.is_set(), state.stopped.pop(state.key, (None, 0.0))
    outcome = job.value, job.share
    if not finished:
        outcome = max(earlier, outcome, key=lambda found: (found[0] is not None, found[1]))
        state.stopped = dict([*state.stopped.items(), (state.key, outcome)][-_MOST_STOPPED:])
    state.asked, state.error = False, job.error
    if outcome[0] is not None and not job.error:
        state.accept(outcome[0])
    JOBS.leave(_visitor(), slot)


@EASEL.turn(COSTLY)
def _monitor(
    slot: str, key: Hashable, job: Job, live: Callable[[Any], None] | None, aside: bool
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if aside:
            st.caption(f"Working: {job.share:.0%}")
        else:
            st.progress(min(job.share, 1.0), f"Working: {job.share:.0%}")
        kind: Any = "tertiary" if aside else "secondary"
        stop = st.button("Stop", key=f"stop {slot}", icon=":material/stop:", type=kind)
    if stop or job.finished.is_set() or job.cancelled:
        # If the browser was away, or the settings have moved on, the rerun starts the right job.
        if not job.cancelled and tracked(slot).key == key:
            _settle(slot, job)
        st.rerun()
    if live and job.value is not None:
        live(job.value)
    elif precompiling.is_compiling() and not aside:
        st.caption(precompiling.NOTICE)


def mark_stale(stale: bool, keys: Sequence[str]) -> None:
    """Fade the keyed containers while they show a result of earlier settings, and say so."""
    with st.container(key=f"stale {keys[0]}"):
        if stale:
            st.caption(":material/history: The faded result is from earlier settings.")
            selectors = ", ".join(f".st-key-{key}" for key in keys)
            st.html(f"<style>{selectors} {{opacity: 0.5}}</style>")

"""The Compare page."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic

import streamlit as st

from dashboard.jobs import precompiling
from dashboard.jobs.running import shared_run
from dashboard.jobs.tracking import mark_stale, redraw_pause, track, tracked
from dashboard.state import link, settings, tables
from dashboard.text import md, message
from dashboard.views.compare.choices import choose_experiments, design, pinned_experiments
from dashboard.views.compare.costs import costs, models
from dashboard.views.compare.exports import take_away
from dashboard.views.compare.leaderboard import leaderboard
from dashboard.views.compare.pairs import pairs
from dashboard.views.compare.pinned import manage_pins, note_waiting
from dashboard.views.compare.verdicts import curves, matrices
from dashboard.views.validation.panels import panels
from dashboard.widgets.controls import lazy_tabs, tied
from dashboard.widgets.heading import heading
from pima_models.core.parameters import Choice
from pima_models.evaluation.comparison import Comparison, compare
from pima_models.evaluation.experiment import Experiment
from pima_models.rendering.wording import shorten

_CHECKS = panels(leaderboard)
_CHECK = Choice("check", "Check", "", options={name: name for name in _CHECKS})


def _validation(comparison: Comparison) -> None:
    chosen = link.read(_CHECK, "compare.check", "Calibration")
    choice = tied("check", chosen, lambda name: link.update({"compare.check": name}))
    st.pills(_CHECK.label, _CHECKS, required=True, label_visibility="collapsed", **choice)
    if comparison.unfinished and tracked("compare").running:
        st.caption("This follows when every method has its score.")
    else:
        _CHECKS[chosen](comparison)


_TABS = {
    "Leaderboard": leaderboard,
    "Differences": pairs,
    "Confusion": matrices,
    "Curves": curves,
    "Validation": _validation,
    "Size and time": costs,
    "Models": models,
    "Take away": take_away,
}


def compare_page() -> None:
    table = tables.current()
    with st.sidebar:
        chosen = choose_experiments(table)
    pinned = pinned_experiments(table)
    experiments = [*chosen, *pinned]
    rows = (
        "folds" if design(table)["protocol"] == "cv" else "split that a pinned model was built on"
    )
    heading("Compare", f"Every method learns and is tested on the very same {rows}.", table)
    # On the Pins tab it stands below the list, which it would otherwise move between two clicks.
    managing = link.entries().get("tab") == "Pins"
    above, tabs, below = st.container(), st.container(key="tabs"), st.container()
    status = below if managing else above
    if not managing:
        st.session_state.pop("listed pins", None)
    with status.container(key="status"):
        note_waiting(table)
        comparison = _latest(chosen, pinned) if experiments else None
        if not experiments:
            st.info("Choose a method in the sidebar, or pin a run on a method's page.")
        if comparison:
            _show_failures(comparison)
    # Until the first new result is in, the last comparison holds the page still.
    earlier = tracked("compare").value
    waiting = bool(experiments) and not (comparison and comparison.outcomes)
    stale = waiting and bool(earlier and earlier.results)
    with status:
        mark_stale(stale and not managing, ["tabs"])
    comparison = earlier if stale else comparison
    comparison = comparison and comparison.by(settings.chosen_metric())
    drawn = {label: partial(_when_ready, panel, comparison) for label, panel in _TABS.items()}
    with tabs:
        lazy_tabs(drawn | {"Pins": partial(manage_pins, table)})


def _latest(chosen: Sequence[Experiment], pinned: Sequence[Experiment]) -> Comparison | None:
    """The results so far. The page is drawn again, now and then, as more come in."""
    shown: Comparison | None = None
    drawn_at: float | None = None

    def live(so_far: Comparison) -> None:
        nonlocal shown
        has_more = len(so_far.outcomes) > len(shown.outcomes if shown else ())
        if drawn_at is None:
            shown = so_far
        elif has_more and monotonic() > drawn_at + redraw_pause():
            st.rerun()
        st.caption(precompiling.NOTICE if precompiling.is_compiling() else _unfinished(so_far))

    work = partial(compare, chosen, pinned=pinned, runner=shared_run)
    state = track("compare", (*chosen, "pinned", *pinned), work, verb="Run the rest", live=live)
    drawn_at = monotonic()
    if state.fresh and state.value.unfinished:
        st.caption(_unfinished(state.value))
    return state.value if state.fresh else shown


def _unfinished(comparison: Comparison) -> str:
    return f"Not yet scored: {md(shorten(', '.join(comparison.unfinished), 90))}"


def _show_failures(comparison: Comparison) -> None:
    names: dict[str, list[str]] = {}
    for name, reason in comparison.failures.items():
        names.setdefault(reason, []).append(name)
    for reason, failed in names.items():
        st.warning(f"**No result for {md(', '.join(failed))}.** {message(reason)}")
    for sentence in comparison.unranked:
        st.info(md(sentence))


def _when_ready(panel: Callable[[Comparison], None], comparison: Comparison | None) -> None:
    if comparison and comparison.results:
        panel(comparison)

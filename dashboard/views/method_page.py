"""The one page that every method is shown on, with its own model in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard.jobs.tracking import QUICK_SECONDS, mark_stale, track, tracked
from dashboard.navigation import TITLES
from dashboard.state import settings, tables
from dashboard.text import md, mistakes_shown
from dashboard.views.presets import both_presets
from dashboard.views.scores import all_scores, score_card
from dashboard.views.training import live_curve
from dashboard.views.use import score_new_rows, take_away
from dashboard.widgets.controls import SCORES, USE, control, sections
from dashboard.widgets.heading import heading
from dashboard.widgets.settings import design_controls, note_edits_aside, parameter_controls
from pima_models.core.method import Method
from pima_models.core.parameters import Choice
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check, holds, rechosen, run
from pima_models.methods import METHODS

Panel = Callable[[Result], None]


@dataclass(frozen=True)
class View:
    """What a family adds to the method page."""

    picture: Panel  # the model itself, beside the score card
    sections: Mapping[str, Mapping[str, Panel]]  # panels by their names, in any of `SECTIONS`
    controls: Callable[[Experiment], None] | None = None  # more of the sidebar


def method_page(page: str, view: View) -> None:
    """Show the methods whose registry entries name this page."""
    table = tables.current()
    with st.sidebar:
        method = _choose_method(page)
        under_preset = parameter_controls(method, table)
        experiment = settings.experiment_of(method, table)
        if view.controls:
            view.controls(experiment)
        with st.expander("Scoring and seed"):
            design_controls(method)

    note = f" :violet-badge[{md(method.note)}]" if method.note else ""
    heading(TITLES[page], md(method.summary) + note, table)

    picture, side = st.container(key="stage").columns([7, 3], gap="medium")
    state, accepted = tracked(page), False
    with side.container(key="status"), mistakes_shown():
        check(experiment)
        earlier = state.value
        if earlier and holds(earlier, experiment):
            track(page, experiment, lambda _: rechosen(earlier, experiment))
        else:
            auto = earlier is None or experiment.estimate_seconds() < QUICK_SECONDS
            track(page, experiment, partial(run, experiment), auto=auto, live=live_curve)
        accepted = True
    result = state.value
    with under_preset:
        both_presets(experiment)
    if result is None:
        return
    with side:
        mark_stale(not (accepted and state.fresh), ["picture", "card", "tabs"])
        with st.container(key="card", gap="xsmall"):
            score_card(result, state.previous)
            note_edits_aside(method)
    with picture.container(key="picture"), mistakes_shown():
        view.picture(result)
    shared = {
        SCORES: {"Scores": all_scores, **view.sections.get(SCORES, {})},
        USE: {"Score a file": score_new_rows, "Take away": take_away, **view.sections.get(USE, {})},
    }
    with st.container(key="tabs"):
        sections({**view.sections, **shared}, result)
    st.caption(f"After {md(method.paper)}")


def _choose_method(page: str) -> Method:
    titles = {name: method.title for name, method in METHODS.items() if method.page == page}
    first = next(iter(titles))
    if len(titles) == 1:
        return METHODS[first]
    choice = Choice("method", "Method", "Each keeps its own settings.", options=titles)
    return METHODS[control(choice, f"{page}.method", first)]

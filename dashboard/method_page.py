"""The one page that every method is shown on, with its own model in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from dashboard import settings, tables
from dashboard.controls import control, lazy_tabs
from dashboard.following import QUICK_SECONDS, follow, followed, mark_stale
from dashboard.navigation import TITLES
from dashboard.text import md, mistakes_shown
from dashboard.views.new_rows import score_new_rows
from dashboard.views.scores import all_scores, score_card
from dashboard.views.take_away import take_away
from dashboard.views.training import live_curve
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check, holds, rechosen, run
from pima_models.experiment import Experiment
from pima_models.method import Method
from pima_models.methods import METHODS
from pima_models.parameters import Choice

Panel = Callable[[Result], None]


@dataclass(frozen=True)
class View:
    """What a family adds to the method page."""

    picture: Panel  # the model itself, beside the score card
    tabs: Mapping[str, Panel] = field(default_factory=dict)  # only the open one is drawn
    controls: Callable[[Experiment], None] | None = None  # more of the sidebar


def method_page(page: str, view: View) -> None:
    """Show the methods whose registry entries name this page."""
    table = tables.current()
    with st.sidebar:
        method = _choose_method(page)
        settings.parameter_controls(method, table)
        experiment = settings.experiment_of(method, table)
        if view.controls:
            view.controls(experiment)
        with st.expander("Scoring and seed"):
            settings.design_controls(method)

    note = f" :violet-badge[{md(method.note)}]" if method.note else ""
    tables.heading(TITLES[page], md(method.summary) + note, table)

    picture, side = st.columns([7, 3], gap="medium")
    state, accepted = followed(page), False
    with side.container(key="status"), mistakes_shown():
        check(experiment)
        earlier = state.value
        if earlier and holds(earlier, experiment):
            follow(page, experiment, lambda _: rechosen(earlier, experiment))
        else:
            auto = earlier is None or experiment.estimate_seconds() < QUICK_SECONDS
            follow(page, experiment, partial(run, experiment), auto=auto, live=live_curve)
        accepted = True
    result = state.value
    if result is None:
        return
    with side:
        mark_stale(not (accepted and state.fresh), ["picture", "card", "tabs"])
        with st.container(key="card", gap="xsmall"):
            score_card(result, state.previous)
            settings.note_edits_aside(method)
    with picture.container(key="picture"), mistakes_shown():
        view.picture(result)
    shared = {"Scores": all_scores, "Score a file": score_new_rows, "Take away": take_away}
    with st.container(key="tabs"):
        lazy_tabs({**view.tabs, **shared}, result)


def _choose_method(page: str) -> Method:
    titles = {name: method.title for name, method in METHODS.items() if method.page == page}
    first = next(iter(titles))
    if len(titles) == 1:
        return METHODS[first]
    choice = Choice("method", "Method", "Each keeps its own settings.", options=titles)
    return METHODS[control(choice, f"{page}.method", first)]

"""One column: a method with its controls, its model and its scores."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.easel import EASEL
from dashboard.jobs.tracking import mark_stale, tracked
from dashboard.state import columns, link, pins, settings
from dashboard.state.aside import COLUMNS
from dashboard.text import md
from dashboard.views.scores import pin_button, score_card
from dashboard.views.side_by_side.race import note_progress
from dashboard.views.training import train
from dashboard.widgets.controls import control, tied
from dashboard.widgets.model_view import MARK, model_view
from dashboard.widgets.rows import chosen_row
from dashboard.widgets.settings import note_edits_aside, own_controls, reset_button
from pima_models.core.method import PRESET
from pima_models.core.model import Part
from pima_models.evaluation.comparison import name_experiments
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import MARKED
from pima_models.rendering.wording import shorten
from pima_models.tables.table import Table

DIFFERENCES = "differences"
_UNASKED_SECONDS = 30  # longer than on a method's page, so that slow columns run together


def slot(letter: str) -> str:
    return f"column {letter}"


def current_result(letter: str, table: Table) -> Result | None:
    result = tracked(slot(letter)).value
    return result if result and result.experiment == columns.experiment_of(letter, table) else None


@EASEL.turn()
def draw_column(letter: str, table: Table) -> None:
    experiment, scope = columns.experiment_of(letter, table), f"{letter}."
    # A like model is not retrained, but its marks may change.
    marked = [f"model {x}" for x in like_columns(letter) if tracked(slot(x)).value]
    redraw = partial(st.rerun, [slot(letter), *marked, DIFFERENCES])
    more = _header(letter, experiment, redraw)
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{letter}"):
        own_controls(experiment.entry, table, True, scope, then=redraw)
    with st.container(key=f"status-{letter}"):
        fresh = train(slot(letter), experiment, _UNASKED_SECONDS, partial(note_progress, letter))
        mark_stale(not fresh and bool(tracked(slot(letter)).value), [f"shown-{letter}"])
    state = tracked(slot(letter))
    if state.value is None:
        return
    with more:
        pin_button(state.value, f"pin {letter}")
    with st.container(key=f"shown-{letter}", gap="xsmall"):
        with st.container(key=f"card-{letter}", gap="xsmall"):
            score_card(state.value, state.previous, f"-{letter}")
        st.fragment(_model, key=f"model {letter}")(letter, state.value)
        note_edits_aside(experiment.entry, scope)


def _model(letter: str, result: Result) -> None:
    table, alike = result.experiment.table, like_columns(letter)
    others = [current_result(other, table) for other in alike]
    own = _own_parts(result, list(filter(None, others)))
    with st.container(key=f"picture-{letter}", gap="xsmall"):
        model_view(result, f"column {letter.upper()}", chosen_row(result), own)
        _marks(letter, result.experiment, [columns.experiment_of(x, table) for x in alike], own)


def like_columns(letter: str) -> list[str]:
    """The others that hold a method of its family."""
    methods = {each: columns.method_of(each) for each in columns.letters()}
    families = {each: method.page or method.name for each, method in methods.items()}
    return [other for other in families if other != letter and families[other] == families[letter]]


def _header(letter: str, experiment: Experiment, redraw: Callable[[], None]) -> DeltaGenerator:
    """It gives the place where the rest of the controls are folded away."""
    method, scope, letters = experiment.entry, f"{letter}.", columns.letters()
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"top-{letter}"
    ):
        st.markdown(f"**{letter.upper()}**", width="content")
        _method_picker(letter, experiment)
        if method.page:
            with st.container(width=114):
                control(PRESET, f"{scope}{method.name}.preset", "tuned", then=redraw, inline=True)
        if len(letters) < len(COLUMNS):
            label, action = "Duplicate", partial(columns.duplicate, letter, experiment)
        else:
            label, action = "Close", partial(columns.arrange, letters.replace(letter, ""))
        if st.button(label, key=f"arrange {letter}"):
            action()
            st.rerun()
        more = st.popover("More", key=f"more {letter}")
    if method.page:
        with more:
            own_controls(method, experiment.table, False, scope, then=redraw)
            reset_button(method, scope, then=redraw)
            if st.button("Open on its page", key=f"open {letter}", width="stretch"):
                settings.open_experiment(experiment)
    return more


def _method_picker(letter: str, experiment: Experiment) -> None:
    table = experiment.table
    runs = [run.experiment(table) for run in pins.pinned_on(table)]
    pinned = name_experiments((), runs)
    titles = dict(columns.METHOD.options) | {name: name for name in pinned}

    def choose(name: str) -> None:
        if name in pinned:
            columns.fill(letter, pinned[name])
        else:
            link.update({f"{letter}.method": name})
        st.rerun()

    st.selectbox(
        f"Method {letter.upper()}",
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **tied(f"{letter}.method", experiment.method, choose),
    )


def _own_parts(result: Result, others: list[Result]) -> list[Part]:
    """Those that some like model lacks."""
    theirs = [{part.text for part in other.model.parts()} for other in others]
    parts = result.model.parts() if theirs else []
    return [part for part in parts if any(part.text not in texts for texts in theirs)]


def _marks(letter: str, experiment: Experiment, others: list[Experiment], own: list[Part]) -> None:
    values = experiment.settings
    differing = [
        parameter
        for parameter in experiment.entry.own_parameters
        for value in [values[parameter.name]]
        if parameter.acts(values)
        and any(other.settings.get(parameter.name, value) != value for other in others)
    ]
    lists = {
        "Settings that differ": ", ".join(p.phrase(values[p.name]) for p in differing),
        "Only here": "; ".join(dict.fromkeys(part.text for part in own)),
    }
    for title, text in lists.items():
        if text:
            st.caption(f":violet[{MARK} **{title}:**] {md(shorten(text, 400))}")
    keys = (f"{letter}.{experiment.method}.{parameter.name}" for parameter in differing)
    if selectors := ", ".join(f".st-key-{re.sub(r'[.]', '-', key)}" for key in keys):
        ring = f"outline: 2px solid {MARKED}; outline-offset: 4px; border-radius: 4px"
        st.html(f"<style>{selectors} {{{ring}}}</style>")

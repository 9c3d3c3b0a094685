"""The one page that every method is shown on, with its own model in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.jobs.tracking import QUICK_SECONDS, mark_stale, tracked
from dashboard.navigation import TITLES
from dashboard.state import building, columns, link, redrawing, settings, tables
from dashboard.text import md, mistakes_shown
from dashboard.views.build.card import look_button, own_card
from dashboard.views.build.frame import BY_HAND, Builder, build_panel, search_beside
from dashboard.views.final import final_panel, score_new_rows
from dashboard.views.presets import both_presets
from dashboard.views.scores import SCORE_PANELS, score_card
from dashboard.views.steps import boundary_panel, steps_panel
from dashboard.views.training import live_curve, train
from dashboard.views.use import take_away
from dashboard.widgets.controls import BUILD, HOW_IT_WORKS, MODEL, SCORES, USE, control, sections
from dashboard.widgets.heading import heading
from dashboard.widgets.settings import design_controls, note_edits_aside, parameter_controls
from pima_models.core.built import evolves
from pima_models.core.method import Method
from pima_models.core.parameters import Choice
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.methods import METHODS

Panel = Callable[[Result], None]
_STEPS = "Step by step"


@dataclass(frozen=True)
class View:
    """What a family adds to the method page."""

    picture: Panel  # the model itself, beside the score card
    sections: Mapping[str, Mapping[str, Panel]]  # panels by their names, in any of `SECTIONS`
    builder: Builder
    controls: Callable[[Experiment], None] | None = None  # more of the sidebar


def method_page(page: str, view: View) -> None:
    """Show the methods whose registry entries name this page."""
    table = tables.current()
    with st.sidebar:
        method = _choose_method(page)
        under_preset = parameter_controls(method, table, over_results=True)
        experiment = settings.experiment_of(method, table)
        more_controls = st.container()
        with st.expander("Scoring and seed"):
            design_controls(method)

    note = f" :violet-badge[{md(method.note)}]" if method.note else ""
    heading(TITLES[page], md(method.summary) + note, table)
    redrawing.results(partial(_results, page, view, method, more_controls))
    with under_preset:
        both_presets(experiment)
    st.caption(f"After {md(method.paper)}")


def _results(page: str, view: View, method: Method, more_controls: DeltaGenerator) -> None:
    table = tables.current()
    experiment = settings.experiment_of(method, table)
    if view.controls:
        with more_controls:
            view.controls(experiment)
    building.versions(experiment)
    # The workshop draws the model beside its editor, so the stage gives way to it.
    at_work = experiment.built is not None and link.entries().get("tab") in (BUILD, BY_HAND)
    stage = st.container(key="stage")
    picture, side = (stage, stage) if at_work else stage.columns([7, 3], gap="medium")
    with side.container(key="status"):
        fresh = train(page, experiment, QUICK_SECONDS, live_curve)
    result = tracked(page).value
    if result is None:
        return
    with side:
        mark_stale(not fresh, ["picture", "card", "workshop" if at_work else "tabs"])
    if not at_work:
        with side:
            _card(experiment, result, tracked(page).previous)
        with picture.container(key="picture"), mistakes_shown():
            if len(table.frame.columns) == 2:
                boundary_panel(result)
            view.picture(result)
    with st.container(key="tabs"):
        sections(_panels(view, experiment, result.experiment), result)


def _card(experiment: Experiment, result: Result, previous: Result | None) -> None:
    hidden = building.is_hidden(result.experiment)
    with st.container(key="card", gap="xsmall"):
        if hidden:
            own_card(result)
        else:
            # A change would give away the held-out score that came before.
            by_hand = any(each and each.experiment.making for each in (result, previous))
            score_card(result, None if by_hand else previous)
        with st.container(gap="xsmall"):
            st.caption(result.aim_sentence)
            note_edits_aside(experiment.entry)
        if not hidden:
            _beside_buttons(experiment)


def _panels(view: View, experiment: Experiment, shown: Experiment) -> dict[str, dict[str, Panel]]:
    shared: dict[str, Mapping[str, Panel]] = {
        MODEL: {},
        HOW_IT_WORKS: {_STEPS: steps_panel},
        BUILD: {BY_HAND: partial(build_panel, view.builder, experiment)},
        SCORES: SCORE_PANELS,
        USE: {"Final model": final_panel, "Score a file": score_new_rows, "Take away": take_away},
    }

    def guarded(section: str, name: str, panel: Panel) -> Panel:
        """A hand-built model has no training to show, and keeps its held-out scores back."""
        of_training = name in (_STEPS, *view.builder.of_search)
        if shown.built is None or not (of_training or section == SCORES):
            return panel
        if of_training and not (evolves(shown.built) and section == HOW_IT_WORKS):
            return partial(_of_search, panel)
        if building.is_hidden(shown) and name != _STEPS:
            return lambda _: look_button(shown, "section")
        return panel

    return {
        section: {
            name: guarded(section, name, panel)
            for name, panel in {**panels, **view.sections.get(section, {})}.items()
        }
        for section, panels in shared.items()
    }


def _of_search(panel: Panel, own: Result) -> None:
    st.caption("This is about the search that you are racing, and not about your own model.")
    if search := search_beside(own.experiment):
        panel(search)


def _beside_buttons(experiment: Experiment) -> None:
    presets = [replace(experiment, preset=name, parameters={}) for name in ("paper", "tuned")]
    pairs = {"Paper beside tuned": presets, "This beside a copy": [experiment, experiment]}
    with st.container(horizontal=True, gap="small", key="beside"):
        for label, pair in pairs.items():
            if st.button(label, type="tertiary", icon=":material/view_column_2:"):
                columns.open_beside(pair)


def _choose_method(page: str) -> Method:
    titles = {name: m.short or m.title for name, m in METHODS.items() if m.page == page}
    first = next(iter(titles))
    if len(titles) == 1:
        return METHODS[first]
    choice = Choice("method", "Method", "Each keeps its own settings.", options=titles)
    return METHODS[control(choice, f"{page}.method", first)]

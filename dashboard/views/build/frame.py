"""The one frame of building by hand: where to start, undo and reset, and the race."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from dashboard.jobs.running import training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import building, link
from dashboard.state.building import Version
from dashboard.text import mistakes_shown
from dashboard.views.build.card import own_card
from dashboard.views.build.race import race
from dashboard.views.steps import boundary_panel
from dashboard.widgets.model_view import model_view
from pima_models.core.built import evolves
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result

BY_HAND = "By hand"


@dataclass(frozen=True)
class Builder:
    """What a family adds to the frame."""

    invitation: str  # what there is to do, in a sentence
    editor: Callable[[Result], None]  # draws the model, and the controls that change it
    copy: Callable[[Result], Version]  # the parameters that make a trained model one's own
    of_search: Collection[str] = ()  # the panels that are about training
    examples: Callable[[Result], Mapping[str, Version]] = lambda _: {}
    evolvable: bool = False


def search_beside(experiment: Experiment) -> Result | None:
    """What the method finds by itself, on the same rows."""
    searched = experiment.searched
    quick = searched.estimate_seconds() < QUICK_SECONDS
    work = training(searched)
    state = track("search", searched, work, auto=quick, verb="Run the search", aside=True)
    return state.value if state.fresh else None


def build_panel(builder: Builder, experiment: Experiment, result: Result) -> None:
    """`result` may be of earlier settings than `experiment`."""
    past = building.versions(experiment)
    if experiment.built is None:
        _invite(builder, experiment, result, past)
        return
    _tools(builder, experiment, result, past)
    made = result.experiment
    if made.built is None or (made.method, made.table) != (experiment.method, experiment.table):
        return
    bench, side = st.container(key="workshop").columns([7, 3])
    with bench, mistakes_shown():
        if evolves(made.built):
            st.caption("Your model joined the first population. This is the fittest at the end.")
            model_view(result, "the evolved one")
        else:
            builder.editor(result)
        if len(result.table.frame.columns) == 2:
            boundary_panel(result)
    with side.container(key="card", gap="xsmall"):
        own_card(result, lambda: race(result, search_beside(experiment)))


def _invite(builder: Builder, experiment: Experiment, result: Result, past: list[Version]) -> None:
    st.markdown(f"**Build your own, and race the search.** {builder.invitation}")
    if (experiment.protocol, experiment.repeats) != ("holdout", 1):
        st.caption("You will see the training rows, so others must be held out for good.")
        one_split = dict.fromkeys(["protocol", "repeats"])
        st.button("Score by one hold-out", type="primary", on_click=link.update, args=[one_split])
        return
    with st.container(horizontal=True, gap="xsmall"):
        blank = {"built": experiment.entry.built.blank}
        _start_button("Start from nothing", experiment, blank, type="primary")
        _copy_button("Start from the trained model", builder, experiment, result)
        for label, version in builder.examples(result).items():
            _start_button(label, experiment, version)
        if past[1:] and past[-2]["built"] is not None:
            back = partial(building.undo, experiment, past)
            st.button("Back to my model", icon=":material/undo:", on_click=back)


def _start_button(label: str, experiment: Experiment, version: Version, **options: Any) -> None:
    st.button(label, on_click=building.start, args=[experiment, version], **options)


def _copy_button(label: str, builder: Builder, experiment: Experiment, result: Result) -> None:
    st.button(
        label,
        disabled=result.experiment != experiment,
        on_click=lambda: building.start(experiment, builder.copy(result)),
    )


def _tools(builder: Builder, experiment: Experiment, result: Result, past: list[Version]) -> None:
    first = building.beginning(past)
    with st.container(horizontal=True, gap="xsmall", key="tools"):
        undo = partial(building.undo, experiment, past)
        st.button("Undo", icon=":material/undo:", disabled=first == len(past) - 1, on_click=undo)
        _start_button(
            "Reset",
            experiment,
            past[first],
            icon=":material/restart_alt:",
            help="Back to the model that you started from. Undo takes this back too.",
            disabled=past[first] == past[-1],
        )
        if evolves(experiment.built):
            _copy_button("Go on from this one", builder, experiment, result)
            _start_button(
                "Back to mine", experiment, {"built": experiment.built | {"evolve": False}}
            )
        elif builder.evolvable:
            _start_button(
                "Evolve from mine",
                experiment,
                {"built": experiment.built | {"evolve": True}},
                icon=":material/genetics:",
                help="Your model joins the first population of the search in the sidebar.",
            )
        _start_button(
            "Stop building", experiment, past[first - 1] if first else {}, type="tertiary"
        )

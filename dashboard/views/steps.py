"""Stepping through the training of the model on screen."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.jobs.running import placed
from dashboard.jobs.tracking import track
from dashboard.state import link
from dashboard.text import md
from dashboard.widgets.controls import tied
from dashboard.widgets.player import film_of, player
from dashboard.widgets.rows import pick_row, row_values, show_rows
from pima_models.core.parameters import Integer
from pima_models.core.progress import Progress
from pima_models.evaluation.result import Result
from pima_models.studies.walkthrough import boundary_steps, walkthrough

_MOMENT = Integer("moment", "Generation or epoch", "", low=0, high=10**7)
_MOST_VALUES, _MOST_BY_HAND = 12, 30


def steps_panel(result: Result) -> None:
    if result.stopped and not result.estimator.moments[0]:
        st.info("This run was stopped early. Train it to its end for its steps.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        position = pick_row(result, width=240)
        moment = _choose_moment(result)

    def record(progress: Progress[None]) -> dict[str, Any]:
        work = partial(walkthrough, result, position, moment)
        return film_of(placed(work, result.seconds)(progress))

    # A stopped run is no other visitor's, whatever its settings.
    key = "steps", result if result.stopped else result.experiment, position, moment
    with st.container(key="recording"):
        state = track("steps", key, record, verb="Record the steps")
    if state.fresh:
        player(state.value, f"steps {result.experiment.method}")
        read = list(result.model.cuts())[:_MOST_VALUES]
        values = row_values(result, position)
        st.caption(
            md(f"The row has {'; '.join(values[i] for i in read) or 'nothing that is read'}. ")
            + " The arrow keys and a presenter's clicker step too."
        )
        if len(train := result.folds[0].train) <= _MOST_BY_HAND:
            st.markdown("**The training rows**, to check the steps by hand")
            show_rows(result.table, train, "by hand")


def _choose_moment(result: Result) -> int:
    """Where the method has generations or epochs, the one to look into."""
    name, first, last = result.estimator.moments
    if first >= last:
        return first
    key = _MOMENT.name
    moment = min(max(link.read(_MOMENT, key, first), first), last)
    st.number_input(
        f"{name} to look into",
        first,
        last,
        width=200,
        **tied(f"{key} {last}", moment, lambda value: link.update({key: str(value)}), "value"),
    )
    return moment


def boundary_panel(result: Result) -> None:
    player(film_of(boundary_steps(result)), "boundary", linked=False)

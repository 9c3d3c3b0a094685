"""Training a model for a page, and how it got better: its learning curve, live and replayed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.charts import plots
from dashboard.charts.curves import curve_figure
from dashboard.jobs.running import training
from dashboard.jobs.tracking import track, tracked
from dashboard.text import mistakes_shown
from pima_models.evaluation.display import show_score
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check, holds, rechosen


def train(
    slot: str, experiment: Experiment, unasked: float, live: Callable[[Result], None]
) -> bool:
    """Whether the slot has this one's result. Past `unasked` seconds, it waits for a click."""
    earlier = tracked(slot).value
    with mistakes_shown():
        check(experiment)
        if earlier and holds(earlier, experiment):
            return track(slot, experiment, lambda _: rechosen(earlier, experiment)).fresh
        auto = earlier is None or experiment.estimate_seconds() < unasked
        return track(slot, experiment, training(experiment), auto=auto, live=live).fresh
    return False


def learning_curve(result: Result, marked_step: int | None = None) -> None:
    chart = curve_figure(result, marked_step=marked_step)
    plots.show(chart, "curve", "Training and held-out scores as training went on")
    st.caption("Training never sees the held-out rows: their curve is worked out afterwards.")


def live_curve(result: Result) -> None:
    if len(result.folds) > 1:
        st.caption(f"{show_score(result)} so far, on {result.measured_on}.")
    elif len(result.estimator.history_):
        plots.show(curve_figure(result, 200), "live curve", "The scores so far")


def replay(result: Result) -> tuple[int, Any]:
    """A slider through the training, which gives a step and the best model at that step."""
    history, name = result.estimator.history_, result.estimator.step_name
    if len(history) < 2:
        return history[0] if len(history) else (0, result.model)
    places = result.history_places
    steps = {place: f"{step:,}" for place, step in zip(places, result.curve["step"], strict=True)}
    place = st.select_slider(
        f"Replay: {name.lower()}",
        places,
        places[-1],
        format_func=steps.__getitem__,
        key=f"replay {hash(result.experiment)} {len(history)}",
    )
    return history[place]

"""The slow columns' scores so far, on one chart."""

from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

import streamlit as st

from dashboard.charts import plots
from dashboard.state import settings
from dashboard.text import plot_text
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import metric_words
from pima_models.evaluation.result import Result

DASHES = {"a": "solid", "b": "dash", "c": "dot"}


class _Lap(NamedTuple):
    experiment: Experiment
    metric: str
    times: list[float]
    scores: list[float]


def _laps() -> dict[str, _Lap]:
    return st.session_state.setdefault("race", {})


def note_progress(letter: str, so_far: Result) -> None:
    metric = so_far.defined(settings.chosen_metric() or so_far.metric)
    if letter not in _laps() or _laps()[letter][:2] != (so_far.experiment, metric):
        _laps()[letter] = _Lap(so_far.experiment, metric, [], [])
    _laps()[letter].times.append(monotonic())
    _laps()[letter].scores.append(so_far.score(metric))


def race(running: Sequence[str]) -> None:
    if running:
        _chart()
    else:
        _laps().clear()


@st.fragment(run_every=1)
def _chart() -> None:
    if not (laps := dict(sorted(_laps().items()))):
        return
    start, metric = min((lap.times[0], lap.metric) for lap in laps.values())
    lines = [
        plots.scatter(
            x=[time - start for time in lap.times],
            y=lap.scores,
            name=plot_text(f"{letter.upper()}: {lap.experiment.title}"),
            mode="lines",
            line={"color": lap.experiment.entry.colour, "dash": DASHES[letter], "width": 3},
        )
        for letter, lap in laps.items()
    ]
    title = f"Seconds. Held-out {metric_words(metric)} so far; training never sees it"
    scores = [score for lap in laps.values() for score in lap.scores]
    axis = plots.metric_axis(metric) | {"range": [min(scores) - 0.01, max(scores) + 0.01]}
    chart = plots.figure(lines, title, "", 190, yaxis=axis, showlegend=True)
    with st.container(key="race"):
        plots.show(chart, "race curves", "Each running column's score so far")

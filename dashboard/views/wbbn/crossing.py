"""One patient moved across a cut, under sharp cuts and under ramps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.text import md
from dashboard.widgets.rows import pick_row
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.evaluation.counterfactual import Span
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import LIT, NEUTRAL

_POINTS = 200


def crossing_panel(result: Result) -> None:
    other = _counterpart(result.experiment)
    quick = other.estimate_seconds() < QUICK_SECONDS
    state = track("wbbn other", other, training(other), auto=quick, verb="Train both")
    if not state.fresh:
        return
    both = (state.value, result) if other.method == "wbbn" else (result, state.value)
    columns = result.model.schema.columns
    cuts = [(at, cut) for at, own in sorted(both[0].model.cuts().items()) for cut in own]
    if not cuts:
        st.info("No sharp rule cuts a number, so there is no cut to cross.")
        return
    learnt_from = result.matrix[result.folds[0].train]
    spans = {at: Span.of(learnt_from[:, at]) for at in dict(cuts)}
    sides = [(at, _either_side(cut, spans[at])) for at, cut in cuts]
    with st.container(horizontal=True):
        row = result.matrix[pick_row(result)]
        jumps = [np.ptp(_scores(both[0], row, *side)) for side in sides]
        names = [f"{columns[at].name} at {columns[at].show(cut)}" for at, cut in cuts]
        largest = int(np.argmax(jumps))
        place = st.selectbox(
            "Cut", range(len(cuts)), largest, names.__getitem__, f"wbbn cut {names} {largest}"
        )
    at, values = sides[place]
    chart = _figure(both, row, at, spans[at], cuts[place][1])
    plots.show(chart, "wbbn crossing", "The row's score as one input moves, under both methods")
    table = {columns[at].title: list(map(columns[at].show, values))} | {
        each.experiment.entry.short: [
            f"{score:.3f}: {result.table.classes[int(score > 0.5)]}"
            for score in _scores(each, row, at, values)
        ]
        for each in both
    }
    wrapping_table(pd.DataFrame(table), "wbbn crossed", alt="The scores on either side of the cut")
    st.caption(
        f"Only {md(columns[at].name)} moves, and a score above 0.5 is "
        f"{md(result.table.classes[1])}. A sharp rule counts in full from one step past its cut, "
        "which the paper calls the sharp boundary problem. Both models have these settings and "
        "training rows, and each has its own rules."
    )


def _counterpart(experiment: Experiment) -> Experiment:
    method = "fuzzy-wbbn" if experiment.method == "wbbn" else "wbbn"
    shared = {name: value for name, value in experiment.parameters.items() if name != "overlap"}
    return replace(experiment, method=method, parameters=shared)


def _either_side(cut: float, span: Span) -> np.ndarray:
    """The nearest two values that are written as the training rows' are."""
    below = np.floor(cut / span.step + 1e-6) * span.step
    return np.round([below, below + span.step], span.digits)


def _scores(result: Result, row: np.ndarray, at: int, values: np.ndarray) -> np.ndarray:
    moved = np.tile(row, (len(values), 1))
    moved[:, at] = values
    return result.model.scores(moved)


def _figure(
    both: Sequence[Result], row: np.ndarray, at: int, span: Span, cut: float
) -> plots.Chart:
    cuts = np.array(both[0].model.cuts()[at])
    even = np.linspace(span.low, span.high, _POINTS)
    values, own = np.unique([*even, *cuts, *np.nextafter(cuts, np.inf), row[at]]), row[[at]]
    lines = [
        plots.scatter(
            x=values,
            y=_scores(each, row, at, values),
            mode="lines",
            name=each.experiment.entry.short,
            line={"color": each.experiment.entry.colour, "width": 3, "dash": dash},
            hovertemplate="%{y:.3f}",
        )
        for each, dash in zip(both, ("dot", "solid"), strict=True)
    ]
    dots = plots.scatter(
        x=np.repeat(own, 2),
        y=[_scores(each, row, at, own)[0] for each in both],
        mode="markers",
        name="This row",
        marker={"color": LIT, "size": 12, "line": {"color": NEUTRAL, "width": 1}},
        hoverinfo="skip",
    )
    schema, rule = both[0].model.schema, {"type": "line", "line": {"color": NEUTRAL, "width": 1}}
    return plots.figure(
        [*lines, dots],
        schema.columns[at].title,
        "Score",
        yaxis={"range": [0, 1]},
        hovermode="x unified",
        shapes=[
            rule | {"x0": cut, "x1": cut, "y0": 0, "y1": 1},
            rule | {"y0": 0.5, "y1": 0.5, "x0": 0, "x1": 1, "xref": "paper"},
        ],
    )

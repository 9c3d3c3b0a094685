"""A hand-built model beside the search's, on training score against size."""

import streamlit as st

from dashboard.charts import plots
from dashboard.views.build.card import raced_metric
from pima_models.evaluation.metrics import metric_words, show_metric
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import INK, LIT, NEUTRAL

_MOST_TRIES = 60


def race(own: Result, search: Result | None) -> None:
    metric, method = raced_metric(own), own.experiment.entry

    def point(result: Result) -> tuple[int, float]:
        return result.folds[0].size, result.folds[0].on_train.value(metric)

    def dot(name: str, result: Result, place: str, **marker: object) -> plots.Trace:
        size, score = point(result)
        words = {"text": [name], "textposition": place, "mode": "markers+text"}
        return plots.scatter(
            x=[size], y=[score], name=name, marker=marker, cliponaxis=False, **words
        )

    rows = hash(own.experiment.table), method.name, metric, *own.experiment.design.values()
    tries = st.session_state.setdefault("tries", {}).setdefault(rows, [])
    tries[:] = list(dict.fromkeys([*tries, point(own)]))[-_MOST_TRIES:]
    sizes, scores = zip(*tries, *([point(search)] if search else []), strict=True)
    ahead = not search or point(own)[1] >= point(search)[1]
    places = ("top center", "bottom center")[:: 1 if ahead else -1]
    faint = {"color": NEUTRAL, "size": 6, "opacity": 0.6}
    traces = [plots.scatter(x=sizes, y=scores, name="Earlier", mode="markers", marker=faint)]
    if search:
        traces.append(
            dot("Search", search, places[1], color=method.colour, size=14, symbol="square")
        )
    traces.append(dot("Yours", own, places[0], color=LIT, size=14, line={"color": INK, "width": 1}))

    share = own.table.labels[own.folds[0].train].mean()
    blind = max(share, 1 - share) if metric == "accuracy" else 0.5
    low, high, largest = min(*scores, blind), max(*scores, blind + 0.05), max(*sizes, 4)
    room = 0.25 * (high - low)
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": blind, "y1": blind}
    label = {"xref": "paper", "x": 1, "y": blind, "yanchor": "top", "text": "Majority"}
    chart = plots.figure(
        traces,
        f"Size ({method.size_unit})",
        "Training score",
        190,
        xaxis={"range": [-0.15 * largest, 1.2 * largest], "tickformat": "d", "zeroline": False},
        yaxis={"range": [low - room, high + room], "tickformat": ".0%"},
        shapes=[line | {"line": {"color": NEUTRAL, "dash": "dot", "width": 1}}],
        annotations=[label | {"showarrow": False}],
        showlegend=False,
        margin={"l": 64, "r": 8, "t": 8, "b": 0},
    )
    plots.show(chart, "own and search", f"Training {metric_words(metric)} against size")
    if search:
        size, score = point(search)
        st.caption(f"The search has **{show_metric(metric, score)}** at a size of {size:,}.")

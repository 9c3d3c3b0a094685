"""Named things in order, and how compared runs are told apart."""

from collections import Counter
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

import plotly.graph_objects as go

from dashboard.charts import plots
from dashboard.charts.heat_map import ticks
from dashboard.text import plot_text
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.display import show_interval, show_size
from pima_models.rendering.palette import NEUTRAL

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star", "triangle-down")


class RunStyle(NamedTuple):
    colour: str
    dash: str
    symbol: str

    @property
    def marker(self) -> dict[str, object]:
        return {"color": self.colour, "symbol": self.symbol, "size": 12}


def run_styles(comparison: Comparison) -> dict[str, RunStyle]:
    """A method keeps its colour, so its further settings take other dashes and symbols.

    The baselines are all greyish, and take turns in the same way.
    """
    found, turns = {}, Counter[str | None]()
    for name, experiment in comparison.experiments.items():
        method = experiment.entry
        group = method.name if method.page else None
        turn = turns[group] + (group is None)
        turns[group] += 1
        dash, symbol = _DASHES[turn % len(_DASHES)], _SYMBOLS[turn % len(_SYMBOLS)]
        found[name] = RunStyle(method.colour, dash, symbol)
    return found


def tick(name: str) -> str:
    """A name on as many lines as leave a phone some room for the chart."""
    return "<br>".join(map(plot_text, wrap(name, 30)))


def leaderboard_figure(comparison: Comparison) -> go.Figure:
    """Accuracy with its 95% interval, beside the majority's. It needs at least one result."""
    traces, styles, majority = [], run_styles(comparison), comparison.leader.majority
    for place, (name, result) in enumerate(comparison.results.items()):
        accuracy, look = result.test.accuracy, styles[name]
        hover = f"{accuracy.value:.1%} ({show_interval('accuracy', accuracy)}), {show_size(result)}"
        traces.append(
            go.Scatter(
                x=list(accuracy),
                y=[place] * 3,
                mode="lines+markers",
                line={"color": look.colour, "width": 3},
                marker=look.marker | {"size": [14, 0, 0], "opacity": 1, "line": {"width": 0}},
                hovertemplate=f"{plot_text(name)}<br>{hover}<extra></extra>",
            )
        )
    names = list(comparison.results)
    scores = [f"<b>{result.test.accuracy.value:.1%}</b>" for result in comparison.results.values()]
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 14}}
    above = {"x": majority, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    upright = {"type": "line", "x0": majority, "x1": majority, "yref": "paper", "y0": 0, "y1": 1}
    return plots.figure(
        traces,
        "Held-out accuracy, with 95% interval",
        height=ranking_height(names),
        xaxis={"tickformat": "~%", "showgrid": True},
        yaxis=ranking_axis(names),
        showlegend=False,
        margin={"l": 0, "r": 52, "t": 22, "b": 0},
        shapes=[upright | {"line": {"color": NEUTRAL, "dash": "dash"}, "layer": "below"}],
        annotations=[
            above | {"text": f"Majority {majority:.1%}"},
            *(beside | {"y": place, "text": score} for place, score in enumerate(scores)),
        ],
    )


def ranking_axis(names: Sequence[str]) -> dict[str, Any]:
    """An axis with the first name at the top, at place 0."""
    return ticks([tick(n) for n in names]) | {"range": [len(names) - 0.5, -0.5], "zeroline": False}


def ranking_height(names: Sequence[str]) -> int:
    lines = 1 + max(tick(name).count("<br>") for name in names)
    return 80 + len(names) * max(28, 17 * lines)

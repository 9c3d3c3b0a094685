"""The common look of every chart.

Charts are plain data in Plotly's JSON schema, without its shorthands, since Plotly's own objects
take longer to check them than a model takes to train. The tests check them instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from zlib import crc32

import plotly.graph_objects as go
import plotly.io
import streamlit as st

from dashboard.text import plot_text
from pima_models.rendering.palette import NEGATIVE, NEUTRAL, POSITIVE

SCORE_SCALE = [[0, NEGATIVE], [0.5, "#EDEAE4"], [1, POSITIVE]]

_FONT = {"size": 13}
_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
Trace = dict[str, Any]
bar, box, contour, heatmap, histogram, scatter = (
    partial(dict[str, Any], type=kind)
    for kind in ("bar", "box", "contour", "heatmap", "histogram", "scatter")
)


@dataclass(frozen=True)
class Chart:
    traces: list[Trace]
    layout: dict[str, Any]
    frames: Sequence[dict[str, Any]] = ()  # of an animation

    def with_layout(self, **changes: Any) -> Chart:
        return replace(self, layout=self.layout | changes)

    def with_upright(self, x: float, text: str = "", dash: str = "dash") -> Chart:
        """With a line from top to bottom, and a label above it."""
        line = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
        line |= {"line": {"color": NEUTRAL, "dash": dash}, "layer": "below"}
        above = {"x": x, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
        labels = [above | {"text": text}] if text else []
        return self.with_layout(
            margin=self.layout["margin"] | ({"t": 22} if text else {}),
            shapes=[*self.layout.get("shapes", ()), line],
            annotations=[*self.layout.get("annotations", ()), *labels],
        )

    def checked(self) -> go.Figure:
        return go.Figure(self.traces, self.layout)


class _Unchecked(go.Figure):
    """Streamlit checks plain data, but takes a figure's word for it."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart

    def to_dict(self) -> dict[str, Any]:
        chart, layout = self._chart, self._chart.layout | {"template": _template()}
        return {"data": chart.traces, "layout": layout, "frames": chart.frames}


@cache
def _template() -> dict[str, Any]:
    """Its colours stand for those of the visitor's theme."""
    return plotly.io.templates["streamlit"].to_plotly_json()


def figure(
    traces: list[Trace],
    x: str = "",
    y: str = "",
    height: int = 320,
    *,
    xaxis: dict[str, Any] | None = None,
    yaxis: dict[str, Any] | None = None,
    **layout: Any,
) -> Chart:
    """A chart with axis titles `x` and `y`, which are escaped here. Escape all other text."""

    def axis(title: str, more: dict[str, Any] | None) -> dict[str, Any]:
        titled = {"title": {"text": plot_text(title), "standoff": 8}, "automargin": True}
        return titled | {"fixedrange": True, "tickfont": _FONT} | (more or {})

    look = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 0},
        "legend": _LEGEND | {"font": _FONT},
        "xaxis": axis(x, xaxis),
        "yaxis": axis(y, yaxis),
    }
    return Chart(traces, look | layout)


def show(chart: Chart, key: str, alt: str, **options: Any) -> Any:
    """Draw a chart. `alt` says what it shows, for screen readers."""
    config = {"displayModeBar": False}
    return st.plotly_chart(_Unchecked(chart), key=key, alt=alt, config=config, **options)


def show_diagram(source: str, alt: str, height: int = 400) -> None:
    """Draw Graphviz source as large as it fits in the width and `height`, but always legibly.

    No two diagrams on a page may have the same `alt`.
    """
    # The browser spends half a second morphing a graph into the next, unless its name changes.
    named = f"digraph g{crc32(source.encode())} {source[source.index('{') :]}"
    with st.container(key=f"diagram-{height}-{crc32(alt.encode())}", gap=None):
        st.html(f"<style>[class*=st-key-diagram-{height}-] {{--height: {height}px}}</style>")
        st.graphviz_chart(named, width="stretch", alt=alt)


def metric_axis(metric: str) -> dict[str, Any]:
    return {"tickformat": "~f" if metric == "auc" else "~%"}

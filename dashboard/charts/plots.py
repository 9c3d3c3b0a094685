"""The common look of every chart."""

from typing import Any
from zlib import crc32

import plotly.graph_objects as go
import streamlit as st

from dashboard.text import plot_text
from pima_models.rendering.palette import NEGATIVE, POSITIVE

SCORE_SCALE = [[0, NEGATIVE], [0.5, "#EDEAE4"], [1, POSITIVE]]


def figure(
    traces: list[Any],
    x: str = "",
    y: str = "",
    height: int = 320,
    *,
    xaxis: dict[str, Any] | None = None,
    yaxis: dict[str, Any] | None = None,
    **layout: Any,
) -> go.Figure:
    """A figure with axis titles `x` and `y`, which are escaped here. Escape all other text."""

    def axis(title: str, more: dict[str, Any] | None) -> dict[str, Any]:
        titled = {"title": {"text": plot_text(title), "standoff": 8}, "automargin": True}
        return titled | {"fixedrange": True, "tickfont": {"size": 13}} | (more or {})

    look = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 13}},
        "xaxis": axis(x, xaxis),
        "yaxis": axis(y, yaxis),
    }
    return go.Figure(traces, look | layout)


def show(chart: go.Figure, key: str, alt: str, **options: Any) -> Any:
    """Draw a figure. `alt` says what it shows, for screen readers."""
    return st.plotly_chart(chart, key=key, alt=alt, config={"displayModeBar": False}, **options)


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

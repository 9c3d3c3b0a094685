"""What ANFIS and C4.5 found, for any page that has a `Chain`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.text import md, plot_text
from pima_models.fuzzy.sets import Variable
from pima_models.methods import METHODS
from pima_models.neurofuzzy.model import Chain
from pima_models.rendering.palette import NEUTRAL
from pima_models.rendering.wording import shorten

_COLOUR = METHODS["neuro-fuzzy"].colour
_CURVE_POINTS = 21


def sets_before_and_after(chain: Chain, after: Sequence[Variable]) -> None:
    """A small chart for each of ANFIS's inputs."""
    columns = 2 if len(chain.moving) <= 4 else 3
    height = 190 if len(chain.moving) <= 6 else 140
    with st.grid(columns, min_column_width=170, gap="xsmall"):
        for position in chain.moving:
            chart = _sets_figure(chain.starting[position], after[position], height)
            alt = f"The sets of {md(after[position].name)}, before and after learning"
            plots.show(chart, f"sets {position}", alt)


def _sets_figure(before: Variable, after: Variable, height: int) -> plots.Chart:
    ends = before.low, before.high
    fill = {"fill": "tozeroy", "fillcolor": "rgba(138,143,152,0.12)"}
    traces = [
        *_lines(after, ends, line={"color": _COLOUR, "width": 3}, **fill),
        *_lines(before, ends, line={"color": NEUTRAL, "width": 1.5, "dash": "dash"}),
    ]
    # Neighbours' names take turns on two lines, since peaks can lie close together.
    places = [ends[0], *(np.clip(each.points[1], *ends) for each in after.sets[1:-1]), ends[1]]
    anchors = ["left", *["center"] * (len(places) - 2), "right"]
    names = [
        {"text": each.name, "x": places[i], "xanchor": anchors[i], "showarrow": False}
        | {"y": 1, "yanchor": "bottom", "yshift": 13 * (i % 2) - 2}
        for i, each in enumerate(after.sets)
    ]
    return plots.figure(
        traces,
        shorten(after.column.title),
        "Degree",
        height,
        xaxis={"range": ends},
        yaxis={"range": [0, 1.5], "tickvals": [0, 1]},
        annotations=names,
        showlegend=False,
    )


def _lines(variable: Variable, ends: tuple[float, float], **style: Any) -> list[plots.Trace]:
    corners = [point for each in variable.sets for point in each.points]
    places = np.union1d(np.linspace(*ends, 60), np.clip(corners, *ends))
    return [
        plots.scatter(x=places, y=degrees, mode="lines", name=plot_text(each.name), **style)
        for each, degrees in zip(variable.sets, variable.degrees(places), strict=True)
    ]


def error_by_epoch(chain: Chain, rows: np.ndarray, target: np.ndarray) -> None:
    """ANFIS's error on its training rows, and on some held-out `rows`."""
    last, best = len(chain.epochs) - 1, chain.best_epoch
    rows = rows[:, chain.moving]
    shown = np.union1d(np.linspace(0, last, _CURVE_POINTS).round(), [best]).astype(int)
    held_out = [chain.epochs[epoch].system.error(rows, target) for epoch in shown]
    training = [epoch.error for epoch in chain.epochs]
    traces = [
        plots.scatter(y=training, name="Training rows", line={"color": NEUTRAL, "dash": "dash"}),
        plots.scatter(
            x=shown, y=held_out, name="Held-out rows", line={"color": _COLOUR, "width": 3}
        ),
        plots.scatter(
            x=[best],
            y=[training[best]],
            name="The epoch that is kept",
            mode="markers",
            marker={"color": _COLOUR, "size": 14, "symbol": "star"},
        ),
    ]
    memorised = (
        " A held-out error far above the training error means that ANFIS has memorised its rows: "
        "try fewer inputs or a larger ridge."
        if held_out[-1] > 1.5 * training[-1]
        else ""
    )
    whole = {"dtick": 1} if last < 10 else None
    chart = plots.figure(traces, "Epoch", "Root mean square error", xaxis=whole)
    plots.show(chart, "errors", "ANFIS's error at each epoch")
    st.caption(
        f"ANFIS has {np.prod(chain.epochs[0].system.outputs.shape[:-1]):,} Sugeno rules, one for "
        "each combination of sets. In an epoch it fits their outputs by least squares, then moves "
        "the sets down the error's gradient. Only its sets are passed on. Training never sees the "
        f"held-out rows: their curve is worked out afterwards.{memorised}"
    )


def tree_panel(chain: Chain, row: np.ndarray | None = None) -> None:
    plots.show_diagram(chain.diagram(row), "The decision tree whose leaves are the rules", 440)
    mixed = (
        f" The counts include {chain.mixed_rows:,} mixed rows, each put together from different "
        "training rows of one class."
    )
    st.caption(
        f"C4.5 sees each value as {chain.wording.way}, and each leaf becomes a rule. A leaf shows "
        f"its class and that class's share of its rows.{mixed if chain.mixed_rows else ''} The "
        "rules then fire by degrees, so near a border the verdict can differ from the leaf's. "
        "Edits do not change the tree."
    )

"""What an equation is made of: its genes and its inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.text import plot_text
from dashboard.views.surface import decision_surface
from dashboard.widgets.rows import some_rows
from pima_models.evaluation.result import Result
from pima_models.gp.diagram import genes_diagram
from pima_models.gp.influence import influence
from pima_models.gp.kernels.genes import HALF, IF, KIND, LEVEL
from pima_models.gp.writing import PLAIN
from pima_models.rendering.wording import shorten

_MOST_ROWS, _MOST_INPUTS = 2000, 20
_MOST_NODES_TOGETHER = 36


def genes_panel(result: Result) -> None:
    model, record = result.model, result.model.record
    if not record.genes:
        st.info("This equation is a constant: no gene earned its place.")
        return
    bias = PLAIN.number(round(record.bias, 4))
    conditional = any(IF in gene[:, KIND] for gene in record.genes)
    st.caption(
        f"Before simplifying, *y* is {bias} plus each gene times its weight. A gene is "
        "a tree, read from its leaves up, on inputs scaled from 0 to 1 unless it says otherwise. "
        "Least squares sets the weights, and the search leaves out a gene that is constant or "
        "repeats the others."
        + f" An *if* gives its right branch where its left is above {HALF}, else 0."
        * conditional
    )
    names = [f"Gene {place + 1}" for place in range(len(record.genes))]
    places: Sequence[int] = range(len(names))
    if model.size > _MOST_NODES_TOGETHER:
        chosen = st.pills("Gene", names, default=names[0], required=True)
        places = [names.index(chosen)]
    levels = 2 + max(int(record.genes[place][:, LEVEL].max()) for place in places)
    source = genes_diagram(record, model.names, places)
    plots.show_diagram(source, "The genes as trees, under their weights", 62 * levels)

    spreads = model.contributions(_training_rows(result)[0]).std(axis=1)
    _bars(result, names, spreads, "Contribution to y", ".3f")
    st.caption(
        "A gene's contribution is how far it moves *y* from row to row: the standard deviation of "
        "its weighted value over the training rows. Two large ones can cancel each other."
    )


def inputs_panel(result: Result) -> None:
    found = _influence(result).head(_MOST_INPUTS)
    if found.empty:
        st.info("No input helped on the training rows.")
        return
    columns = result.model.schema.columns
    names = [columns[position].name for position in found["column"]]
    left, right = st.columns(2, gap="medium")
    with left:
        _bars(result, names, found["rise"], "Rise in training error", ".4f")
        st.caption("How much the RMS error rises when an input's values are dealt out at random.")
    if result.estimator.details_:
        with right:
            _bars(result, names, found["share"], "Share of the front", ".0%")
            st.caption("The front's equations that use each. One in all is hard to do without.")
    if others := len(columns) - len(names):
        st.caption(f"Inputs not listed, which matter less or not at all: {others}.")


def surface_panel(result: Result) -> None:
    decision_surface(result, _influence(result)["column"].tolist())


def _influence(result: Result) -> pd.DataFrame:
    return influence(result.model, result.estimator.details_, *_training_rows(result))


def _training_rows(result: Result) -> tuple[np.ndarray, np.ndarray]:
    sample = some_rows(result, result.folds[0].train, _MOST_ROWS)
    return result.matrix[sample], result.table.labels[sample]


def _bars(result: Result, names: Sequence[str], values: Any, title: str, style: str) -> None:
    places = list(range(len(names)))
    bars = plots.bar(
        x=values,
        y=places,
        orientation="h",
        marker={"color": result.experiment.entry.colour},
        texttemplate=f"%{{x:{style}}}",
        textposition="auto",
        hoverinfo="skip",
    )
    ticks = {"tickvals": places, "ticktext": [plot_text(shorten(name)) for name in names]}
    chart = plots.figure(
        [bars],
        title,
        height=70 + 26 * len(names),
        xaxis={"tickformat": style},
        yaxis=ticks | {"autorange": "reversed", "showgrid": False},
    )
    plots.show(chart, title, title)

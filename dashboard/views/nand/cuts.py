"""The editor of cut points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.distributions import distribution_figure
from dashboard.state import settings
from dashboard.text import md
from dashboard.widgets.controls import slider_scale, tied
from pima_models.evaluation.result import Result
from pima_models.learning.bins import Bins
from pima_models.rendering.palette import NEUTRAL


def cuts_panel(result: Result) -> None:
    circuit, method = result.model, result.experiment.entry
    inputs = {one.column.name: one for one in circuit.inputs if one.cuts}
    if not inputs:
        st.info("No input of this circuit holds numbers. A text column has a bin for each value.")
        return
    # The link may be ahead of the result, and may spell a name another way.
    edits = {
        circuit.schema.columns[circuit.schema.position(name)].name: cuts
        for name, cuts in (settings.changes_of(method).get("cuts") or {}).items()
    }

    def store(name: str, cuts: Sequence[float] = ()) -> None:
        changed = edits | {name: sorted({float(f"{cut:.12g}") for cut in cuts})}
        settings.set_parameters(method.name, cuts={n: c for n, c in changed.items() if c} or None)

    choices, picture = st.columns([2, 3], gap="medium")
    with choices:
        name = st.selectbox("Input", inputs, key="nand input", persist_state="session")
        one, cuts = inputs[name], edits.get(name, inputs[name].cuts)
        st.dataframe(_bin_table(result, one), hide_index=True, alt="Training rows in each bin")
        st.button(
            "Undo my cuts of this input",
            icon=":material/undo:",
            disabled=name not in edits,
            on_click=store,
            args=[name],
        )
    with picture:
        st.slider(
            f"Cut points of {md(one.column.title)}",
            **slider_scale(result.matrix[result.folds[0].train, one.position], cuts),
            format="%g",
            help="Moving one trains again. Put both on one value for two bins instead of three.",
            **tied(f"nand cuts {name}", (cuts[0], cuts[-1]), partial(store, name), "value"),
        )
        plots.show(_figure(result, one), "cuts", "The input's distribution, with its cut points")
    columns = len(circuit.schema.columns)
    st.caption(
        f"The counts and bars are of training rows, with gaps filled in. The search may use "
        f"{len(circuit.inputs)} of the table's {columns} inputs: see Most inputs, under More "
        "parameters."
    )


def _bin_table(result: Result, one: Bins) -> pd.DataFrame:
    train = result.folds[0].train
    member = one.member(result.matrix[train])
    rows, positives = member.sum(axis=1), member[:, result.table.labels[train] == 1].sum(axis=1)
    shares = [f"{p / n:.0%}" if n else "undefined" for p, n in zip(positives, rows, strict=True)]
    return pd.DataFrame(
        {
            "Bin": [one.words([kind]) for kind in range(one.named)],
            "Rows": rows,
            f"Share {result.table.classes[1]}": shares,
        }
    )


def _figure(result: Result, one: Bins) -> plots.Chart:
    train, name = result.folds[0].train, one.column.name
    values = pd.DataFrame({name: result.matrix[train, one.position]})
    rows = replace(result.table, frame=values, labels=result.table.labels[train])
    line = {
        "type": "line",
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": NEUTRAL, "width": 3},
    }
    shapes = [line | {"x0": cut, "x1": cut} for cut in one.cuts]
    return distribution_figure(rows, name).with_layout(height=240, showlegend=True, shapes=shapes)

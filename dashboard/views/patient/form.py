"""The patient: a held-out row, with any values that the visitor has moved."""

from functools import partial
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import streamlit as st
from pydantic import Field

from dashboard.state import link
from dashboard.text import md
from dashboard.widgets.controls import tied
from dashboard.widgets.rows import row_names
from pima_models.core.parameters import Integer, Structured
from pima_models.core.schema import LARGEST_VALUE, Column
from pima_models.evaluation.counterfactual import Span
from pima_models.evaluation.result import Result

_ROW = Integer("row", "Row", "", low=0, high=10**6)
_Number = Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
_MOVED = Structured("moved", "", "", shape=dict[str, _Number | str], example='{"Glucose": 150}')
_MOST_IN_VIEW, _MOST_LEVELS = 12, 200
_SPANS = WeakKeyDictionary[Result, list[Span]]()


def training_spans(result: Result) -> list[Span]:
    if result not in _SPANS:
        _SPANS[result] = [Span.of(values[result.folds[0].train]) for values in result.matrix.T]
    return _SPANS[result]


def patient_form(result: Result) -> tuple[pd.DataFrame, str]:
    """The patient as a one-row table, and a sentence in Markdown on who that is."""
    table, names = result.table, row_names(result)
    position = link.read(_ROW, "patient.row", None)
    position = position if position in names else next(iter(names))
    st.selectbox(
        "Start from a held-out row",
        names,
        format_func=names.__getitem__,
        **tied(
            "patient.row",
            position,
            lambda row: link.update({"patient.row": str(row), "patient.moved": None}),
        ),
    )
    patient = table.frame.iloc[[position]].astype(object)
    columns, spans = result.model.schema.columns, training_spans(result)
    moved = _usable(link.read(_MOVED, "patient.moved", None) or {}, columns)
    for name, value in moved.items():
        patient[name] = value
    st.button(
        "Back to the row's values",
        icon=":material/undo:",
        disabled=not moved,
        on_click=link.update,
        args=[{"patient.moved": None}],
        width="stretch",
    )

    def move(name: str, value: Any) -> None:
        link.update({"patient.moved": link.entry(_MOVED, moved | {name: value}, None)})

    shown = list(range(len(columns)))
    if len(columns) > _MOST_IN_VIEW:
        shown = st.multiselect(
            "Inputs to move",
            shown,
            shown[:_MOST_IN_VIEW],
            lambda at: columns[at].name,
            key=f"inputs {table.key}",
        )
    for at in shown:
        _input(
            columns[at],
            spans[at],
            patient.iat[0, at],
            f"patient {table.key} {at}",
            partial(move, columns[at].name),
        )

    number, really = table.frame.index[position] + 1, md(table.classes[table.labels[position]])
    if moved:
        return patient, f"Row {number} with **{md(', '.join(moved))}** moved has no known outcome."
    return patient, f"Row {number}, which no model trained on, is really **{really}**."


def _usable(moved: dict[str, Any], columns: tuple[Column, ...]) -> dict[str, Any]:
    """The moves that fit this table; the others were made on another."""
    return {
        column.name: moved[column.name]
        for column in columns
        if column.name in moved
        and isinstance(moved[column.name], str) == bool(column.levels)
        and (not column.flag or moved[column.name] in (column.levels or ()))
    }


def _input(column: Column, span: Span, value: Any, key: str, on_change: Any) -> None:
    label = md(column.title)
    if pd.isna(value):
        label += " :gray-badge[missing, filled in]"
        value = column.show(column.fill) if column.levels else column.fill
    elif column.flag and not isinstance(value, str):
        value = column.show(value)
    if column.levels:
        levels = list(dict.fromkeys([*column.levels[:_MOST_LEVELS], value]))
        st.selectbox(label, levels, **tied(key, value, on_change))
    elif span.low < span.high and np.abs([span.low, span.high, value]).max() < 2**53:
        ends = min(span.low, value), max(span.high, value)
        st.slider(
            label,
            *ends,
            step=span.step,
            format=f"%.{span.digits}f",
            **tied(key, float(value), on_change, "value"),
        )
    else:
        st.number_input(label, **tied(key, float(value), on_change, "value"))

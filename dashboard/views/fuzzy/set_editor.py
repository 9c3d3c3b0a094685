"""One variable's sets over its histogram, with breakpoints to drag or type."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.text import md, plot_text
from dashboard.widgets.components import component
from pima_models.core.errors import InputError
from pima_models.fuzzy.edits import SetEdits, apply_edits
from pima_models.fuzzy.parameters import SET_EDITS
from pima_models.fuzzy.sets import Variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.rendering.palette import class_colours
from pima_models.rendering.wording import shorten

_BINS = 36

OnChange = Callable[[FuzzySystem], None]


def set_editor(
    system: FuzzySystem,
    matrix: np.ndarray,
    labels: np.ndarray,
    key: str,
    on_change: OnChange,
    base: FuzzySystem | None = None,
    *,
    output: bool = False,
    rows_name: str = "Training rows",
) -> None:
    """`base` is drawn dashed, and Reset returns to it. `output` offers the output's sets too."""
    variables = (*system.variables, system.output)
    offered = list(dict.fromkeys([*_by_first_use(system), *range(len(variables) - 1 + output)]))
    names = {variables[position].name: position for position in offered}
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox(
            "Sets of", names, key=f"{key} input", label_visibility="collapsed", width=250
        )
        position = names[name]
        variable, before = variables[position], base and (*base.variables, base.output)[position]
        linked = st.toggle(
            "Linked",
            True,
            key=f"{key} linked",
            help="Breakpoints that neighbouring sets share move together, so that no gap opens.",
        )
        if before:
            st.button(
                "Reset sets",
                key=f"{key} reset",
                icon=":material/undo:",
                disabled=before == variable,
                on_click=lambda: on_change(system.with_variable(position, before)),
            )
    if variable.is_text:
        _words(variable, matrix[:, position], labels, system.schema.classes, key, rows_name)
        return

    def moved() -> None:
        try:
            edits: SetEdits = SET_EDITS.check(st.session_state[f"{key} chart"].moved)
            on_change(apply_edits(system, edits))
        except InputError as error:
            st.toast(md(error))

    is_input = position < len(system.variables)
    data = _variable_data(variable, before or variable) | {"linked": linked, "rowsName": rows_name}
    if is_input:
        data |= _histogram(variable, matrix[:, position], labels, system.schema.classes)
    chart = component(__file__, "set_shapes.js", "set_chart.js")
    chart(key=f"{key} chart", data=data, on_moved_change=moved)
    if is_input and position not in system.used:
        st.caption(f"No rule mentions {md(name)}, so its sets change nothing until one does.")


def _by_first_use(system: FuzzySystem) -> list[int]:
    """Numbers before words, and Pima's best-known input first."""
    used = dict.fromkeys(i for rule in system.rules for i, _ in rule.conditions)
    variables = system.variables
    return sorted(used, key=lambda i: (variables[i].is_text, variables[i].column.pima != "Glucose"))


def _variable_data(variable: Variable, before: Variable) -> dict[str, Any]:
    return {
        "name": variable.name,
        "title": shorten(variable.column.title, 48),
        "low": variable.low,
        "high": variable.high,
        "names": [each.name for each in variable.sets],
        "points": [each.points for each in variable.sets],
        "before": [each.points for each in before.sets],
        "classes": [],
    }


def _histogram(
    variable: Variable, values: np.ndarray, labels: np.ndarray, classes: tuple[str, ...]
) -> dict[str, Any]:
    known = ~np.isnan(values)
    values, labels = values[known].clip(variable.low, variable.high), labels[known]
    start, span = variable.low, (variable.high - variable.low) or 1.0
    width = span / _BINS
    if span >= 1 and (values == values.round()).all():  # whole bins, or the bars would ripple
        start, width = np.ceil(start) - 0.5, np.ceil(width)
    bins = ((values - start) // width).astype(int).clip(0, _BINS)
    counts = np.bincount(labels * (_BINS + 1) + bins, minlength=len(classes) * (_BINS + 1))
    bars = zip(classes, class_colours(len(classes)), counts.reshape(len(classes), -1), strict=True)
    return {
        "binStart": float(start),
        "binWidth": float(width),
        "classes": [
            {"name": shorten(name), "colour": colour, "counts": line.tolist()}
            for name, colour, line in bars
        ],
    }


def _words(
    variable: Variable,
    values: np.ndarray,
    labels: np.ndarray,
    classes: tuple[str, ...],
    key: str,
    rows_name: str,
) -> None:
    degrees = variable.degrees(values)
    bars = [
        plots.bar(
            y=degrees @ (labels == label), name=plot_text(shorten(name)), marker={"color": colour}
        )
        for label, (name, colour) in enumerate(
            zip(classes, class_colours(len(classes)), strict=True)
        )
    ]
    words = [plot_text(shorten(each.name, 16)) for each in variable.sets]
    ticks = {"tickvals": list(range(len(words))), "ticktext": words}
    chart = plots.figure(bars, variable.name, rows_name, 360, xaxis=ticks, barmode="stack")
    plots.show(chart, f"{key} words", "The rows in each set, by class")
    st.caption("A word is wholly in its set and in no other, so there is nothing to drag.")

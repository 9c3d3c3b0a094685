"""The equation on screen, and as files."""

from pathlib import Path
from typing import Literal

import streamlit as st

from dashboard.text import md
from dashboard.views.use import file_stem, shown_model
from dashboard.widgets.rows import download
from pima_models.evaluation.result import Result
from pima_models.gp import algebra
from pima_models.gp.kernels.genes import NEAR_ZERO
from pima_models.gp.model import Equation

_STYLE = Path(__file__).with_name("equation.css")
# An equation's length counts its numbers, inputs and brackets.
_LONGEST_LARGE, _LONGEST_UNSCROLLED, _LONGEST_SHOWN = 32, 130, 1500
_PROTECTED = {
    "divide": f"divide(a, b) is a ÷ b, or 0 if |b| < {NEAR_ZERO}.",
    "sqrt": "sqrt(a) is √|a|.",
    "log": f"log(a) is ln |a|, or 0 if |a| < {NEAR_ZERO}.",
}


def equation_panel(result: Result) -> None:
    model = result.model
    negative, positive = map(md, model.schema.classes)
    with st.container(horizontal=True, vertical_alignment="center"):
        rule = f"It says **{positive}** if *y* ≥ {model.cutoff!r}, else **{negative}**."
        st.markdown(rule, width="stretch")
        units = st.segmented_control(
            "Units",
            ["Own units", "Scaled"],
            default="Own units",
            required=True,
            label_visibility="collapsed",
            key="gp units",
            persist_state="session",
        )
    show_equation(model, "shown", scaled=units == "Scaled")


def show_equation(model: Equation, key: str, scaled: bool = False) -> None:
    """The browser wraps it to any width. A long one gets smaller type, and scrolls."""
    st.html(_STYLE)
    length = algebra.length(model.scaled if scaled else model.clinical)
    if length > _LONGEST_SHOWN:
        st.info(
            f"Even simplified, this equation has {length:,} parts: too many to show. Pick a "
            "smaller one on the front, or download it under Export."
        )
        return
    size = "large" if length <= _LONGEST_LARGE else "small"
    height: Literal["content"] | int = "content" if length <= _LONGEST_UNSCROLLED else 340
    with st.container(key=f"equation-{size}-{key}", height=height):
        st.latex(model.latex(scaled, width=None))
    if notes := _notes(model, scaled):
        st.caption(notes)


def _notes(model: Equation, scaled: bool) -> str:
    """What the equation's inputs and functions stand for."""
    terms = model.scaled if scaled else model.clinical
    used = [model.terminals[i] for i in sorted(algebra.terminals_in(terms))]
    notes = []
    for terminal in used:
        name, unit = md(terminal.name), model.schema.columns[terminal.column].unit
        if scaled and terminal.level is None:
            ends = f"{terminal.low:.6g} to {terminal.low + terminal.span:.6g}"
            notes.append(f"$x_{{{terminal.subscript}}}$: {name}, {ends}")
        elif scaled:
            notes.append(f"$x_{{{terminal.subscript}}}$: {name}")
        elif unit:
            notes.append(f"{name} in {unit}")
    ending = ", each scaled from 0 to 1." if scaled else "."
    sentences = [" · ".join(notes) + ending] if notes else []
    latex = model.latex(scaled, width=None)
    if " > " in latex or " < " in latex or any(terminal.level is not None for terminal in used):
        sentences.append("A statement in square brackets is 1 if true, else 0.")
    sentences += [note for name, note in _PROTECTED.items() if rf"\operatorname{{{name}}}" in latex]
    return " ".join(sentences)


def export_panel(result: Result) -> None:
    model = result.model
    stem = file_stem("gp", result.table)
    script, latex = shown_model(result).python(), model.latex()
    with st.container(horizontal=True):
        download("Python function", f"{stem.replace('-', '_')}_equation.py", script)
        download("LaTeX, own units", f"{stem}-equation.tex", latex)
        download("LaTeX, scaled", f"{stem}-equation-scaled.tex", lambda: model.latex(scaled=True))
    st.caption(
        "The model predicts with the very digits shown, so the function gives the same verdicts. "
        "It needs only Python, and takes a row from csv.DictReader. The LaTeX needs amsmath."
    )
    if algebra.length(model.clinical) <= _LONGEST_SHOWN:
        left, right = st.columns(2)
        left.code(script, "python", height=420, wrap_lines=True)
        right.code(latex, "latex", height=420, wrap_lines=True)

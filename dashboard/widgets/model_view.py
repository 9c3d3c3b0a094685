"""Any method's model, drawn small."""

import streamlit as st

from dashboard.charts import plots
from dashboard.text import md
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.evaluation.result import Result

_LONGEST_SOURCE = 30_000  # a larger graph or equation is slow to lay out, and unreadable when small


def model_view(result: Result, key: str, height: int = 260) -> None:
    """Its equation, or else its diagram, or else its table."""
    model, alt = result.model, f"The model of {result.experiment.title}"
    if (equation := model.latex(width=None)) and len(equation) < _LONGEST_SOURCE:
        st.latex(equation)
    elif (diagram := model.diagram()) and len(diagram) < _LONGEST_SOURCE:
        plots.show_diagram(diagram, alt, height)
    elif (table := model.table()).size > 1:
        wrapping_table(table, key, height=height)
    else:
        st.markdown(md(model.describe()))

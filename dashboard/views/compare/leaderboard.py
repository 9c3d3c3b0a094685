"""Who is ahead, and by how much."""

from typing import Any

import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import leaderboard_figure
from dashboard.text import md
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.metrics import METRICS


def leaderboard(comparison: Comparison) -> None:
    st.markdown(md(comparison.finding))
    plots.show(leaderboard_figure(comparison), "leaderboard", "Each method's score, best first")
    st.caption(md(comparison.provenance))
    st.dataframe(
        comparison.table(),
        height="content",
        hide_index=True,
        column_config=_columns(),
        placeholder="undefined",
        alt="Every score",
    )


def _columns() -> dict[str, Any]:
    meanings = dict(METRICS.values()) | {
        "Low": "The lower end of the first score's 95% interval.",
        "High": "The upper end of the first score's 95% interval.",
        "Training accuracy": "The accuracy on the rows that it learnt from.",
    }
    number = st.column_config.NumberColumn
    return {label: number(help=text, format="%.3f") for label, text in meanings.items()} | {
        "Method": st.column_config.TextColumn(pinned=True),
        "Size": number(help="The mean over the folds.", format="%.1f"),
        "Seconds to train": number(help="For one model: the median fold's.", format="%.3f"),
    }

"""Taking a comparison away."""

from collections.abc import Callable
from dataclasses import asdict

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import link
from dashboard.report import html_report
from dashboard.views.compare.choices import pick_name
from dashboard.views.compare.costs import size_figure
from dashboard.views.compare.leaderboard import leaderboard_figure
from dashboard.views.compare.pairs import pairs_figure
from dashboard.views.compare.verdicts import CURVES
from dashboard.views.rows import download
from dashboard.views.take_away import model_downloads
from pima_models.escaping import csv_bytes
from pima_models.evaluation.comparison import Comparison
from pima_models.snippet import python_snippet

_TITLE_HEIGHT = 110


def take_away(comparison: Comparison) -> None:
    results, names = comparison.results, list(comparison.results)
    stem = "compare" + "-synthetic" * (comparison.leader.table.origin == "synthetic")
    with st.container(horizontal=True):
        download("Report (HTML)", f"{stem}-report.html", lambda: report(comparison), type="primary")
        download("Leaderboard (CSV)", f"{stem}-scores.csv", lambda: csv_bytes(comparison.table()))
        if len(names) > 1:
            download(
                "Tests of every pair (CSV)",
                f"{stem}-pairs.csv",
                lambda: csv_bytes(pd.DataFrame(map(asdict, comparison.differences))),
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model_downloads(results[pick_name("One method's files", "compare.files", names, names[0])])
    st.markdown("**The link** sets up this comparison, with its seed and its pins.")
    settings = {key: text for key, text in link.entries().items() if key not in ("tab", "aside")}
    st.code(link.address("compare", settings), None, wrap_lines=True)
    st.markdown("**This program** gives the same numbers.")
    st.code(python_snippet([result.experiment for result in results.values()]), "python")


def report(comparison: Comparison) -> str:
    findings = [comparison.finding, comparison.provenance, *comparison.left_out]
    drawn: dict[str, Callable[[Comparison], go.Figure]] = {"Leaderboard": leaderboard_figure}
    if comparison.differences:
        drawn["Each row's lead over each column, in points (★ more than chance)"] = pairs_figure
    drawn |= {curve.label: curve.figure for curve in CURVES.values()}
    drawn["Accuracy against size"] = size_figure
    results = comparison.results
    figures = [_titled(figure(comparison), title) for title, figure in drawn.items()]
    return html_report(list(results.values()), list(results), findings, figures=figures)


def _titled(chart: go.Figure, title: str) -> go.Figure:
    return chart.update_layout(
        title={"text": title, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 36}},
        height=chart.layout.height + _TITLE_HEIGHT,
        margin_t=_TITLE_HEIGHT,
        legend={"orientation": "v", "x": 1.02, "yanchor": "top", "tracegroupgap": 0},
    )

"""Taking a comparison away."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import leaderboard_figure
from dashboard.state import link
from dashboard.views.compare.choices import pick_name
from dashboard.views.compare.costs import size_figure
from dashboard.views.compare.pairs import pairs_figure
from dashboard.views.compare.verdicts import CURVES
from dashboard.views.report import html_report, titled
from dashboard.views.use import file_stem, link_and_program, model_downloads
from dashboard.views.validation.asked import Checked, all_asked
from dashboard.widgets.rows import download
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.snippet import python_snippet
from pima_models.evaluation.validation import Validation
from pima_models.rendering.escaping import csv_bytes


def take_away(comparison: Comparison) -> None:
    results, names = comparison.results, list(comparison.results)
    stem = file_stem("compare", comparison.leader.table)
    with st.container(horizontal=True):
        download(
            "Report (HTML)",
            f"{stem}-report.html",
            partial(report, comparison, all_asked(comparison)),
            type="primary",
        )
        download("Leaderboard (CSV)", f"{stem}-scores.csv", lambda: csv_bytes(comparison.table()))
        if len(names) > 1:
            download(
                "Tests of every pair (CSV)",
                f"{stem}-pairs.csv",
                lambda: csv_bytes(pd.DataFrame(map(asdict, comparison.differences))),
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model_downloads(results[pick_name("One method's files", "compare.files", names, names[0])])
    program = python_snippet([result.experiment for result in results.values()])
    link_and_program("comparison", link.whole_address("compare"), program)


def report(comparison: Comparison, checked: Sequence[Checked] = ()) -> str:
    findings = [comparison.finding, comparison.provenance, *comparison.left_out]
    drawn: dict[str, Callable[[Comparison], plots.Chart]] = {"Leaderboard": leaderboard_figure}
    if comparison.differences:
        drawn["Each row's lead over each column, in points (★ more than chance)"] = pairs_figure
    drawn |= {curve.label: curve.figure for curve in (CURVES["roc"], CURVES["precision"])}
    drawn["Score against size"] = size_figure
    results = comparison.results
    figures = [titled(figure(comparison), title) for title, figure in drawn.items()]
    checked = checked or [Checked(comparison, Validation(results))]
    return html_report(list(results.values()), list(results), findings, figures, checked=checked)

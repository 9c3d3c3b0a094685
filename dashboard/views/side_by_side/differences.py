"""Where the columns differ: in score, on which rows, and in what they read."""

from collections.abc import Mapping
from itertools import combinations

import streamlit as st

from dashboard.easel import EASEL
from dashboard.jobs.tracking import tracked
from dashboard.state import columns, link, settings
from dashboard.text import md
from dashboard.views.agreement import agreement
from dashboard.views.report import html_report
from dashboard.views.side_by_side.column import current_result, slot
from dashboard.views.side_by_side.cuts import cuts_panel, most_read
from dashboard.views.side_by_side.race import race
from dashboard.views.side_by_side.slide import slide
from dashboard.views.surface import decision_surfaces
from dashboard.views.use import file_stem, link_and_program
from dashboard.widgets.controls import lazy_tabs
from dashboard.widgets.rows import download
from pima_models.evaluation.comparison import name_experiments
from pima_models.evaluation.metrics import metric_words
from pima_models.evaluation.result import Result
from pima_models.evaluation.significance import paired_gap
from pima_models.evaluation.snippet import python_snippet
from pima_models.tables.table import Table

Results = Mapping[str, Result]  # by the columns' capital letters


@EASEL.turn()
def where_they_differ(table: Table) -> None:
    letters = columns.letters()
    race([letter for letter in letters if tracked(slot(letter)).running])
    results = {each.upper(): r for each in letters if (r := current_result(each, table))}
    findings = [_gap_sentence(results, *pair) for pair in combinations(results, 2)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Where they differ", anchor=False)
        if len(results) < len(letters):
            st.caption("This shows once every column has its result.")
            return
        stem = file_stem("side-by-side", table)
        download(
            "Figure for a slide (SVG)", f"{stem}.svg", lambda: slide(_named(results), findings)
        )
        download("Report (HTML)", f"{stem}.html", lambda: _report(results, findings))
    for finding in findings:
        st.markdown(md(finding))
    panels = {"Rows": _rows, "Inputs and cuts": _cuts, "Regions": _regions, "Take away": _take_away}
    with st.container(key="tabs"):
        lazy_tabs(panels, results)


def _named(results: Results) -> dict[str, Result]:
    names = {
        e: name for name, e in name_experiments(r.experiment for r in results.values()).items()
    }
    return {f"{letter}: {names[result.experiment]}": result for letter, result in results.items()}


def _gap_sentence(results: Results, *pair: str) -> str:
    one, other = (results[letter] for letter in pair)
    if len(one.folds) != len(other.folds):
        return f"{' and '.join(pair)} were not scored on the same splits, so they are not compared."
    metric = one.defined(settings.chosen_metric() or one.metric)
    ahead, behind = sorted(pair, key=lambda letter: -results[letter].score(metric))
    gap, low, high = (100 * end for end in paired_gap(results[ahead], results[behind], metric))
    if one.predictions["score"].equals(other.predictions["score"]):
        return f"{ahead} and {behind} give every held-out row the same score."
    lead = f"{gap:.1f} points ahead of" if gap >= 0.05 else "level with"
    start = (
        f"{ahead} is {lead} {behind} in {metric_words(metric)}, on "
        f"{one.measured_on} (95% interval {low:+z.1f} to {high:+.1f})."
    )
    if low <= 0:
        return f"{start} That could be chance, which does not show that they are equally good."
    seed = " on these rows; another split or seed may differ" if len(one.folds) == 1 else ""
    return f"{start} That is more than chance would explain{seed}."


def _rows(results: Results) -> None:
    pairs = {
        f"{one} and {other}": (one, other)
        for one, other in combinations(results, 2)
        if len(results[one].folds) == len(results[other].folds)
    }
    chosen = next(iter(pairs), None)
    if len(pairs) > 1:
        chosen = st.pills(
            "Pair", pairs, default=chosen, required=True, label_visibility="collapsed"
        )
    if chosen:
        one, other = pairs[chosen]
        agreement(results[one], results[other], one, other)


def _cuts(results: Results) -> None:
    cuts_panel(_named(results))


def _regions(results: Results) -> None:
    decision_surfaces(_named(results), most_read(results))


def _take_away(results: Results) -> None:
    program = python_snippet([result.experiment for result in results.values()])
    stopped = any(result.stopped for result in results.values())
    link_and_program("page", link.whole_address(columns.PAGE), program, stopped)


def _report(results: Results, findings: list[str]) -> str:
    named = _named(results)
    return html_report(list(named.values()), list(named), findings, drawing=slide(named, findings))

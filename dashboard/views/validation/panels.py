"""The panels. Each takes a comparison, which on a method's page holds one result."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import run_styles
from dashboard.charts.validation import calibration_figure, decision_figure, subgroup_figure
from dashboard.jobs.running import placed
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import link
from dashboard.text import md
from dashboard.views.compare.choices import pick_name
from dashboard.views.report import report_download
from dashboard.views.validation import asked
from dashboard.widgets.controls import control, tied
from dashboard.widgets.rows import rows_dialog
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.core.parameters import Choice
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.display import show_seconds
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.stability import Stability, stabilities, stability_seconds
from pima_models.evaluation.subgroups import Grouping
from pima_models.evaluation.validation import Section, Validation
from pima_models.tables.table import Table

Panel = Callable[[Comparison], None]
_ROWS = Choice(
    "rows",
    "Measured on",
    "The rows that each split held out, or the test table that you uploaded.",
    options={"held-out": "Held out", "test": "Test table"},
)
_METRIC = Choice(
    "metric",
    "Metric",
    "The one that the subgroups are compared by.",
    options={name: label for name, (label, _) in METRICS.items()},
)


def _chosen_rows(comparison: Comparison) -> Comparison | None:
    test = asked.fitting_test_table(comparison.leader.experiment.table)
    if test:
        with st.container(width=300):
            if control(_ROWS, "compare.rows", "held-out") == "held-out":
                return comparison
        return asked.tested(comparison, test)
    return comparison


def _worked_out(
    comparison: Comparison, part: str, groupings: Sequence[Grouping] = ()
) -> Validation | None:
    """With that `part` worked out in the background. The shared cache keeps only the part."""
    found = Validation(comparison.results, groupings)
    stopped = [result for result in found.results.values() if result.stopped]
    by = [(g.column.name, g.cuts, pd.util.hash_pandas_object(g.column).sum()) for g in groupings]
    key = asked.job_key(part, comparison, comparison.leader.test_table), *stopped, *by
    state = track("validation", key, lambda _: getattr(found, part), verb="Work it out")
    if not state.fresh:
        return None
    vars(found)[part] = state.value
    return found


def _say(section: Section) -> None:
    if section.finding:
        st.markdown(md(section.finding))


def _list(section: Section, key: str, beside: bool = False) -> None:
    places = st.columns(2) if beside else [st.container() for _ in section.tables]
    for number, (place, table) in enumerate(zip(places, section.tables, strict=False)):
        with place:
            whole = table.replace(r"(?<=\d)–(?=\d)", "–\u2060", regex=True)  # no break in a range
            wrapping_table(whole, f"{key} {number}", height=1200, alt=section.title)


def calibration_panel(comparison: Comparison) -> None:
    if (rows := _chosen_rows(comparison)) and (found := _worked_out(rows, "calibrations")):
        _say(section := found.calibration_section())
        chart = calibration_figure(found.calibrations, run_styles(rows))
        plots.show(chart, "calibration", "The share of positive rows at each risk")
        _list(section, "calibration")
        st.caption(f"Each mark holds about a tenth of the rows, by their risk. {md(section.note)}")


def decision_panel(comparison: Comparison) -> None:
    if (rows := _chosen_rows(comparison)) and (found := _worked_out(rows, "curves")):
        _say(section := found.decision_section())
        chart = decision_figure(found.curves, run_styles(rows))
        plots.show(chart, "decision curve", "Net benefit at each threshold")
        _list(section, "decision curve")
        band = "" if section.tables else " Shading is the 95% interval."
        st.caption(f"{md(section.note)} Higher is better.{band}")


def subgroup_panel(comparison: Comparison) -> None:
    if not (rows := _chosen_rows(comparison)):
        return
    metric = _subgroup_controls(rows)
    if not (found := _worked_out(rows, "subgroups", [asked.chosen_grouping(rows.leader)])):
        return
    name = _one_of(list(rows.results), found.subgroup_section(0, metric))
    section = found.subgroup_section(0, metric, name)
    _say(section)
    chart = subgroup_figure(found.subgroups[0][name], metric, run_styles(rows)[name])
    plots.show(chart, "subgroups", "Each subgroup's score")
    _list(section, "subgroups")
    st.caption(md(section.note))
    report_download(comparison)


def _subgroup_controls(rows: Comparison) -> str:
    """It gives the metric."""
    name, cuts = asked.chosen_column(rows.leader)

    def store(column: str, text: str = "") -> None:
        link.update({asked.COLUMN_KEY: column, asked.CUTS_KEY: text.strip() or None})

    first, second, third = st.columns(3)
    offered = asked.offered_columns(rows.leader)
    first.selectbox("Subgroups of", offered, **tied("subgroups of", name, store))
    second.text_input(
        "Cut at",
        placeholder="Quartiles, or each value",
        help="For a column of numbers, such as: 40, 60",
        **tied("subgroup cuts", cuts, partial(store, name)),
    )
    with third:
        return control(_METRIC, "compare.subgroup_metric", "sensitivity")


def _one_of(names: list[str], overview: Section) -> str:
    """Of several, it shows the overview and asks which to look into."""
    if len(names) == 1:
        return names[0]
    _say(overview)
    _list(overview._replace(tables=overview.tables[:1]), "overview")
    return pick_name("Look into", "compare.checked", names, names[0])


def stability_panel(comparison: Comparison) -> None:
    named = asked.experiments_of(comparison)
    seconds = sum(stability_seconds(named.values()))
    state = track(
        "stability",
        asked.job_key("stability", comparison),
        placed(partial(stabilities, named)),
        auto=seconds < QUICK_SECONDS,
        verb=f"Train again on other rows (about {show_seconds(seconds)})",
    )
    if not (state.fresh and state.value):
        st.caption("How often do the same inputs, conditions and verdicts come back?")
        return
    found = Validation(comparison.results, stabilities=state.value)
    name = _one_of(list(state.value), found.stability_section())
    _say(section := found.stability_section(name))
    _list(section, "stability", beside=True)
    st.caption(md(section.note))
    with st.container(horizontal=True):
        if isinstance(own := state.value[name], Stability):
            _unsteady_rows(own, comparison.results[name].table)
        report_download(comparison)


def _unsteady_rows(found: Stability, table: Table) -> None:
    if len(rows := found.unsteady) and st.button("List the rows with both verdicts"):
        said = [f"{found.positives[row]} of {found.tests[row]}" for row in rows]
        rows_dialog("Rows with both verdicts.", table, rows, **{"Called positive": said})


def test_panel(show: Panel, comparison: Comparison) -> None:
    """`show` draws the scores on the test table."""
    table = comparison.leader.experiment.table
    if (test := asked.take_test_table(table)) and (found := asked.tested(comparison, test)):
        if found.leader.repeated_rows:
            st.warning(md(found.leader.repeats_sentence))
        st.markdown(f"Trained on all of {md(table.title)}, and scored on {md(test.title)}.")
        show(found)
        st.caption(
            "Calibration, the decision curve and subgroups can now be measured on it too. If you "
            "change settings after seeing these scores, it is no longer a fair test."
        )
        report_download(comparison)


def panels(show_tested: Panel) -> dict[str, Panel]:
    return {
        "Calibration": calibration_panel,
        "Decision curve": decision_panel,
        "Subgroups": subgroup_panel,
        "Stability": stability_panel,
        "Test table": partial(test_panel, show_tested),
    }

"""Taking a sweep away."""

from collections.abc import Sequence

import streamlit as st

from dashboard.jobs.running import shared_run
from dashboard.state import link, settings
from dashboard.views.report import html_report, titled
from dashboard.views.sweep.figures import curve_figure, finding, heat_figures
from dashboard.views.use import file_stem, link_and_program
from dashboard.widgets.rows import download
from pima_models.evaluation.snippet import python_snippet
from pima_models.evaluation.sweep import Cell, Plan, Sweep
from pima_models.rendering.escaping import csv_bytes

_MOST_REPORT_SECONDS = 60  # the report trains the best setting again, and a download has no Stop


def take_away(found: Sweep, best: Cell, measure: str, honest: Sequence[str]) -> None:
    experiment, lines = found.plan.experiment, found.table()
    st.dataframe(lines, hide_index=True, placeholder="", alt="Every setting's scores")
    stem = file_stem(experiment.method, experiment.table) + "-sweep"
    slow = best.experiment.estimate_seconds() > _MOST_REPORT_SECONDS
    with st.container(horizontal=True):
        download(
            "Report (HTML)",
            f"{stem}.html",
            lambda: report(found, best, measure, honest),
            disabled=slow,
            help="The best setting is slow. Open it on its page for a report." if slow else None,
        )
        download("This table (CSV)", f"{stem}.csv", lambda: csv_bytes(lines))
    address = link.address("sweep", _entries(found.plan) | {"metric": found.metric})
    link_and_program("sweep", address, _snippet(found, best), not found.is_whole)


def report(found: Sweep, best: Cell, measure: str, honest: Sequence[str] = ()) -> str:
    """The sweep's charts, and then its best setting in full."""
    if len(found.plan.axes) == 1:
        figures = [curve_figure(found, measure)]
    else:
        maps = heat_figures(found, measure).items()
        figures = [titled(chart, side) for side, chart in maps]
    findings = [
        finding(found, best),
        *honest,
        found.provenance + (" It was stopped early." if not found.is_whole else ""),
        "The charts show the whole sweep. The rest is the best setting, with the first seed.",
    ]
    return html_report([shared_run(best.experiment)], findings=findings, figures=figures)


def _entries(plan: Plan) -> dict[str, str]:
    entries = {"sweep.method": plan.experiment.method, "sweep.seeds": str(plan.seeds)}
    for letter, axis in zip("xy", plan.axes, strict=False):
        values = ",".join(map(plan.experiment.entry.parameter(axis.name).format, axis.values))
        entries |= {f"sweep.{letter}": axis.name, f"sweep.{letter}_values": values}
    return settings.experiment_entries(plan.experiment) | entries


def _snippet(found: Sweep, best: Cell) -> str:
    plan = found.plan
    return (
        "from pima_models.evaluation.sweep import Axis, Plan, sweep\n"
        f"{python_snippet([best.experiment])}\n"
        f"axes = {plan.axes!r}\n"
        f"found = sweep(Plan(experiments[0], axes, seeds={plan.seeds}), metric={found.metric!r})\n"
        "print(found.table().to_string())\n"
    )

"""One HTML file that holds a set of results, and needs nothing else to be read."""

import json
import platform
from collections.abc import Sequence
from datetime import date
from functools import partial
from html import escape
from importlib.metadata import distributions

import pandas as pd

from dashboard.charts import plots
from dashboard.charts.curves import curve_figure, roc_figure
from dashboard.charts.ranking import run_styles
from dashboard.charts.validation import calibration_figure, decision_figure
from dashboard.views.validation.asked import Checked, all_asked, alone
from dashboard.widgets.rows import download
from pima_models import __version__
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.display import confusion_table, metrics_table, provenance, show_size
from pima_models.evaluation.metrics import METRIC, show_metric
from pima_models.evaluation.result import Result
from pima_models.evaluation.snippet import python_snippet
from pima_models.evaluation.subgroups import Grouping, usual_column
from pima_models.evaluation.validation import Validation
from pima_models.rendering.document import diagram_figure, html_document

_LIBRARIES = {"numpy", "numba", "pandas", "scipy", "scikit-learn", "xgboost", "xgboost-cpu"}
_LEGEND_BESIDE = {"x": 1.02, "y": 1, "yanchor": "top", "tracegroupgap": 0, "font": {"size": 13}}
_TITLE_HEIGHT = 110


def html_report(
    results: Sequence[Result],
    names: Sequence[str] = (),
    findings: Sequence[str] = (),
    figures: Sequence[plots.Chart] = (),
    drawing: str = "",
    checked: Sequence[Checked] = (),
) -> str:
    """A report on results that share a table. It opens with `findings`, in plain sentences.

    `figures` stand in for the ROC curves, and the SVG `drawing` comes before them. Unless they come
    `checked`, each has its calibration, its decision curve and the usual subgroups.
    """
    names = names or [result.experiment.title for result in results]
    figures = figures or [roc_figure(results, names).with_layout(height=480)]
    table, checked = (
        results[0].table,
        checked or list(map(_usual_checks, results, names, strict=True)),
    )
    parts = [
        f"<h1>Pima Lab report</h1><p>{escape(table.title)}: {len(table.labels):,} rows. "
        f"Made on {date.today()}. For teaching and research, not for clinical use.</p>",
        *(f"<p>{escape(finding)}</p>" for finding in findings),
        drawing and f"<figure>{drawing}</figure>",
        _table(_leaderboard(results, names)),
        *(_chart(figure, with_library=place == 0) for place, figure in enumerate(figures)),
        *map(_checks, checked),
        *map(_section, results, names, strict=True),
        "<h2>To repeat it</h2>",
        f"<pre>{escape(python_snippet([result.experiment for result in results]))}</pre>",
        f"<p>{escape(_versions())}</p>",
    ]
    return html_document("Pima Lab report", "".join(parts))


def report_download(comparison: Comparison) -> None:
    """A report with every check that the visitor has asked for."""
    results, checked = comparison.results, all_asked(comparison)
    content = partial(html_report, list(results.values()), list(results), checked=checked)
    stem = "compare" if len(results) > 1 else comparison.leader.experiment.method
    download("Report (HTML)", f"{stem}-report.html", content)


def _usual_checks(result: Result, name: str) -> Checked:
    column = result.tested_table.frame[usual_column(result.tested_table)]
    return Checked(alone(result, name), Validation({name: result}, [Grouping(column)]))


def _checks(checked: Checked) -> str:
    (comparison, found), styles = checked, run_styles(checked.comparison)
    leader, results = comparison.leader, comparison.results
    whose = f" of {next(iter(results))}" if len(results) == 1 else ""
    parts = [f"<h2>{escape(f'Validation{whose} on {leader.measured_on}')}</h2>"]
    if leader.test_table:
        said = comparison.provenance if whose else f"{comparison.finding} {comparison.provenance}"
        parts.append(f"<p>Trained on all rows. {escape(said)}</p>")
        for name, result in results.items():
            parts.append(_table(metrics_table(result).rename_axis(columns=name)))
    charted = [
        (found.calibration_section(), calibration_figure(found.calibrations, styles)),
        (found.decision_section(), decision_figure(found.curves, styles)),
        *((section, None) for section in found.asked_sections()),
    ]
    for section, chart in charted:
        parts += [
            f"<h3>{escape(section.title)}</h3><p>{escape(section.finding)}</p>",
            _chart(chart.with_layout(legend=_LEGEND_BESIDE)) if chart else "",
            *(_table(table, index=False) for table in section.tables),
            f"<p>{escape(section.note)}</p>",
        ]
    return "".join(parts)


def _leaderboard(results: Sequence[Result], names: Sequence[str]) -> pd.DataFrame:
    lines = [
        {
            **{label: result.test.show(name) for name, label in METRIC.options.items()},
            "Majority's accuracy": show_metric("accuracy", result.majority),
            "Size": show_size(result),
            "Measured on": result.measured_on,
        }
        for result in results
    ]
    return pd.DataFrame(lines, index=list(names))


def _section(result: Result, name: str) -> str:
    experiment, model = result.experiment, result.model
    parts = [
        f"<h2>{escape(name)}</h2><p>{escape(provenance(result))}</p>",
        _table(metrics_table(result)),
        _table(confusion_table(result.test.confusion, result.table.classes)),
        f"<h3>Model</h3><pre>{escape(model.describe())}</pre>",
    ]
    if source := model.diagram():
        parts.append(diagram_figure(source))
    if len(result.estimator.history_) > 1:
        parts.append(_chart(curve_figure(result)))
    settings = json.dumps(experiment.design | experiment.settings, ensure_ascii=False)
    return "".join(parts) + f"<h3>Settings</h3><pre>{escape(settings)}</pre>"


def _table(frame: pd.DataFrame, index: bool = True) -> str:
    return frame.to_html(border=0, escape=True, index=index)


def titled(chart: plots.Chart, title: str) -> plots.Chart:
    return chart.with_layout(
        title={"text": title, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 36}},
        height=chart.layout["height"] + _TITLE_HEIGHT,
        margin=chart.layout["margin"] | {"t": _TITLE_HEIGHT},
        legend=_LEGEND_BESIDE,
    )


def _chart(chart: plots.Chart, with_library: bool = False) -> str:
    return (
        chart.with_layout(template="plotly_white")
        .checked()
        .to_html(full_html=False, include_plotlyjs=with_library, config={"displayModeBar": False})
    )


def _versions() -> str:
    found = {f"{d.name} {d.version}" for d in distributions() if d.name in _LIBRARIES}
    return ", ".join(
        [f"Pima Lab {__version__}", f"Python {platform.python_version()}", *sorted(found)]
    )

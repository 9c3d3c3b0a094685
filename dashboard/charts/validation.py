"""Calibration, decision curves and subgroups."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dashboard.charts import plots
from dashboard.charts.ranking import RunStyle, ranking_axis, ranking_height
from dashboard.text import plot_text
from pima_models.evaluation.benefit import DecisionCurve
from pima_models.evaluation.calibration import CalibrationCheck
from pima_models.evaluation.display import show_interval
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.subgroups import Subgroups
from pima_models.rendering.palette import NEUTRAL
from pima_models.rendering.wording import shorten

_HEIGHT, _LEGEND_LINE = 400, 14
_DOTTED = {"color": NEUTRAL, "dash": "dot", "width": 1}


def calibration_figure(
    checks: Mapping[str, CalibrationCheck], styles: Mapping[str, RunStyle]
) -> plots.Chart:
    """One alone has its 95% intervals."""
    traces = [plots.scatter(x=[0, 1], y=[0, 1], mode="lines", name="Calibrated", line=_DOTTED)]
    top = 0
    for name, check in checks.items():
        bins, look = check.bins, styles[name]
        bars = _bars(bins["observed"], bins["low"], bins["high"]) if len(checks) == 1 else None
        top = max(top, bins[["risk", "high" if bars else "observed"]].max(axis=None))
        traces.append(
            plots.scatter(
                x=bins["risk"],
                y=bins["observed"],
                error_y=bars,
                mode="lines+markers",
                name=plot_text(name),
                text=[f"{count:,} rows" for count in bins["rows"]],
                line={"color": look.colour, "dash": look.dash},
                marker=look.marker | {"size": 9},
            )
        )
    axis = {"tickformat": ".0%", "range": [-0.02 * top, 1.04 * top]}
    return plots.figure(
        traces,
        "Mean risk",
        "Share of rows that are positive",
        _HEIGHT + _LEGEND_LINE * len(checks),
        xaxis=axis,
        yaxis=axis,
    )


def decision_figure(
    curves: Mapping[str, DecisionCurve], styles: Mapping[str, RunStyle]
) -> plots.Chart:
    """One alone has its 95% band."""
    first = next(iter(curves.values())).points
    x, traces = first["threshold"], []
    if len(curves) == 1:
        band = {"mode": "lines", "line": {"width": 0}, "showlegend": False, "hoverinfo": "skip"}
        traces.append(plots.scatter(x=x, y=first["low"], **band))
        traces.append(
            plots.scatter(
                x=x, y=first["high"], fill="tonexty", fillcolor="rgba(138,143,152,0.2)", **band
            )
        )
    dashed = _DOTTED | {"dash": "dash", "width": 2}
    traces.append(plots.scatter(x=x, y=first["treat_all"], name="Treat all", line=dashed))
    traces.append(plots.scatter(x=x, y=0 * x, name="Treat none", line=_DOTTED | {"width": 2}))
    for name, curve in curves.items():
        line = {"color": styles[name].colour, "dash": styles[name].dash, "width": 3}
        traces.append(
            plots.scatter(x=x, y=curve.points["net_benefit"], name=plot_text(name), line=line)
        )
    top = max(
        0.01, *(curve.points[["high", "treat_all"]].max(axis=None) for curve in curves.values())
    )
    return plots.figure(
        traces,
        "Risk at which to treat",
        "Net benefit",
        _HEIGHT + _LEGEND_LINE * len(curves),
        xaxis={"tickformat": ".0%"},
        yaxis={"range": [-0.2 * top, 1.05 * top], "zeroline": False, "hoverformat": ".3f"},
    )


def subgroup_figure(found: Subgroups, metric: str, look: RunStyle) -> plots.Chart:
    """Each subgroup's score with its 95% interval, beside that of all rows."""
    traces = []
    for place, group in enumerate(found.groups.values()):
        if estimate := getattr(group.metrics, metric):
            hover = f"{group.metrics.show(metric)} ({show_interval(metric, estimate)})"
            traces.append(
                plots.scatter(
                    x=[estimate.value],
                    y=[place],
                    error_x=_bars(*(np.array([end]) for end in estimate)),
                    marker=look.marker,
                    hovertemplate=f"{hover}, {group.rows:,} rows<extra></extra>",
                )
            )
    names = [shorten(name) for name in found.groups]
    chart = plots.figure(
        traces,
        f"{METRICS[metric][0]}, 95% interval",
        shorten(found.column),
        ranking_height(names) + 22,
        xaxis=plots.metric_axis(metric) | {"showgrid": True},
        yaxis=ranking_axis(names),
        showlegend=False,
        margin={"l": 8, "r": 16, "t": 8, "b": 0},
    )
    if (overall := found.overall.metrics.value(metric)) is not None:
        return chart.with_upright(overall, f"All rows {found.overall.metrics.show(metric)}")
    return chart


def _bars(values: Any, lows: Any, highs: Any) -> dict[str, Any]:
    return {"array": highs - values, "arrayminus": values - lows, "thickness": 1.5, "width": 0}

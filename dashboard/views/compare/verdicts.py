"""From scores to verdicts: confusion matrices and curves, at a threshold that the visitor moves."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import streamlit as st
from sklearn.metrics import precision_recall_curve

from dashboard.charts import plots
from dashboard.charts.curves import roc_figure
from dashboard.charts.ranking import run_styles
from dashboard.charts.validation import calibration_figure
from dashboard.text import md, plot_text
from dashboard.views.scores import confusion_matrix
from dashboard.widgets.controls import control
from pima_models.core.parameters import Choice, Real
from pima_models.evaluation.calibration import calibration
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.metrics import METRICS, Confusion, Metrics, Tally
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import NEUTRAL

_THRESHOLD = Real(
    "threshold",
    "Threshold",
    "A row is called positive when its score is above this. A lower one finds more positive rows, "
    "and raises more false alarms. The other tabs keep to 0.5.",
    low=0,
    high=1,
)
_PERCENT = {"tickformat": "~%", "range": [-0.02, 1.02]}
_MOST_POINTS, _HEIGHT = 400, 460


def _threshold() -> float:
    return control(_THRESHOLD, "compare.threshold", 0.5)


def _metrics_at(result: Result, threshold: float) -> Metrics:
    labels = result.table.labels
    counts = [Confusion.of(labels[f.test], f.scores > threshold) for f in result.folds]
    return Metrics.over([Tally(confusion, None) for confusion in counts], len(labels))


def matrices(comparison: Comparison) -> None:
    threshold, leader = _threshold(), comparison.leader
    picked = (
        " A threshold that is picked on these rows flatters its scores." if threshold != 0.5 else ""
    )
    shown = ("accuracy", "sensitivity", "specificity")
    meanings = " ".join(f"{METRICS[name][0]}: {METRICS[name][1].lower()}" for name in shown[1:])
    st.caption(f"Counts are summed over {leader.measured_on}. {meanings}{picked}")
    with st.grid(min_column_width=290, border=True):
        for place, (name, result) in enumerate(comparison.results.items()):
            metrics = _metrics_at(result, threshold)
            scores = [f"{METRICS[key][0]}&nbsp;**{metrics.show(key)}**" for key in shown]
            with st.container(gap="xxsmall"):
                st.markdown(f"**{md(name)}**")
                confusion_matrix(result, f"confusion {place}", threshold)
                st.caption(" · ".join(scores))


def _marks(
    comparison: Comparison, threshold: float, point: Callable[..., tuple]
) -> list[plots.Trace]:
    """Where each method stands at the threshold: `point(metrics)` gives its two coordinates."""
    marks, styles = [], run_styles(comparison)
    for name, result in comparison.results.items():
        metrics = _metrics_at(result, threshold)
        if metrics.sensitivity and metrics.specificity and (place := point(metrics)):
            text = plot_text(name)
            marks.append(
                plots.scatter(
                    x=place[:1],
                    y=place[1:],
                    name=text,
                    legendgroup=text,
                    showlegend=False,
                    marker=styles[name].marker,
                )
            )
    return marks


def roc_curves(comparison: Comparison, threshold: float = 0.5) -> plots.Chart:
    chart = roc_figure(list(comparison.results.values()), list(comparison.results))
    styles = {plot_text(name): look for name, look in run_styles(comparison).items()}
    for trace in chart.traces:
        if look := styles.get(trace["name"]):
            line = trace["line"] | {"dash": look.dash, "width": 2}
            trace.update(line=line, legendgroup=trace["name"])
    marks = _marks(comparison, threshold, lambda m: (1 - m.specificity.value, m.sensitivity.value))
    return plots.Chart(chart.traces + marks, chart.layout | {"height": _HEIGHT})


def precision_curves(comparison: Comparison, threshold: float = 0.5) -> plots.Chart:
    share = comparison.leader.predictions["label"].mean()
    traces, styles = [_reference("Chance", share, share)], run_styles(comparison)
    for name, result in comparison.results.items():
        found, look, text = result.predictions, styles[name], plot_text(name)
        precision, recall, _ = precision_recall_curve(found["label"], found["score"])
        precision[-1] = precision[-2]  # no verdict is positive there, so it has no precision
        kept = np.unique(np.linspace(0, len(recall) - 1, _MOST_POINTS).astype(int))
        # Steps, since a straight line between two points would promise too much.
        line = {"color": look.colour, "dash": look.dash, "shape": "hv"}
        traces.append(
            plots.scatter(
                x=recall[kept],
                y=precision[kept],
                mode="lines",
                name=text,
                legendgroup=text,
                line=line,
            )
        )
    traces += _marks(comparison, threshold, lambda m: m.ppv and (m.sensitivity.value, m.ppv.value))
    return _square(traces, "Recall (sensitivity)", "Precision (PPV)")


def calibration_curves(comparison: Comparison, threshold: float = 0.5) -> plots.Chart:
    checks = {name: calibration(result) for name, result in comparison.results.items()}
    return calibration_figure(checks, run_styles(comparison))


def _reference(name: str, left: float, right: float) -> plots.Trace:
    line = {"color": NEUTRAL, "dash": "dot", "width": 1}
    return plots.scatter(x=[0, 1], y=[left, right], mode="lines", name=name, line=line)


def _square(traces: list[plots.Trace], x: str, y: str) -> plots.Chart:
    return plots.figure(traces, x, y, _HEIGHT, xaxis=_PERCENT, yaxis=_PERCENT)


class Curve(NamedTuple):
    label: str
    figure: Callable[..., plots.Chart]
    reading: str


CURVES = {
    "roc": Curve(
        "ROC",
        roc_curves,
        "Each curve tries every threshold, and its mark stands at the chosen one. Nearer the top "
        "left is better.",
    ),
    "precision": Curve(
        "Precision-recall",
        precision_curves,
        "Precision is the share of positive verdicts that are right, and recall the share of "
        "positive rows that are found. Marks stand at the threshold. Nearer the top right is "
        "better.",
    ),
    "calibration": Curve(
        "Calibration",
        calibration_curves,
        "Rows are grouped by risk, the probability that each model's score is turned into. Each "
        "mark holds about a tenth. On the diagonal the risk is right, whatever the threshold.",
    ),
}
_CURVE = Choice(
    "curve",
    "Curve",
    "Three ways to judge the scores behind the verdicts.",
    options={name: curve.label for name, curve in CURVES.items()},
)


def curves(comparison: Comparison) -> None:
    kind, slider = st.columns(2, gap="medium")
    with kind:
        curve = CURVES[control(_CURVE, "compare.curve", "roc")]
    with slider:
        threshold = _threshold()
    plots.show(curve.figure(comparison, threshold), "curves", f"{curve.label} curves")
    st.caption(
        f"{curve.reading} Scores are pooled over {comparison.leader.measured_on}; the positive "
        f"class is “{md(comparison.leader.table.classes[1])}”. Click a name to hide its curve."
    )

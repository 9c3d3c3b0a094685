"""The metrics block that every method has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.metrics import roc_curve

from dashboard import charts, pins
from dashboard.text import md, plot_text, shorten
from dashboard.views.rows import rows_dialog
from pima_models.evaluation.display import (
    metrics_table,
    provenance,
    show_interval,
    show_seconds,
    show_size,
)
from pima_models.evaluation.metrics import METRICS, Confusion, show_metric
from pima_models.evaluation.result import Result
from pima_models.experiment import Experiment
from pima_models.fuzzy.model import FuzzyModel
from pima_models.palette import NEUTRAL
from pima_models.parameters import Structured


def score_card(result: Result, previous: Result | None = None) -> None:
    test, change = result.test, _change(result, previous)
    interval = f"95% interval: {show_interval('accuracy', test.accuracy)}"
    st.metric(
        f"Accuracy on {result.measured_on}",
        f"{test.accuracy.value:.1%}",
        change,
        delta_description="since the last run" if change else interval,
        help=f"{METRICS['accuracy'][1]} {interval}.",
    )
    st.markdown(
        f"Majority **{result.majority:.1%}** · Training **{result.train.accuracy.value:.1%}**  \n"
        f"AUC **{show_metric('auc', test.auc and test.auc.value)}** · **{show_size(result)}** · "
        f"{show_seconds(result.seconds)}",
        help="Majority: the accuracy of always answering the commoner class. Training: the "
        f"accuracy on the rows that it learnt from. AUC: {METRICS['auc'][1]}",
    )
    if len(result.folds) > 1:
        st.caption(f"The model shown is the first of {len(result.folds)}; the counts sum them all.")
    confusion_matrix(result, "confusion")
    pins.pin_button(result)
    opened, why = st.session_state.get("opened", (None, ""))
    notes = [why if opened == result.experiment else "", _idle_note(result, previous)]
    if isinstance(result.model, FuzzyModel):
        notes += result.model.notices
    for note in filter(None, [*notes, *result.caveats]):
        st.caption(md(note))


def _idle_note(result: Result, previous: Result | None) -> str:
    """Why the control that has just moved changed nothing, if it did not."""
    now = result.experiment
    if previous is None or _unchanged(previous.experiment) != _unchanged(now):
        return ""
    before = previous.experiment.settings
    moved = [p for p in now.entry.parameters if now.settings[p.name] != before[p.name]]
    same = result.size == previous.size and np.allclose(
        result.folds[0].scores, previous.folds[0].scores, rtol=0, atol=1e-9
    )
    if not same or len(moved) != 1 or isinstance(moved[0], Structured):
        return ""
    return f"“{moved[0].label}” left this model's scores as they were. {moved[0].idle}"


def _unchanged(experiment: Experiment) -> Experiment:
    return replace(experiment, parameters={})


def _change(result: Result, previous: Result | None) -> str | None:
    """The change in accuracy, where both runs were scored on the same rows."""
    if previous is None or previous.experiment.table != result.experiment.table:
        return None
    if (previous.experiment.design, len(previous.folds)) != (
        result.experiment.design,
        len(result.folds),
    ):
        return None
    points = round(100 * (result.test.accuracy.value - previous.test.accuracy.value), 1)
    return f"{points:+.1f} points" if points else None


def confusion_matrix(result: Result, key: str, threshold: float = 0.5) -> None:
    """The four counts, as buttons that list their rows."""
    found = result.predictions
    labels, verdicts = found["label"].to_numpy(), found["score"].to_numpy() > threshold
    counts = Confusion.of(labels, verdicts)
    classes = result.table.classes
    names = [md(shorten(name, 18)) for name in classes]
    with st.grid(
        3, wrap=False, min_column_width=60, gap="xxsmall", vertical_alignment="center", key=key
    ):
        st.caption("Click a count")
        for said in (1, 0):
            st.caption(f"Says  \n**{names[said]}**", text_alignment="center")
        for really in (1, 0):
            st.caption(f"Really  \n**{names[really]}**")
            for said in (1, 0):
                mark = ":green[✓]" if said == really else ":red[✗]"
                label = f"**{counts[2 * really + said]:,}** {mark}"
                if st.button(label, key=f"{key} {really}{said}", width="stretch"):
                    cell = found[(labels == really) & (verdicts == said)]
                    rows_dialog(
                        f"Really {md(classes[really])}, and the model says {md(classes[said])}.",
                        result.table,
                        cell["position"].to_numpy(),
                        Score=cell["score"].to_numpy(),
                    )


def all_scores(result: Result) -> None:
    table, curve = st.columns([3, 2], gap="medium")
    with table:
        st.table(metrics_table(result), alt="Every metric")
    with curve:
        charts.show(roc_figure([result]), "roc", "The ROC curve on held-out rows")
    st.caption(md(provenance(result)))
    st.caption(" ".join(f"**{label}:** {meaning}" for label, meaning in METRICS.values()))


def roc_figure(results: Sequence[Result], names: Sequence[str] = ()) -> go.Figure:
    chance = {"color": NEUTRAL, "dash": "dot", "width": 1}
    traces = [go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="Chance", line=chance)]
    for result, name in zip(results, names or [r.experiment.title for r in results], strict=True):
        found = result.predictions
        if found["label"].nunique() == 2:
            alarms, hits, _ = roc_curve(found["label"], found["score"])
            kept = np.unique(np.linspace(0, len(hits) - 1, 400).astype(int))
            line = {"color": result.experiment.entry.colour, "width": 3}
            traces.append(
                go.Scatter(
                    x=alarms[kept], y=hits[kept], mode="lines", name=plot_text(name), line=line
                )
            )
    percent = {"tickformat": ".0%", "range": [-0.01, 1.01]}
    return charts.figure(
        traces, "False alarms (1 − specificity)", "Sensitivity", xaxis=percent, yaxis=percent
    )

"""Accuracy and four-by-four tables."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import charts
from dashboard.text import md
from dashboard.views.glycemic.settings import METHOD, Shown
from pima_models.fuzzy.model import aside_notices
from pima_models.glycemic.folds import Score
from pima_models.glycemic.published import ACCURACIES, CLASSES, GROUPS, KINDS
from pima_models.palette import PAPER

_SHADES = [[0, PAPER], [1, METHOD.colour]]
_TICKS = [name.replace(" a lot", "<br>a lot") for name in CLASSES]


def class_grid(
    cells: np.ndarray, axes: tuple[str, str], key: str, form: str = ",", most: float | None = None
) -> None:
    """Classes by classes, with the diagonal outlined. `axes` name the columns and the rows."""
    grid = go.Heatmap(
        z=cells,
        x=_TICKS,
        y=_TICKS,
        zmin=0,
        zmax=most,
        colorscale=_SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        texttemplate=f"%{{z:{form}}}",
        textfont={"size": 15},
        hoverinfo="skip",
    )
    outlines = [
        {"type": "rect", "x0": i - 0.5, "x1": i + 0.5, "y0": i - 0.5, "y1": i + 0.5}
        | {"line": {"color": METHOD.colour, "width": 2}}
        for i in range(len(CLASSES))
    ]
    ticks = {"tickfont": {"size": 12}, "showgrid": False}
    chart = charts.figure(
        [grid], *axes, 250, xaxis=ticks, yaxis=ticks | {"autorange": "reversed"}, shapes=outlines
    )
    charts.show(chart, key, f"{axes[1]}, by {axes[0].lower()}")


def _confusion(score: Score, key: str) -> None:
    class_grid(score.confusion, ("The system says", "Really"), key)


def _measured_on(shown: Shown, score: Score) -> str:
    if score.on_training_rows:
        return f"its own {score.rows:,} training patients"
    held_out = "held-out " * (shown.kind == "automatic")
    return f"{score.rows:,} {held_out}{shown.patients}"


def score_card(shown: Shown) -> None:
    score, task = shown.score(), shown.arm.task
    for notice in aside_notices(shown.base, **shown.edits):
        st.caption(md(notice))
    st.metric(
        f"Accuracy on {_measured_on(shown, score)}",
        f"{score.accuracy:.1%}",
        delta_description="95% interval: {:.0%} to {:.0%}".format(*score.interval),
    )
    fitted = np.mean(shown.system.infer(task.matrix).verdicts == task.labels)
    training = f" · Training **{fitted:.1%}**" * (shown.kind == "automatic")
    st.markdown(
        f"Majority **{score.majority:.1%}**{training}",
        help="Majority: the accuracy of always answering the group's commonest class. "
        "Training: the accuracy of the system shown, on the patients that it learnt from.",
    )
    if shown.kind == "automatic":
        folds = f"{len(shown.arm.folds)} folds; the system shown uses all."
        st.caption("Edited rules have no held-out score." if score.on_training_rows else folds)
    _confusion(score, "confusion")


def four_systems(shown: Shown) -> None:
    systems = [Shown(shown.study, kind, group) for group in GROUPS for kind in KINDS]
    scores = [each.score() for each in systems]
    lines = {
        each.title: {
            "Accuracy": f"{score.accuracy:.1%}",
            "Measured on": _measured_on(each, score),
            "95% interval": "{:.0%} to {:.0%}".format(*score.interval),
            "Majority": f"{score.majority:.1%}",
            "No rule fires": f"{score.uncovered:,} of {score.rows:,}",
            "Paper, other patients": f"{100 * ACCURACIES[each.kind, each.group]:g}%",
        }
        for each, score in zip(systems, scores, strict=True)
    }
    st.table(pd.DataFrame(lines).T, alt="The four systems' accuracy")
    invented = (
        " The cohort is simulated, so these figures reproduce nothing. The expert rules share its "
        "assumptions, which flatters them."
    )
    st.caption(
        f"Cross-validated in {len(shown.arm.folds)} folds: each patient is tested once, by a "
        "system that learnt from the other folds. Those learn other rules, so a system whose "
        "learnt rules you edit is scored on its training patients, which flatters it. The expert "
        "systems learn nothing, and their rules beyond the paper's two principles are this "
        "project's."
        f"{invented * shown.study.cohort.simulated} Edits chosen by watching a score make that "
        "score optimistic."
    )
    with st.grid(2, min_column_width=280):
        for each, score in zip(systems, scores, strict=True):
            with st.container(gap="xxsmall"):
                st.markdown(f"**{each.title}**: {_measured_on(each, score)}")
                _confusion(score, f"confusion {each.kind} {each.group}")

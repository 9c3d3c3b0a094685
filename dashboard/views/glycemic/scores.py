"""Accuracy and four-by-four tables."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.heat_map import Square, heat_map, ticks
from dashboard.text import md
from dashboard.views.glycemic.settings import METHOD, Shown
from pima_models.fuzzy.model import aside_notices
from pima_models.glycemic.folds import Score
from pima_models.glycemic.published import ACCURACIES, CLASSES, GROUPS, KINDS
from pima_models.rendering.palette import PAPER

_SHADES = [[0, PAPER], [1, METHOD.colour]]
_TICKS = [name.replace(" a lot", "<br>a lot") for name in CLASSES]


def class_grid(
    cells: np.ndarray, axes: tuple[str, str], key: str, form: str = ",", most: float | None = None
) -> None:
    """Classes by classes, with the diagonal outlined. `axes` name the columns and the rows."""
    chart = heat_map(
        [[Square(cell, f"{cell:{form}}", "") for cell in row] for row in cells.tolist()],
        ticks(_TICKS),
        ticks(_TICKS) | {"range": [len(CLASSES) - 0.5, -0.5]},
        {"colorscale": _SHADES, "zmin": 0, "zmax": most},
        framed=[(i, i) for i in range(len(CLASSES))],
        x=axes[0],
        y=axes[1],
        height=250,
    )
    plots.show(chart, key, f"Classes: “{axes[1]}” down, “{axes[0]}” across")


def _confusion(score: Score, key: str) -> None:
    class_grid(score.confusion, ("The system says", "Really"), key)


def _interval(score: Score) -> str:
    return "{:.0%} to {:.0%}".format(*score.interval)


def _measured_on(shown: Shown, score: Score) -> str:
    if score.on_training_rows:
        return f"its own {score.rows:,} training patients"
    held_out = "held-out " if shown.learns else ""
    return f"{score.rows:,} {held_out}{shown.patients}"


def score_card(shown: Shown) -> None:
    score, task = shown.score(), shown.arm.task
    for notice in aside_notices(shown.base, **shown.edits):
        st.caption(md(notice))
    st.metric(
        f"Accuracy on {_measured_on(shown, score)}",
        f"{score.accuracy:.1%}",
        delta_description=f"95% interval: {_interval(score)}",
    )
    fitted = np.mean(shown.system.infer(task.matrix).verdicts == task.labels)
    training = f" · Training **{fitted:.1%}**" if shown.learns else ""
    st.markdown(
        f"Majority **{score.majority:.1%}**{training}",
        help="Majority: the accuracy of always answering the group's commonest class. "
        "Training: the accuracy of the system shown, on the patients that it learnt from.",
    )
    if shown.learns:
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
            "95% interval": _interval(score),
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
    expert = "only their output sets" if shown.study.fitted_outputs else "nothing"
    st.caption(
        f"Cross-validated in {len(shown.arm.folds)} folds: each patient is tested once, by a "
        "system that learnt from the other folds. Those learn other rules, so a system whose "
        "learnt rules you edit is scored on its training patients, which flatters it. The expert "
        f"systems learn {expert}, and their rules beyond the paper's two principles are this "
        "project's."
        f"{invented if shown.study.cohort.simulated else ''} Edits chosen by watching a score make "
        "that score optimistic."
    )
    with st.grid(2, min_column_width=280):
        for each, score in zip(systems, scores, strict=True):
            with st.container(gap="xxsmall"):
                st.markdown(f"**{each.title}**: {_measured_on(each, score)}")
                _confusion(score, f"confusion {each.kind} {each.group}")

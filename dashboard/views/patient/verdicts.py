"""What every model says of one patient, why, and what would change its mind."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import ranking_axis, ranking_height
from dashboard.text import md, plot_text
from dashboard.widgets.model_view import diagram_of
from dashboard.widgets.rows import FILLED_IN, show_steps
from pima_models.core.model import Explanation
from pima_models.evaluation.counterfactual import Span, smallest_flip
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import CLASS_COLOURS, NEUTRAL
from pima_models.rendering.wording import beside, shorten

_BADGES = ("blue", "orange")  # the classes' colours
_MOST_STEPS = 200
_HEIGHT = 300


@dataclass(frozen=True)
class Verdict:
    name: str
    result: Result
    patient: pd.DataFrame
    row: np.ndarray  # as its model takes it
    score: float

    @property
    def label(self) -> int:
        return int(self.score > 0.5)


def verdicts_on(patient: pd.DataFrame, results: Mapping[str, Result]) -> list[Verdict]:
    rows = {name: result.estimator.encode(patient) for name, result in results.items()}
    return [
        Verdict(name, result, patient, rows[name][0], float(result.model.scores(rows[name])[0]))
        for name, result in results.items()
    ]


def tally(verdicts: list[Verdict]) -> None:
    classes, names = verdicts[0].result.table.classes, [verdict.name for verdict in verdicts]
    traces = []
    for label, name in enumerate(classes):
        scores = {at: v.score for at, v in enumerate(verdicts) if v.label == label}
        traces.append(
            plots.bar(
                x=[score - 0.5 for score in scores.values()],
                y=list(scores),
                base=0.5,
                width=0.8,
                orientation="h",
                text=[beside(score, 0.5) for score in scores.values()],
                textposition="outside",
                cliponaxis=False,
                marker={"color": CLASS_COLOURS[label]},
                name=f"{len(scores)} say {plot_text(shorten(name))}",
                hoverinfo="skip",
            )
        )
    border = {"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1}
    chart = plots.figure(
        traces,
        f"Score: above 0.5 says {shorten(classes[1])}",
        height=ranking_height(names),
        xaxis={"range": [-0.2, 1.2], "tickvals": [0, 0.25, 0.5, 0.75, 1], "zeroline": False},
        yaxis=ranking_axis(names),
        barmode="overlay",
        showlegend=True,
        shapes=[border | {"line": {"color": NEUTRAL}}],
    )
    plots.show(chart, "verdicts", "Each model's score for this patient")


def explanations(verdicts: list[Verdict], spans: list[Span]) -> None:
    for verdict in verdicts:
        result, explanation = verdict.result, verdict.result.estimator.explain(verdict.patient)
        says = f":{_BADGES[verdict.label]}-badge[{md(result.table.classes[verdict.label])}]"
        words, working = st.container(border=True).columns([1, 2.6])
        words.markdown(
            f"**{md(verdict.name)}** {says}\n\n{md(explanation.summary)}\n\n"
            f":material/swap_horiz: {_flip_sentence(verdict, spans)}"
        )
        risk = result.estimator.risk_of_encoded(verdict.row[None])[0]
        words.caption(
            f"Its risk of {md(result.table.classes[1])} here is **{risk:.0%}**. On "
            f"{result.measured_on} it has {result.test.show('sensitivity')} sensitivity and "
            f"{result.test.show('specificity')} specificity. Aim: {result.aim}."
        )
        with working:
            _working(verdict, explanation)


def _working(verdict: Verdict, explanation: Explanation) -> None:
    model, steps = verdict.result.model, explanation.steps
    if diagram := diagram_of(model, verdict.row):
        plots.show_diagram(diagram, f"{verdict.name}, with this patient's path lit", _HEIGHT)
    elif len(steps):
        key = f"steps {verdict.result.experiment.method}"
        show_steps(steps.head(_MOST_STEPS), explanation.digits, key, height=_HEIGHT)


def _flip_sentence(verdict: Verdict, spans: list[Span]) -> str:
    schema = verdict.result.model.schema
    flip = smallest_flip(verdict.result.model, verdict.row, spans)
    if flip is None:
        return "No change of one input, within the training range, flips it."
    column, other = schema.columns[flip.position], schema.classes[1 - verdict.label]
    new, old = column.show(flip.value), column.show(verdict.row[flip.position])
    if pd.isna(verdict.patient.iat[0, flip.position]) and verdict.result.estimator.imputes:
        old += f" {FILLED_IN}"
    return f"With **{md(column.name)} {md(new)}** instead of {md(old)}, it says {md(other)}."

"""The two classroom demonstrations, run live."""

from functools import partial

import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import shared_run, training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.text import md, plot_text
from dashboard.widgets.controls import control
from pima_models.core.parameters import Integer
from pima_models.evaluation.experiment import SEED
from pima_models.evaluation.parallel import run_all
from pima_models.evaluation.result import Result
from pima_models.learning.sampling import sample_rows
from pima_models.methods import METHODS
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.wording import shorten
from pima_models.studies.demonstrations import leak_experiments, luck_experiment
from pima_models.studies.papers.findings import CLASSROOM, PaperCheck
from pima_models.tables.table import Table

_SPLITS = Integer("splits", "Splits", "How many times to shuffle.", low=10, high=1000, log=True)


def leak_panel(table: Table, check: PaperCheck) -> None:
    st.markdown(
        "A common mistake: fill each gap with the median of its row's **own class**, and only then "
        "split the rows. The filled value now gives the answer away, even in a test row."
    )
    gaps = table.frame.select_dtypes("number").isna().sum()
    if not gaps.any():
        st.info("This table has no missing numbers to leak through. Choose the Pima stand-in.")
        return
    experiments = leak_experiments(table)
    quick = experiments[0].estimate_seconds() < QUICK_SECONDS
    work = partial(run_all, experiments, list, runner=shared_run)
    state = track("leak", experiments, work, auto=quick, verb="Run it")
    if state.fresh and len(state.value) == 2:
        honest, leaked = (result.test.accuracy.value for result in state.value)
        scores, picture = st.columns([1, 2], gap="medium")
        scores.metric("Medians of the training rows", f"{honest:.1%}")
        gain = f"{100 * (leaked - honest):+.1f} points"
        scores.metric(
            "Medians of each row's class",
            f"{leaked:.1%}",
            gain,
            "off",
            delta_description="that no new patient gets",
        )
        scores.caption(_measured("A random forest", state.value[0]))
        with picture:
            chart = _filled_figure(experiments[1].table, str(gaps.idxmax()))
            plots.show(chart, "leak", "After the leak, each class has a spike at its own median")
    _on_the_original(check, 0)


def _filled_figure(table: Table, column: str) -> plots.Chart:
    rows = sample_rows(table.labels, 5000)
    values, labels = table.frame[column].to_numpy()[rows], table.labels[rows]
    traces = [
        plots.histogram(
            x=values[labels == label],
            nbinsx=80,
            name=plot_text(shorten(name)),
            marker={"color": CLASS_COLOURS[label]},
        )
        for label, name in enumerate(table.classes)
    ]
    return plots.figure(traces, f"{column}, after the leak", "Rows", barmode="stack")


def luck_panel(table: Table, check: PaperCheck) -> None:
    st.markdown(
        "One method, one table, and nothing changed but **which fifth of the rows** is held out. "
        "A paper that reports a single split reports one draw from this heap."
    )
    with st.container(horizontal=True):
        splits, seed = control(_SPLITS, "papers.splits", 200), control(SEED, "seed", 0)
    experiment = luck_experiment(table, splits, seed)
    quick = experiment.estimate_seconds() < 3 * QUICK_SECONDS
    state = track("luck", experiment, training(experiment), auto=quick, verb="Run it", live=_heap)
    if state.fresh:
        _heap(state.value)
    _on_the_original(check, 1)


def _heap(result: Result) -> None:
    scores = result.fold_scores()
    mean = result.test.accuracy.value
    st.markdown(f"From **{min(scores):.1%}** to **{max(scores):.1%}**, with a mean of {mean:.1%}.")
    rows = len(result.folds[0].test)
    bins = {"start": -0.5 / rows, "size": (1 + rows // 300) / rows}
    heap = plots.histogram(x=scores, xbins=bins, marker={"color": METHODS["logistic"].colour})
    chart = plots.figure(
        [heap], "Held-out accuracy", "Splits", 260, xaxis={"tickformat": "~%"}, bargap=0.1
    )
    chart = chart.with_upright(result.majority, "Majority")
    plots.show(chart, "luck", "The spread of accuracy over random splits")
    st.caption(_measured("Logistic regression", result))


def _measured(model: str, result: Result) -> str:
    return (
        f"{model} on {md(result.table.title)}, measured on {result.measured_on}. The majority "
        f"scores {result.majority:.1%}."
    )


def _on_the_original(check: PaperCheck, place: int) -> None:
    for fact in [fact for fact in check.facts if fact.paper == CLASSROOM][place : place + 1]:
        st.markdown(f"{md(fact.text)} :small[{check.source}]")

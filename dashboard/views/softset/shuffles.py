"""The paper's experiment: accuracy and time of its three classifiers over repeated shuffles."""

from functools import partial

import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import shared_run
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.text import md, plot_text
from dashboard.widgets.controls import control
from pima_models.core.parameters import Integer
from pima_models.evaluation.result import Result
from pima_models.softset.entry import PROTOCOL
from pima_models.studies.shuffles import TIMED_RUNS, Shuffled, paper_experiments, run_shuffles

_SHUFFLES = Integer(
    "shuffles", "Shuffles", "How often to shuffle and split.", low=2, high=1000, log=True
)


def shuffles_panel(result: Result) -> None:
    with st.container(width=320):
        repeats = control(_SHUFFLES, "softset.shuffles", PROTOCOL.repeats)
    experiments = paper_experiments(result.experiment, repeats)
    quick = sum(each.estimate_seconds() for each in experiments) < QUICK_SECONDS
    work = partial(run_shuffles, experiments, runner=shared_run)
    state = track("shuffles", experiments, work, auto=quick, verb="Shuffle")
    if not (state.fresh and state.value):
        return
    runs: list[Shuffled] = state.value
    accuracy, time = st.columns([3, 2], gap="medium")
    with accuracy:
        plots.show(_accuracy_figure(runs), "shuffled", "Each classifier's accuracy by shuffle")
    with time:
        plots.show(_time_figure(runs), "timed", "Each classifier's time for one shuffle")
    first = runs[0].result
    st.caption(
        f"As in the paper, the {len(first.table.labels):,} complete rows of "
        f"{md(first.table.title)} are shuffled and split 70/30, {len(first.folds):,} times. A dot "
        "is one shuffle, and the figures are mean ± standard deviation. The dotted line is always "
        f"answering the majority ({first.majority:.1%}). Times are of our code on this computer: "
        f"the mean of {TIMED_RUNS} runs, as in the paper, or of as many as fit in a second."
    )


def _accuracy_figure(runs: list[Shuffled]) -> plots.Chart:
    traces = []
    for run in runs:
        experiment, found = run.result.experiment, run.result.fold_scores()
        name = (
            f"{plot_text(experiment.title)}<br><b>{found.mean():.1%} ± {100 * found.std():.1f}</b>"
        )
        traces.append(
            plots.box(
                x=found,
                name=name,
                marker={"color": experiment.entry.colour, "size": 4},
                boxpoints="all",
                pointpos=0,
                hoverinfo="x",
            )
        )
    chart = plots.figure(
        traces,
        "Accuracy on held-out rows",
        height=380,
        xaxis={"tickformat": "~%"},
        yaxis={"autorange": "reversed"},
        showlegend=False,
    )
    return chart.with_upright(runs[0].result.majority, dash="dot")


def _time_figure(runs: list[Shuffled]) -> plots.Chart:
    experiments = [run.result.experiment for run in runs]
    bars = plots.bar(
        x=[1e3 * run.seconds for run in runs],
        y=[plot_text(each.title).replace(" (", "<br>(") for each in experiments],
        orientation="h",
        marker={"color": [each.entry.colour for each in experiments]},
        texttemplate="%{x:.1f}",
        hoverinfo="skip",
    )
    return plots.figure(
        [bars], "Time to train and classify (ms)", height=380, yaxis={"autorange": "reversed"}
    )

"""The parts of the Home page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import navigation
from dashboard.charts import plots
from dashboard.charts.ranking import leaderboard_figure
from dashboard.jobs.running import shared_run
from dashboard.jobs.tracking import track
from dashboard.state import settings
from dashboard.text import md
from dashboard.widgets.settings import metric_control
from pima_models.core.progress import Progress
from pima_models.evaluation.comparison import Comparison, compare
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.methods import METHODS
from pima_models.tables.table import Table

_PICTURES = Path(__file__).parents[1] / "pictures"
_MOST_UNASKED_CELLS = {"tuned": 150_000, "paper": 20_000}


def method_cards() -> None:
    with st.grid(4, min_column_width=150, gap="xsmall") as grid:
        for name, entry in navigation.SECTIONS["Methods"].items():
            with grid.container(
                border=True, height="stretch", gap="xxsmall", key=f"method-card-{name}"
            ):
                st.image(_PICTURES / f"{name}.svg", width="stretch", alt="")
                st.page_link(navigation.page(name), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.blurb)


def live_leaderboard(table: Table) -> None:
    """The tuned presets first, since the papers' take longer."""
    design = {"protocol": "cv", **settings.chosen_aim()}
    methods = [name for name, method in METHODS.items() if method.page]
    tuned = tuple(Experiment(table, name, **design) for name in [*methods, "logistic"])
    papers = tuple(Experiment(table, name, "paper", **design) for name in methods)
    auto, verb = table.frame.size <= _MOST_UNASKED_CELLS["tuned"], "Rank the methods on this table"
    state = track("home", tuned, partial(_rank, tuned), auto=auto, verb=verb, live=_show_ranking)
    if not state.fresh:
        return
    chart = st.container()
    auto, verb = table.frame.size <= _MOST_UNASKED_CELLS["paper"], "Add the paper presets"
    published = track("rings", papers, partial(_rank, papers), auto=auto, verb=verb, aside=True)
    beside = list(published.value.results.values()) if published.fresh else []
    with chart:
        _show_ranking(state.value, beside)
    if state.value.results:
        rings = " The rings are the paper presets." if beside else ""
        if beside and beside[0].aim != state.value.leader.aim:
            rings += f" They aim at {beside[0].aim}."
        st.caption(
            f"Tuned presets, trained here on {md(table.title)} and scored by 10-fold "
            f"cross-validation. {md(state.value.leader.aim_sentence)}{rings}"
        )
        metric_control()


def _rank(experiments: Sequence[Experiment], progress: Progress[Any]) -> Comparison:
    return compare(experiments, progress, runner=shared_run)


def _show_ranking(comparison: Comparison, papers: Sequence[Result] = ()) -> None:
    if comparison.results:
        chart = leaderboard_figure(comparison.by(settings.chosen_metric()), papers)
        plots.show(chart, "leaderboard", "Each method's score")
    elif comparison.failures:
        st.info(md(next(iter(comparison.failures.values()))))

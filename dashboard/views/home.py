"""The parts of the Home page."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import navigation
from dashboard.charts import plots
from dashboard.charts.ranking import leaderboard_figure
from dashboard.jobs import precompiling
from dashboard.jobs.tracking import shared_run, track
from dashboard.text import md
from dashboard.views.lessons import LESSONS, lesson_link
from pima_models.core.progress import Progress
from pima_models.evaluation.comparison import Comparison, compare
from pima_models.evaluation.experiment import Experiment
from pima_models.methods import METHODS
from pima_models.tables.table import Table

_PICTURES = Path(__file__).parents[1] / "pictures"
_MOST_UNASKED_CELLS = 50_000


def method_cards() -> None:
    with st.grid(4, min_column_width=150, gap="xsmall") as grid:
        for name, entry in navigation.SECTIONS["Methods"].items():
            with grid.container(
                border=True, height="stretch", gap="xxsmall", key=f"method-card-{name}"
            ):
                st.image(_PICTURES / f"{name}.svg", width="stretch", alt="")
                st.page_link(navigation.page(name), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.blurb)


def lesson_cards() -> None:
    with st.grid(3, min_column_width=280) as grid:
        for number, (name, lesson) in enumerate(LESSONS.items(), 1):
            with grid.container(border=True, height="stretch", gap="xsmall"):
                st.markdown(f"**{number}\\. {lesson.question}**")
                st.caption(lesson.look_for)
                start_lesson(name, f"Start lesson {number}")


def start_lesson(name: str, label: str) -> None:
    page, settings = navigation.page(LESSONS[name].page), lesson_link(name)
    st.page_link(page, label=label, icon=":material/arrow_forward:", query_params=settings)


def live_leaderboard(table: Table) -> None:
    state = track(
        "home",
        ("leaderboard", table),
        partial(_rank, table),
        auto=table.frame.size <= _MOST_UNASKED_CELLS,
        verb="Rank the methods on this table",
        live=_show_ranking,
    )
    if state.fresh:
        _show_ranking(state.value)
        st.caption(
            f"Tuned presets, trained here on {md(table.title)} and scored by 10-fold "
            "cross-validation."
        )


def _rank(table: Table, progress: Progress[Any]) -> Comparison | None:
    if not precompiling.wait(lambda: progress(0, lambda: None)):
        return None
    names = [*(name for name, method in METHODS.items() if method.page), "logistic"]
    return compare(
        [Experiment(table, name, protocol="cv") for name in names], progress, runner=shared_run
    )


def _show_ranking(comparison: Comparison) -> None:
    if comparison.results:
        plots.show(leaderboard_figure(comparison), "leaderboard", "Each method's accuracy")
    elif comparison.failures:
        st.info(md(next(iter(comparison.failures.values()))))

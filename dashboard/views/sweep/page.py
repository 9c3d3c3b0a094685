"""The Sweep page."""

from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import placed
from dashboard.jobs.tracking import QUICK_SECONDS, mark_stale, redraw_pause, track, tracked
from dashboard.state import columns, link, settings, tables
from dashboard.text import md, message, mistakes_shown
from dashboard.views.sweep.controls import choose_plan
from dashboard.views.sweep.exports import take_away
from dashboard.views.sweep.figures import (
    MEASURES,
    by_seed,
    curve_figure,
    curve_places,
    finding,
    heat_figures,
)
from dashboard.views.sweep.honest import honest_scores
from dashboard.widgets.controls import control
from dashboard.widgets.heading import heading
from pima_models.core.parameters import Choice
from pima_models.evaluation.display import show_seconds
from pima_models.evaluation.metrics import metric_words, show_metric
from pima_models.evaluation.runner import check_work
from pima_models.evaluation.sweep import Cell, Sweep, sweep

_MEASURE = Choice(
    "measure",
    "Show",
    "The star stays on the best setting by “Judge by”, so you can see what that one costs.",
    options={"judged": "What it is judged by"} | {name: m.label for name, m in MEASURES.items()},
)
_MOST_REASONS = 5


def sweep_page() -> None:
    table = tables.current()
    with st.sidebar:
        plan = choose_plan(table)
    summary = "Where training rows score far above held-out rows, the model is overfitting."
    heading("Sweep", f"One method, retrained across a range of settings. {summary}", table)

    state, accepted = tracked("sweep"), False
    running: Sweep | None = None
    drawn_at = 0.0

    def live(so_far: Sweep) -> None:
        nonlocal running, drawn_at
        # A chart is blank for a moment whenever its data change.
        if running is None or monotonic() > drawn_at + redraw_pause():
            running, drawn_at = so_far, monotonic()
        _draw(*_as_asked(running), "live")

    with st.container(key="status"), mistakes_shown():
        for sentence in plan.warnings:
            st.warning(md(sentence))
        seconds = plan.estimate_seconds()
        check_work(seconds)
        auto = state.value is None or seconds < QUICK_SECONDS
        verb = f"Run {len(plan.settings) * plan.seeds:,} times (about {show_seconds(seconds)})"
        earlier = state.so_far(plan)
        work = placed(partial(sweep, plan, earlier=earlier), method=plan.experiment.method)
        track("sweep", plan, work, auto=auto, verb="Run the rest" if earlier else verb, live=live)
        accepted = True
    if running or state.value is None:
        return
    mark_stale(not (accepted and state.fresh), ["swept"])
    with st.container(key="swept"):
        _show(*_as_asked(state.value))


def _as_asked(found: Sweep) -> tuple[Sweep, str]:
    """The sweep under the visitor's metric, and the measure to draw."""
    found = replace(found, chosen_metric=settings.chosen_metric())
    measure = link.read(_MEASURE, "sweep.measure", "judged")
    return found, found.metric if measure == "judged" else measure


def _show(found: Sweep, measure: str) -> None:
    best = found.best()
    if best := best if best and best.score(measure) else None:
        if clicked := _draw(found, measure, "sweep", on_select="rerun", selection_mode="points"):
            _open(found, clicked)
        st.markdown(md(finding(found, best)))
        _controls(found, best)
        band = (
            " Shading runs from the lowest seed to the highest."
            if len(found.plan.axes) == 1
            else ""
        )
        click = "Click a setting to open it on the method's page, with the first seed."
        st.caption(f"{md(found.provenance)}{band} {click}")
        varied = [found.plan.experiment.entry.parameter(axis.name) for axis in found.plan.axes]
        st.caption(" ".join(f"**{parameter.label}:** {parameter.help}" for parameter in varied))
    elif found.best("accuracy"):
        st.info("That metric is undefined here, since no split holds out rows of both classes.")
        control(_MEASURE, "sweep.measure", "judged")
    _show_gaps(found)
    if best:
        with st.expander("An honest score for the winner"):
            honest = honest_scores(found, best)
        with st.expander("Table and take away"):
            take_away(found, best, measure, honest)


def _draw(found: Sweep, measure: str, key: str, **options: Any) -> Cell | None:
    """Draw the chart, and give the cell that was clicked, if `options` allow clicks."""
    plan, label = found.plan, MEASURES[measure].label
    if len(plan.axes) == 1:
        event = plots.show(curve_figure(found, measure), key, f"{label} at each setting", **options)
        points = event.selection.points if options else []
        cells = dict(zip(curve_places(plan), found.cells, strict=True))
        return cells.get(points[0]["x"]) if points else None

    figures, clicked = heat_figures(found, measure), None
    units = {"auc": "AUC", "size": plan.experiment.entry.size_unit}
    unit = units.get(measure, f"{label.lower()} (%)")
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        with column:
            st.markdown(f"**{name}**: {unit}")
            event = plots.show(figure, f"{key} {name}", f"{name} at each setting", **options)
        for point in event.selection.points if options else []:
            clicked = found.cells[point["x"] * len(plan.axes[1].values) + point["y"]]
    return clicked


def _controls(found: Sweep, best: Cell) -> None:
    """The measure, and the way to open a setting without a mouse."""
    cells = {found.plan.named(cell.values): cell for cell in found.cells if cell.trials}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=260):
            control(_MEASURE, "sweep.measure", "judged")
        name = st.selectbox("Setting", cells, list(cells.values()).index(best))
        if st.button("Open on its page", icon=":material/arrow_forward:"):
            _open(found, cells[name])
    seed, scores = found.plan.experiment.seed, by_seed(cells[name], found.metric)
    st.caption(f"Its {metric_words(found.metric)} with {scores}. It opens with seed {seed}.")


def _open(found: Sweep, cell: Cell) -> None:
    """The axes are written into the link, or the opened setting could change their defaults."""
    if cell.trials[1:]:
        metric = found.metric
        note = (
            f"Opened with seed {cell.experiment.seed}. The sweep's {metric_words(metric)} of "
            f"{show_metric(metric, cell.mean(metric))} is the mean of {by_seed(cell, metric)}."
        )
        st.session_state.opened = cell.experiment, note
    link.update(
        {f"sweep.{letter}": a.name for letter, a in zip("xy", found.plan.axes, strict=False)}
    )
    if not cell.experiment.entry.page:  # a baseline opens beside its usual settings
        columns.open_beside([cell.experiment, replace(cell.experiment, parameters={})])
    settings.open_experiment(cell.experiment)


def _show_gaps(found: Sweep) -> None:
    gaps: dict[str, list[Cell]] = {}
    for cell in found.cells:
        if cell.reason:
            gaps.setdefault(cell.reason, []).append(cell)
    lines = [
        f"- **{md(found.plan.named(first.values))}**"
        f"{f' and {len(rest)} more' if rest else ''}. {message(reason)}"
        for reason, (first, *rest) in list(gaps.items())[:_MOST_REASONS]
    ]
    if lines:
        count = sum(map(len, gaps.values()))
        st.warning("\n".join(lines), title=f"{count} of {len(found.cells)} settings cannot run")

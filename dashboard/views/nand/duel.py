"""The GA beside EBBM, on equal budgets over several seeds."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from plotly.colors import hex_to_rgb

from dashboard.charts import plots
from dashboard.jobs.running import placed
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import settings
from dashboard.text import md
from dashboard.views.nand.evolution import along, generation_axis
from dashboard.widgets.controls import control
from pima_models.evaluation.display import show_seconds
from pima_models.evaluation.metrics import METRICS, metric_words
from pima_models.evaluation.result import Result
from pima_models.evaluation.sweep import SEEDS
from pima_models.methods import METHODS
from pima_models.rendering.palette import NEUTRAL
from pima_models.studies.duel import OPTIMISERS, Duel, Pairing, duel

_COLOURS = {name: METHODS[method].colour for method, name in OPTIMISERS.items()}
_SEEDS = replace(SEEDS, help="Each seed splits the rows anew, the same way for all optimisers.")


def duel_panel(result: Result) -> None:
    shown = result.experiment
    budget, preset = shown.settings, shown.preset
    meaning, slider = st.columns([3, 1], gap="medium")
    meaning.markdown(
        f"Each optimiser gets **{budget['population']:,} individuals for "
        f"{budget['generations']:,} generations**, with the same rows, bins and gates. Rates "
        f"and ranges are the {preset} preset's, with any changes that you made to it."
    )
    with slider:
        seeds = control(_SEEDS, "nand.seeds", 8)
    own = {
        name: settings.changes_of(method) if settings.preset_of(method) == preset else {}
        for name, method in METHODS.items()
        if name in OPTIMISERS
    }
    pairing = Pairing.of(shown, own, seeds)
    quick = pairing.estimate_seconds() < QUICK_SECONDS
    work = placed(partial(duel, pairing))
    state = track("nand duel", pairing, work, auto=quick, verb="Run all three", live=_show)
    if state.fresh:
        _show(state.value)


def _show(found: Duel) -> None:
    st.markdown(md(found.finding))
    climbs, scores = st.columns(2, gap="medium")
    with climbs:
        plots.show(_climb_figure(found), "duel climb", "The training score as the searches go on")
        st.caption("The line is the mean over the seeds, and the band runs from worst to best.")
    with scores:
        plots.show(_seed_figure(found), "duel seeds", "The held-out score with each seed")
        st.caption("With each seed, all are scored on the same held-out rows.")
    lines = {
        name: {
            f"{METRICS[found.metric][0]} on {result.measured_on}": result.test.show(found.metric),
            "On training rows": result.train.show(found.metric),
            "Gates": f"{result.size:.1f}",
            "Time for one search": show_seconds(result.seconds / len(result.folds)),
        }
        for name, result in found.pooled.items()
    }
    st.table(pd.DataFrame(lines).T, alt="Each optimiser's means over the seeds")


def _climb_figure(found: Duel) -> plots.Chart:
    traces = []
    for name, dash in zip(found.pooled, ("solid", "dash", "dot"), strict=True):
        generations, accuracies = found.climb(name)
        colour = _COLOURS[name]
        curve = partial(plots.scatter, x=along(generations), mode="lines", name=name)
        edge = partial(curve, line={"shape": "hv", "width": 0}, showlegend=False, hoverinfo="skip")
        pen = {"shape": "hv", "color": colour, "dash": dash}
        shade = "rgba({}, {}, {}, 0.2)".format(*hex_to_rgb(colour))
        traces += [
            edge(y=accuracies.min(axis=0)),
            edge(y=accuracies.max(axis=0), fill="tonexty", fillcolor=shade),
            curve(y=accuracies.mean(axis=0), line=pen, hoverinfo="y+name"),
        ]
    return plots.figure(
        traces,
        "Generation",
        f"{found.first.curve_name} in training",
        280,
        xaxis=generation_axis(generations[-1]),
        yaxis={"tickformat": ".1%"},
    )


def _seed_figure(found: Duel) -> plots.Chart:
    marks = []
    for (name, result), symbol in zip(
        found.pooled.items(), ("circle", "x-thin", "line-ew"), strict=True
    ):
        colour = _COLOURS[name]
        look = {
            "color": colour,
            "symbol": symbol,
            "size": 11,
            "line": {"color": colour, "width": 3},
        }
        seeds = [str(bout.result.experiment.seed) for bout in found.bouts[name]]
        scores = result.fold_scores(found.metric)
        marks.append(plots.scatter(x=seeds, y=scores, name=name, mode="markers", marker=look))
    majority = plots.scatter(
        x=seeds,
        y=[bout.result.blind_score(found.metric) for bout in found.bouts[name]],
        name="Always the majority",
        line={"color": NEUTRAL, "dash": "dot"},
    )
    return plots.figure(
        [*marks, majority],
        "Seed",
        f"Held-out {metric_words(found.metric)}",
        280,
        xaxis={"type": "category"},
        yaxis={"tickformat": ".1%"},
    )

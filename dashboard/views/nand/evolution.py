"""The search replayed: the best circuit at each generation, beside its curves."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.curves import curve_figure
from dashboard.jobs.running import training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.views.nand.circuit import show_circuit
from dashboard.views.training import replay
from pima_models.evaluation.result import Result
from pima_models.learning.bins import membership
from pima_models.nand.kernels.fitness import ceiling
from pima_models.rendering.palette import LIT, POSITIVE
from pima_models.rendering.wording import counted
from pima_models.studies.duel import at_random

_START = 0.5  # where generation 0 stands on a logarithmic axis


def evolution_panel(result: Result) -> None:
    generation, circuit = replay(result)
    picture, curves = st.columns([3, 2], gap="medium")
    with picture:
        gates = counted(circuit.size, "gate")
        st.markdown(f"**The best by generation {generation:,}** has {gates}.")
        show_circuit(circuit.diagram(), "The best circuit at that generation")
    with curves:
        steps = result.curve["step"]
        chart = curve_figure(result, 340, along(generation))
        for trace in chart.traces:
            trace["x"] = along(steps)
        chart.traces.extend(_yardsticks(result))
        for trace in chart.traces:
            trace.update(line=trace["line"] | {"shape": "hv"}, hovertemplate="%{y:.1%}")
        chart.layout["xaxis"] |= generation_axis(steps.max())
        plots.show(chart, "curve", "Training and held-out scores as the search went on")
        st.caption(
            "Each step is a fitter circuit: nearer its aim, or with fewer gates. The search "
            "never sees the held-out rows, so their curve can fall. No rule on these bins can pass "
            "the ceiling on the training rows."
        )


def _yardsticks(result: Result) -> list[plots.Trace]:
    """The ceiling, and random search with the same budget, both on the training rows."""
    rows = result.training_rows
    top = ceiling(membership(result.model.inputs, rows.matrix), rows.labels, rows.weights)
    ends, dotted = along([0, result.curve["step"].max()]), {"color": LIT, "dash": "dot"}
    lines = [plots.scatter(x=ends, y=[top, top], name="Ceiling", mode="lines", line=dotted)]
    blind = at_random(result.experiment)
    if blind != result.experiment:
        quick, work = blind.estimate_seconds() < QUICK_SECONDS, training(blind)
        state = track("at random", blind, work, auto=quick, verb="Add random search", aside=True)
        if state.fresh:
            x, y = along(state.value.curve["step"]), state.value.curve["train"]
            pen = {"color": POSITIVE, "dash": "dash"}
            lines.append(
                plots.scatter(x=x, y=y, name="Random, in training", mode="lines", line=pen)
            )
    return lines


def along(generations: Any) -> Any:
    """Their places on a `generation_axis`."""
    return np.maximum(generations, _START)


def generation_axis(last: int) -> dict[str, Any]:
    """Logarithmic, since a search changes most at its start."""
    ticks = np.array([0, *10 ** np.arange(len(str(last)))])
    return {"type": "log", "tickvals": along(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}

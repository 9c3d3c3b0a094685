"""The search replayed: the best circuit at each generation, beside its curves."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.curves import curve_figure
from dashboard.views.nand.circuit import show_circuit
from dashboard.views.training import replay
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import counted

_START = 0.5  # where generation 0 stands on a logarithmic axis


def evolution_panel(result: Result) -> None:
    generation, circuit = replay(result)
    picture, curves = st.columns([3, 2], gap="medium")
    with picture:
        gates = counted(circuit.size, "gate")
        st.markdown(f"**The best by generation {generation:,}** has {gates}.")
        show_circuit(circuit, "The best circuit at that generation")
    with curves:
        steps = result.curve["step"]
        chart = curve_figure(result, 340, along(generation))
        chart.update_traces(x=along(steps), line_shape="hv", hovertemplate="%{y:.1%}")
        chart.update_xaxes(generation_axis(steps.max()))
        plots.show(chart, "curve", "Training and held-out scores as the search went on")
        st.caption(
            "Each step is a fitter circuit: nearer its aim, or with fewer gates. The search "
            "never sees the held-out rows, so their curve can fall."
        )


def along(generations: Any) -> Any:
    """Their places on a `generation_axis`."""
    return np.maximum(generations, _START)


def generation_axis(last: int) -> dict[str, Any]:
    """Logarithmic, since a search changes most at its start."""
    ticks = np.array([0, *10 ** np.arange(len(str(last)))])
    return {"type": "log", "tickvals": along(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}

"""The front of error against size, where a click chooses the equation."""

import plotly.graph_objects as go
import streamlit as st

from dashboard.charts import plots
from dashboard.state import settings
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import INK, LIT


def front_panel(result: Result) -> None:
    if not result.estimator.details_:
        st.caption("No equation did better than a constant on the training rows.")
        return
    # A new result gets a new chart, or the last click would stay selected on it.
    key = f"front {hash(result.experiment)}"

    def choose() -> None:
        for point in st.session_state[key].selection.points:
            settings.set_parameters("gp", chosen_size=int(point["x"]))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "**The Pareto front:** the best equation of each size, in training. Click one.",
            width="stretch",
            help="Each of these has a lower training error than every smaller equation that the "
            "search met. Trying many and keeping the best held-out score flatters that score.",
        )
        if result.experiment.settings["chosen_size"]:
            st.button(
                "Back to the fittest",
                type="tertiary",
                icon=":material/undo:",
                on_click=lambda: settings.set_parameters("gp", chosen_size=0),
            )
    alt = "Training error against size, for the equations on the front"
    plots.show(_front_figure(result), key, alt, on_select=choose, selection_mode="points")


def _front_figure(result: Result) -> go.Figure:
    colour = result.experiment.entry.colour
    front = [equation.record for equation in result.estimator.details_]
    shown = [record.size == result.model.size for record in front]
    points = go.Scatter(
        x=[record.size for record in front],
        y=[record.error for record in front],
        mode="lines+markers",
        line={"color": colour, "shape": "hv", "width": 1},
        marker={
            "color": [LIT if is_shown else colour for is_shown in shown],
            "size": [16 if is_shown else 10 for is_shown in shown],
            "line": {"color": INK, "width": 1},
            "opacity": 1,
        },
        unselected={"marker": {"opacity": 1}},
        hovertemplate="%{x} nodes, error %{y:.4f}<extra></extra>",
    )
    label = {"x": result.model.size, "y": result.model.record.error, "text": "Shown", "yshift": 18}
    return plots.figure(
        [points],
        "Size (nodes)",
        "RMS error",
        170,
        annotations=[label | {"showarrow": False, "xanchor": "left"}],
        dragmode=False,
        margin={"l": 64, "r": 8, "t": 8, "b": 0},
    )

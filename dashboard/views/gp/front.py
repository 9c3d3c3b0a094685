"""The front of error against size, where a click chooses the equation."""

import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.state import settings
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import INK, LIT
from pima_models.rendering.wording import counted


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


def front_table(result: Result) -> None:
    """The same choice without a mouse."""
    front = [equation.record for equation in result.estimator.details_]
    if not front:
        st.info("There is no front: the equation is your own, or a constant.")
        return

    def choose(_: str, place: int) -> None:
        settings.set_parameters("gp", chosen_size=front[place].size)

    st.caption("The best equation of each size, with its error on the training rows.")
    table = pd.DataFrame(
        {
            "Size": [counted(record.size, "node") for record in front],
            "RMS error": [f"{record.error:.4f}" for record in front],
            "Show": ["Shown" if record.size == result.model.size else "Show" for record in front],
        }
    )
    with st.container(width=360):
        wrapping_table(table, "sizes", None, ["Show"], choose, alt="The front", named_by="Size")


def _front_figure(result: Result) -> plots.Chart:
    colour = result.experiment.entry.colour
    front = [equation.record for equation in result.estimator.details_]
    shown = [record.size == result.model.size for record in front]
    points = plots.scatter(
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

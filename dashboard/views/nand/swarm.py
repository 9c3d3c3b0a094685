"""The population gathering around its fittest, and the states that a swarm passes through."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from plotly.colors import make_colorscale

from dashboard.charts import plots
from dashboard.state import link
from dashboard.views.nand.evolution import generation_axis
from pima_models.evaluation.result import Result
from pima_models.nand.entry import OPTIMISER
from pima_models.nand.kernels.bait_ball import ALONE, REPULSION
from pima_models.nand.scenes import GOLDEN_ANGLE, ZONES
from pima_models.nand.search import Scene, Trace
from pima_models.rendering.palette import INK, LIT, NEUTRAL, PAPER

_MOST_DRAWN = 200


def swarm_panel(result: Result) -> None:
    trace = result.estimator.details_
    picture, side = st.columns(2, gap="medium")
    with picture:
        chart = _gathering_figure(trace, result.experiment.entry.colour)
        key = f"swarm {hash(result.experiment)}"  # Plotly would keep the last result's frames
        plots.show(chart, key, "Each individual's distance from the fittest")
        st.caption(
            "Each mark is an individual, and the star is the fittest. Distance from the star "
            "counts the bits in which they differ; direction means nothing. The zones are in "
            "Step by step."
        )
    with side:
        if trace.time_in is not None:
            _states(trace)
            return
        st.markdown(
            "A genetic algorithm gathers because the fittest have the most children. Only the bait "
            "ball (EBBM) has zones, and with them repulsion, orientation and attraction."
        )
        switch = {"nand.method": "nand-ebbm"}
        if OPTIMISER.name in result.experiment.settings:
            switch = {f"{result.experiment.method}.{OPTIMISER.name}": "ebbm"}
        st.button("Switch to EBBM", on_click=link.update, args=[switch])


def _states(trace: Trace) -> None:
    generations, counts = trace.state_counts()
    if counts[-1].argmax() == ALONE:
        st.warning("Most individuals see nobody, so they stand still. Widen the attraction zone.")
    seen = {
        state: look for state, look in ZONES.items() if state != ALONE or counts[:, state].any()
    }
    areas = [
        plots.scatter(
            x=generations,
            y=counts[:, state],
            name=name,
            mode="lines" if len(generations) > 1 else "markers",
            line={"color": colour},
            stackgroup="states",
            hovertemplate="%{y:.1f} by generation %{x:,}",
        )
        for state, (name, colour) in seen.items()
    ]
    axis = generation_axis(generations[-1])
    chart = plots.figure(areas, "Generation", "Individuals", 250, xaxis=axis)
    plots.show(chart, "states", "How many individuals were in each state")
    found = {name: trace.ergodicity(state) for state, (name, _) in seen.items()}
    lines = {
        name: (f"{each.crowd:.0%}", f"{each.lives.mean():.0%}", f"{each.values.mean():.3f}")
        for name, each in found.items()
    }
    table = pd.DataFrame(lines, ["Crowd (X)", "Life (Y)", "Ergodicity"]).T
    st.table(table, alt="The ergodicity of each state")
    st.caption(
        "Ergodicity, 1 / (1 + (X − Y)²), is 1 when one life looks like the crowd, and still 0.99 "
        "when they are ten points apart. X is the share "
        "of individuals in the state in the last generation, and Y the share of all generations "
        "that one individual spent in it. Y and ergodicity are means over the individuals."
    )


def _gathering_figure(trace: Trace, colour: str) -> plots.Chart:
    """It plays in the browser, and opens on the last generation."""
    frames = [{"name": f"{s.generation:,}", "data": [_marks(s)]} for s in trace.scenes]
    reach = max(1, *(int(scene.distances.max()) for scene in trace.scenes))
    marks = sorted({max(1, round(reach * share)) for share in (1 / 3, 2 / 3, 1)})
    ruler = {"color": NEUTRAL, "width": 1}  # rings would be taken for the zones
    star = {"symbol": "star", "size": 20, "color": LIT, "line": {"color": INK, "width": 1}}
    hidden = {"visible": False, "range": [-1.08 * reach, 1.08 * reach]}
    colours = [colour if trace.time_in is None else ZONES[state][1] for state in sorted(ZONES)]
    crowd: plots.Trace = _marks(trace.scenes[-1]) | {"mode": "markers", "hoverinfo": "skip"}
    scale = {"colorscale": make_colorscale(colours), "cmin": ALONE, "cmax": REPULSION}
    crowd["marker"] |= {"size": 11, "opacity": 0.85} | scale
    chart = plots.figure(
        [crowd, plots.scatter(x=[0], y=[0], marker=star, hoverinfo="skip")],
        height=440,
        xaxis=hidden,
        yaxis=hidden | {"scaleanchor": "x"},
        showlegend=False,
        shapes=[{"type": "line", "x0": 0, "x1": reach, "y0": 0, "y1": 0, "line": ruler}],
        annotations=[
            {"x": at, "y": 0, "text": f"│<br>{at} bits", "showarrow": False, "yshift": -8}
            for at in marks
        ],
        **_player([str(frame["name"]) for frame in frames]),
    )
    return replace(chart, frames=frames)


def _marks(scene: Scene) -> dict[str, Any]:
    distances = scene.distances[:_MOST_DRAWN]
    places = distances * np.exp(1j * GOLDEN_ANGLE * np.arange(len(distances)))
    states = np.zeros_like(distances) if scene.states is None else scene.states[:_MOST_DRAWN]
    x, y = places.real.round(2), places.imag.round(2)
    return plots.scatter(x=x, y=y, marker={"color": states})


def _player(names: list[str]) -> dict[str, Any]:
    """Plotly's own Play button and slider, over the frames with these names."""

    def pace(milliseconds: int) -> dict[str, Any]:
        frame = {"duration": milliseconds, "redraw": False}
        return {"mode": "immediate", "frame": frame, "transition": {"duration": milliseconds}}

    play = {"label": "▶ Play", "method": "animate", "args": [None, pace(200)]}
    steps = [{"label": name, "method": "animate", "args": [[name], pace(0)]} for name in names]
    button = {"type": "buttons", "buttons": [play], "bgcolor": PAPER, "font": {"color": INK}}
    slider = {"steps": steps, "active": len(steps) - 1, "currentvalue": {"prefix": "Generation "}}
    return {
        "updatemenus": [button | {"x": 0, "y": 1, "xanchor": "left", "showactive": False}],
        "sliders": [
            slider | {"x": 0.02, "len": 0.94, "ticklen": 0, "minorticklen": 0, "pad": {"t": 0}}
        ],
    }

"""The inputs that each column's model reads, with its cuts."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import ranking_axis
from dashboard.text import plot_text
from dashboard.views.side_by_side.race import DASHES
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import part_of, shorten

_MOST_INPUTS = 25
_SYMBOLS = {"a": "circle", "b": "diamond", "c": "square"}


def most_read(results: Mapping[str, Result]) -> list[int]:
    counts = Counter(position for result in results.values() for position in result.model.cuts())
    return [position for position, _ in counts.most_common()]


def cuts_panel(results: Mapping[str, Result]) -> None:
    """Each result's name starts with its column's letter."""
    read = most_read(results)
    if not read:
        st.info("None of these models reads an input.")
        return
    chart = _cuts_figure(results, read[:_MOST_INPUTS])
    plots.show(chart, "cuts", "The inputs that each model reads, and its cuts")
    st.caption(
        "A line means that the model reads the input, and a mark that it cuts there. An equation "
        "has no cuts; fuzzy sets are marked where they cross. Each input runs from its lowest "
        f"training value to its highest. {part_of(_MOST_INPUTS, len(read))}"
    )


def _cuts_figure(results: Mapping[str, Result], inputs: list[int]) -> plots.Chart:
    first = next(iter(results.values()))
    schema, training = first.model.schema, first.matrix[first.folds[0].train]
    ends = {i: (np.nanmin(training[:, i]), np.nanmax(training[:, i])) for i in inputs}
    traces = []
    for lane, (name, result) in enumerate(results.items()):
        cuts, colour, letter = result.model.cuts(), result.experiment.entry.colour, name[0].lower()
        shift = (lane + 0.5) / len(results) * 0.8 - 0.3
        lines = [(place + shift, i) for place, i in enumerate(inputs) if i in cuts]
        marks = [(y, i, cut) for y, i in lines for cut in cuts[i]]
        common = {"name": plot_text(name), "legendgroup": letter, "hoverinfo": "skip"}
        traces += [
            plots.scatter(
                x=[0, 1, None] * len(lines),
                y=[y for y, _ in lines for _ in range(3)],
                mode="lines",
                line={"color": colour, "width": 2, "dash": DASHES[letter]},
                **common,
            ),
            plots.scatter(
                x=[np.interp(cut, ends[i], (0, 1)) for _, i, cut in marks],
                y=[y for y, *_ in marks],
                text=[f"{cut:.4g}" for *_, cut in marks],
                mode="markers+text",
                textposition="top center",
                marker={"color": colour, "symbol": _SYMBOLS[letter], "size": 10},
                showlegend=False,
                **common,
            ),
        ]
    names = [
        shorten(column.name) + ("" if column.levels else " ({:.4g} to {:.4g})".format(*ends[i]))
        for i in inputs
        for column in [schema.columns[i]]
    ]
    return plots.figure(
        traces,
        height=70 + len(inputs) * (8 + 28 * len(results)),
        xaxis={"tickvals": [0, 1], "ticktext": ["Lowest", "Highest"], "zeroline": False}
        | {"range": [-0.04, 1.04]},
        yaxis=ranking_axis(names) | {"showgrid": False},
    )

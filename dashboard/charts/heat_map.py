"""A grid of coloured cells, any of which can be clicked."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dashboard.charts import plots
from pima_models.rendering.palette import LIT, NEUTRAL

# Not the classes' blue and orange, which would suggest a verdict. Dark text reads on all of it.
DIVERGING = [[0, "#BFA3DB"], [0.5, "#EDEAE4"], [1, "#62C9BB"]]
_FRAME = {"color": LIT, "width": 3}


class Square(NamedTuple):
    """One cell. Its texts are already escaped."""

    value: float | None  # `None` leaves a gap
    label: str
    hover: str


def heat_map(
    rows: Sequence[Sequence[Square]],
    columns_axis: dict[str, Any],
    rows_axis: dict[str, Any],
    colours: dict[str, Any],
    framed: Sequence[tuple[int, int]] = (),
    **layout: Any,
) -> plots.Chart:
    """Cells at whole-number places. `colours` go to the heat map, and `layout` to `figure`."""
    heat = plots.heatmap(
        z=[[square.value for square in row] for row in rows],
        text=[[square.label if square.value is not None else "" for square in row] for row in rows],
        texttemplate="%{text}",
        textfont={"size": 12},
        hoverinfo="skip",
        xgap=2,
        ygap=2,
        showscale=False,
        **colours,
    )
    # A heat map sends no selection, so unseen points lie over it and the nearest takes a click.
    places = [(x, y, square) for y, row in enumerate(rows) for x, square in enumerate(row)]
    across, down, squares = zip(*places, strict=True)
    points = plots.scatter(
        x=across,
        y=down,
        mode="markers+text",
        marker={"color": "rgba(0,0,0,0)"},
        text=[square.label if square.value is None else "" for square in squares],
        textfont={"color": NEUTRAL},
        hovertext=[square.hover for square in squares],
        hoverinfo="text",
    )
    bare = {"showgrid": False, "zeroline": False}
    return plots.figure(
        [heat, points],
        xaxis=bare | {"range": [-0.5, len(rows[0]) - 0.5]} | columns_axis,
        yaxis=bare | {"range": [-0.5, len(rows) - 0.5]} | rows_axis,
        showlegend=False,
        hoverdistance=-1,
        dragmode=False,
        shapes=[
            {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5, "line": _FRAME}
            for x, y in framed
        ],
        **layout,
    )


def ticks(labels: Sequence[str]) -> dict[str, Any]:
    """An axis with a label at each whole-number place."""
    return {"tickvals": list(range(len(labels))), "ticktext": list(labels)}

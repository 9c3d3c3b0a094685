"""A sweep as a curve with a band, or as heat maps."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from plotly.colors import make_colorscale, sequential

from dashboard.charts import plots
from dashboard.charts.heat_map import Square, heat_map, ticks
from dashboard.text import plot_text
from pima_models.core.parameters import Integer, Real
from pima_models.evaluation.axes import Axis
from pima_models.evaluation.metrics import METRIC, show_metric
from pima_models.evaluation.sweep import OPTIMISM, Cell, Plan, Sweep
from pima_models.rendering.palette import LIT, NEUTRAL

_HEIGHT = 400
_GAP = "✕"


class Measure(NamedTuple):
    label: str
    format: str  # understood by Python and Plotly alike
    sides: dict[str, str]  # a trial's figure -> what it was measured on; held-out first


MEASURES = {
    name: Measure(
        label,
        ".3f" if name == "auc" else ".1%",
        {name: "Held-out rows", f"training_{name}": "Training rows"},
    )
    for name, label in METRIC.options.items()
} | {"size": Measure("Size", ",.1f", {"size": "Model size"})}


def finding(found: Sweep, best: Cell) -> str:
    score = f"{MEASURES[found.metric].label} {show_metric(found.metric, best.mean(found.metric))}"
    mean = f", the mean of {len(best.trials)} seeds" if best.trials[1:] else ""
    return f"★ Best: {score}{mean} ({found.plan.named(best.values)}). {OPTIMISM}"


def by_seed(cell: Cell, metric: str) -> str:
    return ", ".join(
        f"seed {t.seed}: {show_metric(metric, t.figures[metric])}" for t in cell.trials
    )


def curve_places(plan: Plan) -> list[float]:
    """Where each value lies along a curve. Choices, and ratios from zero, are evenly spaced."""
    values = plan.axes[0].values
    parameter = plan.experiment.entry.parameter(plan.axes[0].name)
    to_scale = isinstance(parameter, Integer | Real) and (not parameter.log or values[0] > 0)
    return list(values if to_scale else range(len(values)))


def curve_figure(found: Sweep, measure: str) -> plots.Chart:
    plan, shown = found.plan, MEASURES[measure]
    method, places = plan.experiment.entry, curve_places(plan)
    parameter = method.parameter(plan.axes[0].name)
    ordered = isinstance(parameter, Integer | Real)
    logarithmic = getattr(parameter, "log", False) and places[0] > 0
    traces, hovers = [], [_hover(found, cell, shown) for cell in found.cells]
    for (field, name), colour in zip(shown.sides.items(), (method.colour, NEUTRAL), strict=False):
        traces += _spread(found.cells, places, field, colour, ordered)
        traces.append(
            plots.scatter(
                x=places,
                y=[cell.mean(field) for cell in found.cells],
                mode="lines+markers" if ordered else "markers",
                name=name,
                line={"color": colour, "width": 3, "dash": "dash" if colour == NEUTRAL else None},
                marker={"size": 10, "symbol": "diamond" if colour == NEUTRAL else "circle"},
                hovertext=hovers,
                hoverinfo="text",
            )
        )
    traces += _curve_marks(found, measure, places)
    labels = _labels(plan, plan.axes[0])
    return plots.figure(
        traces,
        parameter.label + (" (logarithmic)" if getattr(parameter, "log", False) else ""),
        f"Size ({method.size_unit})" if measure == "size" else shown.label,
        _HEIGHT,
        xaxis={"type": "log" if logarithmic else "linear", "zeroline": False}
        | {"tickvals": places, "ticktext": labels}
        | ({} if ordered else {"range": [-0.5, len(places) - 0.5]}),
        yaxis={"tickformat": shown.format},
        hoverdistance=60,
        showlegend=True,
    )


def _spread(
    cells: Sequence[Cell], places: Sequence[float], field: str, colour: str, ordered: bool
) -> list[plots.Trace]:
    """From the least to the greatest over the seeds: a band that breaks at gaps, or bars."""
    runs: list[list[tuple[float, Any]]] = [[]]
    for place, cell in zip(places, cells, strict=True):
        if score := cell.score(field):
            runs[-1].append((place, score))
        if not (score and ordered):
            runs.append([])
    return [
        plots.scatter(
            x=[place for place, _ in run + run[::-1]],
            y=[score.low for _, score in run] + [score.high for _, score in run[::-1]],
            mode="lines",
            fill="toself",
            fillcolor=colour,
            line={"color": colour, "width": 0 if len(run) > 1 else 18},
            opacity=0.2,
            showlegend=False,
            hoverinfo="skip",
        )
        for run in runs
        if run
    ]


def _curve_marks(found: Sweep, measure: str, places: Sequence[float]) -> list[plots.Trace]:
    """The best setting, the majority's score, and the settings that cannot run."""
    cells, best, marks = found.cells, found.best(), []
    if best is None:
        return []
    floor = min(score.low for cell in cells if (score := cell.score(measure)))
    if measure != "size" and (majority := best.mean(f"blind_{measure}")):
        line = {"color": NEUTRAL, "dash": "dot", "width": 1}
        ends = [places[0], places[-1]]
        marks.append(
            plots.scatter(
                x=ends, y=[majority] * 2, mode="lines", name="Majority", line=line, hoverinfo="skip"
            )
        )
    marks.append(
        plots.scatter(
            x=[places[cells.index(best)]],
            y=[best.mean(measure)],
            mode="markers",
            name="Best (optimistic)",
            marker={"symbol": "star", "size": 20, "color": LIT, "line": {"width": 1}},
            hoverinfo="skip",
        )
    )
    if gaps := [(place, cell) for place, cell in zip(places, cells, strict=True) if cell.reason]:
        marks.append(
            plots.scatter(
                x=[place for place, _ in gaps],
                y=[floor] * len(gaps),
                mode="markers",
                name="Cannot run",
                marker={"symbol": "x", "size": 10, "color": NEUTRAL},
                hovertext=[_hover(found, cell, MEASURES[measure]) for _, cell in gaps],
                hoverinfo="text",
            )
        )
    return marks


def heat_figures(found: Sweep, measure: str) -> dict[str, plots.Chart]:
    """A map for each side, by its name. They share one scale, so that overfitting shows."""
    plan, shown, best = found.plan, MEASURES[measure], found.best()
    across, up = plan.axes
    titles = [plan.experiment.entry.parameter(axis.name).label for axis in plan.axes]
    means = [m for cell in found.cells for f in shown.sides if (m := cell.mean(f)) is not None]
    colours = {
        "colorscale": make_colorscale(sequential.Viridis),
        "zmin": min(means, default=0),
        "zmax": max(means, default=1),
    }

    def square(cell: Cell, field: str) -> Square:
        mean = cell.mean(field)
        label = (
            (_GAP if cell.reason else "") if mean is None else f"{mean:{shown.format}}".rstrip("%")
        )
        starred = "★<br>" if cell is best and field == measure else ""
        return Square(mean, starred + label, _hover(found, cell, shown))

    rows = [found.cells[y :: len(up.values)] for y in range(len(up.values))]
    return {
        name: heat_map(
            [[square(cell, field) for cell in row] for row in rows],
            ticks(_labels(plan, across)),
            ticks(_labels(plan, up)),
            colours,
            x=titles[0],
            y=titles[1],
            height=_HEIGHT - 40,
        )
        for field, name in shown.sides.items()
    }


def _labels(plan: Plan, axis: Axis) -> list[str]:
    parameter = plan.experiment.entry.parameter(axis.name)
    return [plot_text(parameter.show(value)) for value in axis.values]


def _hover(found: Sweep, cell: Cell, shown: Measure) -> str:
    lines = [found.plan.named(cell.values), *wrap(cell.reason or "", 50)]
    for field, name in shown.sides.items():
        if score := cell.score(field):
            mean, low, high = (f"{number:{shown.format}}" for number in score)
            lines.append(f"{name}: {mean} ({low} to {high})")
    if cell.trials:
        lines += wrap(f"{MEASURES[found.metric].label} with {by_seed(cell, found.metric)}", 50)
    return "<br>".join(map(plot_text, lines))

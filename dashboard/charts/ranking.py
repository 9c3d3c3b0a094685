"""Named things in order, and how compared runs are told apart."""

from collections import Counter
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from dashboard.charts import plots
from dashboard.charts.heat_map import ticks
from dashboard.text import plot_text
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.display import show_interval, show_size
from pima_models.evaluation.metrics import METRICS, metric_words, show_metric
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import NEUTRAL

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star", "triangle-down")


class RunStyle(NamedTuple):
    colour: str
    dash: str
    symbol: str

    @property
    def marker(self) -> dict[str, object]:
        return {"color": self.colour, "symbol": self.symbol, "size": 12}


def run_styles(comparison: Comparison) -> dict[str, RunStyle]:
    """A method keeps its colour, so its further settings take other dashes and symbols.

    The baselines are all greyish, and take turns in the same way.
    """
    found, turns = {}, Counter[str | None]()
    for name, experiment in comparison.experiments.items():
        method = experiment.entry
        group = method.name if method.page else None
        turn = turns[group] + (group is None)
        turns[group] += 1
        dash, symbol = _DASHES[turn % len(_DASHES)], _SYMBOLS[turn % len(_SYMBOLS)]
        found[name] = RunStyle(method.colour, dash, symbol)
    return found


def tick(name: str) -> str:
    """A name on as many lines as leave a phone some room for the chart."""
    return "<br>".join(map(plot_text, wrap(name, 30)))


def leaderboard_figure(comparison: Comparison, published: Sequence[Result] = ()) -> plots.Chart:
    """Each score with its 95% interval, beside the majority's. It needs at least one result.

    The `published` results stand beside those of their methods, which are then named alone.
    """
    metric, results, styles = comparison.metric, comparison.results, run_styles(comparison)
    papers = {result.experiment.method: result for result in published}
    traces, figures = [], []
    for place, (name, result) in enumerate(results.items()):
        estimate, look = getattr(result.test, metric), styles[name]
        hover = f"{result.test.show(metric)} ({show_interval(metric, estimate)})"
        traces.append(
            plots.scatter(
                x=list(estimate),
                y=[place] * 3,
                mode="lines+markers",
                line={"color": look.colour, "width": 3},
                marker=look.marker | {"size": [14, 0, 0], "opacity": 1, "line": {"width": 0}},
                hovertemplate=f"{plot_text(name)}<br>{hover}, {show_size(result)}<extra></extra>",
            )
        )
        figures.append(f"<b>{result.test.show(metric)}</b>")
        if paper := papers.get(result.experiment.method):
            traces.append(_paper_mark(paper, metric, place))
            figures[-1] += f" ○ {paper.test.show(metric)}"
    methods = [result.experiment.entry for result in results.values()]
    alone = [method.title + (f" ({method.note})" if method.note else "") for method in methods]
    names = alone if papers else list(results)
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 14}}
    chart = plots.figure(
        traces,
        f"Held-out {metric_words(metric)}, 95% interval",
        height=ranking_height(names),
        xaxis=plots.metric_axis(metric) | {"showgrid": True},
        yaxis=ranking_axis(names),
        showlegend=False,
        margin={"l": 0, "r": 112 if papers else 58, "t": 8, "b": 0},
        annotations=[beside | {"y": place, "text": text} for place, text in enumerate(figures)],
    )
    if blind := comparison.leader.blind_score(metric):
        return chart.with_upright(blind, f"Majority {show_metric(metric, blind)}")
    return chart


def _paper_mark(paper: Result, metric: str, place: int) -> plots.Trace:
    hover = f"{METRICS[metric][0]} {paper.test.show(metric)}, {show_size(paper)}"
    return plots.scatter(
        x=[paper.score(metric)],
        y=[place],
        mode="markers",
        marker={"symbol": "circle-open", "size": 11, "color": NEUTRAL, "line": {"width": 2}},
        hovertemplate=f"{plot_text(paper.experiment.title)}<br>{hover}<extra></extra>",
    )


def ranking_axis(names: Sequence[str]) -> dict[str, Any]:
    """An axis with the first name at the top, at place 0."""
    return ticks([tick(n) for n in names]) | {"range": [len(names) - 0.5, -0.5], "zeroline": False}


def ranking_height(names: Sequence[str]) -> int:
    lines = 1 + max(tick(name).count("<br>") for name in names)
    return 80 + len(names) * max(28, 17 * lines)

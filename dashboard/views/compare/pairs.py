"""Whether two methods really differ, and on which rows."""

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.heat_map import DIVERGING, Square, heat_map, ticks
from dashboard.charts.ranking import ranking_axis, ranking_height, run_styles
from dashboard.state import link
from dashboard.text import md, plot_text
from dashboard.views.agreement import agreement
from dashboard.views.compare.choices import pick_name
from pima_models.evaluation.comparison import Comparison
from pima_models.evaluation.metrics import metric_words
from pima_models.evaluation.significance import TEST_NAME, show_p

_FIRST, _SECOND = "compare.first", "compare.second"
_MOST_FOLDS_DRAWN = 100


def pairs(comparison: Comparison) -> None:
    names = list(comparison.results)
    if len(names) < 2:
        st.info("This needs two results. Choose another method in the sidebar.")
        return
    if not comparison.differences:
        st.info("Too few folds hold out both classes for a test of this metric. Use fewer folds.")
        return
    left, right = st.columns(2)
    with left:
        first = pick_name("First method", _FIRST, names, names[0])
    with right:
        others = [name for name in names if name != first]
        second = pick_name("Second method", _SECOND, others, others[0])
    difference = comparison.difference(first, second)
    st.markdown(
        md(difference.sentence),
        help="p is the chance of so large a gap between equally good methods. It is raised to "
        "allow for every pair on this page, so comparing fewer methods sharpens it. For this pair "
        f"alone, {md(show_p(difference.p))}.",
    )
    folds, rows = st.columns([3, 2], gap="medium")
    with folds:
        plots.show(_folds_figure(comparison, first, second), "by fold", "Both, fold by fold")
    with rows:
        agreement(comparison.results[first], comparison.results[second], first, second)

    def pick_pair() -> None:
        for point in st.session_state["all pairs"].selection.points[:1]:
            link.update({_FIRST: names[point["y"]], _SECOND: names[point["x"]]})

    st.subheader("Every pair", anchor=False)
    st.caption(
        f"The points of {metric_words(comparison.metric)} by which a row's method leads a "
        "column's. A star marks a lead "
        f"that is more than chance would explain: p < 0.05 in the {TEST_NAME}, which allows for "
        "folds that share training rows and for the number of pairs. Click a cell to see its pair."
    )
    alt = "The difference between every two methods"
    chart = pairs_figure(comparison)
    with st.container():  # on a phone it scrolls sideways, and the text above must not
        plots.show(chart, "all pairs", alt, on_select=pick_pair, selection_mode="points")


def _folds_figure(comparison: Comparison, *names: str) -> plots.Chart:
    traces, styles = [], run_styles(comparison)
    for name, symbol in zip(names, ("circle", "diamond-open"), strict=True):
        scores = comparison.results[name].fold_scores(comparison.metric)[:_MOST_FOLDS_DRAWN]
        marker = styles[name].marker | {"symbol": symbol, "line": {"width": 2 * ("open" in symbol)}}
        numbers = np.arange(1, len(scores) + 1)
        traces.append(
            plots.scatter(x=numbers, y=scores, mode="markers", name=plot_text(name), marker=marker)
        )
    cut = len(comparison.leader.folds) > _MOST_FOLDS_DRAWN
    return plots.figure(
        traces,
        f"Fold (the first {_MOST_FOLDS_DRAWN})" if cut else "Fold",
        f"Held-out {metric_words(comparison.metric)}",
        260,
        xaxis={"dtick": max(1, len(scores) // 10), "zeroline": False},
        yaxis=plots.metric_axis(comparison.metric),
        hovermode="x",
    )


def pairs_figure(comparison: Comparison) -> plots.Chart:
    names = list(comparison.results)
    squares = {(name, name): Square(None, "", plot_text(name)) for name in names}
    for d in comparison.differences:
        for row, column, lead in ((d.ahead, d.behind, d.lead), (d.behind, d.ahead, -d.lead)):
            points = f"{100 * lead:+z.1f}"
            hover = f"{plot_text(row)}<br>against {plot_text(column)}<br>{points} points, "
            label = points + ("★" if d.is_real else "")
            squares[row, column] = Square(100 * lead, label, hover + plot_text(show_p(d.adjusted)))
    numbered = [f"{place}. {name}" for place, name in enumerate(names, 1)]
    return heat_map(
        [[squares[row, column] for column in names] for row in names],
        ticks([str(place + 1) for place in range(len(names))]) | {"side": "top", "tickangle": 0},
        ranking_axis(numbered),
        {"colorscale": DIVERGING, "zmid": 0},
        x="Against method number",
        height=ranking_height(numbered),
    )

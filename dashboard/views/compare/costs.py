"""What a score costs, in size and in time; and the models themselves."""

import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import ranking_axis, ranking_height, run_styles
from dashboard.text import md, plot_text
from dashboard.views.scores import confusion_matrix
from dashboard.widgets.model_view import model_view
from pima_models.evaluation.comparison import Comparison, training_seconds
from pima_models.evaluation.display import show_score, show_seconds, show_size
from pima_models.evaluation.metrics import metric_words
from pima_models.rendering.palette import NEUTRAL


def costs(comparison: Comparison) -> None:
    plots.show(size_figure(comparison), "sizes", "Score against model size")
    st.caption(
        "Nearer the top left is better. The dotted line joins the models that no smaller one "
        "beats. Each method counts its own parts (gates, nodes, rules, leaves), so sizes compare "
        f"only roughly. Both are means over {len(comparison.leader.folds)} folds."
    )
    plots.show(_time_figure(comparison), "times", "Each method's training time")
    st.caption("Times are from this server, and grow when it is busy.")


def size_figure(comparison: Comparison) -> plots.Chart:
    marks, styles, points = [], run_styles(comparison), []
    metric = comparison.metric
    for name, result in comparison.results.items():
        size, score = max(result.size, 1), result.score(metric)
        points.append((size, score))
        marks.append(
            plots.scatter(
                x=[size],
                y=[score],
                mode="markers",
                name=plot_text(name),
                marker=styles[name].marker | {"size": 15},
                hovertemplate=f"{plot_text(name)}<br>{result.test.show(metric)}, "
                f"{show_size(result)}<extra></extra>",
            )
        )
    front: list[tuple[float, float]] = []
    for size, score in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or score > front[-1][1]:
            front.append((size, score))
    sizes, scores = zip(*front, strict=True)
    line = {"color": NEUTRAL, "dash": "dot", "width": 1, "shape": "hv"}
    steps = plots.scatter(
        x=sizes, y=scores, mode="lines", line=line, showlegend=False, hoverinfo="skip"
    )
    return plots.figure(
        [steps, *marks],
        "Model size (logarithmic)",
        f"Held-out {metric_words(metric)}",
        440,
        xaxis={
            "type": "log",
            "dtick": 1 if max(points)[0] > 300 else "D2",
            "minorloglabels": "complete",
        },
        yaxis=plots.metric_axis(metric),
    )


def _time_figure(comparison: Comparison) -> plots.Chart:
    results, styles = comparison.results, run_styles(comparison)
    names = sorted(results, key=lambda name: training_seconds(results[name]))
    seconds = [training_seconds(results[name]) for name in names]
    bars = plots.bar(
        x=seconds,
        y=list(range(len(names))),
        orientation="h",
        marker={"color": [styles[name].colour for name in names]},
        text=[show_seconds(time) for time in seconds],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return plots.figure(
        [bars],
        "Seconds to train one model (median)",
        height=ranking_height(names),
        yaxis=ranking_axis(names),
        margin={"l": 0, "r": 52, "t": 8, "b": 0},
    )


def models(comparison: Comparison) -> None:
    st.caption(
        f"Each method trained {len(comparison.leader.folds)} models. The first fold's is shown; "
        "the score, size and matrix are those of them all. Point at a diagram to enlarge it."
    )
    baselines_last = sorted(
        comparison.results.items(), key=lambda r: not r[1].experiment.entry.page
    )
    with st.grid(2, min_column_width=500, border=True):
        for place, (name, result) in enumerate(baselines_last):
            with st.container(gap="xsmall"):
                score = show_score(result, comparison.metric)
                st.markdown(f"**{md(name)}** · {score} · {show_size(result)}")
                model_view(result, name)
                confusion_matrix(result, f"confusion {place}")

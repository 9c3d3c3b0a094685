"""A model's score over any two inputs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.text import md, plot_text
from dashboard.widgets.rows import some_rows
from pima_models.core.schema import Column, Schema
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import CLASS_COLOURS, INK
from pima_models.rendering.wording import shorten

_GRID, _MOST_POINTS, _MOST_LEVELS, _MOST_RANKING_ROWS = 60, 500, 20, 5000


def decision_surface(result: Result, favourites: Sequence[int] = ()) -> None:
    """It opens on the first two of `favourites`, else on the inputs that best part the classes."""
    decision_surfaces({"": result}, favourites)


def decision_surfaces(results: Mapping[str, Result], favourites: Sequence[int] = ()) -> None:
    """One for each of some results that share their splits, under its name."""
    result = next(iter(results.values()))
    schema, fold = result.model.schema, result.folds[0]
    if len(schema.columns) < 2:
        st.info("A surface needs two inputs, and this table has one.")
        return
    sample = some_rows(result, fold.train, _MOST_RANKING_ROWS)
    training = result.matrix[sample], result.table.labels[sample]
    opening = list(dict.fromkeys([*favourites, *_most_telling(*training)]))
    names = [column.name for column in schema.columns]
    with st.container(horizontal=True):
        across = names.index(st.selectbox("Across", names, int(opening[0])))
        others = [name for name in names if name != names[across]]
        second = next(names[i] for i in opening if i != across)
        up = names.index(st.selectbox("Up", others, others.index(second)))
    known = result.table.frame.iloc[:, [across, up]].notna().all(axis=1).to_numpy()
    tested = some_rows(result, fold.test[known[fold.test]], _MOST_POINTS)
    rows = result.matrix[tested], result.table.labels[tested]
    with st.grid(len(results), min_column_width=330):
        for name, each in results.items():
            chart = _surface_figure(schema, each.model.scores, (across, up), result.matrix, *rows)
            with st.container(gap=None):
                if name:
                    st.markdown(f"**{md(name)}**")
                plots.show(chart, f"surface{name}", "The score over two inputs, and held-out rows")
    st.caption(
        "Colour is the score with every other input at its training median, and the line is where "
        "the verdict changes. Marks are held-out rows that have both values; their other inputs "
        "differ."
    )


def _most_telling(matrix: np.ndarray, labels: np.ndarray) -> list[int]:
    values, centred = np.nan_to_num(matrix), labels - labels.mean()
    return np.argsort(-np.abs(centred @ values) / (values.std(axis=0) + 1e-12)).tolist()


def _surface_figure(
    schema: Schema,
    score: Callable[[np.ndarray], np.ndarray],
    inputs: tuple[int, int],
    everyone: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
) -> plots.Chart:
    columns = [schema.columns[position] for position in inputs]
    xs, ys = (_grid_line(schema.columns[i], everyone[:, i]) for i in inputs)
    grid = np.tile([column.fill for column in schema.columns], (len(xs) * len(ys), 1))
    grid[:, inputs] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    surface = {"x": xs, "y": ys, "z": score(grid).reshape(len(ys), len(xs)).astype(np.float32)}
    bar = {"title": {"text": "Score"}, "thickness": 12}
    border = {"start": 0.5, "end": 0.5, "coloring": "none"}
    traces = [
        plots.heatmap(
            **surface,
            zmin=0,
            zmax=1,
            colorscale=plots.SCORE_SCALE,
            colorbar=bar,
            hovertemplate="Score %{z:.2f}<extra></extra>",
        ),
        plots.contour(
            **surface,
            contours=border,
            line={"color": INK, "width": 2},
            showlegend=False,
            hoverinfo="skip",
        ),
    ]
    for label, symbol in enumerate(("circle", "diamond")):
        x, y = rows[labels == label][:, inputs].T
        marker = {
            "color": CLASS_COLOURS[label],
            "symbol": symbol,
            "size": 8,
            "line": {"color": INK, "width": 1},
        }
        name = plot_text(shorten(schema.classes[label]))
        traces.append(plots.scatter(x=x, y=y, mode="markers", marker=marker, name=name))
    x_title, y_title = (column.title for column in columns)
    return plots.figure(
        traces, x_title, y_title, 420, xaxis=_ticks(columns[0]), yaxis=_ticks(columns[1])
    )


def _grid_line(column: Column, values: np.ndarray) -> np.ndarray:
    if column.levels:
        return np.arange(min(len(column.levels), _MOST_LEVELS), dtype=float)
    known = np.append(values[~np.isnan(values)], column.fill)
    return np.linspace(known.min(), known.max() + (np.ptp(known) == 0), _GRID)


def _ticks(column: Column) -> dict[str, Any]:
    if not column.levels:
        return {}
    texts = [plot_text(shorten(level, 16)) for level in column.levels[:_MOST_LEVELS]]
    return {
        "tickvals": list(range(len(texts))),
        "ticktext": texts,
        "range": [-0.5, len(texts) - 0.5],
    }

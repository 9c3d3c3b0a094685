"""The Data page's charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dashboard.charts import plots
from dashboard.charts.heat_map import DIVERGING, Square, heat_map, ticks
from dashboard.text import plot_text
from pima_models.core.pima import pima_columns
from pima_models.core.schema import Column
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.wording import shorten
from pima_models.tables.table import Table

_BINS, _MOST_LEVELS = 20, 6


def distribution_figure(table: Table, name: str) -> plots.Chart:
    cells = table.frame[name]
    known = cells.notna().to_numpy()
    is_text = cells.dtype.kind != "f"
    bins, places, axis = _levels(cells[known]) if is_text else _bins(cells.to_numpy()[known])
    counts = np.bincount(2 * bins + table.labels[known], minlength=2 * len(places)).reshape(-1, 2)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    apart = len(places) <= _MOST_LEVELS
    bars = [
        plots.bar(
            x=places,
            y=shares[:, label],
            opacity=1 if apart else 0.65,
            hovertemplate="%{x}: %{y:.1%}",
            **_class_look(table.classes, label),
        )
        for label in (0, 1)
    ]
    names = list(table.frame)
    pima = pima_columns(names, [table.frame[each] for each in names])[names.index(name)]
    return plots.figure(
        bars,
        Column(shorten(name, 26), 0, pima=pima).title,
        "Share of class",
        height=170,
        xaxis=axis,
        yaxis={"tickformat": "~%", "nticks": 4},
        barmode="group" if apart else "overlay",
        bargap=0.2 if apart else 0,
        showlegend=False,
    )


def _bins(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, dict[str, Any]]:
    """Each value's bin, the bins' centres, and how to draw their axis."""
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    width = (high - low) / _BINS or 1.0
    if (values == np.round(values)).all():
        # Bins that hold unequal counts of whole numbers would draw a false comb.
        width, low = np.ceil(width), low - 0.5
    bins = ((values - low) / width).astype(int)
    centres = low + width * (np.arange(bins.max(initial=0) + 1) + 0.5)
    return bins, centres, {"tickvals": centres} if len(centres) <= _MOST_LEVELS else {}


def _levels(cells: pd.Series) -> tuple[np.ndarray, np.ndarray, dict[str, Any]]:
    """As `_bins`, for text. Rare values share the last bin."""
    counts = cells.value_counts()
    shown = counts.index if len(counts) <= _MOST_LEVELS else counts.index[: _MOST_LEVELS - 1]
    shown = shown.sort_values()
    codes, found = pd.factorize(cells)
    places = shown.get_indexer(found)
    names = [*shown, *(["(others)"] if len(shown) < len(counts) else [])]
    bins = np.where(places < 0, len(shown), places)[codes]
    return bins, np.arange(len(names)), _named_ticks(names, 12)


def correlation_figure(correlations: pd.DataFrame) -> plots.Chart:
    names = list(correlations)
    shown = [plot_text(name) for name in names]
    squares = [
        [
            Square(r, f"{r:.2f}", f"{shown[y]} and {shown[x]}") if x < y else Square(None, "", "")
            for x, r in enumerate(row[:-1])
        ]
        for y, row in enumerate(correlations.to_numpy().tolist())
    ]
    return heat_map(
        squares[1:],
        _named_ticks(names[:-1], 16),
        _named_ticks(names[1:], 26) | {"range": [len(names) - 1.5, -0.5]},
        {"colorscale": DIVERGING, "zmin": -1, "zmax": 1},
        height=82 + 28 * len(names),
    )


def missing_figure(shares: pd.DataFrame, classes: Sequence[str]) -> plots.Chart:
    """`shares` has a row for each class and a column for each input."""
    bars = [
        plots.bar(
            x=shares.loc[label].to_numpy(),
            orientation="h",
            texttemplate="%{x:.1%}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
            **_class_look(classes, label),
        )
        for label in (0, 1)
    ]
    return plots.figure(
        bars,
        "Share of the class's rows in which it is missing",
        height=90 + 40 * shares.shape[1],
        xaxis={"tickformat": ".1~%", "range": [0, 1.2 * shares.to_numpy().max()]},
        yaxis=_named_ticks(list(shares), 26) | {"autorange": "reversed"},
    )


def _class_look(classes: Sequence[str], label: int) -> dict[str, Any]:
    return {"name": plot_text(shorten(classes[label])), "marker": {"color": CLASS_COLOURS[label]}}


def _named_ticks(names: Sequence[str], longest: int) -> dict[str, Any]:
    """Places stand for the names, so that two which shorten alike stay apart."""
    return ticks([plot_text(shorten(name, longest)) for name in names])

"""The held-out scores within each subgroup of a column, where a good mean can hide a bad part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.evaluation.display import show_interval
from pima_models.evaluation.metrics import (
    METRICS,
    Estimate,
    Metrics,
    Tally,
    cells_by_group,
    metric_words,
)
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.cells import typed
from pima_models.tables.contents import FORMAT
from pima_models.tables.inputs import find_column
from pima_models.tables.scoring import read_second_cells
from pima_models.tables.table import Table

_MOST_GROUPS, _FEW_VALUES = 12, 6
CHANCE = "Among many subgroups, some will look better or worse by chance."


class Grouping(NamedTuple):
    """The arguments of `subgroups`."""

    column: pd.Series
    cuts: tuple[float, ...] = ()

    @classmethod
    def of(cls, column: pd.Series, cuts: tuple[float, ...]) -> Grouping:
        """It refuses cuts that do not suit the column."""
        if cuts and column.dtype.kind not in "iuf":
            raise InputError(f"{quoted(column.name)} holds words, so it takes no cuts.")
        if len(cuts) >= _MOST_GROUPS:
            raise InputError(f"Give at most {_MOST_GROUPS - 1} cuts.")
        return cls(column, cuts)


class Subgroup(NamedTuple):
    rows: int  # each counted once, however often it was tested
    positives: int
    metrics: Metrics


@dataclass(frozen=True, eq=False)
class Subgroups:
    column: str
    groups: dict[str, Subgroup]
    overall: Subgroup

    def finding(self, metric: str = "sensitivity") -> str:
        scored = {name: getattr(group.metrics, metric) for name, group in self.groups.items()}
        if len(scored := {name: found for name, found in scored.items() if found}) < 2:
            return f"Fewer than two subgroups have the rows that {metric_words(metric)} needs."
        name = min(scored, key=lambda name: scored[name].value)
        group = self.groups[name]
        return (
            f"{METRICS[metric][0]} is {self.overall.metrics.show(metric)} overall. It is lowest "
            f"where {self.column} is {name}: {group.metrics.show(metric)} "
            f"({show_interval(metric, scored[name])}), on {counted(group.rows, 'row')} of which "
            f"{group.positives:,} are positive."
        )

    def table(self, metrics: Sequence[str] = tuple(METRICS)) -> pd.DataFrame:
        """As users read it, with each 95% interval in brackets."""
        return pd.DataFrame(
            {"Subgroup": name, "Rows": group.rows, "Positive": group.positives}
            | {
                METRICS[metric][0]: _brief(metric, getattr(group.metrics, metric))
                for metric in metrics
            }
            for name, group in [*self.groups.items(), ("All rows", self.overall)]
        )

    def summary(self) -> dict[str, Any]:
        """Plain JSON data."""
        groups = [
            {"name": name, "rows": group.rows, "positives": group.positives}
            | group.metrics.summary()
            for name, group in self.groups.items()
        ]
        return {"column": self.column, "groups": groups}


def subgroups(result: Result, column: str | pd.Series, cuts: Sequence[float] = ()) -> Subgroups:
    """By an input's name, or by any series with the index of the tested table's frame.

    Numbers are parted at `cuts`, or else near their quartiles. Scores are pooled over the folds.
    """
    cells = column_of(result.tested_table, column) if isinstance(column, str) else column
    found, groups = result.predictions, result.tested_groups
    positions, labels, scores = (found[name].to_numpy() for name in ("position", "label", "score"))
    places, tested = pd.factorize(positions)
    names = _names(*Grouping.of(cells.reindex(result.table.frame.index[tested]), tuple(cuts)))

    def scored(chosen: np.ndarray) -> Subgroup:
        own = chosen[places]
        counts = cells_by_group(labels[own], scores[own] > 0.5, groups[own])
        tally = Tally.of(labels[own], scores[own])
        metrics = Metrics.over([tally], int(counts.any(axis=1).sum()), counts)
        return Subgroup(int(chosen.sum()), int(result.table.labels[tested[chosen]].sum()), metrics)

    parts = {name: scored(names == name) for name in names.remove_unused_categories().categories}
    return Subgroups(str(cells.name), parts, scored(np.ones(len(tested), bool)))


def column_of(table: Table, name: str, content: Callable[[], bytes] | None = None) -> pd.Series:
    """An input or, from the `content` of the table's file, a column that no model reads."""
    cells = table.frame
    if content and name not in cells:
        chosen = {key: value for key, value in table.choices.items() if key in FORMAT}
        cells, reading = read_second_cells(content(), table.reading.decimal, **chosen)
    if not (found := find_column(name, list(dict.fromkeys([*table.frame, *cells])))):
        raise InputError(f"{table.name} has no column {quoted(name)}. It has {listed(cells)}.")
    if found in table.frame:
        return table.frame[found]
    return typed(cells[found], reading)[0].set_axis(cells.index - 1).reindex(table.frame.index)


def usual_column(table: Table) -> str:
    """The input that a reviewer would ask about first."""
    found = (find_column(name, list(table.frame)) for name in ("sex", "gender", "male", "age"))
    return next(filter(None, found), table.frame.columns[0])


def parse_cuts(text: str) -> tuple[float, ...]:
    try:
        cuts = tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        cuts = (np.nan,)
    if not all(map(isfinite, cuts)):
        raise InputError(f"Cuts are numbers such as 40, 62.5, not {quoted(text)}.")
    return cuts


def _brief(metric: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return "undefined"
    if metric == "auc":
        return "{:.2f} ({:.2f}–{:.2f})".format(*estimate)
    return "{:.0f}% ({:.0f}–{:.0f})".format(*(100 * share for share in estimate))


def _names(cells: pd.Series, cuts: Sequence[float]) -> pd.Categorical:
    """Each row's subgroup."""
    is_number = cells.dtype.kind in "iuf"
    if cuts or (is_number and cells.nunique() > _FEW_VALUES):
        edges = sorted(set(cuts)) or _quartiles(cells)
        first, *_ = texts = list(map(_written, edges))
        between = (f"{low} to under {high}" for low, high in pairwise(texts))
        bands = [f"under {first}", *between, f"{texts[-1]} or more"]
        names = pd.cut(cells, [-np.inf, *edges, np.inf], right=False, labels=bands)
    else:
        common = cells.value_counts().index[:_MOST_GROUPS].sort_values()
        words = {value: _written(value) if is_number else str(value) for value in common}
        if is_number and set(words) == {0, 1}:
            words = {0: "no", 1: "yes"}  # as the models read it
        texts = cells.astype(object).map(words).mask(cells.notna() & ~cells.isin(common), "(other)")
        names = texts.astype(
            pd.CategoricalDtype(pd.unique(pd.Series([*words.values(), "(other)"])))
        )
    order = names.cat.categories.union(["(missing)"], sort=False)
    return names.cat.set_categories(order).fillna("(missing)").array


def _written(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _quartiles(cells: pd.Series) -> list[float]:
    """Rounded, as far as the column's spread allows. Most of its rows may share the least value."""
    above = cells[cells > cells.min()]
    found = cells.quantile([0.25, 0.5, 0.75], interpolation="higher").clip(lower=above.min())
    spread = (found.max() - found.min()) or above.median() - cells.min()
    rounded = found.round(1 - int(np.floor(np.log10(spread))))
    return sorted(set(rounded.where(rounded > cells.min(), found)))

"""A trained model with how its table was read, and without the means to train again."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.model import ReadableModel
from pima_models.core.pima import ZERO_IS_MISSING, pima_names, stated_unit
from pima_models.core.schema import Column, Schema
from pima_models.keeping.families import NOT_READABLE
from pima_models.keeping.training import Policy, Training
from pima_models.learning.predicting import Predictor
from pima_models.learning.risk import Calibration
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.cells import is_gap
from pima_models.tables.recipe import Input, Recipe
from pima_models.tables.scoring import score_file
from pima_models.tables.values import cell_value, number

_TRUTHS = ("False", "True")
_FLAGS = {"False": 0.0, "True": 1.0, "no": 0.0, "yes": 1.0}


@dataclass(eq=False, repr=False)
class KeptModel(Predictor):
    """It takes a frame's columns by name, or an array's in the training order."""

    model_: ReadableModel
    labels: list[Any]  # as they were given, in the order of the model's classes
    calibration_: Calibration | None
    fills_gaps: bool
    recipe: Recipe
    missing: Policy | None  # its table's policy; none, if it learnt from a plain frame
    training: Training

    def __post_init__(self) -> None:
        given = np.array(self.labels, object if isinstance(self.labels[0], str) else None)
        self._order = given.argsort()
        self.classes_ = given[self._order]

    @classmethod
    def of(cls, fitted: Any) -> KeptModel:
        if isinstance(fitted, cls):
            return fitted
        if not isinstance(fitted, Predictor):
            raise InputError(NOT_READABLE)
        if not hasattr(fitted, "model_"):
            raise InputError("This model has not been trained. Call fit first.")
        return _from_estimator(fitted)

    def __repr__(self) -> str:
        return f"<{self.training.title}. {self.training.sentence}>"

    @property
    def imputes(self) -> bool:
        return self.fills_gaps

    def score_file(self, content: bytes, name: str, **options: Any) -> pd.DataFrame:
        """Every row's verdict and risk, then its cells, as `tables.scoring.score_file` gives."""
        as_read: Any = replace(self, missing=None)  # the file's cells are read once
        return score_file(as_read, self.recipe, content, name, self.missing or "impute", **options)

    def _in_order(self, X: Any) -> pd.DataFrame:
        inputs, columns = self.recipe.inputs, self.model_.schema.columns
        rows = _named(X.to_pandas() if hasattr(X, "to_pandas") else X, inputs)
        return pd.DataFrame(
            {own.name: self._read(rows, own, at) for own, at in zip(inputs, columns, strict=True)}
        )

    def _read(self, rows: pd.DataFrame, own: Input, column: Column) -> pd.Series | np.ndarray:
        """A model of a table reads a frame as it would a file, so Pima's zeros are missing."""
        cells = rows[own.name if own.name in rows else own.source]
        if column.flag and cells.dtype.kind not in "biuf":
            cells = cells.astype(object).map(lambda cell: _FLAGS.get(cell, cell))
        if not self.missing:
            return cells
        if cells.dtype.kind not in "biuf" or own.kind != "number":
            own = own.model_copy(update={"part": None}) if own.name in rows else own
            cells = _values(cells, own, self.recipe.decimal)
        if own.kind != "number":
            return cells
        values = cells.to_numpy(float, copy=True)
        for code in own.missing:
            values[values == number(code)] = np.nan
        return np.where(np.isnan(values), 0.0, values) if self.missing == "zeros" else values


def _values(cells: pd.Series, own: Input, decimal: str) -> pd.Series:
    codes, found = pd.factorize(cells)
    fields, values = own.model_dump(), []
    for cell in (*found.tolist(), ""):  # the last is for a missing cell
        value = cell_value(cell, fields, decimal if isinstance(cell, str) else ".")
        if value is None and own.kind == "number" and _is_word(str(cell), own):
            raise InputError(f"{quoted(own.source)} should hold numbers, but has {quoted(cell)}.")
        values.append(value)
    return pd.Series(np.array(values, object)[codes])


def _is_word(text: str, own: Input) -> bool:
    has_digit = any(map(str.isdigit, text))
    return not (has_digit or is_gap(text.strip()) or text.strip() in own.missing)


def _named(X: Any, inputs: tuple[Input, ...]) -> pd.DataFrame:
    names = [own.name for own in inputs]
    if not isinstance(X, pd.DataFrame) and np.ndim(np.asarray(X, object)) != 2:
        raise InputError("Give the rows as a data frame, or as an array with a line for each.")
    rows = pd.DataFrame(X)
    if not len(rows):
        raise InputError("The table has no rows.")
    has_names = any(isinstance(name, str) for name in rows)
    learnt_names = names != [f"x{position}" for position in range(len(names))]
    rows = rows.rename(columns=str).reset_index(drop=True)
    absent = [own.name for own in inputs if own.name not in rows and own.source not in rows]
    if absent and not (has_names and learnt_names) and rows.shape[1] == len(names):
        return rows.set_axis(names, axis=1)
    if absent:
        raise InputError(f"The rows lack columns that the model needs: {listed(absent)}.")
    return rows.loc[:, ~rows.columns.duplicated()]


def _from_estimator(fitted: Any) -> KeptModel:
    entry, seed = fitted.entry, fitted.random_state
    training = Training(
        method=entry.name,
        title=entry.title,
        parameters={p.name: p.check(getattr(fitted, p.name)) for p in entry.parameters},
        seed=int(seed) if isinstance(seed, int | np.integer) else None,
        rows=fitted.row_count_,
    )
    recipe, missing = fitted.reading_ or (
        plain_recipe(fitted.schema_, fitted.ranges_, fitted.booleans_),
        None,
    )
    labels = np.asarray(fitted.classes_)[fitted._order].tolist()
    if not all(isinstance(label, int | float | str) for label in labels):
        labels = list(fitted.schema_.classes)
    return KeptModel(
        fitted.model_, labels, fitted.calibration_, fitted.imputes, recipe, missing, training
    )


def plain_recipe(schema: Schema, ranges: Any = None, booleans: Any = ()) -> Recipe:
    """How to read a file for a model of a plain frame, given each column's lowest and highest.

    If it has Pima's columns and met none of their impossible zeros, a zero is missing.
    """
    spans = np.full((len(schema.columns), 2), np.nan) if ranges is None else ranges
    pima = pima_names([column.name for column in schema.columns])
    measured = [position for position, name in enumerate(pima) if name in ZERO_IS_MISSING]
    zero_missing = measured if (spans[measured, 0] > 0).all() else []
    inputs = []
    for position, (column, (low, high)) in enumerate(zip(schema.columns, spans, strict=True)):
        fields: dict[str, Any] = {"name": column.name, "source": column.name, "place": position}
        if position in booleans or (column.levels is not None and not column.flag):
            fields |= {"kind": "category", "levels": _TRUTHS if column.flag else column.levels}
        else:
            fields |= {"kind": "number", "unit": stated_unit(column.name) or column.unit}
            fields |= {} if np.isnan(low) else {"low": low, "high": high}
        inputs.append(Input(**fields, missing=("0",) if position in zero_missing else ()))
    return Recipe(
        table="the training rows",
        inputs=tuple(inputs),
        target="",
        classes=(schema.classes[0], schema.classes[1]),
        width=len(inputs),
    )

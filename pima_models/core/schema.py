"""What a model knows of its training columns, and how rows become a matrix of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.pima import UNITS, pima_columns, pima_name, plain_name, stated_unit

LARGEST_VALUE = 1e30  # beyond this, squares and single precision overflow
_TURNED, _FEW_ROWS = 16, 1000
_FLAG_LEVELS = ("no", "yes")
_FLOAT = np.dtype(float)
_PLAIN_NUMBERS = ("integer", "floating", "mixed-integer-float")  # as pandas infers them


@dataclass(frozen=True)
class Column:
    name: str
    fill: float  # stands in for a missing cell: the training median, or the commonest level
    levels: tuple[str, ...] | None = None  # a text column's values; the matrix holds positions
    pima: str | None = None  # its name in Pima, when the table has Pima's columns and units
    flag: bool = False  # it holds 0 and 1, which are read as the levels no and yes

    @property
    def unit(self) -> str:
        """Pima's, unless the name states it."""
        return "" if stated_unit(self.name) else UNITS.get(self.pima or "", "")

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def show(self, value: float) -> str:
        """A cell of the matrix as the user would write it."""
        if np.isnan(value):
            return "missing"
        return f"{value:.10g}" if self.levels is None else self.levels[int(value)]


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    classes: tuple[str, ...]  # as shown; with two, the negative class and then the positive

    @classmethod
    def learn(cls, rows: pd.DataFrame | np.ndarray, classes: Sequence[str]) -> Schema:
        if isinstance(rows, pd.DataFrame):
            names = [str(name) for name in rows.columns]
        else:
            names = [f"x{position}" for position in range(rows.shape[1])]
        cells = _cells(rows)
        pima = pima_columns(names, cells)
        return cls(tuple(map(_learn_column, names, cells, pima, strict=True)), tuple(classes))

    def encode(self, rows: pd.DataFrame | np.ndarray, impute: bool = True) -> np.ndarray:
        """A C-ordered float64 matrix in the data's own units. Unseen levels count as missing."""
        matrix = np.empty(rows.shape)
        # A few columns are turned at a time: one is slow, and all would take the memory twice.
        step = _TURNED if len(rows) > _FEW_ROWS else len(self.columns)
        for start in range(0, len(self.columns), step):
            some = slice(start, start + step)
            own = rows if step >= len(self.columns) else getattr(rows, "iloc", rows)[:, some]
            lines = np.empty(own.shape[::-1])
            for column, cells, values in zip(self.columns[some], _cells(own), lines, strict=True):
                values[:] = _encode_column(column, cells)
                if impute:
                    values[np.isnan(values)] = column.fill
            matrix[:, some] = lines.T
        return matrix

    def position(self, name: str) -> int:
        """Where a column stands, whatever its letter case, or under any of its Pima names."""
        for spellings, wanted in (
            ([column.name for column in self.columns], name),
            ([plain_name(column.name) for column in self.columns], plain_name(name)),
            ([column.pima or "" for column in self.columns], pima_name(name)),
        ):
            if wanted in spellings:
                return spellings.index(wanted)
        raise InputError(f"The table has no input named {name[:60]!r}.")


def _cells(rows: pd.DataFrame | np.ndarray) -> list[Any]:
    """Each column as a float64 array where it has a numeric type, else as a Series."""
    if isinstance(rows, pd.DataFrame) and len(rows) <= _FEW_ROWS and {*rows.dtypes} == {_FLOAT}:
        rows = rows.to_numpy()  # quicker than making a Series of each column
    if isinstance(rows, np.ndarray):
        if rows.dtype.kind in "biuf":
            return list(np.ascontiguousarray(rows.T, dtype=float))
        rows = pd.DataFrame(rows)
    return [
        cells.to_numpy(float) if cells.dtype.kind in "biuf" else cells for _, cells in rows.items()
    ]


def _learn_column(name: str, cells: Any, pima: str | None) -> Column:
    if isinstance(cells, pd.Series):
        if not _holds_numbers(cells):
            levels, counts = zip(*_level_counts(cells), strict=True)
            return Column(name, float(np.argmax(counts)), levels)
        cells = _numbers(name, cells)
    known = cells[~np.isnan(cells)]
    if len(known) and known.min() == 0 and known.max() == 1 and (known == known.round()).all():
        return Column(name, float(known.mean() > 0.5), _FLAG_LEVELS, flag=True)
    return Column(name, _median(known) if len(known) else 0.0, pima=pima)


def _level_counts(cells: pd.Series) -> list[tuple[str, int]]:
    """A categorical column keeps its declared levels and their order; other text is sorted."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return [(str(level), count) for level, count in cells.value_counts(sort=False).items()]
    codes, found = cells.astype("str").array.factorize()
    return sorted(zip(found.tolist(), np.bincount(codes + 1)[1:].tolist(), strict=True))


def _holds_numbers(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.cat.categories.empty
    kind = pd.api.types.infer_dtype(cells)
    return kind in (*_PLAIN_NUMBERS, "decimal") or cells.isna().all()


def _median(values: np.ndarray) -> float:
    # numpy's vectorised sort beats the partition behind np.median at every size.
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def _encode_column(column: Column, cells: Any) -> np.ndarray:
    if column.flag and isinstance(cells, pd.Series):
        cells = cells.astype(object).replace(dict(zip(_FLAG_LEVELS, (0, 1), strict=True)))
    elif column.levels is not None and not column.flag:
        codes, found = pd.factorize(cells)
        return np.array([*_level_positions(column.levels, found.tolist()), np.nan])[codes]
    values = _numbers(column.name, cells) if isinstance(cells, pd.Series) else cells
    if (np.abs(values) > LARGEST_VALUE).any():
        raise InputError(
            f"Column {column.name!r} holds an infinite value, or one beyond ±{LARGEST_VALUE:g}."
        )
    return values.clip(0, 1).round() if column.flag else values


def _level_positions(levels: Sequence[str], values: Sequence[object]) -> list[float]:
    """NaN for an unseen value. A category that is a number is the same as 1, 1.0 or True."""
    named: dict[object, int] = {level: position for position, level in enumerate(levels)}
    if any(str(value) not in named and not isinstance(value, str) for value in values):
        spelt = pd.Series(levels).replace({"False": "0", "True": "1"})
        named |= {number: i for i, number in pd.to_numeric(spelt, errors="coerce").items()}
    return [named.get(str(value), named.get(value, np.nan)) for value in values]


def _numbers(name: str, cells: pd.Series) -> np.ndarray:
    if pd.api.types.infer_dtype(values := cells.to_numpy(), skipna=False) in _PLAIN_NUMBERS:
        return values.astype(float)
    numbers = pd.to_numeric(cells.astype(object), errors="coerce")
    if len(words := cells[numbers.isna() & cells.notna()]):
        raise InputError(f"Column {name!r} should hold numbers, but has {words.iloc[0]!r}.")
    return numbers.to_numpy(float)

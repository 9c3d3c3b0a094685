"""How a table was read, without any of its rows: enough to read a second file the same way."""

from typing import Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict

from pima_models.core.pima import UNITS, pima_columns, stated_unit
from pima_models.tables.table import Table


class _Saved(BaseModel):
    """Saved models hold these fields. A new one needs a default, and none may be renamed."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Input(_Saved):
    """One input. `values.cell_value` turns a cell into its value."""

    name: str  # in the model
    source: str  # the heading of its column in the file
    place: int | None = None  # of that column, for a file without a header
    part: Literal[0, 1] | None = None  # which number of a pair such as 120/80
    kind: Literal["number", "category", "code"]  # a code, unlike a category, has one spelling
    levels: tuple[str, ...] = ()
    unit: str = ""
    missing: tuple[str, ...] = ()  # answers that stand for no value, such as 0, 9 or Refused
    low: float | None = None  # the range of the training values
    high: float | None = None


class Recipe(_Saved):
    table: str  # its title
    inputs: tuple[Input, ...]
    target: str
    classes: tuple[str, str]  # the negative and the positive class, as shown
    decimal: Literal[".", ","] = "."
    width: int = 0  # how many columns the file had
    target_place: int | None = None

    @classmethod
    def of(cls, table: Table) -> Recipe:
        names, reading = list(table.frame), table.reading
        pima = pima_columns(names, [table.frame[name] for name in names])
        return cls(
            table=table.title,
            inputs=tuple(_input(table, *both) for both in zip(names, pima, strict=True)),
            target=table.target,
            classes=table.classes,
            decimal="," if reading.decimal == "," else ".",
            width=len(reading.columns),
            target_place=_place(table, table.target),
        )


def _input(table: Table, name: str, pima: str | None) -> Input:
    cells, reading = table.frame[name], table.reading
    source, part = reading.sources.get(name, (name, None))
    zero = ["0"] if name in reading.zero_missing else []
    missing = (*zero, *reading.left_out.get(source, ()))
    common = {"name": name, "source": source, "place": _place(table, source), "missing": missing}
    if cells.dtype.kind != "f":
        declared = isinstance(cells.dtype, pd.CategoricalDtype)
        levels = list(cells.cat.categories) if declared else sorted(cells.dropna().unique())
        kind = "code" if reading.kinds.get(source) == "code" and not declared else "category"
        return Input.model_validate(common | {"kind": kind, "levels": levels})
    unit = reading.units.get(source) or stated_unit(source) or UNITS.get(pima or "", "")
    span = {"low": cells.min(), "high": cells.max()} if cells.notna().any() else {}
    return Input.model_validate(common | span | {"kind": "number", "part": part, "unit": unit})


def _place(table: Table, column: str) -> int | None:
    return table.reading.columns.index(column) if column in table.reading.columns else None

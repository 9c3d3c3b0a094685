"""What the parts of a saved model have in common.

A shape is a promise: a later release may add a field with a default, and may change nothing else.
Kernels do not check bounds, so a shape checks every position before it builds anything.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from pima_models.core.errors import InputError
from pima_models.core.model import ReadableModel
from pima_models.core.schema import Column, Schema

Count = Annotated[int, Field(ge=0, lt=2**31)]  # or a position, from 0
Amount = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1 + 1e-9)]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ModelShape(Shape):
    """One kind of readable model. A family's `saving.py` lists its own in `SHAPES`."""

    @classmethod
    @abstractmethod
    def of(cls, model: Any) -> Self: ...

    @abstractmethod
    def build(self, schema: Schema) -> ReadableModel:
        """The model, or an `InputError` that says what does not fit."""


class SavedColumn(Shape):
    name: str
    fill: float
    levels: tuple[str, ...] | None = None
    pima: str | None = None
    flag: bool = False

    @classmethod
    def of(cls, column: Column) -> Self:
        return cls(
            name=column.name,
            fill=column.fill,
            levels=column.levels,
            pima=column.pima,
            flag=column.flag,
        )

    def build(self) -> Column:
        column = Column(self.name, self.fill, self.levels, self.pima, self.flag)
        require(not self.flag or self.levels == ("no", "yes"), "a flag's levels are no and yes")
        if self.levels is not None:
            check_level(column, self.fill)
        return column


def require(holds: object, rule: str) -> None:
    if not holds:
        raise InputError(rule)


def part_at[T](parts: Sequence[T], position: int, noun: str) -> T:
    require(position < len(parts), f"there is no {noun} {position}")
    return parts[position]


def column_at(schema: Schema, position: int) -> Column:
    return part_at(schema.columns, position, "column")


def check_level(column: Column, level: float) -> None:
    known = level == int(level) and 0 <= level < len(column.levels or ())
    require(known, f"{column.name[:60]!r} has no level {level:g}")

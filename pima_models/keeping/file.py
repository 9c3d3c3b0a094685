"""A model as a versioned JSON file. It holds no row, and nothing in it is run or imported."""

import json
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt, ValidationError

from pima_models.core.errors import InputError
from pima_models.core.schema import Schema
from pima_models.core.shapes import Positive, SavedColumn, Shape, require
from pima_models.keeping.families import kind_of, shape_of
from pima_models.keeping.model import KeptModel
from pima_models.keeping.training import Policy, Training
from pima_models.learning.risk import Calibration
from pima_models.tables.recipe import Recipe

VERSION = 1
MOST_BYTES = 50_000_000
_WIDTH = 100
_Whole = Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]


class _Heading(BaseModel):
    format: Literal["pima-lab model"]
    version: Annotated[int, Field(ge=1)]


class SavedRisk(Shape):
    centre: float
    spread: Positive
    intercept: float
    slope: float


class SavedModel(Shape, _Heading):
    training: Training
    reading: Recipe
    missing: Policy | None = None
    imputes: bool
    columns: Annotated[list[SavedColumn], Field(min_length=1)]
    classes: Annotated[tuple[str, ...], Field(min_length=2)]
    labels: list[StrictBool] | list[_Whole] | list[StrictFloat] | list[str]
    kind: str
    model: dict[str, Any]  # in that kind's shape
    risk: SavedRisk | None = None

    @classmethod
    def of(cls, kept: KeptModel) -> SavedModel:
        kind, schema = kind_of(kept.model_), kept.model_.schema
        return cls(
            format="pima-lab model",
            version=VERSION,
            training=kept.training,
            reading=kept.recipe,
            missing=kept.missing,
            imputes=kept.imputes,
            columns=list(map(SavedColumn.of, schema.columns)),
            classes=schema.classes,
            labels=kept.labels,
            kind=kind,
            model=shape_of(kind).of(kept.model_).model_dump(mode="json", exclude_defaults=True),
            risk=kept.calibration_ and SavedRisk(**kept.calibration_._asdict()),
        )

    def build(self) -> KeptModel:
        schema = Schema(tuple(column.build() for column in self.columns), self.classes)
        names, recipe = [column.name for column in self.columns], self.reading
        once = [own.name for own in recipe.inputs] == names == list(dict.fromkeys(names))
        require(once and recipe.classes == self.classes[:2], "its reading must fit its columns")
        placed = all(0 <= (own.place or 0) < max(recipe.width, 1) for own in recipe.inputs)
        require(placed, "each column needs its place in the training file")
        require(
            len(set(self.labels)) == len(self.labels) == len(self.classes),
            "each class needs its label",
        )
        require(
            (len(self.classes) == 2) == bool(self.risk), "two classes, and only two, have a risk"
        )
        shape = shape_of(self.kind)
        is_usual = self.imputes and len(self.classes) == 2
        require(is_usual or self.kind == "c45.tree", "only a tree takes gaps, or many classes")
        model = shape.model_validate(self.model).build(schema)
        risk = Calibration(**self.risk.model_dump()) if self.risk else None
        return KeptModel(
            model, list(self.labels), risk, self.imputes, recipe, self.missing, self.training
        )


def save_model(model: Any, path: str | PathLike[str]) -> None:
    """Write a fitted classifier, or a model that `load_model` gave, to a JSON file."""
    write_file(path, dump_model(model))


def load_model(path: str | PathLike[str]) -> KeptModel:
    """The model in a file that `save_model`, `pima-lab fit` or a page wrote."""
    return parse_model(read_file(path, MOST_BYTES))


def read_file(path: str | PathLike[str], most: int) -> bytes:
    """Enough of it to tell whether it has more than `most` bytes."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def write_file(path: str | PathLike[str], content: bytes) -> None:
    try:
        Path(path).expanduser().write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror}.") from None


def dump_model(model: Any) -> bytes:
    try:
        saved = SavedModel.of(KeptModel.of(model))
    except ValidationError as error:
        raise InputError(f"This model cannot be saved. {_complaint(error)}") from None
    data = saved.model_dump(mode="json", exclude_defaults=True)
    content = f"{_laid_out(data | {'checksum': checksum(data)})}\n".encode()
    parse_model(content)  # what cannot be opened is better refused now
    return content


def parse_model(content: bytes) -> KeptModel:
    if len(content) > MOST_BYTES:
        raise InputError(f"A model's file may have at most {MOST_BYTES // 10**6} MB.")
    try:
        data = json.loads(content)
        version = _Heading.model_validate(data).version
    except ValueError, RecursionError:
        raise InputError("This is not a model that Pima Lab saved, or not all of one.") from None
    if version > VERSION:
        raise InputError(f"This model was saved in format {version}, by a newer Pima Lab.")
    stated = data.pop("checksum", None)
    try:
        kept = SavedModel.model_validate(data).build()
        require(stated == checksum(data), "it was changed after it was saved")
    except ValidationError as error:
        raise InputError(f"This model's file is damaged. {_complaint(error)}") from None
    except (InputError, RecursionError) as error:
        raise InputError(f"This model cannot be opened: {error}.") from None
    return kept


def checksum(data: Any) -> str:
    """Of the values, whatever their layout. With any other model, its scores would mislead."""
    values = json.loads(json.dumps(data), parse_int=float)
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"In {'.'.join(map(str, first['loc']))[:80]!r}: {first['msg']}."


def _laid_out(data: Any, indent: str = "") -> str:
    """JSON with each short part on one line, so that a person can read it."""
    flat, inner = json.dumps(data, ensure_ascii=False), f"{indent}  "
    if len(indent + flat) <= _WIDTH or not isinstance(data, dict | list) or not data:
        return flat
    if isinstance(data, dict):
        lines = [f"{_laid_out(key)}: {_laid_out(part, inner)}" for key, part in data.items()]
    else:
        lines = [_laid_out(part, inner) for part in data]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{flat[-1]}"

"""Kinds of parameter. Widgets, links, options, validation and the reference all read these."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from pima_models.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Parameter:
    """A setting's name and meaning. Its `tuned` value is the estimator's own default."""

    name: str
    label: str
    help: str
    paper: Any = None
    main: bool = False  # in view on the page, not folded away
    when: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # it acts only at these settings
    basis: tuple[str, ...] = ()  # the parameters that decide which parts of a model its value names
    idle: str = ""  # why a change of it may leave the model as it was

    def acts(self, settings: dict[str, Any]) -> bool:
        return all(settings[name] in values for name, values in self.when.items())

    @property
    def annotation(self) -> Any:
        raise NotImplementedError

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation)

    def check(self, value: Any) -> Any:
        """The value as plain JSON data, or an `InputError` that names this parameter."""
        try:
            return self._adapter.dump_python(self._adapter.validate_python(value), mode="json")
        except ValidationError as error:
            raise InputError(self._complaint(value, error)) from None

    def _complaint(self, value: Any, error: ValidationError) -> str:
        return f"{self.name} must be {self.allowed}, not {str(value)[:60]!r}."

    def parse(self, text: str) -> Any:
        """The value that `text` stands for in a link or on the command line."""
        return self.check(text)

    def format(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))

    def show(self, value: Any) -> str:
        """The value as its control shows it."""
        return f"{Decimal(str(value)).normalize():,f}"

    def phrase(self, value: Any) -> str:
        """The label and the value, for the middle of a sentence."""
        return f"{self.label[0].lower()}{self.label[1:]}: {self.show(value)}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Integer(Parameter):
    low: int
    high: int
    log: bool = False  # slide in steps of 1, 2, 5, 10, ...

    @property
    def annotation(self) -> Any:
        return Annotated[int, Field(ge=self.low, le=self.high)]

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Real(Parameter):
    low: float
    high: float
    step: float = 0.01
    log: bool = False  # slide in steps of 1, 2, 5, 10, ... from `step` up

    @property
    def annotation(self) -> Any:
        return Annotated[float, Field(ge=self.low, le=self.high, allow_inf_nan=False)]

    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Flag(Parameter):
    @property
    def annotation(self) -> Any:
        return bool

    @property
    def allowed(self) -> str:
        return "true or false"

    def show(self, value: Any) -> str:
        return "on" if value else "off"


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Parameter):
    options: dict[str, str]  # value -> label

    @property
    def annotation(self) -> Any:
        return Literal[tuple(self.options)]

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(self.options)}"

    def show(self, value: Any) -> str:
        return self.options[value]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Several(Parameter):
    """A list of words, written `a,b` or as JSON."""

    def parse(self, text: str) -> Any:
        if text.startswith("[") or text == "null":
            return self.check(_json(self.name, text))
        return self.check([word.strip() for word in text.split(",") if word.strip()])


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices(_Several):
    options: dict[str, str]  # value -> label

    @property
    def annotation(self) -> Any:
        word: Any = Literal[tuple(self.options)]
        return Annotated[list[word], Field(min_length=1, max_length=len(self.options))]

    @property
    def allowed(self) -> str:
        return f"one or more of {', '.join(self.options)}"

    def show(self, value: Any) -> str:
        return ", ".join(self.options[option] for option in value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Inputs(_Several):
    """Some of the table's columns by name; `None` leaves the choice to the method."""

    @property
    def annotation(self) -> Any:
        return Annotated[list[str], Field(min_length=1, max_length=1000)] | None

    @property
    def allowed(self) -> str:
        return "a list of column names"

    def show(self, value: Any) -> str:
        return ", ".join(value or ["any"])


@dataclass(frozen=True, eq=False, kw_only=True)
class Structured(Parameter):
    """Edits that belong to one table, such as cut points or rules; `None` means unedited.

    They are JSON in links and on the command line, and the method's view supplies their editor.
    """

    shape: Any  # a type that pydantic validates
    example: str  # JSON, for messages and the reference

    @property
    def annotation(self) -> Any:
        return self.shape | None

    @property
    def allowed(self) -> str:
        return f"JSON such as {self.example}"

    def show(self, value: Any) -> str:
        return "unedited" if value is None else "edited"

    def phrase(self, value: Any) -> str:
        return self.label.lower()

    def _complaint(self, value: Any, error: ValidationError) -> str:
        first = error.errors()[0]
        place = "".join(f"[{step!r}]" for step in first["loc"])
        return f"{self.name}{place}: {first['msg']}. It must be {self.allowed}."

    def parse(self, text: str) -> Any:
        return self.check(_json(self.name, text))


def _json(name: str, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        raise InputError(f"{name} must be JSON, not {text[:60]!r}.") from None

"""What the registry knows about one method."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Literal

from pima_models.core.built import Built
from pima_models.core.errors import InputError
from pima_models.core.parameters import Choice, Parameter, Real

PRESET = Choice(
    "preset",
    "Preset",
    "Paper is the method as published, flaws included. Tuned is the same method at its best on "
    "any table. Each keeps the changes that you make to it.",
    options={"tuned": "Tuned", "paper": "Paper"},
)
AIM = Choice(
    "aim",
    "Aim",
    "What training tries to get right. Where cases are rare, the most accurate model finds none of "
    "them. Balanced counts both classes alike. Sensitivity finds a given share of the cases, with "
    "as few false positives as it can. Auto is balanced if the rarer class is 30% of the training "
    "rows or less, and otherwise accuracy.",
    paper="accuracy",
    options={
        "auto": "Auto",
        "accuracy": "Accuracy",
        "balanced": "Balanced accuracy",
        "sensitivity": "Sensitivity",
    },
)
MIN_SENSITIVITY = Real(
    "min_sensitivity",
    "Cases to find",
    "The share of positive rows to find. Training asks for a little more, since a model finds "
    "fewer of the cases that it has not met.",
    paper=0.8,
    when={"aim": ("sensitivity",)},
    idle="No cut-off of this model lies between the two shares.",
    low=0.05,
    high=1,
)
AIMING = AIM, MIN_SENSITIVITY  # every method has these


@dataclass(frozen=True)
class PaperProtocol:
    """How a paper split its rows. Unlike ours, these splits may part identical rows."""

    split: Literal["stratified", "shuffled", "in order", "folds"]
    missing: Literal["impute", "drop", "zeros"]
    test_share: float = 0.3
    train_share: float | None = None  # for "in order", where some rows may go unused
    repeats: int = 1


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    title: str
    summary: str  # one sentence on what it does
    estimator: str  # "module:Class", imported on first use
    size_unit: str  # plural: gates, nodes, rules, leaves
    protocol: PaperProtocol
    own_parameters: tuple[Parameter, ...] = ()
    colour: str = "#8A8F98"
    page: str | None = None  # its script in pages/; baselines have none
    note: str = ""  # a caveat that stands beside its scores, such as "adaptation"
    paper: str = ""  # where it is published
    short: str = ""  # among the other methods of its page
    tuning: str = ""  # one sentence on what the tuned preset changes

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return *self.own_parameters, *AIMING

    @property
    def built(self) -> Built:
        """The parameter that holds a hand-built model. Only the baselines have none."""
        return next(p for p in self.own_parameters if isinstance(p, Built))

    @cached_property
    def estimator_class(self) -> Any:
        return resolve_name(self.estimator)

    @cached_property
    def _presets(self) -> dict[str, dict[str, Any]]:
        defaults = inspect.signature(self.estimator_class).parameters
        return {
            "tuned": {p.name: p.check(defaults[p.name].default) for p in self.parameters},
            "paper": {p.name: p.check(p.paper) for p in self.parameters},
        }

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        known = ", ".join(p.name for p in self.parameters) or "none"
        raise InputError(f"{self.name} has no parameter {name[:60]!r}. It has: {known}.")

    def settings(self, preset: str, changes: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Every parameter's value: the preset's, unless `changes` gives another."""
        checked = {name: self.parameter(name).check(v) for name, v in (changes or {}).items()}
        values = self._presets[PRESET.check(preset)]
        lists = {name: v.copy() for name, v in values.items() if type(v) is list}
        return values | lists | checked


def by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}

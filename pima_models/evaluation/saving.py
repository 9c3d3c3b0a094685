"""Experiments as a versioned JSON file. It holds settings, never rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pima_models.core.errors import InputError
from pima_models.evaluation.experiment import DESIGN, Experiment
from pima_models.methods import get_method
from pima_models.tables.table import Table

VERSION = 1
MOST_RUNS = 20
Choices = dict[str, str | list[str] | bool]  # as in `Table.choices`


class SavedRun(BaseModel):
    """Every parameter is written out, so that a later change to a preset leaves it as it was."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    table: Annotated[str, Field(max_length=60)]  # `Table.key`
    table_title: str
    read: Choices
    method: str
    preset: str
    parameters: dict[str, Any]
    design: dict[str, Any]

    @classmethod
    def of(cls, experiment: Experiment) -> "SavedRun":
        return cls(
            table=experiment.table.key,
            table_title=experiment.table.title,
            read=experiment.table.choices,
            method=experiment.method,
            preset=experiment.preset,
            parameters=experiment.settings,
            design=experiment.design,
        )

    def check(self) -> None:
        get_method(self.method).settings(self.preset, self.parameters)
        _check_design(self.design)

    def experiment(self, table: Table) -> Experiment:
        if table.key != self.table:
            raise InputError(f"This run was made on {self.table_title!r}, not on this table.")
        return Experiment(table, self.method, self.preset, self.parameters, **self.design)


def on_one_design(
    runs: Sequence[SavedRun], table: Table, design: Mapping[str, Any]
) -> list[Experiment]:
    """The runs under `design`. Those that differ only in their missing values keep their own."""
    pinned = [run.experiment(table) for run in runs]
    alike = [Experiment(table, e.method, e.preset, e.parameters, **design) for e in pinned]
    policies = defaultdict[Experiment, set[str]](set)
    for experiment, pin in zip(alike, pinned, strict=True):
        policies[experiment].add(pin.missing)
    return [
        replace(experiment, missing=pin.missing) if len(policies[experiment]) > 1 else experiment
        for experiment, pin in zip(alike, pinned, strict=True)
    ]


class _Heading(BaseModel):
    format: Literal["pima-lab runs"]
    version: Annotated[int, Field(ge=1)]


class SavedRuns(_Heading):
    runs: Annotated[list[SavedRun], Field(max_length=MOST_RUNS)]
    comparison: dict[str, Any] = {}  # the design on which they were compared, if they were


def dump_runs(
    runs: Sequence[SavedRun], indent: int | None = 2, comparison: Mapping[str, Any] | None = None
) -> str:
    saved = SavedRuns(
        format="pima-lab runs", version=VERSION, runs=list(runs), comparison=dict(comparison or {})
    )
    return saved.model_dump_json(indent=indent, exclude_defaults=True)


def load_runs(content: str | bytes) -> list[SavedRun]:
    return load_saved(content).runs


def load_saved(content: str | bytes) -> SavedRuns:
    try:
        if (version := _Heading.model_validate_json(content).version) > VERSION:
            raise InputError(f"These runs were saved in format {version}, by a newer Pima Lab.")
        saved = SavedRuns.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"These are not saved runs. In {place[:80]}: {first['msg']}.") from None
    for number, run in enumerate(saved.runs, 1):
        try:
            run.check()
        except InputError as error:
            raise InputError(f"Saved run {number}: {error}") from None
    _check_design(saved.comparison)
    return saved


def _check_design(design: Mapping[str, Any]) -> None:
    known = {setting.name: setting for setting in DESIGN}
    for name, value in design.items():
        if name not in known:
            raise InputError(f"There is no setting {name[:60]!r}.")
        known[name].check(value)

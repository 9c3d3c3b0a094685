"""Experiments as a versioned JSON file. It holds settings, never rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pima_models.core.errors import InputError
from pima_models.core.parameters import Parameter
from pima_models.evaluation.experiment import DESIGN, SHARED, Experiment, shared_aim
from pima_models.methods import get_method
from pima_models.tables.table import Table

VERSION = 2
READER = 3  # goes up when a file that was read before is given other values
MOST_RUNS = 20
# The parameters that format 1 may lack, with the values that its runs were made with.
_PRUNED_BY_ERRORS = {"prune_by": "errors", "leaf_share": 0.0}
_IMPLIED_IN_1: dict[str, dict[str, Any]] = {
    "nand-ga": {"taught_cuts": True},
    "nand-ebbm": {"taught_cuts": True},
    "gp": {"error_tolerance": 0.0},
    "softset-mean": {"select": False},
    "softset-percent": {"select": False},
    "wbbn": {"open_ended": False},
    "c45": _PRUNED_BY_ERRORS,
    "neuro-fuzzy": _PRUNED_BY_ERRORS | {"decision": "centroid"},
}
# Those that either format may lack.
_IMPLIED: dict[str, dict[str, Any]] = {
    "neuro-fuzzy": {"selection": "gain", "tree_cuts": "crossings"},
}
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
    reader: int = 1  # the `READER` that made the table's key

    @classmethod
    def of(cls, experiment: Experiment) -> SavedRun:
        return cls(
            table=experiment.table.key,
            table_title=experiment.table.title,
            read=experiment.table.choices,
            method=experiment.method,
            preset=experiment.preset,
            parameters=experiment.settings,
            design=experiment.design,
            reader=READER,
        )

    def check(self) -> None:
        get_method(self.method).settings(self.preset, self.parameters)
        _check_settings(self.design, DESIGN)

    def fits(self, table: Table) -> bool:
        """An earlier reader may have given its file other values, so then the name must do."""
        is_earlier = self.reader < READER and self.table.startswith("own-")
        # It guessed the positive class of 1 and 2, which is now asked.
        read = {k: v for k, v in table.choices.items() if k != "positive" or k in self.read}
        is_same_file = (table.title, read) == (self.table_title, self.read)
        return table.key == self.table or (is_earlier and is_same_file)

    def moved_to(self, table: Table) -> SavedRun:
        return self.model_copy(update={"table": table.key, "read": table.choices, "reader": READER})

    def experiment(self, table: Table) -> Experiment:
        if not self.fits(table):
            raise InputError(f"This run was made on {self.table_title!r}, not on this table.")
        return Experiment(table, self.method, self.preset, self.parameters, **self.design)


def on_one_design(
    runs: Sequence[SavedRun], table: Table, design: Mapping[str, Any]
) -> list[Experiment]:
    """The runs under `design` and one aim. Those that differ only in missing values keep those."""
    pinned = [run.experiment(table) for run in runs]
    design = shared_aim(pinned) | dict(design)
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
    comparison: dict[str, Any] = {}  # the design and aim of their comparison, if there was one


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
    if version == 1:
        saved = _from_format_1(saved)
    saved.runs = [
        run.model_copy(update={"parameters": _IMPLIED.get(run.method, {}) | run.parameters})
        for run in saved.runs
    ]
    for number, run in enumerate(saved.runs, 1):
        try:
            run.check()
        except InputError as error:
            raise InputError(f"Saved run {number}: {error}") from None
    _check_settings(saved.comparison, SHARED)
    return saved


def _from_format_1(saved: SavedRuns) -> SavedRuns:
    """Everything aimed at accuracy then."""
    aim, runs = {"aim": "accuracy"}, []
    for run in saved.runs:
        implied = aim | _IMPLIED_IN_1.get(run.method, {})
        if run.parameters.get("cut_rule") == "thirds":
            implied.pop("taught_cuts", None)
        runs.append(run.model_copy(update={"parameters": implied | run.parameters}))
    return saved.model_copy(update={"runs": runs, "comparison": aim | saved.comparison})


def _check_settings(values: Mapping[str, Any], settings: Sequence[Parameter]) -> None:
    known = {setting.name: setting for setting in settings}
    for name, value in values.items():
        if name not in known:
            raise InputError(f"There is no setting {name[:60]!r}.")
        known[name].check(value)

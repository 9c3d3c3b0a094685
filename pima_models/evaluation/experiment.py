"""An experiment as a frozen value: the cache key, the link, the saved file and the snippet."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

lazy from sklearn.base import BaseEstimator

from pima_models.baselines.entry import rival_entry
from pima_models.core.built import evolves
from pima_models.core.method import AIMING, MIN_SENSITIVITY, Method
from pima_models.core.parameters import Choice, Integer, Real
from pima_models.methods import METHODS, get_method
from pima_models.tables.table import Table
lazy from pima_models.baselines.rival import own_copy, rival_title
lazy from pima_models.learning.estimator import ReadableClassifier

PROTOCOL = Choice(
    "protocol",
    "Scored by",
    "A hold-out scores the very model that is shown. Cross-validation trains once for each fold, "
    "and gives a steadier figure. The paper's protocol splits the rows as its authors did.",
    options={"holdout": "Hold-out", "cv": "Cross-validation", "paper": "The paper's protocol"},
)
MISSING = Choice(
    "missing",
    "Missing values",
    "Impute fills a gap with the training rows' median, or their commonest word. Several papers "
    "dropped incomplete rows, or kept the gaps as zeros.",
    options={"impute": "Impute", "drop": "Drop the rows", "zeros": "Keep as zeros"},
)
TEST_SHARE = Real(
    "test_share", "Test share", "The share of rows held out.", low=0.05, high=0.9, step=0.05
)
FOLDS = Integer("folds", "Folds", "Each row is tested once, in one fold.", low=2, high=20)
REPEATS = Integer(
    "repeats", "Repeats", "How often to shuffle and split again.", low=1, high=1000, log=True
)
SEED = Integer("seed", "Seed", "Decides the split and every random choice.", low=0, high=2**32 - 1)
DESIGN = (PROTOCOL, MISSING, TEST_SHARE, FOLDS, REPEATS, SEED)
SHARED = (*DESIGN, *AIMING)  # what compared experiments have in common
_COMMON_LEVELS = 30  # no method tells more of a text column's levels apart
type _Method = str | BaseEstimator  # as a field's type, the lazy import would be loaded at once


@dataclass(frozen=True, eq=False)
class Experiment:
    """One method on one table under one protocol.

    `missing`, `test_share` and `repeats` default to the paper's own under its protocol, and
    otherwise to imputing, 30% and 1. `parameters` keeps only what differs from the preset.
    `method` may be given as any scikit-learn classifier, and then becomes a name for it.
    """

    table: Table
    method: _Method
    preset: str = "tuned"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    protocol: str = "holdout"
    missing: Any = None
    test_share: Any = None
    folds: int = 10
    repeats: Any = None
    seed: int = 0
    aim: Any = None  # this and the next are another way to give those two parameters
    min_sensitivity: Any = None
    rival: Any = field(default=None, repr=False)  # a copy of the classifier that `method` was

    def __post_init__(self) -> None:
        if not isinstance(self.method, str):
            self._adopt(self.method)
        if self.method in METHODS:
            vars(self).update(rival=None)
        aiming = {p.name: value for p in AIMING if (value := getattr(self, p.name)) is not None}
        vars(self).update(dict.fromkeys(aiming), parameters={**self.parameters, **aiming})
        defaults = design_defaults(self.protocol, self.entry)
        for setting in DESIGN:
            value = getattr(self, setting.name)
            value = defaults[setting.name] if value is None else setting.check(value)
            object.__setattr__(self, setting.name, value)
        entry, preset = self.entry, self.entry.settings(self.preset)
        given = {name: entry.parameter(name).check(v) for name, v in self.parameters.items()}
        changes = {name: given[name] for name, v in preset.items() if given.get(name, v) != v}
        object.__setattr__(self, "parameters", changes)

    def _adopt(self, classifier: Any) -> None:
        rival = own_copy(classifier)
        own, entry = rival.get_params(), getattr(rival, "entry", None)
        ours = isinstance(entry, Method) and type(rival) is entry.estimator_class
        # One of ours keeps its readable model, unless it has a seed that would be lost.
        if entry and ours and own.pop("random_state") in (None, 0, self.seed):
            vars(self).update(method=entry.name, parameters=own | dict(self.parameters))
        else:
            vars(self).update(method=rival_title(rival), rival=rival)

    @property
    def entry(self) -> Method:
        return get_method(self.method) if self.rival is None else rival_entry(self.method)

    @property
    def title(self) -> str:
        """The method and its preset, and whether that was changed."""
        return self.titled(["changed"] if self.searched.own_changes else [])

    @property
    def built(self) -> Any:
        """What a person has built in place of the search, if anything."""
        return self.parameters.get("built")

    @property
    def making(self) -> str:
        """Nothing, unless a person had a hand in the model."""
        if self.built is None:
            return ""
        return "evolved from one built by hand" if evolves(self.built) else "built by hand"

    @property
    def searched(self) -> Experiment:
        """The same, with the model left to the method."""
        if self.built is None:
            return self
        return self.changed(**dict.fromkeys(self.entry.built.names))

    @property
    def own_changes(self) -> dict[str, Any]:
        """`parameters` without the aim, which is shown on its own."""
        return {k: v for k, v in self.parameters.items() if self.entry.parameter(k) not in AIMING}

    @property
    def aiming(self) -> dict[str, Any]:
        settings = self.settings
        return {parameter.name: settings[parameter.name] for parameter in AIMING}

    @property
    def asks_for_aim(self) -> bool:
        """Whether its aim is another than its preset's."""
        return "aim" in self.parameters

    def titled(self, changes: Sequence[str]) -> str:
        preset = self.preset if self.entry.page else ""
        notes = list(filter(None, [preset, self.making, *changes, self.entry.note]))
        return self.entry.title + (f" ({', '.join(notes)})" if notes else "")

    @property
    def settings(self) -> dict[str, Any]:
        """Every parameter's value."""
        return self.entry.settings(self.preset, self.parameters)

    @property
    def design(self) -> dict[str, Any]:
        """How it is scored: the values of `DESIGN`."""
        return {setting.name: getattr(self, setting.name) for setting in DESIGN}

    @property
    def split(self) -> str:
        """The kind of split: one of a `PaperProtocol`'s."""
        kinds = {"holdout": "stratified", "cv": "folds", "paper": self.entry.protocol.split}
        return kinds[self.protocol]

    @cached_property
    def fold_count(self) -> int:
        if self.split == "in order":
            return 1
        return self.repeats * (self.folds if self.split == "folds" else 1)

    def changed(self, **parameters: Any) -> Experiment:
        """With these parameters, and without the edits that were made for their old values."""
        moved = {name for name, old in self.settings.items() if parameters.get(name, old) != old}
        kept = {
            name: value
            for name, value in self.parameters.items()
            if moved.isdisjoint(self.entry.parameter(name).basis)
        }
        return replace(self, parameters=kept | parameters)

    def reseeded(self, step: int) -> Experiment:
        return replace(self, seed=(self.seed + step) % (SEED.high + 1))

    def make_model(self) -> ReadableClassifier:
        own = {} if self.rival is None else {"classifier": self.rival}
        return self.entry.estimator_class(**own, random_state=self.seed, **self.settings)

    def estimate_seconds(self) -> float:
        return self._seconds

    @cached_property
    def _seconds(self) -> float:
        (rows, columns), levels = self.table.frame.shape, self.table.levels
        indicators = sum(min(count, _COMMON_LEVELS) for count in levels)
        encoding = len(levels) * (1e-3 + 1e-7 * rows)
        fitting = self.make_model().estimate_seconds(rows, columns, indicators)
        return self.fold_count * (encoding + fitting)

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        settings = json.dumps([self.parameters, self.design])
        rival = self.rival is not None and repr(self.rival.get_params())
        return self.table, self.method, self.preset, settings, rival

    @property
    def _reading(self) -> tuple[Any, ...]:
        """It counts even where it gave the same rows, since a second file is read the same way."""
        return self.table.choices, self.table.reading

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Experiment)
            and self._identity == other._identity
            and self._reading == other._reading
        )

    def __hash__(self) -> int:
        return hash(self._identity)


def shared_aim(experiments: Sequence[Experiment]) -> dict[str, Any]:
    """One aim for all: the first that was asked for, or else the presets', with tuned's first."""
    asked = [e for e in experiments if e.asks_for_aim]
    tuned = [e for e in experiments if e.preset == "tuned"]
    first = next(iter([*asked, *tuned, *experiments]), None)
    return first.aiming if first else {"aim": "auto", "min_sensitivity": MIN_SENSITIVITY.paper}


def design_defaults(protocol: str, method: Method | None = None) -> dict[str, Any]:
    """The values of `DESIGN` that hold where the user sets none."""
    ours = {"missing": "impute", "test_share": 0.3, "repeats": 1}
    if protocol == "paper" and method:
        ours = {name: getattr(method.protocol, name) for name in ours}
    return {"protocol": "holdout", "folds": 10, "seed": 0} | ours

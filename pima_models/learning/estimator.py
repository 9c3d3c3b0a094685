"""The scikit-learn classifier that every method and baseline extends."""

import copy
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from inspect import cleandoc
from textwrap import fill
from typing import Any, ClassVar, NamedTuple, Self, get_args

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from pima_models.core.errors import InputError
from pima_models.core.labels import positive_position
from pima_models.core.memory import Recall
from pima_models.core.method import Method
from pima_models.core.model import ReadableModel
from pima_models.core.progress import Progress
from pima_models.core.schema import Schema
from pima_models.learning.aim import Aim, Rows
from pima_models.learning.predicting import Predictor
from pima_models.learning.risk import Calibration
from pima_models.learning.sampling import sample_rows

_CALIBRATION_ROWS = 10_000

_DOCSTRING = """{summary}

{notes}

Parameters
----------
{parameters}random_state : int, RandomState or None, default 0
    Decides every random choice.

Attributes
----------
model_ : ReadableModel
    The model that predicts, in the table's own units.
history_ : sequence of (int, ReadableModel)
    The best model at steps of the training, where it has steps.
details_ : {details}
    What else the training found.
aim_ : Aim
    The aim that was in force, with `auto` settled.
classes_ : ndarray
    The labels, as they were given.
"""


@dataclass(frozen=True)
class Learnt[Details]:
    """What training has found so far. It shares no array that training goes on changing."""

    model: ReadableModel
    details: Details  # whatever else the method's view shows
    history: Sequence[tuple[int, ReadableModel]] = ()  # (step, best model then); may be lazy
    candidates: Sequence[ReadableModel] = ()  # among which `choose` picked the model
    edited_parts: Hashable = None  # the learnt parts, if the user's edits single some of them out


class PreparedFold(NamedTuple):
    """A fold's training rows, once the part of a fit that is alike for all methods is done."""

    attributes: Mapping[str, Any]  # the fitted ones that this part gives
    matrix: np.ndarray
    labels: np.ndarray  # 1 for the positive class, else 0
    recall: Recall  # for `Rows.shared`


# The share of the work that is done, and a function that builds what has been learnt.
type Checkpoint[Details] = tuple[float, Callable[[], Learnt[Details]]]


@dataclass(eq=False, repr=False, kw_only=True)
class ReadableClassifier[Details](Predictor, ClassifierMixin, BaseEstimator):
    """Takes missing cells, text columns and text labels, and holds a readable `model_`.

    A subclass is a dataclass whose fields are its parameters, with the `tuned` values as defaults.
    """

    aim: str = "auto"
    min_sensitivity: float = 0.8
    random_state: Any = 0

    entry: ClassVar[Method]  # in the registry
    step_name: ClassVar[str] = "Generation"  # what the steps of `history_` count
    multiclass: ClassVar[bool] = False
    choosing: ClassVar[frozenset[str]] = frozenset()  # parameters that only `choose` reads

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "entry" in vars(cls):
            cls.__doc__ = _docstring(cls)

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint[Details]]:
        """Learn from rows encoded by `self.schema_`, towards their aim.

        Yield a checkpoint every few hundredths of a second, and one at the end. Training may be
        stopped at any of them, and what it learns must not depend on where they fall.
        """
        raise NotImplementedError

    def choose(self, candidates: Sequence[Any], rows: Rows) -> ReadableModel:
        """The model to keep, of several that one training has found."""
        raise NotImplementedError

    def check_settings(self) -> None:
        """Raise an `InputError` that names any impossible combination of parameters."""

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        """Roughly how long a fit takes, to tell quick work from slow and to refuse the endless.

        `indicators` counts the common levels of the text columns.
        """
        raise NotImplementedError

    @property
    def moments(self) -> tuple[str, int, int]:
        """What the rounds of its training are called, and the first and last that can be shown."""
        return "", 1, 1

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        progress: Progress[Self] | None = None,
        class_names: Sequence[str] | None = None,
    ) -> Self:
        """Train. `class_names`, in the order of `classes_`, name the labels in the model's text."""
        trainer = self._trainer()
        table = trainer._validated(X, y, reset=True)
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(table))
        if weights is not None and not weights.all() and len(y := column_or_1d(y)) == len(table):
            table, y, weights = table[weights > 0], y[weights > 0], weights[weights > 0]
        labels = trainer._learn_table(table, y, class_names)
        rows = trainer.aimed_rows(trainer.schema_.encode(table, self.imputes), labels, weights)
        trainer._note_table(table, rows.matrix)
        return self._take_over(trainer, rows, progress)

    @staticmethod
    def learnt_alike(
        frame: pd.DataFrame, labels: np.ndarray, classes: Sequence[str]
    ) -> dict[str, Any]:
        """The fitted attributes that every method would learn alike from these training rows."""
        blank: ReadableClassifier = ReadableClassifier()
        parameters = set(vars(blank))
        blank._learn_table(blank._validated(frame, labels, reset=True), labels, classes)
        return {name: value for name, value in vars(blank).items() if name not in parameters}

    def fit_prepared(self, fold: PreparedFold, progress: Progress[Self] | None = None) -> Self:
        """The rest of `fit`."""
        trainer = self._trainer()
        trainer.__dict__.update(fold.attributes)
        rows = replace(trainer.aimed_rows(fold.matrix, fold.labels), recall=fold.recall)
        return self._take_over(trainer, rows, progress)

    def _trainer(self) -> Self:
        """A copy trains, so that a fit which fails leaves this estimator as it was."""
        trainer = copy.copy(self)
        # Kernels do not check bounds, so they only ever see validated settings.
        for parameter in self.entry.parameters:
            setattr(trainer, parameter.name, parameter.check(getattr(self, parameter.name)))
        trainer.check_settings()
        return trainer

    def _take_over(self, trainer: Self, rows: Rows, progress: Progress[Self] | None) -> Self:
        """Let the copy train, and keep what it has learnt."""
        for done, learnt in trainer._train(rows, _seed(self.random_state)):
            if progress and progress(done, partial(trainer._snapshot, learnt, rows)):
                break
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        self.__dict__ = vars(trainer._snapshot(learnt, rows)) | given
        return self

    def aimed_rows(self, matrix: np.ndarray, labels: np.ndarray, weights: Any = None) -> Rows:
        return Rows.of(matrix, labels, weights, Aim(self.aim, self.min_sensitivity))

    def calibrate(self, rows: Rows) -> Calibration | None:
        if len(self.classes_) > 2:
            return None
        some = rows.only(sample_rows(rows.labels, _CALIBRATION_ROWS))
        return Calibration.fit(self.model_.log_odds(some.matrix), some.labels, some.given)

    def _in_order(self, X: Any) -> Any:
        names = getattr(self, "feature_names_in_", np.array([])).tolist()
        if isinstance(X, pd.DataFrame) and X.size and X.columns.tolist() == names:
            return X  # for one row, the full check takes longer than the verdict
        check_is_fitted(self, "model_")
        return self._validated(X)

    def _learn_table(self, table: Any, y: Any, class_names: Sequence[str] | None) -> np.ndarray:
        """Learn the classes and the schema, and give each row's class by its number."""
        labels = self._learn_classes(y, len(table))
        self.declared_order_, self.declared_count_ = self._declared_classes(y)
        names = class_names or [str(label) for label in self.classes_]
        self.schema_: Any = Schema.learn(table, [names[i] for i in self._order])
        self.row_count_ = len(table)
        return labels

    def _note_table(self, table: Any, matrix: np.ndarray) -> None:
        """What a saved or exported model needs in order to read a file like this table."""
        self.ranges_ = np.column_stack([np.fmin.reduce(matrix), np.fmax.reduce(matrix)])
        kinds = table.dtypes if isinstance(table, pd.DataFrame) else [table.dtype] * table.shape[1]
        self.booleans_ = [position for position, dtype in enumerate(kinds) if dtype.kind == "b"]
        self.reading_: Any = None  # its table's recipe and missing-value policy, if it had one

    def _validated(self, X: Any, y: Any = "no_validation", reset: bool = False) -> Any:
        if hasattr(X, "to_pandas"):  # such as a polars frame, whose names must not be lost
            X = X.to_pandas()
        if not isinstance(X, pd.DataFrame):
            # A list that mixes numbers and words would otherwise become all words.
            dtype = object if isinstance(X, list) else None
            X = check_array(X, dtype=dtype, ensure_all_finite=False, estimator=self)
        elif 0 in X.shape:
            raise InputError("The table has no rows or no input columns.")
        validate_data(self, X, y, reset=reset, skip_check_array=True)
        return X

    def _learn_classes(self, y: Any, rows: int) -> np.ndarray:
        y = column_or_1d(y, warn=True)
        if len(y) != rows:
            raise InputError(f"There are {rows} rows but {len(y)} labels.")
        if pd.isna(y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
            raise InputError("Some labels are missing (NaN) or infinite. Leave those rows out.")
        codes, self.classes_ = pd.factorize(y, sort=True)
        if y.dtype.kind not in "biu":
            check_classification_targets(self.classes_[:20])
        count = len(self.classes_)
        if count < 2:
            raise InputError("The training rows hold one class only; two are needed.")
        if count > 2 and not self.multiclass:
            raise InputError(f"Only binary classification is supported; found {count} classes.")
        # Labels sort alphabetically, which would make "no diabetes" the positive class.
        swapped = count == 2 and positive_position(self.classes_.tolist()) == 0
        self._order = np.arange(count)[:: -1 if swapped else 1]
        return self._order[codes]

    def _declared_classes(self, y: Any) -> tuple[np.ndarray, int]:
        """The classes' numbers as categorical labels order them, and how many they declare."""
        declared = getattr(getattr(y, "dtype", None), "categories", self.classes_)
        found = pd.Index(self.classes_).get_indexer(declared)
        return self._order[found[found >= 0]], len(declared)

    def _snapshot(self, learnt: Callable[[], Learnt], rows: Rows) -> Self:
        fitted = copy.copy(self)
        fitted._keep(learnt(), rows)
        return fitted

    def _keep(self, learnt: Learnt[Details], rows: Rows) -> None:
        self.model_, self.history_, self.details_ = learnt.model, learnt.history, learnt.details
        self.candidates_, self.edited_parts_ = learnt.candidates, learnt.edited_parts
        self.aim_, self.calibration_ = rows.aim, self.calibrate(rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.multi_class = self.multiclass
        return tags


def _docstring(estimator: Any) -> str:
    """In numpydoc's layout, from the registry entry and the class's own notes."""
    entry = estimator.entry
    parameters = "".join(
        f"{p.name} : {p.allowed}, default {getattr(estimator, p.name)!r}\n"
        + fill(f"{p.help} Paper: {p.paper!r}.", 96, initial_indent="    ", subsequent_indent="    ")
        + "\n"
        for p in entry.parameters
    )
    details = get_args(estimator.__orig_bases__[-1])[0]
    text = _DOCSTRING.format(
        summary=entry.summary,
        notes=cleandoc(
            estimator.__doc__ or "It takes missing cells, text columns and text labels."
        ),
        parameters=parameters,
        details=getattr(details, "__name__", details),
    )
    return text + (f"\nReferences\n----------\n{fill(entry.paper, 96)}\n" if entry.paper else "")


def _checked_weights(given: Any, rows: int) -> np.ndarray:
    weights = np.asarray(given, float)
    if weights.shape != (rows,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise InputError(f"sample_weight must be a number of 0 or more for each of {rows} rows.")
    if not weights.any():
        raise InputError("Every sample weight is zero.")
    return weights


def _seed(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer) and random_state >= 0:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))

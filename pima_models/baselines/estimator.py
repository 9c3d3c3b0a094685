"""scikit-learn's and XGBoost's classifiers, by default at their usual settings, on one thread.

Each imports its library when it trains, so that a page pays only for those that it uses.
"""

import copy
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import Tags
from sklearn.utils.validation import has_fit_parameter
lazy from sklearn.dummy import DummyClassifier
lazy from sklearn.ensemble import RandomForestClassifier
lazy from sklearn.linear_model import LogisticRegression, SGDClassifier
lazy from sklearn.naive_bayes import GaussianNB
lazy from sklearn.neighbors import KNeighborsClassifier
lazy from sklearn.neural_network import MLPClassifier
lazy from sklearn.svm import SVC
lazy from sklearn.tree import DecisionTreeClassifier

from pima_models.baselines.entry import ENTRIES, NO_DEPTH_LIMIT
from pima_models.baselines.model import BlackBox, Constant, Linear, Stump
from pima_models.core.clock import CLOCK
from pima_models.core.errors import InputError
from pima_models.core.model import odds_of
from pima_models.learning.aim import Rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.learning.features import Features
from pima_models.learning.risk import Calibration
from pima_models.learning.sampling import sample_rows

# These baselines have a fixed budget of iterations, which users cannot raise.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_network")

_MOST_JUDGED = 4000
_MOST_DENSE_CELLS = 10_000_000  # beyond this, indicators of text are stored sparsely


class Baseline(ReadableClassifier[None]):
    scaled: ClassVar[bool] = True
    shown_as: ClassVar[type[BlackBox]] = BlackBox
    memorises: ClassVar[bool] = False  # so its outputs on its own training rows say nothing
    seconds_a_cell: ClassVar[float] = 3e-7
    most_rows: ClassVar[int | None] = None  # for those whose time grows with the square of it

    @property
    def _effort(self) -> float:
        """Its work at these settings, as a multiple of that at the defaults."""
        return 1.0

    def _build(self, rows: int, seed: int) -> Any:
        raise NotImplementedError

    def _size(self, fitted: Any) -> int:
        return 1

    def _features(self, matrix: np.ndarray) -> Features:
        features = Features.learn(self.schema_, matrix, self.scaled)
        large = len(matrix) * len(features.names) > max(_MOST_DENSE_CELLS, 1.5 * matrix.size)
        return features.sparse() if large else features

    def _fit_in_steps(self, built: Any, features: Features, rows: Rows) -> Iterator[float]:
        _fit(built, features.of(rows.matrix), rows.labels, self._weights(rows))
        yield 1.0

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        # Of a text column's indicators, a sparse row stores one.
        columns += indicators if rows * indicators < _MOST_DENSE_CELLS else 0
        refused = self.most_rows and rows > 2 * self.most_rows  # even with half of them held out
        return 0.005 if refused else 0.005 + self._effort * self.seconds_a_cell * rows * columns

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        matrix = rows.matrix
        if self.most_rows and len(matrix) > self.most_rows:
            raise InputError(
                f"{self.entry.title} cannot cope with {len(matrix):,} training rows: its time "
                f"grows with their square, so its limit is {self.most_rows:,}."
            )
        features = self._features(matrix)
        with CLOCK.paused():  # for its imports
            built = self._build(len(matrix), seed)
        self._judged = self._held_out(rows, features, seed) if self.memorises else None

        def learnt() -> Learnt:
            model = self._model(features, self._frozen(built))
            if self._judged and rows.aim.kind != "accuracy":
                return Learnt(model.with_cutoff(self._judged[0].cutoff(self._judged[1])), None)
            return Learnt(model if self._judged else rows.aimed(model), None)

        for done in self._fit_in_steps(built, features, rows):
            yield done, learnt

    def _weights(self, rows: Rows) -> np.ndarray:
        """One that memorises gets every case right at any weight, so it moves its cut-off."""
        return rows.given if self.memorises else rows.weights / rows.weights.mean()

    def _model(self, features: Features, fitted: Any) -> BlackBox:
        return self.shown_as(self.schema_, features, fitted, self._size(fitted), self.entry.summary)

    def _held_out(
        self, rows: Rows, features: Features, seed: int
    ) -> tuple[Rows, np.ndarray] | None:
        """Some training rows, and the outputs on each half of a model of the other half."""
        some = rows.only(sample_rows(rows.labels, _MOST_JUDGED, seed))
        if np.bincount(some.labels).min() < 2:
            return None
        outputs = np.empty(len(some.labels))
        halves = StratifiedKFold(2, shuffle=True, random_state=seed)
        for train, test in halves.split(some.labels, some.labels):
            built = self._build(len(train), seed)
            _fit(built, features.of(some.matrix[train]), some.labels[train], some.given[train])
            half = BlackBox(self.schema_, features, built, 0, "")
            outputs[test] = half.margins(some.matrix[test])
        return some, outputs

    def calibrate(self, rows: Rows) -> Calibration | None:
        if not (judged := self.__dict__.pop("_judged", None)):
            return super().calibrate(rows)
        return Calibration.fit(odds_of(judged[1]), judged[0].labels, judged[0].given)

    def _frozen(self, built: Any) -> Any:
        return built


def _fit(built: Any, values: Any, labels: np.ndarray, weights: np.ndarray) -> None:
    if not np.ptp(weights):
        built.fit(values, labels)
    elif has_fit_parameter(built, "sample_weight"):
        built.fit(values, labels, sample_weight=weights)
    else:  # it draws its rows by weight instead
        drawn = np.random.default_rng(0).choice(len(labels), len(labels), p=weights / weights.sum())
        drawn[:2] = labels.argmin(), labels.argmax()
        built.fit(values[drawn], labels[drawn])


class Majority(Baseline):
    entry, scaled, shown_as = ENTRIES["majority"], False, Constant
    seconds_a_cell = 1e-8

    def _build(self, rows: int, seed: int) -> Any:
        return DummyClassifier(strategy="prior")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class Threshold(Baseline):
    entry, scaled, shown_as = ENTRIES["threshold"], False, Stump

    def _build(self, rows: int, seed: int) -> Any:
        return DecisionTreeClassifier(max_depth=1, random_state=seed)


class _WeightedSum(Baseline):
    shown_as = Linear

    def _size(self, fitted: Any) -> int:
        return fitted.coef_.size + 1


@dataclass(eq=False, repr=False, kw_only=True)
class Logistic(_WeightedSum):
    cost: float = 1.0

    entry = ENTRIES["logistic"]

    def _build(self, rows: int, seed: int) -> Any:
        return LogisticRegression(alpha=1 / self.cost, max_iter=1000)


@dataclass(eq=False, repr=False, kw_only=True)
class GradientDescent(_WeightedSum):
    penalty: float = 1e-4

    entry, seconds_a_cell = ENTRIES["sgd"], 1e-6

    def _build(self, rows: int, seed: int) -> Any:
        return SGDClassifier(alpha=self.penalty, random_state=seed)


@dataclass(eq=False, repr=False, kw_only=True)
class SupportVectors(Baseline):
    cost: float = 1.0
    kernel: str = "rbf"

    entry, seconds_a_cell, most_rows = ENTRIES["svc"], 2e-5, 10_000

    @property
    def _effort(self) -> float:
        return max(self.cost, 1) ** (0.3 if self.kernel == "rbf" else 0.8)

    def _build(self, rows: int, seed: int) -> Any:
        return SVC(C=self.cost, kernel=self.kernel, random_state=seed)

    def _size(self, fitted: Any) -> int:
        return len(fitted.support_)


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Baseline):
    trees: int = 100
    max_depth: int = 6
    learning_rate: float = 0.3

    entry, scaled, seconds_a_cell = ENTRIES["xgboost"], False, 2e-6
    memorises = True

    @property
    def _effort(self) -> float:
        return self.trees / 100 * self.max_depth / 6

    def _build(self, rows: int, seed: int) -> Any:
        try:
            from xgboost import XGBClassifier
        except ValueError:  # XGBoost's own error for a library that does not load
            raise InputError("XGBoost needs OpenMP. On macOS: brew install libomp.") from None

        return XGBClassifier(
            n_estimators=self.trees,
            max_depth=self.max_depth,
            learning_rate=self.learning_rate,
            random_state=seed,
            n_jobs=1,
        )

    def _size(self, fitted: Any) -> int:
        return sum(tree.count("leaf=") for tree in fitted.get_booster().get_dump())


@dataclass(eq=False, repr=False, kw_only=True)
class _Grown(Baseline):
    max_depth: int = NO_DEPTH_LIMIT
    smallest_leaf: int = 1

    scaled, memorises = False, True

    @property
    def _limits(self) -> dict[str, Any]:
        depth = self.max_depth if self.max_depth < NO_DEPTH_LIMIT else None
        return {"max_depth": depth, "min_samples_leaf": self.smallest_leaf}


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(_Grown):
    trees: int = 100

    entry, seconds_a_cell = ENTRIES["random-forest"], 6e-6

    @property
    def _effort(self) -> float:
        return self.trees / 100

    def _build(self, rows: int, seed: int) -> Any:
        judged = min(self.trees, 25)
        return RandomForestClassifier(judged, random_state=seed, warm_start=True, **self._limits)

    def _fit_in_steps(self, built: Any, features: Features, rows: Rows) -> Iterator[float]:
        values, weights = features.of(rows.matrix), self._weights(rows)
        # The same forest as one call gives, but a large one can be stopped on the way.
        step = 100 if values.size < 50_000 else 5
        for trees in [*range(step, self.trees, step), self.trees]:
            _fit(built.set_params(n_estimators=trees), values, rows.labels, weights)
            yield trees / self.trees

    def _frozen(self, built: Any) -> Any:
        frozen = copy.copy(built)
        frozen.estimators_ = list(built.estimators_)
        return frozen

    def _size(self, fitted: Any) -> int:
        return int(sum(tree.tree_.n_leaves for tree in fitted.estimators_))


class NaiveBayes(Baseline):
    entry = ENTRIES["naive-bayes"]

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        return super().estimate_seconds(rows, columns) + 3e-8 * rows * indicators

    def _build(self, rows: int, seed: int) -> Any:
        return GaussianNB()

    def _features(self, matrix: np.ndarray) -> Features:
        return Features.learn(self.schema_, matrix, self.scaled)  # it takes no sparse rows

    def _fit_in_steps(self, built: Any, features: Features, rows: Rows) -> Iterator[float]:
        matrix, labels, weights = rows.matrix, rows.labels, self._weights(rows)
        for some in features.blocks(matrix):
            built.partial_fit(features.of(matrix[some]), labels[some], [0, 1], weights[some])
        built.var_ = np.maximum(built.var_, 1e-9)  # zero when every input is constant
        yield 1.0

    def _size(self, fitted: Any) -> int:
        return 2 * fitted.theta_.size + 1


@dataclass(eq=False, repr=False, kw_only=True)
class Neighbours(Baseline):
    neighbours: int = 5

    entry, seconds_a_cell, most_rows = ENTRIES["knn"], 5e-6, 100_000
    memorises = True

    def _build(self, rows: int, seed: int) -> Any:
        return KNeighborsClassifier(min(self.neighbours, rows))

    def _size(self, fitted: Any) -> int:
        return fitted.n_samples_fit_


class Tree(_Grown):
    entry = ENTRIES["decision-tree"]

    def _build(self, rows: int, seed: int) -> Any:
        return DecisionTreeClassifier(random_state=seed, **self._limits)

    def _size(self, fitted: Any) -> int:
        return int(fitted.get_n_leaves())


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(Baseline):
    hidden_units: int = 100
    penalty: float = 1e-4

    entry, seconds_a_cell = ENTRIES["mlp"], 1e-5

    @property
    def _effort(self) -> float:
        return max(self.hidden_units / 100, 0.5)

    def _build(self, rows: int, seed: int) -> Any:
        # A large table needs fewer passes for the same number of updates.
        passes = int(np.clip(1e6 // rows, 5, 200))
        layers = (self.hidden_units,)
        return MLPClassifier(layers, alpha=self.penalty, max_iter=passes, random_state=seed)

    def _size(self, fitted: Any) -> int:
        return sum(layer.size for layer in fitted.coefs_ + fitted.intercepts_)

"""scikit-learn's and XGBoost's classifiers at their usual settings, on one thread.

Each imports its library when it trains, so that a page pays only for those that it uses.
"""

import copy
import warnings
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from pima_models.baselines.entry import ENTRIES
from pima_models.baselines.model import BlackBox, Linear, Stump
from pima_models.core.clock import CLOCK
from pima_models.core.errors import InputError
from pima_models.core.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.learning.features import Features

# These baselines have a fixed budget of iterations, which users cannot raise.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_network")

_MOST_DENSE_CELLS = 10_000_000  # beyond this, indicators of text are stored sparsely


class Baseline(ReadableClassifier[None]):
    scaled: ClassVar[bool] = True
    shown_as: ClassVar[type[BlackBox]] = BlackBox
    seconds_a_cell: ClassVar[float] = 3e-7
    most_rows: ClassVar[int | None] = None  # for those whose time grows with the square of it

    def _build(self, rows: int, seed: int) -> Any:
        raise NotImplementedError

    def _size(self, fitted: Any) -> int:
        return 1

    def _features(self, matrix: np.ndarray) -> Features:
        features = Features.learn(self.schema_, matrix, self.scaled)
        large = len(matrix) * len(features.names) > max(_MOST_DENSE_CELLS, 1.5 * matrix.size)
        return features.sparse() if large else features

    def _fit_in_steps(
        self, built: Any, features: Features, matrix: np.ndarray, labels: np.ndarray
    ) -> Iterator[float]:
        built.fit(features.of(matrix), labels)
        yield 1.0

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        # Of a text column's indicators, a sparse row stores one.
        columns += indicators if rows * indicators < _MOST_DENSE_CELLS else 0
        refused = self.most_rows and rows > 2 * self.most_rows  # even with half of them held out
        return 0.005 if refused else 0.005 + self.seconds_a_cell * rows * columns

    def _train(self, matrix: np.ndarray, labels: np.ndarray, seed: int) -> Iterator[Checkpoint]:
        entry = self.entry
        if self.most_rows and len(matrix) > self.most_rows:
            raise InputError(
                f"{entry.title} cannot cope with {len(matrix):,} training rows: its time grows "
                f"with their square, so its limit is {self.most_rows:,}."
            )
        features = self._features(matrix)
        with CLOCK.paused():  # for its imports
            built = self._build(len(matrix), seed)

        def learnt(fitted: Any) -> Learnt:
            size = self._size(fitted)
            return Learnt(self.shown_as(self.schema_, features, fitted, size, entry.summary), None)

        for done in self._fit_in_steps(built, features, matrix, labels):
            yield done, lambda: learnt(self._frozen(built))

    def _frozen(self, built: Any) -> Any:
        return built


class _Weak(Baseline):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class Majority(_Weak):
    entry, scaled = ENTRIES["majority"], False

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.dummy import DummyClassifier

        return DummyClassifier(strategy="prior")


class Threshold(Baseline):
    entry, scaled, shown_as = ENTRIES["threshold"], False, Stump

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(max_depth=1, random_state=seed)


class Logistic(Baseline):
    entry, shown_as = ENTRIES["logistic"], Linear

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=1000)

    def _size(self, fitted: Any) -> int:
        return fitted.coef_.size + 1


class GradientDescent(Logistic):
    entry, seconds_a_cell = ENTRIES["sgd"], 1e-6

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.linear_model import SGDClassifier

        return SGDClassifier(random_state=seed)


class SupportVectors(Baseline):
    entry, seconds_a_cell, most_rows = ENTRIES["svc"], 2e-5, 10_000

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.svm import SVC

        return SVC(random_state=seed)

    def _size(self, fitted: Any) -> int:
        return len(fitted.support_)


class Boosting(Baseline):
    entry, scaled, seconds_a_cell = ENTRIES["xgboost"], False, 2e-6

    def _build(self, rows: int, seed: int) -> Any:
        try:
            from xgboost import XGBClassifier
        except ValueError:  # XGBoost's own error for a library that does not load
            raise InputError("XGBoost needs OpenMP. On macOS: brew install libomp.") from None

        return XGBClassifier(random_state=seed, n_jobs=1)

    def _size(self, fitted: Any) -> int:
        return sum(tree.count("leaf=") for tree in fitted.get_booster().get_dump())


class Forest(Baseline):
    entry, scaled, seconds_a_cell = ENTRIES["random-forest"], False, 6e-6

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(random_state=seed, warm_start=True)

    def _fit_in_steps(
        self, built: Any, features: Features, matrix: np.ndarray, labels: np.ndarray
    ) -> Iterator[float]:
        values = features.of(matrix)
        # The same forest as one call gives, but a large one can be stopped on the way.
        step = 100 if values.size < 50_000 else 5
        for trees in range(step, 101, step):
            built.set_params(n_estimators=trees).fit(values, labels)
            yield trees / 100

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
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB()

    def _features(self, matrix: np.ndarray) -> Features:
        return Features.learn(self.schema_, matrix, self.scaled)  # it takes no sparse rows

    def _fit_in_steps(
        self, built: Any, features: Features, matrix: np.ndarray, labels: np.ndarray
    ) -> Iterator[float]:
        for rows in features.blocks(matrix):
            built.partial_fit(features.of(matrix[rows]), labels[rows], classes=[0, 1])
        built.var_ = np.maximum(built.var_, 1e-9)  # zero when every input is constant
        yield 1.0

    def _size(self, fitted: Any) -> int:
        return 2 * fitted.theta_.size + 1


class Neighbours(Baseline):
    entry, seconds_a_cell, most_rows = ENTRIES["knn"], 5e-6, 100_000

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(min(5, rows))

    def _size(self, fitted: Any) -> int:
        return fitted.n_samples_fit_


class Tree(Baseline):
    entry, scaled = ENTRIES["decision-tree"], False

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(random_state=seed)

    def _size(self, fitted: Any) -> int:
        return int(fitted.get_n_leaves())


class Perceptron(Baseline):
    entry, seconds_a_cell = ENTRIES["mlp"], 1e-5

    def _build(self, rows: int, seed: int) -> Any:
        from sklearn.neural_network import MLPClassifier

        # A large table needs fewer passes for the same number of updates.
        return MLPClassifier(max_iter=int(np.clip(1e6 // rows, 5, 200)), random_state=seed)

    def _size(self, fitted: Any) -> int:
        return sum(layer.size for layer in fitted.coefs_ + fitted.intercepts_)

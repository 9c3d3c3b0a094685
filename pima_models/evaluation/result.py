"""What running an experiment gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.model import Explanation, ReadableModel
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import JUDGED_BY, METRICS, Metrics, Tally, cells_by_group
from pima_models.learning.aim import Aim, Rows
from pima_models.learning.estimator import ReadableClassifier
from pima_models.rendering.wording import counted
from pima_models.tables.table import Table

FIRST_SPLIT_ONLY = (
    "The edits single out rules that the first split learnt, and the other splits learn different "
    "ones. So only the first split's model is scored."
)
BUILT_BY_HAND = (
    "A person had a hand in this model, so its score is fair only on rows that they never saw: "
    "those held out by the split that it was built on."
)
_CURVE_POINTS, _CURVE_CELLS = 101, 1_000_000


@dataclass(frozen=True, eq=False)
class Fold:
    train: np.ndarray  # positions in the result's table
    test: np.ndarray
    scores: np.ndarray  # of the test rows
    risks: np.ndarray
    aim: Aim
    on_train: Tally
    on_test: Tally
    size: int
    seconds: float  # spent on fitting, once the rows were encoded
    candidates: Sequence[ReadableModel] = ()  # among which its model was chosen


@dataclass(frozen=True, eq=False)
class Result:
    """Results are shared between users: never change one."""

    experiment: Experiment
    table: Table  # the experiment's, under its missing-value policy
    folds: tuple[Fold, ...]
    estimator: ReadableClassifier  # the first fold's
    stopped: bool = False
    test_table: Table | None = None  # a supplied one, whose rows then end `table`

    @property
    def model(self) -> Any:
        """The first fold's `ReadableModel`."""
        return self.estimator.model_

    @property
    def tested_table(self) -> Table:
        """The one that the test rows come from, with its gaps as they were."""
        return self.test_table or self.experiment.table

    @property
    def lasting(self) -> bool:
        return not self.stopped

    @property
    def first_split_only(self) -> bool:
        cut_short = len(self.folds) < self.experiment.fold_count
        return cut_short and not (self.stopped or self.test_table)

    def comparable(self) -> Result:
        """Itself, unless it lacks splits that other results have."""
        if self.first_split_only:
            raise InputError(f"{FIRST_SPLIT_ONLY} Open it on its page for that score.")
        return self

    @property
    def matrix(self) -> np.ndarray:
        """Every row of the table, as `model` takes it."""
        return self.table.encoded(self.estimator.schema_, self.estimator.imputes)

    @property
    def training_rows(self) -> Rows:
        """The rows that `model` learnt from, with their aim."""
        train = self.folds[0].train
        return self.estimator.aimed_rows(self.matrix[train], self.table.labels[train])

    def explain(self, position: int) -> Explanation:
        return self.estimator.explain(self.table.frame.iloc[[position]])

    def filled(self, position: int) -> np.ndarray:
        """Which of a row's values in `matrix` stand in for missing ones."""
        cells = self.estimator.schema_.encode(self.table.frame.iloc[[position]], impute=False)
        return np.isnan(cells[0]) & self.estimator.imputes

    def _pooled(self, name: str) -> np.ndarray:
        """One of the folds' arrays, for all of them in turn."""
        return np.concatenate([getattr(fold, name) for fold in self.folds])

    @cached_property
    def test(self) -> Metrics:
        tested, verdicts = self._pooled("test"), self._pooled("scores") > 0.5
        cells = cells_by_group(self.table.labels[tested], verdicts, self.tested_groups)
        return Metrics.over([f.on_test for f in self.folds], len(cells), cells)

    @cached_property
    def train(self) -> Metrics:
        seen = np.zeros(len(self.table.labels), bool)
        for fold in self.folds:
            seen[self.table.groups[fold.train]] = True
        return Metrics.over([f.on_train for f in self.folds], int(seen.sum()))

    @cached_property
    def tested_groups(self) -> np.ndarray:
        """For each line of `predictions`, a number from 0 up that is shared within a group."""
        return pd.factorize(self.table.groups[self._pooled("test")])[0]

    @cached_property
    def repeated_rows(self) -> int:
        """How many rows of a supplied test table have the inputs of a training row."""
        if not self.test_table:
            return 0
        twins, fold = self.table.twins, self.folds[0]
        return int(np.isin(twins[fold.test], twins[fold.train]).sum())

    @cached_property
    def majority(self) -> float:
        """The test accuracy of always answering the training rows' commoner class."""
        labels = self.table.labels
        return fmean(np.mean(labels[f.test] == (labels[f.train].mean() > 0.5)) for f in self.folds)

    def blind_score(self, metric: str) -> float | None:
        """What always answering the majority scores, where that is a mark to beat."""
        return {"accuracy": self.majority, "balanced_accuracy": 0.5, "auc": 0.5}.get(metric)

    def fold_scores(self, metric: str = "accuracy") -> np.ndarray:
        return np.array([fold.on_test.value(metric) for fold in self.folds])

    @property
    def aim(self) -> Aim:
        """The one in force in the first fold."""
        return self.folds[0].aim

    def defined(self, metric: str) -> str:
        """That metric, or accuracy if the held-out rows lack a class that it needs."""
        return metric if getattr(self.test, metric) else "accuracy"

    @property
    def metric(self) -> str:
        """The metric that tells the better of two models with its aim."""
        return self.defined(JUDGED_BY[self.aim.kind])

    def score(self, metric: str | None = None) -> float:
        return getattr(self.test, self.defined(metric or self.metric)).value

    @property
    def aim_sentence(self) -> str:
        if self.experiment.settings["aim"] != "auto":
            return f"Aim: {self.aim}."
        if len({fold.aim for fold in self.folds}) > 1:
            return "Aim: accuracy in some splits and balanced in others, by their rarer class."
        share = self.table.labels[self.folds[0].train].mean()
        return f"Aim: {self.aim}, as the rarer class has {min(share, 1 - share):.0%} of the rows."

    @property
    def lone_verdict(self) -> str | None:
        """The class that every held-out row is given, if there is one."""
        tn, fp, fn, tp = self.test.confusion
        return None if fp + tp and tn + fn else self.table.classes[bool(fp + tp)]

    @property
    def size(self) -> float:
        return fmean(fold.size for fold in self.folds)

    @property
    def seconds(self) -> float:
        return sum(fold.seconds for fold in self.folds)

    @property
    def measured_on(self) -> str:
        """Which rows the test scores come from, in words."""
        experiment, count = self.experiment, len(self.folds)
        if self.test_table:
            return f"the {counted(len(self.test_table.labels), 'row')} of {self.test_table.title}"
        if count == 1:
            return f"{len(self.folds[0].test):,} held-out rows"
        kind = "folds" if experiment.split == "folds" else "splits"
        return f"the held-out rows of {count} {kind}"

    @property
    def repeats_sentence(self) -> str:
        return (
            f"The test table repeats training rows, which can flatter the scores: the inputs of "
            f"{self.repeated_rows:,} of its {len(self.folds[0].test):,} rows were trained on."
        )

    @property
    def caveats(self) -> list[str]:
        """What a reader of its scores must know, in sentences."""
        table = self.experiment.table
        rows, of = len(table.prepared(self.experiment.missing).labels), len(table.labels)
        sentences = {
            f"Incomplete rows were dropped, which leaves {rows:,} of {of:,}.": rows < of,
            self.repeats_sentence: self.repeated_rows,
            FIRST_SPLIT_ONLY: self.first_split_only,
            "It was stopped early.": self.stopped,
            BUILT_BY_HAND: self.experiment.built is not None and not self.test_table,
        }
        return [sentence for sentence, holds in sentences.items() if holds]

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A line for each time that a row was tested. `position` is its place in `table`."""
        tested, scores = self._pooled("test"), self._pooled("scores")
        numbers = np.arange(1, len(self.folds) + 1)
        return pd.DataFrame(
            {
                "position": tested,
                "fold": np.repeat(numbers, [len(fold.test) for fold in self.folds]),
                "label": self.table.labels[tested],
                "verdict": (scores > 0.5).astype(np.int8),
                "score": scores,
                "risk": self._pooled("risks"),
            }
        )

    @property
    def history_places(self) -> list[int]:
        """The entries of the estimator's history that `curve` scores: fewer on a large table."""
        length = len(self.estimator.history_)
        points = min(length, _CURVE_POINTS, max(8, _CURVE_CELLS // len(self.table.labels)))
        return np.linspace(0, length - 1, points).round().astype(int).tolist()

    @property
    def curve_name(self) -> str:
        plain = self.aim.kind == "accuracy"
        return self.model.error_name or METRICS["accuracy" if plain else "balanced_accuracy"][0]

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The first fold's `step`, `train` and `test` measure, worked out after training."""
        sides = []
        for rows in (self.folds[0].train, self.folds[0].test):
            labels = self.table.labels[rows]
            weights = None if self.aim.kind == "accuracy" else 1 / np.bincount(labels)[labels]
            sides.append((self.matrix[rows], labels, weights))
        chosen = (self.estimator.history_[place] for place in self.history_places)
        lines = [(step, *(model.measure(*side) for side in sides)) for step, model in chosen]
        return pd.DataFrame(lines, columns=["step", "train", "test"])

    def summary(self) -> dict[str, Any]:
        """The settings and scores as plain JSON data."""
        experiment = self.experiment
        return {
            "method": experiment.method,
            "preset": experiment.preset,
            "parameters": experiment.settings,
            "built_by_hand": experiment.built is not None,
            "table": self.table.title,
            "synthetic": self.table.origin == "synthetic",
            "positive": self.table.classes[1],
            **experiment.design,
            **self._supplied,
            "aim": self.aim.kind,
            "metric": self.metric,
            "lone_verdict": self.lone_verdict,
            "measured_on": self.measured_on,
            "caveats": self.caveats,
            **self.test.summary(),
            "majority": self.majority,
            "training": self.train.values(),
            "size": self.size,
            "size_unit": experiment.entry.size_unit,
            "seconds": self.seconds,
        }

    @property
    def _supplied(self) -> dict[str, Any]:
        if not (test := self.test_table):
            return {}
        about = {"table": test.title, "rows": len(test.labels), "repeated": self.repeated_rows}
        return dict.fromkeys(("test_share", "folds", "repeats")) | {
            "protocol": "test",
            "test": about,
        }

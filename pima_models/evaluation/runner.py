"""Experiment in, Result out: the one function behind every page and command."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import replace
from threading import Lock
from time import sleep

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from pima_models.core.clock import CLOCK
from pima_models.core.errors import InputError
from pima_models.core.model import ReadableModel
from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import Tally
from pima_models.evaluation.preparing import prepared_fold, reading_of
from pima_models.evaluation.result import Fold, Result
from pima_models.evaluation.splits import Split, split_rows
from pima_models.learning.estimator import ReadableClassifier
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.table import Table

MOST_SECONDS = 3600  # of estimated work in one job
MOST_SPLIT_ROWS = 60_000_000  # rows times folds, which a result holds in memory
_MOST_FOLDS_WITH_CANDIDATES = 200
# Fits on large tables go one at a time, since each holds several copies of the rows.
_LARGE_CELLS, LARGE_FIT = 3_000_000, Lock()
_THREAD_POOLS = ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """A sum's last digits depend on how many threads share it, which differs between workers."""
    return _THREAD_POOLS.limit(limits=1)


def check_work(seconds: float) -> None:
    if seconds > MOST_SECONDS:
        raise InputError(
            f"This would take about {seconds / 3600:,.1f} hours, and the limit for one job is "
            f"{MOST_SECONDS // 60} minutes. Ask for a smaller search, or fewer folds or repeats."
        )


def check(experiment: Experiment) -> None:
    """Refuse, before any work, an experiment that is impossible or too large."""
    experiment.make_model().check_settings()
    check_work(experiment.estimate_seconds())
    if experiment.fold_count * len(experiment.table.labels) > MOST_SPLIT_ROWS:
        raise InputError(
            f"{experiment.fold_count:,} splits of {len(experiment.table.labels):,} rows pass the "
            f"limit of {MOST_SPLIT_ROWS:,} rows in all. Ask for fewer folds or repeats."
        )


def run(
    experiment: Experiment,
    progress: Progress[Result] | None = None,
    note: Callable[[ReadableModel], None] | None = None,
) -> Result:
    """Train and score on every fold. If `progress` stops it, the result is the best so far.

    The result keeps only the first fold's model, and `note` is shown each.
    """
    check(experiment)
    running = _Run(experiment, progress, note)
    return _run_folds(running, split_rows(experiment, running.table))


def run_split(experiment: Experiment, split: Split) -> Result:
    """The same on one given split of the rows that the missing-value policy keeps."""
    return _run_folds(_Run(experiment, None, None), [split])


def _run_folds(running: _Run, splits: Sequence[Split]) -> Result:
    large = running.experiment.table.frame.size > _LARGE_CELLS
    with one_thread():
        for train, test in splits:
            with LARGE_FIT if large else nullcontext():
                if not running.add_fold(train, test):
                    break
            if large:
                sleep(0.001)  # lets one that is waiting go first
    return running.result()


def train_on_all(
    experiment: Experiment, progress: Progress[ReadableClassifier] | None = None
) -> ReadableClassifier:
    """The final model: trained on every row that the missing-value policy keeps."""
    estimator, table = experiment.make_model(), experiment.table.prepared(experiment.missing)
    estimator.check_settings()
    check_work(experiment.estimate_seconds() / experiment.fold_count)
    with one_thread(), LARGE_FIT if table.frame.size > _LARGE_CELLS else nullcontext():
        estimator.fit(table.frame, table.labels, progress=progress, class_names=table.classes)
    estimator.reading_ = reading_of(experiment)
    return estimator


def run_against(
    experiment: Experiment, test: Table, progress: Progress[Result] | None = None
) -> Result:
    """Train on all of the experiment's rows, and score on every row of `test`.

    The result's table holds the training rows and then the test rows.
    """
    both, start, stopped = _joined(experiment, test), CLOCK.now(), False
    train, tested = np.split(np.arange(len(both.labels)), [-len(test.labels)])

    def scored(fitted: ReadableClassifier, stopped: bool) -> Result:
        fold = _fold(fitted, both, (train, tested), CLOCK.now() - start, ())
        return Result(experiment, both, (fold,), fitted, stopped, test)

    def report(done: float, snapshot: Callable[[], ReadableClassifier]) -> bool:
        nonlocal stopped
        with CLOCK.paused():
            stopped = bool(progress and progress(done, lambda: scored(snapshot(), True)))
        return stopped

    with one_thread():
        return scored(train_on_all(experiment, report), stopped)


def _joined(experiment: Experiment, test: Table) -> Table:
    table = experiment.table.prepared(experiment.missing)
    if absent := [name for name in table.frame if name not in test.frame]:
        raise InputError(f"{quoted(test.name)} lacks columns of {table.name}: {listed(absent)}.")
    if test.classes != table.classes:
        raise InputError(
            f"The negative and positive classes of {quoted(test.name)} are "
            f"{listed(test.classes)}, but those of {table.name} are {listed(table.classes)}."
        )
    # No test row is dropped: a model in use meets incomplete rows too.
    rows = test.prepared("zeros") if experiment.missing == "zeros" else test
    # Both files number their rows from the top. The test rows keep those numbers, and their ids.
    frame = pd.concat([table.frame.set_axis(-1 - table.frame.index), rows.frame[list(table.frame)]])
    labels = np.append(table.labels, test.labels)
    reading = replace(table.reading, group=test.reading.group)
    return replace(table, frame=frame, labels=labels, reading=reading, ids=test.ids)


def holds(result: Result, experiment: Experiment) -> bool:
    """Whether a result of other settings has this experiment's models among its candidates."""
    wanted = {name: experiment.settings.get(name) for name in result.estimator.choosing}
    return (
        result.experiment.method == experiment.method
        and result.experiment != experiment == result.experiment.changed(**wanted)
        and all(fold.candidates for fold in result.folds)
    )


def rechosen(result: Result, experiment: Experiment) -> Result:
    """What `run` gives for an experiment that the result `holds`, without training again."""

    def refitted(fold: Fold) -> ReadableClassifier:
        fitted = copy(result.estimator).set_params(**experiment.settings)
        matrix = result.table.encoded(fold.candidates[0].schema, fitted.imputes)
        rows = fitted.aimed_rows(matrix[fold.train], result.table.labels[fold.train])
        fitted.model_, fitted.aim_ = fitted.choose(fold.candidates, rows), rows.aim
        fitted.calibration_ = fitted.calibrate(rows)
        return fitted

    estimators = [refitted(fold) for fold in result.folds]
    folds = (
        _fold(fitted, result.table, (fold.train, fold.test), fold.seconds, fold.candidates)
        for fitted, fold in zip(estimators, result.folds, strict=True)
    )
    return replace(result, experiment=experiment, folds=tuple(folds), estimator=estimators[0])


def _fold(
    fitted: ReadableClassifier,
    table: Table,
    split: Split,
    seconds: float,
    candidates: Sequence[ReadableModel],
) -> Fold:
    model, test = fitted.model_, split[1]
    matrix = table.encoded(model.schema, fitted.imputes)
    scores, risks = model.probabilities(matrix)[:, 1], fitted.risk_of_encoded(matrix[test])
    on_train, on_test = (Tally.of(table.labels[rows], scores[rows]) for rows in split)
    return Fold(
        *split, scores[test], risks, fitted.aim_, on_train, on_test, model.size, seconds, candidates
    )


class _Run:
    def __init__(
        self,
        experiment: Experiment,
        progress: Progress[Result] | None,
        note: Callable[[ReadableModel], None] | None,
    ) -> None:
        self.experiment, self.progress, self.note = experiment, progress, note
        self.table = experiment.table.prepared(experiment.missing)
        self.folds: list[Fold] = []
        self.stopped = False

    def result(self) -> Result:
        return Result(self.experiment, self.table, tuple(self.folds), self.first, self.stopped)

    def add_fold(self, train: np.ndarray, test: np.ndarray) -> bool:
        """Train and score one more, and say whether to go on."""
        estimator = self.experiment.make_model()
        prepared = prepared_fold(self.experiment, train, estimator.imputes)
        start = CLOCK.now()  # only now, or the method that comes first would seem the slowest

        def scored(fitted: ReadableClassifier) -> Fold:
            few = self.experiment.fold_count <= _MOST_FOLDS_WITH_CANDIDATES
            kept = CLOCK.now() - start, fitted.candidates_ if few else ()
            return _fold(fitted, self.table, (train, test), *kept)

        def so_far(snapshot: Callable[[], ReadableClassifier]) -> Result:
            # Once a fold is whole, a half-trained one would only blur the scores.
            if self.folds:
                return replace(self.result(), stopped=True)
            fitted = snapshot()
            return Result(self.experiment, self.table, (scored(fitted),), fitted, True)

        def report(done: float, snapshot: Callable[[], ReadableClassifier]) -> bool:
            share = (len(self.folds) + done) / self.experiment.fold_count
            if self.progress:
                with CLOCK.paused():
                    self.stopped = bool(self.progress(share, lambda: so_far(snapshot)))
            return self.stopped

        estimator.fit_prepared(prepared, report)
        if not self.folds:
            self.first: ReadableClassifier = estimator
        elif self.stopped:
            return False
        elif self.first.edited_parts_ not in (None, estimator.edited_parts_):
            del self.folds[1:]  # the same edits made something else of this fold's model
            return False
        self.folds.append(scored(estimator))
        if self.note:
            self.note(estimator.model_)
        return not self.stopped

"""Which rows train and which test."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    StratifiedShuffleSplit,
)

from pima_models.core.errors import InputError
from pima_models.evaluation.experiment import Experiment
from pima_models.rendering.wording import quoted
from pima_models.tables.table import Table

Split = tuple[np.ndarray, np.ndarray]


def split_rows(experiment: Experiment, table: Table) -> tuple[Split, ...]:
    """Training and test positions in `table`, for each fold.

    A patient's rows stay together, and so do a row's copies except under a paper's protocol: a
    model that has seen a test row would score too well.
    """
    paper = experiment.protocol == "paper" and experiment.entry.protocol
    key = "splits", paper, *experiment.design.values()
    size = experiment.fold_count * (4 * len(table.labels) + 300)
    return table.memory.recall(key, partial(_split_groups, experiment, table), size)


def _split_groups(experiment: Experiment, table: Table) -> tuple[Split, ...]:
    groups = table.patients if experiment.protocol == "paper" else table.groups
    labels = table.labels[np.unique(groups, return_index=True)[1]]
    if column := table.reading.group:
        # Spread the groups with more cases than usual, since a rare case is seldom a first visit.
        shares = np.bincount(groups, table.labels) / np.bincount(groups)
        labels = (shares > table.labels.mean()).astype(int)
        labels *= np.bincount(labels).max() >= experiment.folds  # A few clinics cannot be spread.
    unit = f"groups of {quoted(column)}" if column else "distinct rows"
    splits = tuple(
        (_rows_of(train, groups), _rows_of(test, groups))
        for train, test in _split_distinct(experiment, labels, unit)
    )
    for train, _ in splits:
        counts = np.bincount(table.labels[train], minlength=2)
        if not counts.all():
            raise InputError(
                f"The split leaves no {table.classes[counts.argmin()]!r} row to train on. "
                f"That class needs more {unit}, or the table another protocol."
            )
    return splits


def _split_distinct(experiment: Experiment, labels: np.ndarray, unit: str) -> list[Split]:
    rows, counts = len(labels), np.bincount(labels, minlength=2)
    if experiment.split == "folds":
        if counts.max() < experiment.folds:
            raise InputError(
                f"{rows} {unit} are too few for {experiment.folds} folds: the larger class "
                f"has {counts.max()}. Use fewer folds, or a hold-out."
            )
        folds = RepeatedStratifiedKFold(
            n_splits=experiment.folds, n_repeats=experiment.repeats, random_state=experiment.seed
        )
        return list(folds.split(labels, labels))

    tested = int(np.ceil(rows * experiment.test_share - 1e-9))
    if rows - tested < 2:
        raise InputError(f"{rows} {unit} are too few to hold {tested} out and still train.")
    if experiment.split == "in order":
        trained = min(round(rows * (experiment.entry.protocol.train_share or 1)), rows - tested)
        return [(np.arange(trained), np.arange(trained, trained + tested))]
    stratified = experiment.split == "stratified" and min(int(counts.min()), tested) >= 2
    splitter = StratifiedShuffleSplit if stratified else ShuffleSplit
    shuffles = splitter(experiment.repeats, test_size=tested, random_state=experiment.seed)
    return list(shuffles.split(labels, labels))


def shuffled_folds(matrix: np.ndarray, count: int, seed: int) -> Iterator[Split]:
    """Folds for an outcome of any kind. Identical rows stay together here too."""
    twins = np.unique(matrix, axis=0, return_inverse=True)[1]
    splitter = GroupKFold(min(count, twins.max() + 1), shuffle=True, random_state=seed)
    return splitter.split(matrix, groups=twins)


def _rows_of(chosen: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isin(groups, chosen, kind="table")).astype(np.int32)


# A rare class is absent from some folds, which the metrics allow for.
warnings.filterwarnings("ignore", "The least populated class in y has only", UserWarning)

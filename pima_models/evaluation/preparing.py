"""Preparing a fold once, for all the methods and settings that train on it."""

from collections.abc import Callable, Hashable
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from pima_models.core.clock import CLOCK
from pima_models.core.memory import Memory
from pima_models.evaluation.experiment import Experiment
from pima_models.learning.estimator import PreparedFold, ReadableClassifier
from pima_models.tables.recipe import Recipe
from pima_models.tables.table import Table

_BYTES_A_STEP = 10_000  # besides a schema's worth


def reading_of(experiment: Experiment) -> tuple[Recipe, Any]:
    """With this a model, once saved or exported, reads a file as its table was read."""
    table = experiment.table
    recipe = table.memory.recall("recipe", partial(Recipe.of, table), table.schema_bytes)
    return recipe, experiment.missing


def prepared_fold(experiment: Experiment, train: np.ndarray, imputes: bool) -> PreparedFold:
    """For training rows at these positions, among those that the missing-value policy keeps."""
    table = experiment.table.prepared(experiment.missing)
    fold, size = sha256(train.astype(np.int32).data).digest(), table.schema_bytes + _BYTES_A_STEP
    learnt = table.memory.recall(fold, partial(_learnt_alike, table, train), size)
    return PreparedFold(
        learnt | {"reading_": reading_of(experiment)},
        table.encoded(learnt["schema_"], imputes).take(train, axis=0),
        table.labels[train].astype(int),
        partial(_recall_step, table.memory, (fold, imputes), size),
    )


def _learnt_alike(table: Table, train: np.ndarray) -> dict[str, Any]:
    rows, labels = table.frame.take(train), table.labels[train]
    return ReadableClassifier.learnt_alike(rows, labels, table.classes)


def _recall_step(
    memory: Memory, fold: Hashable, size: int, key: Hashable, step: Callable[[], Any]
) -> Any:
    """By the clock, a step of training takes every fit as long as it took the first."""
    start = CLOCK.now()
    found, seconds = memory.recall((fold, key), lambda: (step(), CLOCK.now() - start), size)
    CLOCK.move_to(start + seconds)
    return found

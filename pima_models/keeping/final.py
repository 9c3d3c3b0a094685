"""The final model: trained on all the rows, and given the cross-validated score to expect."""

from dataclasses import replace
from typing import Any

from pima_models.core.errors import InputError
from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.preparing import reading_of
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run, train_on_all
from pima_models.keeping.families import kind_of
from pima_models.keeping.model import KeptModel
from pima_models.keeping.training import Expected
from pima_models.learning.estimator import ReadableClassifier


def cross_validated(experiment: Experiment) -> Experiment:
    """The same settings and missing-value policy, scored by cross-validation."""
    repeats = experiment.repeats if experiment.protocol == "cv" else 1
    return replace(experiment, protocol="cv", repeats=repeats, test_share=None)


def train_final(
    experiment: Experiment,
    progress: Progress[KeptModel | None] | None = None,
    *,
    scored: bool = True,
) -> KeptModel | None:
    """`None` if `progress` stops it: half a search is not the model that was asked for."""
    experiment, stopped = cross_validated(experiment), False
    first = 1 / (1 + scored * experiment.fold_count)

    def stage(start: float, end: float) -> Progress[Any]:
        def report(done: float, _: object) -> bool:
            nonlocal stopped
            stopped = bool(progress and progress(start + done * (end - start), lambda: None))
            return stopped

        return report

    kept, table = kept_from(train_on_all(experiment, stage(0, first)), experiment), experiment.table
    kind_of(kept.model_)  # refuses a black box before its folds are trained
    record: dict[str, Any] = {
        "table": table.title,
        "dropped": len(table.labels) - kept.training.rows,
    }
    if experiment.built is not None:
        record["unscored"] = "Its builder has seen rows that the folds would test."
    elif scored and not stopped:
        try:
            record |= _outlook(run(experiment, stage(first, 1)))
        except InputError as error:
            record["unscored"] = str(error)
    return None if stopped else replace(kept, training=kept.training.model_copy(update=record))


def kept_from(fitted: ReadableClassifier, experiment: Experiment) -> KeptModel:
    """A classifier that was fitted in an experiment, with how that read its table."""
    kept, (recipe, missing) = KeptModel.of(fitted), reading_of(experiment)
    training = kept.training.model_copy(update={"title": experiment.title})
    return replace(kept, recipe=recipe, missing=missing, training=training)


def _outlook(result: Result) -> dict[str, Any]:
    if result.first_split_only:
        return {"unscored": "Its edits single out rules that other folds do not learn."}
    scores = {name: estimate for name in METRICS if (estimate := getattr(result.test, name))}
    facts = {
        name: getattr(result, name) for name in ("measured_on", "metric", "majority", "caveats")
    }
    return {"expected": Expected(**facts, scores=scores)}

"""A map of scores and rule counts over both thresholds."""

from typing import NamedTuple

from pima_models.evaluation.parallel import Failure, expected_seconds, run_each
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check_work, run
from pima_models.experiment import Experiment
from pima_models.progress import Progress
from pima_models.wbbn.entry import CONFIDENCES, SUPPORTS
from pima_models.wbbn.findings import CLASS_RULES

GRID = [(support, confidence) for confidence in CONFIDENCES for support in SUPPORTS]


class Cell(NamedTuple):
    accuracy: float  # on held-out rows
    class_rules: int  # of the first fold
    strong_rules: int


def grid_experiments(experiment: Experiment) -> list[Experiment]:
    return [experiment.changed(min_support=s, min_confidence=c) for s, c in GRID]


def threshold_map(
    experiment: Experiment, progress: Progress[dict[int, Cell | Failure]] | None = None
) -> dict[int, Cell | Failure]:
    """The outcome for each pair of thresholds, by its place in `GRID`."""
    experiments = grid_experiments(experiment)
    costs = list(map(expected_seconds, experiments))
    check_work(sum(costs))
    return run_each(experiments, costs, _cell, progress)


def _cell(experiment: Experiment, progress: Progress[Result] | None) -> Cell:
    result = run(experiment, progress).comparable()
    stages = result.estimator.details_.stages
    return Cell(result.test.accuracy.value, stages[CLASS_RULES], result.model.size)

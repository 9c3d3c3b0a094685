"""A map of scores and rule counts over both thresholds."""

from typing import NamedTuple

from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.parallel import run_all
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run
from pima_models.wbbn.entry import CONFIDENCES, SUPPORTS
from pima_models.wbbn.findings import CLASS_RULES

GRID = [(support, confidence) for confidence in CONFIDENCES for support in SUPPORTS]


class Cell(NamedTuple):
    score: float  # on held-out rows, in the result's metric
    class_rules: int  # of the first fold
    strong_rules: int


Map = dict[tuple[float, float], Cell]  # by support and confidence


def grid_experiments(experiment: Experiment) -> list[Experiment]:
    return [experiment.changed(min_support=s, min_confidence=c) for s, c in GRID]


def threshold_map(experiment: Experiment, progress: Progress[Map] | None = None) -> Map:
    return run_all(
        grid_experiments(experiment),
        lambda cells: dict(zip(GRID, cells, strict=False)),
        progress,
        _cell,
    )


def _cell(experiment: Experiment, progress: Progress[Result] | None) -> Cell:
    result = run(experiment, progress)
    stages = result.estimator.details_.stages
    return Cell(result.score(), stages[CLASS_RULES], result.model.size)

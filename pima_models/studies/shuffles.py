"""The paper's experiment: its three classifiers on the same repeated shuffles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from timeit import repeat

from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.parallel import run_all
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run

_METHODS = ("softset-mean", "softset-percent", "fuzzy")


@dataclass(frozen=True, eq=False)
class Shuffled:
    result: Result
    seconds: float  # to train on one shuffle and classify its held-out rows

    @classmethod
    def of(cls, result: Result) -> "Shuffled":
        held_out = result.table.frame.take(result.folds[0].test)
        classifying = repeat(lambda: result.estimator.predict(held_out), number=1, repeat=5)
        return cls(result, median(fold.seconds for fold in result.folds) + median(classifying))


def paper_experiments(own: Experiment, repeats: int) -> tuple[Experiment, ...]:
    """Each classifier in both presets, and `own` if it is none of them, on its table and seed."""
    shuffled = partial(Experiment, own.table, protocol="paper", repeats=repeats, seed=own.seed)
    presets = [shuffled(method, preset) for preset in ("paper", "tuned") for method in _METHODS]
    return tuple(dict.fromkeys([*presets, shuffled(own.method, own.preset, own.parameters)]))


def run_shuffles(
    experiments: Sequence[Experiment],
    progress: Progress[list[Shuffled]] | None = None,
    runner: Callable[..., Result] = run,
) -> list[Shuffled]:
    """If `progress` stops it, only whole results are kept."""
    return run_all(experiments, list, progress, lambda *given: Shuffled.of(runner(*given)))

"""The paper's experiment: its three classifiers on the same repeated shuffles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from time import perf_counter

from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.parallel import run_all
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import one_thread, run

_METHODS = ("softset-mean", "softset-percent", "fuzzy")
TIMED_RUNS = 50
_MOST_SECONDS = 1.0  # of timing one classifier


@dataclass(frozen=True, eq=False)
class Shuffled:
    result: Result
    times: tuple[float, ...]  # seconds to train on one shuffle and classify its held-out rows

    @property
    def seconds(self) -> float:
        return fmean(self.times)

    @classmethod
    def of(cls, result: Result) -> Shuffled:
        table, fold = result.table, result.folds[0]
        training, held_out = table.frame.take(fold.train), table.frame.take(fold.test)
        times: list[float] = []
        with one_thread():
            while len(times) < TIMED_RUNS and sum(times) < _MOST_SECONDS:
                model, start = result.experiment.make_model(), perf_counter()
                model.fit(training, table.labels[fold.train], class_names=table.classes)
                model.predict(held_out)
                times.append(perf_counter() - start)
        return cls(result, tuple(times))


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

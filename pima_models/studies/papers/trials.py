"""Running the papers' experiments on the original table, each once however often it is cited."""

from collections.abc import Callable
from typing import Any

from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run
from pima_models.tables.table import Table


class StoppedError(Exception):
    """The check was stopped part of the way through a trial."""


class Trials:
    def __init__(self, original: Table, seeds: int, stop: Callable[[], bool | None]) -> None:
        self.original, self.seeds, self._stop = original, seeds, stop
        self._results: dict[Experiment, Result] = {}

    def run(self, experiment: Experiment) -> Result:
        if experiment not in self._results:
            result = run(experiment, lambda *_: self._stop())
            if result.stopped:
                raise StoppedError
            self._results[experiment] = result
        return self._results[experiment]

    def as_published(self, method: str, table: Table | None = None, **more: Any) -> list[Result]:
        """The `paper` preset under the paper's protocol, for each seed."""
        return [
            self.run(
                Experiment(
                    table or self.original, method, "paper", protocol="paper", seed=seed, **more
                )
            )
            for seed in range(self.seeds)
        ]

    def held_out(self, published: Experiment) -> Result:
        """The same model and missing-value policy, in 10-fold cross-validation."""
        same = published.table, published.method, published.preset, published.parameters
        return self.run(Experiment(*same, protocol="cv", missing=published.missing))

"""Times pyoperon on the task that ../gp.py writes to standard input."""

import json
import sys
from math import sqrt
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np
import pyoperon
from pyoperon.sklearn import SymbolicRegressor


def _model(task: dict[str, Any], seed: int) -> SymbolicRegressor:
    return SymbolicRegressor(
        allowed_symbols="add,sub,mul,constant,variable",
        population_size=task["population"],
        pool_size=task["population"],
        generations=task["generations"],
        max_depth=7,
        optimizer_iterations=task.get("steps", 0),
        n_threads=1,
        random_state=seed,
    )


def _run(task: dict[str, Any], inputs: np.ndarray, outcome: np.ndarray, seed: int) -> Any:
    model, spread = _model(task, seed), outcome.std()
    curve: list[tuple[float, float]] = []

    class Watched(pyoperon.GeneticProgrammingAlgorithm):
        """The scikit-learn class has no way to hand on a callback."""

        def Run(self, generator: Any, _: None, *rest: Any) -> None:
            def note() -> None:  # its fitness is -R²
                error = spread * sqrt(1 + self.BestModel.GetFitness(0))
                curve.append((perf_counter() - start, error))

            super().Run(generator, note, *rest)

    algorithm = pyoperon.GeneticProgrammingAlgorithm
    if "budget" in task:
        algorithm = Watched
        model.set_params(max_time=task["budget"], generations=10**6, max_evaluations=10**12)
    with patch.object(pyoperon, "GeneticProgrammingAlgorithm", algorithm):
        start = perf_counter()
        model.fit(inputs, outcome)
        time = perf_counter() - start
    error = sqrt(np.mean((model.predict(inputs) - outcome) ** 2))
    assert not curve or abs(error - curve[-1][1]) < 1e-3
    return time, error, curve


def main() -> None:
    task = json.load(sys.stdin)
    inputs, outcome = np.array(task["inputs"]), np.array(task["outcome"], float)
    _model(task, 0).fit(inputs[:100], outcome[:100])
    json.dump([_run(task, inputs, outcome, seed) for seed in range(task["seeds"])], sys.stdout)


if __name__ == "__main__":
    main()

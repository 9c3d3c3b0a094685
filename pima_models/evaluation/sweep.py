"""One experiment over a grid of parameter values and several seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.parameters import Integer, Parameter
from pima_models.core.progress import Progress, is_lasting
from pima_models.evaluation.axes import Axis
from pima_models.evaluation.display import blind_sentence
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import METRIC, Estimate
from pima_models.evaluation.parallel import (
    HERE,
    Failure,
    Workers,
    expected_seconds,
    relayed,
    run_each,
)
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check_work, run
from pima_models.rendering.wording import counted, sentences

SEEDS = Integer(
    "seeds",
    "Seeds",
    "How often each setting is run. Each seed splits the rows anew, the same way for all settings.",
    low=1,
    high=30,
)
OPTIMISM = (
    "That score is optimistic: the setting was picked on the same held-out rows that score it."
)


@dataclass(frozen=True, eq=False)
class Plan:
    """A sweep as a frozen value. Its seeds count up from the experiment's."""

    experiment: Experiment
    axes: tuple[Axis, ...]
    seeds: int = 5

    def __post_init__(self) -> None:
        object.__setattr__(self, "seeds", SEEDS.check(self.seeds))
        object.__setattr__(self, "axes", tuple(self.axes))
        names = {axis.name for axis in self.axes}
        if len(names) != len(self.axes) or len(names) not in (1, 2):
            raise InputError("A sweep varies one parameter, or two different ones.")

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        """The experiment's own values of the varied parameters do not count."""
        return tuple(self.settings.values()), self.axes, self.seeds

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash((self.axes, self.seeds))

    @cached_property
    def settings(self) -> dict[tuple[Any, ...], Experiment]:
        """The first seed's experiment for each combination of values."""
        names = [axis.name for axis in self.axes]
        return {
            values: self.experiment.changed(**dict(zip(names, values, strict=True)))
            for values in product(*(axis.values for axis in self.axes))
        }

    def named(self, values: tuple[Any, ...]) -> str:
        """A setting, as its controls show it."""
        parameters = [self.experiment.entry.parameter(axis.name) for axis in self.axes]
        pairs = zip(parameters, values, strict=True)
        return ", ".join(f"{p.label}: {p.show(value)}" for p, value in pairs)

    @cached_property
    def costs(self) -> list[float]:
        """Each setting's estimated seconds, for one seed."""
        return [expected_seconds(experiment) for experiment in self.settings.values()]

    def estimate_seconds(self) -> float:
        return self.seeds * sum(self.costs)

    @property
    def warnings(self) -> list[str]:
        """Which varied parameters never act, and which edits some settings go without."""
        method, varied, found = self.experiment.entry, self.settings.values(), []
        for parameter in (method.parameter(axis.name) for axis in self.axes):
            if not any(parameter.acts(each.settings) for each in varied):
                needs = (_one_of(method.parameter(k), v) for k, v in parameter.when.items())
                found.append(f"{parameter.label} has no effect unless {' and '.join(needs)}.")
        for edit in map(method.parameter, self.experiment.parameters):
            if edit.basis and any(edit.name not in each.parameters for each in varied):
                found.append(f"{edit.label} hold only at the settings they were made for.")
        return found


def _one_of(parameter: Parameter, values: tuple[Any, ...]) -> str:
    return f"{parameter.label} is {' or '.join(map(parameter.show, values))}"


class Trial(NamedTuple):
    """What a sweep keeps of one run."""

    figures: Mapping[str, float | None]  # each metric, also as `training_` and `blind_`; and `size`
    metric: str  # that its aim is judged by
    aim: str
    measured_on: str
    seed: int


@dataclass(frozen=True, eq=False)
class Cell:
    """One setting, over the seeds that have run."""

    values: tuple[Any, ...]
    experiment: Experiment
    trials: tuple[Trial, ...]  # none if any seed failed: the others alone would flatter it
    reason: str | None  # why it is a gap

    def score(self, name: str) -> Estimate | None:
        """The mean, least and greatest of one of a trial's figures."""
        found = [value for trial in self.trials if (value := trial.figures[name]) is not None]
        return Estimate(fmean(found), min(found), max(found)) if found else None

    def mean(self, name: str) -> float | None:
        return score.value if (score := self.score(name)) else None


@dataclass(frozen=True, eq=False)
class Sweep:
    plan: Plan
    outcomes: Mapping[int, Trial | Failure]  # by place: every setting of a seed, then the next seed
    chosen_metric: str | None = None

    @property
    def metric(self) -> str:
        """It follows the aim, unless one was chosen. Across aims, it counts both classes alike."""
        used = {trial.metric for cell in self.cells for trial in cell.trials}
        return self.chosen_metric or (used.pop() if len(used) == 1 else "balanced_accuracy")

    @cached_property
    def cells(self) -> list[Cell]:
        """A cell for each setting. The last axis changes fastest."""
        settings, cells = self.plan.settings, []
        for first, (values, experiment) in enumerate(settings.items()):
            places = range(first, len(settings) * self.plan.seeds, len(settings))
            ended = [self.outcomes.get(place) for place in places]
            reason = next((found.reason for found in ended if isinstance(found, Failure)), None)
            trials = () if reason else tuple(found for found in ended if isinstance(found, Trial))
            cells.append(Cell(values, experiment, trials, reason))
        return cells

    @property
    def is_whole(self) -> bool:
        return len(self.outcomes) == len(self.cells) * self.plan.seeds

    @property
    def lasting(self) -> bool:
        return all(map(is_lasting, self.outcomes.values()))

    def best(self, metric: str | None = None) -> Cell | None:
        """The cell with the highest mean, among those that have run the most seeds."""
        name = metric or self.metric
        scored = [cell for cell in self.cells if cell.score(name)]
        return max(scored, key=lambda cell: (len(cell.trials), cell.mean(name)), default=None)

    @property
    def provenance(self) -> str:
        best = self.best("accuracy")
        assert best is not None
        counts = sorted({len(cell.trials) for cell in self.cells if cell.trials})
        seeds = " or ".join([*map(str, counts[:-1]), counted(counts[-1], "seed")])
        aims = {trial.aim for cell in self.cells for trial in cell.trials}
        return sentences(
            f"Means over {seeds}, each measured on {best.trials[0].measured_on}; the positive "
            f"class is “{self.plan.experiment.table.classes[1]}”.",
            len(aims) == 1 and f"Aim: {best.trials[0].aim}.",
            blind_sentence(self.metric, best.mean(f"blind_{self.metric}")),
        )

    def line(self, cell: Cell) -> dict[str, Any]:
        """A cell as plain JSON data. Accuracy and the sweep's metric come with their spread."""
        names = (axis.name for axis in self.plan.axes)
        line: dict[str, Any] = {"setting": dict(zip(names, cell.values, strict=True))}
        for name in (self.metric, "accuracy"):
            score = cell.score(name)
            line |= {
                name: cell.mean(name),
                f"{name}_least": score and score.low,
                f"{name}_greatest": score and score.high,
                f"{name}_by_seed": {str(trial.seed): trial.figures[name] for trial in cell.trials},
                f"training_{name}": cell.mean(f"training_{name}"),
            }
        return line | {
            **{name: cell.mean(name) for name in (*METRIC.options, "training_auc", "size")},
            "seeds_run": len(cell.trials),
            "reason": cell.reason,
        }

    def table(self) -> pd.DataFrame:
        """A line for each setting, with its means over the seeds."""
        lines = pd.DataFrame(map(self.line, self.cells))
        settings = pd.DataFrame(list(lines.pop("setting")))
        seeds = pd.DataFrame(list(lines[f"{self.metric}_by_seed"]))
        means = lines.drop(columns=[name for name in lines if name.endswith("_by_seed")])
        return pd.concat([settings, means, seeds.add_prefix(f"{self.metric}_seed_")], axis=1)

    def summary(self) -> dict[str, Any]:
        """Plain JSON data."""
        experiment, best = self.plan.experiment, self.best()
        varied = {axis.name for axis in self.plan.axes}
        return {
            "method": experiment.method,
            "preset": experiment.preset,
            "parameters": {k: v for k, v in experiment.settings.items() if k not in varied},
            "table": experiment.table.title,
            "synthetic": experiment.table.origin == "synthetic",
            **experiment.design,
            "seeds": self.plan.seeds,
            "metric": self.metric,
            "cells": [self.line(cell) for cell in self.cells],
            "best": best and self.line(best) | {"note": OPTIMISM},
        }


def sweep(
    plan: Plan,
    progress: Progress[Sweep] | None = None,
    *,
    metric: str | None = None,
    workers: Workers = HERE,
    earlier: Sweep | None = None,
) -> Sweep:
    """Run every setting with every seed. An impossible setting becomes a gap, with its reason.

    If an `earlier` sweep had the same plan, it goes on from where that one stopped.
    """
    check_work(plan.estimate_seconds())
    experiments = [e.reseeded(step) for step in range(plan.seeds) for e in plan.settings.values()]
    known = earlier.outcomes if earlier and earlier.plan == plan else None
    gathered = partial(Sweep, plan, chosen_metric=metric and METRIC.check(metric))
    report = relayed(progress, gathered)
    return gathered(run_each(experiments, plan.costs * plan.seeds, _trial, report, workers, known))


def _trial(experiment: Experiment, progress: Progress[Result] | None) -> Trial:
    result = run(experiment, progress).comparable()
    figures: dict[str, float | None] = {"size": result.size}
    for name in METRIC.options:
        figures[name] = result.test.value(name)
        figures[f"training_{name}"] = result.train.value(name)
        figures[f"blind_{name}"] = result.blind_score(name)
    return Trial(figures, result.metric, str(result.aim), result.measured_on, experiment.seed)

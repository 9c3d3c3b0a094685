"""The GA beside EBBM and random search: equal budgets, the same splits, several seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pima_models.core.progress import Progress
from pima_models.evaluation import significance
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.parallel import run_all
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run
from pima_models.nand.entry import OPTIMISER, SHARED

OPTIMISERS = {"nand-ga": "GA", "nand-ebbm": "EBBM", "nand-random": "Random"}


def _shared(experiment: Experiment) -> dict[str, Any]:
    return {each.name: experiment.settings[each.name] for each in SHARED} | experiment.aiming


def searched_by(experiment: Experiment, method: str, own: Mapping[str, Any]) -> Experiment:
    """The same search by the optimiser of `method`, with its `own` rates and ranges.

    A sequential machine has those of every optimiser itself.
    """
    if OPTIMISER.name in experiment.settings:
        return experiment.searched.changed(optimiser=method.removeprefix("nand-"))
    return replace(experiment, method=method, parameters={**own, **_shared(experiment)})


def at_random(experiment: Experiment) -> Experiment:
    return searched_by(experiment, "nand-random", {})


@dataclass(frozen=True)
class Pairing:
    """Each optimiser's experiment. The seeds count up from theirs."""

    sides: tuple[Experiment, ...]
    seeds: int

    @classmethod
    def of(cls, shown: Experiment, own: Mapping[str, Mapping[str, Any]], seeds: int) -> Pairing:
        """Each gets the budget, circuit and cuts of `shown`, and its `own` rates and ranges.

        Every seed is one hold-out, since a curve follows one search.
        """
        protocol = "holdout" if shown.protocol == "cv" else shown.protocol
        once = replace(shown, protocol=protocol, repeats=1)
        return cls(tuple(searched_by(once, m, own.get(m, {})) for m in OPTIMISERS), seeds)

    def estimate_seconds(self) -> float:
        return self.seeds * sum(side.estimate_seconds() for side in self.sides)


class Bout(NamedTuple):
    """One optimiser's run with one seed."""

    result: Result
    curve: pd.DataFrame


class Climb(NamedTuple):
    generations: np.ndarray  # at which any seed found a better circuit
    accuracies: np.ndarray  # [seed, generation]: of the best so far, on its training rows


@dataclass(frozen=True, eq=False)
class Duel:
    bouts: Mapping[str, list[Bout]]  # by optimiser, for the seeds that all have finished

    @cached_property
    def pooled(self) -> dict[str, Result]:
        """Each optimiser's runs as the splits of one result."""
        return {
            name: replace(bouts[0].result, folds=tuple(bout.result.folds[0] for bout in bouts))
            for name, bouts in self.bouts.items()
        }

    @property
    def first(self) -> Result:
        return next(iter(self.pooled.values()))

    @property
    def metric(self) -> str:
        return self.first.metric

    @property
    def finding(self) -> str:
        ranked = sorted(self.pooled.items(), key=lambda pair: -pair[1].score(self.metric))
        found = significance.differences(dict(ranked), self.metric)
        if not found:
            return "One seed cannot show which is better."
        papers = next(d for d in found if "Random" not in (d.ahead, d.behind))
        chance = next(d for d in found if {d.ahead, d.behind} == {papers.ahead, "Random"})
        return f"{papers.sentence} {chance.sentence}"

    def climb(self, name: str) -> Climb:
        curves = [bout.curve for bout in self.bouts[name]]
        steps = np.unique(np.concatenate([curve["step"] for curve in curves]))
        held = [c["train"].to_numpy()[c["step"].searchsorted(steps, "right") - 1] for c in curves]
        return Climb(steps, np.array(held))


def duel(pairing: Pairing, progress: Progress[Duel | None] | None = None) -> Duel | None:
    """`None` if it is stopped before all have run one seed."""
    experiments = [side.reseeded(step) for step in range(pairing.seeds) for side in pairing.sides]
    return run_all(experiments, _paired, progress, _bout)


def _bout(experiment: Experiment, progress: Progress[Result] | None) -> Bout:
    result = run(experiment, progress)
    return Bout(replace(result), result.curve)  # the copy lets go of the encoded table


def _paired(bouts: list[Bout]) -> Duel | None:
    count = len(OPTIMISERS)
    whole = bouts[: len(bouts) // count * count]
    sides = {name: whole[place::count] for place, name in enumerate(OPTIMISERS.values())}
    return Duel(sides) if whole else None

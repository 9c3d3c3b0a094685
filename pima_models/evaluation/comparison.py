"""Several experiments on identical folds, ranked and tested against each other."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.progress import Progress, is_lasting
from pima_models.evaluation import significance
from pima_models.evaluation.display import blind_sentence, lone_sentence, show_score
from pima_models.evaluation.experiment import MISSING, Experiment, shared_aim
from pima_models.evaluation.metrics import METRIC, METRICS, metric_words
from pima_models.evaluation.parallel import (
    HERE,
    Failure,
    Runner,
    Workers,
    expected_seconds,
    relayed,
    run_each,
)
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import check_work, run, run_against
from pima_models.rendering.wording import counted, sentences
from pima_models.tables.table import Table

_MOST_NAMED = 2  # changed parameters in a name
_MOST_LISTED = 4  # methods in a sentence
_FEW_PAIRS = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    experiments: Mapping[str, Experiment]  # by names that tell them apart, in the order given
    outcomes: Mapping[str, Result | Failure]  # of those that have ended
    on_other_rows: frozenset[str] = frozenset()  # through their own way with missing values
    chosen_metric: str | None = None

    def by(self, metric: str | None) -> Comparison:
        """The same results, ranked and tested by a metric. With none, it follows the aim."""
        return self if metric == self.chosen_metric else replace(self, chosen_metric=metric)

    @cached_property
    def _ended(self) -> list[tuple[str, Result]]:
        ended = [(name, self.outcomes.get(name)) for name in self.experiments]
        return [(name, outcome) for name, outcome in ended if isinstance(outcome, Result)]

    @property
    def metric(self) -> str:
        first = self._ended[0][1]
        return first.defined(self.chosen_metric or first.metric)

    @cached_property
    def _scored(self) -> list[tuple[str, Result]]:
        return sorted(self._ended, key=lambda pair: -pair[1].score(self.metric))

    @cached_property
    def results(self) -> dict[str, Result]:
        """Those that share their folds, the best first."""
        apart = self.on_other_rows | self._flattered
        return {name: result for name, result in self._scored if name not in apart}

    @property
    def _flattered(self) -> set[str]:
        """Hand-built models that several splits test on rows which their builders have seen."""
        alike = {name: r for name, r in self._ended if name not in self.on_other_rows}
        found = {n for n, r in alike.items() if r.experiment.built is not None and r.folds[1:]}
        return found if len(found) < len(alike) else set()

    @property
    def unranked(self) -> list[str]:
        """A sentence for each result that has a score, but no rank."""
        flattered = [
            f"{name} scores {show_score(result, self.metric)}, but its builder has seen rows that "
            "these splits test, so it is not ranked. Compare it on the hold-out that it was built "
            "on."
            for name, result in self._scored
            if name in self._flattered
        ]
        return flattered + [
            f"{name} scores {show_score(result, self.metric)} on folds of its own "
            f"{len(result.table.labels):,} rows, where the majority has {result.majority:.1%}, so "
            "it is not ranked."
            for name, result in self._scored
            if name in self.on_other_rows
        ]

    @property
    def left_out(self) -> list[str]:
        """A sentence for each experiment that is not among `results`."""
        return [
            *self.unranked,
            *(f"No result for {name}. {reason}" for name, reason in self.failures.items()),
            *(f"{name} had not finished." for name in self.unfinished),
        ]

    @property
    def lasting(self) -> bool:
        return all(map(is_lasting, self.outcomes.values()))

    @property
    def leader(self) -> Result:
        return next(iter(self.results.values()))

    @property
    def failures(self) -> dict[str, str]:
        """The reason for each experiment that has no result."""
        ended = ((name, self.outcomes.get(name)) for name in self.experiments)
        return {name: outcome.reason for name, outcome in ended if isinstance(outcome, Failure)}

    @property
    def unfinished(self) -> list[str]:
        return [name for name in self.experiments if name not in self.outcomes]

    @cached_property
    def differences(self) -> list[significance.Difference]:
        return significance.differences(self.results, self.metric)

    def difference(self, one: str, other: str) -> significance.Difference:
        return next(d for d in self.differences if {d.ahead, d.behind} == {one, other})

    @property
    def finding(self) -> str:
        """What the test says of the leader, in plain sentences."""
        best, score = next(iter(self.results)), show_score(self.leader, self.metric)
        if len(self.results) == 1:
            return f"{best} scores {score}."
        leader, leads = self.leader, [d for d in self.differences if d.ahead == best]
        beaten = [d.behind for d in leads if d.is_real]
        close = [d.behind for d in leads if not d.is_real]
        return sentences(
            f"{best} scores highest, with {score}.",
            leader.aim.kind == "sensitivity"
            and self.metric != "sensitivity"
            and f"Its sensitivity is {leader.test.show('sensitivity')}.",
            not self.differences
            and "One split cannot show whether that is chance; cross-validation can.",
            beaten and f"Its lead over {_listed(beaten)} is more than chance would explain.",
            close
            and f"These {'rows' if leader.test_table else 'folds'} cannot tell it from "
            f"{_listed(close)}, which does not show that they are equally good.",
            leader.test_table
            and "If you choose a method by this test table, its score is optimistic.",
        )

    @property
    def provenance(self) -> str:
        """What the scores were measured on, and how they were tested."""
        leader, pairs = self.leader, len(self.differences)
        test = significance.SUPPLIED_TEST_NAME if leader.test_table else significance.TEST_NAME
        return sentences(
            f"Measured on {leader.measured_on}, the same for every method; the positive class is "
            f"“{leader.table.classes[1]}”.",
            leader.aim_sentence,
            blind_sentence(self.metric, leader.blind_score(self.metric)),
            *(
                lone_sentence(result, name)
                for name, result in self.results.items()
                if result.experiment.method != "majority"
            ),
            *leader.caveats,
            pairs
            and f"Test: {test} over {counted(pairs, 'pair')}, of "
            f"{metric_words(self.metric)}, at 5%.",
            pairs > _FEW_PAIRS
            and f"Fewer methods or more {'rows' if leader.test_table else 'repeats'} sharpen it.",
        )

    def table(self) -> pd.DataFrame:
        """The leaderboard, as numbers."""
        lines, label = [], METRICS[self.metric][0]
        for name, result in self.results.items():
            _, low, high = getattr(result.test, self.metric)
            lines.append(
                {"Method": name, label: None, "Low": low, "High": high}
                | {other: result.test.value(key) for key, (other, _) in METRICS.items()}
                | {
                    "Training accuracy": result.train.accuracy.value,
                    "Size": result.size,
                    "Size unit": result.experiment.entry.size_unit,
                    "Seconds to train": training_seconds(result),
                }
            )
        return pd.DataFrame(lines)

    def summary(self) -> dict[str, Any]:
        """Plain JSON data."""
        return {
            "results": [{"name": name} | result.summary() for name, result in self.results.items()],
            "metric": self.metric,
            "failures": self.failures,
            "unranked": self.unranked,
            "unfinished": self.unfinished,
            "differences": [asdict(d) | {"significant": d.is_real} for d in self.differences],
            "finding": self.finding,
        }


def compare(
    experiments: Iterable[Experiment],
    progress: Progress[Comparison] | None = None,
    *,
    pinned: Sequence[Experiment] = (),
    metric: str | None = None,
    one_aim: bool = True,
    test: Table | None = None,
    runner: Runner[Result] = run,
    workers: Workers = HERE,
) -> Comparison:
    """Run experiments that share a table and a design, the quickest first.

    With `one_aim`, an aim that is set for one holds for all. One that fails is kept with its
    reason. If `progress` stops it, only whole results are kept. With a `test` table, each is
    trained on all of its rows and scored on that.
    """
    metric, experiments = metric and METRIC.check(metric), list(experiments)
    if one_aim:
        aim = _only_aim([*experiments, *pinned])
        experiments, pinned = ([e.changed(**aim) for e in some] for some in (experiments, pinned))
    named = name_experiments(experiments, pinned)
    return compare_named(named, progress, metric=metric, test=test, runner=runner, workers=workers)


def compare_named(
    named: Mapping[str, Experiment],
    progress: Progress[Comparison] | None = None,
    *,
    metric: str | None = None,
    test: Table | None = None,
    runner: Runner[Result] = run,
    workers: Workers = HERE,
) -> Comparison:
    """The same, for experiments that have their names and their aims."""
    _check_alike(list(named.values()), splitting=not test)
    on_other_rows = frozenset[str]() if test else _on_other_rows(named)
    once = {name: replace(e, protocol="holdout", repeats=1) for name, e in named.items() if test}
    costs, refused = _within_limit(once or named)
    queue = list(costs)

    def gathered(outcomes: Mapping[int, Result | Failure]) -> Comparison:
        ended = {queue[at]: _rejoined(found, named[queue[at]]) for at, found in outcomes.items()}
        return Comparison(named, ended | refused, on_other_rows, metric)

    queued, report = [named[name] for name in queue], relayed(progress, gathered)
    whole = partial(_against, test) if test else partial(_comparable, runner)
    return gathered(run_each(queued, list(costs.values()), whole, report, workers))


def _only_aim(experiments: Sequence[Experiment]) -> dict[str, Any]:
    aim = shared_aim(experiments)
    if any(e.asks_for_aim and e.aiming != aim for e in experiments):
        raise InputError("A comparison uses one aim for all. To compare aims, sweep the aim.")
    return aim


def _comparable(
    runner: Runner[Result], experiment: Experiment, progress: Progress[Result] | None
) -> Result:
    return runner(experiment, progress).comparable()


def _against(test: Table, experiment: Experiment, progress: Progress[Result] | None) -> Result:
    return run_against(experiment, test, progress)


def training_seconds(result: Result) -> float:
    """The time to train one model."""
    return median(fold.seconds for fold in result.folds)


def name_experiments(
    experiments: Iterable[Experiment], pinned: Sequence[Experiment] = ()
) -> dict[str, Experiment]:
    """Each distinct experiment, under a name that shows how it differs from its like."""
    distinct = list(dict.fromkeys([*experiments, *pinned]))
    named, seen = {}, Counter[str]()
    for experiment in distinct:
        name = experiment.titled(_changes(experiment, distinct))
        if pins := [str(number) for number, pin in enumerate(pinned, 1) if pin == experiment]:
            name = f"Pin{'s' if pins[1:] else ''} {', '.join(pins)}: {name}"
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} no. {seen[name]}"] = experiment
    return named


def _changes(experiment: Experiment, among: Sequence[Experiment]) -> list[str]:
    """Every change that tells it from another changed run of its preset, or else the first few."""
    own = experiment.searched.own_changes
    alike = [e for e in among if (e.method, e.preset) == (experiment.method, experiment.preset)]
    others = list(filter(None, (other.searched.own_changes for other in alike)))
    telling = [name for name in own if any(other.get(name) != own[name] for other in others)]
    shown = list(dict.fromkeys([*telling, *own]))[: max(_MOST_NAMED, len(telling))]
    words = [experiment.entry.parameter(name).phrase(own[name]) for name in shown]
    if len(shown) < len(own):
        words.append("…")
    if any(other.missing != experiment.missing for other in alike):
        words.append(MISSING.phrase(experiment.missing))
    return words


def _on_other_rows(named: Mapping[str, Experiment]) -> frozenset[str]:
    """Those whose missing-value policy gives them other folds than the first one's."""
    first, *_ = named.values()

    def shares_folds(other: Experiment) -> bool:
        try:
            own, others = (e.table.prepared(e.missing).groups for e in (first, other))
            return np.array_equal(own, others)
        except InputError:  # one of the two has no result
            return True

    return frozenset(name for name, experiment in named.items() if not shares_folds(experiment))


def _check_alike(experiments: Sequence[Experiment], splitting: bool) -> None:
    if not experiments:
        raise InputError("Choose at least one method to compare.")
    if splitting and any(experiment.protocol == "paper" for experiment in experiments):
        raise InputError("Each paper splits the rows its own way. Compare by cv or holdout.")
    first = experiments[0]
    designs = (e.design | {"missing": first.missing} for e in experiments)
    if any(e.table != first.table for e in experiments) or any(d != first.design for d in designs):
        raise InputError("Compared experiments need identical folds: one table, design and seed.")


def _within_limit(named: Mapping[str, Experiment]) -> tuple[dict[str, float], dict[str, Failure]]:
    """The costs of as many as one job may run, quickest first, and the refusals of the rest."""
    costs = {name: expected_seconds(experiment) for name, experiment in named.items()}
    kept: dict[str, float] = {}
    refused = {}
    for name in sorted(costs, key=costs.__getitem__):
        try:
            check_work(sum(kept.values()) + costs[name])
            kept[name] = costs[name]
        except InputError as error:
            refused[name] = Failure(f"It does not fit beside the quicker methods. {error}")
    return kept, refused


def _rejoined(outcome: Result | Failure, experiment: Experiment) -> Result | Failure:
    """Results from other processes each bring a copy of the table, which need not be kept."""
    if isinstance(outcome, Failure) or outcome.experiment.table is experiment.table:
        return outcome
    table = outcome.table if outcome.test_table else experiment.table.prepared(experiment.missing)
    return replace(outcome, experiment=experiment, table=table)


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

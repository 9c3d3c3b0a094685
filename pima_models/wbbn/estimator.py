"""The weighted Bayesian belief network as a scikit-learn classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Any

import numpy as np
from sklearn.utils import Tags

from pima_models.core.errors import InputError
from pima_models.learning.aim import Rows
from pima_models.learning.bins import Bins, bin_rows
from pima_models.learning.estimator import Checkpoint, Learnt, ReadableClassifier
from pima_models.wbbn import advice
from pima_models.wbbn.bins import learn_bins, offered_runs
from pima_models.wbbn.building import own_rules
from pima_models.wbbn.entry import ENTRIES
from pima_models.wbbn.evidence import add_rules
from pima_models.wbbn.findings import (
    CLASS_RULES,
    MOST_LISTED,
    MULTI_ATTRIBUTE,
    STRONG_RULES,
    TWO_ATTRIBUTE,
    Findings,
    spread,
)
from pima_models.wbbn.grading import graded_records
from pima_models.wbbn.mining import MOST_SETS, MOST_WORK, Miner, Records
from pima_models.wbbn.model import Rule, RuleList, RuleModel, RuleSum, unmatched_rate
from pima_models.wbbn.network import learn_network
from pima_models.wbbn.ramps import Ramps, learn_ramps
from pima_models.wbbn.rules import Rules, class_rules, partial_rules, together
from pima_models.wbbn.weights import typed_weights, weigh_pairs


@dataclass(eq=False, repr=False, kw_only=True)
class WeightedNetwork(ReadableClassifier[Findings]):
    min_support: float = 0.03
    min_confidence: float = 0.5
    strong_rules: int = 7
    longest_rule: int = 2
    weighting: str = "rank"
    bins: int = 5
    binning: str = "learnt"
    open_ended: bool = True
    combining: str = "evidence"
    network_decides: bool = False
    partial_rules: bool = False
    weights: Any = None
    built: Any = None

    entry, step_name = ENTRIES["wbbn"], "Rules"

    @property
    def reach(self) -> float:
        """Of the ramps at its cuts, in their inputs' standard deviations."""
        return 0.0

    def check_settings(self) -> None:
        if self.partial_rules and self.longest_rule < 2:
            raise InputError(
                "A partial rule needs two conditions: raise longest_rule to 2 or more, or turn "
                "partial_rules off."
            )

    @property
    def passes(self) -> int:
        """How often the rows are counted for every set."""
        return 1 + (self.strong_rules if self.combining == "evidence" else 0)

    def estimate_seconds(self, rows: int, columns: int, indicators: int = 0) -> float:
        sets = work = 0.0
        # A column's conditions, and how many of them a row meets.
        named, met = (2 * self.bins - 2, self.bins - 1) if self.open_ended else (self.bins, 1)
        named = max(named, indicators // columns)
        for length in range(1, min(self.longest_rule, columns) + 1):
            sets += comb(columns, length) * named**length
            work += comb(columns, length) * met ** (length - 1) * rows * self.passes
            if sets > MOST_SETS or (met / named) ** length < self.min_support / 4:
                break
        mining = 2e-7 * min(sets, MOST_SETS) + 8e-10 * min(work, MOST_WORK)
        seconds = 0.005 + rows * (6e-8 * columns + 2e-7 * self.passes) + mining
        return seconds * (2 if self.reach else 1)

    def _train(self, rows: Rows, seed: int) -> Iterator[Checkpoint]:
        training = Training(self, rows)
        for done in training.steps():
            yield min(done, 0.99), training.learnt
        yield 1.0, training.learnt

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.partial_rules
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyWeightedNetwork(WeightedNetwork):
    overlap: float = 1.0

    entry = ENTRIES["fuzzy-wbbn"]

    @property
    def reach(self) -> float:
        return self.overlap


class Training:
    """One fit, which can say at any step what it has learnt so far."""

    def __init__(self, settings: WeightedNetwork, rows: Rows) -> None:
        self.rows, matrix, labels = rows, rows.matrix, rows.labels
        self.settings, self.schema = settings, settings.schema_
        way = settings.binning, settings.bins
        bins = rows.shared(("bins", way), lambda: learn_bins(self.schema, matrix, labels, *way))
        codes = bin_rows(bins, matrix)
        self.pairs = weigh_pairs(bins, codes, labels, self._given_weights(bins))
        self.weights = self.pairs.record_weights(codes) * rows.weights
        offered = [offered_runs(one, settings.open_ended) for one in bins]
        self.records = Records.of(codes, labels, self.weights, offered)
        self.conditions = tuple(
            bins[column].condition(first, last)
            for column, first, _, last in self.records.conditions.tolist()
        )
        self.ramps = learn_ramps(self.conditions, self.schema, matrix, settings.reach)
        if self.ramps:
            self.records = graded_records(self.conditions, self.ramps, matrix, labels, self.weights)
        most_work = MOST_WORK / settings.passes
        self.miner = Miner(self.records, settings.min_support, settings.longest_rule, most_work)
        self.alive: list[np.ndarray] = []
        self.passing = self.lifted = together([])
        usual = unmatched_rate(np.zeros(len(labels)), labels, rows.weights)
        self.history: list[RuleModel] = [RuleList(self.schema, (), (), usual)]
        self.notices: list[str] = []
        self.remedy: dict[str, Any] = {}

    def _given_weights(self, bins: Sequence[Bins]) -> np.ndarray | None:
        if self.settings.weighting == "typed":
            return typed_weights(self.schema, bins, self.settings.weights or {})
        pairs = sum(one.count for one in bins)
        return np.ones(pairs) if self.settings.weighting == "equal" else None

    def steps(self) -> Iterator[float]:
        settings, levels = self.settings, self.miner.levels
        for done in self.miner.steps():
            yield done / settings.passes
        thresholds = settings.min_support, settings.min_confidence
        self.alive, self.passing = class_rules(
            levels, self.records.priors, *thresholds, settings.partial_rules
        )
        self.lifted = self.passing.lifted()
        if settings.built is not None:
            way = settings.combining == "evidence", settings.reach
            self.history = [own_rules(settings.built, self.schema, self.rows, self.weights, *way)]
            self.notices += self.history[0].notices
            return
        for model in self._sums() if settings.combining == "evidence" else self._lists():
            self.history.append(model)
            yield max(len(self.history) / (settings.strong_rules + 1), 1 / settings.passes)
        self._advise()

    def _lists(self) -> Iterator[RuleModel]:
        rules = self._readable(self.lifted.ranked()[: self.settings.strong_rules])
        rows, matched = self.rows, np.zeros(len(self.weights))
        for count, rule in enumerate(rules, start=1):
            matched = np.maximum(matched, self.ramps.degrees(rule.conditions, rows.matrix))
            kept, otherwise = rules[:count], unmatched_rate(matched, rows.labels, rows.weights)
            yield RuleList(self.schema, kept, (), otherwise, ramps=self._ramps(kept))

    def _sums(self) -> Iterator[RuleModel]:
        count, rows = self.settings.strong_rules, self.rows.weights.sum()
        for chosen, evidence in add_rules(self.records, self.lifted, count, rows):
            order = np.argsort(-evidence[1:].round(2), kind="stable")
            start, *added = (evidence[[0, *order + 1]].round(2) + 0.0).tolist()
            rules = self._readable(self.lifted[np.array(chosen, int)[order]])
            yield RuleSum(self.schema, rules, (), start, tuple(added), ramps=self._ramps(rules))

    def _ramps(self, rules: Sequence[Rule]) -> Ramps:
        return self.ramps.of(condition for rule in rules for condition in rule.conditions)

    def _readable(self, rules: Rules) -> tuple[Rule, ...]:
        parts = (rules.sets, rules.then, rules.support, rules.confidence, rules.lift)
        return tuple(
            Rule(tuple(self.conditions[i] for i in members if i >= 0), *rest)
            for members, *rest in zip(*(part.tolist() for part in parts), strict=True)
        )

    def _advise(self) -> None:
        if self.miner.cut_short:
            self.notices.append(advice.cut_short(len(self.miner.levels)))
        rules, passing = self.history[-1].rules, int(self.lifted.then.sum())
        # Where evidence adds up, rules for the other class alone can still part the two.
        heard = self.settings.combining == "evidence" or any(rule.label for rule in rules)
        if not (passing and heard):
            self.remedy = advice.remedy(self.records, self.settings.get_params())
            name = self.schema.classes[1]
            self.notices.append(advice.lacking(name, bool(rules), passing, self.remedy))
        elif not rules:
            self.notices.append(advice.TOO_WEAK)

    def learnt(self) -> Learnt:
        settings, rows = self.settings, self.rows
        model = rows.aimed(replace(self.history[-1], notices=tuple(self.notices)))
        network = learn_network(
            model, rows.matrix, rows.labels, self.weights, settings.min_confidence
        )
        levels = self.miner.levels[: len(self.alive)]
        partials = partial_rules(levels, self.alive, settings.min_confidence, MOST_LISTED)
        stages = {
            "Frequent itemsets": sum(len(level.sets) for level in self.miner.levels),
            TWO_ATTRIBUTE: sum(count for count, _ in partials[:1]),
            MULTI_ATTRIBUTE: sum(count for count, _ in partials[1:]),
            "Surviving itemsets": sum(int(living.sum()) for living in self.alive),
            CLASS_RULES: len(self.passing),
            "With WBL above 1": len(self.lifted),
            STRONG_RULES: model.size,
        }
        listed = {
            CLASS_RULES: spread(self.passing.ranked()),
            TWO_ATTRIBUTE: together([rules for _, rules in partials[:1]]).ranked(),
            MULTI_ATTRIBUTE: together([r for _, r in partials[1:]]).ranked()[:MOST_LISTED],
        }
        if settings.network_decides or not network.ramps:  # blending a large table's lines is slow
            network = rows.aimed(network)
        mined = self.conditions, self.ramps, stages, listed
        findings = Findings(self.pairs, rows.emphasis, *mined, network, self.remedy)
        if settings.network_decides:
            return Learnt(network, findings)
        return Learnt(model, findings, list(enumerate([*self.history[:-1], model])))

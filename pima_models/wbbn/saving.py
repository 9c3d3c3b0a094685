"""The saved shapes of a rule list, a sum of evidence and a belief network."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from pima_models.core.schema import Schema
from pima_models.core.shapes import (
    Amount,
    Count,
    ModelShape,
    Shape,
    Share,
    check_level,
    column_at,
    part_at,
    require,
)
from pima_models.learning.bins import Condition
from pima_models.learning.saving import SavedBins
from pima_models.wbbn.model import Rule, RuleList, RuleModel, RuleSum
from pima_models.wbbn.network import Network, Node, named_states
from pima_models.wbbn.ramps import Ramps

_Bounded = Annotated[float, Field(ge=-1e100, le=1e100)]  # so that a ramp's ends are finite


class SavedCondition(Shape):
    """A number between two ends, either of which may be open, or one level of a text."""

    column: Count
    above: float | None = None
    up_to: float | None = None
    level: Count | None = None

    @classmethod
    def of(cls, condition: Condition, schema: Schema) -> Self:
        position, low, high = condition
        if schema.columns[position].levels is not None:
            return cls(column=position, level=int(high))
        above, up_to = (None if abs(end) == inf else end for end in (low, high))
        return cls(column=position, above=above, up_to=up_to)

    def build(self, schema: Schema) -> Condition:
        column = column_at(schema, self.column)
        if column.levels is not None or self.level is not None:
            check_level(column, level := -1 if self.level is None else self.level)
            return Condition(self.column, level - 1, level)
        low = -inf if self.above is None else self.above
        return Condition(self.column, low, inf if self.up_to is None else self.up_to)


class SavedRule(Shape):
    when: Annotated[list[SavedCondition], Field(min_length=1)]
    then: Literal[0, 1]
    support: Share
    confidence: Share
    lift: Amount

    @classmethod
    def of(cls, rule: Rule, schema: Schema) -> Self:
        return cls(
            when=[SavedCondition.of(condition, schema) for condition in rule.conditions],
            then=1 if rule.label else 0,
            support=rule.support,
            confidence=rule.confidence,
            lift=rule.lift,
        )

    def build(self, schema: Schema) -> Rule:
        conditions = tuple(condition.build(schema) for condition in self.when)
        return Rule(conditions, self.then, self.support, self.confidence, self.lift)


class SavedRamp(Shape):
    column: Count
    cut: _Bounded
    reach: Annotated[_Bounded, Field(gt=0)]  # to each side


class _SavedRules(ModelShape):
    rules: list[SavedRule]  # strongest first
    notices: tuple[str, ...] = ()
    ramps: tuple[SavedRamp, ...] = ()

    @classmethod
    def _with_rules(cls, model: RuleModel, **own: Any) -> Self:
        rules = [SavedRule.of(rule, model.schema) for rule in model.rules]
        reaches = model.ramps.reaches.items()
        ramps = [SavedRamp(column=column, cut=cut, reach=reach) for (column, cut), reach in reaches]
        return cls(rules=rules, notices=model.notices, ramps=tuple(ramps), **own)

    def _built[M: RuleModel](self, kind: Callable[..., M], schema: Schema, *own: Any) -> M:
        for ramp in self.ramps:
            require(column_at(schema, ramp.column).levels is None, "only a number has ramps")
        ramps = Ramps({(ramp.column, ramp.cut): ramp.reach for ramp in self.ramps})
        rules = tuple(rule.build(schema) for rule in self.rules)
        return kind(schema, rules, self.notices, *own, ramps=ramps)


class SavedList(_SavedRules):
    otherwise: Share
    cutoff: float | None = None

    @classmethod
    def of(cls, model: RuleList) -> Self:
        return cls._with_rules(model, otherwise=model.otherwise, cutoff=model.cutoff)

    def build(self, schema: Schema) -> RuleList:
        return self._built(RuleList, schema, self.otherwise, self.cutoff)


class SavedSum(_SavedRules):
    start: float
    evidence: tuple[float, ...]

    @classmethod
    def of(cls, model: RuleSum) -> Self:
        return cls._with_rules(model, start=model.start, evidence=model.evidence)

    def build(self, schema: Schema) -> RuleSum:
        require(len(self.evidence) == len(self.rules), "each rule needs its evidence")
        return self._built(RuleSum, schema, self.start, self.evidence)


class SavedLine(Shape):
    given: tuple[Count, ...]  # the parents' states
    rows: Count
    chances: tuple[Share, ...]


class SavedNode(Shape):
    parents: tuple[Count, ...]
    lines: list[SavedLine]
    otherwise: tuple[Share, ...]  # the chances for any other states

    @classmethod
    def of(cls, node: Node) -> Self:
        *chances, otherwise = node.chances.tolist()
        lines = [
            SavedLine(given=given, rows=rows, chances=own)
            for given, rows, own in zip(node.seen.tolist(), node.rows, chances, strict=True)
        ]
        return cls(parents=node.parents, lines=lines, otherwise=otherwise)

    def build(self, name: str, states: list[str], counts: Sequence[int]) -> Node:
        """`counts` has the number of each input's states."""
        limits = [part_at(counts, parent, "input") for parent in self.parents]
        given = [line.given for line in self.lines]
        chances = [*(line.chances for line in self.lines), self.otherwise]
        fits = all(len(own) == len(limits) and np.less(own, limits).all() for own in given)
        require(fits and len(set(given)) == len(given), "a line needs its parents' own states")
        require({*map(len, chances)} == {len(states)}, "each state needs its chance")
        seen = np.array(given, np.uint8).reshape(len(given), len(limits))
        rows = np.array([line.rows for line in self.lines], int)
        return Node(name, states, self.parents, seen, rows, np.array(chances))


class SavedNetwork(_SavedRules):
    inputs: list[SavedBins]
    nodes: list[SavedNode]  # one for each input, and last the class
    cutoff: float

    @classmethod
    def of(cls, model: Network) -> Self:
        inputs, nodes = list(map(SavedBins.of, model.bins)), list(map(SavedNode.of, model.nodes))
        return cls._with_rules(model, inputs=inputs, nodes=nodes, cutoff=model.cutoff)

    def build(self, schema: Schema) -> Network:
        bins = tuple(one.build(schema) for one in self.inputs)
        require(len(self.nodes) == len(bins) + 1, "each input and the class need a node")
        named, counts = named_states(schema, bins), [one.count for one in bins]
        nodes = (node.build(*own, counts) for node, own in zip(self.nodes, named, strict=True))
        return self._built(Network, schema, bins, tuple(nodes), self.cutoff)


SHAPES = {
    "list": (SavedList, RuleList),
    "sum": (SavedSum, RuleSum),
    "network": (SavedNetwork, Network),
}

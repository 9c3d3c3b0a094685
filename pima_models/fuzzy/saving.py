"""A fuzzy system's saved shape, with any edits in place."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from pima_models.core.schema import Column, Schema
from pima_models.core.shapes import (
    Amount,
    Count,
    ModelShape,
    Shape,
    Share,
    check_level,
    part_at,
    require,
)
from pima_models.fuzzy.model import FuzzyModel
from pima_models.fuzzy.parameters import Points
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import FuzzySet, Variable, score_variable
from pima_models.fuzzy.system import Coverage, FuzzySystem


class SavedSet(Shape):
    name: str
    points: Points | None = None  # a Gaussian's two, a triangle's three or a trapezoid's four
    levels: tuple[Count, ...] = ()  # of a text column


class SavedVariable(Shape):
    low: float
    high: float
    sets: Annotated[list[SavedSet], Field(min_length=1, max_length=100)]

    @classmethod
    def of(cls, variable: Variable) -> Self:
        sets = [
            SavedSet(name=each.name, points=list(each.points) or None, levels=each.levels)
            for each in variable.sets
        ]
        return cls(low=variable.low, high=variable.high, sets=sets)

    def build(self, column: Column) -> Variable:
        require(self.low <= self.high, "a low must not be above its high")
        for each in self.sets:
            fits = (each.points is None) == (column.levels is not None)
            require(fits, "sets of numbers have points, and sets of words have none")
            for level in each.levels:
                check_level(column, level)
        sets = (FuzzySet(each.name, tuple(each.points or ()), each.levels) for each in self.sets)
        return Variable(column, tuple(sets), self.low, self.high)


class SavedCondition(Shape):
    column: Count
    sets: Annotated[tuple[Count, ...], Field(min_length=1)]  # it is in any of these


class SavedRule(Shape):
    when: list[SavedCondition]
    then: Literal[0, 1]
    join: Literal["and", "or"] | Count  # or at least this many
    weight: Amount
    on: bool

    @classmethod
    def of(cls, rule: Rule) -> Self:
        when = [{"column": column, "sets": sets} for column, sets in rule.conditions]
        rest = {"join": rule.join, "weight": rule.weight, "on": rule.on}
        return cls.model_validate({"when": when, "then": int(rule.conclusion), **rest})

    def build(self, variables: tuple[Variable, ...]) -> Rule:
        for condition in self.when:
            part_at(part_at(variables, condition.column, "column").sets, max(condition.sets), "set")
        enough = isinstance(self.join, str) or 1 <= self.join <= len(self.when)
        require(enough, f"a rule cannot need {self.join} of its {len(self.when)} conditions")
        conditions = tuple(Condition(each.column, each.sets) for each in self.when)
        return Rule(conditions, self.then, self.join, self.weight, self.on)


class SavedCoverage(Shape):
    rules: list[tuple[Share, Share | None]]  # each one's coverage and precision
    uncovered: Count
    rows: Count

    @classmethod
    def of(cls, coverage: Coverage) -> Self:
        pairs = zip(coverage.share, coverage.precision, strict=True)
        rules = [(share, None if np.isnan(right) else right) for share, right in pairs]
        return cls(rules=rules, uncovered=coverage.uncovered, rows=coverage.rows)

    def build(self, rules: int) -> Coverage:
        require(len(self.rules) == rules, "each rule needs its coverage")
        share, precision = np.array(self.rules, float).reshape(-1, 2).T
        return Coverage(share, precision, self.uncovered, self.rows)


class SavedSystem(ModelShape):
    variables: list[SavedVariable]  # one for each column
    output: SavedVariable  # with a set for each class
    rules: list[SavedRule]
    decision: Literal["strongest", "vote", "centroid"]
    cut: float  # on the centroid
    lead: float  # that the positive class's support must pass
    ties_up: bool
    fallback: Literal[0, 1]
    coverage: SavedCoverage | None = None

    @classmethod
    def of(cls, model: FuzzyModel) -> Self:
        system = model.system
        return cls(
            variables=list(map(SavedVariable.of, system.variables)),
            output=SavedVariable.of(system.output),
            rules=list(map(SavedRule.of, system.rules)),
            decision=system.decision,
            cut=system.cuts[0],
            lead=system.lead,
            ties_up=system.ties_up,
            fallback=1 if system.fallback else 0,
            coverage=model.coverage and SavedCoverage.of(model.coverage),
        )

    def build(self, schema: Schema) -> FuzzyModel:
        require(len(self.variables) == len(schema.columns), "each column needs its sets")
        variables = tuple(map(SavedVariable.build, self.variables, schema.columns, strict=True))
        output = self.output.build(score_variable(schema.classes).column)
        named = tuple(each.name for each in output.sets) == schema.classes
        require(named and output.low < output.high, "the output needs a set for each class")
        rules = tuple(rule.build(variables) for rule in self.rules)
        deciding = self.decision, (self.cut,), self.ties_up, self.fallback, self.lead
        system = FuzzySystem(variables, rules, output, *deciding)
        coverage = self.coverage.build(len(rules)) if self.coverage else None
        return FuzzyModel(schema, system, coverage)


SHAPES = {"system": (SavedSystem, FuzzyModel)}

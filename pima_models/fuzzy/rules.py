"""Fuzzy rules, and how strongly they fire."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pima_models.fuzzy.kernels import fire
from pima_models.fuzzy.sets import Variable


class Condition(NamedTuple):
    """An input is in any of some sets: the greatest of its degrees in them."""

    variable: int
    sets: tuple[int, ...]

    def words(self, variables: Sequence[Variable]) -> str:
        variable, sets = variables[self.variable], sorted(self.sets)
        names = [variable.sets[i].name for i in sets]
        if not variable.is_text and 1 < len(sets) < len(variable.sets):
            if sets[-1] == len(sets) - 1:
                return f"≤ {names[-1]}"
            if sets[0] == len(variable.sets) - len(sets):
                return f"≥ {names[0]}"
        return " or ".join(names)

    def text(self, variables: Sequence[Variable]) -> str:
        return f"{variables[self.variable].name} is {self.words(variables)}"


@dataclass(frozen=True)
class Rule:
    """AND takes the least of the conditions' degrees, and OR the greatest.

    With no conditions, an AND rule always fires. A number k as `join` stands for all the AND rules
    in which at least k of the conditions hold and the other inputs are in any set, and fires as
    the strongest of them does. An input has one condition at most.
    """

    conditions: tuple[Condition, ...]
    conclusion: int  # a class, and so a set of the output
    join: Literal["and", "or"] | int = "and"
    weight: float = 1.0
    on: bool = True

    @property
    def meaning(self) -> tuple[object, ...]:
        """What it says, whatever its weight or the order of its conditions."""
        conditions = frozenset((c.variable, frozenset(c.sets)) for c in self.conditions)
        either = self.join == "or" and len(conditions) == 1
        return conditions, "and" if either else self.join, self.conclusion

    def names(self, variables: Sequence[Variable]) -> dict[str, list[str]]:
        """The name of each condition's input, and those of its sets."""
        return {
            variables[position].name: [variables[position].sets[each].name for each in sets]
            for position, sets in self.conditions
        }

    def premise(self, variables: Sequence[Variable]) -> str:
        parts = [condition.text(variables) for condition in self.conditions]
        if isinstance(self.join, int):
            return f"at least {self.join} of: {'; '.join(parts)}"
        return f" {self.join.upper()} ".join(parts) or "always"


class Firing:
    """Rules laid out for the kernels. A condition that several share is worked out once."""

    def __init__(self, variables: Sequence[Variable], rules: Sequence[Rule]) -> None:
        self.variables = variables
        lines: dict[Condition, int] = {}

        def lines_of(conditions: Sequence[Condition]) -> list[int]:
            return [lines.setdefault(condition, len(lines)) for condition in conditions]

        def anywhere(condition: Condition) -> Condition:
            return condition._replace(sets=tuple(range(len(variables[condition.variable].sets))))

        premises, self.counts = [], []
        for position, rule in enumerate(rules):
            premises.append(lines_of(rule.conditions))
            if isinstance(rule.join, int):
                self.counts.append((position, premises[-1], rule.join))
                premises[-1] = lines_of([anywhere(condition) for condition in rule.conditions])

        self.used = sorted({condition.variable for condition in lines})
        starts = np.cumsum([0, *(len(variables[i].sets) for i in self.used)]).tolist()
        first = dict(zip(self.used, starts, strict=False))
        sets = [[first[variable] + i for i in allowed] for variable, allowed in lines]
        self.conditions = _groups(sets, [True] * len(sets))
        self.premises = _groups(premises, [rule.join == "or" for rule in rules])
        self.lines = starts[-1] + len(lines) + len(rules)

    def strengths(self, matrix: np.ndarray) -> np.ndarray:
        """A line for each rule, on or off, with its strength on each row."""
        degrees = [self.variables[i].degrees(matrix[:, i]) for i in self.used]
        held = fire(np.concatenate(degrees or [np.empty((0, len(matrix)))]), *self.conditions)
        strengths = fire(held, *self.premises)
        for position, lines, count in self.counts:
            ranked = np.sort(held[lines].T, axis=1)
            np.minimum(strengths[position], ranked[:, -count], out=strengths[position])
        return strengths


def _groups(groups: list[list[int]], any_of: list[bool]) -> tuple[np.ndarray, ...]:
    members = np.array([member for group in groups for member in group], np.int64)
    return members, np.cumsum([0, *map(len, groups)], dtype=np.int64), np.array(any_of, bool)

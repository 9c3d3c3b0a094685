"""The belief network of the strong rules, and its joint probability (the paper's equation 9)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import isfinite
from typing import Self

import numpy as np
import pandas as pd

from pima_models.core.model import Explanation, centred
from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins, bin_rows
from pima_models.learning.kernels.merging import distinct_rows
from pima_models.rendering.wording import beside
from pima_models.wbbn.diagram import network_diagram
from pima_models.wbbn.kernels.degrees import blend_lines
from pima_models.wbbn.mining import reaches
from pima_models.wbbn.model import Rule, RuleModel

_MOST_LINES = 5000  # of a table that is shown


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    states: list[str]
    parents: tuple[int, ...]
    seen: np.ndarray  # the parents' states that occur together in training rows
    rows: np.ndarray  # how many rows had each
    chances: np.ndarray  # a line for each of `seen`, and a last for any other states

    def given(self, states: np.ndarray) -> np.ndarray:
        """Each row's chances of this node's states. `states` has a column for each node."""
        numbers, _ = distinct_rows(np.vstack([self.seen, states[:, list(self.parents)]]))
        return self.chances[np.minimum(numbers[len(self.seen) :], len(self.seen))]


@dataclass(frozen=True, eq=False)
class Network(RuleModel):
    """A node for each input in the rules, and last the class, whose posterior is the score."""

    bins: tuple[Bins, ...]
    nodes: tuple[Node, ...]
    cutoff: float = 0.5

    @property
    def decision(self) -> str:
        return (
            f"The network's posterior decides: above {self.cutoff:g} is {self.schema.classes[1]}. "
            f"The rules only give it its shape{' and its ramps' if self.ramps else ''}."
        )

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(parent, child) for child, node in enumerate(self.nodes) for parent in node.parents]

    def joint(self, matrix: np.ndarray) -> np.ndarray:
        """Each row's joint probability with the negative and with the positive class."""
        states = bin_rows(self.bins, matrix)
        joint = self.nodes[-1].given(states)
        for node, own in zip(self.nodes[:-1], states.T, strict=True):
            joint *= node.given(states)[np.arange(len(own)), own, None]
        return joint

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        return centred(self.margins(matrix), self.cutoff)

    def with_cutoff(self, cutoff: float) -> Self:
        return replace(self, cutoff=cutoff)

    def margins(self, matrix: np.ndarray) -> np.ndarray:
        # The class has no children, so every other factor of the joint probability cancels.
        node = self.nodes[-1]
        if not (self.ramps and node.parents):
            return node.given(bin_rows(self.bins, matrix))[:, 1]
        degrees = [self.state_degrees(self.bins[parent], matrix) for parent in node.parents]
        starts = np.cumsum([0, *(own.shape[1] for own in degrees[:-1])])
        return blend_lines(np.hstack(degrees), node.seen + starts, node.chances[:, 1].copy())

    def state_degrees(self, bins: Bins, matrix: np.ndarray) -> np.ndarray:
        """Each row's degree in each state of an input."""
        if not bins.cuts:
            return np.eye(bins.count)[bins.of(matrix)]
        states = (bins.condition(state, state) for state in range(bins.count))
        return np.column_stack([self.ramps.degree(s, matrix[:, bins.position]) for s in states])

    def node_table(self, index: int) -> pd.DataFrame:
        """A node's chances, for each combination of its parents' states, the commonest first."""
        node = self.nodes[index]
        order = np.argsort(-node.rows, kind="stable")[:_MOST_LINES]
        given = {
            f"If {self.nodes[parent].name}": np.array(self.nodes[parent].states)[states]
            for parent, states in zip(node.parents, node.seen[order].T, strict=True)
        }
        chances = zip(node.states, node.chances[order].T, strict=True)
        return pd.DataFrame({f"P({s})": c for s, c in chances} | given | {"Rows": node.rows[order]})

    def explain(self, row: np.ndarray) -> Explanation:
        score = self.margins(row[None])[0]
        why, steps = (self._blended if self.ramps else self._multiplied)(row, score)
        return Explanation(
            f"{why}, a posterior of {beside(100 * score, 100 * self.cutoff, 0)}%: "
            f"{self._verdict(row)}.",
            steps,
            [*([one.position] for one in self.bins), []],
        )

    def _multiplied(self, row: np.ndarray, score: float) -> tuple[str, pd.DataFrame]:
        states, (without, joint) = bin_rows(self.bins, row[None]), self.joint(row[None])[0]
        lines = [
            (node.name, node.states[own], node.given(states)[0, own])
            for node, own in zip(
                self.nodes, [*states[0], int(round(score, 10) > self.cutoff)], strict=True
            )
        ]
        name = self.schema.classes[1]
        return (
            f"The joint probability is {joint:.3g} with {name} and {without:.3g} without",
            pd.DataFrame(lines, columns=["Node", "State", "Chance given its parents"]),
        )

    def _blended(self, row: np.ndarray, score: float) -> tuple[str, pd.DataFrame]:
        states = [
            "; ".join(
                label if degree == 1 else f"{label} ({degree:.2g})"
                for label, degree in zip(
                    one.labels, self.state_degrees(one, row[None])[0], strict=True
                )
                if degree
            )
            for one in self.bins
        ]
        names = [node.name for node in self.nodes]
        return (
            "Each line of the class's table counts by the product of the row's degrees in it",
            pd.DataFrame({"Node": names, "State": [*states, self._verdict(row)]}),
        )

    def diagram(self, row: np.ndarray | None = None, lit: int | None = None) -> str:
        labels = [node.name for node in self.nodes[:-1]] + [" or\n".join(self.schema.classes[::-1])]
        if row is not None:
            states = self.explain(row).steps["State"]
            labels = [f"{node.name}\n{s}" for node, s in zip(self.nodes, states, strict=True)]
            lit = len(labels) - 1
        return network_diagram(labels, self.edges, lit)


def learn_network(
    model: RuleModel,
    matrix: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    min_confidence: float,
) -> Network:
    schema, rules, weights = model.schema, model.rules, weights / weights.mean()
    bins = _states(schema, rules)
    parents = _parents(bins, model, matrix, weights, min_confidence)
    states = np.column_stack([bin_rows(bins, matrix), labels.astype(np.uint8)])
    named = named_states(schema, bins)
    nodes = (
        _node(*named[index], tuple(sorted(parents[index])), states, states[:, index], weights)
        for index in range(len(named))
    )
    return Network(schema, rules, model.notices, bins, tuple(nodes), ramps=model.ramps)


def named_states(schema: Schema, bins: Sequence[Bins]) -> list[tuple[str, list[str]]]:
    """Each node's name and its states."""
    return [(one.column.title, one.labels) for one in bins] + [("Class", list(schema.classes))]


def _states(schema: Schema, rules: Sequence[Rule]) -> tuple[Bins, ...]:
    """Each input keeps only the distinctions that the rules make, so its table stays small."""
    marks: dict[int, set[float]] = {}
    for position, low, high in (condition for rule in rules for condition in rule.conditions):
        edges = (low, high) if schema.columns[position].levels is None else (high,)
        marks.setdefault(position, set()).update(filter(isfinite, edges))
    return tuple(Bins(i, schema.columns[i], tuple(sorted(marks[i]))) for i in sorted(marks))


def _parents(
    bins: Sequence[Bins],
    model: RuleModel,
    matrix: np.ndarray,
    weights: np.ndarray,
    min_confidence: float,
) -> list[set[int]]:
    """Every input leads to the class. Within a rule, its most confident partial rule adds links."""
    node_of = {one.position: index for index, one in enumerate(bins)}
    parents: list[set[int]] = [set() for _ in bins]
    for rule in (rule for rule in model.rules if len(rule.conditions) > 1):
        met = [model.ramps.degrees([condition], matrix) for condition in rule.conditions]
        rests = (reduce(np.multiply, met[:i] + met[i + 1 :]) for i in range(len(met)))
        confidences = weights @ reduce(np.multiply, met) / [weights @ rest for rest in rests]
        best = int(confidences.round(10).argmax())
        if reaches(confidences[best], min_confidence):
            members = [node_of[condition.position] for condition in rule.conditions]
            child = members.pop(best)
            parents[child].update(m for m in members if child not in _ancestors(parents, m))
    return [*parents, set(range(len(bins)))]


def _ancestors(parents: Sequence[set[int]], node: int) -> set[int]:
    found, waiting = set(), {node}
    while waiting:
        found |= waiting
        waiting = set().union(*(parents[one] for one in waiting)) - found
    return found


def _node(
    name: str,
    names: list[str],
    parents: tuple[int, ...],
    states: np.ndarray,
    own: np.ndarray,
    weights: np.ndarray,
) -> Node:
    """Each line gains one imagined row of the node's overall mix, which settles unseen states."""
    numbers, seen = distinct_rows(states[:, list(parents)])
    count = len(names)
    sums = np.bincount(numbers * count + own, weights, (len(seen) + 1) * count).reshape(-1, count)
    sums += sums.sum(axis=0) / sums.sum()
    chances = sums / sums.sum(axis=1, keepdims=True)
    return Node(name, names, parents, seen, np.bincount(numbers), chances)

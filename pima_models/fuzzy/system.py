"""A fuzzy system: variables, rules, and the way from fired rules to a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from pima_models.core.schema import Schema
from pima_models.fuzzy.kernels import centroids, gather
from pima_models.fuzzy.rules import Firing, Rule
from pima_models.fuzzy.sets import Variable

_BLOCK_CELLS = 100_000  # rows go through in blocks that stay in the processor's cache
STRIPS = 24  # between two breakpoints of the output
DECIMALS = 10  # two results that agree this far are a tie


class Inference(NamedTuple):
    support: np.ndarray  # a line for each class, with what its rules give each row
    centroid: np.ndarray | None  # if that decides; NaN where no rule fires
    verdicts: np.ndarray  # positions in the classes
    covered: np.ndarray  # whether any rule fires
    tied: np.ndarray  # whether the tie rule decides


class Coverage(NamedTuple):
    """How the rules do on some rows."""

    share: np.ndarray  # of the rows on which each rule fires at all
    precision: np.ndarray  # the share of its firing that falls on its own class, or NaN
    uncovered: int  # rows that fire no rule
    rows: int


@dataclass(frozen=True)
class FuzzySystem:
    """`variables` has one for every column, used or not, and `output` a set for every class.

    The decision is by the class with the strongest rule, by the weighted vote of all the rules, or
    by Mamdani's centroid, whose class is the count of `cuts` below it.
    """

    variables: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    output: Variable
    decision: Literal["strongest", "vote", "centroid"] = "strongest"
    cuts: tuple[float, ...] = (0.5,)
    ties_up: bool = False  # a tie, or a centroid on a cut, goes to the later class
    fallback: int = 0  # the class of a row that fires no rule
    lead: float = 0.0  # without a centroid: what the last class's support must exceed the rest by

    @cached_property
    def schema(self) -> Schema:
        columns = tuple(variable.column for variable in self.variables)
        return Schema(columns, tuple(each.name for each in self.output.sets))

    @property
    def used(self) -> list[int]:
        """The positions of the variables that rules mention."""
        return self._firing.used

    @cached_property
    def weights(self) -> np.ndarray:
        """What each rule's strength is multiplied by. Only a vote takes weights above 1."""
        weights = np.array([rule.weight * rule.on for rule in self.rules], float)
        return weights if self.decision == "vote" else weights / weights.max(initial=1.0)

    def with_variable(self, position: int, variable: Variable) -> FuzzySystem:
        """The position after the last input is the output's."""
        *variables, output = (
            variable if i == position else old
            for i, old in enumerate((*self.variables, self.output))
        )
        return replace(self, variables=tuple(variables), output=output)

    def strengths(self, matrix: np.ndarray) -> np.ndarray:
        """A line for each rule, on or off, with its strength on each row."""
        return self._firing.strengths(matrix)

    def infer(self, matrix: np.ndarray) -> Inference:
        blocks = [self._support(self.strengths(matrix[rows])) for rows in self._blocks(matrix)]
        support = np.concatenate(blocks, axis=1)
        if self.decision == "centroid":
            centroid = np.concatenate([centroids(block, *self._strips) for block in blocks])
            centroid, covered = centroid.round(DECIMALS), ~np.isnan(centroid)
            first: Any = sum(centroid > cut for cut in self.cuts)
            last: Any = sum(centroid >= cut for cut in self.cuts)
        else:
            rounded = np.vstack([support[:-1], support[-1] - self.lead]).round(DECIMALS)
            centroid, covered = None, support.any(axis=0)
            first, last = rounded.argmax(axis=0), len(support) - 1 - rounded[::-1].argmax(axis=0)
        verdicts = np.where(covered, last if self.ties_up else first, self.fallback)
        return Inference(support, centroid, verdicts, covered, covered & (first != last))

    def coverage(self, matrix: np.ndarray, labels: np.ndarray) -> Coverage:
        classes = np.arange(len(self.output.sets))
        fired, mass = np.zeros(len(self.rules)), np.zeros((len(self.rules), len(classes)))
        uncovered = 0
        for rows in self._blocks(matrix):
            strengths = self.strengths(matrix[rows])
            fired += np.count_nonzero(strengths, axis=1)
            mass += strengths @ (labels[rows, None] == classes).astype(float)
            uncovered += int((~self._support(strengths).any(axis=0)).sum())
        right, total = mass[np.arange(len(mass)), self._conclusions], mass.sum(axis=1)
        precision = right / np.where(total > 0, total, np.nan)
        return Coverage(fired / max(len(matrix), 1), precision, uncovered, len(matrix))

    def _blocks(self, matrix: np.ndarray) -> Iterator[slice]:
        size = max(512, _BLOCK_CELLS // max(self._firing.lines, 100))
        return (slice(start, start + size) for start in range(0, max(len(matrix), 1), size))

    def _support(self, strengths: np.ndarray) -> np.ndarray:
        classes = len(self.output.sets)
        return gather(strengths, self.weights, self._conclusions, classes, self.decision == "vote")

    @cached_property
    def _firing(self) -> Firing:
        return Firing(self.variables, self.rules)

    @cached_property
    def _conclusions(self) -> np.ndarray:
        return np.array([rule.conclusion for rule in self.rules], np.int64)

    @property
    def breaks(self) -> np.ndarray:
        """The output's ends and the breakpoints between them."""
        output, knots = self.output, [self.output.low, self.output.high]
        for each in output.sets:
            if each.shape == "Gaussian":
                knots += [each.points[0] + widths * each.points[1] for widths in range(-6, 7, 2)]
            else:
                knots += each.points
        return np.unique(np.clip(knots, output.low, output.high))

    @cached_property
    def _strips(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The output's range in strips that never straddle a breakpoint, however narrow a set."""
        output, breaks = self.output, self.breaks
        steps = np.arange((len(breaks) - 1) * STRIPS + 1) / STRIPS
        edges = np.interp(steps, np.arange(len(breaks)), breaks)
        places = (edges[:-1] + edges[1:]) / 2
        return places, np.diff(edges), np.array([each.curve(places) for each in output.sets])

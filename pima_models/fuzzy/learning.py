"""Learning a few weighted rules and their breakpoints.

The vote's margin is a logistic model of the rules' strengths. A rule is added, or a peak moved,
only where that raises the training rows' log-likelihood by more than a price.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from pima_models.fuzzy.parameters import MOST_WEIGHT
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import Variable, partition, peak_stops
from pima_models.learning.aim import Rows
from pima_models.learning.logistic import Stepwise

_RIDGE = 0.5
_BEAM = 4  # premises that are given a further condition
_MOVES = (-4, -2, 2, 4)  # in stops
_MOVE_PRICE = 0.25  # as a share of a condition's

Premise = tuple[tuple[int, int], ...]  # (variable, set) pairs, joined by AND


class Learner:
    def __init__(self, variables: Sequence[Variable], rows: Rows) -> None:
        matrix, weights = rows.matrix, np.eye(2)[rows.labels] * rows.weights[:, None]
        self.variables, self.matrix = list(variables), matrix
        self.degrees = [each.degrees(matrix[:, i]) for i, each in enumerate(variables)]
        self.premises: list[Premise] = [()]
        self.vote = Stepwise(weights, _RIDGE, _RIDGE)  # its terms are the strengths

    @property
    def rules(self) -> tuple[Rule, ...]:
        """A rule with a negative weight concludes the negative class."""
        weights = self.vote.coefficients.round(2).clip(-MOST_WEIGHT, MOST_WEIGHT).tolist()
        return tuple(
            Rule(tuple(Condition(i, (s,)) for i, s in premise), int(weight > 0), "and", abs(weight))
            for premise, weight in zip(self.premises, weights, strict=True)
            if weight
        )

    def add_rule(self, most_conditions: int, price: float) -> bool:
        """Add the rule that gains most, if any gains more than its price."""
        pairs = [(i, s) for i, lines in enumerate(self.degrees) for s in range(len(lines))]
        degrees, newton = np.concatenate(self.degrees), self.vote.newton()
        best, most = None, 0.0
        parents: list[Premise] = [()]
        for length in range(1, most_conditions + 1):
            found: dict[Premise, float] = {}
            for parent in parents:
                candidates = np.minimum(degrees, self._strength(parent))
                gains = self.vote.score_test(candidates, newton)[1] / 2
                for position in np.argsort(-gains, kind="stable")[: 2 * _BEAM].tolist():
                    premise = tuple(sorted((*parent, pairs[position])))
                    if len(dict(premise)) == length and premise not in self.premises:
                        found[premise] = gains[position] - price * length
            parents = sorted(found, key=found.__getitem__, reverse=True)[:_BEAM]
            if parents and found[parents[0]] > most:
                best, most = parents[0], found[parents[0]]
            parents += [premise for premise in self.premises if len(premise) == length][:_BEAM]
        if best is None:
            return False
        self.premises.append(best)
        self.vote.add(self._strength(best))
        return True

    def move_peaks(self, price: float) -> Iterator[None]:
        """Try each peak that a rule depends on at nearby quantiles. Yields after each input."""
        for position in sorted({i for premise in self.premises for i, _ in premise}):
            variable = self.variables[position]
            if variable.is_text:
                continue
            stops = peak_stops(self.matrix[:, position])
            used = {s for premise in self.premises for i, s in premise if i == position}
            for peak in range(len(variable.sets)):
                if used & {peak - 1, peak, peak + 1}:
                    self._move(position, peak, stops, price)
            yield

    def _move(self, position: int, peak: int, stops: list[float], price: float) -> None:
        kept = self.variables[position]
        least = self.vote.loss() - price * _MOVE_PRICE
        for variable in _moved(kept, peak, stops):
            self._put(position, variable)
            if (loss := self.vote.loss()) < least:
                kept, least = variable, loss
        if self.variables[position] is not kept:
            self._put(position, kept)
        self.vote.fit()

    def _put(self, position: int, variable: Variable) -> None:
        self.variables[position] = variable
        self.degrees[position] = variable.degrees(self.matrix[:, position])
        for line, premise in zip(self.vote.terms, self.premises, strict=True):
            if position in dict(premise):
                line[:] = self._strength(premise)

    def _strength(self, premise: Premise) -> np.ndarray:
        lines = [self.degrees[variable][each] for variable, each in premise]
        return reduce(np.minimum, lines) if lines else np.ones(len(self.matrix))


def _moved(variable: Variable, peak: int, stops: list[float]) -> Iterator[Variable]:
    """The variable with one peak at each nearby stop that leaves the peaks in order."""
    peaks = [variable.sets[0].points[2], *(each.points[1] for each in variable.sets[1:])]
    here = int(np.searchsorted(stops, peaks[peak]))
    for stop in sorted({min(max(here + move, 0), len(stops) - 1) for move in _MOVES}):
        moved = [*peaks[:peak], stops[stop], *peaks[peak + 1 :]]
        if moved != peaks and moved == sorted(set(moved)):
            yield partition(variable.column, moved, variable.low, variable.high)

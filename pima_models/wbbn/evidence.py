"""Choosing class rules that complement each other, and the evidence that each one adds.

Evidence is in log odds: a weighted logistic regression on whether, or how far, each rule fires.
"""

from collections.abc import Iterator

import numpy as np

from pima_models.learning.logistic import Newton, Stepwise
from pima_models.wbbn.crossing import crossed_tally, crossing_pays
from pima_models.wbbn.mining import Records
from pima_models.wbbn.rules import Rules

_RIDGE = 2.0  # in rows of average weight
_LENGTH_COST = 8.0  # chi-squared that each further condition must earn, being one of many tried
_LEAST_GAIN = 1.0
_SHORTLIST = 24
_CLOSE = 1e-6  # two rough gains that rounding could put in either order


def evidence_fit(weights: np.ndarray) -> Stepwise:
    """`weights` has each row's in either class, in rows of average weight."""
    return Stepwise(weights, _RIDGE, constant_ridge=1e-6)


def add_rules(
    records: Records, rules: Rules, count: int, rows: float
) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield the rules chosen so far and their evidence, which begins with the starting odds."""
    fit = evidence_fit(records.shares * rows)
    signs, costs = 2 * rules.then - 1, _LENGTH_COST * (rules.lengths - 1.0)
    shortlist = _Shortlist(records, rules, signs)
    chosen: list[int] = []
    for _ in range(2 * count):
        if len(chosen) == count or not len(rules):
            return
        newton = fit.newton()
        short = shortlist.at(newton, costs)
        meeting = np.asarray(records.meeting(rules.sets[short]), float)
        gradients, gains = fit.score_test(meeting, newton)
        gains = np.where(gradients * signs[short] > 0, gains, 0) - costs[short]
        best = int(gains.round(6).argmax())
        if gains[best] < _LEAST_GAIN:
            return
        costs[short[best]] = np.inf
        chosen = [*chosen, int(short[best])]
        fit.add(meeting[best])
        # A rule whose evidence has turned against its own class would mislead its reader.
        while (against := fit.coefficients[1:] * signs[chosen] <= 0).any():
            chosen = np.compress(~against, chosen).tolist()
            fit.keep(np.append(True, ~against))
        yield chosen, fit.coefficients


class _Shortlist:
    """The rules with the best rough gains, which ignore any overlap with the chosen rules."""

    def __init__(self, records: Records, rules: Rules, signs: np.ndarray) -> None:
        self.records, self.signs, lengths = records, signs, rules.lengths
        self.groups = [rules.sets[lengths == k, :k].copy() for k in np.unique(lengths)]
        self.crossed = [crossing_pays(records, sets) for sets in self.groups]

    def at(self, newton: Newton, costs: np.ndarray) -> np.ndarray:
        gains = self._gains(newton, self.crossed) - costs
        if any(self.crossed) and len(gains) > _SHORTLIST:
            missed, last = np.sort(gains)[-_SHORTLIST - 1 :][:2]
            if np.isclose(missed, last, _CLOSE, _CLOSE):  # the way of tallying must not decide
                gains = self._gains(newton, [False] * len(self.groups)) - costs
        return np.sort(np.argpartition(-gains, min(_SHORTLIST, len(gains)) - 1)[:_SHORTLIST])

    def _gains(self, newton: Newton, crossed: list[bool]) -> np.ndarray:
        records, by_row = self.records, np.column_stack([newton.residuals, newton.variances])
        sums = [
            crossed_tally(records, sets, by_row) if quick else records.tally(sets, by_row)
            for sets, quick in zip(self.groups, crossed, strict=True)
        ]
        gradients, hessians = np.concatenate(sums).T
        information = hessians * (1 - hessians / newton.variances.sum()) + _RIDGE
        return np.maximum(gradients * self.signs, 0) ** 2 / information

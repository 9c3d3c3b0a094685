"""From frequent sets to partial rules and class rules (the paper's equations 6 to 8, 10 to 12)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pima_models.wbbn.mining import ROUNDING, Level, reaches


@dataclass(frozen=True, eq=False)
class Rules:
    """Many rules of one kind, an array for each of their parts."""

    sets: np.ndarray  # the conditions after "if", padded with -1
    then: np.ndarray  # a class rule's class, or the condition that a partial rule concludes
    support: np.ndarray
    confidence: np.ndarray  # of a class rule, this is also its WBC
    lift: np.ndarray  # and this its WBL

    def __len__(self) -> int:
        return len(self.then)

    def __getitem__(self, chosen: Any) -> Rules:
        return Rules(*(getattr(self, part.name)[chosen] for part in fields(self)))

    @property
    def lengths(self) -> np.ndarray:
        return (self.sets >= 0).sum(axis=1)

    def lifted(self) -> Rules:
        return self[self.lift > 1 + ROUNDING]

    def ranked(self) -> Rules:
        """Most confident first. Ties go to the better supported, and then to the shorter."""
        return self[np.lexsort((-self.support.round(10), -self.confidence.round(10)))]


def partial_confidences(levels: Sequence[Level]) -> list[np.ndarray]:
    """For each set of two or more, the confidence of concluding each condition from the rest.

    Concluding several at once is never more confident, so these settle which sets survive.
    """
    supports = [level.support[:, 0] + level.support[:, 1] for level in levels]
    return [
        supports[k][:, None] / supports[k - 1][levels[k].subsets] for k in range(1, len(levels))
    ]


def _survivors(levels: Sequence[Level], min_confidence: float) -> list[np.ndarray]:
    """The sets that grew from a survivor and hold a confident partial rule, as in the pseudocode.

    Single conditions start the growth, but hold no partial rule, so they are not among them.
    """
    alive: list[Any] = [np.zeros(len(level.sets), bool) for level in levels[:1]]
    for level, confidences in zip(levels[1:], partial_confidences(levels), strict=True):
        grown = alive[-1][level.subsets].any(axis=1) if len(alive) > 1 else True
        alive.append(grown & reaches(confidences, min_confidence).any(axis=1))
    return alive


def partial_rules(
    levels: Sequence[Level], alive: Sequence[np.ndarray], min_confidence: float, most: int
) -> list[tuple[int, Rules]]:
    """For each length from two: the count of confident partial rules, and the `most` confident."""
    found = []
    for k, confidences in enumerate(partial_confidences(levels), start=1):
        rows, places = np.nonzero(reaches(confidences, min_confidence) & alive[k][:, None])
        count = len(rows)
        if count > most:
            best = np.sort(np.argpartition(-confidences[rows, places], most)[:most])
            rows, places = rows[best], places[best]
        level, confidence = levels[k], confidences[rows, places]
        sets, then = levels[k - 1].sets[level.subsets[rows, places]], level.sets[rows, places]
        alone = levels[0].support.sum(axis=1)[levels[0].sets[:, 0].searchsorted(then)]
        support = level.support[rows].sum(axis=1)
        found.append((count, Rules(sets, then, support, confidence, confidence / alone)))
    return found


def class_rules(
    levels: Sequence[Level],
    priors: np.ndarray,
    min_support: float,
    min_confidence: float,
    partial: bool,
) -> tuple[list[np.ndarray], Rules]:
    """Which sets live, and each with each class where that reaches both thresholds, short first.

    With `partial`, a set lives only through a partial rule.
    """
    if partial:
        alive = _survivors(levels, min_confidence)
    else:
        alive = [np.ones(len(level.sets), bool) for level in levels]
    found = []
    for level, living in zip(levels, alive, strict=True):
        confidences = level.support / (level.support[:, :1] + level.support[:, 1:])
        passing = reaches(level.support, min_support) & reaches(confidences, min_confidence)
        rows, classes = np.nonzero(passing & living[:, None])
        support, confidence = level.support[rows, classes], confidences[rows, classes]
        found.append(
            Rules(level.sets[rows], classes, support, confidence, confidence / priors[classes])
        )
    return alive, together(found)


def together(parts: Sequence[Rules]) -> Rules:
    width = max((part.sets.shape[1] for part in parts), default=1)
    sets, start = np.full((sum(map(len, parts)), width), -1, np.int32), 0
    for part in parts:
        sets[start : start + len(part), : part.sets.shape[1]] = part.sets
        start += len(part)
    others = (
        np.concatenate([np.empty(0, int), *(getattr(part, field.name) for part in parts)])
        for field in fields(Rules)[1:]
    )
    return Rules(sets, *others)

"""Choosing a treatment, for one patient or for ten thousand simulated ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pima_models.fuzzy.system import FuzzySystem
from pima_models.glycemic.cohort import Cohort
from pima_models.glycemic.published import CLASSES

PATIENTS = 10_000


class Choices(NamedTuple):
    """Shares of the patients, by which treatment gives the better class."""

    intervention: float
    same: float
    usual: float


class CrossTable(NamedTuple):
    shares: np.ndarray  # Table 8: classes under the intervention, by classes under usual care
    undecided: float = 0.0  # the share of patients left out, since a system fires no rule for them

    @property
    def by_group(self) -> np.ndarray:
        """Table 7: a row for each treatment."""
        return np.array([self.shares.sum(axis=1), self.shares.sum(axis=0)])

    @property
    def choices(self) -> Choices:
        shares = self.shares
        return Choices(np.triu(shares, 1).sum(), shares.trace(), np.tril(shares, -1).sum())


def chosen_group(under_intervention: int, under_usual_care: int) -> str:
    """The treatment with the better class. A tie goes to usual care, which costs less."""
    return "intervention" if under_intervention < under_usual_care else "usual"


def simulate_patients(cohort: Cohort, seed: int) -> np.ndarray:
    """Each input is drawn on its own, evenly over its range in the cohort."""
    low, high = cohort.inputs.min(axis=0), cohort.inputs.max(axis=0)
    return np.random.default_rng(seed).uniform(low, high, (PATIENTS, len(low)))


def cross_table(systems: Sequence[FuzzySystem], patients: np.ndarray) -> CrossTable:
    """Every patient through the intervention's system and through usual care's."""
    first, second = (system.infer(patients) for system in systems)
    count, decided = len(CLASSES), first.covered & second.covered
    cells = np.bincount((count * first.verdicts + second.verdicts)[decided], minlength=count**2)
    return CrossTable(cells.reshape(count, count) / len(patients), float(np.mean(~decided)))

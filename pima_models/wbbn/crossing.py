"""Tallying pairs of conditions on many rows, from a cross table of each two columns.

A row meets several open-ended conditions of a column, and `Records.tally` visits it for each.
A cross table visits it once. Its sums are the same, but for rounding.
"""

import numpy as np

from pima_models.wbbn.grading import GradedRecords
from pima_models.wbbn.kernels.degrees import Grades, tally_crossed
from pima_models.wbbn.mining import Records

_FEWEST_ROWS = 5000
_VISIT_COST = 1.5  # to a row of a cross table, in those of `Records.tally`


def crossing_pays(records: Records, sets: np.ndarray) -> bool:
    if sets.shape[1] != 2 or len(records.weights) < _FEWEST_ROWS:
        return False
    columns, grades = records.conditions[:, 0], _grades(records)
    firsts, seconds = np.unique(np.column_stack([sets[:, 0], columns[sets[:, 1]]]), axis=0).T
    visits = np.bitwise_count(records.covers.view(np.uint64)).sum(axis=1)[firsts].sum()
    tables = len(np.unique(np.column_stack([columns[firsts], seconds]), axis=0))
    cells = len(sets) * grades.at_knots.shape[1] ** 2
    return bool(_VISIT_COST * tables * len(records.weights) + cells < visits)


def crossed_tally(records: Records, sets: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    grades, sums = _grades(records), np.zeros((len(sets), 2))
    knots = grades.at_knots.shape[1] - 1
    tables = np.empty((len(records.codes), knots, knots, 8))
    tally_crossed(sets, grades, amounts, tables, np.full(len(tables), -1), sums)
    return sums


def _grades(records: Records) -> Grades:
    """Sharp conditions have a knot for each bin, and no row lies between two."""
    if isinstance(records, GradedRecords):
        return records.grades
    columns, first, bins, last = records.conditions.T
    codes = np.arange(bins.max() + 1)
    met = (first[:, None] <= codes) & (codes <= last[:, None])
    return Grades(columns.copy(), met.astype(float), records.codes, np.zeros((0, 0)))

"""Where each input is cut, and which runs of its bins a rule may name."""

from collections.abc import Sequence

import numpy as np

from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins, even_cuts, roundest
from pima_models.learning.features import commonest_levels
from pima_models.wbbn.kernels.cutting import mark_purest_cuts

# Inclusive upper edges that give LUCS-KDD's file pima.D38.N768.C2.
LUCS_KDD_CUTS = {
    "Pregnancies": (8, 9, 10),
    "Glucose": (141, 149, 151),
    "BloodPressure": (92, 102, 106, 114),
    "SkinThickness": (39, 40, 41, 47),
    "Insulin": (335, 375, 440),
    "BMI": (44.6, 45.4, 46.7),
    "DiabetesPedigreeFunction": (0.926, 0.949, 0.997, 1.353),
    "Age": (46, 52, 53, 54),
}
MOST_LEVELS = 30  # of a text column; the rarer ones share a bin
_PLACES = 32  # quantiles that a learnt cut chooses among
_HEAD_START = 12.0  # log likelihood that a cut must gain to displace a quantile; less is chance


def learn_bins(
    schema: Schema, matrix: np.ndarray, labels: np.ndarray, binning: str, count: int
) -> tuple[Bins, ...]:
    found, positive = [], labels == 1
    for position, column in enumerate(schema.columns):
        values = np.ascontiguousarray(matrix[:, position])
        if column.levels is not None:
            marks: Sequence[float] = commonest_levels(values, MOST_LEVELS, fewest_rows=0)
        elif binning == "lucs-kdd" and column.pima:
            marks = LUCS_KDD_CUTS[column.pima]
        elif binning == "width":
            marks = even_cuts(values, count)
        else:
            marks = _ranked_cuts(values, None if binning == "quantiles" else positive, count)
        found.append(Bins(position, column, tuple(marks)))
    return tuple(found)


def offered_runs(bins: Bins, open_ended: bool) -> list[tuple[int, int]]:
    """The runs of bins (first, last) that a rule may name: each bin, or each side of a cut."""
    top = bins.count - 1
    if open_ended and bins.cuts:
        return [run for cut in range(top) for run in ((0, cut), (cut + 1, top))]
    return [(code, code) for code in range(bins.named)]


def _ranked_cuts(values: np.ndarray, positive: np.ndarray | None, count: int) -> list[float]:
    """Cuts at quantiles or, given the classes, wherever parts them clearly better than those."""
    ordered, rows = np.sort(values), len(values)
    below = _quantiles(ordered, count)
    if positive is not None:
        places = np.unique(np.concatenate([[0, rows], below, _quantiles(ordered, _PLACES)]))
        positives = np.sort(values[positive]).searchsorted(ordered[places - 1], "right")
        positives[0] = 0
        head_starts, marked = np.zeros(len(places)), np.zeros(len(places), bool)
        head_starts[places.searchsorted(below)] = _HEAD_START
        mark_purest_cuts(places, positives, head_starts, count - 1, marked)
        below = places[marked][1:-1]
    return list(map(roundest, ordered[below - 1].tolist(), ordered[below].tolist(), strict=True))


def _quantiles(ordered: np.ndarray, parts: int) -> np.ndarray:
    """How many values lie below each cut."""
    rows = len(ordered)
    below = ordered.searchsorted(ordered[(np.arange(1, parts) * rows - 1) // parts], "right")
    # A quantile among the largest values has nothing above it, so its cut goes under them.
    below[below == rows] = ordered.searchsorted(ordered[-1])
    return np.unique(below[below > 0])

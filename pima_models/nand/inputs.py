"""Where each column is cut into bins, and which columns the circuit may use."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from pima_models.core.errors import InputError
from pima_models.core.schema import Schema
from pima_models.learning.aim import Rows
from pima_models.learning.bins import Bins, even_cuts, membership, roundest
from pima_models.learning.features import commonest_levels
from pima_models.learning.sampling import sample_rows

TABLE_1 = {
    "Pregnancies": (5, 10),
    "Glucose": (103, 150),
    "BloodPressure": (52, 80),
    "SkinThickness": (25, 43),
    "Insulin": (291, 568),
    "BMI": (35, 51),  # "up to 34, then from 35": the only cuts that belong to the bin above
    "DiabetesPedigreeFunction": (0.776, 1.552),
    "Age": (41, 61),
}
MOST_LEVELS = 12  # of a text column; rows with a rarer level are in none of its bins
_CANDIDATES = 16  # the quantiles among which cuts are learnt
_CHANCE = 12  # a gain in purity is about a chi-square, which chance seldom takes above this
_MOST_CELLS, _MOST_ROWS = 1_000_000, 20_000  # a sample of this size places cuts and ranks inputs


def choose_inputs(
    schema: Schema,
    rows: Rows,
    cut_rule: str,
    edits: Mapping[str, Sequence[float]],
    most: int,
    seed: int,
) -> list[Bins]:
    """At most `most` columns in bins. `edits` gives cuts by name, in place of the rule's.

    A circuit reaches the first ones most easily, so their order must not be the file's: it is
    Table 1's where they all take its cuts, and otherwise the strongest come first.
    """
    matrix = rows.matrix
    some = rows.only(
        sample_rows(rows.labels, min(_MOST_CELLS // matrix.shape[1], _MOST_ROWS), seed)
    )
    sample, outcomes = some.matrix, some.labels
    edited = {schema.position(name): cuts for name, cuts in edits.items()}
    # Beside a linear model's verdicts, the outcomes only break near ties.
    targets = np.array([some.weights * outcomes])
    if cut_rule == "taught":
        targets = np.vstack([targets, some.weights * _linear_verdicts(schema, sample, outcomes)])
    inputs = []
    for position, column in enumerate(schema.columns):
        values, strict = matrix[:, position], False
        if column.levels is not None:
            if position in edited and not column.flag:
                raise InputError(f"cuts: {column.name[:60]!r} holds text, so it has no cut points.")
            inputs.append(Bins(position, column, _common_levels(values)))
            continue
        if position in edited:
            cuts = edited[position]
        elif cut_rule != "thirds":
            cuts = _learnt_cuts(sample[:, position], targets, some.weights)
        elif column.pima:
            cuts, strict = TABLE_1[column.pima], column.pima == "BMI"
        else:
            cuts = even_cuts(values, 3)
        inputs.append(Bins(position, column, tuple(map(float, cuts)), strict=strict))
    inputs = [one for one in inputs if one.named]
    if len(inputs) <= most and cut_rule == "thirds" and all(one.column.pima for one in inputs):
        return sorted(inputs, key=lambda one: list(TABLE_1).index(one.column.pima or ""))
    return inputs and _strongest(inputs, sample, outcomes, min(most, len(inputs)), edited)


def _strongest(
    inputs: Sequence[Bins],
    matrix: np.ndarray,
    labels: np.ndarray,
    most: int,
    kept: Collection[int],
) -> list[Bins]:
    """In turn, the input with the bin that adds most to a least-squares fit of the outcome.

    A near copy of an earlier input adds little. The first are wired nearest the circuit's output.
    Room is left for the columns in `kept`, so that moving a cut never loses its input.
    """
    bins = membership(inputs, matrix).astype(np.float32)
    # Counts are exact in single precision, so they are centred afterwards.
    counts = bins.sum(axis=1, dtype=float)
    products = bins @ bins.T - np.outer(counts, counts) / len(labels)
    links = bins @ labels.astype(np.float32) - counts * labels.mean()
    starts, chosen = np.cumsum([0, *(one.named for one in inputs)]), list[int]()
    owed = np.array([one.position in kept for one in inputs])
    for room in range(most, 0, -1):
        gains = np.maximum.reduceat(links**2 / (products.diagonal() + 1), starts[:-1])
        gains[chosen] = -1
        if owed.sum() >= room:
            gains[~owed] = -1
        chosen.append(int(gains.argmax()))
        owed[chosen[-1]] = False
        taken = slice(starts[chosen[-1]], starts[chosen[-1] + 1])
        own = products[taken, taken] + np.eye(taken.stop - taken.start)
        explained = np.linalg.solve(own, products[taken]).T
        links, products = links - explained @ links[taken], products - explained @ products[taken]
    return [inputs[place] for place in chosen]


def _common_levels(values: np.ndarray) -> tuple[int, ...]:
    common = commonest_levels(values, MOST_LEVELS)
    return tuple(common) if len(common) > 1 else ()


def _linear_verdicts(schema: Schema, matrix: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """What a ridge regression says of each row. A level stands for its positive rate."""
    values = matrix.copy()
    for position, column in enumerate(schema.columns):
        if column.levels is not None:
            codes = matrix[:, position].astype(int)
            rates = (np.bincount(codes, labels) + labels.mean()) / (np.bincount(codes) + 1)
            values[:, position] = rates[codes]
    spread = values.std(axis=0)
    values = ((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)).clip(-3, 3)
    values -= values.mean(axis=0)
    ridge = 0.05 * len(labels) * np.eye(values.shape[1])
    weights = np.linalg.solve(values.T @ values + ridge, values.T @ labels)
    return values @ weights + labels.mean() > 0.5


def _learnt_cuts(values: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> list[float]:
    """The two cuts that leave the least Gini impurity in `targets`; one if there is no more room.

    Each line of targets counts ten times as much as the one before it.
    """
    order = values.argsort()
    ordered = values[order]
    if ordered[0] == ordered[-1]:
        return []
    picks = ordered[np.arange(1, _CANDIDATES) * len(values) // _CANDIDATES]
    picks = np.unique(np.minimum(picks, ordered[ordered.searchsorted(ordered[-1]) - 1]))
    rows = ordered.searchsorted(picks, "right")
    running = np.vstack([weights, targets])[:, order].cumsum(axis=1)
    between = np.diff(running[:, [*rows - 1, -1]], prepend=0)
    near = gaussian_filter1d(between, 1.0, mode="nearest")
    low, high = np.triu_indices(len(picks), int(len(picks) > 1))
    exact, smooth = (_purity(each, low, high) for each in (between, near / near[0] * between[0]))
    # Of the cuts that chance alone could have made the best, the steadiest.
    best = np.where(exact > exact.max() - _CHANCE, smooth, -1).argmax()
    return [roundest(picks[cut], ordered[rows[cut]]) for cut in sorted({low[best], high[best]})]


def _purity(between: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For each pair of cuts. `between` sums the rows, and each target, between the candidates."""
    upto = between.cumsum(axis=1)
    parts = upto[:, low], upto[:, high] - upto[:, low], upto[:, -1:] - upto[:, high]
    purities = sum((2 * part[1:] - part[0]) ** 2 / np.maximum(part[0], 1e-9) for part in parts)
    return 10.0 ** np.arange(len(between) - 1) @ purities

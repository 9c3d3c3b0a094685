"""ANFIS (Jang 1993): a Sugeno system with a rule for every combination of sets.

A row's normalised firing strengths are the Kronecker product of its normalised memberships, an
input at a time. Splitting that product into two halves turns every sum over the rules into a
small matrix product, so the table of rows by rules is seldom built.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from pima_models.neurofuzzy.grid import Grid

_BLOCK = 128  # rows whose products stay in the processor's cache
# With less ridge or more epochs, learning can magnify a sum's last digit into another model.
_STEADY_RIDGE, _STEADY_EPOCHS = 0.1, 20


@dataclass(frozen=True, eq=False)
class Sugeno:
    grid: Grid
    outputs: np.ndarray  # an axis for each input's sets, then a constant and any slopes
    offset: float  # added to every rule's output
    centre: np.ndarray  # slopes apply to (value - centre) / span
    span: np.ndarray

    def predict(self, rows: np.ndarray) -> np.ndarray:
        values = np.ascontiguousarray(rows.T)
        terms = _terms(values, self.centre, self.span, linear=self.outputs.shape[-1] > 1)
        return _Firing(self.grid, values, terms).output(self.outputs) + self.offset

    def layers(self, row: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For one row and each rule: its firing strength, its share of them all, and its output."""
        values = row[:, None]
        terms = _terms(values, self.centre, self.span, linear=self.outputs.shape[-1] > 1)
        firing = _Firing(self.grid, values, terms)
        shares = _pairs(firing.left, firing.right).reshape(-1, len(terms))[:, 0]
        outputs = self.outputs.reshape(len(shares), -1) @ terms[:, 0] + self.offset
        return shares * firing.totals[self.grid.first].prod(), shares, outputs

    def error(self, rows: np.ndarray, target: np.ndarray) -> float:
        return _root_mean_square(self.predict(rows) - target)


@dataclass(frozen=True)
class Epoch:
    system: Sugeno
    error: float  # root mean square, on the training rows
    gradient: np.ndarray  # of the mean squared error by the corners, with the outputs held fixed


def train_anfis(
    rows: np.ndarray,
    target: np.ndarray,
    grid: Grid,
    *,
    epochs: int = 10,
    step: float = 0.01,
    linear: bool = False,
    ridge: float = 1e-6,
    relative: bool = False,
    weights: np.ndarray | None = None,
) -> Iterator[Epoch]:
    """Hybrid learning: least squares for the rules' outputs, then a gradient step for the sets.

    Yields the starting sets, and the sets after each epoch, each with its own best outputs. `step`
    is the length of a move: in the data's units, or if `relative` as a share of each input's span.
    """
    values, offset = np.ascontiguousarray(rows.T, float), float(np.average(target, None, weights))
    roots = 1.0 if weights is None else np.sqrt(weights / weights.mean())  # scale each row's error
    peaks = grid.corners[:, 1]
    centre, span = values.mean(axis=1), peaks[grid.last] - peaks[grid.first]
    terms, wanted = roots * _terms(values, centre, span, linear), roots * (target - offset)
    unit = span[grid.owners, None] if relative else 1.0
    is_steady = ridge >= _STEADY_RIDGE and epochs <= _STEADY_EPOCHS
    errors: list[float] = []
    for _ in range(epochs + 1):
        firing = _Firing(grid, values, terms)
        outputs = firing.least_squares(wanted, ridge, is_steady)
        misses = firing.output(outputs) - wanted
        gradient = firing.gradient(outputs, 2 * misses / len(misses))
        errors.append(_root_mean_square(misses))
        yield Epoch(Sugeno(grid, outputs, offset, centre, span), errors[-1], gradient)

        step *= _step_factor(errors)
        if length := np.linalg.norm(gradient * unit):
            grid = grid.moved(-step * unit * (gradient * unit / length))


def _root_mean_square(misses: np.ndarray) -> float:
    return float(np.sqrt(np.mean(misses**2)))


def _step_factor(errors: Sequence[float]) -> float:
    """Jang's rules: a tenth longer after four falls, a tenth shorter after two ups and downs."""
    fell = tuple(np.diff(errors[-5:]) < 0)
    return {(True, True, True, True): 1.1, (False, True, False, True): 0.9}.get(fell, 1.0)


def _terms(values: np.ndarray, centre: np.ndarray, span: np.ndarray, linear: bool) -> np.ndarray:
    ones = np.ones((1, values.shape[1]))
    return np.vstack([ones, (values - centre[:, None]) / span[:, None]]) if linear else ones


class _Firing:
    """What each of the rules' coefficients is multiplied by. Rows lie along the last axis."""

    def __init__(self, grid: Grid, values: np.ndarray, terms: np.ndarray) -> None:
        self.grid, self.values = grid, values
        memberships = grid.memberships(values)
        self.totals = np.add.reduceat(memberships, grid.first)[grid.owners]
        self.shares = memberships / self.totals
        factors = [*grid.by_input(self.shares), terms]
        self.shape = tuple(len(factor) for factor in factors)
        sizes = np.cumprod(self.shape)
        half = int(np.argmin(sizes[:-1] + sizes[-1] / sizes[:-1])) + 1
        self.halves = _Product(factors[:half]), _Product(factors[half:])
        self.left, self.right = (product.steps[-1] for product in self.halves)

    def output(self, outputs: np.ndarray) -> np.ndarray:
        return np.einsum("ar,ar->r", outputs.reshape(len(self.left), -1) @ self.right, self.left)

    def least_squares(self, wanted: np.ndarray, ridge: float, is_steady: bool) -> np.ndarray:
        """The same answer by any route: over the coefficients or, if fewer, over the rows."""
        left, right = self.left, self.right
        if len(left) * len(right) > len(wanted):
            products = left.T @ left
            products *= right.T @ right
            return ((left * _solve(products, wanted, ridge)) @ right.T).reshape(self.shape)
        if not is_steady:  # a saved run then depends on the very order of the sums
            design = _pairs(left, right)
            return _solve(design @ design.T, design @ wanted, ridge).reshape(self.shape)
        links = (left * wanted @ right.T).ravel()
        return _solve(self._gram(), links, ridge).reshape(self.shape)

    def _gram(self) -> np.ndarray:
        """For every two coefficients, the sum over the rows of what multiplies both.

        Most of these sums are repeats, so each is worked out once and then put in its places.
        """
        (left, left_places), (right, right_places) = (half.overlaps() for half in self.halves)
        blocks = (slice(start, start + _BLOCK) for start in range(0, self.left.shape[1], _BLOCK))
        sums: Any = sum(_joined(left, rows) @ _joined(right, rows).T for rows in blocks)
        lines = sums.take(right_places, axis=1)
        gram = np.empty((len(self.left), len(self.right)) * 2)
        for part, places in zip(gram, left_places, strict=True):
            part[:] = lines[places].swapaxes(0, 1)
        return gram.reshape(len(self.left) * len(self.right), -1)

    def gradient(self, outputs: np.ndarray, by_output: np.ndarray) -> np.ndarray:
        table, (first, second) = outputs.reshape(len(self.left), -1), self.halves
        by_factor = first.back(table @ self.right) + second.back(table.T @ self.left)
        by_share = np.vstack(by_factor[:-1]) * by_output
        common = np.add.reduceat(by_share * self.shares, self.grid.first)[self.grid.owners]
        return self.grid.gradient(self.values, (by_share - common) / self.totals)


class _Product:
    """The Kronecker product of some factors, row by row, with the steps that built it."""

    def __init__(self, factors: Sequence[np.ndarray]) -> None:
        self.factors, self.steps = factors, list(accumulate(factors, _pairs))

    def overlaps(self) -> tuple[list[np.ndarray], np.ndarray]:
        """The factors of every distinct product of two of its lines, and which two give which."""
        pairs, places = _unordered(tuple(map(len, self.factors)))
        both = zip(self.factors, pairs, strict=True)
        return [factor[one] * factor[other] for factor, (one, other) in both], places

    def back(self, by_product: np.ndarray) -> list[np.ndarray]:
        """Carry a gradient from the product back to each factor."""
        found = []
        for factor, before in zip(self.factors[:0:-1], self.steps[-2::-1], strict=True):
            by_pair = by_product.reshape(len(before), len(factor), -1)
            found.append(np.einsum("abr,ar->br", by_pair, before))
            by_product = np.einsum("abr,br->ar", by_pair, factor)
        return [by_product, *reversed(found)]


def _pairs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (one[:, None] * other).reshape(-1, one.shape[1])


def _joined(factors: Sequence[np.ndarray], rows: slice) -> np.ndarray:
    return reduce(_pairs, (factor[:, rows] for factor in factors))


@lru_cache(maxsize=32)
def _unordered(counts: tuple[int, ...]) -> tuple[list[Any], np.ndarray]:
    """Each factor's unordered pairs of lines, and where each pair of the product's lines lies."""
    pairs, places = [np.triu_indices(count) for count in counts], np.zeros((1, 1), np.intp)
    for count, (one, other) in zip(counts, pairs, strict=True):
        own = np.empty((count, count), np.intp)
        own[one, other] = own[other, one] = np.arange(len(one))
        places = places[:, None, :, None] * len(one) + own[:, None]
        places = places.reshape(count * len(places), -1)
    return pairs, places


def _solve(products: np.ndarray, wanted: np.ndarray, ridge: float) -> np.ndarray:
    # Beside an outlier's huge products, the ridge alone would be lost in rounding.
    np.fill_diagonal(products, products.diagonal() * (1 + 1e-12) + ridge)
    # The transpose is the same matrix, in the order that LAPACK can overwrite.
    factor = cho_factor(products.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, wanted, check_finite=False)

"""Training rows as C4.5 sees them: ranked values, and fractions of rows that travel down a tree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import kernel
from pima_models.core.schema import Schema

SMALL = 1e-6  # weights and gains that differ by less count as equal
MISSING = 0  # the code of a missing cell; values and levels count from 1


class Ranked(NamedTuple):
    """The training table with each cell replaced by its rank in its column."""

    codes: np.ndarray  # a line for each column
    values: np.ndarray  # what each code stands for, column after column
    offsets: np.ndarray  # where each column's values start
    text: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, schema: Schema, labels: np.ndarray) -> "Ranked":
        codes, values = np.empty(matrix.shape[::-1], np.int32), []
        for position, column in enumerate(schema.columns):
            cells = matrix[:, position]
            if column.levels is None:
                # NaN would put numpy's sort on its slow path.
                cells = np.fmax(cells, -np.inf)
                found, ranks = np.unique(np.append(cells, -np.inf), return_inverse=True)
                codes[position] = ranks[:-1]
            else:
                found = np.arange(-1.0, len(column.levels))
                codes[position] = np.fmax(cells + 1, MISSING)
            values.append(found + 0.0)  # without a negative zero
        offsets = np.cumsum([0, *map(len, values)])
        text = np.array([column.levels is not None for column in schema.columns])
        return cls(codes, np.concatenate(values), offsets, text, labels.astype(np.int32))


class Nodes(NamedTuple):
    """A tree as arrays. Siblings stand together, after their parent."""

    column: np.ndarray
    threshold: np.ndarray  # NaN where there is a branch for each level
    cut: np.ndarray  # the last code that takes the first branch, or -1 for a branch for each level
    first: np.ndarray  # child
    width: np.ndarray  # the number of children: 0 for a leaf
    counts: np.ndarray  # the weight of each class that reaches the node

    @classmethod
    def blank(cls, size: int, classes: int) -> "Nodes":
        column, cut, first, width = np.zeros((4, size), np.int64)
        return cls(column, np.zeros(size), cut, first, width, np.zeros((size, classes)))


class Batch(NamedTuple):
    """Some nodes and their cases. A case is a row, or the fraction of one that came this way."""

    nodes: np.ndarray
    starts: np.ndarray  # where each node's cases start, and where the last one's end
    rows: np.ndarray
    weights: np.ndarray

    @classmethod
    def root(cls, weights: np.ndarray) -> "Batch":
        everything = np.arange(len(weights), dtype=np.int32)
        return cls(np.zeros(1, np.int64), np.array([0, len(weights)]), everything, weights)

    def part(self, low: int, high: int) -> "Batch":
        starts = self.starts[low : high + 1]
        cases = slice(starts[0], starts[-1])
        return Batch(
            self.nodes[low:high], starts - starts[0], self.rows[cases], self.weights[cases]
        )

    def halves(self) -> Iterator["Batch"]:
        yield self.part(0, len(self.nodes) // 2)
        yield self.part(len(self.nodes) // 2, len(self.nodes))

    def only(self, wanted: np.ndarray) -> "Batch":
        sizes = np.diff(self.starts)
        cases, starts = np.repeat(wanted, sizes), np.append(0, sizes[wanted].cumsum())
        return Batch(self.nodes[wanted], starts, self.rows[cases], self.weights[cases])


@kernel(inline="always")
def branch_of(code: int, cut: int) -> int:
    return code - 1 if cut < 0 else int(code > cut)


@kernel
def survey(
    codes: np.ndarray, cut: int, rows: np.ndarray, weights: np.ndarray, shares: np.ndarray,
    sizes: np.ndarray,
) -> None:  # fmt: skip
    """Find each branch's share of the known weight, and how many cases it will receive."""
    unknown, known = 0, 0.0
    for case in range(len(rows)):
        code = codes[rows[case]]
        if code == MISSING:
            unknown += 1
        else:
            branch = branch_of(code, cut)
            sizes[branch] += 1
            shares[branch] += weights[case]
            known += weights[case]
    for branch in range(len(shares)):
        shares[branch] /= known
        if shares[branch] > SMALL:
            sizes[branch] += unknown


@kernel
def deal(
    codes: np.ndarray, cut: int, rows: np.ndarray, weights: np.ndarray, shares: np.ndarray,
    places: np.ndarray, dealt_rows: np.ndarray, dealt_weights: np.ndarray,
) -> None:  # fmt: skip
    """Write each case at its branch's next place. One without a value is shared among them all."""
    for case in range(len(rows)):
        code = codes[rows[case]]
        if code != MISSING:
            branch = branch_of(code, cut)
            dealt_rows[places[branch]], dealt_weights[places[branch]] = rows[case], weights[case]
            places[branch] += 1
            continue
        for branch in range(len(shares)):
            if shares[branch] > SMALL:
                dealt_rows[places[branch]] = rows[case]
                dealt_weights[places[branch]] = weights[case] * shares[branch]
                places[branch] += 1


@kernel
def divide(codes: np.ndarray, tree: Nodes, batch: Batch, room: int) -> Batch:
    """The batch's children with their cases, or an empty batch if those would exceed `room`."""
    ends = np.zeros(len(batch.nodes) + 1, np.int64)
    for i, node in enumerate(batch.nodes):
        ends[i + 1] = ends[i] + tree.width[node]
    children, starts = np.zeros(ends[-1], np.int64), np.zeros(ends[-1] + 1, np.int64)
    shares, places = np.zeros(ends[-1]), np.zeros(ends[-1], np.int64)
    for i, node in enumerate(batch.nodes):
        cases, own = slice(batch.starts[i], batch.starts[i + 1]), slice(ends[i], ends[i + 1])
        if tree.width[node]:
            rows, weights = batch.rows[cases], batch.weights[cases]
            survey(
                codes[tree.column[node]], tree.cut[node], rows, weights, shares[own], places[own]
            )
        for child in range(ends[i], ends[i + 1]):
            children[child] = tree.first[node] + child - ends[i]
            starts[child + 1], places[child] = starts[child] + places[child], starts[child]
    if starts[-1] > room:
        return Batch(children[:0], starts[:1], batch.rows[:0], batch.weights[:0])
    dealt = Batch(children, starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))
    for i, node in enumerate(batch.nodes):
        cases, own = slice(batch.starts[i], batch.starts[i + 1]), slice(ends[i], ends[i + 1])
        if tree.width[node]:
            deal(
                codes[tree.column[node]], tree.cut[node], batch.rows[cases], batch.weights[cases],
                shares[own], places[own], dealt.rows, dealt.weights,
            )  # fmt: skip
    return dealt


@kernel
def count_classes(labels: np.ndarray, batch: Batch, counts: np.ndarray) -> None:
    for i, node in enumerate(batch.nodes):
        for label in range(counts.shape[1]):
            counts[node, label] = 0.0
        for case in range(batch.starts[i], batch.starts[i + 1]):
            counts[node, labels[batch.rows[case]]] += batch.weights[case]


@kernel
def total_and_errors(counts: np.ndarray) -> tuple[float, float]:
    """A node's weight, and the part of it that is outside its commonest class."""
    total, most = 0.0, 0.0
    for count in counts:
        total, most = total + count, max(most, count)
    return total, total - most

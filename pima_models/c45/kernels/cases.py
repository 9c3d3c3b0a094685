"""Training rows as C4.5 sees them: ranked values, and fractions of rows that travel down a tree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, kernel, loop_kernel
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
    def of(cls, matrix: np.ndarray, schema: Schema, labels: np.ndarray) -> Ranked:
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
    def blank(cls, size: int, classes: int) -> Nodes:
        column, cut, first, width = np.zeros((4, size), np.int64)
        return cls(column, np.zeros(size), cut, first, width, np.zeros((size, classes)))


class Batch(NamedTuple):
    """Some nodes and their cases. A case is a row, or the fraction of one that came this way."""

    nodes: np.ndarray
    starts: np.ndarray  # where each node's cases start, and where the last one's end
    rows: np.ndarray
    weights: np.ndarray

    @classmethod
    def root(cls, weights: np.ndarray) -> Batch:
        everything = np.arange(len(weights), dtype=np.int32)
        return cls(np.zeros(1, np.int64), np.array([0, len(weights)]), everything, weights)

    def part(self, low: int, high: int) -> Batch:
        starts = self.starts[low : high + 1]
        cases = slice(starts[0], starts[-1])
        return Batch(
            self.nodes[low:high], starts - starts[0], self.rows[cases], self.weights[cases]
        )

    def halves(self) -> Iterator[Batch]:
        yield self.part(0, len(self.nodes) // 2)
        yield self.part(len(self.nodes) // 2, len(self.nodes))

    def only(self, wanted: np.ndarray) -> Batch:
        sizes = np.diff(self.starts)
        cases, starts = np.repeat(wanted, sizes), np.append(0, sizes[wanted].cumsum())
        return Batch(self.nodes[wanted], starts, self.rows[cases], self.weights[cases])


@inner_kernel
def _branch_of(code: int, cut: int) -> int:
    return code - 1 if cut < 0 else int(code > cut)


@inner_kernel
def _span(batch: Batch, i: int) -> tuple[np.uint64, np.uint64]:
    """Where a node's cases start and end. Unsigned positions need no test for wrapping round."""
    return np.uint64(batch.starts[i]), np.uint64(batch.starts[i + 1])


@inner_kernel
def _survey(
    codes: np.ndarray, tree: Nodes, batch: Batch, children: np.ndarray, shares: np.ndarray,
    sizes: np.ndarray,
) -> None:  # fmt: skip
    """List the children, each with its share of the known weight and the cases it will receive."""
    first = 0
    for i in range(len(batch.nodes)):
        node, unknown, known = batch.nodes[i], 0, 0.0
        column, cut, width = tree.column[node], tree.cut[node], tree.width[node]
        if width == 0:
            continue
        for case in range(*_span(batch, i)):
            code = codes[column, np.uint32(batch.rows[case])]
            if code == MISSING:
                unknown += 1
            else:
                taken = np.uint64(first + _branch_of(code, cut))
                sizes[taken] += 1
                shares[taken] += batch.weights[case]
                known += batch.weights[case]
        for child in range(first, first + width):
            children[child] = tree.first[node] + child - first
            shares[child] /= known
            if shares[child] > SMALL:
                sizes[child] += unknown
        first += width


@inner_kernel
def _deal(
    codes: np.ndarray, tree: Nodes, batch: Batch, shares: np.ndarray, places: np.ndarray,
    dealt: Batch,
) -> None:  # fmt: skip
    """Write each case at its child's next place. One without a value is shared among them all."""
    first = 0
    for i in range(len(batch.nodes)):
        node = batch.nodes[i]
        column, cut, width = tree.column[node], tree.cut[node], tree.width[node]
        if width == 0:
            continue
        for case in range(*_span(batch, i)):
            row, weight = batch.rows[case], batch.weights[case]
            code = codes[column, np.uint32(row)]
            if code != MISSING:
                _place(dealt, places, first + _branch_of(code, cut), row, weight)
                continue
            for child in range(first, first + width):
                if shares[child] > SMALL:
                    _place(dealt, places, child, row, weight * shares[child])
        first += width


@inner_kernel
def _place(dealt: Batch, places: np.ndarray, child: int, row: int, weight: float) -> None:
    place = np.uint64(places[child])
    dealt.rows[place], dealt.weights[place], places[child] = row, weight, place + np.uint64(1)


@kernel
def divide(codes: np.ndarray, tree: Nodes, batch: Batch, room: int) -> Batch:
    """The batch's children with their cases, or an empty batch if those would exceed `room`."""
    count = 0
    for i in range(len(batch.nodes)):
        count += tree.width[batch.nodes[i]]
    children, starts = np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
    shares, places = np.zeros(count), np.zeros(count, np.int64)
    _survey(codes, tree, batch, children, shares, places)
    for child in range(count):
        starts[child + 1], places[child] = starts[child] + places[child], starts[child]
    cases = starts[count]
    if cases > room:
        children, starts, cases = np.zeros(0, np.int64), np.zeros(1, np.int64), 0
    dealt = Batch(children, starts, np.empty(cases, np.int32), np.empty(cases))
    if cases:
        _deal(codes, tree, batch, shares, places, dealt)
    return dealt


@loop_kernel
def count_classes(labels: np.ndarray, batch: Batch, counts: np.ndarray) -> None:
    for i in range(len(batch.nodes)):
        node = batch.nodes[i]
        for label in range(counts.shape[1]):
            counts[node, label] = 0.0
        for case in range(*_span(batch, i)):
            counts[node, labels[batch.rows[case]]] += batch.weights[case]


@inner_kernel
def total_and_errors(counts: np.ndarray) -> tuple[float, float]:
    """A node's weight, and the part of it that is outside its commonest class."""
    total, most = 0.0, 0.0
    for count in counts:
        total, most = total + count, max(most, count)
    return total, total - most

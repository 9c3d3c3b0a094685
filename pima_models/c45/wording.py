"""A tree's conditions, rules and lines as plain text."""

from collections.abc import Iterator
from math import floor

import numpy as np

from pima_models.c45.kernels.cases import SMALL
from pima_models.c45.structure import Structure


def outcome(tree: Structure, node: int, as_j48: bool = False) -> str:
    """The condition that leads to a node, without its column's name."""
    position, test, value = tree.condition(node)
    column = tree.schema.columns[position]
    if position in tree.places:
        return _group(tree, node, position)
    if column.flag and not as_j48:
        return f"= {column.show(test == '>')}"
    if (column.levels is None or column.flag) and tree.slack:
        return f"{test} {_rounded(value, 6):.6f}".rstrip("0").rstrip(".")
    return f"{test} {column.show(value)}"


def phrase(tree: Structure, node: int, as_j48: bool = False) -> str:
    return f"{tree.schema.columns[tree.condition(node).column].name} {outcome(tree, node, as_j48)}"


def rule(tree: Structure, node: int) -> str:
    """The conditions on the way to a node, without those that a later one implies."""
    last = {}
    for step in tree.path(node):
        column, test, _ = tree.condition(step)
        last[column, column in tree.places or test] = step
    return " and ".join(phrase(tree, step) for step in last.values()) or "always"


def text_lines(tree: Structure) -> Iterator[str]:
    """The tree as J48 prints it. A leaf ends in (training rows/those of other classes)."""
    for node, depth in tree.depth_first():
        ending = "" if tree.width[node] else f": {_leaf(tree, node)}"
        if node or ending:
            test = phrase(tree, node, as_j48=bool(tree.slack)) if node else ""
            yield "|   " * (depth - 1) + test + ending
    yield from ("", f"Number of Leaves  : \t{tree.size}", "")
    yield f"Size of the tree : \t{len(tree.width)}"


def _group(tree: Structure, node: int, position: int) -> str:
    """The levels that can reach the node, or else those that cannot, if they are far fewer."""
    places = tree.places[position]
    inside = np.ones(len(places), bool)
    for column, test, value in map(tree.condition, tree.path(node)):
        if column == position:
            inside &= (places > value) == (test == ">")
    by_others = inside.sum() >= 2 * (~inside).sum()
    names = [
        tree.schema.columns[position].show(float(i)) for i in np.flatnonzero(inside != by_others)
    ]
    if len(names) == 1:
        return f"{'!=' if by_others else '='} {names[0]}"
    return f"{'not in' if by_others else 'in'} {{{', '.join(names)}}}"


def _leaf(tree: Structure, node: int) -> str:
    verdict, total = tree.verdicts[node], tree.totals[node]
    wrong = total - tree.counts[node, verdict]
    errors = f"/{_rounded(wrong, 2)}" if wrong > SMALL else ""
    return f"{tree.schema.classes[verdict]} ({_rounded(total, 2)}{errors})"


def _rounded(value: float, decimals: int) -> float:
    """Halves go away from zero, where Python's own rounding would go to the even digit."""
    whole = floor(abs(value) * 10**decimals + 0.5)
    return (whole if value > 0 else -whole) / 10**decimals

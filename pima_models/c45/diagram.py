"""A tree in Graphviz, with its lighter subtrees folded away so that the rest can be read."""

import re
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import chain
from textwrap import wrap
from typing import TYPE_CHECKING

from pima_models.c45.wording import outcome
from pima_models.escaping import dot_string
from pima_models.palette import INK, LIT, NEUTRAL, PAPER, class_colours

if TYPE_CHECKING:
    from pima_models.c45.model import Tree

_SIGNS = {"<=": "≤ ", "=": "", "!=": "not ", "in": ""}
_MOST_BRANCHES = 8  # drawn for one text column; the rest share a box


def draw(
    tree: "Tree", lit: dict[int, float], boxes: int, top: int, branch: Callable[[int], str] | None
) -> str:
    """`lit` gives the share of a chosen row at each node that it reaches."""
    opened = _unfold(tree, lit, boxes, top)
    lines = [
        "digraph {",
        "bgcolor=transparent; ordering=out; nodesep=0.12; ranksep=0.2",
        f'node [shape=box style="rounded,filled" fontname=Helvetica fontsize=13 height=0.35 '
        f'margin="0.06,0.04" color="{NEUTRAL}" fillcolor="{PAPER}" fontcolor="{INK}"]',
        f'edge [fontname="Helvetica-Bold" fontsize=14 color="{NEUTRAL}" fontcolor="{NEUTRAL}" '
        "arrowsize=0.6]",
        _box(tree, top, top in opened, top in lit),
    ]
    for node, children in opened.items():
        for child in children:
            words = branch(child) if branch else _branch(tree, child)
            lines.append(_box(tree, child, child in opened, child in lit))
            lines.append(_edge(tree, child, words, lit))
        if hidden := tree.width[node] - len(children):
            lines.append(f'more{node} [label="{hidden:,} more\\nvalues" style="dashed,filled"]')
            lines.append(f"{node} -> more{node} [style=dashed]")
    return "\n".join([*lines, "}"])


def silhouette(tree: "Tree", dots: int) -> str:
    """The tree's shape alone, with a dot for each test and a coloured one for each leaf."""
    opened, colours = _unfold(tree, {}, dots, 0), class_colours(len(tree.schema.classes))
    lines = [
        "digraph {",
        "bgcolor=transparent; ordering=out; nodesep=0.06; ranksep=0.08; splines=false",
        f'node [shape=point color="{NEUTRAL}"]; edge [color="{NEUTRAL}" arrowhead=none]',
    ]
    for node in (0, *chain(*opened.values())):
        leaf = f'width=0.16 color="{colours[tree.verdicts[node]]}"'
        lines.append(f"{node} [{'' if tree.width[node] else leaf}]")
        lines += [f"{node} -> {child}" for child in opened.get(node, ())]
    return "\n".join([*lines, "}"])


def _unfold(tree: "Tree", lit: dict[int, float], boxes: int, top: int) -> dict[int, list[int]]:
    """The nodes to open and their children to show: the row's main path, then the heaviest."""
    path, node = {top}, top
    while node in lit and tree.width[node]:
        node = max(tree.children(node), key=lambda child: lit.get(child, 0))
        path.add(node)

    def rank(node: int) -> tuple[bool, float, int]:
        return node not in path, -tree.totals[node], node

    opened, waiting = {}, [rank(top)]
    while waiting:
        node = heappop(waiting)[-1]
        children = sorted(sorted(tree.children(node), key=rank)[:_MOST_BRANCHES])
        if children and (len(children) < boxes or node in path):
            opened[node], boxes = children, boxes - len(children)
            for child in children:
                heappush(waiting, rank(child))
    return opened


def _box(tree: "Tree", node: int, opened: bool, lit: bool) -> str:
    outline = f' color="{LIT}" penwidth=4' if lit else ""
    if opened:
        name = tree.schema.columns[tree.column[node]].name
        return f"{node} [label={dot_string(_short(name))}{outline}]"
    classes, verdict = tree.schema.classes, tree.verdicts[node]
    colour, share = class_colours(len(classes))[verdict], tree.routes.shares[node, verdict]
    rows = f"{share:.0%} of {tree.totals[node]:,.0f}" if tree.totals[node] else "no rows"
    label, shape = f"{_short(classes[verdict])}\n{rows}", ""
    if tree.width[node]:
        label, shape = (
            f"{label}\n+ {_leaves_below(tree, node):,} leaves",
            " shape=box3d style=filled",
        )
    return f'{node} [label={dot_string(label)} fillcolor="{_tint(colour)}"{shape}{outline}]'


def _branch(tree: "Tree", child: int) -> str:
    sign, _, value = outcome(tree, child).partition(" ")
    return _SIGNS.get(sign, f"{sign} ") + value


def _edge(tree: "Tree", child: int, words: str, lit: dict[int, float]) -> str:
    label = "\n".join(f" {line} " for line in _short(words).split("\n"))
    glow = f' color="{LIT}" penwidth={1 + 3 * lit[child]:.1f}' if child in lit else ""
    return f"{tree.parent[child]} -> {child} [label={dot_string(label)}{glow}]"


def _leaves_below(tree: "Tree", node: int) -> int:
    """A node's descendants on any one level stand together."""
    leaves, low, high = 0, node, node + 1
    while low < high:
        widths = tree.width[low:high]
        leaves, low = leaves + int((widths == 0).sum()), tree.first[low]
        high = low + widths.sum()
    return leaves


def _short(text: str) -> str:
    """At most three short lines, since width is what a tree runs out of."""
    # A tab marks where a name such as SkinThickness may break.
    lines = wrap(
        re.sub("(?<=[a-z])(?=[A-Z][a-z])", "\t", text),
        16,
        expand_tabs=False,
        replace_whitespace=False,
        max_lines=3,
        placeholder="…",
    )
    return "\n".join(lines).replace("\t", "")


def _tint(colour: str) -> str:
    """Halfway to white, so that dark text can be read on it."""
    return "#" + bytes((channel + 255) // 2 for channel in bytes.fromhex(colour[1:])).hex()

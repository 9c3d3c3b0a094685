"""A tree in Graphviz, with its lighter subtrees folded away so that the rest can be read."""

import re
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import chain
from textwrap import wrap

from pima_models.c45.structure import Structure
from pima_models.c45.wording import outcome
from pima_models.rendering.graphs import Graph, plain
from pima_models.rendering.palette import LIT, NEUTRAL, class_colours
from pima_models.rendering.wording import shorten

_SIGNS = {"<=": "≤ ", "=": "", "!=": "not ", "in": ""}
_MOST_BRANCHES = 8  # drawn for one text column; the rest share a box


def draw(
    tree: Structure,
    lit: dict[int, float],
    boxes: int,
    top: int,
    branch: Callable[[int], str] | None,
) -> str:
    """`lit` gives the share of a chosen row at each node that it reaches."""
    opened = _unfold(tree, lit, boxes, top)
    graph = Graph(edges={"fontname": "Helvetica-Bold"}, ordering="out")
    _box(graph, tree, top, top in opened, top in lit)
    for node, children in opened.items():
        for child in children:
            words = _short(branch(child) if branch else _branch(tree, child))
            # The spaces keep a label off its own line and its neighbour's.
            label = plain("\n".join(f"  {line}  " for line in words.split("\n")))
            glow = {"color": LIT, "penwidth": 1 + 3 * lit[child]} if child in lit else {}
            _box(graph, tree, child, child in opened, child in lit)
            graph.arrow(node, child, label=label, **glow)
        if hidden := tree.width[node] - len(children):
            graph.box(f"more{node}", f"{hidden:,} more\nvalues", style="dashed,filled")
            graph.arrow(node, f"more{node}", style="dashed")
    return graph.source


def silhouette(tree: Structure, dots: int) -> str:
    """The tree's shape alone, with a dot for each test and a coloured one for each leaf."""
    opened, colours = _unfold(tree, {}, dots, 0), class_colours(len(tree.schema.classes))
    spacing = {"ordering": "out", "nodesep": 0.06, "ranksep": 0.08, "splines": "false"}
    graph = Graph({"shape": "point", "height": 0.16}, {"arrowhead": "none"}, **spacing)
    for node in (0, *chain(*opened.values())):
        colour = NEUTRAL if tree.width[node] else colours[tree.verdicts[node]]
        graph.box(node, width=0.05 if tree.width[node] else 0.16, color=colour, fillcolor=colour)
        for child in opened.get(node, ()):
            graph.arrow(node, child)
    return graph.source


def _unfold(tree: Structure, lit: dict[int, float], boxes: int, top: int) -> dict[int, list[int]]:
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


def _box(graph: Graph, tree: Structure, node: int, opened: bool, lit: bool) -> None:
    look = {"color": LIT, "penwidth": 4} if lit else {}
    if opened:
        return graph.box(node, _short(tree.schema.columns[tree.column[node]].name), **look)
    classes, verdict = tree.schema.classes, tree.verdicts[node]
    colour, share = class_colours(len(classes))[verdict], tree.routes.shares[node, verdict]
    rows = f"{share:.0%} of {tree.totals[node]:,.0f}" if tree.totals[node] else "no rows"
    label = f"{_short(classes[verdict])}\n{rows}"
    if tree.width[node]:
        label += f"\n+ {_leaves_below(tree, node):,} leaves"
        look |= {"shape": "box3d", "style": "filled"}
    return graph.box(node, label, fillcolor=_tint(colour), **look)


def _branch(tree: Structure, child: int) -> str:
    sign, _, value = outcome(tree, child).partition(" ")
    return _SIGNS.get(sign, f"{sign} ") + value


def _leaves_below(tree: Structure, node: int) -> int:
    """A node's descendants on any one level stand together."""
    leaves, low, high = 0, node, node + 1
    while low < high:
        widths = tree.width[low:high]
        leaves, low = leaves + int((widths == 0).sum()), tree.first[low]
        high = low + widths.sum()
    return leaves


def _short(text: str) -> str:
    """A few short lines, since width is what a tree runs out of."""
    # A tab marks where a name such as SkinThickness may break.
    lines = wrap(
        re.sub("(?<=[a-z])(?=[A-Z][a-z])", "\t", shorten(text, 44)),
        16,
        expand_tabs=False,
        replace_whitespace=False,
    )
    return "\n".join(lines).replace("\t", "")


def _tint(colour: str) -> str:
    """Halfway to white, so that dark text can be read on it."""
    return "#" + bytes((channel + 255) // 2 for channel in bytes.fromhex(colour[1:])).hex()

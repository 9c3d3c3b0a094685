"""The one style of every diagram."""

from collections.abc import Iterable
from typing import Any

import graphviz

from pima_models.rendering.escaping import printable
from pima_models.rendering.palette import INK, LIT, MARKED, NEUTRAL, PAPER

_NODES = {"shape": "box", "style": "rounded,filled", "fillcolor": PAPER, "color": NEUTRAL}
_TEXT = {"fontname": "Helvetica", "fontsize": "14", "fontcolor": INK}


class Graph(graphviz.Digraph):
    """Attributes may be numbers. Pass any text of the user's through `plain`."""

    def __init__(self, nodes: dict | None = None, edges: dict | None = None, **graph: Any) -> None:
        own_nodes = _NODES | _TEXT | {"height": 0.35, "margin": "0.08,0.05"} | (nodes or {})
        own_edges = _TEXT | {"color": NEUTRAL, "fontcolor": NEUTRAL, "arrowsize": 0.6}
        super().__init__(
            graph_attr=_texts({"bgcolor": "transparent", "nodesep": 0.12, "ranksep": 0.22} | graph),
            node_attr=_texts(own_nodes),
            edge_attr=_texts(own_edges | (edges or {})),
        )

    def box(self, name: object, label: Any = "", **attributes: Any) -> None:
        self.node(str(name), plain(label), **_texts(attributes))

    def arrow(self, tail: object, head: object, **attributes: Any) -> None:
        self.edge(str(tail), str(head), **_texts(attributes))


def plain(text: str) -> str:
    """Text that Graphviz reads as neither escapes, entities nor HTML. Line breaks are kept."""
    lines = (graphviz.escape(printable(line).replace("&", "&amp;")) for line in text.split("\n"))
    return graphviz.nohtml("\\n".join(lines))


def marking(source: str, nodes: Iterable[str]) -> str:
    """The same graph, with a ring round those of the nodes that it has."""
    rings = (f'\t{n} [color="{MARKED}" penwidth=4]\n' for n in nodes if f"\t{n} [" in source)
    return source.rstrip().removesuffix("}") + "".join(rings) + "}\n"


def fill(lit: object) -> str:
    return LIT if lit else PAPER


def _texts(attributes: dict[str, Any]) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else f"{value:.4g}"
        for name, value in attributes.items()
    }

"""A circuit as Graphviz source, with the usual symbol for a NAND gate.

Graphviz has no such shape, so a gate is a circle, a box over its back half, and a bubble. They
must overlap, so everything is placed here, to fit a projector, and Graphviz only draws.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pima_models.nand.gates import Gate, Leaf, gate_outputs, leaves_under
from pima_models.rendering.graphs import Graph, fill, plain
from pima_models.rendering.palette import CLASS_COLOURS, LIT, NEUTRAL
from pima_models.rendering.wording import shorten

_WIDTH, _HEIGHT = 640, 350  # points that it tries to keep within
_EMS = 37  # the width to aim for, in font sizes: half of a small projector, at 12 pixels
_LETTER = 0.53  # a letter's width, as a share of the font size
_ROUND = "filled,rounded"

_Signal = tuple[str, float, float, bool]  # a node, where its signal starts, and whether it is lit


def draw_circuit(gates: Sequence[Gate], classes: Sequence[str], row: np.ndarray | None) -> str:
    """With a row, every signal that is 1 for it is lit."""
    return _Drawing(gates, classes, row).graph.source


class _Drawing:
    def __init__(
        self, gates: Sequence[Gate], classes: Sequence[str], row: np.ndarray | None
    ) -> None:
        self.gates, self.classes, self.row = gates, classes, row
        self.outputs = gate_outputs(gates, lambda leaf: np.bool_(self._holds(leaf)))
        leaves = leaves_under(gates)
        self.pitch = float(np.clip(_HEIGHT / len(leaves), 21, 66))  # from one bin to the next
        self.two_lines = self.pitch >= 40
        label = max(len(line) for leaf in leaves for line in self._label(leaf)) * _LETTER + 1
        verdict = max(len(shorten(name, 16)) for name in classes) * _LETTER + 2.2
        leaving_room = float(np.clip(0.55 * _WIDTH / (label + verdict), 14, 18))  # for the gates
        self.font = min(leaving_room, self.pitch * (0.33 if self.two_lines else 0.64))
        self.label_width, self.verdict_width = label * self.font, verdict * self.font
        room = (_EMS - label - verdict) * self.font
        self.column = float(np.clip(room / (self._depth(0) + 0.4), 32, 100))
        self.radius = min(self.column * 0.29, self.pitch * 0.5, 24)
        self.leaves_placed = 0
        boxes = {"style": "filled", "fixedsize": "true", "margin": 0, "fontsize": self.font}
        # A browser cannot redraw a graph whose edges come before their nodes.
        order = {"layout": "nop2", "outputorder": "nodesfirst", "pad": 0.06}
        self.graph = Graph(boxes | {"penwidth": 1.5}, {"arrowhead": "none"}, **order)
        self._verdict(*self._gate(0))

    def _holds(self, leaf: Leaf) -> bool:
        return self.row is not None and bool(leaf.holds(self.row[None])[0])

    def _depth(self, source: Leaf | int) -> int:
        return 0 if isinstance(source, Leaf) else 1 + max(map(self._depth, self.gates[source]))

    def _label(self, leaf: Leaf) -> list[str]:
        if leaf.input is None:
            return ["always 1"]
        name = shorten(leaf.input.column.name, 24 if self.two_lines else 16)
        condition = shorten(leaf.input.words([leaf.kind]), 26)
        return [name, condition] if self.two_lines else [f"{name} {condition}"]

    def _leaf(self, leaf: Leaf) -> _Signal:
        self.leaves_placed += 1
        name, y = f"bin{self.leaves_placed}", -self.leaves_placed * self.pitch
        lit, width = self._holds(leaf), self.label_width
        look = {"label": "\n".join(self._label(leaf)), "tooltip": plain(leaf.text)}
        self._box(name, -width / 2, y, width, self.pitch * 0.86, lit, style=_ROUND, **look)
        return name, 0, y, lit

    def _gate(self, number: int) -> _Signal:
        sources = [
            self._leaf(source) if isinstance(source, Leaf) else self._gate(source)
            for source in self.gates[number]
        ]
        name, r = f"gate{number + 1}", self.radius
        end, y = self._depth(number) * self.column, (sources[0][2] + sources[-1][2]) / 2
        x, bubble = end - 1.4 * r, 0.4 * r
        lit = self.row is not None and bool(self.outputs[number])
        face = {"label": str(number + 1), "fontsize": min(self.font, 1.4 * r), "penwidth": 0}
        self._box(f"{name}_nose", x, y, 2 * r, 2 * r, lit, shape="circle")
        self._box(f"{name}_back", x - r / 2, y, r, 2 * r, lit)
        self._box(f"{name}_seam", x, y, 3, 2 * r - 1.6, lit, penwidth=0)
        self._box(name, x - 0.1 * r, y, 1.3 * r, 1.4 * r, lit, **face)
        self._box(f"{name}_not", end - bubble / 2, y, bubble, bubble, lit, shape="circle")
        bend = x - r - min(12, (self.column - 2.4 * r) / 2)
        for (source, start, level, on), pin in ((sources[0], r / 2), (sources[-1], -r / 2)):
            corners = [(start, level), (bend, level), (bend, y + pin), (x - r, y + pin)]
            self._wire(source, name, corners, on)
        return name, end, y, lit

    def _verdict(self, source: str, x: float, y: float, lit: bool) -> None:
        shown = (1, 0) if self.row is None else (int(lit),)
        label = "\n".join(f"{bit}: {shorten(self.classes[bit], 16)}" for bit in shown)
        colour = NEUTRAL if self.row is None else CLASS_COLOURS[lit]
        start, width = x + 0.3 * self.column, self.verdict_width
        look = {"label": label, "style": _ROUND, "penwidth": 3, "color": colour}
        self._box("verdict", start + width / 2, y, width, 3 * self.font, False, **look)
        self._wire(source, "verdict", [(x, y), (start, y)], lit)

    def _box(
        self, name: str, x: float, y: float, width: float, height: float, lit: bool, **look: Any
    ) -> None:
        size = {"width": width / 72, "height": height / 72}
        self.graph.box(name, pos=f"{x:.1f},{y:.1f}", fillcolor=fill(lit), **size | look)

    def _wire(self, tail: str, head: str, corners: list[tuple[float, float]], lit: bool) -> None:
        # Graphviz takes only Bézier curves; a corner given three times makes them straight.
        points = [f"{x:.1f},{y:.1f}" for x, y in corners for _ in range(3)][1:-1]
        pen = {"color": LIT, "penwidth": 4} if lit else {"penwidth": 1.8}
        self.graph.arrow(tail, head, pos=" ".join(points), **pen)

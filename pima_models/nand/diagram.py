"""A circuit as Graphviz source, with the usual symbol for a NAND gate.

Graphviz has no such shape, so a gate is a circle, a box over its back half, and a bubble. They
must overlap, so everything is placed here, to fit a projector, and Graphviz only draws.

A machine is drawn as a tree too. Of its other wires, the taps, only those of a loop run leftwards.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pima_models.nand.gates import Gate, Leaf, Tap, as_tree, leaves_under
from pima_models.rendering.graphs import Graph, fill, plain
from pima_models.rendering.palette import CLASS_COLOURS, LIT, NEUTRAL
from pima_models.rendering.wording import shorten

_WIDTH, _HEIGHT = 640, 350  # points that it tries to keep within
_EMS = 37  # the width to aim for, in font sizes: half of a small projector, at 12 pixels
_LETTER = 0.53  # a letter's width, as a share of the font size
_TRACK = 9  # points between two taps that run side by side
_ROUND = "filled,rounded"

_Signal = tuple[str, float, float, bool]  # a node, where its signal starts, and whether it is lit


def draw_circuit(
    gates: Sequence[Gate],
    classes: Sequence[str],
    row: np.ndarray | None,
    outputs: Sequence[Any],
    decided: bool = True,
) -> str:
    """With a row and the gates' `outputs` for it, every signal that is 1 is lit."""
    drawing = _Drawing(gates, row, outputs, classes)
    drawing.finish(decided and row is not None)
    return drawing.graph.source


class _Drawing:
    def __init__(
        self,
        gates: Sequence[Gate],
        row: np.ndarray | None,
        outputs: Sequence[Any],
        classes: Sequence[str],
    ) -> None:
        self.tree, self.classes, self.row, self.outputs = as_tree(gates), classes, row, outputs
        self.taps = [(n, s) for n, gate in self.tree.items() for s in gate if isinstance(s, Tap)]
        leaves, self.depths = leaves_under(gates), dict[int, int]()
        lines = len(leaves) + sum(not self._branches(number) for number in self.tree)
        self.pitch = float(np.clip(_HEIGHT / lines, 21, 66))  # from one bin to the next
        self.two_lines = self.pitch >= 40
        letters = max((len(line) for leaf in leaves for line in self._label(leaf)), default=0)
        label = letters * _LETTER + 1
        verdict = max(len(shorten(name, 16)) for name in classes) * _LETTER + 2.2
        leaving_room = float(np.clip(0.55 * _WIDTH / (label + verdict), 14, 18))  # for the gates
        self.font = min(leaving_room, self.pitch * (0.33 if self.two_lines else 0.64))
        self.label_width, self.verdict_width = label * self.font, verdict * self.font
        room = (_EMS - label - verdict) * self.font
        self.column = float(np.clip(room / (self._depth(0) + 0.4), 32, 100))
        self.radius = min(self.column * 0.29, self.pitch * 0.5, 24)
        # By column: the taps that run up or down to the right of its gates.
        self.tracks = Counter(self._depth(number) for number in {tap.gate for _, tap in self.taps})
        self.tracks.update(self._depth(n) - 1 for n, tap in self.taps if self._goes_under(n, tap))
        self.lines_placed = self.leaves_placed = 0
        self.placed: dict[int, _Signal] = {}
        boxes = {"style": "filled", "fixedsize": "true", "margin": 0, "fontsize": self.font}
        # A browser cannot redraw a graph whose edges come before their nodes.
        order = {"layout": "nop2", "outputorder": "nodesfirst", "pad": 0.06}
        self.graph = Graph(boxes | {"penwidth": 1.5}, {"arrowhead": "none"}, **order)

    def finish(self, decided: bool) -> None:
        output = self._gate(0)
        self._draw_taps()
        self._verdict(*output, decided)

    def _holds(self, leaf: Leaf) -> bool:
        return self.row is not None and bool(leaf.holds(self.row[None])[0])

    def _depth(self, number: int) -> int:
        """Its column: to the right of every gate that it reads, unless that closes a loop."""
        if number not in self.depths:
            gates = [source for source in self.tree[number] if isinstance(source, int)]
            gates += [tap.gate for n, tap in self.taps if n == number and not tap.feedback]
            self.depths[number] = 1 + max(map(self._depth, gates), default=0)
        return self.depths[number]

    def _goes_under(self, reader: int, tap: Tap) -> bool:
        """Only from the column just before is there a way that meets no gate."""
        return self._depth(tap.gate) != self._depth(reader) - 1

    def _branches(self, number: int) -> list[Leaf | int]:
        return [source for source in self.tree[number] if not isinstance(source, Tap)]

    def _end(self, depth: int) -> float:
        """Where the signals of a column start."""
        return depth * self.column + _TRACK * sum(self.tracks[left] for left in range(depth))

    def _next_line(self) -> float:
        self.lines_placed += 1
        return -self.lines_placed * self.pitch

    def _label(self, leaf: Leaf) -> list[str]:
        if leaf.input is None:
            return ["always 1"]
        name = shorten(leaf.input.column.name, 24 if self.two_lines else 16)
        condition = shorten(leaf.input.words([leaf.kind]), 26)
        return [name, condition] if self.two_lines else [f"{name} {condition}"]

    def _leaf(self, leaf: Leaf) -> _Signal:
        self.leaves_placed += 1
        name, y = f"bin{self.leaves_placed}", self._next_line()
        lit, width = self._holds(leaf), self.label_width
        look = {"label": "\n".join(self._label(leaf)), "tooltip": plain(leaf.text)}
        self._box(name, -width / 2, y, width, self.pitch * 0.86, lit, style=_ROUND, **look)
        return name, 0, y, lit

    def _gate(self, number: int) -> _Signal:
        sources = [
            self._leaf(source) if isinstance(source, Leaf) else self._gate(source)
            for source in self._branches(number)
        ]
        name, r = f"gate{number + 1}", self.radius
        end = self._end(self._depth(number))
        y = (sources[0][2] + sources[-1][2]) / 2 if sources else self._next_line()
        x, bubble = end - 1.4 * r, 0.4 * r
        lit = self.row is not None and bool(self.outputs[number])
        face = {"label": str(number + 1), "fontsize": min(self.font, 1.4 * r), "penwidth": 0}
        self._box(f"{name}_nose", x, y, 2 * r, 2 * r, lit, shape="circle")
        self._box(f"{name}_back", x - r / 2, y, r, 2 * r, lit)
        self._box(f"{name}_seam", x, y, 3, 2 * r - 1.6, lit, penwidth=0)
        self._box(name, x - 0.1 * r, y, 1.3 * r, 1.4 * r, lit, **face)
        self._box(f"{name}_not", end - bubble / 2, y, bubble, bubble, lit, shape="circle")
        bend = x - r - min(12, (self.column - 2.4 * r) / 2)
        wired = sources * (2 // len(self.tree[number]))  # tied inputs take both pins
        for (source, start, level, on), pin in zip(wired, (r / 2, -r / 2), strict=False):
            corners = [(start, level), (bend, level), (bend, y + pin), (x - r, y + pin)]
            self._wire(source, name, corners, on)
        self.placed[number] = name, end, y, lit
        return self.placed[number]

    def _draw_taps(self) -> None:
        """From the gate's output along a track, and if need be under the tree, to each reader."""
        r, free = self.radius, self.tracks.copy()

        def track(depth: int) -> float:
            free[depth] -= 1
            return self._end(depth) + _TRACK * (self.tracks[depth] - free[depth] - 0.3)

        tapped = sorted({tap.gate for _, tap in self.taps}, key=self._depth)
        drops = {gate: track(self._depth(gate)) for gate in tapped}
        floor = -(self.lines_placed + 0.5) * self.pitch
        under = dict.fromkeys(tap.gate for n, tap in self.taps if self._goes_under(n, tap))
        levels = {gate: floor - _TRACK * (place + 0.5) for place, gate in enumerate(under)}
        for gate in tapped:
            name, _, y, lit = self.placed[gate]
            colour = LIT if lit else NEUTRAL
            self._box(f"{name}_tap", drops[gate], y, 6, 6, lit, shape="point", color=colour)
        pins = {number: [-r / 2, r / 2] for number in self.tree}
        for number, tap in self.taps:
            (source, _, y, lit), (name, end, level, _) = self.placed[tap.gate], self.placed[number]
            rise, back = drops[tap.gate], end - 2.4 * r
            way = [(rise, y)]
            if self._goes_under(number, tap):
                drop, rise = rise, track(self._depth(number) - 1)
                way += [(drop, levels[tap.gate]), (rise, levels[tap.gate])]
            for _ in range(2 // len(self.tree[number])):
                pin = level + pins[number].pop(0)
                self._wire(source, name, [*way, (rise, pin), (back, pin)], lit, tap.feedback)
                way = [(rise, pin)]

    def _verdict(self, source: str, x: float, y: float, lit: bool, decided: bool) -> None:
        shown = (int(lit),) if decided else (1, 0)
        label = "\n".join(f"{bit}: {shorten(self.classes[bit], 16)}" for bit in shown)
        colour = CLASS_COLOURS[lit] if decided else NEUTRAL
        start, width = self._end(self._depth(0) + 1) - 0.7 * self.column, self.verdict_width
        look = {"label": label, "style": _ROUND, "penwidth": 3, "color": colour}
        self._box("verdict", start + width / 2, y, width, 3 * self.font, False, **look)
        self._wire(source, "verdict", [(x, y), (start, y)], lit)

    def _box(
        self, name: str, x: float, y: float, width: float, height: float, lit: bool, **look: Any
    ) -> None:
        size = {"width": width / 72, "height": height / 72}
        self.graph.box(name, pos=f"{x:.1f},{y:.1f}", fillcolor=fill(lit), **size | look)

    def _wire(
        self,
        tail: str,
        head: str,
        corners: list[tuple[float, float]],
        lit: bool,
        feedback: bool = False,
    ) -> None:
        # Graphviz takes only Bézier curves; a corner given three times makes them straight.
        points = [f"{x:.1f},{y:.1f}" for x, y in corners for _ in range(3)][1:-1]
        pen: dict[str, Any] = {"color": LIT, "penwidth": 4} if lit else {"penwidth": 1.8}
        if feedback:
            pen |= {"style": "dashed", "penwidth": 4 if lit else 3}
        self.graph.arrow(tail, head, pos=" ".join(points), **pen)

"""One picture of a walk through an algorithm, as plain marks that a player draws.

A mark that keeps its key from one step to the next is moved there, so that the eye can follow it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from pima_models.rendering.palette import INK, LIT, NEUTRAL, PAPER
from pima_models.rendering.wording import shorten

WIDTH, HEIGHT = 1000, 460
MOST_LINES = 11  # that a table has room for
_FAINT = "#8A8F9833"
_FONT, _LETTER, _LEADING, _LINE = 18, 0.46, 20, 35
Box = tuple[float, float, float, float]  # left, top, width, height
Point = tuple[float, float]


class Step(NamedTuple):
    term: str  # as a textbook has it
    text: str  # a sentence or two, with the run's own numbers
    scene: Scene


class Node(NamedTuple):
    """Of a tree, after its parent and its elder siblings' descendants."""

    key: str
    level: int
    label: str = ""
    fill: str = PAPER


class Scene:
    def __init__(self, width: int = WIDTH) -> None:
        self.width = width
        self.marks: dict[str, dict[str, Any]] = {}

    def _add(self, key: str, **mark: Any) -> None:
        rounded = {
            k: round(float(v), 1) if k in ("x", "y", "w", "h") else v for k, v in mark.items()
        }
        self.marks[key] = rounded

    def text(
        self, key: str, x: float, y: float, text: str, room: float = WIDTH, **look: Any
    ) -> None:
        """`y` is its middle. `look` may have an `anchor`, a `colour` and `bold`."""
        self._add(key, x=x, y=y, text=_fitted(text, room), **look)

    def box(self, key: str, box: Box, fill: str = PAPER, text: str = "", **look: Any) -> None:
        """`look` may have a `radius` and a `stroke`."""
        x, y, w, h = box
        words = {"text": _fitted(text, w), "anchor": "middle", "colour": INK} if text else {}
        self._add(
            key, x=x + w / 2, y=y + h / 2, w=max(w, 0), h=max(h, 0), fill=fill, **words, **look
        )

    def dot(self, key: str, at: Point, radius: float, fill: str, **look: Any) -> None:
        box = at[0] - radius, at[1] - radius, 2 * radius, 2 * radius
        self.box(key, box, fill, radius=round(radius), **look)

    def path(
        self, key: str, path: str, stroke: str = NEUTRAL, width: float = 2, **look: Any
    ) -> None:
        """`look` may have a `fill` and be `dashed`."""
        self._add(key, path=path, stroke=stroke, width=width, **look)

    def line(self, key: str, points: Iterable[Point], *pen: Any, **look: Any) -> None:
        self.path(key, "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), *pen, **look)

    def dots(self, key: str, points: Iterable[Point], colour: str, size: float = 9) -> None:
        """Many of them, as one mark."""
        self.path(key, "".join(f"M{x:.0f} {y:.0f}h0" for x, y in points), colour, size)

    def bits(self, key: str, box: Box, bits: np.ndarray, colour: str, lit: Any = ()) -> None:
        """A cell for each bit, filled for 1. Those that `lit` picks are framed."""
        left, top, width, height = box
        pitch = width / max(len(bits), 1)

        def cells(places: Iterable[int]) -> str:
            side = f"h{0.8 * pitch:.1f}v{height:.0f}h{-0.8 * pitch:.1f}z"
            return "".join(f"M{left + place * pitch:.1f} {top:.0f}{side}" for place in places)

        self.path(f"{key} 0", cells(np.flatnonzero(bits == 0)), width=0, fill=_FAINT)
        self.path(f"{key} 1", cells(np.flatnonzero(bits)), width=0, fill=colour)
        self.path(f"{key} lit", cells(lit), LIT, 3)

    def table(
        self,
        columns: Mapping[str, float],
        lines: Sequence[Sequence[Any]],
        lit: Collection[int] = (),
        at: Point = (0, 20),
        pitch: float = 46,
    ) -> None:
        """Columns by heading and width. A line is known by its first cell, and so can move.

        A cell is text, or a bar: (share of the column, colour, text). Lines are `pitch` apart
        if there is room.
        """
        lefts = at[0] + 10 + np.cumsum([0, *columns.values()])
        for left, (name, width) in zip(lefts, columns.items(), strict=False):
            self.text(f"head {name}", left, at[1], name, width, bold=True)
        top, seen = at[1] + _LINE / 2, list[str]()
        roomy = min(pitch, max(_LINE, (HEIGHT - 25 - top) / max(len(lines), 1)))
        for number, cells in enumerate(lines):
            texts = [
                _wrapped(cell[2] if isinstance(cell, tuple) else cell, width - 12)
                for cell, width in zip(cells, columns.values(), strict=False)
            ]
            high = max(roomy, 12 + _LEADING * max(map(len, texts)))
            if top + high > HEIGHT - 25 * (number + 1 < len(lines)):
                more = f"and {len(lines) - number:,} more"
                self.text("more", lefts[0], top + 12, more, colour=NEUTRAL)
                break
            key, middle = f"{cells[0]} {seen.count(cells[0])}", top + high / 2
            seen.append(cells[0])
            band = at[0], top + 2, lefts[-1] - at[0] - 10, high - 4
            self.box(f"{key} band", band, f"{LIT}66" if number in lit else "#8A8F9814")
            for left, (name, width), cell, own in zip(
                lefts, columns.items(), cells, texts, strict=False
            ):
                if isinstance(cell, tuple):
                    bar = left + 72, middle - 9, (width - 95) * float(np.clip(cell[0], 0, 1)), 18
                    self.box(f"{key} {name} bar", bar, cell[1], radius=2)
                for place, text in enumerate(own):
                    y = middle + (place - (len(own) - 1) / 2) * _LEADING
                    self.text(f"{key} {name} {place}", left, y, text)
            top += high

    def tree(self, nodes: Sequence[Node], box: Box, sideways: float = 0) -> None:
        """From the top down; or from the right, with leaves `sideways` wide at the left."""
        left, top, width, height = box
        parents, across = tree_layout([node.level for node in nodes])
        deepest, leaves = max(node.level for node in nodes), len(nodes) - len(set(parents[1:]))
        places, boxes = [], []
        for index, node in enumerate(nodes):
            wide, high = max(30.0, 10 * len(node.label) + 10), 30.0
            x = left + across[index] * width
            y = top + 15 + node.level * min(70, (height - 30) / max(deepest, 1))
            if sideways:
                pitch = min(90, (width - sideways) / max(deepest, 1))
                x, y = (
                    left + sideways + (deepest - node.level) * pitch - 15,
                    top + across[index] * height,
                )
                high = min(32, height / leaves - 1)
                if index not in parents[1:]:
                    x, wide = left + sideways / 2, sideways
            places.append((x, y))
            boxes.append((x - wide / 2, y - high / 2, wide, high))
        for node, (x, y), parent in list(zip(nodes, places, parents, strict=True))[1:]:
            corner = [(places[parent][0], y)] if sideways else []
            if node.fill and nodes[parent].fill:
                lit = sideways and node.fill == LIT
                points = [(x, y), *corner, places[parent]]
                self.line(f"{node.key} edge", points, LIT if lit else NEUTRAL, 4 if lit else 2)
        for node, own in zip(nodes, boxes, strict=True):
            if node.fill:  # one without is not yet shown
                self.box(node.key, own, node.fill, node.label, radius=12, stroke=NEUTRAL)


class Axes:
    """A frame in a scene, with the ends of its scales written on it."""

    def __init__(
        self, scene: Scene, key: str, box: Box, xs: Collection[float], ys: Collection[float]
    ) -> None:
        self.scene, self.key, self.box = scene, key, box
        self.xs, self.ys = ((min(v), max(v) + (max(v) == min(v))) for v in (xs, ys))
        left, top, width, height = box
        corners = [(left, top), (left, top + height), (left + width, top + height)]
        scene.line(f"{key} frame", corners, NEUTRAL, 1)

    def at(self, x: float, y: float) -> Point:
        left, top, width, height = self.box
        across, up = np.interp(x, self.xs, (0, width)), np.interp(y, self.ys, (height, 0))
        return left + float(across), top + float(up)

    def label(self, x: str = "", y: str = "", form: str = ".3g", x_ends: bool = True) -> Axes:
        (left, top, width, height), text, key = self.box, self.scene.text, self.key
        below = top + height + 18
        text(f"{key} x", left + width / 2, below, x, width - 90 * x_ends, anchor="middle")
        if x_ends:
            text(f"{key} x0", left, below, f"{self.xs[0]:.4g}", colour=NEUTRAL)
            text(
                f"{key} x1", left + width, below, f"{self.xs[1]:.4g}", anchor="end", colour=NEUTRAL
            )
        if y:
            text(f"{key} y", left, top - 22, y, width)
            for end, value in enumerate(self.ys):
                place = left - 8, self.at(0, value)[1]
                text(f"{key} y{end}", *place, format(value, form), anchor="end", colour=NEUTRAL)
        return self

    def curve(self, key: str, xs: Any, ys: Any, *pen: Any, **look: Any) -> None:
        self.scene.line(f"{self.key} {key}", map(self.at, xs, ys, strict=True), *pen, **look)


def tree_layout(levels: Sequence[int]) -> tuple[list[int], list[float]]:
    """For nodes listed depth first: each one's parent, and its place across, from 0 to 1."""
    latest: dict[int, int] = {}
    parents, children = [], [list[int]() for _ in levels]
    for index, level in enumerate(levels):
        latest[level] = index
        parents.append(latest.get(level - 1, 0))
        children[parents[-1]] += [index] if index else []
    leaves = [index for index, own in enumerate(children) if not own]
    places = {index: (rank + 0.5) / len(leaves) for rank, index in enumerate(leaves)}
    for index in reversed(range(len(levels))):
        if own := children[index]:
            places[index] = (places[own[0]] + places[own[-1]]) / 2
    return parents, [places[index] for index in range(len(levels))]


def population_scene(
    fitness: np.ndarray, colour: str, title: str, form: str, lit: dict[int, str] | None = None
) -> Scene:
    """A bar for each individual, from the lowest fitness to the highest. Some may be `lit`."""
    scene, ranks = Scene(), fitness.argsort(kind="stable").argsort()
    low, high = fitness.min(), fitness.max()
    ys = low - 0.08 * (high - low or 0.1), high
    axes = Axes(scene, "fitness", (80, 50, 900, 360), (0, len(fitness)), ys)
    axes.label(f"The {len(fitness):,} individuals, in order of fitness", title, form, x_ends=False)
    for who, value in enumerate(fitness):
        x, y = axes.at(ranks[who], value)
        bar = x + 2, y, 720 / len(fitness), 410 - y
        scene.box(f"individual {who}", bar, (lit or {}).get(who, colour), radius=2)
    return scene


def _fitted(text: str, room: float) -> str:
    return shorten(str(text), _letters_in(room))


def _wrapped(text: str, room: float) -> list[str]:
    return wrap(text, _letters_in(room), max_lines=5, placeholder=" …")


def _letters_in(room: float) -> int:
    return max(3, int(room / (_FONT * _LETTER)))

"""The pictures of a NAND network's steps: chromosomes, circuits and zones."""

from typing import Any

import numpy as np

from pima_models.nand.gates import Leaf, Tap, as_tree, bin_leaves
from pima_models.nand.kernels.bait_ball import ALONE, ATTRACTION, ORIENTATION, REPULSION
from pima_models.nand.machine import Machine
from pima_models.nand.model import Circuit
from pima_models.nand.parameters import MOST_GATES
from pima_models.rendering.graphs import fill
from pima_models.rendering.palette import LIT, NEUTRAL, POSITIVE
from pima_models.rendering.scene import Node, Scene

ZONES = {
    REPULSION: ("Repulsion", "#D55E8A"),
    ORIENTATION: ("Orientation", "#0E9F8E"),
    ATTRACTION: ("Attraction", "#56B4E9"),
    ALONE: ("Alone", NEUTRAL),
}
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # spreads any number of individuals evenly


def circuit_scene(circuit: Circuit, colour: str, upto: int = MOST_GATES, row: Any = None) -> Scene:
    """The chromosome, and under it the gates up to one, whose own bits are framed."""
    scene, bins, nodes, read = Scene(), circuit.genome.bins, [], []
    outputs = [] if row is None else circuit.outputs(row[None])

    def add(source: Leaf | int, key: str, level: int, shown: bool) -> None:
        if isinstance(source, Leaf):
            nodes.append(_leaf_node(source, key, level, row, shown))
            return
        lit = outputs[source][0] if outputs else source == upto
        nodes.append(Node(f"gate {source}", level, str(source + 1), fill(lit) if shown else ""))
        for side, part in enumerate(circuit.gates[source]):
            add(part, f"bin {source} {side}", level + 1, source <= upto)
            if source == upto and isinstance(part, Leaf) and part.input:
                read.append(side * bins + bin_leaves(circuit.inputs).index(part))

    add(0, "", 0, upto >= 0)
    read += range(2 * bins + 3 * upto, 2 * bins + 3 * upto + 3) if 0 <= upto < circuit.size else []
    scene.bits("chromosome", (10, 30, 980, 24), circuit.chromosome, colour, read)
    for name, start in (("List 1", 0), ("List 2", bins), ("Three bits a gate", 2 * bins)):
        x = 10 + 980 * start / circuit.genome.length
        scene.text(name, x + 2, 14, name)
        scene.line(f"{name} edge", [(x - 1, 4), (x - 1, 58)], NEUTRAL, 1)
    scene.tree(nodes, (10, 68, 980, 390), sideways=350)
    return scene


def machine_scene(
    machine: Machine, colour: str, upto: int = MOST_GATES, row: Any = None, tick: int = -1
) -> Scene:
    """The same for a machine, whose gates come nearest the output first."""
    scene, tree, nodes = Scene(), as_tree(machine.gates), []
    shown = list(tree)[: upto + 1]
    newest, span = shown[-1] if 0 <= upto < len(tree) else None, 2 * machine.genome.width
    outputs = [] if row is None else machine.signals(row)[tick]

    def add(source: Leaf | int | Tap, key: str, level: int, seen: bool) -> None:
        if isinstance(source, Leaf):
            nodes.append(_leaf_node(source, key, level, row, seen))
        elif isinstance(source, Tap):
            label = f"{'Fed back from' if source.feedback else 'Also from'} gate {source.gate + 1}"
            look = fill(outputs and outputs[source.gate]) if seen else ""
            nodes.append(Node(key, level, label, look))
        else:
            look = fill(outputs[source] if outputs else source == newest) if seen else ""
            nodes.append(Node(f"gate {source}", level, str(source + 1), look))
            for side, part in enumerate(tree[source]):
                add(part, f"bin {source} {side}", level + 1, source in shown)

    add(0, "", 0, upto >= 0)
    read = () if newest is None else range(span * newest, span * (newest + 1))
    scene.bits("chromosome", (10, 30, 980, 24), machine.chromosome, colour, read)
    scene.text("parts", 12, 14, "Two addresses a gate")
    scene.tree(nodes, (10, 68, 980, 390), sideways=350)
    return scene


def _leaf_node(leaf: Leaf, key: str, level: int, row: Any, shown: bool) -> Node:
    lit = row is not None and leaf.holds(row[None])[0]
    return Node(key, level, leaf.text, fill(lit) if shown else "")


def network_scene(network: Circuit | Machine, colour: str) -> Scene:
    if isinstance(network, Machine):
        return machine_scene(network, colour)
    return circuit_scene(network, colour)


def bits_scene(colour: str, lines: dict[str, tuple[np.ndarray, Any]]) -> Scene:
    """Named chromosomes one under another, each with the bits to frame."""
    scene = Scene()
    for number, (name, (bits, framed)) in enumerate(lines.items()):
        scene.text(f"name {number}", 10, 20 + 88 * number, name)
        box = 10, 38 + 88 * number, 980, 34
        scene.bits(f"bits {number}", box, bits, colour, np.flatnonzero(framed))
    return scene


def zones_scene(
    radii: dict[int, int], reach: float, distances: np.ndarray, who: int, fills: Any
) -> Scene:
    scene, scale = Scene(), 220 / max(reach, 1)
    for place, zone in enumerate((ATTRACTION, ORIENTATION, REPULSION)):
        name, colour = ZONES[zone]
        scene.dot(name, (240, 230), radii[zone] * scale, f"{colour}30", stroke=colour)
        scene.dot(f"{name} key", (540, 250 - 45 * place), 10, colour)
    for other in np.flatnonzero(distances <= reach):
        at = distances[other] * scale * np.exp(1j * GOLDEN_ANGLE * other)
        colour = POSITIVE if other == who else fills[other]
        size = 8 if other == who or colour == LIT else 5
        scene.dot(f"individual {other}", (240 + at.real, 230 + at.imag), size, colour)
    return scene

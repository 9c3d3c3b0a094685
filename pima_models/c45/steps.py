"""The steps of C4.5: each node's choice of test, each decision of pruning, and one row."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from math import log
from typing import Any

import numpy as np

from pima_models.c45.growing import entropies
from pima_models.c45.model import Tree
from pima_models.c45.notes import MOST_JUDGEMENTS, MOST_SPLITS, Judgement, Notes, Split
from pima_models.c45.wording import phrase, rule
from pima_models.learning.replay import Replay
from pima_models.rendering.palette import CLASS_COLOURS, LIT, NEUTRAL
from pima_models.rendering.scene import Axes, Scene, Step, tree_layout
from pima_models.rendering.wording import counted, sentences

_MOST_DRAWN, _MOST_POINTS = 400, 150
_OUTCOMES = {
    "kept": "The test stays.",
    "cut": "The test gives way to a leaf.",
    "raised": "Its largest branch does better still, and is raised into its place.",
}


def record(replay: Replay) -> Any:
    """Train again with notes. It returns them, and the tree."""
    notes = Notes()
    for _, learnt in replay.fitted._train(replay.rows, replay.seed, notes):  # noqa: B007
        yield None
    return notes, learnt().model


def steps(replay: Replay) -> Iterator[Step | None]:
    notes, _ = yield from record(replay)
    model = replay.fitted.model_

    def named(tree: Tree) -> Tree:
        return replace(tree, schema=model.schema, places=model.places)

    grown = named(notes.grown)
    for split in notes.splits:
        yield from _splitting(grown, split)
    untold = np.count_nonzero(grown.width) > MOST_SPLITS
    yield Step(
        "The grown tree",
        sentences(
            untold and f"The first {MOST_SPLITS} tests were shown, and the rest go the same way.",
            "Growing stops where a node is pure or small, or no test gains.",
            f"That gives {counted(grown.size, 'leaf')}.",
        ),
        leaves_scene(grown),
    )
    for judgement in notes.judgements:
        yield _pruning(judgement._replace(tree=named(judgement.tree)))
    yield Step(
        "The model",
        sentences(
            notes.full and f"The first {MOST_JUDGEMENTS} decisions were shown.",
            replay.fitted.details_.mixed_rows and "A tree grown with made-up rows took its place.",
            f"It has {counted(model.size, 'leaf')}, each a rule. {model.decision}",
        ),
        leaves_scene(model),
    )
    reached = list(model.reached(replay.row))
    yield Step("One row", model.explain(replay.row).summary, leaves_scene(model, reached))


def shape(scene: Scene, tree: Tree, width: np.ndarray, lit: Collection[int] = ()) -> None:
    """The tree's outline at the left. A node whose `width` is 0 is drawn as a leaf."""
    order = [pair for pair in tree.depth_first() if pair[0] < _MOST_DRAWN]
    _, across = tree_layout([depth for _, depth in order])
    pitch = min(55, 370 / max(1, *(depth for _, depth in order)))
    places: dict[int, tuple[float, float]] = {}
    for (node, depth), share in zip(order, across, strict=True):
        if not node or (tree.parent[node] in places and width[tree.parent[node]]):
            places[node] = 10 + 290 * share, 70 + depth * pitch
    edges = (
        "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*places[tree.parent[node]], *at)
        for node, at in places.items()
    )
    scene.path("branches", "".join(edges))
    for number, node in enumerate(node for node in lit if node in places):
        scene.dot(f"lit {number}", places[node], 13, LIT)
    for label, colour in enumerate(CLASS_COLOURS):
        own = (
            at for node, at in places.items() if not width[node] and tree.verdicts[node] == label
        )
        scene.dots(f"leaves {label}", own, colour, 12)


def leaves_scene(tree: Tree, lit: Collection[int] = (), words: Any = None) -> Scene:
    """Its shape, and its leaves as rules: the `lit` first, then the largest."""
    scene = Scene()
    shape(scene, tree, tree.width, lit)
    leaves = sorted(tree.leaf_nodes(), key=lambda node: (node not in lit, -tree.totals[node]))
    lines = [
        (words(node) if words else rule(tree, node), tree.schema.classes[tree.verdicts[node]])
        for node in leaves[:_MOST_DRAWN]
    ]
    marked = [place for place, node in enumerate(leaves) if node in lit]
    scene.table({"If": 555, "Then": 125}, lines, marked, (315, 20))
    return scene


def _at_node(tree: Tree, width: np.ndarray, node: int) -> Scene:
    scene = Scene()
    shape(scene, tree, width, [node])
    where = rule(tree, node) if node else "the root, with every training row"
    scene.text("where", 10, 14, f"At: {where}", 1050, bold=True)
    return scene


def _splitting(tree: Tree, split: Split) -> Iterator[Step]:
    node, figures, (thresholds, gains) = split
    columns, chosen, counts = tree.schema.columns, tree.column[node], tree.counts[node]
    so_far = np.where(np.arange(len(tree.width)) < node, tree.width, 0)
    offered = np.flatnonzero(figures[:, 0] >= 0)
    order = sorted(
        range(len(columns)), key=lambda i: (i != chosen, i not in offered, -figures[i, 2])
    )
    best = figures[offered, 2].max()
    lines = [
        (
            columns[i].name,
            *(f"{f:.3f}" for f in figures[i, :2]),
            (figures[i, 2] / best, NEUTRAL, f"{figures[i, 2]:.3f}"),
        )
        if i in offered
        else (columns[i].name, "no test")
        for i in order
    ]
    scene = _at_node(tree, so_far, node)
    heads = {"Input": 230.0, "Gain": 90, "Split information": 165, "Gain ratio": 195}
    scene.table(heads, lines, [0], (315, 60))
    entropy = entropies(counts[None])[0] / counts.sum() / log(2)
    mix = " and ".join(
        f"{round(n, 1):,g} rows of {c}" for n, c in zip(counts, tree.schema.classes, strict=True)
    )
    yield Step(
        "Gain ratio",
        f"With {mix}, the entropy is {entropy:.3f} bits. A test's gain is the entropy that it "
        "removes, and is divided by its split information, the entropy of its branches' sizes. Of "
        f"those with at least average gain, {columns[chosen].name} has the best ratio.",
        scene,
    )
    if columns[chosen].levels is not None:
        return
    so_far[node] = tree.width[node]
    scene, top = _at_node(tree, so_far, node), gains.argmax()
    axes = Axes(scene, "scan", (400, 90, 580, 330), thresholds, (0, gains[top]))
    axes.label(columns[chosen].title, "Information gain, in bits")
    some = np.union1d(np.linspace(0, len(gains) - 1, _MOST_POINTS).astype(int), [top])
    axes.curve("gains", thresholds[some], gains[some], NEUTRAL, 3)
    scene.dot("best", axes.at(thresholds[top], gains[top]), 9, LIT)
    yield Step(
        "Threshold",
        f"Of {counted(len(gains), 'possible cut')}, {phrase(tree, tree.first[node])} gains most: "
        f"{gains[top]:.3f} bits. Naming one of them costs log₂({len(gains)}) bits over "
        f"{round(counts.sum(), 1):,g} rows, which leaves {figures[chosen, 0]:.3f}.",
        scene,
    )


def _pruning(judgement: Judgement) -> Step:
    tree, width, node, reason, as_leaf, as_tree, outcome, price = judgement
    scene, longest = _at_node(tree, width, node), max(as_leaf, as_tree, 1e-9)
    test = tree.schema.columns[tree.column[node]].name
    lines = [
        (name, (cost / longest, NEUTRAL, f"{cost:,.1f}"))
        for name, cost in (("As one leaf", as_leaf), (f"Testing {test}", as_tree))
    ]
    head = "Estimated errors" if reason == "estimate" else "Cost"
    lit = {"cut": [0], "kept": [1], "raised": []}[outcome]
    scene.table({"": 300, head: 370}, lines, lit, (320, 170))
    term, how = {
        "useless": ("Collapsing", "The leaves below this test do no better on the training rows."),
        "estimate": (
            "Error-based pruning",
            "A leaf's errors are estimated by their upper confidence limit, which is harsh on "
            "small leaves.",
        ),
        "risk": (
            "Pruning for risk",
            f"The cost is the entropy left in the rows, in nats, plus {price:.2f} for each leaf.",
        ),
        "size": (
            "Cost-complexity pruning",
            f"To leave few enough leaves, the price of each rises to {price:.2f}.",
        ),
    }[reason]
    costs = f"One leaf has {as_leaf:,.1f}, against {as_tree:,.1f}."
    return Step(term, f"{how} {costs} {_OUTCOMES[outcome]}", scene)

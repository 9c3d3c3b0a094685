"""The steps of a soft set: from the classes' own figures to one row's totals."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pima_models.learning.replay import Replay
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.scene import Scene, Step
from pima_models.softset.model import SoftSet

_WEIGHING = {
    "majority": "A class weighs an input [1, 0] if most of its own rows lie above its mean, and "
    "[0, 1] if not. The other class is never looked at.",
    "difference": "The first number of a pair has a mean among each class's rows. A weight is "
    "half their difference over its variance, on the side of the pair that speaks for its class.",
    "fitted": "Logistic regression on the pairs' first numbers fits all the weights together.",
}


def steps(replay: Replay) -> Iterator[Step]:
    model: SoftSet = replay.fitted.model_
    pairing, classes, names = model.pairing, model.schema.classes, model.inputs.names
    values, labels = model.inputs.of(replay.rows.matrix), replay.rows.labels
    explained = model.explain(replay.row)
    told = {name: np.split(explained.steps[name].to_numpy(), 2) for name in explained.steps}

    def scene(**columns: tuple[float, Any]) -> Scene:
        """Each column has its width, and its cells for both classes."""
        drawn, heads, cells = Scene(), {"Input": 220.0}, []
        for label, name in enumerate(classes):
            left = sum(heads.values()) + 10
            drawn.text(
                f"class {label}", left, 14, name, 380, bold=True, colour=CLASS_COLOURS[label]
            )
            for head, (width, both) in columns.items():
                heads[head + " " * label] = width
                cells.append(
                    [cell if isinstance(cell, str) else f"{cell:z.4g}" for cell in both[label]]
                )
        drawn.table(heads, list(zip(names, *cells, strict=True)), at=(0, 40))
        return drawn

    landmarks = {name: (130, figures) for name, figures in pairing.landmarks.items()}
    yield Step(
        "Class means" if len(landmarks) == 1 else "Class ranges",
        f"Each class is described by its own training rows: {np.sum(labels == 0):,} of "
        f"{classes[0]} and {np.sum(labels):,} of {classes[1]}.",
        scene(**landmarks),
    )
    weighting = replay.fitted.weighting
    if weighting == "majority":
        above = pairing.above_mean(values)
        shares = [[f"{s:.0%}" for s in above[labels == c, c].mean(axis=0)] for c in (0, 1)]
        grounds = {"Above its mean": (190, shares)}
    else:
        firsts = [pairing.firsts(values[labels == label]).mean(axis=0) for label in (0, 1)]
        gaps = [
            [f"{a:.2f} and {b:.2f}" for a, b in zip(firsts[0][c], firsts[1][c], strict=True)]
            for c in (0, 1)
        ]
        grounds = {"Mean first numbers": (210, gaps)}
    weights = {"Weights": (130, told["Weights"])}
    yield Step("Weights", _WEIGHING[weighting], scene(**grounds, **weights))
    pairs = {"Pair": (155, told["Pair"])}
    yield Step("One row's pairs", pairing.recipe, scene(Working=(230, told["Working"]), **pairs))
    yield Step(
        "Dot products",
        f"A pair [a, b] and weights [v, w] give a × v + b × w. For {names[0]} and {classes[1]} "
        f"that is {told['Pair'][1][0]} · {told['Weights'][1][0]} = {told['Product'][1][0]:z.4g}.",
        scene(**pairs, **weights, Product=(100, told["Product"])),
    )
    totals, drawn = [float(products.sum()) for products in told["Product"]], Scene()
    longest = max(*np.abs(totals), 1e-9)
    lines = [
        (name, (total / longest, colour, f"{total:z.3f}"))
        for name, total, colour in zip(classes, totals, CLASS_COLOURS, strict=True)
    ]
    drawn.table({"Class": 260, "Total of its products": 700}, lines, at=(0, 160))
    learnt = " That threshold was learnt from the training rows." if model.threshold else ""
    yield Step("Totals", explained.summary + learnt, drawn)

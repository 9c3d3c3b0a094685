"""The steps of the neuro-fuzzy chain: ANFIS's layers and one epoch, tree, rules and Mamdani."""

from collections.abc import Iterator

import numpy as np

from pima_models.c45.steps import leaves_scene
from pima_models.fuzzy.steps import MOST_PANELS, inference, rules_scene, sets_scene
from pima_models.learning.replay import Replay
from pima_models.neurofuzzy.model import Chain
from pima_models.rendering.palette import LIT, NEUTRAL
from pima_models.rendering.scene import Axes, Scene, Step
from pima_models.rendering.wording import counted, part_of


def steps(replay: Replay) -> Iterator[Step]:
    chain: Chain = replay.fitted.details_
    if chain.epochs:
        yield from _layers(chain, replay)
    if len(chain.epochs) > 1:
        yield from _epoch(chain, replay)
    leaves = dict(zip(chain.tree.leaf_nodes(), chain.system.rules, strict=True))
    yield Step(
        "Decision tree",
        f"Only ANFIS's sets are passed on. Each value is replaced by {chain.wording.way}, and "
        f"C4.5 grows a tree of {counted(chain.tree.size, 'leaf')} on those words.",
        leaves_scene(chain.tree, words=lambda leaf: leaves[leaf].premise(chain.system.variables)),
    )
    weighed = " Each weighs more the more often it is right." if replay.fitted.weighted else ""
    system = replay.fitted.model_.system
    text = f"The way to each leaf becomes a fuzzy rule, for Mamdani inference.{weighed}"
    yield Step("Rules", text, rules_scene(system))
    yield from inference(system, replay.row)


def _layers(chain: Chain, replay: Replay) -> Iterator[Step]:
    sugeno, colour = chain.epochs[chain.best_epoch].system, replay.fitted.entry.colour
    variables = [chain.variables_at(chain.best_epoch)[i] for i in chain.moving]
    row = replay.row[list(chain.moving)]
    yield Step(
        "Layer 1: membership",
        "ANFIS is a Sugeno system drawn as a network of five layers. The first gives each of the "
        f"row's values its degree in each set. {part_of(MOST_PANELS, len(variables))}",
        sets_scene(variables, row.tolist()),
    )
    strengths, shares, outputs = sugeno.layers(row)
    firing = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]
    names = [
        ", ".join(v.sets[s].name for v, s in zip(variables, sets, strict=True))
        for sets in zip(*np.unravel_index(firing, sugeno.outputs.shape[:-1]), strict=True)
    ]
    columns = {
        "Strength": (
            170,
            [(strengths[i] / strengths.max(), colour, f"{strengths[i]:.4f}") for i in firing],
        ),
        "Share": (90, [f"{shares[i]:.3f}" for i in firing]),
        "Output": (90, [f"{outputs[i]:z.3f}" for i in firing]),
        "Adds": (90, [f"{shares[i] * outputs[i]:z.3f}" for i in firing]),
    }

    def scene(count: int) -> Scene:
        drawn, shown = Scene(), dict(list(columns.items())[:count])
        heads = {", ".join(v.name for v in variables): 550.0}
        heads |= {name: width for name, (width, _) in shown.items()}
        drawn.table(heads, list(zip(names, *(cells for _, cells in shown.values()), strict=True)))
        return drawn

    yield Step(
        "Layer 2: firing strength",
        f"There is a rule for every combination of sets, {len(strengths):,} in all. Its strength "
        f"is the product of its degrees, and {len(firing):,} fire on this row.",
        scene(1),
    )
    text = (
        f"Each strength is divided by their sum, {strengths.sum():.3f}, so the shares add up to 1."
    )
    yield Step("Layer 3: normalisation", text, scene(2))
    text = "Each rule has an output of its own, its consequent, and adds that times its share."
    yield Step("Layer 4: consequents", text, scene(4))
    yield Step(
        "Layer 5: sum",
        f"Together they add up to {shares @ outputs:z.3f}. Training brings this near 1 for "
        f"{chain.system.schema.classes[1]}, and near 0 otherwise.",
        scene(4),
    )


def _epoch(chain: Chain, replay: Replay) -> Iterator[Step]:
    epoch, errors = replay.moment, [each.error for each in chain.epochs]
    before, after = (chain.epochs[at] for at in (epoch - 1, epoch))
    scene = Scene()
    axes = Axes(scene, "error", (110, 60, 860, 350), (0, len(errors) - 1), errors)
    axes.label("Epoch", "RMS error on the training rows", ".5f")
    axes.curve("errors", range(len(errors)), errors, NEUTRAL, 3)
    scene.dot("now", axes.at(epoch - 1, before.error), 9, LIT)
    yield Step(
        "Least squares",
        f"Epoch {epoch} starts with a forward pass. With the sets held still, the output is "
        f"linear in the {before.system.outputs.size:,} consequents, so least squares solves for "
        f"them all at once. The error is {before.error:.5f}.",
        scene,
    )
    moves = after.system.grid.corners - before.system.grid.corners
    most, corner = np.unravel_index(np.abs(moves).argmax(), moves.shape)
    place = before.system.grid.owners[most]
    old, new = ([chain.variables_at(at)[i] for i in chain.moving] for at in (epoch - 1, epoch))
    name = old[place].sets[most - before.system.grid.first[place]].name
    yield Step(
        "Gradient",
        "In the backward pass the consequents are held still, and the error's gradient says which "
        "way each corner of each triangle should go. These are the sets before the step.",
        sets_scene(old),
    )
    yield Step(
        "Gradient step",
        f"The corners move. The longest move, {moves[most, corner]:+.3g}, is of the "
        f"{('left foot', 'peak', 'right foot')[corner]} of “{name}” in {old[place].name}. With new "
        f"consequents the error is {after.error:.5f}.",
        sets_scene(new),
    )

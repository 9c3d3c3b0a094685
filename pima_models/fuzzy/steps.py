"""The steps of a fuzzy system: its rules as they were added, and one row's inference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pima_models.fuzzy.model import DECISIONS, verdict_text
from pima_models.fuzzy.sets import Variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.learning.replay import Replay
from pima_models.rendering.palette import CLASS_COLOURS, LIT, NEUTRAL
from pima_models.rendering.scene import MOST_LINES, Axes, Scene, Step
from pima_models.rendering.wording import counted, part_of

_SET_COLOURS = ("#56B4A0", "#C9A227", "#B07AC0", "#D55E8A", "#7A9AA8")
MOST_PANELS, _POINTS = 6, 80


def steps(replay: Replay) -> Iterator[Step]:
    fitted, rows = replay.fitted, replay.rows
    for count, model in fitted.history_:
        system, right = model.system, model.measure(rows.matrix, rows.labels, rows.weights)
        reason = (
            "The first rule always fires, and stands for the classes' shares."
            if count == 1
            else f"Of all rules with up to {counted(fitted.most_conditions, 'condition')}, the "
            "yellow one most raises the likelihood. Logistic regression then weighs them all anew."
        )
        text = f"{reason} {right:.1%} of the training rows' weight is now right."
        yield Step(f"Rule {count}", text, rules_scene(system, count - 1))
    if not fitted.history_:
        system = fitted.model_.system
        origin = "They only count high inputs, and are not learnt." if system.rules else ""
        yield Step("Rules", f"There are {len(system.rules):,}. {origin}", rules_scene(system))
    yield from inference(fitted.model_.system, replay.row)


def rules_scene(system: FuzzySystem, lit: int = -1) -> Scene:
    scene, classes = Scene(), system.schema.classes
    heaviest = max((rule.weight for rule in system.rules), default=1) or 1
    lines = [
        (
            rule.premise(system.variables),
            classes[rule.conclusion],
            (rule.weight / heaviest, CLASS_COLOURS[rule.conclusion], f"{rule.weight:.2f}"),
        )
        for rule in system.rules
    ]
    skipped = max(0, lit + 1 - MOST_LINES)
    scene.table({"If": 640, "Then": 150, "Weight": 200}, lines[skipped:], [lit - skipped])
    return scene


def sets_scene(variables: Sequence[Variable], values: Sequence[float] | None = None) -> Scene:
    """A panel of membership functions for each of the first few, with a value's degrees."""
    scene = Scene()
    for place, variable in enumerate(variables[:MOST_PANELS]):
        left, top = 10 + 335 * (place % 3), 60 + 228 * (place // 3)
        scene.text(f"{place} name", left, top - 44, variable.name, 310, bold=True)
        if not variable.is_text:
            axes = Axes(scene, f"{place}", (left, top, 305, 125), variable.ends, (0, 1)).label()
            xs = np.linspace(*variable.ends, _POINTS)
            for number, degrees in enumerate(variable.degrees(xs)):
                axes.curve(f"set {number}", xs, degrees, _SET_COLOURS[number], 3)
        if values is None:
            continue
        value, degrees = values[place], variable.degrees(np.array([values[place]]))[:, 0]
        held = [
            f"{s.name} {d:.2f}" for s, d in zip(variable.sets, degrees, strict=True) if d >= 0.005
        ]
        words = f"{variable.column.show(value)}: {', '.join(held)}"
        scene.text(f"{place} degrees", left, top - 20, words, 330)
        if not variable.is_text:
            axes.curve("value", [value, value], [0, 1], LIT, 3)
            for number in np.flatnonzero(degrees).tolist():
                scene.dot(
                    f"{place} {number}", axes.at(value, degrees[number]), 7, _SET_COLOURS[number]
                )
    return scene


def inference(system: FuzzySystem, row: np.ndarray) -> Iterator[Step]:
    variables, classes, used = system.variables, system.schema.classes, system.used
    if used:
        yield Step(
            "Fuzzification",
            "Each of the row's values, in yellow, belongs to its input's sets to a degree from 0 "
            "to 1: the height of the set's membership function there. "
            f"{part_of(MOST_PANELS, len(used))}",
            sets_scene([variables[i] for i in used], row[used].tolist()),
        )
    strengths, scene = system.strengths(row[None])[:, 0], Scene()
    gives = strengths * system.weights
    order = np.argsort(-gives, kind="stable")[: max(np.count_nonzero(gives), MOST_LINES)]

    def degrees(index: int) -> str:
        own = system.rules[index].conditions
        found = (variables[i].degrees(row[[i]])[list(sets), 0].max() for i, sets in own)
        return " ".join(f"{degree:.2f}".removeprefix("0") for degree in found)

    def bar(index: int, share: float, value: float) -> tuple[float, str, str]:
        return share, CLASS_COLOURS[system.rules[index].conclusion], f"{value:.2f}"

    premises = {i: system.rules[i].premise(variables) for i in order}
    lines = [(premises[i], degrees(i), bar(i, strengths[i], strengths[i])) for i in order]
    wide = 160 + 30 * max(0, min(8, max((len(r.conditions) for r in system.rules), default=0)) - 4)
    scene.table({"If": 800 - wide, "Degrees": wide, "Strength": 190}, lines)
    yield Step(
        "Rule strengths",
        "A rule fires as strongly as the least of its conditions' degrees under AND, and the "
        f"greatest under OR. Here {np.count_nonzero(gives):,} of {len(gives):,} fire.",
        scene,
    )
    found, scene = system.infer(row[None]), Scene()
    support, most = found.support[:, 0], max(found.support.max(), 1e-9)
    totals = [
        (f"All for {name}", "", (total / most, colour, f"{total:.2f}"))
        for name, total, colour in zip(classes, support, CLASS_COLOURS, strict=True)
    ]
    lines = [
        (
            premises[i],
            f"{strengths[i]:.2f} × {system.weights[i]:.2f}",
            bar(i, gives[i] / most, gives[i]),
        )
        for i in order[: np.count_nonzero(gives)]
    ]
    heads = {"If": 590, "Strength × weight": 180, "Gives": 220}
    scene.table(heads, [*totals, *lines], (0, 1))
    gathered = "adds up what its rules give" if system.decision == "vote" else "takes its strongest"
    yield Step("Aggregation", f"Each class {gathered}. A rule's bar has its class's colour.", scene)
    verdict = verdict_text(system, row)
    if system.decision != "centroid":
        scene = Scene()
        scene.table(heads, totals, found.verdicts.tolist(), (0, 150))
        yield Step("Decision", f"{DECISIONS[system.decision]} {verdict}", scene)
    yield _defuzzification(system, row, verdict)


def _defuzzification(system: FuzzySystem, row: np.ndarray, verdict: str) -> Step:
    mamdani = replace(system, decision="centroid")
    found, output, scene = mamdani.infer(row[None]), system.output, Scene()
    xs = np.linspace(output.low, output.high, 2 * _POINTS)
    axes = Axes(scene, "output", (60, 50, 900, 360), xs, (0, 1)).label("Output", "Degree")
    for label, (each, colour) in enumerate(zip(output.sets, CLASS_COLOURS, strict=True)):
        cut = np.minimum(each.curve(xs), found.support[label, 0])
        axes.curve(f"cut {label}", [xs[0], *xs, xs[-1]], [0, *cut, 0], width=0, fill=f"{colour}88")
        axes.curve(f"set {label}", xs, each.curve(xs), colour, 2, dashed=True)
        peak = axes.at(xs[each.curve(xs).argmax()], 1)[0]
        scene.text(f"name {label}", peak, 36, each.name, 300, anchor="middle", colour=colour)
    axes.curve("cut-off", system.cuts * 2, [0, 1], NEUTRAL, 1)
    centre = float(found.centroid[0]) if found.centroid is not None and found.covered[0] else None
    if centre is not None:
        axes.curve("centroid", [centre, centre], [0, 1], LIT, 5)
    if system.decision == "centroid":
        return Step("Defuzzification", f"{DECISIONS['centroid']} {verdict}", scene)
    there = "no rule fires" if centre is None else f"the centroid of the area is {centre:z.2f}"
    text = (
        "This model does without it. Mamdani's way would turn the rules into one number, by "
        f"cutting off each class's output set at its strongest rule: {there}."
    )
    return Step("Defuzzification", text, scene)

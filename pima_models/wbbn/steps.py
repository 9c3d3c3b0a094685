"""The steps of the weighted Bayesian network: weights, Apriori, rules, arrows and one row."""

from collections.abc import Generator, Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np

from pima_models.learning.bins import bin_rows
from pima_models.learning.replay import Replay
from pima_models.rendering.graphs import fill
from pima_models.rendering.palette import CLASS_COLOURS, LIT, NEUTRAL
from pima_models.rendering.scene import MOST_LINES, Axes, Scene, Step
from pima_models.rendering.wording import counted
from pima_models.wbbn.estimator import Training
from pima_models.wbbn.findings import CLASS_RULES
from pima_models.wbbn.mining import Level, reaches
from pima_models.wbbn.model import RuleModel, RuleSum
from pima_models.wbbn.network import Network

_WEIGHING = {
    "rank": "Pairs are ranked by how far their positive rate lies from the {usual:.0%} of all "
    "rows, and a pair weighs its rank over the count of {count}.",
    "equal": "All {count} weigh 1 here, as in plain Apriori.",
    "typed": "The {count} have the weights that you typed.",
}
_MOST_TRIED, _MOST_RULE_STEPS, _MOST_NODES = 5000, 12, 12


def record(replay: Replay) -> Generator[None, None, Training]:
    """Train again, keeping every level's candidates."""
    training = Training(replay.fitted, replay.rows)
    training.miner.counted = []
    yield from (None for _ in training.steps())
    return training


def steps(replay: Replay) -> Iterator[Step | None]:
    training = yield from record(replay)
    yield from _weights(replay, training)
    if training.ramps:
        yield _ramps(replay, training)
    for length, level in enumerate(training.miner.counted or (), 1):
        if not len(level.sets):
            break
        if length > 1:
            yield _candidates(training, training.miner.levels[length - 2], level)
        yield _counting(training, level)
    yield from _rules(replay, training)
    yield from _network(replay)


def _table(columns: dict[str, float], lines: Any, lit: Any = ()) -> Scene:
    scene = Scene()
    scene.table(columns, lines, lit)
    return scene


def _weights(replay: Replay, training: Training) -> Iterator[Step]:
    pairs, colour, rows = training.pairs, replay.fitted.entry.colour, replay.rows
    lines = [
        (f"{name} {value}", f"{count:,}", f"{rate:.0%}" if count else "–", (w, colour, f"{w:.3f}"))
        for name, value, count, rate, w in pairs.table().itertuples(index=False)
    ]
    columns: dict[str, float] = {"Pair": 450, "Rows": 100, "Positive rate": 150, "Weight": 290}
    how = _WEIGHING[replay.fitted.weighting].format(usual=rows.labels.mean(), count=len(lines))
    heaviest = [lines[i] for i in np.argsort(-pairs.weights, kind="stable")]
    yield Step(
        "Pair weights", f"A pair is an input with one of its bins. {how}", _table(columns, heaviest)
    )
    codes = bin_rows(pairs.bins, rows.matrix[:1])
    own = np.cumsum([0, *(one.count for one in pairs.bins)])[:-1] + codes[0]
    aimed = rows.emphasis[rows.labels[0]]
    yield Step(
        "Row weights",
        "A row weighs the mean of its pairs. These are the first training row's, with a mean of "
        f"{pairs.record_weights(codes)[0]:.3f}."
        + (f" The aim multiplies its class by {aimed:.3g}." if aimed != 1 else ""),
        _table(columns, [lines[i] for i in own]),
    )


def _ramps(replay: Replay, training: Training) -> Step:
    """Of the first input with ramps that a strong rule reads, or else of the first with any."""
    ramps, read = training.ramps, replay.fitted.model_.cuts()
    position = min((at for at, _ in ramps.reaches), key=lambda at: [*read, at].index(at))
    bins = training.pairs.bins[position]
    values, own = replay.rows.matrix[:, position], replay.row[[position]]
    ends = [end for cut in bins.cuts for end in ramps.ends(position, cut)]
    xs = np.unique([values.min(), values.max(), *ends, *np.nextafter(ends, np.inf)])
    xs = xs.clip(values.min(), values.max())
    scene, colour, degrees = Scene(), replay.fitted.entry.colour, []
    plane = Axes(scene, "ramps", (70, 34, 900, 380), xs, (0, 1)).label(bins.column.title, "Degree")
    for code, label in enumerate(bins.labels):
        condition = bins.condition(code, code)
        degree = ramps.degree(condition, own)[0]
        pen = (colour, 4) if degree else (NEUTRAL, 2)
        plane.curve(f"bin {code}", xs, ramps.degree(condition, xs), *pen)
        if degree:
            scene.dot(f"degree {code}", plane.at(own[0], degree), 7, LIT)
            degrees.append(f"{degree:.2f} in the bin {label}")
    return Step(
        "Ramps",
        "Each cut becomes a ramp, so bins overlap, and a value's degrees in them sum to 1. The "
        f"chosen row's {bins.column.name} of {bins.column.show(own[0])} has {'; '.join(degrees)}.",
        scene,
    )


def _words(training: Training, members: Any) -> str:
    return " and ".join(
        training.ramps.text(training.conditions[i], training.schema) for i in members
    )


def joins(level: Level) -> tuple[int, Iterator[tuple[int, ...]]]:
    """How many sets come of joining two that differ only in their last condition, and those."""
    starts = np.flatnonzero(np.diff(level.subsets[:, -1], prepend=-1))
    families = np.split(level.sets, starts[1:])
    pairs = (pair for family in families for pair in combinations(family.tolist(), 2))
    count = sum(len(family) * (len(family) - 1) // 2 for family in families)
    return count, ((*one, other[-1]) for one, other in pairs)


def _candidates(training: Training, below: Level, level: Level) -> Step:
    count, made = joins(below)
    kept = set(map(tuple, level.sets[:_MOST_TRIED].tolist()))
    fates: dict[str, list[str]] = {}
    for members in islice(made, _MOST_TRIED):
        twice = len({training.conditions[i].position for i in members}) < len(members)
        pruned = "Pruned: one input twice" if twice else "Pruned: a subset is rare"
        own = fates.setdefault("To be counted" if members in kept else pruned, [])
        own += [_words(training, members)] if len(own) < MOST_LINES // 3 else []
    lines = [(text, fate) for fate, texts in fates.items() for text in texts]
    length = level.sets.shape[1]
    return Step(
        f"Apriori, candidates of {length}",
        f"Joining frequent itemsets of {length - 1} makes {count:,}. One with a rare subset cannot "
        f"be frequent, and none may name an input twice: "
        f"{count - len(level.sets):,} are pruned, and "
        f"{len(level.sets):,} are left to count.",
        _table(
            {"Some of the candidates": 750, "Fate": 240},
            lines,
            [i for i, line in enumerate(lines) if line[1] == "To be counted"],
        ),
    )


def _counting(training: Training, level: Level) -> Step:
    least, support = training.settings.min_support, level.support.sum(axis=1)
    frequent, order = reaches(support, least), np.argsort(-support, kind="stable")
    shown = order[np.unique(np.linspace(0, len(order) - 1, MOST_LINES).astype(int))[: len(order)]]
    lines = [
        (
            _words(training, level.sets[i]),
            (
                support[i],
                training.settings.entry.colour if frequent[i] else NEUTRAL,
                f"{support[i]:.1%}",
            ),
            "kept" if frequent[i] else "too rare",
        )
        for i in shown
    ]
    how = ", each row by the product of its degrees" if training.ramps else ""
    return Step(
        f"Apriori, itemsets of {level.sets.shape[1]}",
        "An itemset's support is the share of the rows' weight that meets all its conditions"
        f"{how}. Of {len(support):,} candidates, {frequent.sum():,} reach the minimum of "
        f"{100 * least:g}%.",
        _table({"From the commonest to the rarest": 680, "Support": 210, "Fate": 100}, lines),
    )


def _rules_scene(model: RuleModel, lit: Any) -> Scene:
    evidence = model.evidence if isinstance(model, RuleSum) else ()
    lines = [
        (
            rule.text(model.schema, model.ramps),
            model.schema.classes[rule.label],
            f"{rule.confidence:.0%}",
            f"{evidence[i]:+.2f}" if evidence else f"{rule.lift:.2f}",
        )
        for i, rule in enumerate(model.rules)
    ]
    return _table(
        {"If": 660, "Then": 150, "WBC": 80, "Evidence" if evidence else "WBL": 100}, lines, lit
    )


def _rules(replay: Replay, training: Training) -> Iterator[Step]:
    fitted = replay.fitted
    best = fitted.details_.table(CLASS_RULES).head(MOST_LINES).itertuples(index=False)
    lines = [(text, then, f"{wbc:.0%}", f"{wbl:.2f}") for text, then, _, wbc, wbl in best]
    partial = " that survives the partial rules" if fitted.partial_rules else ""
    yield Step(
        "Class rules",
        f"A frequent itemset{partial} is a rule for a class if its confidence (WBC), that class's "
        f"share of its weight, is at least {fitted.min_confidence:.0%}. {len(training.passing):,} "
        f"pass, and {len(training.lifted):,} have a lift (WBL) above 1.",
        _table({"If": 660, "Then": 150, "WBC": 80, "WBL": 100}, lines),
    )
    earlier: set[Any] = set()
    for model in [each for each in training.history if each.size][:_MOST_RULE_STEPS]:
        new = [i for i, rule in enumerate(model.rules) if rule[:2] not in earlier]
        earlier = {rule[:2] for rule in model.rules}
        how = "It is the most confident of those that are left."
        if isinstance(model, RuleSum):
            how = "It adds most to the others. Logistic regression then fits each one's evidence."
        yield Step(
            f"Strong rule {model.size}", f"The yellow rule joins. {how}", _rules_scene(model, new)
        )


def _network_scene(network: Network, states: Any = None) -> Scene:
    scene, count = Scene(), min(len(network.nodes) - 1, _MOST_NODES)
    pitch = min(70, 440 / max(count, 1))
    ys = {i: 230 + (i - (count - 1) / 2) * pitch for i in range(count)}
    for parent, child in network.edges:
        if parent in ys and child in ys:
            bend, (start, end) = 190 - 30 * abs(child - parent), (ys[parent], ys[child])
            path = f"M220 {start}C{bend} {start} {bend} {end} 218 {end}m-10 -7l10 7l-10 7"
            scene.path(f"arrow {parent} {child}", path, dashed=True)
        elif parent in ys:
            end = 230 + (ys[parent] - 230) / 10
            scene.path(f"arrow {parent}", f"M640 {ys[parent]}L770 {end}h18m-10 -7l10 7l-10 7")
    for i, y in ys.items():
        text = network.nodes[i].name + ("" if states is None else f": {states[i]}")
        scene.box(f"node {i}", (220, y - 16, 420, 32), text=text, stroke=NEUTRAL)
    verdict = "Class" if states is None else states[-1]
    scene.box(
        "class", (790, 200, 200, 60), fill(states is not None), verdict, stroke=CLASS_COLOURS[1]
    )
    return scene


def _network(replay: Replay) -> Iterator[Step]:
    network, model = replay.fitted.details_.network, replay.fitted.model_
    inputs = len(network.nodes) - 1
    yield Step(
        "Belief network",
        f"An arrow runs to the class from each of the {counted(inputs, 'input')} in the strong "
        f"rules. Confident rules between inputs add {len(network.edges) - inputs} more, dashed.",
        _network_scene(network),
    )
    through = network.explain(replay.row)
    yield Step(
        "Posterior",
        f"Each node has a table of chances, given its parents. {through.summary}",
        _network_scene(network, through.steps["State"].tolist()),
    )
    if not isinstance(model, Network):
        matches = np.flatnonzero(model.fired(replay.row[None])[:, 0]).tolist()
        text = (
            f"In this model the rules decide, not the network. {model.explain(replay.row).summary}"
        )
        yield Step("Verdict", text, _rules_scene(model, matches))

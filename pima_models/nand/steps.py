"""The steps of a NAND network: decoding and scoring a circuit, and one generation of search."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from pima_models.learning.replay import Replay
from pima_models.nand.gates import Leaf, Tap, as_tree, bin_leaves, source_name
from pima_models.nand.kernels.bait_ball import ALONE, ATTRACTION, ORIENTATION, REPULSION
from pima_models.nand.kernels.fitness import fitness_of
from pima_models.nand.kernels.genetic import Breeding
from pima_models.nand.machine import Machine
from pima_models.nand.recording import Crowd, Generation, lineage, neighbours, record
from pima_models.nand.scenes import (
    ZONES,
    bits_scene,
    circuit_scene,
    machine_scene,
    network_scene,
    zones_scene,
)
from pima_models.rendering.palette import LIT, MARKED, NEUTRAL, POSITIVE
from pima_models.rendering.scene import Scene, Step, population_scene
from pima_models.rendering.wording import counted, shorten


def steps(replay: Replay) -> Iterator[Step | None]:
    yield from (_ticking if isinstance(replay.fitted.model_, Machine) else _decoding)(replay)
    yield _scoring(replay)
    generation = yield from record(replay)
    rules = generation.search.rules
    tell = _breeding if isinstance(rules, Breeding) else _swarming if rules else _scattering
    yield from tell(replay, generation)


def _decoding(replay: Replay) -> Iterator[Step]:
    circuit, colour = replay.fitted.model_, replay.fitted.entry.colour
    genome, scene = circuit.genome, circuit_scene(circuit, colour, -1)
    lists = circuit.chromosome[: 2 * genome.bins].reshape(2, -1)
    lines = [
        (leaf.text, *("1: offered" if bit else "0" for bit in bits))
        for leaf, bits in zip(bin_leaves(circuit.inputs), lists.T, strict=True)
    ]
    scene.table({"Bin": 480, "In list 1": 200, "In list 2": 200}, lines[:9], at=(0, 90))
    yield Step(
        "Chromosome",
        f"The best circuit is written in {genome.length} bits; a filled cell is 1. Each of the "
        f"{genome.bins} bins has a bit in two lists, which offer bins to the gates in this order.",
        scene,
    )
    for number, gate in enumerate(circuit.gates):
        bits = circuit.triplets[number].astype(int)
        inputs = [_source_words(source, side, bits[side]) for side, source in enumerate(gate)]
        ending = inputs[1] if inputs[1:] else "Its third bit, 1, ties both inputs: it is a NOT."
        text = f"Gate {number + 1} reads {''.join(map(str, bits))}. {inputs[0]} {ending}"
        yield Step("Decoding", text, circuit_scene(circuit, colour, number))
    yield Step(
        "One row",
        "A bin is 1, and yellow, if the row is in it. A NAND gives 0 only if both inputs are 1. "
        f"Gate 1 gives {circuit.explain(replay.row).summary.rpartition('gives ')[2]}",
        circuit_scene(circuit, colour, row=replay.row),
    )


def _ticking(replay: Replay) -> Iterator[Step]:
    machine, colour, row = replay.fitted.model_, replay.fitted.entry.colour, replay.row
    genome, scene = machine.genome, machine_scene(machine, colour, -1)
    addresses = [
        ["".join(map(str, 1 * bits)) for bits in pair]
        for pair in machine.chromosome.reshape(genome.gates, 2, -1)
    ]
    lines = [
        (source_name(n), *(f"{addresses[n][side]}: {source_name(gate[side])}" for side in (0, -1)))
        for n, gate in enumerate(machine.all_gates)
    ]
    scene.table({"Gate": 120, "First address": 430, "Second address": 430}, lines, at=(0, 90))
    yield Step(
        "Chromosome",
        f"The best machine is written in {genome.length} bits; a filled cell is 1. Each gate has "
        f"two addresses of {genome.width} bits: 1 for a bin or 0 for a gate, and then which one.",
        scene,
    )
    for place, (number, gate) in enumerate(as_tree(machine.gates).items()):
        first, second = addresses[number]
        names = " and ".join(map(_tap_words, gate))
        tied = "" if gate[1:] else " Both inputs are the same: it is a NOT."
        text = f"Gate {number + 1} reads {first} and {second}, which name {names}.{tied}"
        yield Step("Decoding", text, machine_scene(machine, colour, place))
    signals = machine.signals(row)
    yield Step(
        "Start",
        "A bin is 1, and yellow, if the row is in it, and stays so. Every gate starts at 0.",
        machine_scene(machine, colour, row=row, tick=0),
    )
    for tick, (before, now) in enumerate(pairwise(signals), 1):
        changed = [str(number + 1) for number in machine.in_use if before[number] != now[number]]
        change = f"These change: {shorten(', '.join(changed), 60)}."
        yield Step(
            f"Tick {tick}",
            "Each gate gives 0 only if both its inputs were 1 before this tick. "
            + (change if changed else "None changes: the signals have settled for good."),
            machine_scene(machine, colour, row=row, tick=tick),
        )
        if not changed:
            break
    output = int(signals[-1][0])
    yield Step(
        "One row",
        f"After {counted(machine.ticks, 'tick')}, gate 1 is read. It gives {output}: "
        f"{machine.schema.classes[output]}.",
        machine_scene(machine, colour, row=row),
    )


def _tap_words(source: Leaf | int | Tap) -> str:
    if isinstance(source, Tap):
        return f"gate {source.gate + 1} ({'a loop' if source.feedback else 'already in use'})"
    if isinstance(source, int):
        return f"gate {source + 1}"
    return f"the bin {source.text}" if source.input else "the constant 1"


def _scoring(replay: Replay) -> Step:
    circuit, colour, rows = replay.fitted.model_, replay.fitted.entry.colour, replay.rows
    says, scene = circuit.scores(rows.matrix) > 0.5, Scene()
    counts = np.bincount(2 * rows.labels + says, minlength=4).reshape(2, 2)

    def bar(label: int, said: int) -> tuple[float, str, str]:
        count = counts[label, said]
        return count / counts.max(), colour if said == label else NEUTRAL, f"{count:,}"

    tally = [
        (f"Really {name}", bar(label, 0), bar(label, 1))
        for label, name in enumerate(circuit.schema.classes)
    ]
    heads = {"Training rows": 330, "The circuit gives 0": 330, "The circuit gives 1": 330}
    scene.table(heads, tally, at=(0, 150))
    right, cost = np.average(says == rows.labels, weights=rows.weights), replay.fitted.size_penalty
    weighed = "" if rows.aim.kind == "accuracy" else ", with both classes weighed alike"
    price = f" Each of its {circuit.size} gates takes {100 * cost:g} points off." if cost else ""
    short = " So does any shortfall in sensitivity." if rows.aim.kind == "sensitivity" else ""
    text = f"Every training row goes through, and {right:.1%} come out right{weighed}."
    return Step("Fitness", text + price + short, scene)


def _source_words(source: Leaf | int, side: int, bit: int) -> str:
    start = f"Its {('first', 'second')[side]} bit, {bit},"
    if isinstance(source, int):
        return f"{start} opens gate {source + 1}."
    asks = f"{start} takes" if bit else f"{start} finds no gate left, and takes"
    if source.input is None:
        return f"{asks} the constant 1, as list {side + 1} is used up."
    return f"{asks} the next bin of list {side + 1}."


def _population(replay: Replay, crowd: Crowd, lit: dict[int, str] | None = None) -> Scene:
    return population_scene(crowd.fitness, replay.fitted.entry.colour, "Fitness", ".1%", lit)


def _opening(replay: Replay, generation: Generation) -> Step:
    fitness = generation.before.fitness
    return Step(
        "Population",
        f"Generation {generation.number:,} starts from {len(fitness):,} chromosomes, with a "
        f"fitness from {fitness.min():.1%} to {fitness.max():.1%}.",
        _population(replay, generation.before),
    )


def _new_circuit(replay: Replay, bits: np.ndarray) -> tuple[int, Scene]:
    circuit = replace(replay.fitted.model_, chromosome=bits)
    return circuit.size, network_scene(circuit, replay.fitted.entry.colour)


def _breeding(replay: Replay, generation: Generation) -> Iterator[Step]:
    _, before, after, search = generation
    fitted, (parents, masks, flips) = replay.fitted, lineage(replay, generation)
    child = max(range(1, len(parents)), key=lambda c: (masks[c].any(), after.ranks[c]))
    yield _opening(replay, generation)
    for side, name in enumerate(("first", "second")):
        drawn, winner = search.rules.entrants[child, side].tolist(), parents[child, side]
        yield Step(
            "Tournament selection",
            f"For the {name} parent, {len(drawn)} are drawn at random, in yellow. The fittest of "
            f"them wins, in orange, with {before.fitness[winner]:.1%}.",
            _population(replay, before, dict.fromkeys(drawn, LIT) | {winner: POSITIVE}),
        )
    (mother, father), mask, flipped = before.bits[parents[child]], masks[child], flips[child]
    lines = {"First parent": (mother, ()), "Second parent": (father, mask)}
    lines |= {"The crossover mask": (mask, ()), "Child": (mother ^ mask, mask)}
    yield Step(
        "Uniform crossover",
        f"The parents differ in {counted(np.sum(mother != father), 'bit')}. The child takes each "
        f"from the second with a chance of {fitted.crossover_rate:g}, here {mask.sum()} of them.",
        bits_scene(fitted.entry.colour, lines),
    )
    lines = {name: (bits, ()) for name, (bits, _) in lines.items()}
    yield Step(
        "Mutation",
        f"Each of its {len(mother)} bits then flips with a chance of {fitted.mutation_rate:g}. "
        f"Here {flipped.sum()} did.",
        bits_scene(fitted.entry.colour, lines | {"Mutated": (after.bits[child], flipped)}),
    )
    size, scene = _new_circuit(replay, after.bits[child])
    hers, his = before.fitness[parents[child]]
    yield Step(
        "Offspring",
        f"The child decodes into {counted(size, 'gate')}, with a fitness of "
        f"{after.fitness[child]:.1%}. Its parents had {hers:.1%} and {his:.1%}.",
        scene,
    )
    yield Step(
        "Elitism",
        f"{len(parents) - 1:,} children are bred like this one, in yellow. The fittest parent, in "
        f"violet, passes on unchanged, so the best never falls. "
        f"It is now {after.fitness.max():.1%}.",
        _population(replay, after, {0: MARKED, child: LIT}),
    )


def _swarming(replay: Replay, generation: Generation) -> Iterator[Step]:
    _, before, after, search = generation
    fitted, rules, moves = replay.fitted, search.rules, before.bits != after.bits
    who = int(np.lexsort([after.fitness - before.fitness, moves.any(axis=1)])[-1])
    bits, fitness = neighbours(generation, who)
    zone, leader = rules.states[who], rules.leaders[who]
    distances, length = (bits != bits[who]).sum(axis=1), bits.shape[1]
    limits = {REPULSION: rules.zor, ORIENTATION: rules.zoo, ATTRACTION: rules.zoa}
    zones = np.sum([distances <= limit for limit in limits.values()], axis=0)
    counts = np.bincount(np.delete(zones, who), minlength=len(ZONES))

    radii = {own: min(limit, length) for own, limit in limits.items()}
    widest = max(radii[ATTRACTION], distances.max())
    near = max(1.2 * radii[ORIENTATION], np.quantile(distances, 0.75), distances[leader])

    def scene(fills: Any, tallied: bool = True) -> Scene:
        drawn = zones_scene(radii, min(near, widest) if tallied else widest, distances, who, fills)
        for place, (own, limit) in enumerate(reversed(limits.items())):
            words = f"{ZONES[own][0]}: within {limit:,} bits"
            drawn.text(f"zone {own}", 560, 250 - 45 * place, words)
            if tallied:
                drawn.text(f"count {own}", 860, 250 - 45 * place, f"{counts[own]} here", bold=True)
        return drawn

    yield _opening(replay, generation)
    whole = f" No two differ in more than all {length}." if rules.zoa > length else ""
    yield Step(
        "Zones",
        "One individual, in orange, has three zones, drawn to scale. Another's distance is the "
        f"Hamming distance: the count of bits in which they differ.{whole}",
        scene([NEUTRAL] * len(bits), tallied=False),
    )
    colours = [ZONES[each][1] for each in zones]
    yield Step(
        "Neighbours",
        "Closer up. Each counts in the innermost zone that holds it. The nearest is "
        f"{counted(np.delete(distances, who).min(), 'bit')} away, and "
        f"{counts[ALONE]} are out of sight.",
        scene(colours),
    )
    name = ZONES[zone][0]
    follows = f"it follows the fittest there, in yellow: {fitness[leader]:.1%} against its own "
    reason = {
        REPULSION: "Someone is too close, so repulsion wins: it jumps away at random.",
        ORIENTATION: f"Nobody is too close, so orientation wins: {follows}{fitness[who]:.1%}.",
        ATTRACTION: f"Both inner zones are empty, so attraction wins: {follows}{fitness[who]:.1%}.",
        ALONE: "It sees nobody, so it stays where it is.",
    }[zone]
    lines = {"Before": (bits[who], ())}
    if led := zone in (ORIENTATION, ATTRACTION):
        colours[leader] = LIT
        lines["The leader"] = bits[leader], bits[leader] != bits[who]
    yield Step(name, reason, scene(colours))
    rate = getattr(fitted, f"{name.lower()}_rate", 0)
    how = f"Each of the {distances[leader]} bits in which the leader differs is copied"
    text = f"{how if led else 'Each bit flips'} with a chance of {rate:g}."
    text += f" Here {moves[who].sum()} moved."
    if led and not rules.follow_worse and fitness[leader] < fitness[who]:
        text = "That leader is less fit, and is not followed."
    lines["After"] = after.bits[who], moves[who]
    yield Step("The move", text, bits_scene(fitted.entry.colour, lines))
    size, circuit = _new_circuit(replay, after.bits[who])
    yield Step(
        "After the move",
        f"It now decodes into {counted(size, 'gate')}, and its fitness went from "
        f"{fitness[who]:.1%} to {after.fitness[who]:.1%}. Then it is the next one's turn.",
        circuit,
    )


def _scattering(replay: Replay, generation: Generation) -> Iterator[Step]:
    yield _opening(replay, generation)
    search, fitness = generation.search, generation.after.fitness
    best = fitness_of(search.judge, np.array(search.record))
    yield Step(
        "Random search",
        f"All are drawn anew, and nothing is inherited. The best of these has {fitness.max():.1%}; "
        f"the best ever drawn, with {best:.1%}, is kept aside.",
        _population(replay, generation.after, {int(fitness.argmax()): LIT}),
    )

"""Circuits that a person has built: from a chromosome's bits, or from a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import inf
from typing import Any

import numpy as np

from pima_models.core.errors import InputError
from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins
from pima_models.learning.clauses import condition_of, level_of, number_at
from pima_models.nand.gates import Gate, Leaf, bin_leaves, source_list
from pima_models.nand.inputs import TABLE_1
from pima_models.nand.kernels.genome import Genome
from pima_models.nand.kernels.machine import Addresses
from pima_models.nand.machine import Machine
from pima_models.nand.model import Circuit
from pima_models.nand.parameters import MOST_GATES

Formula = Leaf | list[Any]  # a list is the NAND of its one or two formulas
_SPARE_GATE = (True, True, False)  # it reads two bins, so opening it adds just one gate
_FIGURE_1_GATES = 18


def own_circuit(
    built: dict[str, Any], schema: Schema, offered: Sequence[Bins], gates: int
) -> Circuit:
    """The columns that are `offered` follow its own, unused. A rule gets room for `gates`."""
    if built["bits"]:
        inputs, bits = _read(built, schema)
    else:
        inputs, wiring = _rule_gates(built["rule"], schema)
        bits = _encode(wiring, inputs, max(gates, len(wiring)))
    bins = len(bin_leaves(inputs))
    gates, odd = divmod(len(bits) - 2 * bins, 3)
    if odd or not 0 < gates <= MOST_GATES:
        raise InputError(
            f"A chromosome has two bits for each of its {bins} bins, and three for each of 1 to "
            f"{MOST_GATES} gates. This one has {len(bits):,}."
        )
    more = _others(offered, inputs)
    extra = len(bin_leaves(more))
    bits = np.insert(bits, np.repeat([bins, 2 * bins], extra), False)
    return Circuit(schema, [*inputs, *more], Genome(bins + extra, gates), bits)


def own_machine(
    built: dict[str, Any], schema: Schema, offered: Sequence[Bins], shape: Addresses
) -> Machine:
    """Like `own_circuit`. A rule gets at least the gates and ticks of `shape`."""
    if not built["bits"]:
        inputs, gates = _rule_gates(built["rule"], schema)
        inputs = list(dict.fromkeys(inputs))
        return as_machine(schema, [*inputs, *_others(offered, inputs)], gates, shape)
    inputs, bits = _read(built, schema)
    bins = len(bin_leaves(inputs))
    shapes = (replace(shape, bins=bins, gates=gates + 1) for gates in range(MOST_GATES))
    if not (genome := next((each for each in shapes if each.length == len(bits)), None)):
        raise InputError(
            f"A machine's chromosome has two addresses for each of 1 to {MOST_GATES} gates. With "
            f"{bins} bins and {shape.gates} gates that is {replace(shape, bins=bins).length:,} "
            f"bits. This one has {len(bits):,}."
        )
    own = Machine(schema, inputs, genome, bits)
    more = _others(offered, inputs)
    return _wired_up(schema, [*inputs, *more], own.all_gates, genome) if more else own


def as_machine(
    schema: Schema, inputs: Sequence[Bins], tree: Sequence[Gate], shape: Addresses
) -> Machine:
    """The machine that gives a tree's verdicts, with more gates or ticks if it needs them."""
    room = replace(shape, gates=max(shape.gates, len(tree)), ticks=max(shape.ticks, _depth(tree)))
    return _wired_up(schema, inputs, tree, room)


def _wired_up(
    schema: Schema, inputs: Sequence[Bins], gates: Sequence[Gate], shape: Addresses
) -> Machine:
    genome = replace(shape, bins=len(bin_leaves(inputs)))
    numbers = {source: at for at, source in enumerate(source_list(inputs, genome.gates))}
    bits = genome.encode([(numbers[gate[0]], numbers[gate[-1]]) for gate in gates])
    return Machine(schema, inputs, genome, bits)


def written(inputs: Sequence[Bins], chromosome: np.ndarray) -> dict[str, Any]:
    """The value of `built` that gives this circuit."""
    listed = [
        {
            "name": one.column.name,
            "bins": list(one.cuts or map(one.column.show, one.marks)),
            "strict": one.strict,
        }
        for one in inputs
    ]
    return {"inputs": listed, "bits": "".join(f"{bit:d}" for bit in chromosome.tolist())}


def _read(built: dict[str, Any], schema: Schema) -> tuple[list[Bins], np.ndarray]:
    """The inputs and the chromosome that were `written`."""
    return [_bins(schema, **one) for one in built["inputs"]], np.array(list(built["bits"])) == "1"


def figure_1(schema: Schema) -> dict[str, Any] | None:
    """The paper's best circuit, if the table has Pima's columns.

    It is read from rule (2), with the closing brackets that the printed rule lacks.
    """
    found = {column.pima: position for position, column in enumerate(schema.columns)}
    if not found.keys() >= TABLE_1.keys():
        return None
    inputs = [
        Bins(found[name], schema.columns[found[name]], cuts, strict=name == "BMI")
        for name, cuts in TABLE_1.items()
    ]
    pn, pgc, dbp, tsft, si, _, dpf, age = ([Leaf(one, k) for k in range(3)] for one in inputs)
    skin = [tsft[0], [tsft[1], [tsft[2], dbp[2]]]]
    insulin = [[si[0], [[[[si[2], tsft[0]], tsft[1]], si[0]], dpf[0]]], age[0]]
    formula = [[pn[2], dbp[1]], [[pgc[0]], [pgc[1], [dbp[2], [[skin, insulin]]]]]]
    return written(inputs, _encode(_numbered(formula), inputs, _FIGURE_1_GATES))


def _others(offered: Sequence[Bins], inputs: Sequence[Bins]) -> list[Bins]:
    return [one for one in offered if all(one.position != own.position for own in inputs)]


def _depth(tree: Sequence[Gate], source: Leaf | int = 0) -> int:
    return 0 if isinstance(source, Leaf) else 1 + max(_depth(tree, part) for part in tree[source])


def _bins(schema: Schema, name: str, bins: Sequence[Any], strict: bool) -> Bins:
    if not bins or len(set(bins)) < len(bins):
        raise InputError(f"The bins of {name[:60]!r} must be given, and differ.")
    if not isinstance(bins[0], str):
        position = number_at(schema, name)
        return Bins(position, schema.columns[position], tuple(sorted(bins)), strict)
    column = schema.columns[position := schema.position(name)]
    return Bins(position, column, tuple(level_of(column, word) for word in bins))


def _rule_gates(rule: Sequence[Sequence[Any]], schema: Schema) -> tuple[list[Bins], list[Gate]]:
    """A chromosome offers each bin once, so an input is listed again for each of its clauses."""
    shared: dict[tuple[int, float], Bins] = {}
    inputs: list[Bins] = []

    def leaf(clause: Sequence[Any]) -> Leaf:
        position, low, high = condition_of(clause, schema)
        mark = low if high == inf else high
        one = shared.setdefault((position, mark), Bins(position, schema.columns[position], (mark,)))
        if not one.named:
            raise InputError(f"Every training row has the same {one.column.name[:60]!r}.")
        inputs.append(one)
        return Leaf(one, int(high == inf))

    # De Morgan: any of the premises holds unless all of them fail.
    failing = [_not_all([leaf(clause) for clause in premise]) for premise in rule]
    formula = _not_all(failing) if rule else [Leaf(), Leaf()]
    gates = _numbered([[formula]] if isinstance(formula, Leaf) else formula)
    if len(gates) > MOST_GATES:
        raise InputError(f"This rule takes {len(gates)} gates, and the limit is {MOST_GATES}.")
    return inputs, gates


def _not_all(parts: Sequence[Formula]) -> Formula:
    first, *rest = parts
    return [first, _not(_not_all(rest))] if rest else _not(first)


def _not(formula: Formula) -> Formula:
    return formula[0] if isinstance(formula, list) and len(formula) == 1 else [formula]


def _numbered(formula: list[Any]) -> list[Gate]:
    """The gates depth first, as decoding numbers them."""
    gates: dict[int, Gate] = {}
    numbers = count()

    def source(part: Formula) -> Leaf | int:
        if isinstance(part, Leaf):
            return part
        number = next(numbers)
        gates[number] = tuple(map(source, part))
        return number

    source(formula)
    return [gates[number] for number in sorted(gates)]


def _sided_leaves(gates: Sequence[Gate], number: int = 0) -> Iterator[tuple[int, Leaf]]:
    for side, source in enumerate(gates[number]):
        yield from [(side, source)] if isinstance(source, Leaf) else _sided_leaves(gates, source)


def _encode(gates: Sequence[Gate], inputs: Sequence[Bins], room: int) -> np.ndarray:
    """The chromosome that decodes to these gates. Each list must offer its bins in their order."""
    leaves = bin_leaves(inputs)
    lists, starts = np.zeros((2, len(leaves)), bool), [0, 0]
    for side, leaf in _sided_leaves(gates):
        if leaf.input:
            starts[side] = leaves.index(leaf, starts[side]) + 1
            lists[side, starts[side] - 1] = True
    triplets = [(isinstance(g[0], Leaf), isinstance(g[-1], Leaf), len(g) == 1) for g in gates]
    return np.append(lists, [*triplets, *[_SPARE_GATE] * (room - len(gates))])

"""A circuit's Boolean rule: as the paper prints it, minimised, and in plain words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import prod
from operator import and_, or_

import numpy as np

from pima_models.learning.bins import Bins
from pima_models.nand.gates import Gate, Leaf, kinds_read

# Minimising is exponential, so past these limits a rule keeps the circuit's own nesting.
_MOST_CELLS, _MOST_TERMS = 1 << 20, 16

Term = dict[Bins, frozenset[int]]  # it holds if each of these inputs is of one of its kinds


@dataclass(frozen=True)
class Rule:
    verdict: str  # where the rule holds
    otherwise: str
    terms: Sequence[Term] | None  # any one is enough; `None` if there were too many to list
    nested: str = ""  # then, the rule in the circuit's own shape

    def expression(self) -> str:
        """With AND and OR."""
        if self.terms is None:
            body = self.nested
        else:
            terms = [" AND ".join(f"[{text}]" for text in _texts(t)) or "TRUE" for t in self.terms]
            body = "\n   OR ".join(f"({t})" if " AND " in t and terms[1:] else t for t in terms)
        return f"IF {body or 'FALSE'}\nTHEN {self.verdict} ELSE {self.otherwise}"

    def cases(self) -> list[str]:
        """Each way to reach the verdict, in words."""
        if self.terms is None:
            return [self.nested]
        return [" and ".join(_texts(term, brackets=len(term) > 1)) for term in self.terms]

    def in_words(self) -> str:
        cases = self.cases()
        if not any(cases):
            return f"Always {self.verdict if cases else self.otherwise}."
        return f"If {'; or if '.join(cases)}: {self.verdict}. Otherwise: {self.otherwise}."

    def reason(self, row: np.ndarray) -> str:
        """The case that a row meets, as the start of an explanation."""
        for term, case in zip(self.terms or (), self.cases(), strict=False):
            if all(one.of(row[None])[0] in kinds for one, kinds in term.items()):
                return f"{case}. " if case else ""
        return "No case of the rule holds. " if self.terms else ""


def raw_rule(gates: Sequence[Gate], source: Leaf | int = 0) -> str:
    """Gate by gate, like the paper's rule (2)."""
    if isinstance(source, Leaf):
        return f"[{source.text}]"
    return _nand([raw_rule(gates, part) for part in gates[source]])


def _nand(parts: Sequence[str]) -> str:
    return f"NOT(AND({'; '.join(parts)}))" if parts[1:] else f"NOT({parts[0]})"


def unrolled(gates: Sequence[Gate], ticks: int) -> list[str]:
    """A machine without its loops: a line for each gate at each tick that the verdict rests on.

    The last line is the verdict's. Constants are worked out, and no value is written twice.
    """
    names: dict[str, str] = {}  # of each value, by its formula
    needs: dict[str, list[str]] = {}  # what each name's formula reads

    @cache
    def value(source: Leaf | int, tick: int) -> str:
        if isinstance(source, Leaf):
            return f"[{source.text}]" if source.input else "TRUE"
        if not tick:
            return "FALSE"
        parts = [p for p in dict.fromkeys(value(s, tick - 1) for s in gates[source]) if p != "TRUE"]
        if "FALSE" in parts or not parts:
            return "TRUE" if parts else "FALSE"
        name = names.setdefault(_nand(parts), f"G{source + 1}@{tick}")
        needs.setdefault(name, parts)
        return name

    wanted = {verdict := value(0, ticks)}
    for name in reversed(needs):
        wanted.update(needs[name] if name in wanted else ())
    lines = [f"{name} = {body}" for body, name in names.items() if name in wanted]
    return [*lines, verdict]


def minimise(
    gates: Sequence[Gate], output: Callable[[Callable[[Leaf], int]], int], classes: Sequence[str]
) -> Rule | None:
    """An OR of ANDs from which no term or condition can be dropped, unless that is too long.

    It knows that an input's bins exclude one another. It describes the negative class where
    that takes less than half the conditions. `output` runs the gates on their leaves' signals.
    """
    negative, positive = classes
    groups = _groups(gates)
    if prod(map(len, groups.values())) <= _MOST_CELLS:
        table = _TruthTable(groups)
        ones = output(table.cells_of)
        direct, inverse = table.cover(ones), table.cover(~ones)
        if inverse is not None and (direct is None or 2 * _length(inverse) < _length(direct)):
            return Rule(negative, positive, inverse)
        if direct is not None:
            return Rule(positive, negative, direct)
    return None


def _groups(gates: Sequence[Gate]) -> dict[Bins, list[frozenset[int]]]:
    """For each input in use, the sets of its kinds that the circuit can tell apart."""
    groups = {}
    for one, used in kinds_read(gates).items():
        rest = frozenset(range(one.count)) - used
        groups[one] = list(filter(None, [*(frozenset([kind]) for kind in sorted(used)), rest]))
    return groups


class _TruthTable:
    """Sets of cells as the bits of an integer. A cell is one group of kinds for each input."""

    def __init__(self, groups: dict[Bins, list[frozenset[int]]]) -> None:
        self.cells: dict[Bins, dict[frozenset[int], int]] = {}
        size, run = prod(map(len, groups.values())), 1
        self.everything = (1 << size) - 1
        for one, kinds in groups.items():
            first, span = (1 << run) - 1, run * len(kinds)
            while span < size:
                first, span = first | first << span, 2 * span
            self.cells[one] = {k: first << run * n & self.everything for n, k in enumerate(kinds)}
            run *= len(kinds)

    def cells_of(self, leaf: Leaf) -> int:
        return self.cells[leaf.input][frozenset([leaf.kind])] if leaf.input else -1

    def cover(self, ones: int) -> list[Term] | None:
        """Grow a term around an uncovered cell until none is left, then drop needless terms."""
        terms: list[tuple[Term, int]] = []
        left = ones & self.everything
        while left:
            if len(terms) == 2 * _MOST_TERMS:
                return None
            orders = (self.cells, reversed(self.cells))
            grown = [self._grow(left & -left, ~ones, order) for order in orders]
            terms.append(max(grown, key=lambda term: (term[1] & left).bit_count()))
            left &= ~terms[-1][1]
        for term in sorted(terms, key=lambda term: term[1].bit_count()):
            if not term[1] & ~reduce(or_, (other[1] for other in terms if other is not term), 0):
                terms.remove(term)
        return sorted((term for term, _ in terms), key=len) if len(terms) <= _MOST_TERMS else None

    def _grow(self, cell: int, zeros: int, order: Iterable[Bins]) -> tuple[Term, int]:
        """A term around `cell` that cannot be widened without taking in `zeros`, and its cells."""
        allowed = {
            one: next(cells for cells in groups.values() if cells & cell)
            for one, groups in self.cells.items()
        }

        def clashes(without: Bins) -> int:
            return reduce(and_, (c for one, c in allowed.items() if one is not without), zeros)

        for one in order:
            if not clashes(one):
                del allowed[one]
        term = {}
        for one in allowed:
            clash = clashes(one)
            free = {kinds: cells for kinds, cells in self.cells[one].items() if not cells & clash}
            term[one], allowed[one] = reduce(or_, free), reduce(or_, free.values())
        return term, reduce(and_, allowed.values(), self.everything)


def nested_rule(gates: Sequence[Gate], source: Leaf | int = 0, negated: bool = False) -> str:
    """De Morgan's laws, applied all the way down."""
    if isinstance(source, Leaf):
        if source.input is None:
            return "FALSE" if negated else "TRUE"
        others = set(range(source.input.count)) - {source.kind}
        return f"[{source.input.text(others if negated else [source.kind])}]"
    parts = [nested_rule(gates, part, not negated) for part in gates[source]]
    return f"({(' AND ' if negated else ' OR ').join(parts)})" if parts[1:] else parts[0]


def _length(terms: Sequence[Term]) -> int:
    return sum(map(len, terms))


def _texts(term: Term, brackets: bool = False) -> list[str]:
    texts = [(one.text(kinds), " or " in one.words(kinds)) for one, kinds in term.items()]
    return [f"({text})" if brackets and either else text for text, either in texts]

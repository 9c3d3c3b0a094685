"""Simplifying: genes become a sum of products, with like terms collected.

The work is bounded by the count of nodes, since no step multiplies out more than `_MOST_TERMS`.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from pima_models.gp.kernels.genes import ADD, HALF, IF, INPUT, MULTIPLY, OPERATIONS, SQRT, SUBTRACT

BRACKET = ADD  # as a factor's kind: a sum that is not multiplied out
GREATER = IF  # as a factor's kind: 1 where its first argument is above its second, else 0
_MOST_TERMS = 64


class Factor(NamedTuple):
    kind: int  # INPUT, BRACKET, GREATER or a function
    terminal: int = 0
    arguments: tuple[Sum, ...] = ()


class Term(NamedTuple):
    factors: tuple[Factor, ...]  # sorted; a power repeats its factor
    coefficient: float


Sum = tuple[Term, ...]  # the simplest products first, and the constant last


def constant(value: float) -> Sum:
    return (Term((), value),) if value else ()


def variable(terminal: int) -> Sum:
    return (Term((Factor(INPUT, terminal),), 1.0),)


def bracket(inside: Sum) -> Sum:
    return (Term((Factor(BRACKET, arguments=(inside,)),), 1.0),)


def times(number: float, terms: Sum) -> Sum:
    return tuple(Term(factors, number * size) for factors, size in terms if number * size)


def collect(terms: Iterable[Term]) -> Sum:
    totals: dict[tuple[Factor, ...], float] = {}
    for factors, coefficient in terms:
        total = totals.get(factors, 0.0) + coefficient
        totals[factors] = 0.0 if abs(total) < 1e-13 * abs(coefficient) else total
    order = sorted(totals, key=lambda factors: (not factors, len(factors), factors))
    return tuple(Term(factors, totals[factors]) for factors in order if totals[factors])


def apply(expand: bool, kind: int, *arguments: Sum) -> Sum:
    """A function of sums. Products of sums keep their brackets unless `expand` is set."""
    if kind == ADD:
        return collect(arguments[0] + arguments[1])
    if kind == SUBTRACT:
        return collect(arguments[0] + times(-1, arguments[1]))
    if kind == MULTIPLY:
        return _product(arguments[0], arguments[1], expand)
    if kind == IF:
        return _product(_positive(collect(arguments[0] + constant(-HALF))), arguments[1], expand)
    if all(map(_is_constant, arguments)):
        numbers = [np.float64(terms[0].coefficient if terms else 0) for terms in arguments]
        return constant(float(OPERATIONS[kind](*numbers)))
    if kind == SQRT:
        first, inside = _first_out(arguments[0])
        return (Term((Factor(kind, arguments=(inside,)),), abs(first) ** 0.5),)
    return (Term((Factor(kind, arguments=arguments),), 1.0),)


def _is_constant(terms: Sum) -> bool:
    return not (terms and terms[0].factors)


def _positive(terms: Sum) -> Sum:
    """Whether a sum is above 0, with its constant moved across, so that it reads Glucose > 140."""
    if _is_constant(terms):
        return constant(float(bool(terms) and terms[0].coefficient > 0))
    first, inside = _first_out(terms)
    varying = tuple(term for term in inside if term.factors)
    sides = varying, times(-1, inside[len(varying) :])
    return (Term((Factor(GREATER, arguments=sides if first > 0 else sides[::-1]),), 1.0),)


def _product(one: Sum, other: Sum, expand: bool) -> Sum:
    expand = expand and len(one) * len(other) <= _MOST_TERMS
    if not (expand or _is_constant(one) or _is_constant(other)):
        one, other = _as_one_term(one), _as_one_term(other)
    return collect(
        Term(_together(a.factors, b.factors), a.coefficient * b.coefficient)
        for a in one
        for b in other
    )


def _together(one: tuple[Factor, ...], other: tuple[Factor, ...]) -> tuple[Factor, ...]:
    """A comparison is its own square."""
    return tuple(sorted([*one, *(f for f in other if f.kind != GREATER or f not in one)]))


def _as_one_term(terms: Sum) -> Sum:
    if len(terms) == 1:
        return terms
    first, inside = _first_out(terms)
    return times(first, bracket(inside))


def _first_out(terms: Sum) -> tuple[float, Sum]:
    """The first coefficient and the sum divided by it, which then reads like Glucose − 44."""
    first = terms[0].coefficient
    return first, tuple(Term(factors, number / first) for factors, number in terms)


def rounded(terms: Sum, digits: int) -> Sum:
    return tuple(
        Term(tuple(_rounded_factor(f, digits) for f in factors), float(f"{number:.{digits}g}"))
        for factors, number in terms
    )


def _rounded_factor(factor: Factor, digits: int) -> Factor:
    digits += 2 * (factor.kind == GREATER)  # or 139.96 would become 140, and rows change sides
    inside = tuple(rounded(terms, digits) for terms in factor.arguments)
    return Factor(factor.kind, factor.terminal, inside)


def length(terms: Sum) -> int:
    """How many numbers, inputs and brackets it takes to write."""
    factors = [factor for term in terms for factor in set(term.factors)]
    return len(terms) + sum(1 + sum(map(length, factor.arguments)) for factor in factors)


def terminals_in(terms: Sum) -> set[int]:
    found = set()
    for factor in (factor for term in terms for factor in term.factors):
        if factor.kind == INPUT:
            found.add(factor.terminal)
        found.update(*map(terminals_in, factor.arguments))
    return found


def evaluate(terms: Sum, of_input: Callable[[int], np.ndarray]) -> Any:
    total: Any = 0.0
    for factors, product in terms:
        for kind, terminal, arguments in factors:
            inside = [evaluate(argument, of_input) for argument in arguments]
            if kind == INPUT:
                product = product * of_input(terminal)
            elif kind == GREATER:
                product = product * (inside[0] > inside[1])
            else:
                product = product * (inside[0] if kind == BRACKET else OPERATIONS[kind](*inside))
        total = total + product
    return total

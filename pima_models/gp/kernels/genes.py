"""A gene is a tree, stored as its nodes in prefix order: a row of (kind, value, level) each."""

from collections.abc import Callable
from typing import Any

import numpy as np

KIND, VALUE, LEVEL = range(3)  # the root is on level 0
INPUT, CONSTANT, ADD, SUBTRACT, MULTIPLY, DIVIDE, IF, SQRT, LOG, TANH = range(10)
KINDS = {
    "add": ADD,
    "subtract": SUBTRACT,
    "multiply": MULTIPLY,
    "divide": DIVIDE,
    "sqrt": SQRT,
    "log": LOG,
    "tanh": TANH,
    "if": IF,
}
FUNCTION_NAMES = {kind: name for name, kind in KINDS.items()}
PARTS = 1000  # a constant's value counts thousandths, so three decimals show it exactly
# Divide and log give 0 for anything nearer to zero. At a round thousandth, rounding would decide.
NEAR_ZERO = 0.00097
# if(a, b) is b where a is above this, else 0. At 0 it would not part a scaled input's values.
HALF = 0.5

OPERATIONS: dict[int, Callable[..., Any]] = {
    ADD: np.add,
    SUBTRACT: np.subtract,
    MULTIPLY: np.multiply,
    DIVIDE: lambda a, b: np.where(np.abs(b) < NEAR_ZERO, 0.0, np.divide(a, b)),
    IF: lambda a, b: np.where(a > HALF, b, 0.0),
    SQRT: lambda a: np.sqrt(np.abs(a)),
    LOG: lambda a: np.where(np.abs(a) < NEAR_ZERO, 0.0, np.log(np.abs(a))),
    TANH: np.tanh,
}


def arity(function: int) -> int:
    return 1 if function >= SQRT else 2


def fold[T](
    gene: np.ndarray,
    of_input: Callable[[int], T],
    of_constant: Callable[[float], T],
    of_function: Callable[..., T],
) -> T:
    """Work a gene out from its leaves up. `of_function` takes a kind, then its arguments."""
    stack: list[T] = []
    for kind, value, _ in gene[::-1].tolist():
        if kind == INPUT:
            stack.append(of_input(value))
        elif kind == CONSTANT:
            stack.append(of_constant(value / PARTS))
        else:
            arguments = [stack.pop() for _ in range(arity(kind))]
            stack.append(of_function(kind, *arguments))
    return stack.pop()


@np.errstate(all="ignore")
def gene_values(gene: np.ndarray, of_input: Callable[[int], np.ndarray]) -> Any:
    return fold(gene, of_input, np.float64, lambda kind, *values: OPERATIONS[kind](*values))

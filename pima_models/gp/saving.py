"""An equation's saved shape: the terms that predict, digit for digit, and the genes behind them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from pima_models.core.schema import Schema
from pima_models.core.shapes import (
    Amount,
    Count,
    ModelShape,
    Positive,
    Shape,
    check_level,
    column_at,
    part_at,
    require,
)
from pima_models.gp.algebra import BRACKET, GREATER, Factor, Sum, Term
from pima_models.gp.kernels.genes import CONSTANT, FUNCTION_NAMES, INPUT, KINDS, PARTS, arity
from pima_models.gp.model import Equation, SettledEquation
from pima_models.gp.search import Record
from pima_models.gp.terminals import Terminal

_Function = Literal["add", "subtract", "multiply", "divide", "sqrt", "log", "tanh", "if"]
_Constant = Annotated[float, Field(ge=-1e15, le=1e15)]
_CALLS = FUNCTION_NAMES | {BRACKET: "bracket", GREATER: "greater"}
_CALL_KINDS = {name: kind for kind, name in _CALLS.items()}


class SavedTerminal(Shape):
    name: str
    column: Count
    level: Annotated[int, Field(ge=-1)] | None = None  # that it marks with 1; none has -1
    low: float
    span: Positive

    def build(self, schema: Schema) -> Terminal:
        column = column_at(schema, self.column)
        if self.level != -1 and (self.level is not None or column.levels is not None):
            check_level(column, -1 if self.level is None else self.level)
        return Terminal(self.name, self.column, self.level, self.low, self.span)


class SavedInput(Shape):
    input: Count


class SavedCall(Shape):
    function: Literal["bracket", "greater", "divide", "sqrt", "log", "tanh"]
    of: list[list[SavedTerm]]  # each argument is a sum


class SavedTerm(Shape):
    coefficient: float
    factors: list[SavedInput | SavedCall]


class SavedGene(Shape):
    weight: float
    nodes: list[_Function | SavedInput | _Constant]  # in prefix order, on inputs from 0 to 1


class SavedEquation(ModelShape):
    inputs: list[SavedTerminal]
    terms: list[SavedTerm]  # in the data's own units
    cutoff: float
    scaled_terms: list[SavedTerm]
    genes: list[SavedGene]  # which give the risk
    bias: float
    error: Amount
    emphasis: tuple[Positive, Positive]

    @classmethod
    def of(cls, model: Equation) -> Self:
        record = model.record
        return cls(
            inputs=[
                SavedTerminal(name=t.name, column=t.column, level=t.level, low=t.low, span=t.span)
                for t in model.terminals
            ],
            terms=_saved_sum(model.clinical),
            cutoff=model.cutoff,
            scaled_terms=_saved_sum(model.scaled),
            genes=list(map(_saved_gene, record.genes, record.weights, strict=True)),
            bias=record.bias,
            error=record.error,
            emphasis=(model.emphasis[0], model.emphasis[1]),
        )

    def build(self, schema: Schema) -> Equation:
        terminals = tuple(each.build(schema) for each in self.inputs)
        inputs = range(len(terminals))
        genes = tuple(_built_gene(gene, inputs) for gene in self.genes)
        weights = tuple(gene.weight for gene in self.genes)
        return SettledEquation(
            schema,
            terminals,
            np.empty((0, len(schema.columns))),
            Record(sum(map(len, genes)), self.error, genes, weights, self.bias),
            self.emphasis,
            self.cutoff,
            (_built_sum(self.terms, inputs), _built_sum(self.scaled_terms, inputs)),
        )


def _saved_sum(terms: Sum) -> list[SavedTerm]:
    def saved(factor: Factor) -> SavedInput | SavedCall:
        if factor.kind == INPUT:
            return SavedInput(input=factor.terminal)
        name = _CALLS[factor.kind]
        return SavedCall.model_validate({"function": name, "of": map(_saved_sum, factor.arguments)})

    return [
        SavedTerm(coefficient=t.coefficient, factors=list(map(saved, t.factors))) for t in terms
    ]


def _built_sum(terms: Sequence[SavedTerm], inputs: range) -> Sum:
    def built(factor: SavedInput | SavedCall) -> Factor:
        if isinstance(factor, SavedInput):
            return Factor(INPUT, part_at(inputs, factor.input, "input"))
        count = 2 if factor.function in ("divide", "greater") else 1
        require(len(factor.of) == count, f"{factor.function} has the wrong count of arguments")
        arguments = tuple(_built_sum(argument, inputs) for argument in factor.of)
        return Factor(_CALL_KINDS[factor.function], arguments=arguments)

    return tuple(Term(tuple(map(built, term.factors)), term.coefficient) for term in terms)


def _saved_gene(gene: np.ndarray, weight: float) -> SavedGene:
    nodes: list[Any] = [
        SavedInput(input=value) if kind == INPUT else FUNCTION_NAMES.get(kind, value / PARTS)
        for kind, value, _ in gene.tolist()
    ]
    return SavedGene(weight=weight, nodes=nodes)


def _built_gene(gene: SavedGene, inputs: range) -> np.ndarray:
    nodes, owed = [], [0]  # the levels of the nodes that are still to come
    for node in gene.nodes:
        require(owed, "a gene must be one tree")
        level = owed.pop()
        if isinstance(node, SavedInput):
            nodes.append((INPUT, part_at(inputs, node.input, "input"), level))
        elif isinstance(node, str):
            nodes.append((KINDS[node], 0, level))
            owed += [level + 1] * arity(KINDS[node])
        else:
            nodes.append((CONSTANT, round(node * PARTS), level))
    require(not owed, "a gene must be one tree")
    return np.array(nodes)


SHAPES = {"equation": (SavedEquation, Equation, SettledEquation)}

"""The paper's automatic system: ANFIS's sets and C4.5's rules, joined by Mamdani inference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from pima_models.c45.building import OwnTree
from pima_models.c45.growing import Settings, capped, grow_tree
from pima_models.c45.mixing import mixed_sources
from pima_models.c45.model import Tree
from pima_models.core.errors import InputError
from pima_models.core.memory import Recall, afresh
from pima_models.core.schema import Schema
from pima_models.fuzzy.sets import Variable
from pima_models.fuzzy.system import FuzzySystem
from pima_models.learning.sampling import sample_rows
from pima_models.neurofuzzy.anfis import Epoch, train_anfis
from pima_models.neurofuzzy.grid import equal_cuts, grid_of, is_movable, placed, starting_variable
from pima_models.neurofuzzy.selection import FOLDS, candidates, ranked_inputs, trial_accuracy
from pima_models.neurofuzzy.trees import Wording

ANFIS_ROWS, TREE_ROWS = 2000, 50_000  # a larger table is sampled
MOST_COEFFICIENTS = 100_000
_LEAST_WEIGHT = 0.05


@dataclass(eq=False, repr=False, kw_only=True)
class Recipe:
    """The settings of the three stages. The registry entry explains each."""

    epochs: int = 10
    step: float = 0.1
    sets_per_input: int = 3
    most_inputs: int = 5
    prune_by: str = "risk"
    leaf_share: float = 0.03
    decision: Any = "strongest"
    inputs: Any = None
    confidence: float = 0.4
    smallest_leaf: int = 3
    most_rules: int = 11
    start: str = "quantiles"
    step_unit: str = "span"
    outputs: str = "constant"
    ridge: float = 1.0
    branches: str = "two"
    mixed_rows: int = 0
    weighted: bool = True
    selection: str = "gain"
    tree_cuts: str = "crossings"
    built: Any = None


class Task(NamedTuple):
    """Training rows, and the system that is wanted for them."""

    matrix: np.ndarray
    target: np.ndarray  # what ANFIS learns
    labels: np.ndarray  # what C4.5 learns
    schema: Schema
    blank: FuzzySystem  # gives the output's sets, the cuts and the tie rule
    weights: np.ndarray  # of the rows
    shared: Recall = afresh  # as in `Rows`

    def only(self, rows: np.ndarray) -> Task:
        parts = self.matrix[rows], self.target[rows], self.labels[rows]
        return Task(*parts, self.schema, self.blank, self.weights[rows], self.shared)


@dataclass(frozen=True, eq=False)
class Chain:
    """What each stage found."""

    system: FuzzySystem
    tree: Tree
    mixed_rows: int  # that the tree counts beside the real ones
    wording: Wording  # of the tree's questions, with the chosen inputs
    starting: tuple[Variable, ...]
    moving: tuple[int, ...]  # ANFIS's inputs: the chosen ones that hold numbers
    epochs: tuple[Epoch, ...]  # empty if there is no such input

    @property
    def best_epoch(self) -> int:
        return _best(self.epochs)

    def variables_at(self, epoch: int) -> tuple[Variable, ...]:
        return _variables(self.starting, self.moving, self.epochs[epoch])

    def diagram(self, row: np.ndarray | None = None) -> str:
        """The tree in Graphviz, with the path of a row's words lit."""
        if row is not None:
            row = self.wording.answers(self.wording.words(row[None]))[0]
        return self.tree.diagram(row, boxes=41, branch=partial(self.wording.branch, self.tree))


def learn_chain(
    recipe: Recipe, task: Task, seed: int, given: Sequence[Variable] = ()
) -> Iterator[tuple[float, Callable[[], Chain]]]:
    """The share of the work that is done, and a function that completes the chain from there.

    Sets that are `given` take the place of ANFIS's.
    """
    rng = np.random.default_rng(seed)
    task = task.only(sample_rows(task.labels, TREE_ROWS, rng))
    few = task.only(sample_rows(task.labels, ANFIS_ROWS, rng))
    starting = tuple(given) or tuple(
        starting_variable(column, values, recipe.sets_per_input, recipe.start == "even")
        for column, values in zip(task.schema.columns, task.matrix.T, strict=True)
    )
    every = tuple(range(len(starting)))
    wording = Wording(starting, every, task.schema.classes, recipe.branches == "two")
    if recipe.tree_cuts == "equal":
        cuts = {i: equal_cuts(each) for i, each in enumerate(starting) if is_movable(each)}
        wording = replace(wording, cuts=cuts)
    wording = replace(wording, inputs=_inputs(recipe, few, wording, seed, rng))
    moving = () if given else tuple(i for i in wording.inputs if is_movable(starting[i]))
    complete = partial(_complete, recipe, task, seed, wording, moving)
    epochs: tuple[Epoch, ...] = ()
    if moving:
        for epoch in _epochs(recipe, few, moving, [starting[i] for i in moving]):
            epochs += (epoch,)
            yield len(epochs) / (recipe.epochs + 2), partial(complete, epochs)
    yield 1.0, partial(complete, epochs)


def _inputs(
    recipe: Recipe, task: Task, wording: Wording, seed: int, rng: np.random.Generator
) -> tuple[int, ...]:
    if recipe.inputs:
        return tuple(sorted(set(map(task.schema.position, recipe.inputs))))
    if len(wording.inputs) <= recipe.most_inputs:
        return wording.inputs
    rows = task.matrix, task.labels, task.weights

    def drawn() -> tuple[list[int], np.ndarray]:
        ranked = ranked_inputs(wording, *rows, recipe.prune_by == "risk", rng).tolist()
        return ranked, (rng.permutation(len(task.labels)) % FOLDS).astype(np.int8)

    words = recipe.sets_per_input, recipe.start, recipe.branches, recipe.tree_cuts
    ranked, folds = task.shared(("ranked inputs", words, recipe.prune_by, seed), drawn)
    if recipe.selection == "gain":
        return tuple(sorted(ranked[: recipe.most_inputs]))
    settings = _settings(recipe, task, len(task.labels))
    return max(
        candidates(ranked, recipe.most_inputs),
        key=lambda inputs: trial_accuracy(wording, inputs, *rows, settings, folds),
    )


def _epochs(
    recipe: Recipe, task: Task, moving: tuple[int, ...], variables: list[Variable]
) -> Iterator[Epoch]:
    linear = recipe.outputs == "linear"
    rules = prod(len(variable.sets) for variable in variables)
    if rules * (1 + linear * len(moving)) > MOST_COEFFICIENTS:
        raise InputError(
            f"{len(moving)} inputs with {recipe.sets_per_input} sets each would give ANFIS more "
            f"than {MOST_COEFFICIENTS:,} coefficients. Use fewer inputs or fewer sets"
            f"{', or constant outputs' if linear else ''}."
        )
    return train_anfis(
        task.matrix[:, moving],
        task.target,
        grid_of(variables),
        epochs=recipe.epochs,
        step=recipe.step,
        linear=linear,
        ridge=recipe.ridge,
        relative=recipe.step_unit == "span",
        weights=task.weights,
    )


def _best(epochs: Sequence[Epoch]) -> int:
    return int(np.argmin([epoch.error for epoch in epochs]))


def _variables(
    starting: tuple[Variable, ...], moving: tuple[int, ...], epoch: Epoch
) -> tuple[Variable, ...]:
    grid = epoch.system.grid
    corners = dict(zip(moving, grid.by_input(grid.corners), strict=True))
    return tuple(placed(old, corners[i]) if i in corners else old for i, old in enumerate(starting))


def _complete(
    recipe: Recipe,
    task: Task,
    seed: int,
    wording: Wording,
    moving: tuple[int, ...],
    epochs: tuple[Epoch, ...],
) -> Chain:
    starting = wording.variables
    if epochs:
        wording = replace(wording, variables=_variables(starting, moving, epochs[_best(epochs)]))
    if recipe.built is None:
        tree = _tree(recipe, task, seed, wording)
    else:  # a person may ask of any input
        wording = replace(wording, inputs=tuple(range(len(starting))))
        tree = replace(own_tree(recipe, task, wording).tree, schema=wording.schema)
    system = replace(
        task.blank,
        variables=wording.variables,
        rules=tuple(map(wording.rule, tree.leaves())),
        fallback=int(np.bincount(task.labels, task.weights).round(6).argmax()),
    )
    system = _weighted(system, task) if recipe.weighted else system
    mixed = recipe.mixed_rows if recipe.built is None else 0
    return Chain(system, tree, mixed, wording, starting, moving, epochs)


def _tree(recipe: Recipe, task: Task, seed: int, wording: Wording) -> Tree:
    sources = mixed_sources(task.labels, recipe.mixed_rows, np.random.default_rng(seed))
    words = {i: line[next(sources)] for i, line in wording.words(task.matrix).items()}
    rows, answers = next(sources), wording.answers(words)
    settings = _settings(recipe, task, len(rows))
    tree = grow_tree(answers, wording.schema, task.labels[rows], settings, task.weights[rows])
    return capped(tree, recipe.most_rules, settings.by_risk)


def own_tree(recipe: Recipe, task: Task, wording: Wording) -> OwnTree:
    """The tests that were built by hand, or none, on the task's rows."""
    rows = wording.answers(wording.words(task.matrix)), task.labels, task.weights
    settings = _settings(recipe, task, len(task.labels))
    return OwnTree(recipe.built or [], wording.named_schema, *rows, settings, recipe.most_rules)


def _settings(recipe: Recipe, task: Task, rows: int) -> Settings:
    """For a tree that sees that many rows, the mixed ones included."""
    least = max(recipe.smallest_leaf, recipe.leaf_share * task.weights.sum())
    by_risk = recipe.prune_by == "risk"
    return Settings(recipe.confidence, least * rows / len(task.labels), by_risk=by_risk)


def _weighted(system: FuzzySystem, task: Task) -> FuzzySystem:
    """A rule weighs 1 if it is always right, and next to nothing if no better than chance."""
    classes = len(task.schema.classes)
    firing = system.strengths(task.matrix) @ (np.eye(classes)[task.labels] * task.weights[:, None])
    own = firing[np.arange(len(firing)), [rule.conclusion for rule in system.rules]]
    precision = own / np.maximum(firing.sum(axis=1), 1e-12)
    weights = np.maximum((classes * precision - 1) / (classes - 1), _LEAST_WEIGHT).round(2).tolist()
    rules = (replace(rule, weight=each) for rule, each in zip(system.rules, weights, strict=True))
    return replace(system, rules=tuple(rules))

"""The steps of one generation of multigene GP, and of scoring one of its children."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pima_models.gp.diagram import SIGNS
from pima_models.gp.kernels.genes import CONSTANT, HALF, IF, INPUT, LEVEL, PARTS, fold
from pima_models.gp.kernels.state import GENES_SWAPPED, MUTATED, SUBTREES_SWAPPED, Population
from pima_models.gp.model import Equation
from pima_models.gp.search import Search
from pima_models.learning.replay import Replay
from pima_models.rendering.graphs import fill
from pima_models.rendering.palette import LIT, MARKED, NEUTRAL, PAPER
from pima_models.rendering.scene import Node, Scene, Step, population_scene
from pima_models.rendering.wording import counted

_HIS = "#9DC5E7"  # what comes from the second parent
_ROWS_SHOWN, _GENES_SHOWN, _MOST_NODES = 8, 6, 19
_SIDES = ((10, 50, 470, 370), (520, 50, 470, 370))


def record(replay: Replay) -> Any:
    """Evolve up to the moment, with notes on that generation. It returns what `start` gave."""
    search, equation = replay.fitted.start(replay.rows, replay.seed)
    for generation, records in search.run(replay.moment):
        if records is not None and generation == replay.moment - 1:
            notes = np.zeros((len(search.new.genes), 5), np.int64)
            search.settings = search.settings._replace(notes=notes)
        yield None
    return search, equation


def steps(replay: Replay) -> Iterator[Step | None]:
    search, equation = yield from record(replay)
    telling = _Telling(replay, search)
    children = [telling.fittest(event) for event in (SUBTREES_SWAPPED, GENES_SWAPPED, MUTATED)]
    if replay.moment > 1:
        yield telling.population(children[1] if children[0] is None else children[0])
    ways = telling.subtrees, telling.genes, telling.mutation
    for child, tell in zip(children, ways, strict=True):
        if child is not None:
            yield from tell(child)
    child = next((each for each in children if each is not None), int(search.new.fitness.argmin()))
    yield from telling.scoring(child, equation(search.record(child)))
    yield _one_row(replay.fitted.model_, replay.row)


def _one_row(model: Equation, row: np.ndarray) -> Step:
    scene, explained = Scene(), model.explain(row)
    lines = [
        (term, *(f"{number:z.5g}" for number in numbers))
        for term, *numbers in explained.steps.itertuples(index=False)
    ]
    scene.table({"Term": 570, "Coefficient": 140, "Value": 140, "Adds": 140}, lines)
    text = "The model is the fittest of all generations, simplified and in the table's own units."
    return Step("One row", f"{text} {explained.summary}", scene)


def genes_of(search: Search, population: Population, who: int) -> list[np.ndarray]:
    own = population.genes[who, : population.counts[who]]
    return [search.pool.tree(gene) for gene in own]


def subtree_at(gene: np.ndarray, start: int) -> range:
    later = np.flatnonzero(gene[start + 1 :, LEVEL] <= gene[start, LEVEL])
    return range(start, start + 1 + later[0] if len(later) else len(gene))


def _short(number: float) -> str:
    return f"{number:.4g}" if 1e-3 < abs(number) < 1e4 else f"{number:.3g}"


def _folded(gene: np.ndarray, nodes: Sequence[Node]) -> Iterator[Node]:
    """The way down to the coloured subtree, and its top. Other branches become an ellipsis."""
    focus, index = next(i for i, node in enumerate(nodes) if node.fill != PAPER), 0
    while index < len(nodes):
        node, below = nodes[index], subtree_at(gene, index)
        near = node.fill != PAPER and node.level < nodes[focus].level + 2
        opened = focus in below or near or len(below) == 1
        yield node if opened else node._replace(label="…")
        index = index + 1 if opened else below.stop


class _Telling:
    def __init__(self, replay: Replay, search: Search) -> None:
        self.replay, self.fitted, self.search = replay, replay.fitted, search
        self.terminals, self.notes = self.fitted.model_.terminals, search.settings.notes

    def fittest(self, event: int) -> int | None:
        """Of the children that it changed; if possible, one whose trees have branches to show."""
        new, old = self.search.new, self.search.old
        made = [
            child
            for child in np.flatnonzero(self.notes[:-2, 0] == event).tolist()
            if self._texts(new, child) != self._texts(old, new.parents[child, 0])
        ]

        def bare(child: int) -> bool:
            _, here, cut, _, start = self.notes[child]
            if event == MUTATED:
                return len(genes_of(self.search, old, new.parents[child, 0])[here]) < 3
            return event == SUBTREES_SWAPPED and not (cut and start)

        return min(made, key=lambda child: (bare(child), new.fitness[child]), default=None)

    def _texts(self, population: Population, who: int) -> list[str]:
        return [self._text(gene) for gene in genes_of(self.search, population, who)]

    def _text(self, gene: np.ndarray) -> str:
        def applied(kind: int, *parts: str) -> str:
            if kind == IF:
                return f"if({parts[0]} > {HALF}, {parts[1]})"
            if len(parts) == 1:
                return f"{SIGNS[kind]}({parts[0]})"
            return f"({parts[0]} {SIGNS[kind]} {parts[1]})"

        text = fold(gene, lambda i: f"x{self.terminals[i].subscript}", "{:g}".format, applied)
        return text[1:-1] if text.startswith("(") else text

    def _legend(self, scene: Scene, genes: Sequence[np.ndarray]) -> Scene:
        used = sorted({value for gene in genes for kind, value, _ in gene if kind == INPUT})
        names = (f"x{self.terminals[i].subscript} {self.terminals[i].name}" for i in used)
        scene.text("legend", 10, 445, " · ".join(names), 1050, colour=NEUTRAL)
        return scene

    def _nodes(self, gene: np.ndarray, keys: Sequence[str], fills: Sequence[str]) -> list[Node]:
        def label(kind: int, value: int) -> str:
            if kind == INPUT:
                return f"x{self.terminals[value].subscript}"
            return f"{value / PARTS:.2g}" if kind == CONSTANT else SIGNS[kind]

        lines = zip(keys, gene.tolist(), fills, strict=True)
        nodes = [Node(key, level, label(kind, value), f) for key, (kind, value, level), f in lines]
        return nodes if len(nodes) <= _MOST_NODES else list(_folded(gene, nodes))

    def _two_trees(self, titles: Sequence[str], genes: Any, keys: Any, fills: Any) -> Scene:
        scene = Scene()
        for side, box in enumerate(_SIDES):
            scene.text(f"title {side}", box[0] + 235, 18, titles[side], anchor="middle", bold=True)
            scene.tree(self._nodes(genes[side], keys[side], fills[side]), box)
        return self._legend(scene, genes)

    def population(self, child: int | None) -> Step:
        old, new = self.search.old, self.search.new
        lit = dict.fromkeys(
            old.fitness.argsort(kind="stable")[: self.search.settings.elite], MARKED
        )
        text = f"The {self.search.settings.elite} fittest, in violet, pass on unchanged."
        if child is not None:
            parents = new.parents[[child, child + 1], 0]
            lit |= dict.fromkeys(parents, LIT)
            text += (
                f" Tournaments of {self.fitted.tournament_size} pick two parents, in yellow, with "
                "{:.3f} and {:.3f}.".format(*old.fitness[parents])
            )
        title = "Fitness: RMS error plus the price of its nodes. Lower is fitter"
        scene = population_scene(old.fitness, NEUTRAL, title, ".3f", lit)
        return Step("Selection", f"Generation {self.replay.moment:,} is to be bred. {text}", scene)

    def subtrees(self, child: int) -> Iterator[Step]:
        search, (_, here, cut, there, start) = self.search, self.notes[child]
        parents, places = search.new.parents[[child, child + 1], 0], (here, there)
        before = [genes_of(search, search.old, p)[i] for p, i in zip(parents, places, strict=True)]
        after = [genes_of(search, search.new, child + side)[places[side]] for side in (0, 1)]
        spans = subtree_at(before[0], cut), subtree_at(before[1], start)
        keys = [[f"node {side} {i}" for i in range(len(before[side]))] for side in (0, 1)]
        fills = [
            [colour if i in spans[side] else PAPER for i in range(len(before[side]))]
            for side, colour in enumerate((LIT, _HIS))
        ]
        yield Step(
            "Parents",
            f"An individual is a few trees, its genes. One gene of each parent is picked at "
            f"random, and a subtree of it: {counted(len(spans[0]), 'node')} and {len(spans[1])}.",
            self._two_trees(
                [f"First parent, gene {here + 1}", f"Second parent, gene {there + 1}"],
                before,
                keys,
                fills,
            ),
        )

        def swapped(own: list[list[str]]) -> list[list[str]]:
            taken = [own[side][span.start : span.stop] for side, span in enumerate(spans)]
            return [
                own[s][: spans[s].start] + taken[1 - s] + own[s][spans[s].stop :] for s in (0, 1)
            ]

        yield Step(
            "Subtree crossover",
            "The subtrees change places, which gives two children. Their other genes are their "
            f"parents'. No tree may grow deeper than {self.fitted.max_depth}.",
            self._two_trees(["First child", "Second child"], after, swapped(keys), swapped(fills)),
        )

    def genes(self, child: int) -> Iterator[Step]:
        search, runs = self.search, self.notes[child, 1:].reshape(2, 2)
        parents, moved = search.new.parents[child], [range(*run) for run in runs]
        before = [self._texts(search.old, parent) for parent in parents]
        cards = [
            [
                (f"gene {side} {i}", text, colour if i in moved[side] else PAPER)
                for i, text in enumerate(before[side])
            ]
            for side, colour in enumerate((LIT, _HIS))
        ]

        def scene(title: str, columns: Sequence[Sequence[tuple[str, str, str]]]) -> Scene:
            drawn, pitch = Scene(), min(48, 380 / self.fitted.max_genes)
            for side, (left, top, width, _) in enumerate(_SIDES):
                name = f"{('First', 'Second')[side]} {title}"
                drawn.text(f"title {side}", left + 235, 18, name, anchor="middle", bold=True)
                for place, (key, text, colour) in enumerate(columns[side]):
                    box = left, top + place * pitch, width, pitch - 4
                    drawn.box(key, box, colour, text, stroke=NEUTRAL)
            return self._legend(
                drawn, [g for p in parents for g in genes_of(search, search.old, p)]
            )

        yield Step(
            "Parents",
            f"In {self.fitted.high_level_share:.0%} of crossovers, whole trees, the genes, are "
            f"swapped. Two points in each parent mark a run: here {counted(len(moved[0]), 'gene')} "
            f"and {len(moved[1])}.",
            scene("parent", cards),
        )
        children = []
        for side, (start, end) in enumerate(runs):
            offered = iter(
                cards[side][:start]
                + [cards[1 - side][i] for i in moved[1 - side]]
                + cards[side][end:]
            )
            own = self._texts(search.new, child + side)
            children.append([next(card for card in offered if card[1] == text) for text in own])
        yield Step(
            "High-level crossover",
            f"The runs change places. A child with more than {self.fitted.max_genes} genes loses "
            "some at random.",
            scene("child", children),
        )

    def mutation(self, child: int) -> Iterator[Step]:
        search, place = self.search, self.notes[child, 1]
        before = genes_of(search, search.old, search.new.parents[child, 0])[place]
        genes = before, genes_of(search, search.new, child)[place]
        first = next(i for i, (a, b) in enumerate(zip(*genes, strict=False)) if (a != b).any())
        fills = [[fill(i in subtree_at(gene, first)) for i in range(len(gene))] for gene in genes]
        keys = [[f"mutant {side} {i}" for i in range(len(genes[side]))] for side in (0, 1)]
        yield Step(
            "Mutation",
            f"With a chance of {self.fitted.mutation_rate:g}, a child has one parent and one gene "
            "changed: a subtree is grown anew, or an input or a constant altered. This one first "
            "differs in the yellow part.",
            self._two_trees([f"Gene {place + 1}, before", "After"], genes, keys, fills),
        )

    def scoring(self, child: int, equation: Equation) -> Iterator[Step]:
        rows, found, new = self.replay.rows, equation.record, self.search.new
        matrix, labels = rows.matrix[:_ROWS_SHOWN], rows.labels[:_ROWS_SHOWN]
        parts, weights = equation.contributions(matrix), np.array(found.weights)
        values, outputs = parts / weights[:, None], found.bias + parts.sum(axis=0)
        heads = [f"Gene {place + 1}" for place in range(min(len(weights), _GENES_SHOWN))]

        def scene(stage: int) -> Scene:
            columns = dict.fromkeys(
                ["Training", *heads, "Outcome", "y", "Miss"][: len(heads) + 2 + stage], 98
            )
            lines = [
                (
                    f"no. {i + 1}",
                    *(_short(v) for v in values[: len(heads), i]),
                    str(labels[i]),
                    f"{outputs[i]:.3f}",
                    f"{outputs[i] - labels[i]:+.3f}",
                )
                for i in range(len(labels))
            ]
            lines += [("Weight", *(_short(w) for w in weights[: len(heads)]))] if stage else []
            drawn = Scene()
            drawn.table(columns, lines, [len(labels)], (0, 50), pitch=39)
            texts = (
                f"{name}: {self._text(gene)}"
                for name, gene in zip(heads, found.genes, strict=False)
            )
            drawn.text("genes", 10, 14, " · ".join(texts), 1050, colour=NEUTRAL)
            return self._legend(drawn, found.genes)

        more = f", of which {len(heads)} are shown" if len(weights) > len(heads) else ""
        yield Step(
            "Gene values",
            f"To score a child, each of its useful genes ({len(weights)}{more}) is worked "
            f"out on all {len(rows.labels):,} training rows, with inputs scaled from 0 to 1.",
            scene(0),
        )
        yield Step(
            "Least squares",
            f"The weights are not evolved, but solved for: y = {found.bias:.4g} plus each gene "
            "times its weight is as near the 0 or 1 of the outcome as these genes allow.",
            scene(1),
        )
        price = self.fitted.size_penalty
        priced = f" At {price:g} a node, and with {found.size}, its fitness is "
        priced += f"{new.fitness[child]:.4f}."
        yield Step(
            "RMS error",
            f"The root of the mean squared miss, over all those rows, is {found.error:.4f}."
            f"{priced if price else ''} This generation's best has {new.fitness.min():.4f}.",
            scene(2),
        )

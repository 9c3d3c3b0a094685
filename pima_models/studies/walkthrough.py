"""The steps of a result's own training, and its decision boundary as that went on."""

from pkgutil import resolve_name

import numpy as np

from pima_models.core.progress import Progress
from pima_models.evaluation.metrics import Tally, metric_words, show_metric
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import one_thread
from pima_models.learning.replay import Replay
from pima_models.learning.sampling import sample_rows
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.scene import Axes, Scene, Step

_GRID, _MOST_DOTS, _MOST_FRAMES = 64, 400, 30
_PLANE = (70, 34, 490, 391)


def walkthrough(
    result: Result, position: int, moment: int = 1, progress: Progress[None] | None = None
) -> list[Step]:
    """For the first fold's model, and the row at `position`. A family yields `None` as it works."""
    fitted, rows = result.estimator, result.training_rows
    replay = Replay(fitted, rows, result.experiment.seed, result.matrix[position], moment)
    family = type(fitted).__module__.rpartition(".")[0]
    steps = []
    with one_thread():
        for step in resolve_name(f"{family}.steps:steps")(replay):
            if progress and progress(0.5, lambda: None):
                break
            steps += [step] if step else []
    return steps


def boundary_steps(result: Result) -> list[Step]:
    """For a table of two inputs: a step for each of some models of the history, and the last."""
    fitted, train = result.estimator, result.folds[0].train
    matrix, labels = result.matrix[train], result.table.labels[train]
    lows, highs = np.nanmin(matrix, axis=0), np.nanmax(matrix, axis=0)
    grid = np.stack(np.meshgrid(*np.linspace(lows, highs, _GRID).T), axis=-1).reshape(-1, 2)
    for position, column in enumerate(fitted.schema_.columns):
        if column.levels:
            grid[:, position] = grid[:, position].round()
    history = fitted.history_
    # A search changes most at its start.
    places = np.unique(np.geomspace(1, max(len(history), 1), _MOST_FRAMES).round().astype(int)) - 1
    frames = [history[place] for place in places[:-1]]
    names = [*(f"{fitted.step_name}: {step:,}" for step, _ in frames), "The trained model"]
    models, metric, steps = [*(model for _, model in frames), result.model], result.metric, []
    scores = [Tally.of(labels, model.scores(matrix)).value(metric) for model in models]
    dots = [row for row in sample_rows(labels, _MOST_DOTS) if not np.isnan(matrix[row]).any()]
    for place, (name, model) in enumerate(zip(names, models, strict=True)):
        scene = Scene(width=900)  # it shares its line with the score card
        _shade(scene, model.scores(grid).reshape(_GRID, _GRID))
        plane = Axes(scene, "plane", _PLANE, (lows[0], highs[0]), (lows[1], highs[1]))
        plane.label(*(column.title for column in fitted.schema_.columns))
        for label, colour in enumerate(CLASS_COLOURS):
            own = (plane.at(*matrix[row]) for row in dots if labels[row] == label)
            scene.dots(f"rows {label}", own, colour)
            scene.dot(f"key {label}", (640, 40 + 30 * label), 7, colour)
            scene.text(f"class {label}", 656, 40 + 30 * label, result.table.classes[label], 240)
        climb = Axes(scene, "climb", (640, 160, 250, 265), (0, len(scores) - 1), (min(scores), 1))
        climb.label("Steps", f"Training {metric_words(metric)}", ".0%", x_ends=False)
        climb.curve(
            "so far", range(place + 1), scores[: place + 1], result.experiment.entry.colour, 3
        )
        scene.dot("now", climb.at(place, scores[place]), 6, result.experiment.entry.colour)
        text = (
            f"The decision boundary parts the two shades. On the training rows, shown as dots, "
            f"this model has {show_metric(metric, scores[place])} {metric_words(metric)}."
        )
        steps.append(Step(name, text, scene))
    return steps


def _shade(scene: Scene, scores: np.ndarray) -> None:
    """Each class's side, and darker where its score is sure."""
    left, top, width, height = _PLANE
    wide, high = width / _GRID, height / _GRID
    for label, colour in enumerate(CLASS_COLOURS):
        for sure in (0.5, 0.75):
            inside = scores > sure if label else scores <= 1 - sure
            lines, edges = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
            runs = (
                f"M{left + start * wide:.1f} {top + height - line * high:.1f}"
                f"H{left + end * wide:.1f}v{-high:.1f}H{left + start * wide:.1f}z"
                for line, start, end in zip(lines[::2], edges[::2], edges[1::2], strict=True)
            )
            scene.path(f"side {label} {sure}", "".join(runs), width=0, fill=f"{colour}40")

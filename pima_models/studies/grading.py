"""Marking a lab: every handed-in run is trained on one table, and scored on a held-back one."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pima_models.core.clock import CLOCK
from pima_models.core.errors import InputError
from pima_models.core.model import ReadableModel
from pima_models.core.progress import Progress
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import METRIC, METRICS, Metrics, metric_words, show_metric
from pima_models.evaluation.parallel import HERE, Failure, Workers, relayed, run_each
from pima_models.evaluation.runner import run_against
from pima_models.evaluation.saving import SavedRun, load_runs
from pima_models.keeping.file import read_file
from pima_models.learning.aim import Aim
from pima_models.rendering.document import diagram_figure, html_document
from pima_models.rendering.escaping import printable
from pima_models.rendering.wording import counted, quoted, shorten
from pima_models.tables.table import Table

_MOST_FILES, _MOST_BYTES = 2000, 2_000_000
_LONGEST_DRAWN, _LONGEST_TEXT, _MOST_LINES = 30_000, 6000, 60
_DOUBT = 3  # an estimate may be this many times too high
_NAMING = ("Rank", "File", "Run", "Model")
_SHOWN = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "auc")


class Entry(NamedTuple):
    """One run of one file, or a file that holds none."""

    file: str
    number: int | None
    experiment: Experiment | None
    note: str = ""


class Mark(NamedTuple):
    test: Metrics
    train: Metrics
    size: float
    drawing: str  # HTML


@dataclass(frozen=True)
class Grades:
    entries: list[Entry]
    outcomes: Mapping[Experiment, Mark | Failure]
    train: Table
    test: Table
    metric: str

    @property
    def ranked(self) -> list[tuple[Entry, Mark | Failure]]:
        """The best first, and those without a score last."""
        lines = [(entry, self._outcome(entry)) for entry in self.entries]
        return sorted(lines, key=lambda line: -self._score(line[1]))

    def _outcome(self, entry: Entry) -> Mark | Failure:
        if entry.experiment is None:
            return Failure("")  # its note says why
        return self.outcomes.get(entry.experiment, Failure("It had not finished."))

    def _score(self, outcome: Mark | Failure) -> float:
        if isinstance(outcome, Failure):
            return -1
        return round(outcome.test.value(self.metric) or 0, 9)

    def table(self) -> pd.DataFrame:
        """A line for each entry. Equal scores share a rank."""
        ranked, lines = self.ranked, []
        scores = [self._score(outcome) for _, outcome in ranked]
        for (file, number, experiment, note), outcome in ranked:
            line: dict[str, Any] = {
                "File": file,
                "Run": number,
                "Model": experiment and experiment.title,
            }
            if isinstance(outcome, Failure):
                lines.append(line | {"Note": f"{note} {outcome.reason}".strip()})
                continue
            _, low, high = getattr(outcome.test, self.metric)
            lines.append(
                line
                | {"Rank": scores.index(self._score(outcome)) + 1, "Low": low, "High": high}
                | {"Training": outcome.train.value(self.metric), "Size": outcome.size}
                | {"Size unit": experiment and experiment.entry.size_unit, "Note": note}
                | {METRICS[name][0]: outcome.test.value(name) for name in (self.metric, *_SHOWN)}
            )
        scored = [METRICS[self.metric][0], "Low", "High", "Training"]
        others = [METRICS[name][0] for name in _SHOWN if name != self.metric]
        columns = [*_NAMING, *scored, *others, "Size", "Size unit", "Note"]
        whole = dict.fromkeys(["Rank", "Run", "Size"], "Int64")
        return pd.DataFrame(lines, columns=columns).astype(whole)

    @property
    def provenance(self) -> str:
        majority = np.mean(self.test.labels == (self.train.labels.mean() > 0.5))
        return (
            f"Trained on {self.train.title}, and ranked by {metric_words(self.metric)} on the "
            f"{counted(len(self.test.labels), 'row')} of {self.test.title}. The positive class is "
            f"“{self.train.classes[1]}”, and always answering the majority has {majority:.1%} "
            "accuracy. Entries whose 95% intervals overlap widely may differ by chance alone."
        )

    def shown(self) -> pd.DataFrame:
        """The leaderboard as text."""
        table, label = self.table(), METRICS[self.metric][0]
        scores = [label, "Low", "High", "Training"]
        table[scores] = table[scores].map(partial(show_metric, self.metric), na_action="ignore")
        table["95% interval"] = (table["Low"].astype("str") + " to ") + table["High"].astype("str")
        table["Size"] = table["Size"].astype("str") + " " + table["Size unit"].astype("str")
        columns = [*_NAMING, label, "95% interval", "Training", "Size", "Note"]
        return table[columns].astype(object).fillna("")

    def html(self) -> str:
        parts = [
            f"<h1>Leaderboard</h1><p>{escape(self.provenance)}</p>",
            self.shown().to_html(border=0, index=False),
        ]
        for (file, number, experiment, _), mark in self.ranked:
            if experiment and isinstance(mark, Mark):
                scores = ", ".join(
                    f"{metric_words(name)} {mark.test.show(name)}" for name in _SHOWN
                )
                parts.append(f"<h2>{escape(file)}, run {number}</h2>")
                parts.append(f"<p>{escape(experiment.title)}: {scores}.</p>{mark.drawing}")
        return html_document("Pima Lab leaderboard", "".join(parts), "body {max-width: 72rem}")


def grade(
    folder: Path,
    train: Table,
    test: Table,
    progress: Progress[Grades] | None = None,
    *,
    metric: str | None = None,
    seconds: float = 10.0,
    skipped: Collection[Path] = (),
    workers: Workers = HERE,
) -> Grades:
    """Every file under `folder`. One that is broken, or trains for over `seconds`, gets a note."""
    if not 0 < test.labels.sum() < len(test.labels):
        raise InputError(f"{quoted(test.title)} must have rows of both classes.")
    rare = Aim("auto").settled(np.bincount(train.labels)).kind == "balanced"
    metric = METRIC.check(metric or ("balanced_accuracy" if rare else "accuracy"))
    entries = [entry for path in _files(folder, skipped) for entry in _entries(path, folder, train)]
    experiments = list(dict.fromkeys(filter(None, (entry.experiment for entry in entries))))

    def graded(outcomes: Mapping[int, Mark | Failure]) -> Grades:
        found = {experiments[place]: outcome for place, outcome in outcomes.items()}
        return Grades(entries, found, train, test, metric)

    costs = [min(experiment.estimate_seconds(), seconds) for experiment in experiments]
    runner = partial(_mark, test, seconds)
    return graded(run_each(experiments, costs, runner, relayed(progress, graded), workers))


def _files(folder: Path, skipped: Collection[Path]) -> list[Path]:
    """Those in its folders too, since a course's site may give each student one."""
    left_out = {path.resolve() for path in skipped}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.resolve() not in left_out
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not 0 < len(paths) <= _MOST_FILES:
        raise InputError(f"{quoted(folder, 200)} must hold 1 to {_MOST_FILES:,} files.")
    return paths


def _entries(path: Path, folder: Path, table: Table) -> Iterator[Entry]:
    file = printable(path.relative_to(folder).as_posix())
    try:
        if len(content := read_file(path, _MOST_BYTES)) > _MOST_BYTES:
            raise InputError(f"It is over {_MOST_BYTES:,} bytes long.")
        if not (runs := load_runs(content)):
            raise InputError("It holds no run.")
    except InputError as error:
        yield Entry(file, None, None, str(error))
        return
    for number, run in enumerate(runs, 1):
        yield Entry(file, number, *_on_table(run, table))


def _on_table(run: SavedRun, table: Table) -> tuple[Experiment, str]:
    """A student's choice of inputs is followed, but not their reading of the outcome."""
    chosen = run.read.get("inputs")
    if isinstance(chosen, list) and (kept := [name for name in table.frame if name in chosen]):
        table = replace(table, frame=table.frame[kept])
    design: dict[str, Any] = {name: run.design.get(name) for name in ("missing", "seed")}
    note = f"It was made on other rows, or another reading: {quoted(run.table_title)}."
    experiment = Experiment(table, run.method, run.preset, run.parameters, **design)
    return experiment, "" if run.fits(table) else note


def _mark(test: Table, seconds: float, experiment: Experiment, progress: Any = None) -> Mark:
    endless = InputError(f"It takes over the limit of {seconds:g} seconds to train.")
    if experiment.estimate_seconds() > _DOUBT * seconds:
        raise endless
    deadline = CLOCK.now() + seconds  # the clock stands still while a kernel compiles
    result = run_against(experiment, test, lambda done, _: done < 1 and CLOCK.now() > deadline)
    if result.stopped:
        raise endless
    return Mark(result.test, result.train, result.size, _drawing(result.model))


def _drawing(model: ReadableModel) -> str:
    text = f"<pre>{escape(shorten(model.describe(), _LONGEST_TEXT))}</pre>"
    if (source := model.diagram()) and len(source) < _LONGEST_DRAWN:
        return f"{diagram_figure(source)}<details><summary>As text</summary>{text}</details>"
    if source or (table := model.table()).size <= 1:
        return text
    lines = table.to_html(border=0, index=False, max_rows=_MOST_LINES, float_format="{:.4g}".format)
    return f"{lines}<p>{escape(shorten(model.decision, _LONGEST_TEXT))}</p>"

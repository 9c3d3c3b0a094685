"""Each `tuned` preset on the standard folds, beside logistic regression."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.timing import Line
from pima_models import METHODS, Experiment, load_table, run
from pima_models.tables.catalogue import BUNDLED

_NAMES = [*(name for name, method in METHODS.items() if method.page), "logistic", "majority"]


def accuracy_lines(files: tuple[str, ...]) -> Iterator[Line]:
    """The metric of the default aim in percent, and the mean size. The original has more."""
    original = filter(None, [os.environ.get("PIMA_ORIGINAL")])
    tables = [load_table(source) for source in (*original, *BUNDLED, *files)]
    for name in _NAMES:
        line = {"Method": name}
        for table in tables:
            repeats = 1 if len(table.labels) > 10_000 else 3
            result = run(Experiment(table, name, protocol="cv", repeats=repeats))
            title = "Original" if table.origin == "original" else Path(table.name).stem
            title += "" if result.metric == "accuracy" else ", balanced"
            line[title] = f"{100 * result.score():.1f} ({result.size:.1f})"
            if table.origin == "original":
                line["Its AUC"] = f"{result.test.auc.value:.3f}"
                published = run(replace(result.experiment, preset="paper"))
                line["Its paper preset"] = f"{100 * published.test.accuracy.value:.1f}"
        yield line

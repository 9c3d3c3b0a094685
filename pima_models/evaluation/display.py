"""A result's scores as tables and sentences, the same on pages, in reports and in a terminal."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pima_models.evaluation.metrics import METRICS, Confusion, Estimate, metric_words, show_metric
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import counted, sentences
from pima_models.tables.table import Table


def show_interval(name: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return "undefined"
    return f"{show_metric(name, estimate.low)} to {show_metric(name, estimate.high)}"


def show_size(result: Result) -> str:
    unit = result.experiment.entry.size_unit
    return counted(result.size, "leaf" if unit == "leaves" else unit.removesuffix("s"))


def show_seconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def metrics_table(result: Result) -> pd.DataFrame:
    lines = {}
    for name, (label, _) in METRICS.items():
        lines[label] = {
            "Test": result.test.show(name),
            "95% interval": show_interval(name, getattr(result.test, name)),
            "Training": result.train.show(name),
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def confusion_table(confusion: Confusion, classes: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(
        [[confusion.tp, confusion.fn], [confusion.fp, confusion.tn]],
        index=[f"Really {name}" for name in reversed(classes)],
        columns=[f"Says {name}" for name in reversed(classes)],
    )


def show_score(result: Result, metric: str | None = None) -> str:
    """Such as “73.1% balanced accuracy”."""
    name = result.defined(metric or result.metric)
    return f"{result.test.show(name)} {metric_words(name)}"


def blind_sentence(metric: str, score: float | None) -> str:
    if score is None:
        return ""
    return f"Always answering the majority scores {show_metric(metric, score)}."


def lone_sentence(result: Result, name: str = "It") -> str:
    verdict = result.lone_verdict
    return f"{name} gives every held-out row the same verdict, “{verdict}”." if verdict else ""


def provenance(result: Result) -> str:
    """What the scores were measured on, and which model is the one shown."""
    return sentences(
        f"Measured on {result.measured_on}; the positive class is “{result.table.classes[1]}”.",
        result.aim_sentence,
        lone_sentence(result),
        f"Always answering the majority has {result.majority:.1%} accuracy.",
        f"Size: {show_size(result)}. Training took {show_seconds(result.seconds)}.",
        len(result.folds) > 1
        and "Accuracy, AUC and size are means, the matrix is a sum, and the model shown is the "
        f"first of the {len(result.folds)} that were trained.",
        *result.caveats,
    )


def rows_table(table: Table, positions: np.ndarray, **more: object) -> pd.DataFrame:
    """Some rows as users read them: the file's number and id, their class, `more`, the inputs."""
    rows = table.frame.take(positions)
    ids = table.ids.drop(columns=rows.columns, errors="ignore").reindex(rows.index)
    ours = {"Row": rows.index + 1, "Really": np.take(table.classes, table.labels[positions])} | more
    # The user's columns keep their names; ours give way.
    names = {
        name: f"{name} (Pima Lab)" for name in ours if name in rows.columns or name in ids.columns
    }
    first = pd.DataFrame(ours).rename(columns=names)
    parts = first.iloc[:, :1], ids, first.iloc[:, 1:], rows
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def predictions_table(result: Result) -> pd.DataFrame:
    found = result.predictions
    return rows_table(
        result.table,
        found["position"].to_numpy(),
        Verdict=np.take(result.table.classes, found["verdict"]),
        Score=found["score"].to_numpy(),
        Risk=found["risk"].to_numpy(),
        Fold=found["fold"].to_numpy(),
    )

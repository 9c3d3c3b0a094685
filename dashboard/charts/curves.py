"""ROC and learning curves."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_curve

from dashboard.charts import plots
from dashboard.text import plot_text
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import NEUTRAL


def roc_figure(results: Sequence[Result], names: Sequence[str] = ()) -> plots.Chart:
    chance = {"color": NEUTRAL, "dash": "dot", "width": 1}
    traces = [plots.scatter(x=[0, 1], y=[0, 1], mode="lines", name="Chance", line=chance)]
    for result, name in zip(results, names or [r.experiment.title for r in results], strict=True):
        found = result.predictions
        if found["label"].nunique() == 2:
            alarms, hits, _ = roc_curve(found["label"], found["score"])
            kept = np.unique(np.linspace(0, len(hits) - 1, 400).astype(int))
            line = {"color": result.experiment.entry.colour, "width": 3}
            traces.append(
                plots.scatter(
                    x=alarms[kept], y=hits[kept], mode="lines", name=plot_text(name), line=line
                )
            )
    percent = {"tickformat": "~%", "range": [-0.01, 1.01]}
    return plots.figure(
        traces, "False positive rate (1 − specificity)", "Sensitivity", xaxis=percent, yaxis=percent
    )


def curve_figure(result: Result, height: int = 320, marked_step: int | None = None) -> plots.Chart:
    curve, measure = result.curve, result.curve_name
    lines = {
        "train": ("Training rows", {"color": NEUTRAL, "dash": "dash"}),
        "test": ("Held-out rows", {"color": result.experiment.entry.colour, "width": 3}),
    }
    mode = "lines" if len(curve) > 1 else "markers"
    traces = [
        plots.scatter(x=curve["step"], y=curve[side], mode=mode, name=name, line=line)
        for side, (name, line) in lines.items()
    ]
    mark = {"type": "line", "x0": marked_step, "x1": marked_step, "y0": 0, "y1": 1, "yref": "paper"}
    return plots.figure(
        traces,
        result.estimator.step_name,
        measure,
        height,
        yaxis=None if result.model.error_name else {"tickformat": ".1%"},
        shapes=[] if marked_step is None else [mark | {"line": {"color": NEUTRAL, "width": 1}}],
    )

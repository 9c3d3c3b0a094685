"""Vickers and Elkin's decision curve (2006): does acting on the risks do more good than harm?"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pima_models.evaluation.clustered import clustered_mean
from pima_models.evaluation.result import Result

THRESHOLDS = np.array([*range(1, 20), *range(20, 100, 5)]) / 100  # closer where screening works
MEANING = (
    "Rows whose risk reaches the threshold are treated. Net benefit is the cases found per row, "
    "less the false alarms weighed by the threshold's odds: at 20%, four alarms cancel one case."
)


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    points: pd.DataFrame  # `threshold`, `net_benefit`, its `low` and `high`, and `treat_all`

    @property
    def useful(self) -> tuple[float, float] | None:
        """The widest run of thresholds at which it beats treating all and treating none."""
        points = self.points
        ahead = points["net_benefit"] > points["treat_all"].clip(lower=0) + 1e-12
        pairs = zip(ahead, points["threshold"], strict=True)
        runs = [list(run) for leads, run in groupby(pairs, key=lambda pair: pair[0]) if leads]
        spans = [(run[0][1], run[-1][1]) for run in runs]
        return max(spans, key=lambda span: span[1] - span[0], default=None)

    @property
    def span(self) -> str:
        ends = dict.fromkeys(f"{end:.0%}" for end in self.useful or ())
        return " to ".join(ends) or "none"

    @property
    def finding(self) -> str:
        where = f"at thresholds of {self.span}" if self.useful else "at no threshold"
        return f"On these rows it beats both treating all and treating none {where}."

    def summary(self) -> dict[str, Any]:
        """Plain JSON data. Treating none has a net benefit of 0."""
        return self.points.replace(np.nan, None).to_dict("list") | {"useful": self.useful}


def decision_curve(result: Result) -> DecisionCurve:
    """Of the held-out risks, pooled over the folds."""
    labels, risks = (result.predictions[name].to_numpy(float) for name in ("label", "risk"))
    lines = []
    for threshold in THRESHOLDS:
        worth = labels - (1 - labels) * threshold / (1 - threshold)  # of treating each row
        gained = worth * (risks >= threshold)
        benefit = clustered_mean(gained, result.tested_groups) or (gained.mean(), np.nan, np.nan)
        lines.append((threshold, *benefit, worth.mean()))
    names = ["threshold", "net_benefit", "low", "high", "treat_all"]
    return DecisionCurve(pd.DataFrame(lines, columns=names))

"""Every figure that the five papers publish, and how each is checked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import stdev
from typing import Any

from pima_models.evaluation.result import Result
from pima_models.glycemic import published as glycemic
from pima_models.gp.entry import SECOND_RUN
from pima_models.nand.kernels.bait_ball import ORIENTATION
from pima_models.studies.papers.findings import GP, NAND, NEURO, SOFT, WBBN


def _metric(name: str, result: Result) -> float:
    return getattr(result.test, name).value


def _sd_over_splits(result: Result) -> float:
    return stdev(result.fold_scores().tolist())


def _ergodicity(result: Result) -> float:
    return float(result.estimator.details_.ergodicity(ORIENTATION).values.mean())


accuracy = partial(_metric, "accuracy")


@dataclass(frozen=True)
class Claim:
    paper: str
    text: str
    published: float | None
    method: str | None = None  # run with its `paper` preset, under its paper's protocol
    table: str | None = None  # a bundled one; `None` is the original Pima
    parameters: dict[str, Any] = field(default_factory=dict)
    design: dict[str, Any] = field(default_factory=dict)
    measure: Callable[[Result], float] = accuracy
    of_rows: bool = True  # whether the measure means something on held-out rows too
    percent: bool = True
    obstacle: str = ""
    remark: str = ""


_complete = partial(Claim, NAND, method="nand-ebbm", design={"missing": "drop"})
_QUOTED = {
    "svc": ("SVC", 0.7468),
    "logistic": ("Logistic regression", 0.7338),
    "xgboost": ("XGBoost", 0.7273),
    "random-forest": ("Random forest", 0.7143),
    "naive-bayes": ("Naive Bayes", 0.7143),
    "knn": ("kNN", 0.7078),
    "decision-tree": ("Decision tree", 0.7013),
    "sgd": ("SGD", 0.513),
}
QUOTED_REMARK = "The paper quotes it from a third party, whose settings it does not give."
_ON_ALL_ROWS = "It appears to include the training rows, as the arithmetic below shows."
_LOST = "The values of the paper's Tables V and VI are lost from our copy, and we invent none."
_PRIVATE = "The 77 patients and most of the rules are not published."

CLAIMS = (
    Claim(NAND, "EBBM accuracy, 60/40 split", 0.7604, "nand-ebbm", remark=_ON_ALL_ROWS),
    Claim(NAND, "GA accuracy, 60/40 split", 0.7591, "nand-ga", remark=_ON_ALL_ROWS),
    _complete("EBBM accuracy, complete rows", 0.801, remark=_ON_ALL_ROWS),
    _complete("EBBM sensitivity, complete rows", 0.6, measure=partial(_metric, "sensitivity")),
    _complete("EBBM specificity, complete rows", 0.9008, measure=partial(_metric, "specificity")),
    Claim(
        NAND,
        "Ergodicity of orientation",
        0.98,
        "nand-ebbm",
        measure=_ergodicity,
        of_rows=False,
        percent=False,
        remark="The paper does not say whom it compares: we set each individual's whole life "
        "against the last generation.",
    ),
    *(
        Claim(NAND, f"{title} accuracy, 80/20 split", figure, name, remark=QUOTED_REMARK)
        for name, (title, figure) in _QUOTED.items()
    ),
    Claim(GP, "Accuracy on rows 501 to 600, all inputs", None, "gp", obstacle=_LOST),
    Claim(
        GP,
        "Accuracy on rows 501 to 600, three inputs",
        None,
        "gp",
        parameters=SECOND_RUN,
        obstacle=_LOST,
    ),
    Claim(SOFT, "Mean classifier: about 50%", 0.5, "softset-mean"),
    Claim(
        SOFT,
        "Percentage classifier: a little over 50%",
        0.52,
        "softset-percent",
        remark="We read “a little over 50%” as 52%.",
    ),
    Claim(SOFT, "Fuzzy classifier accuracy", 0.6343, "fuzzy"),
    Claim(
        SOFT,
        "Fuzzy classifier, standard deviation",
        0.0419,
        "fuzzy",
        measure=_sd_over_splits,
        of_rows=False,
    ),
    Claim(
        SOFT,
        "The percentage classifier is the slowest",
        None,
        obstacle="It is a property of the authors' program. The Soft sets page times ours.",
    ),
    Claim(WBBN, "Pima accuracy, thresholds 40% and 80%", 0.958, "wbbn"),
    Claim(
        WBBN,
        "Heart disease accuracy, 70/30 split",
        0.927,
        "wbbn",
        "heart",
        parameters={"min_support": 0.26, "min_confidence": 0.6},
        design={"test_share": 0.3},
        remark="The paper names neither its bins nor its thresholds here. Of its four pairs we "
        "take 26% and 60%, which fits the training rows best.",
    ),
    Claim(
        WBBN,
        "Breast cancer accuracy, thresholds 36% and 70%",
        0.9718,
        "wbbn",
        "breast-cancer",
        parameters={"min_support": 0.36, "min_confidence": 0.7},
        design={"test_share": 0.3},
        remark="The thresholds and the 70/30 split come from the authors' paper of 2022.",
    ),
    *(
        Claim(
            NEURO,
            f"{glycemic.KINDS[kind]} system, {glycemic.GROUPS[group].lower()} group",
            figure,
            obstacle=f"{_PRIVATE} A score on our simulated cohort would be no reproduction.",
        )
        for (kind, group), figure in glycemic.ACCURACIES.items()
    ),
    Claim(
        NEURO,
        "Tables 7 and 8: 10,000 simulated patients",
        None,
        obstacle=f"{_PRIVATE} The Glycemic study page sets our counterparts beside them.",
    ),
)

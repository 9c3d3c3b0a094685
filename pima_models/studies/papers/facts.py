"""What arithmetic and the original rows say about the published figures."""

import hashlib
from collections.abc import Iterator
from statistics import fmean, stdev

import numpy as np
import pandas as pd

from pima_models.core.pima import ALIASES, pima_name
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import Confusion
from pima_models.evaluation.result import Result
from pima_models.glycemic import published as glycemic
from pima_models.glycemic.treatment import CrossTable
from pima_models.methods import make_model
from pima_models.nand.kernels.bait_ball import ATTRACTION, ORIENTATION
from pima_models.studies.demonstrations import leak_experiments, luck_experiment
from pima_models.studies.papers import claims, findings
from pima_models.studies.papers.trials import Trials
from pima_models.tables.catalogue import load_table
from pima_models.tables.table import Table
from pima_models.wbbn.bins import LUCS_KDD_CUTS
from pima_models.wbbn.entry import PAPER_THRESHOLDS

_NAND_MATRIX = Confusion(tn=236, fp=26, fn=52, tp=78)
_USUAL_ORDER = "47f027f9cd0b"  # a hash of the outcomes, in the order of most copies


def exact_count(share: float, rows: int, digits: int) -> int | None:
    """The count of `rows` that gives `share` when rounded to `digits` decimals of a percent."""
    count = round(share * rows)
    return count if round(count / rows, digits + 2) == round(share, digits + 2) else None


def _counts(share: float, digits: int, *sizes: int) -> str:
    counts = {rows: exact_count(share, rows, digits) for rows in sizes}
    parts = (f"no count of {n}" if k is None else f"{k} of {n}" for n, k in counts.items())
    return f"{share:.{digits}%} is {', '.join(parts)}"


def _mean_accuracy(results: list[Result]) -> float:
    return fmean(result.test.accuracy.value for result in results)


def _columns(table: Table) -> pd.DataFrame:
    return table.frame.rename(columns=pima_name)[list(ALIASES)]


def nand_facts(trials: Trials) -> Iterator[str]:
    rows, complete = len(trials.original.labels), trials.original.prepared("drop")
    sizes = rows, int(0.4 * rows), int(0.4 * rows) + 1
    yield (
        f"A 40% test set has {sizes[1]} or {sizes[2]} rows. {_counts(0.7604, 2, *sizes)}; "
        f"{_counts(0.7591, 2, *sizes)}. The matrix behind 80.1% sums to {sum(_NAND_MATRIX)}, and "
        f"there are {len(complete.labels)} complete rows. So these figures appear to include the "
        "training rows."
    )
    for name, title in (("nand-ebbm", "EBBM"), ("nand-ga", "GA")):
        results = trials.as_published(name)
        on_all = fmean(r.model.measure(r.matrix, r.table.labels) for r in results)
        yield (
            f"Our {title} scores {on_all:.1%} on all rows, and {_mean_accuracy(results):.1%} on "
            "the held-out 40%."
        )
    quoted = [c.published for c in claims.CLAIMS if c.remark == claims.QUOTED_REMARK]
    fifth = round(rows / 5)
    exact = sum(exact_count(share or 0, fifth, 2) is not None for share in quoted)
    yield (
        f"{exact} of the {len(quoted)} quoted baselines are exact counts of {fifth} rows, which "
        "is an 80/20 split."
    )
    first, second = (Confusion.of(complete.labels, v) for v in _rule_2(_columns(complete)))
    yield (
        "Rule (2) is printed with unbalanced brackets. Two ways to close them score "
        f"{first.accuracy:.1%} and {second.accuracy:.1%} on all complete rows. The second gives "
        f"{_cells(second)}, beside the paper's {_cells(_NAND_MATRIX)}."
    )
    swarms = [result.estimator.details_ for result in trials.as_published("nand-ebbm")]
    lives = np.sum([swarm.time_in for swarm in swarms], axis=(0, 1))
    yield (
        "The paper says that most individuals orient. Under our reading of its zones they spend "
        f"{lives[ORIENTATION] / lives.sum():.0%} of their time orienting, and "
        f"{lives[ATTRACTION] / lives.sum():.0%} being attracted."
    )


def _cells(matrix: Confusion) -> str:
    return ", ".join(
        f"{name.upper()} {count}" for name, count in reversed(matrix._asdict().items())
    )


def _rule_2(rows: pd.DataFrame) -> Iterator[np.ndarray]:
    """Its verdicts, with the age test inside the last insulin gate and then beside it."""

    def nand(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return ~(one & other)

    births, glucose, pressure, skin, insulin, _, pedigree, age = rows.to_numpy().T
    middling_skin, low_insulin = (skin > 25) & (skin <= 43), insulin <= 291
    folds = nand(skin <= 25, nand(middling_skin, nand(skin > 43, pressure > 80)))
    deepest = nand(
        nand(nand(nand(insulin > 568, skin <= 25), middling_skin), low_insulin), pedigree <= 0.776
    )
    for last in (
        ~nand(low_insulin, nand(deepest, age <= 41)),
        nand(nand(low_insulin, deepest), age <= 41),
    ):
        middling = nand((glucose > 103) & (glucose <= 150), nand(pressure > 80, folds & last))
        yield nand(
            nand(births > 10, (pressure > 52) & (pressure <= 80)), nand(glucose > 103, middling)
        )


def gp_facts(trials: Trials) -> Iterator[str]:
    results = trials.as_published("gp")
    held_out = trials.held_out(results[0].experiment).test.accuracy.value
    logistic = trials.run(Experiment(trials.original, "logistic", protocol="cv")).test.accuracy
    order = hashlib.sha256(trials.original.labels.astype(np.int8).tobytes()).hexdigest()
    yield (
        f"The paper's GP scores {_mean_accuracy(results):.1%} on rows 501 to 600, where the "
        f"majority scores {results[0].majority:.1%}, and {held_out:.1%} in cross-validation over "
        f"all rows, where logistic regression scores {logistic.value:.1%}. A gap between the "
        "first figure and the others shows how easy those hundred rows are."
    )
    if not order.startswith(_USUAL_ORDER):
        yield "This copy's rows are not in the usual order, so its rows 501 to 600 are others."


def soft_facts(trials: Trials) -> Iterator[str]:
    complete = trials.original.prepared("drop")
    frame, labels = complete.frame, complete.labels
    for name, title in (("softset-mean", "mean"), ("softset-percent", "percentage")):
        scores = np.concatenate([r.fold_scores() for r in trials.as_published(name)]).tolist()
        yield (
            f"The {title} classifier averages {fmean(scores):.1%}, with a standard deviation of "
            f"{100 * stdev(scores):.0f} points from split to split."
        )

    def verdicts(name: str, rows: pd.DataFrame = frame, **changes: object) -> np.ndarray:
        return make_model(name, "paper", **changes).fit(rows, labels).predict(rows)

    def right(**changes: object) -> int:
        return int((verdicts("fuzzy", **changes) == labels).sum())

    ties = (verdicts("fuzzy") != verdicts("fuzzy", tie="negative")).sum()
    negative = right(tie="negative")
    yield (
        f"The fuzzy classifier gets {right()} of the {len(labels)} complete rows right, and {ties} "
        f"of the {len(labels)} are ties. With “at least 5 high” it gets {right(at_least=5)}, "
        f"with “at least 6” {right(at_least=6)}, and with ties sent to negative {negative} "
        f"({negative / len(labels):.1%}). Always answering negative scores {1 - labels.mean():.1%}."
    )
    scalings = (
        (frame - frame.min()) / (frame.max() - frame.min()),
        (frame - frame.mean()) / frame.std(),
    )
    changed = sum(
        (verdicts(name, scaled) != verdicts(name)).sum()
        for name in ("softset-mean", "softset-percent")
        for scaled in scalings
    )
    yield f"Min-max or z-score scaling changes {changed} verdicts of the two soft sets."


def wbbn_facts(trials: Trials) -> Iterator[str]:
    table = trials.original.prepared("zeros")
    rows, values = len(table.labels), _columns(table)
    bins = [np.searchsorted(cuts, values[name]) for name, cuts in LUCS_KDD_CUTS.items()]
    patterns = pd.crosstab(bins, table.labels)
    most = int(patterns.max(axis=1).sum())
    yield (
        f"LUCS-KDD's bins leave {len(patterns)} distinct patterns, so even a classifier that "
        f"memorised every row would get {most} of {rows} right ({most / rows:.1%}). The paper does "
        "not name its file, and may have used other bins."
    )
    yield f"The paper tests on 154 rows, and {_counts(0.958, 1, 154)}."
    results = trials.as_published("wbbn")
    found = sum(any(rule.label for rule in result.model.rules) for result in results)
    yield (
        f"Positives are {table.labels.mean():.1%} of the rows, so unless weights lift them no rule "
        f"for diabetes reaches 40% support. One did in {found} of our {len(results)} runs."
    )
    pairs = []
    for support, confidence in PAPER_THRESHOLDS:
        pair = {"min_support": support, "min_confidence": confidence}
        runs = trials.as_published("wbbn", load_table("heart"), parameters=pair, test_share=0.3)
        trained = fmean(result.train.accuracy.value for result in runs)
        pairs.append(
            f"{_mean_accuracy(runs):.1%} ({trained:.1%}) at {support:.0%}/{confidence:.0%}"
        )
    yield f"On heart disease, held-out (and training) accuracy is {', '.join(pairs)}."


def neuro_facts(trials: Trials) -> Iterator[str]:
    mended = CrossTable(glycemic.TABLE_8)
    misfit = np.abs(mended.by_group - glycemic.TABLE_7).max()
    yield (
        f"Table 8 as printed sums to {glycemic.TABLE_8_AS_PRINTED.sum():.3f}. With its Stable row "
        "read as .0233 .0320 .0609 0, and its Decrease row ending in .0080, its totals differ from "
        f"Table 7 by at most {misfit:.4f}."
    )
    yield (
        f"Its cells below the diagonal then sum to {mended.choices.intervention:.0%}, where the "
        f"text says {glycemic.STATED_FOR_INTERVENTION:.0%}."
    )
    drift = max(map(glycemic.drift_from_even_grid, glycemic.GROUPS))
    yield (
        f"No breakpoint of the trained sets in Tables 2 and 3 lies more than {drift:.1%} of its "
        "input's range from the even grid that training starts with."
    )


def classroom_facts(trials: Trials) -> Iterator[str]:
    honest, leaked = (trials.run(e).test.accuracy.value for e in leak_experiments(trials.original))
    yield (
        f"On the original, filling gaps with per-class medians before splitting takes a random "
        f"forest from {honest:.1%} to {leaked:.1%}."
    )
    scores = trials.run(luck_experiment(trials.original)).fold_scores()
    yield (
        f"On the original, one logistic regression scores from {min(scores):.1%} to "
        f"{max(scores):.1%} over {len(scores):,} random 80/20 splits."
    )


FACTS = {
    findings.NAND: nand_facts,
    findings.GP: gp_facts,
    findings.SOFT: soft_facts,
    findings.WBBN: wbbn_facts,
    findings.NEURO: neuro_facts,
    findings.CLASSROOM: classroom_facts,
}

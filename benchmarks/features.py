"""Keeping a model and checking a result, through the library."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.tables import file_of
from benchmarks.timing import Line, seconds, show_time
from pima_models import Experiment, load_table, run
from pima_models.evaluation.axes import Axis
from pima_models.evaluation.benefit import decision_curve
from pima_models.evaluation.calibration import calibration
from pima_models.evaluation.nested import nested
from pima_models.evaluation.runner import run_against
from pima_models.evaluation.stability import stability
from pima_models.evaluation.subgroups import subgroups
from pima_models.evaluation.sweep import Plan
from pima_models.keeping.file import dump_model, parse_model
from pima_models.keeping.final import train_final
from pima_models.tables.scoring import read_test_table


def feature_lines(sources: dict[str, str]) -> Iterator[Line]:
    tables = {title: _features(source) for title, source in sources.items()}
    for name in tables["stand-in"]:
        times = {title: show_time(seconds(work[name], 1)) for title, work in tables.items()}
        yield {"Feature, with C4.5": name, **times}


def _features(source: str) -> dict[str, Callable[[], object]]:
    table, content = load_table(source), file_of(source).read_bytes()

    def fresh() -> Experiment:
        """On a copy of the table, which has no fold prepared."""
        return Experiment(replace(table), "c45", protocol="cv")

    def plan() -> Plan:
        aims = Axis("aim", ("accuracy", "balanced"))
        return Plan(replace(fresh(), protocol="holdout"), (aims,), seeds=2)

    result, kept = run(fresh()), train_final(fresh(), scored=False)
    assert kept is not None
    saved = dump_model(kept)
    return {
        "Ten folds, for scale": lambda: run(fresh()),
        "Final model, with its ten folds": lambda: train_final(fresh()),
        "Save": lambda: dump_model(kept),
        "Load": lambda: parse_model(saved),
        "Python source": kept.python,
        "Predict every row": lambda: kept.predict(table.frame),
        "Score the file": lambda: kept.score_file(content, "new.csv"),
        "Test table": lambda: run_against(fresh(), read_test_table(table, content, "test.csv")),
        "Calibration": lambda: calibration(result),
        "Decision curve": lambda: decision_curve(result),
        "Subgroups": lambda: subgroups(result, table.frame.columns[-1]),
        "Stability, 50 fits": lambda: stability(fresh()),
        "Nested cross-validation, 50 fits": lambda: nested(plan()),
    }

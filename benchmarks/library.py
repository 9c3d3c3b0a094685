"""Fit, predict and explain through the library, beside a random forest."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from resource import RUSAGE_SELF, getrusage

from benchmarks.timing import Line, seconds, show_time
from pima_models import METHODS, Experiment, load_table, make_model
from pima_models.evaluation.comparison import compare

_NAMES = ["random-forest", *(name for name, method in METHODS.items() if method.page)]


def library_lines(sources: dict[str, str]) -> Iterator[Line]:
    for title, source in sources.items():
        # A process each, so that the peak of memory is the method's own.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            timings = list(pool.map(_time_method, _NAMES, [source] * len(_NAMES)))
        for name, (fit, tenth, predict, explain, memory) in zip(_NAMES, timings, strict=True):
            yield {
                "Table": title,
                "Method": name,
                "Fit": show_time(fit),
                "÷ the forest's": f"{fit / timings[0][0]:.3f}",
                "÷ a tenth of the rows": f"{fit / tenth:.1f}",
                "Predict": show_time(predict),
                "Explain": show_time(explain),
                "Peak MB": f"{memory:.0f}",
            }


def _time_method(name: str, source: str) -> tuple[float, ...]:
    table, model = load_table(source), make_model(name)
    frame, labels = table.frame, table.labels
    tenth = seconds(lambda: model.fit(frame[::10], labels[::10]), 3)
    fit = seconds(lambda: model.fit(frame, labels), 1 if len(frame) > 10_000 else 5, warm_up=False)
    predict = seconds(lambda: model.predict(frame), 3)
    explain = seconds(lambda: model.explain(frame.head(1)), 3)
    return fit, tenth, predict, explain, getrusage(RUSAGE_SELF).ru_maxrss / 1e3


def comparison_lines() -> Iterator[Line]:
    table = load_table("pima-synthetic")

    def compared(*names: str) -> object:
        fresh = replace(table)  # with no fold prepared
        return compare(Experiment(fresh, name, protocol="cv") for name in names)

    forest = seconds(lambda: compared("random-forest"), 3)
    everything = seconds(lambda: compared(*METHODS), 3)
    yield {
        "Every method and baseline": show_time(everything),
        "The random forest alone": show_time(forest),
        "Ratio": f"{everything / forest:.1f}",
    }

"""What a kept model remembers of its training."""

from typing import Any, Literal

from pima_models.core.shapes import Count, Shape, Share
from pima_models.evaluation.metrics import metric_words, show_metric
from pima_models.rendering.wording import counted, sentences

Policy = Literal["impute", "drop", "zeros"]


class Expected(Shape):
    """The cross-validated scores of the same settings."""

    measured_on: str
    metric: Literal["accuracy", "balanced_accuracy", "specificity"]  # that its aim is judged by
    scores: dict[str, tuple[float, float, float]]  # with the ends of the 95% interval
    majority: Share  # the accuracy of always answering the commoner class
    caveats: tuple[str, ...] = ()

    @property
    def main_scores(self) -> dict[str, tuple[float, float, float]]:
        names = self.metric, "sensitivity", "specificity", "accuracy", "auc"
        return {name: self.scores[name] for name in names if name in self.scores}

    @property
    def sentence(self) -> str:
        figures = [
            f"{show_metric(name, value)} {metric_words(name)} "
            f"({show_metric(name, low)} to {show_metric(name, high)})"
            for name, (value, low, high) in self.main_scores.items()
        ]
        return (
            f"Expect {', '.join(figures)}, with 95% intervals, as on {self.measured_on}. Always "
            f"answering the majority has {self.majority:.1%} accuracy."
        )


class Training(Shape):
    """A record only: nothing here is needed to predict."""

    method: str
    title: str
    parameters: dict[str, Any]
    seed: int | None = None
    rows: Count
    table: str | None = None  # its title, if the model is final: one that learnt from all of it
    dropped: Count = 0  # of that table's rows, as incomplete
    expected: Expected | None = None
    unscored: str = ""  # why no score is expected

    @property
    def sentence(self) -> str:
        rows = counted(self.rows, "row")
        if self.table is None:
            return f"Trained on {rows}."
        if self.dropped:
            return (
                f"Trained on {self.table}: the {rows} with no gap, of {self.rows + self.dropped:,}."
            )
        return f"Trained on {self.table}: all {rows}."

    @property
    def outlook(self) -> str:
        if self.expected:
            return sentences(self.expected.sentence, *self.expected.caveats)
        return sentences("It has no cross-validated score.", self.unscored)

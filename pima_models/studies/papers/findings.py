"""What a check of the papers finds. Verdicts and reasons are worked out from the numbers."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Literal

from pydantic import BaseModel, computed_field

PAPERS = {
    "NAND networks": "Lella, Licata and Pristipino, 2022",
    "Genetic programming": "Sharief and Sheta, 2014",
    "Soft sets": "Giziński, Rolnik and Sigulski, 2022",
    "Bayesian rules": "Kharya et al., 2024",
    "Neuro-fuzzy": "The glycemic classification study, 2020",
}
NAND, GP, SOFT, WBBN, NEURO = PAPERS
CLASSROOM = "Classroom demonstrations"

Verdict = Literal["reproduced", "not reproduced", "cannot be checked"]
Bound = Literal["above", "below"]
OURS_IS_HIGHER = "not reproduced: ours is higher"


class Spread(BaseModel):
    """One measure, over several seeds."""

    mean: float
    sd: float
    values: list[float]  # in the seeds' order

    @classmethod
    def of(cls, values: Sequence[float]) -> Spread:
        kept, sd = [round(value, 4) for value in values], stdev(values) if values[1:] else 0
        return cls(mean=round(fmean(values), 5), sd=round(sd, 5), values=kept)

    def count(self, side: Bound, figure: float) -> int:
        return sum(value > figure if side == "above" else value < figure for value in self.values)

    @property
    def reach(self) -> tuple[float, float]:
        """Two standard deviations either way, but no further than some seed really went."""
        low, high = self.mean - 2 * self.sd, self.mean + 2 * self.sd
        return max(low, min(self.values)), min(high, max(self.values))


class Finding(BaseModel):
    paper: str
    claim: str
    published: float | None
    percent: bool = True
    rounding: float = 0.0005  # how far the published figure may lie from what was measured
    bound: Bound | None = None  # the paper says only on which side of the figure it lies
    lead: bool = False  # the figures are one classifier's less another's
    exact: bool = False  # no seed plays a part
    ours: Spread | None = None  # under the paper's protocol
    held_out: float | None = None  # in cross-validation that keeps identical rows together
    majority: float | None = None  # on the same folds
    obstacle: str = ""  # why it cannot be checked
    remark: str = ""

    def show(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.lead:
            return f"{100 * value:+z.1f} points"
        return f"{value:.1%}" if self.percent else f"{value:.2f}"

    @property
    def published_text(self) -> str:
        """With the digits that the paper gives."""
        if self.published is None or self.lead:
            return "a lead" if self.lead else "–"
        figure = f"{100 * self.published:g}%" if self.percent else f"{self.published:g}"
        return f"{self.bound} {figure}" if self.bound else figure

    @property
    def ours_text(self) -> str:
        if self.ours is None or self.exact:
            return self.show(self.ours.mean if self.ours else None)
        sd = f"{100 * self.ours.sd:.1f}" if self.percent else self.show(self.ours.sd)
        figure, space, unit = self.show(self.ours.mean).partition(" ")
        return f"{figure} ± {sd}{space}{unit}"

    @property
    def held_out_text(self) -> str:
        beside = "" if self.majority is None else f" (majority {self.show(self.majority)})"
        return self.show(self.held_out) + beside

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.obstacle or self.ours is None or self.published is None:
            return "cannot be checked"
        if self.bound:
            holds = 2 * self.ours.count(self.bound, self.published) > len(self.ours.values)
        else:
            low, high = self.ours.reach
            holds = low - self.rounding <= self.published <= high + self.rounding
        return "reproduced" if holds else "not reproduced"

    @property
    def label(self) -> str:
        """The verdict, told apart where our runs do better than the paper's."""
        if self.verdict != "not reproduced" or self.bound or self.exact:
            return self.verdict
        assert self.ours and self.published is not None
        return OURS_IS_HIGHER if self.ours.mean > self.published else self.verdict

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        if self.obstacle or self.exact or self.ours is None or self.published is None:
            return f"{self.obstacle} {self.remark}".strip()
        seeds, (low, high) = len(self.ours.values), self.ours.reach
        ours = f"our range of {self.show(low)} to {self.show(high)}"
        if self.bound:
            found = f"It holds for {self.ours.count(self.bound, self.published)} of {seeds} seeds."
        elif self.label == OURS_IS_HIGHER:
            found = f"Ours is higher: the published figure lies below {ours}."
        else:
            where = "inside" if self.verdict == "reproduced" else "above"
            reached = seeds - self.ours.count("below", self.published)
            found = (
                f"The published figure lies {where} {ours}, and {reached} of {seeds} seeds "
                "reached it."
            )
        return f"{found} {self.remark}".strip()


class Fact(BaseModel):
    paper: str
    text: str


class PaperCheck(BaseModel):
    version: str  # of Pima Lab
    recorded: bool = False  # read from the file that ships, not worked out just now
    findings: list[Finding]
    facts: list[Fact]

    @property
    def source(self) -> str:
        if self.recorded:
            return (
                f"Recorded by Pima Lab {self.version} on the original Pima table, not run just now."
            )
        return "Run just now on your copy of the original Pima table."

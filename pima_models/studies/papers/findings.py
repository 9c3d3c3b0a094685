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


class Spread(BaseModel):
    """One measure, over several seeds."""

    mean: float
    sd: float
    values: list[float]

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        kept = sorted(round(value, 4) for value in values)
        return cls(mean=round(fmean(values), 5), sd=round(stdev(values), 5), values=kept)

    @property
    def reach(self) -> tuple[float, float]:
        """Two standard deviations either way, but no further than some seed really went."""
        low, high = self.mean - 2 * self.sd, self.mean + 2 * self.sd
        return max(low, self.values[0]), min(high, self.values[-1])


class Finding(BaseModel):
    paper: str
    claim: str
    published: float | None
    percent: bool = True
    ours: Spread | None = None  # under the paper's protocol
    held_out: float | None = None  # in cross-validation that keeps identical rows together
    majority: float | None = None  # on the same folds
    obstacle: str = ""  # why it cannot be checked
    remark: str = ""

    def show(self, value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:.1%}" if self.percent else f"{value:.2f}"

    @property
    def published_text(self) -> str:
        """With the digits that the paper gives."""
        if self.published is None or not self.percent:
            return self.show(self.published)
        return f"{100 * self.published:g}%"

    @property
    def ours_text(self) -> str:
        if self.ours is None:
            return "–"
        return f"{self.show(self.ours.mean)} ± {self.show(self.ours.sd).rstrip('%')}"

    @property
    def held_out_text(self) -> str:
        beside = "" if self.majority is None else f" (majority {self.show(self.majority)})"
        return self.show(self.held_out) + beside

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.obstacle or self.ours is None or self.published is None:
            return "cannot be checked"
        low, high = self.ours.reach
        rounding = 0.0005 if self.percent else 0.005
        inside = low - rounding <= self.published <= high + rounding
        return "reproduced" if inside else "not reproduced"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        if self.obstacle or self.ours is None or self.published is None:
            return f"{self.obstacle} {self.remark}".strip()
        low, high = self.ours.reach
        side = "above" if self.published > self.ours.mean else "below"
        where = "inside" if self.verdict == "reproduced" else side
        reached = sum(value >= self.published for value in self.ours.values)
        return (
            f"The published figure lies {where} our range of {self.show(low)} to "
            f"{self.show(high)}, and {reached} of {len(self.ours.values)} seeds reached it. "
            f"{self.remark}"
        ).strip()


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

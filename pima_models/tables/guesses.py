"""What the reader tells its user: the guesses it made, and the questions it cannot settle."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pima_models.core.errors import InputError
from pima_models.rendering.wording import counted, listed


class Question(InputError):
    """A guess would be a coin toss. Answer by giving `keyword` a value from `options`."""

    def __init__(self, question: str, keyword: str, options: Sequence[str]) -> None:
        super().__init__(question, keyword, options)
        self.question, self.keyword, self.options = question, keyword, tuple(options)

    def __str__(self) -> str:
        option = self.keyword.removesuffix("s")
        return f"{self.question} Give --{option}, from {listed(self.options)}."


@dataclass
class Reading:
    """How a file became a table. Each step of the reader adds to it."""

    guesses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # guesses that may have lost something
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None  # this and the next two are None in formats that have none
    separator: str | None = None
    header: int | None = None  # its line, or 0 if there is none
    decimal: str = ""
    all_rows: bool = False  # whether what looks like a footer is kept
    columns: tuple[str, ...] = ()  # all of the file's, used or not
    levels: dict[str, list[str]] = field(default_factory=dict)  # where the file declares them
    roles: dict[str, str] = field(default_factory=dict)  # likewise: "c" for the class, or any other
    kinds: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # answers that count as missing
    # For an input that is not named as its column is: that column, and which part of a pair.
    sources: dict[str, tuple[str, int | None]] = field(default_factory=dict)
    negative: tuple[str, ...] = ()  # the target's values, as the file writes them
    positive: tuple[str, ...] = ()
    zero_missing: tuple[str, ...] = ()
    group: str | None = None  # the column whose values keep rows together
    unlabelled: int = 0  # rows left out for want of a target
    row_digest: int = 0  # of the rows' numbers and ids, so that results are not shared across them

    def note(self, text: str, warns: bool = False) -> None:
        (self.warnings if warns else self.guesses).append(text)

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    def count_unlabelled(self, rows: int) -> None:
        self.unlabelled = rows
        if rows:
            self.warn(f"Left out {counted(rows, 'row')} without a target.")

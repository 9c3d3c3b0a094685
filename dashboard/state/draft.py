"""An uploaded file and the visitor's choices for reading it, whether or not they yet succeed."""

from dataclasses import dataclass, field
from typing import Any

from pima_models.core.errors import InputError
from pima_models.tables.files import Contents, read_contents
from pima_models.tables.guesses import Question
from pima_models.tables.reader import make_table
from pima_models.tables.table import Table

_FORMAT = ("sheet", "decimal")
_ROLES = ("target", "positive", "inputs", "zero_missing")
# The choices that another choice makes meaningless.
_UNDOES = {"sheet": _ROLES, "target": ("positive", "inputs")}


@dataclass
class Draft:
    name: str
    content: bytes
    choices: dict[str, Any] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    contents: Contents | None = None
    table: Table | None = None
    in_use: Table | None = None  # the reading of it that is among the visitor's tables
    # The exception itself would keep the reader's frames, and their copies of the file, alive.
    fault: str = ""
    asks: str = ""  # the keyword that would answer `fault`, when that is a question

    def choose(self, **choices: Any) -> None:
        """Read the file again with these choices changed."""
        undone = {key for chosen in choices for key in _UNDOES.get(chosen, ())}
        self.choices = {k: v for k, v in self.choices.items() if k not in undone} | choices
        if choices.keys() & _FORMAT:
            self.contents = None
        self.table, self.fault, self.asks = None, "", ""
        try:
            if self.contents is None:
                self.contents = read_contents(self.content, self.name, **self._given(_FORMAT))
                self.sheets = self.contents.reading.sheets
            self.table = make_table(self.contents, **self._given(_ROLES))
        except Question as question:
            self.fault, self.asks = question.question, question.keyword
        except InputError as error:
            self.fault = str(error)

    def read_as(self, choices: dict[str, Any]) -> "Draft":
        """A copy that is read with these choices alone."""
        draft = Draft(self.name, self.content, in_use=self.in_use)
        draft.choose(**choices)
        return draft

    def _given(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: self.choices[key] for key in keys if key in self.choices}

"""An uploaded file and the visitor's choices for reading it, whether or not they yet succeed."""

from dataclasses import dataclass, field
from typing import Any

from pima_models.core.errors import InputError
from pima_models.tables.contents import FORMAT, Contents, read_contents
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.reader import ROLES, make_table
from pima_models.tables.table import Table

_BY_COLUMN = ("kinds", "leave_out")
_CONTENTS = (*FORMAT, *_BY_COLUMN)
# The choices that another choice makes meaningless.
_UNDOES = {
    **dict.fromkeys(("sheet", "encoding", "separator", "header"), (*ROLES, *_BY_COLUMN)),
    "target": ("positive", "inputs"),
}


@dataclass
class Draft:
    name: str
    content: bytes
    choices: dict[str, Any] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)  # the latest that gave any contents
    contents: Contents | None = None
    table: Table | None = None
    in_use: Table | None = None  # the reading of it that is among the visitor's tables
    # The exception itself would keep the reader's frames, and their copies of the file, alive.
    fault: str = ""
    asks: str = ""  # the keyword that would answer `fault`, when that is a question

    def choose(self, **choices: Any) -> None:
        """Read the file again with these choices changed. `None` leaves one to the reader."""
        undone = {key for chosen in choices for key in _UNDOES.get(chosen, ())}
        self.choices = {k: v for k, v in self.choices.items() if k not in undone} | choices
        self.choices = {key: value for key, value in self.choices.items() if value is not None}
        if choices.keys() & _CONTENTS:
            self.contents = None
        self.table, self.fault, self.asks = None, "", ""
        try:
            if self.contents is None:
                self.contents = read_contents(self.content, self.name, **self._given(_CONTENTS))
                self.reading = self.contents.reading
            self.table = make_table(self.contents, **self._given(ROLES))
        except Question as question:
            self.fault, self.asks = question.question, question.keyword
        except InputError as error:
            self.fault = str(error)

    def read_as(self, choices: dict[str, Any]) -> Draft:
        """A copy that is read with these choices alone."""
        draft = Draft(self.name, self.content, in_use=self.in_use)
        draft.choose(**choices)
        return draft

    def _given(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: self.choices[key] for key in keys if key in self.choices}

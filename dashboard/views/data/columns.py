"""One editable table of an upload's columns: each one's kind, role and answers to leave out."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.state.draft import Draft
from dashboard.text import message
from pima_models.core.errors import InputError
from pima_models.rendering.wording import shorten
from pima_models.tables.cells import KINDS
from pima_models.tables.contents import Contents, by_column
from pima_models.tables.limits import MOST_INPUTS

_SAMPLE_ROWS, _SHOWN_VALUES, _SHOWN_COLUMNS = 200, 5, 10
_KIND_HELP = (
    "A pair is two numbers, such as 120/80. A category's spellings, such as Yes and yes, are one "
    "value, while a code stays as it is written. In a tick, an empty cell is a value."
)
_ROLE_HELP = "A model uses the inputs to predict the target. A group's rows are never split."


def column_table(
    draft: Draft, contents: Contents, target: str | None, choose: Callable[..., None]
) -> None:
    frame, reading = contents.frame, draft.table.reading if draft.table else contents.reading
    inputs = inputs_so_far(draft, contents, target)
    group = reading.group or draft.choices.get("group")
    zeros = list(reading.zero_missing or draft.choices.get("zero_missing", ()))
    roles = dict.fromkeys(inputs, "input") | {group: "group", target: "target"}
    sources = {name: reading.sources.get(name, (name, None))[0] for name in frame}
    lines = [
        {
            "Column": name,
            "Kind": reading.kinds[sources[name]],
            "Role": roles.get(name, "skip"),
            "Leave out": ", ".join(reading.left_out.get(sources[name], ())),
            "0 is missing": name in zeros,
            "First values": _first_values(cells),
        }
        for name, cells in frame.head(_SAMPLE_ROWS).items()
    ]

    def changed(name: str, heading: str, value: Any) -> dict[str, Any]:
        """The choices that one edit amounts to."""
        if heading == "0 is missing":
            return {"zero_missing": [own for own in zeros if own != name] + [name] * value}
        if heading != "Role":
            return _retyped(draft, sources, name, heading, value)
        ungrouped = {"group": ""} if name == group else {}
        if value == "target":
            return ungrouped | {"target": name}
        if name == target:
            raise InputError("Make another column the target first.")
        chosen = {"inputs": [own for own in inputs if own != name] + [name] * (value == "input")}
        return chosen | ({"group": name} if value == "group" else ungrouped)

    def edited() -> None:
        st.session_state["column edits"] += 1
        try:
            for at, cells in st.session_state[key]["edited_rows"].items():
                for heading, value in cells.items():
                    choose(**changed(frame.columns[at], heading, value))
        except InputError as error:
            st.toast(message(error))

    # A new key drops the edits, which by then are in the table or have been refused.
    key = f"reading columns {st.session_state.setdefault('column edits', 0)}"
    select = st.column_config.SelectboxColumn
    st.data_editor(
        pd.DataFrame(lines),
        key=key,
        on_change=edited,
        hide_index=True,
        height=3 + 35 * (1 + min(len(lines), _SHOWN_COLUMNS)),
        disabled=["Column", "First values"],
        column_config={
            "Kind": select(options=KINDS, required=True, width=85, help=_KIND_HELP),
            "Role": select(
                options=("input", "target", "group", "skip"),
                required=True,
                width=70,
                help=_ROLE_HELP,
            ),
            "Leave out": st.column_config.TextColumn(
                help="Answers that count as missing, such as 7, 9. In the target, their rows go."
            ),
            "0 is missing": st.column_config.CheckboxColumn(
                help="Some files write 0 for a measurement that was not taken."
            ),
        },
        alt="Each column's kind and role",
    )
    st.caption("To change a kind, a role or the answers to leave out, double-click or press Enter.")


def inputs_so_far(draft: Draft, contents: Contents, target: str | None) -> list[str]:
    if draft.table:
        return list(draft.table.frame)
    usual = [name for name in contents.frame if name not in contents.unfit and name != target]
    chosen = draft.choices.get("inputs", usual if len(usual) <= MOST_INPUTS else ())
    return [name for name in chosen if name in contents.frame and name != target]


def _retyped(
    draft: Draft, sources: dict[str, str], name: str, heading: str, value: str | None
) -> dict[str, Any]:
    """Another kind, or other answers to leave out. An edit that cannot be read is refused."""
    keyword, source = "kinds" if heading == "Kind" else "leave_out", sources[name]
    given = by_column(draft.choices.get(keyword, ()), list(sources.values()))
    pairs = [pair for pair in given if pair[0] != source] + [(source, (value or "").strip())]
    choices: dict[str, Any] = {keyword: [f"{column}={own}" for column, own in pairs if own] or None}
    reading = draft.table.reading if draft.table else draft.reading
    was_guessed = reading.left_out.get(source) and source not in dict(given)
    if keyword == "leave_out" and was_guessed and reading.kinds[source] == "number":
        # With its kind given, the reader no longer guesses a column's codes for a gap.
        choices["kinds"] = [*draft.choices.get("kinds", ()), f"{source}=number"]
    parts = {own for own in sources if sources[own] == source and own != source}
    if parts and keyword == "kinds" and "inputs" in draft.choices:  # They are about to go.
        choices["inputs"] = [source if own in parts else own for own in draft.choices["inputs"]]
    if not (trial := draft.read_as(draft.choices | choices)).contents:
        raise InputError(trial.fault)
    return choices


def _first_values(cells: pd.Series) -> str:
    values = cells.dropna().unique()[:_SHOWN_VALUES]
    return ", ".join(shorten(own) if isinstance(own, str) else f"{own:.12g}" for own in values)

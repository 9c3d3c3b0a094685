"""Uploading a table, and the preview in which the visitor corrects the reader's guesses."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from dashboard.state import pins, tables
from dashboard.state.draft import Draft
from dashboard.text import md
from dashboard.widgets.controls import tied
from dashboard.widgets.upload import ask_for_upload, upload_box
from pima_models.core.errors import InputError
from pima_models.evaluation.saving import SavedRun
from pima_models.rendering.wording import shorten
from pima_models.tables.files import Contents
from pima_models.tables.limits import MOST_COLUMNS, MOST_ROWS
from pima_models.tables.target import guess_target, target_values

_MOST_NOTES, _PREVIEW_ROWS = 12, 5
_MARKS = {".": "Point: 1,234 is over a thousand", ",": "Comma: 1,234 is under two"}


def ask_for_table() -> None:
    ask_for_upload("table")
    table_box()
    upload_preview()
    st.button("Use the synthetic stand-in instead", on_click=tables.choose, args=[tables.STAND_IN])


def table_box() -> None:
    upload_box(
        "Upload your own table",
        _receive,
        help=f"CSV or other separated text, ARFF, xlsx or xls, with up to {MOST_ROWS:,} rows and "
        f"{MOST_COLUMNS} inputs. Only you see it, and it is never written to disk.",
    )


def upload_preview() -> None:
    """What was read, while that table is in use or still needs the visitor's attention."""
    draft: Draft | None = st.session_state.get("draft")
    if not draft or (draft.table and not tables.wanted() and draft.table != tables.current()):
        return
    title = f"How **{md(shorten(draft.name, 60))}** was read"
    with st.container(border=True) if draft.fault else st.expander(title, expanded=True):
        if draft.fault:
            show = st.info if draft.asks else st.error
            show(md(draft.fault), title=f"{md(shorten(draft.name, 60))} is not in use yet")
        elif tables.wanted():
            st.warning("Read like this, it is not the table that the link was made on.")
            st.button("Use it all the same", on_click=_switch_to, args=[draft])
        _format_controls(draft)
        if draft.contents:
            _role_controls(draft, draft.contents)
        if draft.contents:
            _notes(draft, draft.contents)
        if draft.fault:
            st.button("Discard this file", on_click=st.session_state.pop, args=["draft"])


def _receive(name: str, content: bytes) -> None:
    file = Draft(name, content)
    draft = file.read_as(tables.wanted_choices()) if tables.wanted() else _as_pinned(file)
    if not (draft and draft.table):
        draft = file.read_as({})
    if not (draft.contents or draft.asks):
        raise InputError(draft.fault)
    st.session_state.draft = draft
    _use(draft)


def _use(draft: Draft) -> None:
    """Switch to the table, unless a link is waiting for a different one."""
    if draft.table and tables.wanted() in (None, draft.table.key):
        _switch_to(draft)


def _switch_to(draft: Draft) -> None:
    assert draft.table
    tables.use_upload(draft.table, replacing=draft.in_use)
    st.session_state.draft, draft.in_use = draft, draft.table


def _as_pinned(file: Draft, runs: Sequence[SavedRun] = ()) -> Draft | None:
    """The file, read as it was for a pinned run that is waiting for it."""
    waiting = {run.table: run.read for run in runs or pins.pinned() if not tables.find(run.table)}
    drafts = (file.read_as(choices) for choices in waiting.values() if choices or runs)
    return next((draft for draft in drafts if draft.table and draft.table.key in waiting), None)


def use_table_of(runs: Sequence[SavedRun]) -> bool:
    """Switch to a table of these runs, reading the latest upload their way if need be."""
    if key := next((run.table for run in runs if tables.find(run.table)), None):
        tables.choose(key)
        return True
    draft = runs and "draft" in st.session_state and _as_pinned(st.session_state.draft, runs)
    if draft:
        _switch_to(draft)
    return bool(draft)


def _choice(
    draft: Draft, keyword: str, widget: Callable[..., Any], value: Any, **options: Any
) -> None:
    def store(chosen: Any) -> None:
        draft.choose(**{keyword: chosen})
        _use(draft)

    widget(**tied(f"reading {keyword}", value, store), **options)


def _format_controls(draft: Draft) -> None:
    if len(draft.sheets) > 1:
        sheet = draft.contents.reading.sheet if draft.contents else draft.choices.get("sheet")
        _choice(draft, "sheet", st.selectbox, sheet, label="Sheet", options=draft.sheets)
    if draft.asks == "decimal" or "decimal" in draft.choices:
        mark = draft.choices.get("decimal")
        labels = {"label": "Decimal mark", "options": _MARKS, "format_func": _MARKS.get}
        _choice(draft, "decimal", st.selectbox, mark, **labels)


def _role_controls(draft: Draft, contents: Contents) -> None:
    frame, table = contents.frame, draft.table
    target = table.target if table else _target_so_far(draft, contents)
    targets = [name for name in frame if name == target or name in contents.targets]
    left, right = st.columns(2)
    _choice(
        draft,
        "target",
        left.selectbox,
        target,
        label="Target",
        options=targets,
        placeholder="Choose the column to predict",
        help="The column to predict. Only columns with a few different values are offered.",
    )
    if target is None:
        return

    def several(keyword: str, used: Any, options: Sequence[str], label: str, help: str) -> None:
        chosen = [name for name in used or draft.choices.get(keyword, ()) if name in options]
        widget = (right if keyword == "positive" else st).multiselect
        _choice(draft, keyword, widget, chosen, label=label, options=options, help=help, wrap=True)

    with suppress(InputError):  # The fault above says why this target has no classes.
        several(
            "positive",
            table and table.reading.positive,
            target_values(frame[target])[1],
            "Values that count as positive",
            "The class to detect, such as having the disease. All other values are negative.",
        )
    if table or not draft.asks:
        others = frame.drop(columns=target)
        several(
            "inputs",
            list(table.frame) if table else draft.choices.get("inputs", list(others)),
            list(others),
            "Inputs",
            "The columns that a model may use. Leave out any that give the answer away.",
        )
        several(
            "zero_missing",
            table and table.reading.zero_missing,
            list(others.select_dtypes("number")),
            "Zero means missing in",
            "Some files write 0 for a measurement that was not taken.",
        )


def _target_so_far(draft: Draft, contents: Contents) -> str | None:
    with suppress(InputError):
        return draft.choices.get("target") or guess_target(contents.frame, contents.unfit)[0]
    return None


def _notes(draft: Draft, contents: Contents) -> None:
    reading = draft.table.reading if draft.table else contents.reading
    if reading.warnings:
        st.warning(_lines(reading.warnings))
    st.caption(_lines(reading.guesses))
    rows = contents.frame.head(_PREVIEW_ROWS)
    st.dataframe(rows, hide_index=True, placeholder="missing", alt="The file's first rows")


def _lines(notes: Sequence[str]) -> str:
    rest = len(notes) - _MOST_NOTES
    more = [f"And {rest} more, which `pima-lab data` lists."] if rest > 0 else []
    return " ".join([*map(md, notes[:_MOST_NOTES]), *more])

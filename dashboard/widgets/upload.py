"""Taking a visitor's file."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state import link
from dashboard.text import md
from dashboard.widgets.controls import tied
from pima_models.core.errors import InputError
from pima_models.rendering.wording import shorten
from pima_models.tables.guesses import Reading
from pima_models.tables.layout import SEPARATORS
from pima_models.tables.scoring import read_second_cells

_MOST_NOTES = 12
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac-roman": "Western, old Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


class SecondFile(NamedTuple):
    content: bytes
    name: str
    choices: dict[str, Any]  # of its format: keywords of `score_file` and `read_test_table`


def upload_box(label: str, receive: Callable[[str, bytes], None], **options: Any) -> None:
    """Hand each file's name and content to `receive`, and show why it refuses one."""
    # A new key empties the box, so that the same file can be given again.
    key = f"upload {st.session_state.setdefault('upload count', 0)} {label}"
    box = st.session_state.page, label, link.entries().get("table")

    def received() -> None:
        if not (upload := st.session_state[key]):
            return
        st.session_state["upload count"] += 1
        st.session_state.refusals = {}
        if context := get_script_run_ctx():  # it would keep its own copy for the whole session
            context.uploaded_file_mgr.remove_session_files(context.session_id)
        try:
            receive(upload.name, upload.getvalue())
        except InputError as error:
            st.session_state.refusals = {box: f"{upload.name}: {error}"}

    st.file_uploader(label, key=key, on_change=received, **options)
    if refusal := st.session_state.get("refusals", {}).get(box):
        st.error(md(refusal), title="That file could not be read. Your work is as it was.")


def second_file(label: str, key: str) -> SecondFile | None:
    """Take a file to score or to test on, and show how it is read. It stays under `key`.

    Its warnings depend on the model, so the caller shows those.
    """

    def keep(name: str, content: bytes, **choices: Any) -> None:
        choices = {keyword: value for keyword, value in choices.items() if value is not None}
        reading = read_second_cells(content, **choices)[1]
        st.session_state[key] = SecondFile(content, name, choices), reading

    upload_box(label, keep)
    if not st.session_state.get(key):
        return None
    file, reading = st.session_state[key]

    def choose(**chosen: Any) -> None:
        keep(file.name, file.content, **file.choices | chosen)

    with st.expander(f"How **{md(shorten(file.name, 60))}** was read", len(reading.sheets) > 1):
        st.caption(note_lines(reading.guesses))
        format_controls(reading, file.choices, choose, key)
        st.button("Discard this file", f"{key} discard", on_click=st.session_state.pop, args=[key])
    return file


def format_controls(
    reading: Reading, choices: Mapping[str, Any], choose: Callable[..., None], key: str
) -> None:
    """A control for each guess at a file's format. A change calls `choose(keyword=value)`."""

    def keywords(keyword: str) -> dict[str, Any]:
        value = choices.get(keyword, getattr(reading, keyword))
        value = int(value) if keyword == "header" and str(value).isdecimal() else value
        return tied(f"{key} {keyword}", value, lambda chosen: choose(**{keyword: chosen}))

    def select(keyword: str, label: str, names: Mapping[Any, str]) -> None:
        control = keywords(keyword)
        offered = dict.fromkeys(filter(None, [*names, st.session_state[control["key"]]]))
        st.session_state[control["key"]] = st.session_state[control["key"]] or None
        st.selectbox(label, offered, None, lambda o: names.get(o, o), width=190, **control)

    is_text = bool(reading.encoding) or not reading.decimal  # or not read at all
    with st.container(horizontal=True):
        if len(reading.sheets) > 1:
            select("sheet", "Sheet", {name: name for name in reading.sheets})
        if reading.header is not None or not reading.decimal:
            help = "The line that names the columns, or 0 if none does."
            st.number_input("Header line", 0, 999, None, help=help, width=130, **keywords("header"))
            if is_text:
                select(
                    "separator", "Separator", {m: name.title() for m, name in SEPARATORS.items()}
                )
            select("decimal", "Decimal mark", _MARKS)
        if is_text:
            select("encoding", "Encoding", _ENCODINGS)


def note_lines(notes: Sequence[str], between: str = " ") -> str:
    """The reader's notes in Markdown, with the names of controls for those of options."""
    rest = len(notes) - _MOST_NOTES
    more = [f"And {rest} more, which `pima-lab data` lists."] if rest > 0 else []
    return between.join([*(md(_for_page(note)) for note in notes[:_MOST_NOTES]), *more])


def _for_page(note: str) -> str:
    def control(option: re.Match[str]) -> str:
        return f"“{option[1].replace('-', ' ').capitalize()}” below."

    note = note.replace("a value, see --kind.", "a value, take it out of “Leave out” below.")
    return re.sub(r"(?<=ee )--([a-z-]+)\.$", control, note)


def ask_for_upload(what: str) -> None:
    """The top of a page whose link names a table or a cohort that is not here."""
    minutes = round(st.get_option("server.disconnectedSessionTTL") / 60)
    st.title(f"This link needs its {what}")
    st.info(
        f"It was made on an uploaded {what}, which is not on the server: links never carry the "
        f"rows, and an upload is dropped on a refresh or after {minutes} minutes offline. Upload "
        "the same file to go on with every setting as it was."
    )

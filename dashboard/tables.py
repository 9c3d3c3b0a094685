"""The table that a visitor works on. An upload lives in that visitor's session alone."""

import json
from functools import cache
from typing import Any, NoReturn

import streamlit as st

from dashboard import link
from dashboard.controls import tied
from dashboard.text import md
from pima_models.errors import InputError
from pima_models.parameters import Structured
from pima_models.saving import Choices
from pima_models.tables.catalogue import BUNDLED, load_table
from pima_models.tables.table import Table

STAND_IN = "pima-synthetic"
_served: list[Table] = []  # the table given with --data, which every visitor sees

_MOST_UPLOADS = 3
_bundled = cache(load_table)


def set_default(table: Table) -> None:
    _served[:] = [table]


def _at_hand() -> dict[str, Table]:
    return {table.key: table for table in (*_served, *st.session_state.get("uploads", ()))}


def find(key: str) -> Table | None:
    """The table with this key, if the visitor has it."""
    return _at_hand().get(key) or (_bundled(key) if key in BUNDLED else None)


def current() -> Table:
    """The visitor's table. If the link names an upload that is not here, ask for it and stop."""
    if "table" not in link.entries():
        link.update(table_entries(_served[0] if _served else _bundled(STAND_IN)))
    key = link.entries()["table"]
    return find(key) or _ask_for(key)


def _ask_for(key: str) -> NoReturn:
    if not key.startswith("own-"):
        link.reject("table", InputError(f"There is no table {key[:60]!r}."))
    from dashboard.views.data.upload import upload_panel

    st.title("This link needs its table")
    st.info(
        "It was made on an uploaded table, which is not on the server: links never carry the rows, "
        f"and an upload is dropped on a refresh or after {offline_minutes()} minutes offline. "
        "Upload the same file to go on with every setting as it was."
    )
    upload_panel()
    st.button("Use the synthetic stand-in instead", on_click=choose, args=[STAND_IN])
    st.stop()


def offline_minutes() -> int:
    return round(st.get_option("server.disconnectedSessionTTL") / 60)


def wanted() -> str | None:
    """The key of the upload that the link asks for and the visitor does not have."""
    key = link.entries().get("table")
    return key if key and not find(key) else None


def wanted_choices() -> dict[str, Any]:
    """How the link says that its table was read. Like all of a link, it may have been edited."""
    return link.read(_READ, "read", None) or {}


_READ = Structured("read", "", "", shape=Choices, example="{}")


def table_entries(table: Table) -> dict[str, str | None]:
    return {"table": table.key, "read": json.dumps(table.choices) if table.choices else None}


def use_upload(table: Table, replacing: Table | None = None) -> None:
    """Keep the visitor's own table and work on it. It may replace another reading of its file."""
    gone = table.key, replacing and replacing.key
    kept = [*(own for own in st.session_state.get("uploads", ()) if own.key not in gone), table]
    for oldest in kept[:-_MOST_UPLOADS]:
        st.toast(f"{_MOST_UPLOADS} uploads are kept at a time, so {md(oldest.title)} was closed.")
    st.session_state.uploads = kept[-_MOST_UPLOADS:]
    choose(table.key)


def choose(key: str) -> None:
    table = find(key)
    assert table is not None
    link.update(table_entries(table))


def heading(title: str, summary: str, table: Table) -> None:
    """The top of a page: its title, the choice of table, and a sentence in Markdown."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False, width="content")
        st.space("stretch")
        table_picker(table, label_visibility="collapsed", width=280, icon=":material/table:")
    st.markdown(summary)


def table_picker(table: Table, **options: Any) -> None:
    titles = dict(BUNDLED)
    for key, own in _at_hand().items():
        twin = own.title in titles.values() and key not in titles
        titles[key] = f"{own.title} ({key[4:8]})" if twin else own.title
    st.selectbox(
        "Table",
        titles,
        format_func=titles.__getitem__,
        help="Upload your own on the Data page.",
        **tied("table", table.key, choose),
        **options,
    )

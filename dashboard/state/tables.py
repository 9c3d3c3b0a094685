"""The table that a visitor works on. An upload lives in that visitor's session alone."""

import json
from functools import cache
from typing import Any

import streamlit as st

from dashboard.state import link
from dashboard.text import md
from pima_models.core.errors import InputError
from pima_models.core.parameters import Structured
from pima_models.evaluation.saving import Choices
from pima_models.tables.catalogue import TITLES, load_table
from pima_models.tables.table import Table

STAND_IN = "pima-synthetic"
_served: list[Table] = []  # the table given with --data, which every visitor sees

_MOST_UPLOADS = 3
_bundled = cache(load_table)


class NotUploaded(Exception):
    """The link was made on an upload that this visitor does not have."""


def set_default(table: Table) -> None:
    _served[:] = [table]


def at_hand() -> dict[str, Table]:
    return {table.key: table for table in (*_served, *st.session_state.get("uploads", ()))}


def find(key: str) -> Table | None:
    """The table with this key, if the visitor has it."""
    return at_hand().get(key) or (_bundled(key) if key in TITLES else None)


def current() -> Table:
    """The visitor's table. If the link names an upload that is not here, raises `NotUploaded`."""
    if "table" not in link.entries():
        link.update(table_entries(_served[0] if _served else _bundled(STAND_IN)))
    key = link.entries()["table"]
    if table := find(key):
        return table
    if key.startswith("own-"):
        raise NotUploaded
    return link.reject("table", InputError(f"There is no table {key[:60]!r}."))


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

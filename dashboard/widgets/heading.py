"""The top of a page, with the choice of table."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.state.tables import at_hand, choose
from dashboard.widgets.controls import tied
from pima_models.tables.catalogue import TITLES
from pima_models.tables.table import Table


def heading(title: str, summary: str, table: Table) -> DeltaGenerator:
    """A page's title, the choice of table, and a sentence in Markdown.

    It gives the room between the first two.
    """
    line: dict[str, Any] = {"horizontal": True, "vertical_alignment": "center", "gap": "xsmall"}
    with st.container(horizontal_alignment="distribute", **line):
        st.title(title, anchor=False, width="content")
        room = st.container(key="room", **line)
        table_picker(table, label_visibility="collapsed", width=280, icon=":material/table:")
    if summary:
        st.markdown(summary)
    return room


def table_picker(table: Table, **options: Any) -> None:
    titles = dict(TITLES)
    for key, own in at_hand().items():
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

"""Taking a visitor's file."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state import link
from dashboard.text import md
from pima_models.core.errors import InputError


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


def ask_for_upload(what: str) -> None:
    """The top of a page whose link names a table or a cohort that is not here."""
    minutes = round(st.get_option("server.disconnectedSessionTTL") / 60)
    st.title(f"This link needs its {what}")
    st.info(
        f"It was made on an uploaded {what}, which is not on the server: links never carry the "
        f"rows, and an upload is dropped on a refresh or after {minutes} minutes offline. Upload "
        "the same file to go on with every setting as it was."
    )

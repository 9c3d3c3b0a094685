"""The cohort that a visitor works on. An upload lives in that visitor's session alone."""

from functools import partial

import streamlit as st

from dashboard.state import link
from dashboard.text import md, mistakes_shown
from dashboard.widgets.rows import download, show_frame
from dashboard.widgets.upload import ask_for_upload, upload_box
from pima_models.core.errors import InputError
from pima_models.glycemic.cohort import ASSUMPTIONS, Cohort, simulated_cohort
from pima_models.glycemic.published import CHANGE, INPUTS
from pima_models.glycemic.reading import read_cohort, template
from pima_models.rendering.escaping import csv_bytes
from pima_models.tables.guesses import Question

_KEY = "glycemic.cohort"
_MARKS = {".": "A point", ",": "A comma"}


def current_cohort() -> Cohort:
    """If the link names an upload that is not here, ask for it and stop."""
    if _KEY not in link.entries():
        return simulated_cohort()
    own: Cohort | None = st.session_state.get("cohort")
    if own is None or own.digest != link.entries()[_KEY]:
        ask_for_upload("cohort")
        _uploader(expected=link.entries()[_KEY])
        _back_button()
        st.stop()
    return own


def cohort_panel(cohort: Cohort) -> None:
    about, own = st.columns([3, 2], gap="medium")
    with about:
        if cohort.simulated:
            st.markdown("The paper's patients are not public. **These are simulated:**")
            st.markdown(ASSUMPTIONS)
        if _KEY in link.entries():
            st.markdown(f"Your cohort, {md(cohort.title)}, is visible to you alone.")
            _back_button()
    with own:
        _uploader()
        download("Template (CSV)", "cohort_template.csv", lambda: csv_bytes(template()))
        st.caption(
            f"A row for each patient: the group (intervention or usual care), {', '.join(INPUTS)}, "
            f"and {CHANGE}: the glycemic index after 12 months, less that at the start. Replace "
            "the template's two simulated rows."
        )
    file_name = "simulated_cohort.csv" if cohort.simulated else "cohort.csv"
    show_frame(cohort.frame, "cohort", file_name, cohort.title)


def _uploader(expected: str | None = None) -> None:
    upload_box("Your own cohort", partial(_read, expected))
    if asked := st.session_state.get("cohort question"):
        question, keyword, options, again = asked
        st.warning(md(question))
        with st.container(horizontal=True), mistakes_shown():
            for option in options:
                if st.button(md(_MARKS.get(option, option))):
                    again(**{keyword: option})
                    st.rerun()


def _read(expected: str | None, name: str, content: bytes, **answers: str) -> None:
    """Take up the file, or keep the question that it raises and the way to read it again."""
    st.session_state.pop("cohort question", None)
    try:
        cohort = read_cohort(content, name, **answers)
    except Question as asked:
        again = partial(_read, expected, name, content, **answers)
        st.session_state["cohort question"] = asked.question, asked.keyword, asked.options, again
        return
    if expected not in (None, cohort.digest):
        raise InputError("This file holds other patients than the link was made on.")
    st.session_state.cohort = cohort
    link.update({_KEY: cohort.digest})


def _back_button() -> None:
    st.button("Use the simulated cohort", on_click=link.update, args=[{_KEY: None}])

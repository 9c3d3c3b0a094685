"""The visitor's settings. They are kept as the link itself, so that it always carries them all.

Its keys are the plain ones below, `<method or page>.<setting>`, and a column's own.
"""

from collections.abc import Mapping
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.navigation import TITLES
from dashboard.state import aside
from dashboard.text import md
from pima_models.core.errors import InputError
from pima_models.core.parameters import Parameter
from pima_models.evaluation.experiment import SHARED
from pima_models.evaluation.metrics import METRIC
from pima_models.methods import METHODS

_PLAIN_KEYS = {"table", "read", "pins", "tab", "moment", "lesson", aside.KEY}
_PLAIN_KEYS |= {setting.name for setting in (*SHARED, METRIC)}
_OWNERS = {*METHODS, *TITLES, *aside.COLUMNS}
_STEP = "step"  # the player's, which the browser alone keeps up to date
_KEPT_ON_ARRIVAL = ("pins", aside.KEY)


def entries() -> dict[str, str]:
    return st.session_state.setdefault("link", {})


def open_page(page: str) -> None:
    """Take up the link that brought the visitor here, and say what was wrong with it."""
    # Within a page the browser's copy can lag behind ours, so it counts on arrival and Back only.
    went_back = (context := get_script_run_ctx()) and context.is_history_navigation
    if went_back or st.session_state.get("page") != page:
        st.session_state.update(page=page, complaints=[], step=1)
        if arrived := st.query_params.to_dict():
            kept = {key: text for key, text in entries().items() if key in _KEPT_ON_ARRIVAL}
            step = arrived.pop(_STEP, "")
            st.session_state.step = int(step) if step.isdecimal() and len(step) < 5 else 1
            st.session_state.link = arrived | kept
    read(aside.ASIDE, aside.KEY, None)
    for key in entries():
        owner, dot, _ = key.partition(".")
        if not (owner in _OWNERS if dot else key in _PLAIN_KEYS):
            reject(key, InputError(f"There is no setting {key[:60]!r}."))
    update({})
    with st.container(key="complaints"):
        if complaints := st.session_state.complaints:
            st.error(md(" ".join(complaints[:5])), title="Part of this link was left out")
            st.button("Dismiss", on_click=complaints.clear)


def update(changes: Mapping[str, str | None]) -> None:
    """Set some entries; `None` removes one."""
    merged = {**entries(), **changes}
    after = {key: text for key, text in merged.items() if text is not None}
    after, held = aside.exchanged(entries(), after, changes), entries()
    held.clear()  # in place, for a download that was offered before a part was drawn again
    held.update(after)
    # The browser's copy may be one from before the last that it was sent.
    theirs = {key: text for key, text in st.query_params.to_dict().items() if key != _STEP}
    if not theirs == st.session_state.get("link sent") == after:
        st.query_params.from_dict(after)
        st.session_state["link sent"] = after


def read(parameter: Parameter, key: str, default: Any) -> Any:
    if key not in entries():
        return default
    try:
        return parameter.parse(entries()[key])
    except InputError as error:
        reject(key, error)


def entry(parameter: Parameter, value: Any, default: Any) -> str | None:
    """What `update` needs in order to hold a value. Defaults stay out of the link."""
    value = parameter.check(value)
    return None if value == default else parameter.format(value)


def reject(key: str, error: InputError) -> NoReturn:
    st.session_state.complaints.append(str(error))
    update({key: None})
    st.rerun()


def server_address() -> str:
    return (st.context.url or "").removesuffix(st.session_state.page).rstrip("/")


def address(page: str, settings: Mapping[str, str]) -> str:
    """The full link to a page with these settings."""
    return f"{server_address()}/{page}?{urlencode(settings)}"


def whole_address(page: str) -> str:
    """The same with all the visitor's settings, less the open tab and the changes in waiting."""
    return address(page, {k: text for k, text in entries().items() if k not in ("tab", aside.KEY)})

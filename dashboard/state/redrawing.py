"""Drawing a method page's results alone, when a control has moved and the rest stands as it was."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state import link, settings
from dashboard.text import mistakes_shown
from pima_models.core.method import Method

_RESULTS = "results"
_SHOWN = "settings shown"  # by what lies outside the results
_AT_REST = "page at rest"


def set_at_rest(at_rest: bool) -> None:
    """Whether what lies outside the results is whole, and waits for no job."""
    st.session_state[_AT_REST] = at_rest


def keep_reconnecting() -> None:
    """A browser that reconnects asks for the page again only if a part of it is on a timer.

    It would otherwise go on showing a session that has ended.
    """
    st.fragment(lambda: None, run_every=86_400)()


def results(draw: Callable[[], None]) -> None:
    def drawn() -> None:
        if _is_partial() and st.session_state[_SHOWN] != _settings():
            st.rerun()  # a panel has changed what the sidebar shows
        with mistakes_shown():
            draw()
        if _is_partial():
            with st.container(key="unseen again"):
                keep_reconnecting()  # a move outside the results has stopped the page's timers

    st.session_state[_SHOWN] = _settings()
    st.fragment(drawn, key=_RESULTS)()


def after_move(method: Method) -> None:
    """For the callback of one of the method's own controls."""
    if not st.session_state.get(_AT_REST):
        return
    shown, now = st.session_state[_SHOWN], _settings()
    moved = {key for key in {*shown, *now} if shown.get(key) != now.get(key)}
    deciding = {f"{method.name}.{name}" for each in method.parameters for name in each.when}
    # Reset is offered only while something differs from the preset.
    resettable = all(settings.changed_keys(method, entries=each) for each in (shown, now))
    if len(moved) == 1 and moved.isdisjoint(deciding) and resettable:
        st.session_state[_SHOWN] = now
        st.rerun(_RESULTS)


def _settings() -> dict[str, str]:
    return {key: text for key, text in link.entries().items() if key not in ("tab", "pins")}


def _is_partial() -> bool:
    return bool((context := get_script_run_ctx()) and context.fragment_ids_this_run)

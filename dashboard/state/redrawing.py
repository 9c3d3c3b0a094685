"""Drawing a method page's results alone, when a control has moved and the rest stands as it was."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.easel import EASEL
from dashboard.state import link, settings
from dashboard.text import mistakes_shown
from pima_models.core.method import Method

_RESULTS = "results"
_SHOWN = "settings shown"  # by what lies outside the results


def controls(method: Method, key: str, draw: Callable[..., None]) -> None:
    """Draw some of the method's own controls, by `draw(then=...)`, before its results."""
    st.session_state[_SHOWN] = {}  # until the results are drawn
    # A move outside any fragment would end the page's timers and downloads, as a whole run does.
    st.fragment(lambda: draw(then=partial(_after_move, method, key)), key=key)()


def results(draw: Callable[[], None]) -> None:
    def drawn() -> None:
        is_alone = (context := get_script_run_ctx()) and context.fragment_ids_this_run
        if is_alone and st.session_state[_SHOWN] != _settings():
            st.rerun()  # a panel has changed what the sidebar shows
        with EASEL.turn(), mistakes_shown():
            draw()

    st.session_state[_SHOWN] = _settings()
    st.fragment(drawn, key=_RESULTS)()


def _after_move(method: Method, group: str) -> None:
    shown, now = st.session_state[_SHOWN], _settings()
    moved = {key for key in {*shown, *now} if shown.get(key) != now.get(key)}
    deciding = {f"{method.name}.{name}" for each in method.parameters for name in each.when}
    # Reset is offered only while something differs from the preset.
    resettable = all(settings.changed_keys(method, entries=each) for each in (shown, now))
    if len(moved) == 1 and moved.isdisjoint(deciding) and resettable:
        st.session_state[_SHOWN] = now
        st.rerun([group, _RESULTS])
    st.rerun()


def _settings() -> dict[str, str]:
    return {key: text for key, text in link.entries().items() if key not in ("tab", "pins")}

"""The entry script: it runs before every page."""

import sys
from pathlib import Path

# Under `streamlit run`, only this folder is on the path.
if (_project := str(Path(__file__).parents[1])) not in sys.path:
    sys.path.insert(0, _project)

import dashboard.preloading  # noqa: F401

# isort: split
import streamlit as st

from dashboard import navigation
from dashboard.easel import COSTLY, EASEL, MOVE, OPENING
from dashboard.jobs import housekeeping, precompiling
from dashboard.privacy import keep_private
from dashboard.state import link
from dashboard.state.tables import NotUploaded
from dashboard.text import mistakes_shown
from dashboard.views import lessons
from dashboard.views.data.upload import ask_for_table


def _giving_way(page: str) -> float:
    if st.session_state.get("page") != page:
        return OPENING
    return COSTLY if page in navigation.SECTIONS["Laboratory"] else MOVE


def _draw(page: st.Page) -> None:
    # The icon is an emoji, since a Material icon would be fetched from Google.
    st.set_page_config(f"{page.title} · Pima Lab", "🔬", layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    with st.container(key="unseen"):
        script = Path(__file__).with_name("page.js").read_text("utf-8")
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        # A browser that reconnects asks for the page again only if a part of it is on a timer.
        # It would otherwise go on showing a session that has ended.
        st.fragment(lambda: None, run_every=86_400)()
    link.open_page(page.url_path)
    lessons.banner()
    with mistakes_shown():
        try:
            page.run()
        except NotUploaded:
            ask_for_table()
    lessons.page_as_lesson(page.url_path)


keep_private()
precompiling.start()
housekeeping.start()
chosen = navigation.menu()
with EASEL.turn(_giving_way(chosen.url_path)):
    _draw(chosen)

import streamlit as st

from dashboard import navigation
from dashboard.state import tables
from dashboard.views.home import lesson_cards, live_leaderboard, method_cards, start_lesson
from dashboard.views.lessons import LESSONS
from dashboard.widgets.heading import heading

table = tables.current()
heading(
    "Pima Lab",
    "Five papers set out to predict diabetes with models that a person can read. Train them, move "
    "their parameters, and see how they really do on rows that they have never met.",
    table,
)
cards, ranking = st.columns([3, 2], gap="medium")
with cards:
    method_cards()
    first = next(iter(LESSONS))
    start_lesson(first, f"New here? Start with a question: **{LESSONS[first].question}**")
    st.page_link(
        navigation.page("side_by_side"),
        label="Or move two models' controls **side by side**",
        icon=":material/view_column_2:",
    )
    st.caption("For teaching and research, not for clinical use.")
st.header("Six short lessons", anchor=False)
lesson_cards()
with ranking:
    live_leaderboard(table)

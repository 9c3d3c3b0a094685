"""Lessons on the page: the list, the one that is open, and a page as the start of a new one."""

from collections.abc import Iterable
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from dashboard import navigation
from dashboard.lessons.printing import printed
from dashboard.lessons.reading import OWN, SHIPPED, TEMPLATE, Lesson, offered, styled
from dashboard.state import aside, link
from dashboard.text import md
from dashboard.widgets.rows import download

_STAGES = _PREDICT, _STEPS, _ANSWER = "1. Predict", "2. Try it", "3. Answer"


def lesson_list() -> None:
    for title, lessons in (("Lessons", SHIPPED), ("Your course's lessons", OWN)):
        if lessons:
            st.header(title, anchor=False)
            _cards(lessons.values())
    every, server = list(offered().values()), link.server_address()
    with st.container(horizontal=True):
        for label, name in (("Worksheet", "worksheet"), ("Answer key", "answers")):
            content = partial(printed, every, server, with_answers=name == "answers")
            download(f"{label} to print (HTML)", f"pima-lab-{name}.html", content)


def _cards(lessons: Iterable[Lesson]) -> None:
    numbers = {name: number for number, name in enumerate(offered(), 1)}
    with st.grid(3, min_column_width=260, gap="xsmall") as grid:
        for lesson in lessons:
            with grid.container(border=True, height="stretch", gap="xxsmall"):
                start_lesson(lesson, f"**{numbers[lesson.name]}\\. {md(lesson.question)}**")
                st.caption(navigation.TITLES[lesson.page])


def start_lesson(lesson: Lesson, label: str) -> None:
    page = navigation.page(lesson.page)
    st.page_link(page, label=label, icon=":material/arrow_forward:", query_params=lesson.entries)


def banner() -> None:
    """Keep the open lesson in view, one stage at a time."""
    lesson, place = offered().get(link.entries().get("lesson", "")), st.container(key="lesson")
    if not lesson:
        return
    with place.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":material/school: **{md(lesson.question)}**", width="stretch")
            stage = st.segmented_control(
                "Stage of the lesson",
                _STAGES,
                default=_PREDICT,
                required=True,
                label_visibility="collapsed",
                key=f"stage of {lesson.name}",
                persist_state="session",
            )
            st.button("Close", type="tertiary", on_click=link.update, args=[{"lesson": None}])
        # What a lesson says holds on its own table alone.
        if len({own.get("table") for own in (lesson.settings, link.entries())} - {None}) > 1:
            start_lesson(lesson, "This lesson is about another table. Go back to it")
        else:
            _stage(lesson, stage)


def _stage(lesson: Lesson, stage: str | None) -> None:
    key = f"prediction of {lesson.name}"
    if stage == _PREDICT:
        st.markdown(_markdown(lesson.prediction))
        st.text_input(
            "Your prediction",
            key=key,
            persist_state="session",
            placeholder="Write your prediction here, then go on to Try it",
            label_visibility="collapsed",
        )
    elif stage == _STEPS:
        st.markdown("\n".join(f"1. {_markdown(step, ' ')}" for step in lesson.steps))
    else:
        if guess := st.session_state.get(key):
            st.caption(f"You predicted: {md(guess)}")
        st.markdown(_markdown(lesson.answer))
        lessons = list(offered().values())
        for following in lessons[lessons.index(lesson) + 1 :][:1]:
            start_lesson(following, f"Next: {md(following.question)}")


def _markdown(text: str, between: str = "\n\n") -> str:
    return between.join(styled(text, md, "**{}**"))


def page_as_lesson(page: str) -> None:
    entries = link.entries()

    def lesson() -> str:
        kept = {key: text for key, text in entries.items() if key not in ("lesson", aside.KEY)}
        return TEMPLATE.format(link=f"{page or 'home'}?{urlencode(kept)}")

    download(
        "Make a lesson of this page",
        "lesson.md",
        lesson,
        help="A text file with this page's settings. Write your lesson into it, and serve its "
        "folder with `pima-lab --lessons FOLDER`.",
        type="tertiary",
    )

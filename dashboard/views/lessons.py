"""Six short lessons: a question, a link that sets the experiment up, and what to look for."""

from dataclasses import dataclass

import streamlit as st

from dashboard.state import link
from dashboard.state.tables import STAND_IN


@dataclass(frozen=True)
class Lesson:
    question: str
    page: str
    settings: dict[str, str]
    look_for: str  # Markdown. The tests hold each conclusion to the stand-in.


LESSONS = {
    "majority": Lesson(
        "Is 66% accuracy any good?",
        "fuzzy",
        {"fuzzy.preset": "paper", "protocol": "paper"},
        "The published rules score about 66%, and so does **Majority**, which never says diabetes. "
        "Send ties to the negative class: accuracy rises to about 76%, but **sensitivity** falls "
        "from over 90% to under 60%. Which would you screen patients with?",
    ),
    "overfitting": Lesson(
        "Does a bigger model know more?",
        "c45",
        {"c45.preset": "paper", "protocol": "cv"},
        "This large tree scores far better on its **training** rows than on held-out ones. The "
        "**Tuned** tree has about half the leaves, and does as well on new rows.",
    ),
    "search": Lesson(
        "Is a longer search a better one?",
        "nand",
        {"nand-ga.preset": "paper"},
        "Cut **Generations** from 100,000 to 1,000. A hundredth of the search costs less than "
        "two points on the held-out rows.",
    ),
    "equation": Lesson(
        "How long must an equation be?",
        "gp",
        {"gp.preset": "paper", "protocol": "cv"},
        "Try to read this equation, then choose **Tuned**. It is less than half the size, and "
        "within a point of the long one, or better.",
    ),
    "support": Lesson(
        "Can a rule for the rarer class survive?",
        "wbbn",
        {"wbbn.preset": "paper"},
        "Only 35% of the rows have diabetes, so at 40% **support** no rule predicts it. Lower "
        "the support and confidence until one appears.",
    ),
    "winner": Lesson(
        "Is the winner really better?",
        "compare",
        {},
        "The best method beats the majority by more than chance, yet the test cannot tell it from "
        "the runner-up. Change the **seed** and watch the order change.",
    ),
}


def lesson_link(name: str) -> dict[str, str]:
    return {"table": STAND_IN, "seed": "0", **LESSONS[name].settings, "lesson": name}


def banner(page: str) -> None:
    """Keep a lesson's task in view on its page."""
    lesson = LESSONS.get(link.entries().get("lesson", ""))
    with st.container(key="lesson", horizontal=True, wrap=False, vertical_alignment="center"):
        # What it says to look for holds on the stand-in alone.
        if lesson and (lesson.page, STAND_IN) == (page, link.entries().get("table", STAND_IN)):
            st.info(f"**{lesson.question}** {lesson.look_for}", icon=":material/school:")
            st.button("Close", type="tertiary", on_click=link.update, args=[{"lesson": None}])

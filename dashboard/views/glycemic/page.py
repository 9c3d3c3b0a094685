"""The glycemic study: four systems, two treatments, and the choice between them."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard.jobs.running import placed
from dashboard.jobs.tracking import mark_stale, track
from dashboard.navigation import TITLES
from dashboard.text import md
from dashboard.views.glycemic.cohorts import cohort_panel, current_cohort
from dashboard.views.glycemic.scores import four_systems, score_card
from dashboard.views.glycemic.settings import METHOD, Shown, choose_system, training_controls
from dashboard.views.glycemic.systems import learning_panel, rules_panel, sets_picture
from dashboard.views.glycemic.treatments import many_patients, one_patient
from dashboard.widgets.controls import HOW_IT_WORKS, MODEL, SCORES, USE, sections
from pima_models.glycemic.cohort import Cohort
from pima_models.glycemic.study import recipe_of, run_study
from pima_models.rendering.wording import shorten

_SECTIONS: dict[str, dict[str, Callable[[Shown], None]]] = {
    MODEL: {"Rules": rules_panel},
    HOW_IT_WORKS: {"Tree": learning_panel},
    SCORES: {"Four systems": four_systems, "10,000 patients": many_patients},
    USE: {"One patient": one_patient, "Cohort": lambda shown: cohort_panel(shown.study.cohort)},
}


def glycemic_page() -> None:
    cohort = current_cohort()
    with st.sidebar:
        kind, group = choose_system()
        preset, changes, options = training_controls()
    _heading(cohort)

    picture, side = st.columns([13, 7], gap="medium")
    key = "glycemic", cohort.title, cohort.digest, json.dumps([preset, changes, options])
    with side.container(key="status"):
        work = partial(run_study, cohort, recipe_of(preset, **changes), **options)
        state = track("glycemic", key, placed(work))
    # An earlier cohort's systems would be mistaken for this one's.
    if state.value is None or state.value.cohort.digest != cohort.digest:
        cohort_panel(cohort)
        return
    shown = Shown(state.value, kind, group)
    with side:
        mark_stale(not state.fresh, ["picture", "card", "tabs"])
        with st.container(key="card", gap="xsmall"):
            score_card(shown)
    with picture.container(key="picture"):
        sets_picture(shown)
    with st.container(key="tabs"):
        sections(_SECTIONS, shown)
    st.caption(f"After {md(METHOD.paper)}")


def _heading(cohort: Cohort) -> None:
    colour = "orange" if cohort.simulated else "gray"
    st.container(horizontal=True).title(TITLES["glycemic"], anchor=False)
    st.markdown(
        "Fuzzy systems predict how a year of each treatment changes a patient's blood sugar, and "
        f"so which to choose. :{colour}-badge[{md(shorten(cohort.title, 40))}]",
        help="The change in the glycemic index has four classes: decrease a lot (below −2), "
        "decrease (−2 to −0.5), stable (−0.5 to 0.5) and increase (above 0.5).",
    )
    if cohort.warnings:
        st.warning(md(" ".join(cohort.warnings[:5])))

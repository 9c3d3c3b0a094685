"""What the tuned preset changes, and what both presets score."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.jobs.running import shared_run
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import settings
from dashboard.text import md
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.parallel import run_all


def both_presets(experiment: Experiment) -> None:
    """Each as it comes, on the visitor's table and splits, and with their aim if they set one."""
    st.caption(md(experiment.entry.tuning))
    both = [
        replace(experiment, preset=preset, parameters={}, **settings.chosen_aim())
        for preset in ("paper", "tuned")
    ]
    quick = sum(each.estimate_seconds() for each in both) < QUICK_SECONDS
    work = partial(run_all, both, list, runner=shared_run)
    with st.container(key="preset-scores"):
        state = track("presets", tuple(both), work, auto=quick, verb="Score both", aside=True)
        if state.fresh and len(state.value) == len(both):
            paper, tuned = (result.test.show(state.value[1].metric) for result in state.value)
            label = METRICS[state.value[1].metric][0]
            st.caption(f"{label} on held-out rows: paper\xa0**{paper}**, tuned\xa0**{tuned}**")

from functools import partial

import streamlit as st

from dashboard.jobs.running import shared_run
from dashboard.jobs.tracking import track
from dashboard.state import settings, tables
from dashboard.text import md, message
from dashboard.views.patient.form import as_read, patient_form, training_spans
from dashboard.views.patient.verdicts import explanations, tally, verdicts_on
from dashboard.widgets.heading import heading
from pima_models.evaluation.comparison import compare
from pima_models.methods import METHODS

table = tables.current()
heading(
    "One patient",
    "Every model, as you set it on its own page, judges the same person. Change a value in the "
    "sidebar and they all answer again. For teaching, not for clinical use.",
    table,
)
experiments = tuple(
    settings.experiment_of(method, table, protocol="holdout", repeats=1)
    for method in METHODS.values()
    if method.page or method.name == "logistic"
)
with st.container():
    work = partial(compare, experiments, one_aim=False, runner=shared_run)
    state = track("patient", experiments, work)
if state.fresh:
    comparison = state.value
    for name, reason in comparison.failures.items():
        st.warning(f"{md(name)}: {message(reason)}")
    results = {n: comparison.results[n] for n in comparison.experiments if n in comparison.results}
    if results:
        first = next(iter(results.values()))
        with st.sidebar:
            patient, who = patient_form(first)
        patient, notes = as_read(patient, first)
        st.markdown(who)
        for note in notes:
            st.caption(f":orange[:material/warning:] {md(note)}")
        verdicts = verdicts_on(patient, results)
        tally(verdicts)
        explanations(verdicts, training_spans(first))
        st.caption(
            "A score gives the verdict, by the model's aim. A risk is a probability, learnt from "
            "the training rows. "
            "Each flip is the smallest change of one input, in standard deviations of the "
            "training rows. It describes the model, not what would happen to a person."
        )

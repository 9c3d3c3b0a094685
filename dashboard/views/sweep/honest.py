"""Scores of a sweep's winner on rows that had no part in choosing it."""

from functools import partial

import streamlit as st

from dashboard.jobs.running import placed
from dashboard.jobs.tracking import track
from dashboard.text import md, mistakes_shown
from dashboard.views.validation import asked
from pima_models.evaluation.display import metrics_table, provenance, show_score, show_seconds
from pima_models.evaluation.nested import SPOILING, nested, nested_seconds
from pima_models.evaluation.runner import run_against
from pima_models.evaluation.sweep import Cell, Sweep


def honest_scores(found: Sweep, best: Cell) -> list[str]:
    """Draw both ways to get one, and give the findings of those that have been asked for."""
    plan, findings = found.plan, []
    st.caption("Nested cross-validation sweeps again inside each fold, and scores that winner.")
    verb = f"Sweep {plan.experiment.folds} more times (about {show_seconds(nested_seconds(plan))})"
    work = placed(partial(nested, plan, metric=found.metric))
    state = track("nested", ("nested", plan, found.metric), work, auto=False, verb=verb)
    if state.fresh and state.value:
        findings.append(state.value.finding)
        st.markdown(md(findings[-1]))
    with mistakes_shown():
        if test := asked.take_test_table(plan.experiment.table):
            # Never unasked, or each change of the sweep would be a look at the test table.
            key = best.experiment, asked.table_key(test)
            scoring = placed(partial(run_against, best.experiment, test))
            state = track("winner", key, scoring, auto=False, verb="Test the winner")
            if state.fresh and (result := state.value):
                score = f"The winner has {show_score(result, found.metric)} on {test.title}."
                findings.append(f"{score} {provenance(result)} {SPOILING}")
                st.markdown(md(f"{score} {SPOILING}"))
                st.table(metrics_table(result), alt="Every metric on the test table")
                st.caption(md(provenance(result)))
    return findings

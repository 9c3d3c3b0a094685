from collections import Counter
from functools import partial

import streamlit as st

from dashboard import navigation
from dashboard.jobs.running import placed
from dashboard.jobs.tracking import track
from dashboard.state import tables
from dashboard.views.papers.claims import paper_panel
from dashboard.views.papers.demonstrations import leak_panel, luck_panel
from dashboard.widgets.controls import lazy_tabs
from dashboard.widgets.heading import heading
from pima_models.studies.papers.checking import check_papers, recorded_check
from pima_models.studies.papers.findings import PAPERS

table = tables.current()
heading(
    "Paper check",
    "The results that the five papers publish, beside what we get by following them.",
    table,
)
check = recorded_check()
with st.container(gap="xsmall"):
    if table.origin == "original":
        verb = "Run the check on your copy (about a minute)"
        work = placed(partial(check_papers, table))
        state = track("papers", ("papers", table), work, auto=False, verb=verb)
        if state.fresh and state.stopped_at is None:
            check = state.value
    else:
        st.markdown(
            "These results were **recorded** on the original Pima table, which Pima Lab does not "
            "hold. If you have a copy, you can run them live."
        )
        st.page_link(navigation.page("data"), label="Upload your copy", icon=":material/upload:")
counts = Counter(finding.verdict for finding in check.findings)
st.markdown(" · ".join(f"**{count}** {verdict}" for verdict, count in counts.most_common()))
lazy_tabs(
    {paper: partial(paper_panel, paper) for paper in PAPERS}
    | {"A leak": partial(leak_panel, table), "Luck of a split": partial(luck_panel, table)},
    check,
)

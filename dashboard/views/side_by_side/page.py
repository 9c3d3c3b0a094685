"""The Side by side page."""

import streamlit as st

from dashboard.jobs.tracking import tracked
from dashboard.state import columns, tables
from dashboard.views.side_by_side.column import (
    DIFFERENCES,
    current_result,
    draw_column,
    like_columns,
    slot,
)
from dashboard.views.side_by_side.differences import where_they_differ
from dashboard.widgets.controls import control
from dashboard.widgets.heading import heading
from dashboard.widgets.rows import pick_row
from dashboard.widgets.settings import aim_controls, design_controls, metric_control
from pima_models.evaluation.experiment import shared_aim


def side_by_side_page() -> None:
    table, letters = tables.current(), columns.letters()
    between = heading("Side by side", "", table)
    with between:
        aim_controls(shared_aim([]), inline=True)
        metric_control(inline=True)
        row = st.container()
        with st.popover("Split", help="The split and the seed, which all columns share."):
            key = f"{columns.PAGE}.protocol"
            protocol = control(columns.SHARED_PROTOCOL, key, columns.usual_protocol())
            design_controls(protocol=protocol, page=columns.PAGE)
    compared = [letter for letter in letters[1:] if like_columns(letter)]
    before = [current_result(letter, table) for letter in compared]
    with st.grid(len(letters), min_column_width=440, gap="medium", key="columns"):
        for letter in letters:
            with st.container(key=f"column-{letter}", gap="xsmall"):
                st.fragment(draw_column, key=slot(letter))(letter, table)
    if before != [current_result(letter, table) for letter in compared]:
        st.rerun()  # an earlier column was marked against a model that has since been trained
    if result := next(filter(None, (tracked(slot(letter)).value for letter in letters)), None):
        with row:
            pick_row(result, optional=True, label_visibility="collapsed")
    st.fragment(where_they_differ, key=DIFFERENCES)(table)

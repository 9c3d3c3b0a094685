"""The leaves as rules, where a click lists the rows that end there."""

import numpy as np
import streamlit as st

from dashboard.state import building
from dashboard.text import md
from dashboard.widgets.rows import rows_dialog
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.c45.wording import rule
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import part_of

_MOST_RULES = 200
_PART = "A row that lacks a tested value counts in part."


def rules_panel(result: Result) -> None:
    tree, test = result.model, result.folds[0].test
    leaves = np.flatnonzero(tree.width == 0)
    leaves = leaves[np.argsort(-tree.totals[leaves], kind="stable")[:_MOST_RULES]].tolist()
    held_out = tree.counts_of(result.matrix[test], result.table.labels[test])
    rules = tree.table(leaves).assign(
        **{"Held out": held_out[leaves].sum(axis=1)},
        Wrong=held_out[leaves, 1 - tree.verdicts[leaves]],
        Rows="Rows",
    )
    if hidden := building.is_hidden(result.experiment):
        rules = rules.drop(columns=["Held out", "Wrong"])
    parts = "training" if hidden else "training and held-out"
    st.caption(
        f"A rule for each leaf, the largest first, with the {parts} rows that end "
        f"there, and how many of each it gets wrong. {part_of(len(leaves), tree.size)}"
    )
    numbers = dict.fromkeys(rules.columns[2:], (",.1f", _PART))
    if clicked := wrapping_table(rules, "c45 rules", numbers, ["Rows"]):
        _rows_at(result, leaves[clicked[1]])


def _rows_at(result: Result, leaf: int) -> None:
    tree = result.model
    shares = tree.arriving(result.matrix, leaf)
    positions = np.flatnonzero(shares)
    verdict = tree.schema.classes[tree.verdicts[leaf]]
    heading = f"If **{md(rule(tree, leaf))}**, then {md(verdict)}."
    parts = np.where(np.isin(positions, result.folds[0].test), "held out", "training")
    more = {"Part": parts, "Share at this leaf": shares[positions].round(3)}
    rows_dialog(heading, result.table, positions, **more)

"""The held-out rows on which two models agree and differ."""

import numpy as np
import streamlit as st

from dashboard.text import md
from dashboard.widgets.rows import rows_dialog
from pima_models.evaluation.result import Result


def agreement(first: Result, second: Result, *names: str) -> None:
    """A button for each count, which lists its rows. The two must share their splits."""
    one, other = first.predictions, second.predictions
    differ, first_right = one["verdict"] != other["verdict"], one["verdict"] == one["label"]
    groups = {
        "Both are right": ~differ & first_right,
        f"Only {md(names[0])} is right": differ & first_right,
        f"Only {md(names[1])} is right": differ & ~first_right,
        "Both are wrong": ~differ & ~first_right,
        "They disagree": differ,
    }
    st.caption(f"Of {len(one):,} held-out verdicts. Click a count to list its rows.")
    with st.grid(min_column_width=190, gap="xsmall"):
        for place, (label, chosen) in enumerate(groups.items()):
            text = f"{label}: **{chosen.sum():,}**"
            if st.button(text, key=f"pair rows {place}", width="stretch", wrap=True):
                said = {
                    f"{name} says": np.take(first.table.classes, found["verdict"][chosen])
                    for name, found in zip(names, (one, other), strict=True)
                }
                rows_dialog(f"{label}.", first.table, one["position"][chosen].to_numpy(), **said)

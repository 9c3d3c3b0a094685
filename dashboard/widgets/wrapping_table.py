"""A table of rules or steps that wraps to any width, where a grid would hide its last columns."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.widgets.components import component


def wrapping_table(
    rules: pd.DataFrame,
    key: str,
    numbers: Mapping[str, tuple[str, str]] | None = None,
    buttons: Collection[str] = (),
    on_click: Callable[[str, int], None] | None = None,
    height: int = 440,
    alt: str = "Rules",
    named_by: str = "",
) -> tuple[str, int] | None:
    """Gives the column and the place of the button that was just clicked.

    `numbers` has a format and a meaning for some columns. Those in `buttons` hold their labels.
    A screen reader knows a button's line by the column `named_by`, or else as a numbered rule.
    """

    def column(name: str, cells: pd.Series) -> dict[str, Any]:
        form, meaning = (numbers or {}).get(name, ("," if cells.dtype.kind == "i" else ".4g", ""))
        found: dict[str, Any] = {"name": name, "help": meaning, "button": name in buttons}
        if cells.dtype.kind == "b":
            cells = cells.map({True: "yes", False: "no"})
        if cells.dtype.kind not in "if":
            return found | {"texts": list(map(str, cells))}
        texts = [format(cell, form) if cell == cell else "–" for cell in cells.tolist()]
        return found | {"texts": texts, "keys": cells.fillna(0).tolist()}

    def clicked() -> None:
        if on_click and st.session_state[key].clicked:
            on_click(*st.session_state[key].clicked)

    data = {"columns": [column(*each) for each in rules.items()], "height": height, "alt": alt}
    data["names"] = list(rules[named_by]) if named_by else []
    return component(__file__)(key=key, data=data, on_clicked_change=clicked).clicked

"""The columns of Side by side, as the link holds them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import streamlit as st

from dashboard import navigation
from dashboard.state import link, settings
from dashboard.state.aside import COLUMNS
from pima_models.core.method import Method
from pima_models.core.parameters import Choice
from pima_models.evaluation.experiment import PROTOCOL, Experiment
from pima_models.methods import METHODS
from pima_models.tables.table import Table

PAGE = "side_by_side"
METHOD = Choice("method", "Method", "", options={name: m.title for name, m in METHODS.items()})
# Each paper splits the rows its own way, and the columns share theirs.
SHARED_PROTOCOL = replace(PROTOCOL, options={k: PROTOCOL.options[k] for k in ("holdout", "cv")})
_ORDERS = ["".join(letters) for count in (2, 3) for letters in permutations(COLUMNS, count)]
_ORDER = Choice("columns", "Columns", "", options={order: order for order in _ORDERS})
_ORDER_KEY = f"{PAGE}.columns"
_OPENING = {"a": "nand-ga", "b": "gp", "c": "wbbn"}


def letters() -> str:
    return link.read(_ORDER, _ORDER_KEY, "ab")


def method_of(letter: str) -> Method:
    return METHODS[link.read(METHOD, f"{letter}.method", _OPENING[letter])]


def usual_protocol() -> str:
    return "cv" if settings.design_of().get("protocol") == "cv" else "holdout"


def design() -> dict[str, Any]:
    protocol = link.read(SHARED_PROTOCOL, f"{PAGE}.protocol", usual_protocol())
    return {"aim": "auto"} | settings.design_of(PAGE) | {"protocol": protocol}


def experiment_of(letter: str, table: Table) -> Experiment:
    return settings.experiment_of(method_of(letter), table, f"{letter}.", **design())


def fill(letter: str, experiment: Experiment) -> None:
    entries = settings.method_entries(experiment, f"{letter}.")
    link.update({f"{letter}.method": experiment.method} | entries)


def arrange(order: str) -> None:
    link.update({_ORDER_KEY: link.entry(_ORDER, order, "ab")})


def duplicate(letter: str, experiment: Experiment) -> None:
    """The pair comes first, so that it is the other column that a narrow screen moves down."""
    (free,) = set(COLUMNS) - set(letters())
    fill(free, experiment)
    arrange(letter + free + letters().replace(letter, ""))


def open_beside(experiments: Sequence[Experiment]) -> None:
    """Go to the page with these two, scored as on the page that the visitor comes from."""
    link.update({key: None for key in link.entries() if key.startswith(f"{PAGE}.")})
    for letter, experiment in zip(COLUMNS, experiments, strict=False):
        fill(letter, experiment)
    st.switch_page(navigation.page(PAGE))

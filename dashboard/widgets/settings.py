"""The controls of a method and of how it is scored."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.state import aside, link, redrawing, tables
from dashboard.state.settings import changed_keys, changes_of, design_of, preset_of
from dashboard.text import md
from dashboard.widgets.controls import control
from dashboard.widgets.expectations import what_to_expect
from pima_models.core.errors import InputError
from pima_models.core.method import AIM, MIN_SENSITIVITY, PRESET, Method
from pima_models.core.parameters import Parameter, Structured
from pima_models.evaluation.experiment import DESIGN, MISSING, PROTOCOL, design_defaults
from pima_models.evaluation.metrics import METRIC
from pima_models.tables.table import Table

_METRIC = replace(METRIC, options={"aim": "As the aim asks", **METRIC.options})


def parameter_controls(method: Method, table: Table, over_results: bool = False) -> DeltaGenerator:
    """The preset and the main parameters in view, the rest folded away.

    It gives the place under the preset, for what a page has to say of that. `over_results` says
    that `redrawing.results` follows.
    """

    def own(main: bool) -> None:
        draw = partial(own_controls, method, table, main)
        if over_results:
            redrawing.controls(method, "main controls" if main else "more controls", draw)
        else:
            draw()

    preset = control(PRESET, f"{method.name}.preset", "tuned")
    under_preset = st.container(key="tuning", gap=None)
    own(main=True)
    aim_controls(method.settings(preset))
    if acting(method, main=False):
        with st.expander("More parameters"):
            own(main=False)
    reset_button(method)
    return under_preset


def acting(method: Method, main: bool, scope: str = "") -> list[Parameter]:
    """The main parameters, or the others, that have a widget and count at the present settings."""
    values = method.settings(preset_of(method, scope)) | changes_of(method, scope)
    plain = (p for p in method.own_parameters if not isinstance(p, Structured))
    return [parameter for parameter in plain if parameter.main == main and parameter.acts(values)]


def own_controls(method: Method, table: Table, main: bool, scope: str = "", **options: Any) -> None:
    defaults, paper = method.settings(preset_of(method, scope)), method.settings("paper")
    for parameter in acting(method, main, scope):
        control(
            parameter,
            f"{scope}{method.name}.{parameter.name}",
            defaults[parameter.name],
            columns=list(table.frame.columns),
            note=f"Paper: {md(parameter.show(paper[parameter.name]))}."
            + what_to_expect(method, parameter),
            **options,
        )


def reset_button(method: Method, scope: str = "", then: Callable[[], None] | None = None) -> None:
    def reset() -> None:
        link.update(dict.fromkeys(changed_keys(method, scope)))
        if then:
            then()

    st.button(
        "Reset to the preset",
        key=f"reset {scope}",
        icon=":material/undo:",
        disabled=not changed_keys(method, scope),
        on_click=reset,
        width="stretch",
    )


def aim_controls(defaults: Mapping[str, Any], page: str = "", inline: bool = False) -> None:
    """The visitor's aim holds on every page, except on a `page` that has been given its own."""
    if control(AIM, page + AIM.name, defaults[AIM.name], inline=inline) == "sensitivity":
        control(MIN_SENSITIVITY, page + MIN_SENSITIVITY.name, defaults[MIN_SENSITIVITY.name])


def metric_control(inline: bool = False) -> None:
    control(_METRIC, METRIC.name, "aim", inline=inline)


def note_edits_aside(method: Method, scope: str = "") -> None:
    """Say which of the visitor's edits are waiting, and for what."""
    waiting = aside.waiting(link.entries())
    edits = {
        f"{scope}{method.name}.{p.name}": p for p in method.parameters if isinstance(p, Structured)
    }
    own = [each for each in waiting if each.key in edits]
    for each in own:
        now = aside.context(each.key, link.entries())
        needs = [_needed(method, k, text) for k, text in each.context.items() if now.get(k) != text]
        st.caption(
            f":material/inventory_2: Set aside: {edits[each.key].label.lower()}. They come back "
            f"with {md(', '.join(needs))}."
        )
    if own:
        rest = {aside.KEY: aside.entry([each for each in waiting if each not in own])}
        st.button(
            "Discard them", f"discard {scope}", type="tertiary", on_click=link.update, args=[rest]
        )


def _needed(method: Method, key: str, text: str) -> str:
    known, key = {p.name: p for p in (PRESET, *method.parameters)}, key.rpartition(".")[2]
    with suppress(KeyError, InputError):  # like all of a link, it may have been edited
        return known[key].phrase(known[key].parse(text))
    return f"the table {table.title}" if (table := tables.find(text)) else "their own table"


def design_controls(
    method: Method | None = None, protocol: str | None = None, page: str = ""
) -> None:
    """The controls of `DESIGN` that apply. A `page` that fixes the `protocol` keeps its own."""
    if protocol is None:
        # Each paper has its own way with these, which an earlier choice must not hide.
        protocol = control(
            PROTOCOL, "protocol", "holdout", resets=["test_share", "repeats", MISSING.name]
        )
    folded = protocol == "cv" or (
        protocol == "paper" and method and method.protocol.split == "folds"
    )
    hidden: Collection[str] = {"protocol", "test_share" if folded else "folds"}
    defaults = design_defaults(protocol, method) | (design_of() if page else {})
    for setting in DESIGN:
        if setting.name not in hidden:
            key = f"{page}.{setting.name}" if page else setting.name
            control(setting, key, defaults[setting.name])

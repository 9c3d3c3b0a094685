"""From the link to an experiment and back, and the controls in between."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import streamlit as st

from dashboard import aside, link, navigation, tables
from dashboard.controls import control
from dashboard.text import md
from pima_models.errors import InputError
from pima_models.experiment import DESIGN, MISSING, PROTOCOL, Experiment, design_defaults
from pima_models.method import PRESET, Method
from pima_models.methods import METHODS
from pima_models.parameters import Parameter, Structured
from pima_models.tables.table import Table


def preset_of(method: Method) -> str:
    return link.read(PRESET, f"{method.name}.preset", "tuned")


def _changed_keys(method: Method) -> list[str]:
    prefix = f"{method.name}."
    return [key for key in link.entries() if key.startswith(prefix) and key != prefix + "preset"]


def changes_of(method: Method) -> dict[str, Any]:
    """The parameters that the visitor has set."""
    changes = {}
    for key in _changed_keys(method):
        try:
            parameter = method.parameter(key.partition(".")[2])
        except InputError as error:
            link.reject(key, error)
        changes[parameter.name] = link.read(parameter, key, None)
    return changes


def design_of(page: str = "") -> dict[str, Any]:
    """The settings of `DESIGN` that the visitor has set. A `page` may have its own over them."""
    return {
        setting.name: link.read(setting, key, None)
        for setting in DESIGN
        for key in (setting.name, f"{page}.{setting.name}")
        if key in link.entries()
    }


def experiment_of(method: Method, table: Table, **design: Any) -> Experiment:
    """The visitor's experiment with this method. `design` overrides theirs."""
    return Experiment(
        table, method.name, preset_of(method), changes_of(method), **design_of() | design
    )


def set_parameters(name: str, **values: Any) -> None:
    """Change a method's parameters. Call it in a callback, or follow it with `st.rerun()`."""
    method = METHODS[name]
    preset = method.settings(preset_of(method))
    link.update(
        {
            f"{name}.{key}": link.entry(method.parameter(key), value, preset[key])
            for key, value in values.items()
        }
    )


def experiment_entries(experiment: Experiment) -> dict[str, str]:
    """The link's entries that set up exactly this experiment."""
    method = experiment.entry
    defaults = design_defaults(experiment.protocol, method) | {"seed": None}
    entries = (
        tables.table_entries(experiment.table)
        | {s.name: link.entry(s, experiment.design[s.name], defaults[s.name]) for s in DESIGN}
        | {f"{method.name}.preset": experiment.preset}
        | {
            f"{method.name}.{name}": method.parameter(name).format(value)
            for name, value in experiment.parameters.items()
        }
    )
    if method.page != method.name and method.page:
        entries[f"{method.page}.method"] = method.name
    return {key: text for key, text in entries.items() if text is not None}


def open_experiment(experiment: Experiment) -> None:
    """Go to the method's page, with this experiment set up."""
    own = (f"{experiment.method}.{parameter.name}" for parameter in experiment.entry.parameters)
    replaced = [*own, "read", *(setting.name for setting in DESIGN)]
    link.update(dict.fromkeys(replaced) | experiment_entries(experiment))
    st.switch_page(navigation.page(experiment.entry.page or "compare"))


def parameter_controls(method: Method, table: Table) -> None:
    """The preset and the main parameters in view, the rest folded away."""
    name = method.name
    preset = control(PRESET, f"{name}.preset", "tuned")
    defaults, paper = method.settings(preset), method.settings("paper")

    def draw(parameter: Parameter) -> None:
        control(
            parameter,
            f"{name}.{parameter.name}",
            defaults[parameter.name],
            columns=list(table.frame.columns),
            note=f"Paper: {md(parameter.show(paper[parameter.name]))}.",
        )

    values = defaults | changes_of(method)
    plain = [p for p in method.parameters if not isinstance(p, Structured) and p.acts(values)]
    for parameter in plain:
        if parameter.main:
            draw(parameter)
    if folded := [parameter for parameter in plain if not parameter.main]:
        with st.expander("More parameters"):
            for parameter in folded:
                draw(parameter)
    st.button(
        "Reset to the preset",
        icon=":material/undo:",
        disabled=not _changed_keys(method),
        on_click=link.update,
        args=[dict.fromkeys(_changed_keys(method))],
        width="stretch",
    )


def note_edits_aside(method: Method) -> None:
    """Say which of the visitor's edits are waiting, and for what."""
    waiting = aside.waiting(link.entries())
    edits = {f"{method.name}.{p.name}": p for p in method.parameters if isinstance(p, Structured)}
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
        st.button("Discard them", type="tertiary", on_click=link.update, args=[rest])


def _needed(method: Method, key: str, text: str) -> str:
    known = {f"{method.name}.{p.name}": p for p in (PRESET, *method.parameters)}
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

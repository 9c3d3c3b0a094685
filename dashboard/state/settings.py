"""From the link to an experiment and back. A `scope`, such as `a.`, names a column's settings."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from dashboard import navigation
from dashboard.state import link, tables
from pima_models.core.errors import InputError
from pima_models.core.method import AIMING, PRESET, Method
from pima_models.evaluation.experiment import DESIGN, SHARED, Experiment, design_defaults
from pima_models.evaluation.metrics import METRIC
from pima_models.methods import METHODS
from pima_models.tables.table import Table


def preset_of(method: Method, scope: str = "") -> str:
    return link.read(PRESET, f"{scope}{method.name}.preset", "tuned")


def changed_keys(
    method: Method, scope: str = "", entries: Iterable[str] | None = None
) -> list[str]:
    """Among the link's, unless other `entries` are given."""
    entries = link.entries() if entries is None else entries
    prefix = f"{scope}{method.name}."
    others = prefix + "preset", prefix + "method"  # a page may have the name of its first method
    return [key for key in entries if key.startswith(prefix) and key not in others]


def changes_of(method: Method, scope: str = "") -> dict[str, Any]:
    """The parameters that the visitor has set."""
    changes = {}
    for key in changed_keys(method, scope):
        try:
            parameter = method.parameter(key.removeprefix(f"{scope}{method.name}."))
        except InputError as error:
            link.reject(key, error)
        if parameter in AIMING:
            link.reject(key, InputError(f"All methods share {parameter.name}: write it alone."))
        changes[parameter.name] = link.read(parameter, key, None)
    return changes


def design_of(page: str = "") -> dict[str, Any]:
    """The `SHARED` settings that the visitor has set. A `page` may have its own over them."""
    return {
        setting.name: link.read(setting, key, None)
        for setting in SHARED
        for key in (setting.name, f"{page}.{setting.name}")
        if key in link.entries()
    }


def chosen_aim() -> dict[str, Any]:
    """Nothing, where the visitor leaves the aim to the presets."""
    return {p.name: link.read(p, p.name, None) for p in AIMING if p.name in link.entries()}


def chosen_metric() -> str | None:
    """What the visitor ranks by, unless they leave that to the aim."""
    return link.read(METRIC, METRIC.name, None)


def experiment_of(method: Method, table: Table, scope: str = "", **design: Any) -> Experiment:
    """The visitor's experiment with this method. `design` overrides theirs."""
    own = preset_of(method, scope), changes_of(method, scope)
    return Experiment(table, method.name, *own, **design_of() | design)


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


def method_entries(experiment: Experiment, scope: str = "") -> dict[str, str | None]:
    """What `link.update` needs to give a method this preset and these changes, and no others."""
    method, changes = experiment.entry, experiment.own_changes
    texts = {p.name: p.format(changes[p.name]) for p in method.parameters if p.name in changes}
    entries = dict.fromkeys(p.name for p in method.own_parameters) | texts
    return {
        f"{scope}{method.name}.{k}": v for k, v in (entries | {"preset": experiment.preset}).items()
    }


def chosen_on_page(method: Method) -> dict[str, str]:
    """The entry that picks a method on its page. One with the page's own name needs none."""
    return {f"{method.page}.method": method.name} if method.page not in (None, method.name) else {}


def experiment_entries(experiment: Experiment) -> dict[str, str]:
    """The link's entries that set up exactly this experiment."""
    method = experiment.entry
    defaults = design_defaults(experiment.protocol, method) | {"seed": None}
    entries = (
        tables.table_entries(experiment.table)
        | {s.name: link.entry(s, experiment.design[s.name], defaults[s.name]) for s in DESIGN}
        | {p.name: p.format(value) for p in AIMING if (value := experiment.parameters.get(p.name))}
        | method_entries(experiment)
    )
    entries |= chosen_on_page(method)
    return {key: text for key, text in entries.items() if text is not None}


def open_experiment(experiment: Experiment) -> None:
    """Go to the method's page, with this experiment set up."""
    replaced = dict.fromkeys(
        ["read", f"{experiment.entry.page}.method", *(setting.name for setting in SHARED)]
    )
    link.update(replaced | method_entries(experiment) | experiment_entries(experiment))
    st.switch_page(navigation.page(experiment.entry.page or "compare"))

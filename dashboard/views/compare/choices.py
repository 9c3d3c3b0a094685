"""What is compared: the visitor's choice of methods, and their pinned runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import Field

from dashboard.state import link, pins, settings
from dashboard.widgets.controls import control, tied
from dashboard.widgets.settings import aim_controls, design_controls, metric_control, own_controls
from pima_models.core.method import AIMING
from pima_models.core.parameters import Choices, Flag
from pima_models.evaluation.experiment import (
    FOLDS,
    MISSING,
    REPEATS,
    SEED,
    Experiment,
    design_defaults,
    shared_aim,
)
from pima_models.evaluation.saving import on_one_design
from pima_models.methods import METHODS
from pima_models.tables.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class _Group(Choices):
    """Any number of methods, written `a,b`, `all` or `none` in the link."""

    usual: list[str]
    preset: str = "tuned"

    @property
    def key(self) -> str:
        return f"compare.{self.name}"

    @property
    def annotation(self) -> Any:
        word: Any = Literal[tuple(self.options)]
        return Annotated[list[word], Field(max_length=len(self.options))]

    def parse(self, text: str) -> Any:
        return super().parse({"none": "", "all": ",".join(self.options)}.get(text, text))

    def format(self, value: Any) -> str:
        return ",".join(value) or "none"


_PAPERS = {name: method.title for name, method in METHODS.items() if method.page}
_TUNED = _Group(
    "tuned",
    "Tuned methods",
    "Our best readable model of each paper's idea. To compare settings of your own, pin them on "
    "the method's page.",
    options=_PAPERS,
    usual=list(_PAPERS),
)
_BASELINES = _Group(
    "baselines",
    "Baselines",
    "Standard classifiers, at their usual settings unless you change those below.",
    options={name: method.title for name, method in METHODS.items() if not method.page},
    usual=["majority", "threshold", "logistic"],
)
_PUBLISHED = _Group(
    "paper",
    "Paper presets",
    "The methods as published, flaws included. Some are slow.",
    options=_PAPERS,
    usual=[],
    preset="paper",
)
_GROUPS = (_TUNED, _BASELINES, _PUBLISHED)
_OWN_DESIGN = (MISSING, FOLDS, REPEATS, SEED)
_ONE_SPLIT = Flag(
    "one_split",
    "On the builder's hold-out",
    "A pinned model was built by hand. Its builder has seen the training rows, so only the rows "
    "that were held out then can score it fairly. Cross-validation leaves it unranked.",
)


def choose_experiments(table: Table) -> list[Experiment]:
    """Draw the controls, and give what they ask for."""
    aim_controls(_pinned_aim(table) | settings.chosen_aim(), "compare.")
    metric_control()
    with st.container(horizontal=True, gap="xsmall"):
        for label, meaning, changes in (
            ("All", "Every tuned method and baseline.", {_TUNED.key: None, _BASELINES.key: "all"}),
            ("None", "Only pinned runs.", {group.key: "none" for group in _GROUPS}),
            ("Reset", "The opening choice.", {group.key: None for group in _GROUPS}),
        ):
            st.button(label, help=meaning, on_click=link.update, args=[changes], width="stretch")
    chosen = {group: control(group, group.key, group.usual) for group in (_TUNED, _BASELINES)}
    with st.expander("As published", expanded=_PUBLISHED.key in link.entries()):
        chosen[_PUBLISHED] = control(_PUBLISHED, _PUBLISHED.key, _PUBLISHED.usual)
    baselines = [METHODS[name] for name in METHODS if name in chosen[_BASELINES]]
    if adjustable := [method for method in baselines if method.own_parameters]:
        changed = any(map(settings.changed_keys, adjustable))
        with st.expander("Baselines' parameters", expanded=changed):
            for method in adjustable:
                st.markdown(f"**{method.title}**")
                own_controls(method, table, main=True)
    with st.expander("Scoring and seed"):
        if _built_on(table):
            control(_ONE_SPLIT, f"compare.{_ONE_SPLIT.name}", True)
        if design(table)["protocol"] == "cv":
            design_controls(protocol="cv", page="compare")

    # In the registry's order, so that the order of clicks makes no new job.
    runs = [(name, group.preset) for group in _GROUPS for name in METHODS if name in chosen[group]]
    own = {method.name: settings.changes_of(method) for method in baselines}
    shared = design(table)
    return [Experiment(table, *run, own.get(run[0], {}), **shared) for run in runs]


def design(table: Table) -> dict[str, Any]:
    """How this page trains and scores, with nothing left to a default."""
    given = design_defaults("cv") | _pinned_aim(table) | settings.design_of("compare")
    own = {"protocol": "cv"} | {each.name: given[each.name] for each in (*_OWN_DESIGN, *AIMING)}
    return own | _built_on(table) if link.read(_ONE_SPLIT, "compare.one_split", True) else own


def _built_on(table: Table) -> dict[str, Any]:
    """The hold-out on which the first hand-built pin was built, if there is one."""
    designs = (r.design for r in pins.pinned_on(table) if r.parameters.get("built") is not None)
    return next((d for d in designs if (d.get("protocol"), d.get("repeats")) == ("holdout", 1)), {})


def _pinned_aim(table: Table) -> dict[str, Any]:
    """An aim that was set for a pinned run holds until the visitor chooses another."""
    runs = [run.experiment(table) for run in pins.pinned_on(table)]
    return shared_aim([run for run in runs if run.asks_for_aim])


def keep_design(values: Mapping[str, Any]) -> None:
    """Make these the page's own, whatever happens on other pages."""
    own = (setting for setting in (*_OWN_DESIGN, *AIMING) if setting.name in values)
    link.update({f"compare.{s.name}": s.format(values[s.name]) for s in own})


def pinned_experiments(table: Table) -> list[Experiment]:
    return on_one_design(pins.pinned_on(table), table, design(table))


def pick_name(label: str, key: str, names: list[str], default: str) -> str:
    """Choose one of the compared runs. A link may name one that is not there, or not yet."""
    named = link.entries().get(key)
    chosen = named if named in names else default

    # While results arrive, a browser that lags sends back earlier values as if they were choices.
    # So each ranking has a widget of its own, and the value that it opened with is no choice.
    def store(name: str) -> None:
        if name != chosen:
            link.update({key: name})

    st.selectbox(label, names, **tied(f"{key} {hash(tuple(names))}", chosen, store))
    return chosen

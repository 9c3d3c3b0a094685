"""The study's settings and edits, which the link holds, and the study as they show it."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard.state import link
from dashboard.text import message
from dashboard.widgets.controls import control
from pima_models.core.errors import InputError
from pima_models.core.method import PRESET
from pima_models.core.parameters import Choice
from pima_models.evaluation.experiment import FOLDS, SEED
from pima_models.fuzzy.edits import edits_between
from pima_models.fuzzy.parameters import RULE_EDITS, SET_EDITS
from pima_models.fuzzy.system import FuzzySystem
from pima_models.glycemic.folds import Score
from pima_models.glycemic.published import GROUPS, KINDS
from pima_models.glycemic.study import Arm, Study
from pima_models.methods import METHODS

METHOD = METHODS["neuro-fuzzy"]

_KIND = Choice(
    "kind",
    "System",
    "An automatic system learns its sets and rules from the patients. The paper's expert system "
    "has published input sets, and most of its rules here are this project's.",
    options=KINDS,
)
_GROUP = Choice(
    "group",
    "Treatment",
    "The intervention is case management by nurses, with group teaching, home visits and calls. "
    "Each treatment has its own systems.",
    options=GROUPS,
)
_SETS = Choice(
    "input_sets",
    "Input sets",
    "ANFIS learns them from this cohort, or they are the paper's trained sets, Tables 2 and 3.",
    options={"learnt": "Learnt", "published": "Published"},
)
_OUTPUTS = Choice(
    "output_sets",
    "Output sets",
    "The paper fitted Tables 4 and 6 to its own patients. Fitted does the same for yours: the sets "
    "span the training patients' changes, with the overlaps that class most of them rightly.",
    options={"published": "Published", "fitted": "Fitted"},
)
_FOR_TREES, _FOR_ANFIS = ("confidence", "smallest_leaf", "tree_cuts"), ("epochs", "step")
_EDITS = {"sets": SET_EDITS, "rules": RULE_EDITS}


def _edit_key(kind: str, group: str, part: str) -> str:
    return f"glycemic.{kind}_{group}_{part}"


def choose_system() -> tuple[str, str]:
    kind = control(_KIND, "glycemic.kind", "automatic")
    return kind, control(_GROUP, "glycemic.group", "intervention")


def training_controls() -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The preset, the changes to it, and the keywords of `run_study`."""
    keys = {name: f"glycemic.{name}" for name in (*_FOR_TREES, *_FOR_ANFIS)}
    fitted = control(_OUTPUTS, "glycemic.output_sets", "published") == "fitted"
    st.caption("The automatic systems")
    preset = control(PRESET, "glycemic.preset", "paper", resets=list(keys.values()))
    published = control(_SETS, "glycemic.input_sets", "learnt") == "published"
    defaults, changes = METHOD.settings(preset), {}
    with st.expander("More parameters"):
        for name in _FOR_TREES if published else keys:
            parameter = METHOD.parameter(name)
            note = f"Paper: {parameter.show(parameter.paper)}."
            changes[name] = control(parameter, keys[name], defaults[name], note=note)
    with st.expander("Scoring and seed"):
        design = {"folds": control(FOLDS, "folds", 10), "seed": control(SEED, "seed", 0)}
    edits = (_edit_key(kind, group, part) for kind in KINDS for group in GROUPS for part in _EDITS)
    changed = [key for key in (*keys.values(), *edits) if key in link.entries()]
    st.button(
        "Reset to the preset",
        icon=":material/undo:",
        disabled=not changed,
        on_click=link.update,
        args=[dict.fromkeys(changed)],
        width="stretch",
    )
    return preset, changes, design | {"published_sets": published, "fitted_outputs": fitted}


@dataclass(frozen=True)
class Shown:
    """One of the four systems, with the visitor's edits."""

    study: Study
    kind: str
    group: str

    @property
    def arm(self) -> Arm:
        return self.study.arms[self.group]

    @property
    def title(self) -> str:
        return f"{KINDS[self.kind]}, {GROUPS[self.group].lower()}"

    @property
    def learns(self) -> bool:
        return self.kind == "automatic" or self.study.fitted_outputs

    @property
    def patients(self) -> str:
        return "simulated patients" if self.study.cohort.simulated else "patients"

    @property
    def edits(self) -> dict[str, Any]:
        found = {}
        for part, parameter in _EDITS.items():
            key = _edit_key(self.kind, self.group, part)
            found[part] = link.read(parameter, key, None)
            try:
                self.arm.system(self.kind, **found)
            except InputError as error:
                link.reject(key, error)
        return found

    @property
    def base(self) -> FuzzySystem:
        return self.arm.system(self.kind)

    @property
    def system(self) -> FuzzySystem:
        return self.arm.system(self.kind, **self.edits)

    def score(self) -> Score:
        return self.arm.score(self.kind, **self.edits)

    def store(self, edited: FuzzySystem) -> None:
        """Keep the differences from the unedited system in the link."""
        try:
            link.update(
                {
                    _edit_key(self.kind, self.group, part): link.entry(_EDITS[part], edits, None)
                    for part, edits in edits_between(self.base, edited, **self.edits).items()
                }
            )
        except InputError as error:
            st.toast(message(error))

    def both_groups(self) -> list[Shown]:
        return [Shown(self.study, self.kind, group) for group in GROUPS]

"""The fuzzy classifier's page, and how any method page edits its fuzzy system."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from dashboard.state import settings
from dashboard.text import message
from dashboard.views.build.frame import Builder
from dashboard.views.fuzzy.rule_editor import rule_editor
from dashboard.views.fuzzy.rule_viewer import rule_viewer
from dashboard.views.fuzzy.set_editor import OnChange, set_editor
from dashboard.views.method_page import View
from dashboard.views.surface import decision_surface
from dashboard.views.training import learning_curve
from dashboard.widgets.controls import HOW_IT_WORKS, MODEL
from dashboard.widgets.rows import pick_row, rows_dialog
from pima_models.core.errors import InputError
from pima_models.evaluation.metrics import Confusion, Tally, metric_words, show_metric
from pima_models.evaluation.result import Result
from pima_models.evaluation.runner import run
from pima_models.fuzzy.edits import apply_edits, edits_between
from pima_models.fuzzy.system import FuzzySystem


class _Editing(NamedTuple):
    system: FuzzySystem
    matrix: np.ndarray
    labels: np.ndarray
    key: str
    on_change: OnChange


def _editing(result: Result, base: FuzzySystem, part: str) -> _Editing:
    """The editors' arguments. They show the link's edits, even while those are being scored."""
    method, train = result.experiment.entry, result.folds[0].train
    changes, system = settings.changes_of(method), result.model.system
    edits = {name: changes.get(name) for name in ("sets", "rules")}
    with suppress(InputError):  # the page reports it
        system = apply_edits(base, **edits)

    def store(edited: FuzzySystem) -> None:
        try:
            changed = edits_between(base, edited, **edits)[part]
            settings.set_parameters(method.name, **{part: changed})
        except InputError as error:
            st.toast(message(error))

    rows = result.matrix[train], result.table.labels[train]
    return _Editing(system, *rows, f"{method.name} {part}", store)


def sets_panel(result: Result, base: FuzzySystem) -> None:
    """The set editor for a method with `sets` and `rules` parameters. `base` has no edits."""
    set_editor(*_editing(result, base, "sets"), base)
    if result.experiment.making:
        return
    test = result.folds[0].test
    counts = Confusion.of(result.table.labels[test], base.infer(result.matrix[test]).verdicts)
    tallies = Tally(counts, None), result.folds[0].on_test
    unedited, edited = (show_metric(result.metric, each.value(result.metric)) for each in tallies)
    # It is there before any edit too, or the first one would move the rule table below it.
    st.caption(
        f"On its {len(test):,} held-out rows this model's {metric_words(result.metric)} is "
        f"{unedited} as learnt and {edited} as edited. Edits chosen by watching a score make that "
        "score optimistic."
    )


def rules_panel(result: Result, base: FuzzySystem) -> None:
    editing = _editing(result, base, "rules")
    clicked = rule_editor(*editing, len(base.rules), lists_rows=True)
    method = result.experiment.entry
    if "rules" in settings.changes_of(method) and base.rules:
        reset = partial(settings.set_parameters, method.name, rules=None)
        st.button("Reset rules", icon=":material/undo:", on_click=reset)
        st.caption("A learnt rule whose wording you change is switched off, and yours is added.")
    if clicked is not None:
        alone = replace(editing.system, rules=(editing.system.rules[clicked],))
        strengths = alone.strengths(editing.matrix)[0]
        order = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]
        heading = f"The training rows on which rule {clicked + 1} fires, strongest first."
        rows_dialog(heading, result.table, result.folds[0].train[order], Strength=strengths[order])


def viewer_panel(result: Result) -> None:
    position = pick_row(result, width=300)
    filled = np.flatnonzero(result.filled(position))
    rule_viewer(result.model.system, result.matrix[position], filled.tolist())


def surface_panel(result: Result) -> None:
    rules = result.model.system.rules
    learnt = len(result.estimator.history_) > 0
    decision_surface(result, [i for rule in rules if learnt for i, _ in rule.conditions])


def _picture(result: Result) -> None:
    sets_panel(result, result.estimator.details_)
    test = result.folds[0].test
    found = result.model.system.infer(result.matrix[test])
    st.caption(
        f"Of this model's {len(test):,} held-out rows, {found.tied.sum():,} are ties and "
        f"{(~found.covered).sum():,} fire no rule. A value beyond an end counts as that end, and "
        "a missing one as the training median."
    )


def _learning(result: Result) -> None:
    if len(result.estimator.history_):
        learning_curve(result)
    else:
        st.info("No rule was learnt here, so there is no curve. Counting rules ignore the labels.")


def _rules(result: Result) -> None:
    rules_panel(result, result.estimator.details_)


def _editor(result: Result) -> None:
    _rules(result)
    sets_panel(result, result.estimator.details_)


def _copy(result: Result) -> dict[str, Any]:
    """The trained system, as edits of the one that has learnt nothing."""
    blank = run(result.experiment.changed(built=True, sets=None, rules=None))
    return {"built": True} | edits_between(blank.estimator.details_, result.model.system)


VIEW = View(
    _picture,
    {
        MODEL: {"Rules": _rules, "Surface": surface_panel},
        HOW_IT_WORKS: {"Rule viewer": viewer_panel, "Learning": _learning},
    },
    Builder("Write the rules, and drag the sets that they name.", _editor, _copy, {"Learning"}),
)

"""The rule table, where rules are switched off, edited and added."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dashboard.text import md
from dashboard.views.fuzzy.set_editor import OnChange
from dashboard.widgets.wrapping_table import wrapping_table
from pima_models.fuzzy.model import decision_text, rule_table
from pima_models.fuzzy.parameters import MOST_WEIGHT
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.system import FuzzySystem
from pima_models.learning.sampling import sample_rows

_MOST_ROWS = 20_000  # on which coverage is counted
_NUMBERS = {
    "Coverage": (".0%", "The share of rows on which the rule fires at all."),
    "Precision": (".0%", "How much of its firing falls on rows of its class."),
}


def rule_editor(
    system: FuzzySystem,
    matrix: np.ndarray,
    labels: np.ndarray,
    key: str,
    on_change: OnChange,
    learnt: int,
    *,
    rows_name: str = "training rows",
    lists_rows: bool = False,
) -> int | None:
    """The first `learnt` rules can be switched off, and the visitor's own deleted too.

    With `lists_rows`, each rule has a Rows button, and this gives the rule just clicked.
    """
    sample = sample_rows(labels, _MOST_ROWS)
    coverage = system.coverage(matrix[sample], labels[sample])
    table = rule_table(system, coverage)
    if all(rule.weight == 1 for rule in system.rules):
        del table["Weight"]
    buttons = {"Switch": table.pop("On").map({True: "✓ On", False: "Off"}), "Edit": "Edit"}
    if lists_rows:
        buttons["Rows"] = "Rows"

    def act(button: str, position: int) -> None:
        rule = system.rules[position]
        if button == "Switch":
            on_change(_with_rule(system, position, replace(rule, on=not rule.on)))
        elif button == "Edit":
            st.session_state[f"{key} chosen"] = _rule_name(position)
            st.toast(f"{_rule_name(position)} is in the form below the table.")

    clicked = wrapping_table(table.assign(**buttons), f"{key} table", _NUMBERS, buttons, act)
    st.caption(
        f"Coverage is the share of {coverage.rows:,} {rows_name} on which a rule fires, and "
        "precision the share of its firing that falls on its own class. "
        f"{md(decision_text(system))} Of these rows, {coverage.uncovered:,} fire no rule."
    )
    _form(system, key, on_change, learnt)
    return clicked[1] if clicked and clicked[0] == "Rows" else None


def _rule_name(position: int) -> str:
    return f"Rule {position + 1}"


def _with_rule(system: FuzzySystem, position: int, rule: Rule) -> FuzzySystem:
    """The position after the last adds a rule."""
    return replace(system, rules=(*system.rules[:position], rule, *system.rules[position + 1 :]))


def _form(system: FuzzySystem, key: str, on_change: OnChange, learnt: int) -> None:
    count, classes = len(system.rules), system.schema.classes
    positions = {"A new rule": count} | {_rule_name(i): i for i in range(count)}
    box = st.container(border=True)
    position = positions[box.selectbox("Add or edit", positions, key=f"{key} chosen", width=200)]
    rule = (*system.rules, Rule((), len(classes) - 1))[position]
    options = [
        Condition(i, (s,)) for i, v in enumerate(system.variables) for s in range(len(v.sets))
    ]
    joins = {"and": "AND", "or": "OR"} | {rule.join: str(rule.join).upper()}
    if isinstance(rule.join, int):
        joins[rule.join] = f"At least {rule.join}"
    # Each rule has widgets of its own, which therefore open on its values.
    prefix = f"{key} {position} {hash((rule, system.schema))}"

    def save() -> None:
        chosen, join, then, weight, on = (
            st.session_state[f"{prefix} {name}"] for name in ("if", "join", "then", "weight", "on")
        )
        conditions = _merged([options[i] for i in chosen])
        needed = join if isinstance(join, int) else int(join == "or" or bool(rule.conditions))
        if len(conditions) < max(needed, position == count):
            st.toast(f"This rule needs a condition on at least {max(needed, 1)} of the inputs.")
            return
        saved = Rule(conditions, then, join, weight, on)
        for place, other in enumerate(system.rules):
            if place != position and other.meaning == saved.meaning:
                st.toast(f"{_rule_name(place)} already says this. Edit that one instead.")
                return
        st.session_state[f"{key} chosen"] = "A new rule"
        on_change(_with_rule(system, position, saved))

    def delete() -> None:
        st.session_state[f"{key} chosen"] = "A new rule"
        on_change(replace(system, rules=tuple(r for r in system.rules if r is not rule)))

    with box.form(f"{key} form", border=False):
        st.multiselect(
            "If",
            range(len(options)),
            [options.index(Condition(i, (s,))) for i, sets in rule.conditions for s in sets],
            format_func=lambda i: options[i].text(system.variables),
            key=f"{prefix} if",
            placeholder="Choose conditions",
            help="Several sets of one input mean any of them.",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                "Joined by",
                joins,
                list(joins).index(rule.join),
                format_func=joins.__getitem__,
                key=f"{prefix} join",
                help="AND takes the least of the conditions' degrees, and OR the greatest.",
                width=130,
            )
            st.selectbox(
                "Then",
                range(len(classes)),
                rule.conclusion,
                format_func=classes.__getitem__,
                key=f"{prefix} then",
                width=180,
            )
            st.number_input(
                "Weight",
                0.0,
                MOST_WEIGHT,
                float(rule.weight),
                0.1,
                key=f"{prefix} weight",
                width=130,
            )
            st.toggle("On", rule.on, key=f"{prefix} on")
            label = "Add the rule" if position == count else "Save the rule"
            st.form_submit_button(label, type="primary", on_click=save)
            if learnt <= position < count:
                st.form_submit_button("Delete it", icon=":material/delete:", on_click=delete)


def _merged(chosen: list[Condition]) -> tuple[Condition, ...]:
    sets: dict[int, list[int]] = {}
    for variable, allowed in chosen:
        sets.setdefault(variable, []).extend(allowed)
    return tuple(Condition(variable, tuple(sorted(allowed))) for variable, allowed in sets.items())

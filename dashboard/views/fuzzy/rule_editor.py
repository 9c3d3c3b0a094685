"""The rule table, where rules are switched off, edited and added."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.text import md, shorten
from dashboard.views.fuzzy.set_editor import OnChange
from pima_models.fuzzy.model import decision_text, rule_table
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.shapes import MOST_WEIGHT
from pima_models.fuzzy.system import FuzzySystem
from pima_models.learning.sampling import sample_rows
from pima_models.palette import NEUTRAL

_MOST_ROWS = 20_000  # on which coverage is counted
_SWITCH = {True: ":material/check_box: On", False: ":material/check_box_outline_blank: Off"}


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
    table, columns = _spread(system, rule_table(system, coverage))
    table = table.assign(On=table["On"].map(_SWITCH), Edit="Edit", Rows="Rows")

    def switch() -> None:
        position = st.session_state[f"{key} switch"].row
        rule = system.rules[position]
        on_change(_with_rule(system, position, replace(rule, on=not rule.on)))

    def choose() -> None:
        name = _rule_name(st.session_state[f"{key} edit"].row)
        st.session_state[f"{key} chosen"] = name
        st.toast(f"{name} is in the form below the table.")

    config, weighted = st.column_config, any(rule.weight != 1 for rule in system.rules)
    results = ["Then", *["Weight"] * weighted, "Coverage", "Precision"]
    st.dataframe(
        table[["Rule", "On", *(columns or ["If"]), *results, "Edit", *["Rows"] * lists_rows]],
        key=f"{key} table",
        hide_index=True,
        height=min(35 * len(table) + 38, 423),
        placeholder="undefined",
        alt="The rules, with their coverage and precision",
        column_config={
            "Rule": config.NumberColumn(width=44, pinned=True),
            "On": config.ButtonColumn(
                "Switch", width=62, type="tertiary", on_click=switch, key=f"{key} switch"
            ),
            "Edit": config.ButtonColumn("", width=56, on_click=choose, key=f"{key} edit"),
            "Rows": config.ButtonColumn("", width=60, key=f"{key} rows"),
            "Coverage": _share("The share of rows on which the rule fires at all.", not columns),
            "Precision": _share("How much of its firing falls on rows of its class.", not columns),
            **{name: config.TextColumn(label, width=72) for name, label in columns.items()},
        },
    )
    st.caption(
        f"Coverage is the share of {coverage.rows:,} {rows_name} on which a rule fires, and "
        "precision the share of its firing that falls on its own class. "
        f"{md(decision_text(system))} Of these rows, {coverage.uncovered:,} fire no rule."
    )
    _form(system, key, on_change, learnt)
    clicked = st.session_state.get(f"{key} rows")
    return clicked.row if clicked else None


def _share(meaning: str, bar: bool) -> Any:
    if not bar:
        return st.column_config.NumberColumn(help=meaning, format="%.0f%%", width=72)
    return st.column_config.ProgressColumn(
        help=meaning, format="%.0f%%", min_value=0, max_value=100, color=NEUTRAL, width=100
    )


def _spread(system: FuzzySystem, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Long rules over the same few inputs read better with a column for each input."""
    table[["Coverage", "Precision"]] *= 100
    rules, used = system.rules, system.used
    conditions = sum(len(rule.conditions) for rule in rules)
    if len(used) < 4 or conditions < 0.7 * len(rules) * len(used) or len(rules) < 16:
        return table, {}
    words: dict[int, dict[int, str]] = {i: {} for i in used}
    for position, rule in enumerate(rules):
        for place, condition in enumerate(rule.conditions):
            start = f"{rule.join} " if place and rule.join != "and" else ""
            words[condition.variable][position] = start + condition.words(system.variables)
    cells = {f"input {i}": [words[i].get(n, "") for n in range(len(rules))] for i in used}
    labels = {f"input {i}": shorten(system.variables[i].name, 9) for i in used}
    return table.assign(**cells), labels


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

"""Between an edited system and the `sets` and `rules` parameters that record the edits.

Only the differences are recorded. Every split therefore learns its own system from its own
training rows, and the edits are then laid over it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pima_models.core.errors import InputError
from pima_models.fuzzy.parameters import RuleEdit
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.sets import SET_NAMES, Variable
from pima_models.fuzzy.system import FuzzySystem

SetEdits = dict[str, dict[str, list[float]]]
RuleEdits = list[dict[str, Any]]


def apply_edits(
    system: FuzzySystem, sets: SetEdits | None = None, rules: RuleEdits | None = None
) -> FuzzySystem:
    """The system with all the edits but those that are `set_aside`."""
    aside = set_aside(system, sets, rules)
    for name, changed in (sets or {}).items():
        if name not in aside["sets"]:
            position, variable = _variable(system, name)
            for set_name, points in changed.items():
                variable = variable.with_points(_set_positions(variable)[set_name], points)
            system = system.with_variable(position, variable)
    if not rules:
        return system
    by_meaning = {rule.meaning: rule for rule in system.rules}
    for edit in (RuleEdit.model_validate(each) for each in rules if each not in aside["rules"]):
        rule = _rule(system, edit)
        rule = by_meaning.get(rule.meaning, rule)
        weight = rule.weight if edit.weight is None else edit.weight
        by_meaning[rule.meaning] = replace(rule, weight=weight, on=edit.on)
    return replace(system, rules=tuple(by_meaning.values()))


def set_aside(
    system: FuzzySystem, sets: SetEdits | None = None, rules: RuleEdits | None = None
) -> dict[str, Any]:
    """The `sets` and `rules` that name sets or learnt rules which this system lacks."""
    learnt = {rule.meaning for rule in system.rules} if rules else set()

    def applies(edit: RuleEdit) -> bool:
        return all(_has_sets(system, *named) for named in edit.when.items()) and (
            not edit.is_switch or _rule(system, edit).meaning in learnt
        )

    for name in sets or ():
        if (variable := _variable(system, name)[1]).is_text and not variable.column.flag:
            raise InputError(f"{variable.name!r} holds words, so its sets have no breakpoints.")
    return {
        "sets": {
            n: moved
            for n, moved in (sets or {}).items()
            if _variable(system, n)[1].is_text or not _has_sets(system, n, moved)
        },
        "rules": [each for each in rules or () if not applies(RuleEdit.model_validate(each))],
    }


def singled_out(system: FuzzySystem, rules: RuleEdits | None) -> frozenset[object] | None:
    """The learnt rules, if edits switch off or weigh some of them.

    Such edits mean the same only on the same rules: elsewhere, other rules take the place of
    those that were switched off.
    """
    if not rules:
        return None
    changed = apply_edits(system, rules=rules).rules[: len(system.rules)] != system.rules
    if changed or any(RuleEdit.model_validate(each).is_switch for each in rules):
        return frozenset(rule.meaning for rule in system.rules)
    return None


def edits_between(base: FuzzySystem, edited: FuzzySystem, **earlier: Any) -> dict[str, Any]:
    """The `sets` and `rules` that turn `base` into `edited`. A removed rule is switched off.

    Of the `earlier` edits, those that are set aside are kept.
    """
    aside = set_aside(base, **earlier)
    sets: SetEdits = aside["sets"]
    for old, new in zip(
        (*base.variables, base.output), (*edited.variables, edited.output), strict=True
    ):
        if moved := {each.name: list(each.points) for each in new.sets if each not in old.sets}:
            sets[new.name] = moved
    before = {rule.meaning: rule for rule in base.rules}
    after = {meaning: replace(rule, on=False) for meaning, rule in before.items()}
    after |= {rule.meaning: rule for rule in edited.rules}
    rules = aside["rules"] + [
        _edit(base, rule, before.get(meaning))
        for meaning, rule in after.items()
        if rule != before.get(meaning)
    ]
    return {"sets": sets or None, "rules": rules or None}


def _variable(system: FuzzySystem, name: str) -> tuple[int, Variable]:
    if name == system.output.name and all(name != each.name for each in system.variables):
        return len(system.variables), system.output
    position = system.schema.position(name)
    return position, system.variables[position]


def _has_sets(system: FuzzySystem, name: str, set_names: Iterable[str]) -> bool:
    """Other rows or settings give other sets. A name that none could give is a mistake."""
    variable = _variable(system, name)[1]
    lacking = set(set_names) - _set_positions(variable).keys()
    if not variable.is_text and (mistakes := lacking.difference(*SET_NAMES.values())):
        raise _no_such_set(variable, min(mistakes))
    return not lacking


def _no_such_set(variable: Variable, name: str) -> InputError:
    names = _listed([each.name for each in variable.sets])
    return InputError(f"{variable.name!r} has no set {name[:60]!r}. It has: {names}.")


def _set_positions(variable: Variable) -> dict[str, int]:
    """A column of 0 and 1 holds numbers too, so low and high also name its no and yes."""
    spellings = [[each.name for each in variable.sets]]
    if variable.column.flag:
        spellings.append(list(SET_NAMES[len(variable.sets)]))
    return {name: position for names in spellings for position, name in enumerate(names)}


def _rule(system: FuzzySystem, edit: RuleEdit) -> Rule:
    conditions = []
    for name, set_names in edit.when.items():
        position = system.schema.position(name)
        sets = {_set_positions(system.variables[position])[each] for each in set_names}
        conditions.append(Condition(position, tuple(sorted(sets))))
    classes = system.schema.classes
    if edit.then not in classes:
        raise InputError(f"A rule concludes {edit.then[:60]!r}, not one of: {_listed(classes)}.")
    return Rule(tuple(conditions), classes.index(edit.then), edit.join)


def _edit(system: FuzzySystem, rule: Rule, learnt: Rule | None) -> dict[str, Any]:
    return RuleEdit(
        when=rule.names(system.variables),
        then=system.schema.classes[rule.conclusion],
        join=rule.join,
        weight=None if learnt and learnt.weight == rule.weight else rule.weight,
        on=rule.on,
    ).model_dump()


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names)

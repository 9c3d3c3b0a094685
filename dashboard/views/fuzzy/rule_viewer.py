"""Each rule firing on one row, and the verdict that they give together."""

from collections.abc import Collection
from html import escape

import numpy as np
import streamlit as st

from dashboard.text import md
from dashboard.widgets.components import text_beside
from dashboard.widgets.rows import FILLED_IN
from pima_models.fuzzy.model import shown_decimals, verdict_text
from pima_models.fuzzy.rules import Condition, Rule
from pima_models.fuzzy.system import FuzzySystem, Inference
from pima_models.rendering.palette import LIT, NEUTRAL, class_colours
from pima_models.rendering.wording import shorten

_MOST_RULES, _MOST_CONDITIONS, _POINTS = 12, 24, 60
_STYLE = text_beside(__file__, "rule_viewer.css")


def rule_viewer(system: FuzzySystem, row: np.ndarray, filled: Collection[int] = ()) -> None:
    """`filled` are the inputs whose values stand in for missing ones."""
    strengths, found = system.strengths(row[None])[:, 0], system.infer(row[None])
    gives, colours = strengths * system.weights, class_colours(len(system.schema.classes))
    on = np.array([position for position, rule in enumerate(system.rules) if rule.on], int)
    shown = _strongest(system, on, gives).tolist()
    full = max(1.0, found.support.max())
    form = f"z.{shown_decimals(system, found)}f"
    lines = [_decision(system, found, full, colours, form)]
    for position in shown:
        rule = system.rules[position]
        cards = [
            _condition(system, each, row, each.variable in filled, form)
            for each in rule.conditions[:_MOST_CONDITIONS]
        ]
        weight = system.weights[position]
        working = f"{strengths[position]:{form}} × {weight:.3g} = " if weight != 1 else ""
        result = _bar(
            system.schema.classes[rule.conclusion],
            f"{working}{gives[position]:{form}}",
            gives[position] / full,
            colours[rule.conclusion],
        )
        name = f"Rule {position + 1}<small>{_join_text(rule)}</small>"
        lines.append(_line(name, "".join(cards) or "always", result, gives[position] > 0))
    st.markdown(md(verdict_text(system, row)))
    st.html(f"<style>{_STYLE}</style><div class='rule-viewer'>{''.join(lines)}</div>")
    some = f" Of {len(on)} rules, {np.count_nonzero(gives)} fire: these are the strongest."
    st.caption(
        "Each small chart shows fuzzification: the line is this row's value, and the condition's "
        "set is filled up to its degree. A rule's strength is its least degree (AND) or its "
        "greatest (OR), times its weight. “Together” is the aggregation and defuzzification, which "
        f"turn the strengths into one verdict.{some if len(shown) < len(on) else ''}"
    )


def _strongest(system: FuzzySystem, on: np.ndarray, gives: np.ndarray) -> np.ndarray:
    """All of a few rules. Of many, the strongest of each class in turn."""
    if len(on) <= _MOST_RULES:
        return on
    ranked = on[np.argsort(-gives[on], kind="stable")][: np.count_nonzero(gives)]
    classes = np.array([system.rules[position].conclusion for position in ranked])
    turns = [np.count_nonzero(classes[:place] == each) for place, each in enumerate(classes)]
    return ranked[np.argsort(turns, kind="stable")][:_MOST_RULES]


def _join_text(rule: Rule) -> str:
    count = len(rule.conditions)
    if isinstance(rule.join, int):
        return f"at least {rule.join} of {count}"
    return rule.join.upper() if count > 1 else ""


def _line(name: str, middle: str, result: str, fires: bool = True) -> str:
    parts = f"<b>{name}</b><div class='premise'>{middle}</div><div class='result'>{result}</div>"
    return f"<div class='line{'' if fires else ' silent'}'>{parts}</div>"


def _bar(name: str, amount: str, share: float, colour: str) -> str:
    label = f"<div><span>{escape(shorten(name, 20))}</span><b>{amount}</b></div>"
    return f"{label}<div class='track'><i style='width:{share:.1%};background:{colour}'></i></div>"


def _area(heights: np.ndarray, colour: str) -> str:
    across = np.linspace(0, 100, len(heights))
    edge = ",".join(f"{x:.1f}% {100 - 100 * y:.0f}%" for x, y in zip(across, heights, strict=True))
    return f"<i style='background:{colour};clip-path:polygon(0 100%,{edge},100% 100%)'></i>"


def _mark(value: float, low: float, high: float) -> str:
    share = np.clip((value - low) / ((high - low) or 1), 0, 1)
    return "" if np.isnan(value) else f"<u style='left:{share:.1%}'></u>"


def _condition(
    system: FuzzySystem, condition: Condition, row: np.ndarray, filled: bool, form: str
) -> str:
    variable, value = system.variables[condition.variable], row[condition.variable]
    if variable.is_text:
        places, mark = np.array([value]), ""
    else:
        places = np.linspace(variable.low, variable.high, _POINTS)
        mark = _mark(value, variable.low, variable.high)
    *heights, degree = variable.degrees(np.append(places, value))[list(condition.sets)].max(axis=0)
    shape = np.ones(2) if variable.is_text else np.array(heights)
    plot = _area(shape, f"{NEUTRAL}55") + _area(np.minimum(shape, degree), LIT) + mark
    name, words = escape(shorten(variable.name, 40)), escape(condition.words(system.variables))
    return (
        f"<figure title='{escape(condition.text(system.variables))}'>"
        f"<div><span>{name}</span></div><div><span>is {words}</span></div>"
        f"<div class='plot'>{plot}</div>"
        f"<div><span>{escape(variable.column.show(value))}</span><b>{degree:{form}}</b></div>"
        f"{f'<small>{FILLED_IN}</small>' if filled else ''}</figure>"
    )


def _decision(
    system: FuzzySystem, found: Inference, full: float, colours: tuple[str, ...], form: str
) -> str:
    support, output = found.support[:, 0], system.output
    bars = "".join(
        _bar(each.name, f"{amount:{form}}", amount / full, colour)
        for each, amount, colour in zip(output.sets, support, colours, strict=True)
    )
    if found.centroid is None:
        how = "Each class's total" if system.decision == "vote" else "Each class's strongest rule"
        return _line("Together", how, bars)
    curves = [each.curve(np.linspace(output.low, output.high, 2 * _POINTS)) for each in output.sets]
    plot = _area(np.max(curves, axis=0), f"{NEUTRAL}33") + "".join(
        _area(np.minimum(curve, amount), colour)
        for curve, amount, colour in zip(curves, support, colours, strict=True)
    )
    centre = found.centroid[0]
    middle = f"{output.name}: {'no centroid' if np.isnan(centre) else f'centroid {centre:{form}}'}"
    figure = (
        f"<figure class='wide'><div class='plot'>{plot}{_mark(centre, output.low, output.high)}"
        f"</div><div>{output.low:g}<b>{escape(middle)}</b>{output.high:g}</div></figure>"
    )
    return _line("Together", figure, bars)

"""The page, with and without a browser."""

import json
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from dashboard.views.fuzzy.view import VIEW
from tests.driving import labelled, panel_names, rules_shown, settle, texts, wait_until_idle


@pytest.mark.parametrize("tab", panel_names(VIEW))
def test_every_tab_shows_a_system_without_rules(open_app, hostile, tab):
    noise = replace(hostile, labels=np.arange(300) % 2)
    app = open_app("fuzzy", {"tab": tab, "fuzzy.price": "20"}, table=noise)
    assert not app.error
    assert "**0 rules**" in texts(app)


@pytest.mark.parametrize("tab", ["Rules", "Rule viewer"])
def test_a_wide_table_has_two_counting_rules(open_app, tab):
    app = open_app("fuzzy", {"tab": tab, "table": "heart", "fuzzy.preset": "paper"})
    assert not app.error
    assert "**2 rules**" in texts(app)


def test_a_rule_is_added_edited_switched_off_and_reset(open_app):
    app = open_app("fuzzy")
    accuracy, count = app.metric[0].value, len(rules_shown(app)["If"])
    conditions = labelled(app.multiselect, "If")
    conditions.set_value([conditions.options.index("Age is low")])
    labelled(app.number_input, "Weight").set_value(50.0)
    app = settle(labelled(app.button, "Add the rule").click().run())
    assert rules_shown(app)["If"][count] == "Age is low"
    assert app.metric[0].value != accuracy

    app = settle(app.selectbox("fuzzy rules chosen").set_value(f"Rule {count + 1}").run())
    labelled(app.toggle, "On").set_value(False)
    app = settle(labelled(app.button, "Save the rule").click().run())
    (edit,) = json.loads(app.session_state["link"]["fuzzy.rules"])
    assert (edit["when"], edit["weight"], edit["on"]) == ({"Age": ["low"]}, 50, False)
    assert app.metric[0].value == accuracy

    app = settle(labelled(app.button, "Reset rules").click().run())
    assert "fuzzy.rules" not in app.session_state["link"]


def test_edits_for_another_table_are_reported(open_app):
    app = open_app("fuzzy", {"table": "heart", "fuzzy.sets": '{"Glucose":{"low":[1,2,3]}}'})
    assert "Glucose" in app.error[0].value
    app = settle(labelled(app.button, "Reset to the preset").click().run())
    assert app.metric and not app.error


def counts(page):
    wait_until_idle(page)
    return page.locator(".st-key-confusion button:visible").all_inner_texts()


def wait_for_set(page, name, points):
    """Wait until the link carries these points for a set of Glucose."""

    def carries(url):
        edits = json.loads(parse_qs(urlsplit(url).query).get("fuzzy.sets", ["{}"])[0])
        return edits.get("Glucose", {}).get(name) == points

    page.wait_for_url(carries)


def test_dragging_a_breakpoint_changes_the_confusion_matrix(page):
    page.goto("/fuzzy")
    before = counts(page)
    peak = page.get_by_role("slider", name="Glucose medium: peak")
    left, start, right = (
        float(page.get_by_role("spinbutton", name=f"medium: {point}").input_value())
        for point in ("left foot", "peak", "right foot")
    )
    box = peak.locator(".knob").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 120, y, steps=4)
    page.get_by_text("since the last run").wait_for()  # it is scored while still held
    assert counts(page) != before
    page.mouse.move(x + 500, y, steps=4)
    page.mouse.up()
    wait_for_set(page, "medium", [left, right - 1, right])  # it stops short of its neighbour

    after = counts(page)
    page.reload()
    assert counts(page) == after != before
    page.get_by_role("button", name="Reset sets").click()
    page.wait_for_url(lambda url: "fuzzy.sets" not in url)
    assert counts(page) == before
    assert float(peak.get_attribute("aria-valuenow")) == start


def test_keys_and_typed_numbers_move_breakpoints_but_never_cross_them(page):
    page.goto("/fuzzy?fuzzy.preset=paper")
    wait_until_idle(page)
    page.get_by_role("slider", name="Glucose medium: peak").focus()
    for key, peak in (("ArrowRight", 113), ("PageUp", 123), ("PageUp", 124)):
        page.keyboard.press(key)
        wait_for_set(page, "medium", [99, peak, 125])
    wait_for_set(page, "high", [124, 125, 138])

    typed = page.get_by_role("spinbutton", name="medium: peak")
    typed.fill("150")
    typed.press("Enter")
    page.get_by_text("Breakpoints cannot cross").wait_for()
    assert typed.input_value() == "124"
    typed.fill("105.5")
    typed.press("Enter")
    wait_for_set(page, "medium", [99, 105.5, 125])
    page.get_by_label("medium: shape").select_option("Gaussian")
    wait_for_set(page, "medium", [105.5, 8])

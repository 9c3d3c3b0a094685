"""The frame, on every method page."""

import json
import re

import pytest

from pima_models import METHODS
from tests.driving import click, go, labelled, panels, settle, shown, texts

PAGES = sorted({method.page for method in METHODS.values() if method.page})
STARTS = ("Start from nothing", "Start from the trained model")


def started(open_app, page, start=STARTS[0], table=None, **link):
    return settle(click(open_app(page, {"tab": "Build"} | link, table), start))


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow_unless(start=STARTS[1], page="gp")
def test_every_panel_takes_a_built_model_and_keeps_its_held_out_score_back(
    open_app, page, start, hostile
):
    app = started(open_app, page, start, hostile)
    assert shown(app, page).experiment.making == "built by hand"
    assert "The search has" in texts(app)
    for panel in panels(app):
        assert not app.error, panel
        if "about the search that you are racing" not in texts(app):
            assert not re.search(r"On (its )?\d+ held-out", texts(app)), panel
        assert all("training rows" in metric.label for metric in app.metric), panel
    click(app, "Show the held-out score")
    assert "held-out rows" in settle(app).metric[0].label and "built by hand" in texts(app)
    assert not [panel for panel in panels(app) if app.error]


def test_undo_reset_and_a_change_of_mind(open_app):
    def genes():
        return (shown(settle(app), "gp").experiment.built or {}).get("genes")

    app = started(open_app, "gp")
    for gene in ("BMI", "Age"):
        app.text_input("new gene").set_value(gene).run()
    app.text_input("gene 0").set_value(" ").run()
    assert genes() == ["Age"]
    for label, wanted in (
        ("Undo", ["BMI", "Age"]),
        ("Reset", []),
        ("Undo", ["BMI", "Age"]),
        ("Stop building", None),
        ("Back to my model", ["BMI", "Age"]),
    ):
        click(app, label)
        assert genes() == wanted, label
    app.selectbox("table").set_value("heart").run()
    assert genes() is None and "Set aside: parts built by hand" in texts(app)
    app.selectbox("table").set_value("pima-synthetic").run()
    assert genes() == ["BMI", "Age"]


def test_each_model_that_is_looked_at_counts_once(open_app):
    app = started(open_app, "gp")
    for gene in ("BMI", "Age"):
        settle(app.text_input("new gene").set_value(gene).run())
        assert "On 231 held-out" not in texts(app)
        click(app, "Show the held-out score")
    settle(click(app, "Undo"))
    assert "On 231 held-out" in texts(app) and "**2 looks**" in texts(app)


def test_building_needs_one_split(open_app):
    app = open_app("c45", {"tab": "Build", "protocol": "cv"})
    settle(click(settle(click(app, "Score by one hold-out")), STARTS[1]))
    assert len(shown(app, "c45").folds) == 1


def test_compare_ranks_a_built_model_on_its_own_hold_out(open_app):
    app = started(open_app, "nand", "The paper's Figure 1", seed="3")
    own = shown(app, "nand")
    go(click(app, "Pin for Compare"), "compare", **{"compare.tuned": "none"})
    name = "Pin 1: NAND by GA (tuned, built by hand)"
    assert shown(app, "compare").results[name].test == own.test
    assert not [panel for panel in panels(app) if app.error]
    settle(labelled(app.toggle, "On the builder's hold-out").set_value(False).run())
    assert name not in shown(app, "compare").results and "its builder has seen" in texts(app)


def test_soft_set_weights_and_threshold(open_app):
    app = started(open_app, "softset")
    app.selectbox("weighed input").set_value("Glucose").run()
    settle(app.number_input("weight Glucose 1 0").set_value(2.0).run())
    assert shown(app, "softset").experiment.built["weights"] == {"Glucose": [[0, 0], [2, 0]]}
    settle(click(app, "Fit the threshold"))
    assert 0 < shown(app, "softset").model.threshold < 2


def test_a_fuzzy_system_starts_with_no_rule_and_undo_takes_one_back(open_app):
    app = started(open_app, "fuzzy")
    assert shown(app, "fuzzy").size == 0
    labelled(app.multiselect, "If").set_value([5])
    assert (
        "If Glucose is high" in shown(settle(click(app, "Add the rule")), "fuzzy").model.describe()
    )
    assert shown(settle(click(app, "Undo")), "fuzzy").size == 0


def test_a_model_too_large_for_a_link_is_refused(open_app):
    app = open_app("c45", {"tab": "Build", "table": "brfss", "c45.preset": "paper"})
    assert "too large" in click(app, STARTS[1]).toast[0].value
    assert "c45.built" not in app.session_state["link"]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow_unless(page="c45")
def test_the_other_pages_carry_a_built_model_and_say_what_it_is(open_app, page):
    app = started(open_app, page)
    experiment = shown(app, page).experiment
    settle(click(app, "Show the held-out score"))
    settle(click(go(app, page, tab="Model"), "This beside a copy"))
    for other in ("side_by_side", "patient", "sweep"):
        go(app, other, **{"sweep.method": experiment.method, "sweep.seeds": "1"})
        assert not app.error, other
        assert "built by hand" in texts(app) + str(app.get("bidi_component")), other


@pytest.mark.parametrize(("second", "promised"), [("BMI", True), ("Glucose", False)])
def test_a_rule_is_called_minimal_only_where_that_is_known(open_app, second, promised):
    built = {"rule": [[["Glucose", ">", 140], [second, ">", 30]]]}
    app = open_app("nand", {"nand-ga.built": json.dumps(built), "tab": "Rule"})
    assert "verdict on every row" in texts(app)
    assert ("no part of it can be dropped" in texts(app)) == promised

"""The page, with and without a browser."""

import json
import re
from dataclasses import replace

import pytest

from dashboard.views.nand.view import VIEW
from tests.driving import open_panel, panel_names, settle, wait_until_idle


def circuits(app):
    return [chart.proto.spec for chart in app.get("graphviz_chart")]


def labelled(widgets, start):
    return next(widget for widget in widgets if widget.label.startswith(start))


@pytest.mark.parametrize("tab", panel_names(VIEW))
def test_every_tab_shows_the_smallest_search_on_constant_inputs(open_app, hostile, tab):
    flat = replace(hostile, frame=hostile.frame.iloc[:, :2] * 0)
    least = {"nand-ga.generations": "1", "nand.seeds": "1", "protocol": "paper"}
    app = open_app("nand", least | {"tab": tab}, flat)
    assert not app.error
    assert any(text.value.startswith("Always") for text in app.markdown)


def test_moving_a_cut_retrains_and_can_be_undone(open_app):
    app = open_app("nand", {"tab": "Cut points"})
    before = circuits(app)
    app = settle(app.slider("nand cuts Glucose").set_value((140.0, 140.0)).run())
    assert json.loads(app.session_state["link"]["nand-ga.cuts"]) == {"Glucose": [140]}
    assert "140 mg/dL" in circuits(app)[0]
    app = settle(labelled(app.button, "Undo").click().run())
    assert "nand-ga.cuts" not in app.session_state["link"]
    assert circuits(app) == before


@pytest.mark.parametrize(("scale", "shift"), [(1e29, 0), (1e-20, 0), (1, -1e12)])
def test_the_cut_editor_takes_numbers_of_any_size(open_app, hostile, scale, shift):
    table = replace(hostile, frame=hostile.frame.iloc[:, :1] * scale + shift)
    slider = labelled(open_app("nand", {"tab": "Cut points"}, table).slider, "Cut points")
    assert slider.min <= slider.value[0] < slider.value[1] <= slider.max


def test_the_replay_runs_from_a_random_circuit_to_the_one_shown(open_app):
    app = open_app("nand", {"tab": "Evolution"})
    shown, replayed = circuits(app)
    assert replayed == shown
    app = settle(labelled(app.select_slider, "Replay").set_value(0).run())
    assert circuits(app)[0] == shown != circuits(app)[1]


def test_a_swarm_that_cannot_move_says_why(open_app):
    app = open_app("nand", {"tab": "Swarm", "nand-ebbm.zoa_range": "10"})
    app = settle(labelled(app.button, "Switch to EBBM").click().run())
    assert "Widen the attraction zone" in app.warning[0].value


def test_an_impossible_zone_is_named_and_the_last_result_stays(open_app):
    app = open_app("nand", {"nand.method": "nand-ebbm"})
    app = settle(app.slider("nand-ebbm.zor_range").set_value(11).run())
    assert "(ZOR)” (11) cannot be larger than “Orientation zone" in app.error[0].value.replace(
        "\\", ""
    )
    assert circuits(app)


def test_one_click_sets_up_the_papers_run(open_app):
    app = settle(labelled(open_app("nand").button, "The paper's run").click().run())
    assert app.metric[0].label == "Accuracy on 308 held-out rows"


def nudge(page, label, key="ArrowRight"):
    page.get_by_role("slider", name=label).press(key)
    wait_until_idle(page)


def assert_shows_a_result(page):
    wait_until_idle(page)
    assert "earlier settings" not in page.locator("body").inner_text()
    gates = int(re.search(r"(\d+)\sgate", page.locator(".st-key-card").inner_text())[1])
    bubbles = page.locator(".st-key-picture .node title", has_text=re.compile("_not$"))
    bubbles.nth(gates - 1).wait_for(state="attached")
    bubbles.nth(gates).wait_for(state="detached")
    assert "THEN" in page.get_by_test_id("stCode").first.inner_text()
    counts = page.locator(".st-key-confusion button:visible").all_inner_texts()
    assert sum(int(count.split()[0]) for count in counts) == 231


def test_a_visitor_changes_the_mutation_rate_and_a_zone_and_trains(page):
    page.goto("/nand?nand-ebbm.preset=paper&nand-ebbm.generations=1000000")
    wait_until_idle(page)
    nudge(page, "Mutation rate")
    page.wait_for_url("**nand-ga.mutation_rate=0.1*")
    assert_shows_a_result(page)

    page.get_by_text("EBBM", exact=True).click()
    nudge(page, "Orientation zone")
    page.wait_for_url("**nand-ebbm.zoo_range=6*")
    page.get_by_role("button", name="Train").click()
    page.get_by_role("progressbar").wait_for()
    page.locator(".st-key-status .js-plotly-plot").wait_for()
    assert_shows_a_result(page)

    open_panel(page, "How it works", "Swarm")
    page.get_by_text("Generation 1,000,000").wait_for()
    page.get_by_text("▶ Play").click(force=True)
    page.get_by_text("Generation 1,000,000").wait_for(state="detached")

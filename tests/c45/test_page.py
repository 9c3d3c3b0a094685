"""The page, with and without a browser."""

import pytest

from dashboard.views.c45.view import VIEW
from tests.driving import panel_names, settle, wait_until_idle


def diagrams(app):
    return [chart.proto.spec for chart in app.get("graphviz_chart")]


@pytest.mark.parametrize("tab", panel_names(VIEW))
def test_every_tab_shows_a_single_leaf(open_app, tab):
    app = open_app("c45", {"tab": tab, "c45.most_leaves": "1"})
    assert not app.error
    assert "->" not in diagrams(app)[0]


@pytest.mark.parametrize("prune", ["true", "false"])
def test_the_pruned_tree_stands_left_of_the_unpruned(open_app, prune):
    app = open_app("c45", {"tab": "Pruning", "c45.prune": prune})
    _, pruned, _, unpruned, _ = diagrams(app)
    assert pruned.count("->") < unpruned.count("->")


def test_a_branch_of_a_large_tree_can_be_enlarged(open_app):
    app = open_app("c45", {"c45.prune": "false"})
    assert "\t0 -> " in diagrams(app)[0]
    next(box for box in app.selectbox if box.label == "Branch").select_index(0)
    assert "\t0 -> " not in diagrams(settle(app))[0]


def test_the_tree_is_drawn_and_a_click_on_a_rule_lists_its_rows(page):
    page.goto("/c45")
    wait_until_idle(page)
    page.locator(".st-key-picture .node", has_text="Glucose").first.wait_for()
    tabs = page.locator(".st-key-tabs")
    tabs.locator("tbody").get_by_role("button", name="Rows").first.click()
    page.get_by_role("dialog").get_by_text("These rows (CSV)").wait_for()
    assert "If Glucose" in page.get_by_role("dialog").inner_text()

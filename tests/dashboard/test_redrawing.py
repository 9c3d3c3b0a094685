"""A move redraws a method page's results alone, and the page is still what a whole run draws."""

import random

import pytest

from dashboard.views import method_page
from tests.driving import labelled, settle, shown, wait_until_idle


@pytest.fixture
def sidebars(monkeypatch):
    """An item for each time that the sidebar was drawn."""
    drawn, draw = [], method_page.design_controls
    monkeypatch.setattr(method_page, "design_controls", lambda own: drawn.append(draw(own)))
    return drawn


def on_screen(app):
    return {
        "controls": [(each.label, each.value) for each in app.sidebar.slider],
        "choices": [(each.label, each.value) for each in app.sidebar.button_group],
        "buttons": [(each.label, each.disabled) for each in app.button],
        "scores": [each.value for each in app.metric],
    }


def test_a_second_move_leaves_the_sidebar_alone(open_app, sidebars):
    app = open_app("c45")
    app.slider("c45.most_leaves").set_value(5).run()
    before = len(sidebars)
    app.slider("c45.most_leaves").set_value(3).run()
    assert len(sidebars) == before
    assert app.query_params["c45.most_leaves"] in ("3", ["3"])
    assert shown(settle(app), "c45").model.size <= 3


@pytest.mark.slow_unless(name="wbbn")
@pytest.mark.parametrize("name", ["wbbn", "gp", "fuzzy", "c45"])
def test_after_any_moves_the_page_is_as_a_whole_run_draws_it(open_app, name):
    app, chance = open_app(name), random.Random(0)
    opening = {slider.key: slider.value for slider in app.sidebar.slider}
    keys = [key for key in opening if key.startswith(f"{name}.")][:3]
    for _ in range(12):
        slider = app.slider(chance.choice(keys))
        value = opening[slider.key] + chance.choice([0, 1]) * slider.step
        slider.set_value(type(slider.value)(min(value, slider.max))).run()
        moved, at_work = on_screen(app), app.session_state[f"tracked {name}"].running
        assert at_work or moved == on_screen(settle(app))
        settle(app)


def test_a_panel_that_changes_a_parameter_redraws_the_sidebar(open_app):
    app = open_app("c45", {"tab": "Build"})
    assert labelled(app.button, "Reset to the preset").disabled
    next(button for button in app.button if button.label.startswith("Start")).click().run()
    assert not labelled(app.button, "Reset to the preset").disabled


def test_a_lesson_made_after_some_moves_has_the_latest(page):
    page.goto("/c45?c45.most_leaves=6")
    wait_until_idle(page)
    for _ in range(2):
        page.get_by_role("slider", name="Most leaves").press("ArrowLeft")
        wait_until_idle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Make a lesson of this page").first.click()
    assert "c45.most_leaves=4" in download.value.path().read_text("utf-8")
    assert "c45.most_leaves=4" in page.url

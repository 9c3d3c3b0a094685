"""The page, with and without a browser."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard.views.neurofuzzy.view import VIEW
from tests.driving import panel_names, settle, wait_until_idle


@pytest.mark.parametrize("tab", panel_names(VIEW))
def test_every_tab_works_where_anfis_has_nothing_to_move(open_app, hostile, tab):
    words = replace(hostile, frame=hostile.frame[["=1+1"]].assign(n=np.arange(300).astype(str)))
    app = open_app("neuro_fuzzy", {"tab": tab}, table=words)
    assert not app.error
    assert len(app.get("graphviz_chart")) == 1


def test_the_replay_starts_from_the_dashed_sets(open_app):
    app = open_app("neuro_fuzzy")
    learnt = app.get("plotly_chart")[0].proto.spec
    next(slider for slider in app.slider if "Replay" in slider.label).set_value(0)
    assert settle(app).get("plotly_chart")[0].proto.spec != learnt


def test_a_preset_retrains_and_a_row_lights_its_path(page):
    page.goto("/neuro_fuzzy")
    wait_until_idle(page)
    page.get_by_role("radio", name="Paper").click()
    page.locator(".st-key-picture .js-plotly-plot").nth(6).wait_for()
    rows = page.get_by_role("combobox", name="Held-out row")
    rows.scroll_into_view_if_needed()  # a list that is open closes when the page scrolls
    wait_until_idle(page)
    rows.click()
    page.get_by_role("option").first.click()
    page.locator("[data-testid=stGraphVizChart] .edge [stroke='#f5c542']").first.wait_for()
    assert "preset=paper" in page.url

"""The Sweep page, with and without a browser."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from dashboard.views.sweep.exports import report
from pima_models import METHODS
from tests.driving import settle, wait_until_idle

CURVE = {
    "sweep.method": "c45",
    "sweep.x": "smallest_leaf",
    "sweep.x_values": "1,7,40",
    "sweep.seeds": "2",
}
GRID = CURVE | {"sweep.y": "prune"}


def swept(app):
    return app.session_state["tracked sweep"].value


def click(app, label):
    return next(button for button in app.button if button.label.startswith(label)).click().run()


@pytest.mark.parametrize(
    "method", [name for name, entry in METHODS.items() if entry.own_parameters]
)
@pytest.mark.slow_unless(method="c45")
def test_every_method_opens_on_a_sweep_of_any_table(open_app, hostile, method):
    app = open_app("sweep", {"sweep.method": method, "sweep.seeds": "1"}, table=hostile)
    assert not app.error
    assert any("optimistic" in text.value for text in app.markdown)
    assert not any("![](" in text.value for text in [*app.markdown, *app.caption])


@pytest.mark.parametrize(
    ("link", "measure", "charts"),
    [(CURVE, "auc", 1), (CURVE, "size", 1), (GRID, "accuracy", 2), (GRID, "size", 1)],
)
def test_each_measure_is_drawn_and_reported(open_app, link, measure, charts):
    app = open_app("sweep", link | {"sweep.measure": measure})
    assert len(app.get("plotly_chart")) == charts
    assert "optimistic" in report(swept(app), swept(app).best(), measure)


def test_the_link_and_the_program_give_the_same_numbers(open_app, capsys):
    app = open_app("sweep", GRID | {"seed": "3", "c45.confidence": "0.1"})
    address, program = (code.value for code in app.code)
    again = open_app("sweep", dict(parse_qsl(urlsplit(address).query)))
    assert swept(again).plan == swept(app).plan
    exec(program, {})
    assert swept(app).table().to_string() in capsys.readouterr().out


def test_slow_work_waits_to_be_asked_and_can_be_stopped(open_app):
    app = open_app("sweep", CURVE)
    app.session_state["link"] |= {"protocol": "cv", "repeats": "10", "sweep.seeds": "30"}
    assert any("earlier settings" in caption.value for caption in app.run().caption)
    app = click(app, "Run 90 times")
    app = settle(click(app, "Stop"))
    assert any(caption.value.startswith("Stopped at") for caption in app.caption)


def test_too_much_work_is_refused(open_app):
    app = open_app("sweep", GRID | {"protocol": "cv", "repeats": "1000", "sweep.seeds": "30"})
    assert "limit for one job" in app.error[0].value


@pytest.mark.parametrize(
    "edit", [{"sweep.x_values": "0:5"}, {"sweep.y": "smallest_leaf"}, {"sweep.seeds": "99"}]
)
def test_an_edited_link_is_named_and_the_rest_still_runs(open_app, edit):
    app = open_app("sweep", CURVE | edit)
    assert "must be" in app.error[0].value
    assert swept(app).is_whole


@pytest.mark.parametrize(
    ("link", "point", "opened"),
    [
        (CURVE, ".scatterlayer .trace:has(.js-line):has(.point) .point >> nth=1", {}),
        (GRID, ".scatterlayer .point >> nth=1", {"c45.prune": "false"}),
    ],
    ids=["curve", "heat map"],
)
def test_a_click_opens_that_setting_on_the_methods_page(page, link, point, opened):
    page.goto(f"/sweep?{urlencode(link)}")
    wait_until_idle(page)
    page.locator(point).hover(force=True)
    page.locator(".hovertext").wait_for()
    page.locator(point).click(force=True)
    page.wait_for_url("**/c45?*")
    wait_until_idle(page)
    entries = dict(parse_qsl(urlsplit(page.url).query))
    assert entries.items() >= ({"c45.smallest_leaf": "7"} | opened).items()

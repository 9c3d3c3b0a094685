"""The Compare page, with and without a browser."""

import json
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from dashboard.views.compare.exports import report
from pima_models import Experiment, load_table, run
from pima_models.evaluation.comparison import compare
from pima_models.evaluation.saving import SavedRun, dump_runs
from tests.driving import settle, wait_until_idle

TABS = [
    "Leaderboard",
    "Differences",
    "Confusion",
    "Curves",
    "Validation",
    "Size and time",
    "Models",
    "Take away",
]
FEW = {"compare.tuned": "c45", "compare.baselines": "majority,logistic", "folds": "3"}


@pytest.fixture
def few(stand_in):
    names = ["c45", "majority", "logistic"]
    return compare(Experiment(stand_in, name, protocol="cv", folds=3) for name in names)


def click(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def board(app):
    return dict(app.dataframe[0].value[["Method", "Accuracy"]].values)


def open_saved(app, content):
    app.file_uploader[0].set_value(("runs.json", content.encode(), "application/json"))
    return settle(app)


def saved(table, *leaves):
    experiments = [Experiment(table, "c45", parameters={"smallest_leaf": n}) for n in leaves]
    return dump_runs(list(map(SavedRun.of, experiments)))


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_copes_with_one_result_that_never_says_yes(open_app, tab):
    alone = {"compare.tuned": "none", "compare.baselines": "majority", "compare.curve": "precision"}
    app = open_app("compare", alone | {"tab": tab})
    assert not app.error and len(app.tabs[TABS.index(tab)].children)


def test_the_page_its_link_and_its_program_give_the_librarys_numbers(open_app, few, capsys):
    address, program = (c.value for c in open_app("compare", FEW | {"tab": "Take away"}).code)
    scores = {name: result.test.accuracy.value for name, result in few.results.items()}
    assert board(open_app("compare", dict(parse_qsl(urlsplit(address).query)))) == scores
    exec(program, {})
    printed = capsys.readouterr().out
    assert all(str(score) in printed for score in scores.values())


def test_a_confusion_cell_lists_its_rows_at_the_threshold(open_app, few):
    app = open_app("compare", FEW | {"tab": "Confusion", "compare.threshold": "0.3"})
    rows = app.button("confusion 0 01").click().run().dataframe[0].value
    alarms = few.leader.predictions.query("label == 0 and score > 0.3")
    assert sorted(rows["Row"]) == sorted(alarms["position"] + 1)


def test_the_rows_where_two_disagree_are_listed(open_app, few):
    app = open_app("compare", FEW | {"tab": "Differences"})
    rows = click(app, "They disagree").dataframe[0].value
    one, other, _ = (result.predictions for result in few.results.values())
    assert sorted(rows["Row"]) == sorted(one["position"][one["verdict"] != other["verdict"]] + 1)


@pytest.mark.parametrize("curve", ["roc", "precision", "calibration"])
@pytest.mark.parametrize("threshold", ["0", "1"])
def test_every_curve_is_drawn_for_every_method(open_app, few, curve, threshold):
    link = FEW | {"tab": "Curves", "compare.curve": curve, "compare.threshold": threshold}
    traces = json.loads(open_app("compare", link).get("plotly_chart")[0].proto.spec)["data"]
    assert {trace["name"] for trace in traces} > set(few.results)


def test_saved_pins_join_the_comparison_and_ride_in_the_link(open_app, stand_in):
    app = open_saved(open_app("compare", FEW | {"tab": "Pins"}), saved(stand_in, 3, 4))
    refreshed = open_app("compare", app.session_state["link"] | {"tab": "Leaderboard"})
    assert {f"Pin {n - 2}: C4.5 (tuned, smallest leaf: {n})" for n in (3, 4)} < set(
        board(refreshed)
    )
    assert [b.disabled for b in click(app, "Unpin").button if b.label == "Unpin"] == [True, False]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{", "", "not saved runs"),
        ('"version": 2', '"version": 3', "newer"),
        ('"smallest_leaf": 4', '"smallest_leaf": -4', "must be"),
    ],
)
def test_an_edited_file_is_refused_and_the_pins_stay(open_app, stand_in, old, new, cause):
    app = open_saved(open_app("compare", FEW | {"tab": "Pins"}), saved(stand_in, 3))
    before = app.session_state["link"]["pins"]
    edited = saved(stand_in, 4).replace(old, new)
    app.file_uploader[0].set_value(("edited.json", edited.encode(), "application/json")).run()
    assert cause in app.error[0].value
    assert app.session_state["link"]["pins"] == before


def test_a_pin_waits_for_its_own_table(open_app):
    app = open_saved(open_app("compare", FEW | {"tab": "Pins"}), saved(load_table("heart"), 3))
    app = settle(app.selectbox("table").select("pima-synthetic").run())
    assert len(app.session_state["tracked compare"].value.results) == 3
    app = settle(click(app, "Use its table"))
    assert len(app.session_state["tracked compare"].value.results) == 4


@pytest.mark.slow
def test_stop_keeps_the_finished_results_and_names_the_rest(open_app, monkeypatch):
    def endless_forest(experiment, progress):
        while experiment.method == "random-forest":
            if progress(0.5, None):
                return None
            time.sleep(0.01)
        return run(experiment, progress)

    app = open_app("compare", FEW)
    monkeypatch.setattr("dashboard.views.compare.page.shared_run", endless_forest)
    app.session_state["link"] |= {"compare.baselines": "majority,random-forest"}
    for _ in range(600):
        if "Not yet scored: Random forest" in [caption.value for caption in app.run().caption]:
            break
        time.sleep(0.1)
    assert len(board(app)) == 2
    app = settle(click(app, "Stop"))
    assert len(board(app)) == 2
    assert "Not yet scored: Random forest" in [caption.value for caption in app.caption]
    monkeypatch.undo()
    assert len(board(settle(click(app, "Run the rest")))) == 3


def test_the_report_holds_the_finding_and_keeps_names_as_text(hostile):
    names = ["c45", "logistic"]
    text = report(compare(Experiment(hostile, name, protocol="cv", folds=2) for name in names))
    assert "scores highest" in text and "Holm" in text and "<svg" in text
    assert "&lt;b&gt;x&lt;/b&gt;" in text and "<b>x</b>" not in text


def test_pins_go_from_a_method_page_to_a_file_and_back(page):
    page.goto("/c45?c45.smallest_leaf=3&compare.tuned=c45&compare.baselines=majority&folds=3")
    page.get_by_role("button", name="Pin for Compare").click()
    page.wait_for_url("**/*pins=*")
    page.goto(page.url.replace("/c45", "/compare") + "&tab=Differences")
    wait_until_idle(page)
    cell = page.locator(".st-key-all-pairs .scatterlayer .point").nth(5)
    cell.hover(force=True)
    page.locator(".hovertext").wait_for()
    cell.click(force=True)
    page.wait_for_url("**/*compare.second=Majority*")
    wait_until_idle(page)
    page.get_by_role("button", name="They disagree").click()
    page.get_by_role("dialog").get_by_text("rows of Pima stand-in").wait_for()
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Pins").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the pins").click()
    content = download.value.path().read_bytes()
    assert json.loads(content)["version"] == 2
    page.get_by_role("button", name="Unpin").click()
    wait_until_idle(page)
    assert "pins=" not in page.url
    file = {"name": "runs.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    page.wait_for_url("**/*pins=*")
    page.reload()
    page.get_by_text("Pin 1: C4.5 (tuned, smallest leaf: 3)").wait_for()

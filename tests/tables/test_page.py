"""The Data page and uploads, with and without a browser."""

import os

import numpy as np
import pandas as pd
import pytest

from dashboard.state.packing import pack, unpack
from dashboard.text import md
from pima_models import Experiment
from pima_models.evaluation.saving import SavedRun, dump_runs, load_runs
from tests.driving import edit_column, labelled, open_panel, serving, settle, wait_until_idle
from tests.tables.saving import CLINIC, INPUTS, PIMA, as_bytes, clinic, csv, read

TABS = ["Distributions", "Correlations", "Missing values", "Columns", "Rows"]


def upload(app, content, name="own.csv"):
    return settle(app.file_uploader[0].set_value((name, as_bytes(content), "text/csv")).run())


def figures(app):
    return [metric.value for metric in app.metric[:3]]


def send(tab, name, content, where="body"):
    file = {"name": name, "mimeType": "text/csv", "buffer": as_bytes(content)}
    tab.locator(f"{where} input[type=file]").set_input_files(file)


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("table", ["pima-synthetic", "heart"])
def test_every_tab_draws(open_app, table, tab):
    app = open_app("data", {"table": table, "tab": tab, "missing": "drop"})
    assert not app.error
    assert app.get("plotly_chart") or app.dataframe
    assert any("not for clinical use" in text.value for text in app.markdown)
    assert (app.metric[0].label == "Synthetic rows") == (table == "pima-synthetic")


@pytest.mark.parametrize("tab", TABS)
def test_hostile_names_stay_text(open_app, hostile, tab):
    frame = hostile.frame.mask(hostile.frame.isin(hostile.frame[:9]))
    frame["<i>y</i>"] = np.take(hostile.classes, hostile.labels)
    app = upload(open_app("data", {"tab": tab}), frame, "![](f).csv")
    app = settle(app.selectbox("reading target").set_value("<i>y</i>").run())
    app = settle(app.multiselect("reading positive").set_value(["![](z)"]).run())
    assert figures(app)[:2] == ["300", "5"] and not app.error
    texts = [text.value for text in [*app.markdown, *app.caption, *app.warning]]
    texts += [box.label for box in [*app.metric, *app.expander]]
    assert not any("![](" in text or "<b>" in text for text in texts)
    assert not any("u003cb" in chart.proto.spec for chart in app.get("plotly_chart"))


def test_every_guess_can_be_changed(open_app):
    app = upload(open_app("data"), PIMA.assign(Grade=np.arange(120) % 3))
    assert figures(app) == ["120", "9", "35.0%"]
    app = settle(app.selectbox("reading target").set_value("Grade").run())
    assert "count as positive" in app.info[0].value
    assert figures(app) == ["120", "9", "35.0%"]
    app.multiselect("reading positive").set_value(["1", "2"]).run()
    for name in set(PIMA) - {"Insulin", "Pregnancies"}:
        edit_column(app, name, "Role", "skip")
    edit_column(app, "Insulin", "0 is missing", False)
    edit_column(app, "Pregnancies", "0 is missing", True)
    assert figures(app) == ["120", "2", "66.7%"]
    gaps = app.session_state["uploads"][-1].frame.isna().sum()
    assert dict(gaps) == {"Pregnancies": (PIMA["Pregnancies"] == 0).sum(), "Insulin": 0}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\0\1\2" * 99, "binary"), (PIMA.assign(Outcome=1), "one class only")]
)
def test_a_failed_upload_leaves_the_work(open_app, content, cause):
    app = upload(open_app("data", {"gp.preset": "paper"}), clinic())
    link = dict(app.session_state["link"])
    app = app.file_uploader[0].set_value(("bad.csv", as_bytes(content), "text/csv")).run()
    assert md(cause) in app.error[0].value
    assert app.session_state["link"] == link
    assert figures(app) == ["60", "5", "33.3%"]


def test_an_upload_is_its_visitors_alone(open_app):
    owner = upload(open_app("data"), clinic(), "private.csv")
    assert "private.csv" not in open_app("data").selectbox("table").options
    stranger = open_app("data", owner.session_state["link"])
    assert stranger.title[0].value == "This link needs its table"
    assert not stranger.dataframe and not stranger.metric
    assert figures(upload(stranger, clinic())) == figures(owner)


def test_an_upload_is_never_written_to_disk(browser, tmp_path):
    # Python's audit hook sees every file that is opened, even one that never gets a name.
    log, spy = tmp_path / "written", tmp_path / "sitecustomize.py"
    spy.write_text(
        "import os, sys\n"
        f"log = open({str(log)!r}, 'w', buffering=1)\n"
        "def note(event, details):\n"
        "    if event == 'open' and details[2] & (os.O_WRONLY | os.O_RDWR):\n"
        "        print(details[0], file=log)\n"
        "sys.addaudithook(note)\n"
    )
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "TMPDIR": str(temporary)}
    with serving(env=environment) as address, browser.new_page() as tab:
        tab.set_default_timeout(90_000)
        tab.goto(f"{address}/data")
        wait_until_idle(tab)
        before = len(log.read_text())
        send(tab, "large.csv", csv(pd.concat([PIMA] * 500)))
        tab.get_by_text("60,000", exact=True).wait_for()
    written = log.read_text()[before:].splitlines()
    assert [path for path in written if str(temporary) in path or "large" in path] == []


def test_upload_change_the_target_train_and_score_a_second_file(page):
    page.goto("/data")
    wait_until_idle(page)
    send(page, "first.csv", PIMA.assign(Older=np.where(PIMA["Age"] > 30, "yes", "no")))
    page.get_by_role("combobox", name="Target").click()
    page.get_by_role("option", name="Older").click()
    page.get_by_text("alone tells the classes apart").wait_for()
    wait_until_idle(page)
    page.get_by_text("Methods", exact=True).first.click()
    page.get_by_text("C4.5 trees").last.click()
    open_panel(page, "Use", "Score a file")
    page.get_by_text("It needs no outcome column").wait_for()
    send(page, "second.csv", (INPUTS / "bom_and_id.csv").read_bytes(), ".st-key-tabs")
    with page.expect_download() as download:
        page.get_by_role("button", name="These rows (CSV)").click()
    predictions = pd.read_csv(download.value.path())
    assert list(predictions["id"]) == list(range(1, 121))
    assert list(predictions["Verdict"] == "yes") == list(predictions["Age"] > 30)


def test_the_column_table_sets_kinds_roles_and_answers_to_leave_out(open_app):
    survey = pd.read_csv(CLINIC / "pressure.csv").assign(ward=np.arange(120) % 12)
    app = upload(open_app("data"), survey.assign(outcome=[1, 2, 2, 2, 9] * 24))
    edit_column(app, "outcome", "Leave out", "9")
    assert "positive class" in app.info[0].value
    app.multiselect("reading positive").set_value(["1"]).run()
    assert figures(app) == ["96", "5", "25.0%"]
    edit_column(app, "ward", "Role", "group")
    assert labelled(app.metric, "Groups").value == "12"
    edit_column(app, "blood_pressure systolic", "Kind", "code")
    edit_column(app, "bmi", "Leave out", "never")
    assert "no answer" in app.toast[0].value
    (table,) = app.session_state["uploads"]
    assert list(table.frame) == ["glucose", "bmi", "blood_pressure"]
    linked = upload(open_app("data", app.session_state["link"]), app.session_state["draft"].content)
    assert linked.session_state["uploads"] == [table] and labelled(linked.metric, "Groups")


def test_a_code_that_was_read_as_missing_can_be_kept(open_app):
    app = upload(open_app("data"), PIMA.assign(Balance=[-99, 3, 4, 5, 6, 20] * 20))
    assert "take it out of “Leave out”" in app.warning[0].value
    assert app.session_state["uploads"][-1].frame["Balance"].isna().sum() == 20
    edit_column(app, "Balance", "Leave out", "")
    assert app.session_state["uploads"][-1].frame["Balance"].min() == -99


def test_a_format_that_was_guessed_wrongly_can_be_mended(open_app):
    text = (CLINIC / "german.csv").read_text("cp1252").replace("Größe", "Ańos")
    app = upload(open_app("data"), text.encode("cp1250"))  # the same bytes as Años in cp1252
    app.selectbox("reading encoding").set_value("cp1250").run()
    assert "Ańos" in app.session_state["uploads"][-1].frame and not app.warning
    app.selectbox("reading separator").set_value("|").run()
    assert "one column only" in app.error[0].value
    app.selectbox("reading separator").set_value(";").run()
    assert figures(app)[:2] == ["120", "3"] and not app.error


def test_a_wide_survey_opens_for_its_inputs_to_be_chosen(open_app):
    survey = pd.DataFrame(np.random.default_rng(0).integers(5, size=(40, 300))).add_prefix("Q")
    app = upload(open_app("data"), survey.assign(Outcome=[0, 1] * 20))
    app.multiselect("reading inputs").set_value(["Q299"]).run()
    assert figures(edit_column(app, "Q3", "Role", "input")) == ["40", "2", "50.0%"]
    app.selectbox("reading target").set_value("Q3").run()
    assert app.multiselect("reading inputs").value == ["Q299"]


def test_pins_from_the_earlier_reader_move_to_their_file(open_app):
    content = (CLINIC / "lab_limits.csv").read_bytes()
    now = SavedRun.of(Experiment(read(content), "c45"))
    earlier = now.model_copy(update={"table": "own-0", "reader": 1})
    app = upload(open_app("data", {"pins": pack(dump_runs([earlier]))}), content)
    assert load_runs(unpack(app.session_state["link"]["pins"], "")) == [now]

import pandas as pd
import pytest

from dashboard.state.draft import Draft
from dashboard.views.report import html_report
from pima_models import Experiment, load_table, run
from pima_models.evaluation.calibration import calibration
from pima_models.evaluation.runner import run_against
from pima_models.tables.scoring import read_test_table
from tests.driving import ROOT, click, go, labelled, rules_shown, settle, shown, texts

LATER = pd.read_csv(ROOT / "data" / "pima_synthetic.csv")[:90].to_csv(index=False).encode()
FEW = {"compare.tuned": "c45", "compare.baselines": "majority,logistic", "folds": "2"}
CHECKS = ["Calibration", "Decision curve", "Subgroups", "Stability", "Test table"]


def upload(app, content=LATER):
    app.file_uploader[0].set_value(("later.csv", content, "text/csv"))
    return settle(app)


def test_calibration_follows_the_settings_and_the_test_table(open_app, stand_in):
    def assert_shows(app, result):
        assert rules_shown(app)["Brier score"] == [calibration(result).show("brier")]

    app = open_app("c45", {"tab": "Calibration"})
    assert_shows(app, run(Experiment(stand_in, "c45")))
    changed = Experiment(stand_in, "c45", parameters={"most_leaves": 2})
    assert_shows(go(app, "c45", **{"c45.most_leaves": "2"}), run(changed))
    assert "90 of its 90 rows" in texts(upload(go(app, "c45", tab="Test table")))
    app = go(app, "c45", **{"tab": "Calibration", "compare.rows": "test"})
    assert_shows(app, run_against(changed, read_test_table(stand_in, LATER, "later.csv")))

    # On another table the file no longer fits, which only its own panel says.
    assert not go(app, "c45", table="heart").error
    assert_shows(app, run(Experiment(load_table("heart"), "c45", parameters={"most_leaves": 2})))
    assert "later" in go(app, "c45", tab="Test table").error[0].value


def test_subgroups_take_cuts_and_forget_them_with_their_column(open_app):
    app = open_app("c45", {"tab": "Subgroups"})
    settle(labelled(app.text_input, "Cut at").set_value("50").run())
    assert rules_shown(app)["Subgroup"] == ["under 50", "50 or more", "All rows"]
    assert "numbers" in labelled(app.text_input, "Cut at").set_value("old").run().error[0].value
    settle(labelled(app.selectbox, "Subgroups of").select("BMI").run())
    assert not app.error and len(rules_shown(app)["Subgroup"]) > 4


@pytest.mark.parametrize("check", CHECKS)
def test_compare_has_each_check_for_every_method(open_app, check):
    app = open_app("compare", FEW | {"tab": "Validation", "compare.check": check})
    if check == "Test table":
        assert len(upload(app).dataframe[0].value) == 3 and "90 rows of later.csv" in texts(app)
    else:
        assert len(next(iter(rules_shown(app).values()))) == 3
    assert not app.error


def test_a_report_holds_what_was_asked_for(open_app, monkeypatch):
    offered = {}
    monkeypatch.setattr("dashboard.views.report.download", lambda *own: offered.update(it=own[2]))
    app = upload(open_app("c45", {"tab": "Test table", "folds": "2", "compare.subgroups": "BMI"}))
    go(app, "c45", tab="Stability")
    monkeypatch.setattr("dashboard.jobs.pool.Jobs.recall", lambda *_: None)  # a busy server's
    settle(app)
    text = offered["it"]()
    assert "10 models read" in text and "on the 90 rows of later.csv" in text
    assert text.count("<h3>Subgroups of BMI") == text.count("<h3>Decision curve") == 2


def test_any_report_has_the_quick_checks_and_keeps_words_as_text(hostile):
    text = html_report([run(Experiment(hostile, "c45"))])
    assert "Brier score" in text and "Subgroups of ![](x)" in text and "“<i>" not in text


def test_a_sweeps_winner_is_scored_only_on_request(open_app):
    link = {"sweep.method": "knn", "sweep.x_values": "1,25", "sweep.seeds": "1", "folds": "2"}
    app = upload(open_app("sweep", link))
    assert shown(app, "nested") is None and shown(app, "winner") is None
    settle(app.button("start nested").click().run())
    assert "Nested cross-validation gives" in texts(settle(click(app, "Test the winner")))
    assert shown(app, "winner").experiment.parameters == {"neighbours": 25}
    settle(click(app, "Open on its page"))
    assert shown(app, "column a").experiment.parameters == {"neighbours": 25}


def test_compare_takes_a_baselines_parameters(open_app):
    app = open_app("compare", FEW)
    settle(labelled(app.select_slider, "Cost of an error").set_value(0.01).run())
    assert "Logistic regression (cost of an error: 0.01)" in shown(app, "compare").results


def test_subgroups_of_an_uploads_column_that_is_no_input(open_app):
    rows = pd.read_csv(ROOT / "data" / "pima_synthetic.csv")[["Glucose", "Outcome"]]
    draft = Draft("own.csv", rows.assign(site=rows.index % 3).to_csv(index=False).encode())
    draft.choose(target="Outcome", inputs=["Glucose"])
    app = open_app("c45", {"tab": "Subgroups", "protocol": "cv", "folds": "2"}, draft.table)
    app.session_state["draft"] = draft
    settle(labelled(settle(app).selectbox, "Subgroups of").select("site").run())
    assert rules_shown(app)["Rows"] == ["256", "256", "256", "768"]

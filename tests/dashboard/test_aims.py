"""The aim and the metric, across pages."""

import json
from pathlib import Path

import pytest

from dashboard.state.packing import pack
from pima_models import METHODS
from tests.driving import go, labelled, settle, shown, texts

BRFSS = {"table": "brfss"}
FEW = {"compare.tuned": "c45", "compare.folds": "3"}


def test_the_card_leads_with_the_aim_and_always_gives_both_rates(open_app):
    app = open_app("c45", BRFSS)
    assert app.metric[0].label.startswith("Balanced accuracy")
    assert "rarer class has 14%" in texts(app)
    assert "Sensitivity **" in texts(app) and "Specificity **" in texts(app)
    settle(labelled(app.selectbox, "Aim").set_value("sensitivity").run())
    assert app.metric[0].label.startswith("Sensitivity") and "Specificity **" in texts(app)
    assert shown(go(app, "gp"), "gp").aim.kind == "sensitivity"
    assert "≥ 0.5," not in texts(app)
    assert shown(go(app, "compare", **FEW), "compare").metric == "specificity"


def test_both_presets_are_scored_under_the_switch_and_one_verdict_is_named(open_app):
    app = open_app("wbbn", BRFSS | {"wbbn.preset": "paper"})
    assert "gives every held-out row the same verdict" in texts(app)
    assert "logistic regression fits the rules' weights" in texts(app)
    assert "Balanced accuracy on held-out rows: paper **50.0%**, tuned **7" in texts(app)


def test_another_metric_reorders_compare_without_training_again(open_app):
    app = open_app("compare", BRFSS | FEW)
    before = shown(app, "compare")
    settle(labelled(app.selectbox, "Judge by").set_value("accuracy").run())
    assert "Majority scores highest" in texts(app) and shown(app, "compare") is before


def test_pins_of_format_1_are_compared_with_the_aim_that_they_had(open_app):
    saved = json.loads((Path(__file__).parents[1] / "core" / "runs_format_1.json").read_bytes())
    saved["runs"] = [saved["runs"][0] | {"table": "brfss"}]
    app = open_app("compare", BRFSS | FEW | {"pins": pack(json.dumps(saved))})
    assert {result.aim.kind for result in shown(app, "compare").results.values()} == {"accuracy"}


def test_a_patients_flag_is_no_or_yes(open_app):
    app = open_app("patient", BRFSS)
    flag = next(box for box in app.selectbox if box.options == ["no", "yes"])
    other = "yes" if flag.value == "no" else "no"
    assert "moved has no known outcome" in texts(settle(flag.set_value(other).run()))
    assert "Its risk of diabetes here" in texts(app)


@pytest.mark.slow
def test_home_shows_paper_beside_tuned(open_app):
    chart = json.loads(open_app("home").get("plotly_chart")[0].proto.spec)
    of_papers = sum(bool(method.page) for method in METHODS.values())
    assert sum("○" in note["text"] for note in chart["layout"]["annotations"]) == of_papers

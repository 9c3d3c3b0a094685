"""What every method promises of its aim, its risk and its weights, where cases are rare."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import balanced_accuracy_score, recall_score

from pima_models import METHODS, Experiment, InputError, load_table, make_model, run
from pima_models.cli.main import cli
from pima_models.evaluation.comparison import compare
from pima_models.evaluation.sweep import Axis, Plan, sweep
from pima_models.learning.aim import Aim
from pima_models.tables.brfss import survey_sample

BRFSS = load_table("brfss")
PAPERS = [name for name, method in METHODS.items() if method.page]
LEARNERS = [name for name in METHODS if name != "majority"]


def patients(rows, seed):
    """About one in twelve is ill."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=["a", "b", "noise"])
    frame["smoker"] = (random.random(rows) < 0.3).astype(int)
    log_odds = 1.2 * frame["a"] + 0.6 * frame["b"] + 1.5 * frame["smoker"] - 3.8
    ill = random.random(rows) < 1 / (1 + np.exp(-log_odds))
    return frame, np.where(ill, "ill", "well")


TRAINING, (NEW, TRUTH) = patients(3000, 0), patients(6000, 1)


@cache
def fitted(name, aim="auto", preset="tuned"):
    quick = {"generations": 60} if name in ("nand-ga", "nand-ebbm") and preset == "paper" else {}
    frame, labels = TRAINING
    model = make_model(name, preset, aim=aim, **quick)
    return model.fit(frame, labels == "ill", class_names=["well", "ill"])


def sensitivity(model):
    return recall_score(TRUTH == "ill", model.predict(NEW))


@pytest.mark.parametrize(
    ("counts", "kind"), [((70, 30), "balanced"), ((69, 31), "accuracy"), ((5, 95), "balanced")]
)
def test_auto_is_balanced_up_to_thirty_percent(counts, kind):
    assert Aim("auto").settled(np.array(counts)).kind == kind


@pytest.mark.parametrize("name", [*PAPERS, "logistic", "threshold", "naive-bayes", "svc"])
def test_by_default_rare_cases_are_found(name):
    assert fitted(name).aim_.kind == "balanced"
    assert balanced_accuracy_score(TRUTH == "ill", fitted(name).predict(NEW)) > 0.68
    assert sensitivity(fitted(name)) > sensitivity(fitted(name, "accuracy")) + 0.2


@pytest.mark.parametrize("name", METHODS)
def test_the_wanted_sensitivity_holds_on_new_rows(name):
    assert sensitivity(fitted(name, "sensitivity")) >= 0.76


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("aim", ["balanced", "sensitivity"])
@pytest.mark.parametrize("name", PAPERS)
def test_verdict_score_and_explanation_agree(name, aim, preset):
    model = fitted(name, aim, preset)
    verdicts = model.predict(NEW)
    assert ((model.predict_proba(NEW)[:, 1] > 0.5) == verdicts).all()
    for position in range(25):
        said = model.explain(NEW.iloc[position]).summary
        assert said.endswith(" ill." if verdicts[position] else " well.")


@pytest.mark.parametrize("aim", ["balanced", "sensitivity"])
def test_the_exported_equation_has_the_cutoff(aim):
    model, names = fitted("gp", aim), {}
    exec(model.model_.python(), names)
    said = [names["predict"](row) == "ill" for row in NEW[:500].to_dict("records")]
    assert said == model.predict(NEW[:500]).tolist()


@pytest.mark.parametrize("aim", ["accuracy", "balanced", "sensitivity"])
@pytest.mark.parametrize("name", LEARNERS)
def test_the_risk_is_calibrated_under_every_aim(name, aim):
    risk, ill = fitted(name, aim).risk(NEW), TRUTH == "ill"
    high = risk >= np.quantile(risk, 0.8)
    assert risk.mean() == pytest.approx(ill.mean(), abs=0.025)
    assert risk[high].mean() == pytest.approx(ill[high].mean(), abs=0.07)


@pytest.mark.parametrize("name", LEARNERS)
def test_heavier_cases_are_found_more_often(name):
    frame, labels = TRAINING
    weights = np.where(labels == "ill", 12, 1)
    model = make_model(name, aim="accuracy").fit(frame, labels == "ill", sample_weight=weights)
    plain = sensitivity(fitted(name, "accuracy"))
    # An unpruned tree fits every row, whatever it weighs.
    assert sensitivity(model) > plain or name == "decision-tree"


def test_a_row_of_no_weight_is_as_good_as_absent():
    frame, labels = TRAINING
    kept = np.arange(len(labels)) % 3 > 0
    one = make_model("c45").fit(frame, labels, sample_weight=kept)
    assert (
        one.model_.describe() == make_model("c45").fit(frame[kept], labels[kept]).model_.describe()
    )
    with pytest.raises(InputError, match="sample_weight"):
        make_model("c45").fit(frame, labels, sample_weight=-1.0 * kept)


@pytest.mark.parametrize("name", PAPERS)
def test_zero_and_one_read_as_no_and_yes(name):
    text = fitted(name).model_.describe()
    assert re.search(r"smoker (is|=) (not )?(yes|no)", text)
    assert not re.search(r"smoker (<|≤|>|≥|is (low|high))", text)


def test_no_tuned_preset_has_a_teacher_or_made_up_rows():
    borrowed = {"taught_cuts": True, "weighting": "fitted"}.items()
    for name in PAPERS:
        settings = METHODS[name].settings("tuned")
        assert borrowed.isdisjoint((k, v) for k, v in settings.items() if not isinstance(v, list))
        assert not settings.get("top_up") and not settings.get("mixed_rows")


def test_brfss_has_the_surveys_share_and_comes_from_a_seeded_draw():
    assert len(BRFSS.labels) == 6000 and round(BRFSS.labels.mean(), 3) == 0.139
    even = pd.DataFrame({"diabetes_binary": np.arange(20_000) % 2, "age": np.arange(20_000)})
    drawn = survey_sample(even.copy())
    assert drawn.equals(survey_sample(even)) and drawn["Age band"].is_unique
    assert drawn["Diabetes"].sum() == BRFSS.labels.sum()


def compared(*specs, **options):
    experiments = [Experiment(BRFSS, *spec, protocol="cv", folds=5) for spec in specs]
    return compare(experiments, **options)


def test_a_comparison_has_one_aim_and_tests_the_metric_that_follows_it():
    found = compared(("majority",), ("logistic",), ("c45", "paper"))
    assert {result.aim.kind for result in found.results.values()} == {"balanced"}
    assert found.metric == "balanced_accuracy" and list(found.results)[-1] == "Majority"
    assert found.difference("Majority", "Logistic regression").is_real
    by_auc = found.by("auc")
    areas = [result.test.auc.value for result in by_auc.results.values()]
    assert areas == sorted(areas, reverse=True)
    assert by_auc.differences[0].lead == pytest.approx(areas[0] - areas[1])
    assert next(iter(found.by("accuracy").results)) == "Majority"


def test_an_aim_that_is_set_for_one_holds_for_all_and_two_are_refused():
    found = compared(("logistic",), ("c45", "tuned", {"aim": "sensitivity"}))
    assert found.metric == "specificity"
    assert {result.aim.kind for result in found.results.values()} == {"sensitivity"}
    with pytest.raises(InputError, match="one aim"):
        compared(("gp", "tuned", {"aim": "balanced"}), ("c45", "tuned", {"aim": "accuracy"}))


def test_a_sweep_picks_its_best_by_the_metric():
    plan = Plan(Experiment(BRFSS, "logistic"), (Axis("aim", ("accuracy", "balanced")),), 2)
    found = sweep(plan)
    assert found.best().values == ("balanced",)
    assert replace(found, chosen_metric="accuracy").best().values == ("accuracy",)


def test_a_model_with_one_verdict_says_so():
    assert run(Experiment(BRFSS, "wbbn", "paper")).lone_verdict == "no diabetes"
    assert run(Experiment(BRFSS, "wbbn")).lone_verdict is None


def command(line):
    return CliRunner().invoke(cli, [*line.split(), "--data", "brfss"], catch_exceptions=False)


def test_the_commands_take_an_aim_and_a_metric():
    ran = json.loads(command("run c45 --min-sensitivity 0.9 --json").stdout)
    assert ran["aim"] == "sensitivity" and ran["training"]["sensitivity"] >= 0.9
    assert "AUC" in command("compare c45 logistic --metric auc --folds 3").stdout.split("\n\n")[2]
    swept = command("sweep c45 --vary most_leaves=2,4 --aim accuracy --metric auc --json").stdout
    assert json.loads(swept)["metric"] == "auc"

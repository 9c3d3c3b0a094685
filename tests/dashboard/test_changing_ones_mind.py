"""The second thing that a visitor does loses no work, and leaves nothing false on screen."""

import json
import time
from dataclasses import replace

import pytest

from dashboard.views.sweep import page as sweep_page
from pima_models import Experiment, InputError, make_model, run
from pima_models.evaluation import runner
from pima_models.evaluation.comparison import compare
from pima_models.evaluation.saving import SavedRun, dump_runs
from pima_models.fuzzy.edits import edits_between
from pima_models.glycemic.cohort import simulated_cohort
from pima_models.glycemic.study import recipe_of, run_study
from pima_models.tables.reader import read_table
from tests.driving import click, edit_column, go, labelled, settle, shown, texts

DRAGGED = '{"Glucose":{"medium":[90,100,150],"high":[100,150,199,199]}}'
FEW = {"compare.tuned": "none", "compare.baselines": "majority"}


def change(app, key, value):
    widget = next(w for kind in ("slider", "button_group", "selectbox", "number_input")
                  for w in getattr(app, kind) if w.key == key)  # fmt: skip
    return settle(widget.set_value(value).run())


def upload(app, name, content):
    return settle(app.file_uploader[0].set_value((name, content, "text/plain")).run())


def own_file(seed=0):
    lines = (f"{(n * 7 + seed) % 23},{n % 5 + 1},{n % 3 // 2},{n % 2}\n" for n in range(60))
    return ("dose,ward,relapse,outcome\n" + "".join(lines)).encode()


def test_a_row_picker_without_a_row_spares_the_pages_that_need_one(open_app):
    app = change(open_app("nand"), "nand-ga.tournament_size", 3)
    for page, tab in (("softset", "One row"), ("gp", "One row"), ("fuzzy", "Rule viewer")):
        assert labelled(go(app, page, tab=tab).selectbox, "Held-out row").value


@pytest.mark.parametrize(
    ("page", "key", "text", "control", "away", "back"),
    [
        *(("fuzzy", "fuzzy.sets", DRAGGED, "fuzzy.sets_per_input", n, 3) for n in (2, 4, 5)),
        ("fuzzy", "fuzzy.sets", DRAGGED, "fuzzy.preset", "paper", "tuned"),
        ("fuzzy", "fuzzy.sets", DRAGGED, "table", "heart", "pima-synthetic"),
        ("neuro_fuzzy", "neuro-fuzzy.sets", DRAGGED, "neuro-fuzzy.sets_per_input", 5, 3),
        ("wbbn", "wbbn.weights", '{"Glucose":[1,0.1,0.1,1,1]}', "wbbn.bins", 3, 5),
        ("wbbn", "wbbn.weights", '{"Glucose":[1,0.1]}', "wbbn.binning", "width", "learnt"),
    ],
)
def test_an_edit_is_set_aside_and_comes_back(open_app, page, key, text, control, away, back):
    app = open_app(page, {key: text})
    edited = shown(app, page).experiment
    app = change(app, control, away)
    assert key.partition(".")[2] not in shown(app, page).experiment.parameters
    assert "Set aside" in texts(app) and not app.error
    refreshed = open_app(page, app.session_state["link"])
    assert shown(change(refreshed, control, back), page).experiment == edited
    assert "Set aside" not in texts(refreshed)


def test_a_link_whose_edit_names_no_present_set_opens_and_says_so(open_app):
    app = open_app("fuzzy", {"fuzzy.sets": DRAGGED, "fuzzy.sets_per_input": "2"})
    assert "the sets of Glucose is set aside" in texts(app) and not app.error


def test_a_sweep_keeps_an_edit_off_other_sets(stand_in):
    edited = Experiment(stand_in, "fuzzy", parameters={"sets": json.loads(DRAGGED)})
    assert edited.changed(sets_per_input=5).parameters == {"sets_per_input": 5}
    assert edited.changed(sets_per_input=3, price=1).parameters["sets"]


def all_off(system):

    return edits_between(system, replace(system, rules=()))["rules"]


def test_a_score_belongs_to_the_edited_model(stand_in):
    plain = Experiment(stand_in, "fuzzy", protocol="cv", folds=3)
    silenced = plain.changed(rules=all_off(run(plain).model.system))
    result = run(silenced)
    assert result.test.accuracy.value == result.majority
    assert (result.measured_on, len(result.caveats)) == ("256 held-out rows", 1)
    assert "only the first split" in compare([silenced]).left_out[0]


def test_edits_of_rules_that_every_fold_shares_are_cross_validated(stand_in):
    plain = Experiment(stand_in, "fuzzy", "paper", protocol="cv", folds=3)
    result = run(plain.changed(rules=all_off(run(plain).model.system)))
    assert (len(result.folds), result.test.accuracy.value) == (3, result.majority)


def test_a_glycemic_system_without_rules_scores_the_majority():
    for arm in run_study(simulated_cohort(), recipe_of("paper"), folds=3).arms.values():
        score = arm.score("automatic", rules=all_off(arm.chain.system))
        assert (score.accuracy, score.uncovered) == (score.majority, score.rows)
        assert score.on_training_rows


def test_no_treatment_is_picked_where_a_system_fires_no_rule(open_app):
    usual = run_study(simulated_cohort(), recipe_of("paper"), folds=2).arms["usual"]
    silenced = {"glycemic.expert_usual_rules": json.dumps(all_off(usual.expert))}
    app = open_app("glycemic", {"tab": "One patient", "glycemic.kind": "expert"} | silenced)
    assert "nothing to compare" in texts(app) and "better class" not in texts(app)


def test_an_existing_rule_is_not_added_again_and_an_added_one_can_be_deleted(open_app):
    added = [{"when": {"Insulin": ["low"]}, "then": "diabetes", "weight": 0.3}]
    app = open_app("fuzzy", {"fuzzy.rules": json.dumps(added)})
    rules = shown(app, "fuzzy").model.system.rules
    labelled(app.multiselect, "If").set_value([12])  # the first set of the fifth input
    app = click(app, "Add the rule")
    assert "already says this" in app.toast[0].value
    assert shown(settle(app), "fuzzy").model.system.rules == rules
    app = change(app, "fuzzy rules chosen", f"Rule {len(rules)}")
    assert shown(settle(click(app, "Delete it")), "fuzzy").model.system.rules == rules[:-1]


@pytest.mark.parametrize(
    ("page", "tab"),
    [("nand", "Rule"), ("softset", "One row"), ("gp", "One row"), ("wbbn", "One row")],
)
def test_a_filled_in_value_is_marked(open_app, stand_in, page, tab):

    gaps = stand_in.frame.copy()
    held_out = run(Experiment(stand_in, "majority")).folds[0].test[0]
    gaps.iloc[held_out] = float("nan")
    app = open_app(page, {"tab": tab}, replace(stand_in, frame=gaps, origin="own"))
    assert "filled in" in texts(
        settle(labelled(app.selectbox, "Held-out row").select_index(0).run())
    )


def test_a_control_that_changes_nothing_says_why(open_app):
    app = open_app("c45", {"c45.most_leaves": "2"})
    app = settle(app.select_slider("c45.confidence").set_value(0.5).run())
    assert "“Pruning confidence” left" in texts(app) and "Most leaves" in texts(app)


def test_a_lesson_leaves_with_its_table(open_app):
    app = open_app("wbbn", {"lesson": "support"})
    assert "35% of the rows" in texts(app)
    assert "35% of the rows" not in texts(change(app, "table", "heart"))


def stop_once_begun(app, slot):
    for _ in range(1200):
        app.run()
        if any(bar.value for bar in app.get("progress")):
            time.sleep(0.3)
            return settle(app.button(f"stop {slot}").click().run())
        time.sleep(0.05)
    raise TimeoutError


def test_a_stopped_run_outlives_a_slider_and_serves_its_own_front(open_app, monkeypatch):
    app = open_app("gp")
    app.session_state["link"] |= {"gp.population": "2000", "gp.generations": "5000"}
    app = stop_once_begun(click(app.run(), "Train"), "gp")
    stopped = shown(app, "gp")
    assert stopped.stopped
    monkeypatch.setattr(runner, "split_rows", None)  # nothing may train from here on
    assert shown(change(change(app, "gp.max_genes", 7), "gp.max_genes", 8), "gp") is stopped
    small = stopped.estimator.details_[1]
    app.session_state["link"] |= {"gp.chosen_size": str(small.size)}
    assert shown(settle(app), "gp").model.describe() == small.describe()
    assert "stopped early" in texts(app)


def test_a_stopped_sweep_goes_on_from_where_it_was(open_app, monkeypatch):
    ran, hold = [], [True]

    def counted(experiment, progress):
        while len(ran) == 3 and hold:
            if progress(0, None):
                raise InputError("stopped")
            time.sleep(0.01)
        ran.append(experiment)
        return run(experiment)

    app = open_app("data")
    monkeypatch.setattr(sweep_page, "QUICK_SECONDS", 1e9)
    monkeypatch.setattr(sweep_page, "placed", lambda work, **_: work)  # where it can be counted
    monkeypatch.setattr("pima_models.evaluation.sweep.run", counted)
    app.switch_page(app._script_path.replace("dashboard/app", "pages/sweep"))
    app.session_state["link"] = {"sweep.method": "c45", "sweep.x_values": "3,4,5", "seed": "41"}
    app.query_params.clear()
    while len(ran) < 3:
        app.run()
    app = stop_once_begun(app, "sweep")
    hold.clear()
    assert shown(settle(click(app, "Run the rest")), "sweep").is_whole
    assert len(ran) == len(set(ran)) == 15


def test_a_sweeps_cell_opens_with_its_seed_named_and_the_sweep_stays_fresh(open_app):
    app = open_app("sweep", {"sweep.method": "c45", "sweep.x_values": "2,4", "sweep.seeds": "2"})
    best = shown(app, "sweep").best()
    assert f"seed 1: {best.trials[1].figures['accuracy']:.1%}" in texts(app)
    app = settle(click(app, "Open on its page"))
    assert app.metric[0].value == f"{best.trials[0].figures['accuracy']:.1%}"
    assert "Opened with seed 0" in texts(app)
    before = shown(app, "sweep")
    assert shown(go(app, "sweep"), "sweep") is before and app.session_state["tracked sweep"].fresh


def test_opening_a_pin_leaves_compare_as_it_was(open_app, stand_in):
    pin = SavedRun.of(Experiment(stand_in, "c45", missing="zeros", seed=9))
    app = open_app("compare", FEW | {"tab": "Pins", "seed": "4", "folds": "3"})
    before = shown(upload(app, "runs.json", dump_runs([pin]).encode()), "compare").experiments
    assert shown(settle(click(app, "Open")), "c45").experiment.seed == 9
    assert shown(go(app, "compare"), "compare").experiments == before


@pytest.mark.parametrize("pins_first", [True, False])
def test_saved_pins_bring_their_folds_seed_and_target(open_app, pins_first):

    table = read_table(own_file(), "own.csv", target="relapse")
    design = {"protocol": "cv", "folds": 4, "seed": 7}
    saved = dump_runs([SavedRun.of(Experiment(table, "c45"))], comparison=design).encode()
    steps = [("compare", "runs.json", saved), ("data", "own.csv", own_file())]
    app = open_app("data", FEW)
    for page, name, content in steps if pins_first else steps[::-1]:
        upload(go(app, page, tab="Pins"), name, content)
    pinned = shown(go(app, "compare"), "compare").results["Pin 1: C4.5 (tuned)"]
    assert pinned.experiment == Experiment(table, "c45", **design)


def test_an_unpinned_line_stays_in_place_until_the_tab_is_left(open_app, stand_in):
    pins = [SavedRun.of(Experiment(stand_in, name)) for name in ("c45", "gp")]
    app = open_app("compare", FEW | {"tab": "Pins", "folds": "2"})
    before = upload(app, "runs.json", dump_runs(pins).encode()).session_state["link"]["pins"]
    assert settle(app.button("unpin 0").click().run()).button("unpin 0").disabled
    assert settle(click(app, "Undo")).session_state["link"]["pins"] == before


def test_corrections_replace_their_own_upload_and_no_other(open_app):
    app = upload(upload(open_app("data"), "first.csv", own_file(1)), "second.csv", own_file(2))
    change(app, "reading target", "relapse")
    edit_column(app, "dose", "0 is missing", True)
    settle(edit_column(app, "dose", "Role", "skip"))
    assert [table.name for table in app.session_state["uploads"]] == ["first.csv", "second.csv"]


def test_a_branch_says_what_its_rules_say(stand_in):
    for seed in range(4):
        fitted = make_model("neuro-fuzzy", random_state=seed).fit(stand_in.frame, stand_in.labels)
        chain = fitted.details_
        for leaf, rule in zip(chain.tree.leaf_nodes(), chain.system.rules, strict=True):
            words = [condition.words(chain.system.variables) for condition in rule.conditions]
            assert chain.wording.branch(chain.tree, leaf) in words
            assert (
                f'-> {leaf} [label="  {chain.wording.branch(chain.tree, leaf)}  "'
                in chain.diagram()
            )

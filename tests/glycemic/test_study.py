from dataclasses import replace

import numpy as np
import pytest
from skfuzzy import defuzz, trimf

from pima_models.fuzzy.edits import apply_edits
from pima_models.glycemic import published
from pima_models.glycemic.cohort import simulated_cohort
from pima_models.glycemic.expert import expert_system, rule_sources
from pima_models.glycemic.folds import learn, learn_folds, numeric_task
from pima_models.glycemic.outputs import with_fitted_output
from pima_models.glycemic.progression import score_progression
from pima_models.glycemic.published import CLASSES, GROUPS, KINDS, blank_system
from pima_models.glycemic.study import recipe_of, run_study
from pima_models.glycemic.treatment import CrossTable, chosen_group, cross_table, simulate_patients

each_group = pytest.mark.parametrize("group", GROUPS)
each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture(scope="module")
def study():
    return run_study(simulated_cohort(), recipe_of("paper"))


def test_changes_are_classed_by_the_papers_intervals():
    changes = np.array([-2.01, -2, -0.51, -0.5, 0.5, 0.51])
    task = numeric_task(np.zeros((6, 7)), changes, blank_system("automatic", "usual"))
    assert task.labels.tolist() == [0, 1, 1, 2, 2, 3]


def test_table_8_agrees_with_table_7_once_corrected():
    corrected = CrossTable(published.TABLE_8)
    assert published.TABLE_8_AS_PRINTED.sum() == pytest.approx(1.024)
    np.testing.assert_allclose(corrected.by_group, published.TABLE_7, atol=4e-4)
    np.testing.assert_allclose(corrected.choices, [0.47, 0.35, 0.18], atol=0.005)


@each_group
def test_anfis_on_the_same_ranges_gives_nearly_the_published_sets(study, group):
    assert published.drift_from_even_grid(group) < 0.015
    printed = blank_system("automatic", group).variables
    for ours, theirs in zip(study.arms[group].chain.system.variables, printed, strict=True):
        points = [[each.points for each in variable.sets] for variable in (ours, theirs)]
        np.testing.assert_allclose(*points, atol=0.02 * (theirs.high - theirs.low))


@each_group
def test_published_sets_take_the_place_of_anfis(group):
    chain = run_study(simulated_cohort(), recipe_of(), published_sets=True).arms[group].chain
    assert chain.system.variables == blank_system("automatic", group).variables
    assert chain.system.rules and not chain.epochs


@each_group
@each_kind
def test_the_predicted_change_is_scikit_fuzzys_centroid(study, kind, group):
    system, patients = study.arms[group].system(kind), study.cohort.inputs[::4]
    universe = np.linspace(system.output.low, system.output.high, 600)
    found = system.infer(patients)
    assert found.covered.mean() > 0.5
    for patient, centroid in zip(
        patients[found.covered], found.centroid[found.covered], strict=True
    ):
        degrees = [
            [trimf(np.clip([value], v.low, v.high), each.points)[0] for each in v.sets]
            for v, value in zip(system.variables, patient, strict=True)
        ]
        area = np.zeros(len(universe))
        for rule in system.rules:
            strength = min(max(degrees[i][each] for each in sets) for i, sets in rule.conditions)
            shape = trimf(universe, system.output.sets[rule.conclusion].points)
            area = np.maximum(area, np.minimum(shape, strength))
        assert centroid == pytest.approx(defuzz(universe, area, "centroid"), abs=0.02)


@each_group
@each_kind
def test_every_patient_is_tested_once(study, kind, group):
    arm = study.arms[group]
    score = arm.score(kind)
    np.testing.assert_array_equal(score.confusion.sum(axis=1), np.bincount(arm.task.labels))
    assert score.interval[0] < score.accuracy < score.interval[1]


def test_a_fold_learns_from_neither_its_patients_nor_their_copies():
    matrix, changes = simulated_cohort().patients("usual")
    doubled = np.tile(matrix, (2, 1)), np.tile(changes, 2)
    task, seen = numeric_task(*doubled, blank_system("automatic", "usual")), []

    def train(part):
        seen.append(set(map(tuple, part.matrix)))
        return learn(recipe_of(), part, 0, keep_sets=True)

    for fold in learn_folds(task, train, 5, seed=0):
        assert not seen[-1] & set(map(tuple, task.matrix[fold.test]))
    assert len(seen) == 5


@each_kind
def test_edits_reach_every_fold(study, kind):
    arm = study.arms["intervention"]
    shifted = {"Change": {name: [1, 1.5, 2] for name in CLASSES}}
    score = arm.score(kind, sets=shifted)
    assert score.confusion[:, -1].sum() == score.rows - score.uncovered > 0


def test_the_expert_rules_say_whose_they_are():
    system = expert_system("intervention")
    added = replace(system, rules=(*system.rules, system.rules[0]))
    first, *ours, last = rule_sources("intervention", added.rules)
    assert system.rules[0].premise(system.variables) == "Years of schooling is low"
    assert (first, set(ours), last) == ("the paper's principle", {"this project's"}, "yours")


def test_the_cross_table_counts_each_patients_choice(study):
    systems = [arm.system("automatic") for arm in study.arms.values()]
    patients = simulate_patients(study.cohort, seed=0)
    verdicts = [system.infer(patients).verdicts for system in systems]
    chosen = np.array(list(map(chosen_group, *verdicts, strict=True)))
    choices = cross_table(systems, patients).choices
    assert patients.shape == (10_000, 7)
    assert choices.intervention == pytest.approx(np.mean(chosen == "intervention"))
    assert choices.same + choices.usual == pytest.approx(np.mean(chosen == "usual"))
    assert choices.same == pytest.approx(np.mean(verdicts[0] == verdicts[1])) != 0


def test_simulated_patients_follow_the_rules_that_are_on():
    rules = [
        {"when": {"Years of schooling": ["medium"]}, "then": "stable"},
        {"when": {"Age": ["low"]}, "then": "increase", "on": False},
    ]
    on = apply_edits(blank_system("automatic", "usual"), rules=[rules[0], rules[1] | {"on": True}])
    cohort = simulated_cohort()
    both = simulate_patients(cohort, 0, [on])
    one = simulate_patients(cohort, 0, [apply_edits(on, rules=rules)])
    assert on.infer(both).covered.all() and both[:, 0].mean() < 38
    assert one[:, 6].std() == pytest.approx(15 / 24**0.5, rel=0.03)  # a triangle over 0 to 15
    assert one[:, 0].std() == pytest.approx(38 / 12**0.5, rel=0.03)  # even from 22 to 60


@pytest.fixture(scope="module")
def fitted():
    return run_study(simulated_cohort(), recipe_of("paper"), fitted_outputs=True, folds=3)


@each_group
@each_kind
def test_fitted_output_sets_overlap_and_suit_their_patients_better(study, fitted, kind, group):
    arm = fitted.arms[group]
    systems = study.arms[group].system(kind), arm.system(kind)
    before, after = (np.mean(s.infer(arm.task.matrix).verdicts == arm.task.labels) for s in systems)
    left, peaks, right = np.transpose([each.points for each in systems[1].output.sets])
    assert after > before and systems[0].rules == systems[1].rules
    assert (left[1:] < published.CUTS).all() and (right[:-1] > published.CUTS).all()
    assert np.searchsorted(published.CUTS, peaks).tolist() == [0, 1, 2, 3]


@each_kind
def test_a_fold_fits_its_output_sets_without_its_own_patients(fitted, kind):
    def outputs(study):
        arm = study.arms["intervention"]
        return [f.system.output for f in (arm.folds if kind == "automatic" else arm.expert_folds)]

    frame = fitted.cohort.frame.copy()
    frame.loc[fitted.arms["intervention"].folds[0].test, "Change"] = -20
    moved = run_study(
        replace(fitted.cohort, frame=frame), recipe_of(), fitted_outputs=True, folds=3
    )
    same = [old == new for old, new in zip(outputs(fitted), outputs(moved), strict=True)]
    assert same[0] and not all(same)


def test_output_sets_can_be_fitted_where_nobody_changes():
    expert, patients = expert_system("usual"), simulated_cohort().inputs
    output = with_fitted_output(expert, numeric_task(patients, np.zeros(77), expert)).output
    assert (output.low, output.high) == (-3, 1.5)


def test_a_stopped_study_gives_nothing():
    assert run_study(simulated_cohort(), recipe_of(), lambda *_: True) is None


def test_four_classes_of_real_patients_are_told_apart():
    score = score_progression()
    assert score.rows == 442
    assert score.interval[0] > 0.3 > score.majority

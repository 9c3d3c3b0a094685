"""The two classifiers, their targets, and their duel."""

import numpy as np
import pytest

from pima_models import InputError, make_model
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.runner import run
from pima_models.nand.kernels.bait_ball import ATTRACTION
from pima_models.studies.duel import Pairing, duel

each_method = pytest.mark.parametrize("method", ["nand-ga", "nand-ebbm"])


def fit(table, method="nand-ga", preset="tuned", **settings):
    return make_model(method, preset, **settings).fit(table.frame, table.labels)


def cross_validated(table, method):
    return run(Experiment(table, method, protocol="cv", repeats=3, seed=0))


@each_method
def test_tuned_meets_its_target_and_the_stand_in_follows(original, stand_in, method):
    result = cross_validated(original, method)
    assert result.test.accuracy.value >= 0.745
    assert max(fold.size for fold in result.folds) <= 8
    on_stand_in = cross_validated(stand_in, method).test.accuracy.value
    assert on_stand_in == pytest.approx(result.test.accuracy.value, abs=0.03)


def test_the_paper_has_102_bits_and_the_classes_of_its_table_1(stand_in):
    circuit = fit(stand_in, preset="paper", generations=1).model_
    assert len(circuit.chromosome) == 102
    classes = {o.column.name: [o.words([k]) for k in range(3)] for o in circuit.inputs}
    assert classes["Glucose"] == ["≤ 103 mg/dL", "> 103, ≤ 150 mg/dL", "> 150 mg/dL"]
    assert classes["BMI"] == ["< 35 kg/m²", "≥ 35, < 51 kg/m²", "≥ 51 kg/m²"]


def test_the_paper_cuts_other_tables_in_thirds():
    values = np.arange(91.0)[:, None]
    fitted = make_model("nand-ga", "paper", generations=50).fit(values, values[:, 0] > 60)
    assert fitted.model_.inputs[0].cuts == (30, 60)
    assert fitted.model_.describe() == "If x0 > 60: True. Otherwise: False."


@each_method
def test_the_search_finds_an_exclusive_or(method):
    bits = np.random.default_rng(0).integers(2, size=(200, 3))
    labels = bits[:, 0] ^ bits[:, 2]
    assert make_model(method).fit(bits, labels).score(bits, labels) == 1


def test_the_scores_are_the_training_positive_rates_at_each_output(stand_in):
    scores = fit(stand_in).predict_proba(stand_in.frame)[:, 1]
    low, high = np.unique(scores)
    for score in (low, high):
        assert stand_in.labels[scores == score].mean() == pytest.approx(score)


@pytest.mark.parametrize("most", [1, 5])
def test_an_edited_input_is_kept_with_its_cuts(stand_in, most):
    inputs = fit(stand_in, cuts={"bloodpressure": [30, 31]}, most_inputs=most).model_.inputs
    assert len(inputs) == most
    assert {one.column.name: one.cuts for one in inputs}["BloodPressure"] == (30, 31)


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("nand-ga", {"population": 4}, r"tournament_size \(5\).*population \(4\)"),
        ("nand-ebbm", {"zor_range": 11}, r"zor_range \(11\).*zoo_range \(10\)"),
        ("nand-ebbm", {"zoa_range": 4}, r"zoo_range \(10\).*zoa_range \(4\)"),
        ("nand-ga", {"cuts": {"a_b$": [2, 1]}}, r"'a_b\$' \(2\) must be below"),
        ("nand-ga", {"cuts": {"Height": [1]}}, "no input named 'Height'"),
        ("nand-ga", {"cuts": {"=1+1": [1]}}, "holds text"),
    ],
)
def test_an_impossible_combination_is_named(hostile, method, settings, message):
    with pytest.raises(InputError, match=message):
        fit(hostile, method, **settings)


def test_the_swarm_runs_every_generation_and_gathers(stand_in):
    fitted = fit(stand_in, "nand-ebbm", "paper")
    trace = fitted.details_
    assert fitted.history_[-1][0] == 100_000
    assert (trace.time_in.sum(axis=1) == 100_000).all()
    np.testing.assert_allclose(trace.state_counts()[1].sum(axis=1), 50)
    assert trace.scenes[-1].distances.mean() < trace.scenes[0].distances.mean() / 2
    crowd, life = np.mean(trace.scenes[-1].states == ATTRACTION), trace.time_in[7, ATTRACTION] / 1e5
    assert trace.ergodicity(ATTRACTION).values[7] == pytest.approx(1 / (1 + (crowd - life) ** 2))


@pytest.fixture
def pairing(stand_in):
    changes = {"generations": 200, "gates": 5, "mutation_rate": 0.1}
    shown = Experiment(stand_in, "nand-ga", parameters=changes, protocol="cv", seed=4)
    return Pairing.of(
        shown, {"nand-ga": changes, "nand-ebbm": {"population": 9, "zoo_range": 8}}, 3
    )


def test_a_duel_gives_both_the_same_budget_and_rows(pairing):
    ga, ebbm, _ = pairing.sides
    assert ga.parameters == {"generations": 200, "gates": 5, "mutation_rate": 0.1}
    assert ebbm.parameters == {"generations": 200, "gates": 5, "zoo_range": 8, "size_penalty": 1e-3}
    found = duel(pairing)
    tested = [[tuple(fold.test) for fold in result.folds] for result in found.pooled.values()]
    assert tested[0] == tested[1] and len(set(tested[0])) == 3
    assert found.pooled["EBBM"].folds[0].on_test.confusion == run(ebbm).test.confusion
    climb = found.climb("GA")
    assert climb.generations[[0, -1]].tolist() == [0, 200]
    assert climb.accuracies[:, -1].mean() == pytest.approx(found.pooled["GA"].train.accuracy.value)


@pytest.mark.parametrize(("share", "seeds"), [(0, 0), (0.4, 1)])
def test_a_stopped_duel_keeps_the_seeds_that_all_finished(pairing, share, seeds):
    found = duel(pairing, lambda done, _: done > share)
    assert [len(bouts) for bouts in (found.bouts.values() if found else [[]] * 3)] == [seeds] * 3

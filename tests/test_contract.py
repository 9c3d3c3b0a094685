"""What every method in the registry promises, in both presets."""

import pickle
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import pima_models
from pima_models import METHODS, Experiment, InputError, load_table, make_model, run
from pima_models.tables.catalogue import BUNDLED

EVERY = [(n, p) for n, m in METHODS.items() for p in ("tuned", "paper") if m.page or p == "tuned"]
each_preset = pytest.mark.parametrize(("name", "preset"), EVERY)


def quick_model(name, preset):
    model = make_model(name, preset)
    if "generations" in model.get_params():
        model.set_params(generations=min(model.generations, 300))
    return model


def awkward_table(rows, seed=0):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=rows)
    frame = pd.DataFrame(
        {
            "![](x)": signal,
            'a_b$ "': np.where(rng.random(rows) < 0.2, np.nan, rng.exponential(1e6, rows)),
            "<b>x</b>": rng.choice(["=1+1", "b", "c\\", None], rows),
            "constant": 3.0,
            "copy": signal,
            "empty": np.nan,
            "identifier": [f"r{i}" for i in range(rows)],
            "flag": rng.random(rows) < 0.5,
        }
    )
    return frame, np.where(signal + rng.normal(0, 0.3, rows) > 0.4, "diabetes", "no diabetes")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@each_preset
@pytest.mark.slow_unless(name="wbbn")
def test_scikit_learn_checks(name, preset):
    # As with scikit-learn's own forests, bins and samples are drawn from rows as they are given.
    excused = {"check_sample_weight_equivalence_on_dense_data": "a weight is not a repeat"}
    results = check_estimator(
        quick_model(name, preset), expected_failed_checks=excused, on_fail=None
    )
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@each_preset
@pytest.mark.parametrize("rows", [20, 200])
def test_awkward_tables_give_scores_that_agree_with_the_verdicts(name, preset, rows):
    frame, labels = awkward_table(rows)
    fitted = quick_model(name, preset).fit(frame, labels)
    unseen, _ = awkward_table(50, seed=1)
    unseen.loc[0, ["![](x)", "copy"]] = 1e12
    unseen.loc[1, "<b>x</b>"] = "never seen"
    scores = fitted.predict_proba(unseen)[:, list(fitted.classes_).index("diabetes")]
    assert ((scores >= 0) & (scores <= 1)).all()
    assert ((scores > 0.5) == (fitted.predict(unseen) == "diabetes")).all()
    assert fitted.model_.schema.classes == ("no diabetes", "diabetes")
    assert fitted.model_.describe()
    assert isinstance(fitted.model_.table(), pd.DataFrame)
    summary = fitted.explain(unseen.iloc[3]).summary
    assert re.search(r"(no )?diabetes(?=\.$)", summary)[0] == fitted.predict(unseen)[3]


@each_preset
def test_constant_inputs_give_a_constant_score(name, preset):
    frame = pd.DataFrame({"a": [1.0] * 20, "b": ["x"] * 20})
    scores = quick_model(name, preset).fit(frame, [0] * 18 + [1] * 2).predict_proba(frame)
    assert np.isfinite(scores).all()
    assert np.ptp(scores[:, 1]) < 1e-9


@each_preset
def test_watching_or_pickling_changes_nothing(name, preset):
    frame, labels = awkward_table(120)
    snapshots = []
    watched = quick_model(name, preset).fit(
        frame, labels, progress=lambda done, so_far: snapshots.append((done, so_far()))
    )
    expected = quick_model(name, preset).fit(frame, labels).predict_proba(frame)
    assert snapshots[-1][0] == 1
    for model in (watched, snapshots[-1][1], pickle.loads(pickle.dumps(watched))):
        np.testing.assert_array_equal(model.predict_proba(frame), expected)


@each_preset
def test_stopping_at_once_keeps_a_working_model(name, preset):
    frame, labels = awkward_table(120)
    stopped = quick_model(name, preset).fit(frame, labels, progress=lambda *_: True)
    assert set(stopped.predict(frame)) <= set(labels)


@pytest.mark.parametrize("name", METHODS)
def test_the_entry_lists_exactly_the_estimators_parameters(name):
    listed = {parameter.name for parameter in METHODS[name].parameters}
    assert set(make_model(name).get_params()) == listed | {"random_state"}
    assert make_model(name).entry.name == name
    assert make_model(name).estimate_seconds(768, 8) > 0


@pytest.mark.parametrize("name", METHODS)
def test_infinite_values_are_refused_by_column(name):
    frame = pd.DataFrame({"dose": [1.0, np.inf, 2.0, 3.0]})
    with pytest.raises(InputError, match=r"'dose'.*infinite"):
        make_model(name).fit(frame, [0, 1, 0, 1])


@each_preset
def test_an_explanation_ends_on_the_verdict_and_names_what_was_filled_in(name, preset, stand_in):
    frame = stand_in.frame
    fitted = quick_model(name, preset).fit(frame, np.where(stand_in.labels, "ill", "well"))
    for position, verdict in enumerate(fitted.predict(frame.head(40))):
        assert fitted.explain(frame.iloc[position]).summary.endswith(f" {verdict}.")
    complete, blank = frame.dropna().head(1), frame.head(1) * np.nan
    assert "filled in" not in fitted.explain(complete).summary
    reads = fitted.imputes and fitted.model_.size
    assert ("filled in" in fitted.explain(blank).summary) == bool(reads)


@each_preset
def test_a_failed_fit_leaves_the_last_one_whole(name, preset):
    frame, labels = awkward_table(60)
    fitted = quick_model(name, preset).fit(frame, labels)
    before = fitted.predict(frame)
    with pytest.raises(InputError):
        fitted.fit(pd.DataFrame({"dose": [1.0, np.inf, 2.0, 3.0]}), ["a", "b", "a", "b"])
    np.testing.assert_array_equal(fitted.predict(frame), before)


def accuracy(name, preset, frame, labels):
    """A search is scored at its median seed, so that its luck is not taken for the order's."""
    # A machine's search starts slowly, so when it is cut short it ends on luck alone.
    make = make_model if (name, preset) == ("nand-sequential", "tuned") else quick_model
    models = [make(name, preset).set_params(random_state=seed) for seed in range(3)]
    fitted = [m.fit(frame[:-2000], labels[:-2000]) for m in models[: 3 if "nand" in name else 1]]
    return np.median([model.score(frame[-2000:], labels[-2000:]) for model in fitted])


@pytest.mark.parametrize(("name", "preset"), [each for each in EVERY if METHODS[each[0]].page])
@pytest.mark.slow
def test_the_order_of_rows_and_columns_hardly_matters(name, preset):
    rng = np.random.default_rng(0)
    labels = np.arange(32_000) % 2  # cases and controls in turn
    shifts = np.array([1.6, 0.8, 0.8, 0.8, *[0] * 20])
    frame = pd.DataFrame(rng.uniform(-2, 2, (len(labels), 24)) + labels[:, None] * shifts)
    frame = frame.add_prefix("x").round(2)
    shuffled = np.append(rng.permutation(30_000), np.arange(30_000, 32_000))
    usual = accuracy(name, preset, frame.iloc[shuffled], labels[shuffled])
    assert accuracy(name, preset, frame.iloc[:, ::-1], labels) == pytest.approx(usual, abs=0.03)


@cache
def usual_score(name, table):
    return run(Experiment(load_table(table), name, protocol="cv", seed=5)).score()


@pytest.mark.parametrize("table", BUNDLED)
@pytest.mark.parametrize("name", [n for n, m in METHODS.items() if m.page and n != "nand-random"])
@pytest.mark.slow_unless(table="pima-synthetic")
def test_tuned_is_near_logistic_regression(name, table):
    adds_up = METHODS[name].page not in ("nand", "c45", "neuro_fuzzy")
    assert usual_score(name, table) > usual_score("logistic", table) - (0.03 if adds_up else 0.05)


@pytest.mark.parametrize("name", METHODS)
def test_an_estimator_can_be_imported_and_documents_its_parameters(name):
    estimator = type(make_model(name))
    assert getattr(pima_models, estimator.__name__) is estimator
    documented = re.findall(r"^(\w*[a-z]) : ", estimator.__doc__, re.M)
    assert set(documented) == set(estimator().get_params())
    assert ("References" in estimator.__doc__) == bool(METHODS[name].page)

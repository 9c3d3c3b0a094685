from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pima_models import METHODS, Experiment, InputError, load_table, make_model, run
from pima_models.evaluation.comparison import compare

CV = {"protocol": "cv", "folds": 3}


def filled(*steps):
    return make_pipeline(SimpleImputer(strategy="median"), *steps)


def assert_scikit_learns_scores(result, reference):
    table, splits = result.table, [(fold.train, fold.test) for fold in result.folds]
    scores = cross_validate(
        reference, table.frame, table.labels, cv=splits, scoring=["accuracy", "roc_auc"]
    )
    assert result.fold_scores("accuracy") == pytest.approx(scores["test_accuracy"])
    assert result.fold_scores("auc") == pytest.approx(scores["test_roc_auc"], abs=1e-3)


@pytest.fixture(scope="module")
def with_text(stand_in):
    band = np.where(stand_in.frame["Glucose"] > 127, "high", "low")
    frame = stand_in.frame[["BMI", "Insulin"]].assign(band=band)
    return replace(stand_in, frame=frame.assign(band=frame["band"].where(frame.index % 9 > 0)))


@pytest.mark.parametrize(
    "classifier",
    [
        make_pipeline(SimpleImputer(add_indicator=True), StandardScaler(), LogisticRegression()),
        HistGradientBoostingClassifier(max_iter=5),
        filled(Perceptron(random_state=1)),  # without probabilities, and with huge margins
        filled(FunctionTransformer(lambda rows: rows**0.5), SVC()),
        FixedThresholdClassifier(filled(GaussianNB()), threshold=0.2),
    ],
)
def test_a_classifier_scores_as_in_scikit_learn(stand_in, classifier):
    assert_scikit_learns_scores(run(Experiment(stand_in, classifier, **CV)), classifier)


def test_a_pipeline_gets_its_columns_by_name_with_their_text(with_text):
    columns = make_column_transformer((OneHotEncoder(), ["band"]), (SimpleImputer(), ["BMI"]))
    pipeline = make_pipeline(columns, LogisticRegression())
    assert_scikit_learns_scores(run(Experiment(with_text, pipeline, **CV)), pipeline)


def test_one_that_takes_neither_gaps_nor_text_gets_medians_and_indicators(with_text):
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    columns = make_column_transformer((filled(), ["BMI", "Insulin"]), (words, ["band"]))
    result = run(Experiment(with_text, GaussianNB(), **CV))
    assert_scikit_learns_scores(result, make_pipeline(columns, GaussianNB()))
    assert "Gaps are filled in. Text is given as indicators." in result.model.describe()


def test_a_gap_that_only_a_test_row_has_is_filled_in(stand_in):
    table = stand_in.prepared("zeros")
    frame = table.frame.copy()
    frame.iloc[run(Experiment(table, "majority")).folds[0].test[0]] = np.nan
    assert run(Experiment(replace(table, frame=frame), GaussianNB())).score() > 0.7


class HighGlucose(ClassifierMixin, BaseEstimator):
    def fit(self, rows, labels):
        return self

    def predict(self, rows):
        return (rows["Glucose"] > 140).to_numpy(int)


def test_rivals_join_a_comparison_and_are_told_apart(stand_in):
    forests = [RandomForestClassifier(5, max_depth=depth) for depth in (1, 3, 3)]
    scaled = [filled(StandardScaler(with_std=std), GaussianNB()) for std in (True, False)]
    methods = ["c45", HighGlucose(), *forests, *scaled]
    found = compare(Experiment(stand_in, method, **CV) for method in methods)
    assert len(found.results) == 6 and len(found.summary()["differences"]) == 15
    verdicts = found.results["HighGlucose"].predictions.sort_values("position")["verdict"]
    assert verdicts.tolist() == (stand_in.frame["Glucose"] > 140).tolist()
    again = run(Experiment(stand_in, forests[0], **CV))
    assert found.results[again.experiment.title].predictions.equals(again.predictions)
    assert not hasattr(forests[0], "estimators_") and forests[0].random_state is None


def test_an_aim_moves_the_cut_off_of_one_that_memorises():
    forest = RandomForestClassifier(30)
    result = run(Experiment(load_table("heart"), forest, aim="sensitivity", min_sensitivity=0.95))
    assert result.test.sensitivity.value > 0.92


def test_one_of_ours_keeps_its_readable_model(stand_in):
    named = Experiment(stand_in, "c45", parameters={"smallest_leaf": 9})
    assert Experiment(stand_in, make_model("c45", smallest_leaf=9)) == named
    assert replace(Experiment(stand_in, GaussianNB()), method="c45") == Experiment(stand_in, "c45")
    seeded = run(Experiment(stand_in, make_model("gp", random_state=7)))
    assert seeded.model.fitted.fitted.random_state == 7


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (LogisticRegression, "A method is a name"),
        (LinearRegression(), "A method is a name"),
        (None, "A method is a name"),
        (LogisticRegression(alpha=-1), "cannot train: The 'alpha' parameter"),
    ],
)
def test_what_is_no_working_classifier_is_refused(stand_in, given, cause):
    with pytest.raises(InputError, match=cause):
        run(Experiment(stand_in, given))


SAME = [
    ("logistic", {}, LogisticRegression()),
    ("logistic", {"cost": 0.001}, LogisticRegression(alpha=1000)),
    ("svc", {}, SVC()),
    ("svc", {"cost": 0.1, "kernel": "poly"}, SVC(C=0.1, kernel="poly")),
    ("knn", {}, KNeighborsClassifier()),
    ("knn", {"neighbours": 31}, KNeighborsClassifier(31)),
    ("sgd", {}, SGDClassifier(random_state=0)),
    ("sgd", {"penalty": 0.1}, SGDClassifier(alpha=0.1, random_state=0)),
    ("mlp", {"hidden_units": 3, "penalty": 1}, MLPClassifier((3,), alpha=1, random_state=0)),
    ("decision-tree", {}, DecisionTreeClassifier(random_state=0)),
    ("decision-tree", {"max_depth": 2}, DecisionTreeClassifier(max_depth=2, random_state=0)),
    ("random-forest", {}, RandomForestClassifier(random_state=0)),
    (
        "random-forest",
        {"trees": 7, "smallest_leaf": 20},
        RandomForestClassifier(7, min_samples_leaf=20, random_state=0),
    ),
]


@pytest.mark.parametrize(("name", "parameters", "plain"), SAME)
def test_a_baseline_is_the_librarys_with_those_parameters(stand_in, name, parameters, plain):
    scaling = [StandardScaler()] if make_model(name).scaled else []
    assert_scikit_learns_scores(
        run(Experiment(stand_in, name, parameters=parameters)), filled(*scaling, plain)
    )


@pytest.mark.parametrize("parameters", [{}, {"trees": 9, "max_depth": 2, "learning_rate": 0.1}])
def test_xgboost_is_the_librarys_with_those_parameters(stand_in, parameters):
    from xgboost import XGBClassifier

    plain = {name.replace("trees", "n_estimators"): value for name, value in parameters.items()}
    result = run(Experiment(stand_in, "xgboost", parameters=parameters))
    assert_scikit_learns_scores(result, filled(XGBClassifier(n_jobs=1, **plain)))


def test_both_presets_of_a_baseline_are_alike():
    for method in (method for method in METHODS.values() if not method.page):
        assert method.settings("paper") == method.settings("tuned") | {"aim": "accuracy"}

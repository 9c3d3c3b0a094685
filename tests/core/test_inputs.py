"""Rows mean the same to a model, however they are handed to it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from pima_models import Experiment, load_table, make_model
from pima_models.core.schema import Schema
from pima_models.learning.features import Features
from pima_models.learning.sampling import sample_rows
from pima_models.tables.reader import read_table


def test_a_polars_frame_keeps_its_names(stand_in):
    frame = pytest.importorskip("polars").from_pandas(stand_in.frame)
    fitted = make_model("logistic").fit(frame, stand_in.labels)
    assert "Glucose" in fitted.model_.describe()
    assert "Glucose" in fitted.explain(frame.head(1)).steps["Term"].tolist()
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(frame.select(frame.columns[::-1]))


@pytest.mark.parametrize("kind", [int, float, object, str, "Int64"])
def test_categories_that_are_numbers_match_in_any_type(kind):
    frame = pd.DataFrame({"ward": [1, 2, 3, 3] * 10})
    fitted = make_model("c45").fit(frame.astype("category"), frame["ward"] == 2)
    np.testing.assert_array_equal(fitted.predict(frame.astype(kind)), frame["ward"] == 2)


def test_flags_with_gaps_match_flags_without():
    frame = pd.DataFrame({"smoker": [True, False, False, None] * 10})
    fitted = make_model("logistic").fit(frame, [1, 0, 0, 0] * 10)
    assert fitted.predict(pd.DataFrame({"smoker": [True, False]})).tolist() == [1, 0]


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
def test_scaled_columns_get_neither_pimas_cuts_nor_its_units(stand_in, scaler):
    scaled = scaler().set_output(transform="pandas").fit_transform(stand_in.frame)
    fitted = make_model("nand-ga", "paper", generations=500).fit(scaled, stand_in.labels)
    assert not any(column.pima for column in fitted.schema_.columns)
    assert fitted.score(scaled, stand_in.labels) > 0.72


def test_one_column_in_another_unit_loses_only_its_own_cuts(stand_in):
    frame = stand_in.frame.assign(Glucose=stand_in.frame["Glucose"] / 18)
    assert [c.name for c in Schema.learn(frame, "ab").columns if not c.pima] == ["Glucose"]


def test_changing_what_was_handed_out_changes_nothing_else():
    make_model("gp").functions.append("tanh")
    assert "tanh" not in make_model("gp").functions
    load_table("heart").labels[:] = 0
    assert load_table("heart").labels.any()


def test_experiments_differ_in_how_their_table_was_read():
    content = ("dose,outcome\n" + "".join(f"{n + 1},{n % 2}\n" for n in range(20))).encode()
    plain, corrected = (read_table(content, "a.csv", zero_missing=z) for z in ([], ["dose"]))
    assert plain.digest == corrected.digest
    assert Experiment(plain, "c45") != Experiment(corrected, "c45")


def test_a_sample_keeps_the_classes_in_their_shares():
    labels = np.r_[np.zeros(9000, int), np.ones(999, int), 2]
    rows = sample_rows(labels, 100)
    assert np.bincount(labels[rows]).tolist() == [89, 10, 1]
    assert (np.diff(rows) > 0).all()


def text_table(rows, columns, levels=30):
    rng = np.random.default_rng(0)
    codes = rng.integers(levels, size=(rows, columns))
    frame = pd.DataFrame(np.array([f"c{n:02}" for n in range(levels)])[codes]).add_prefix("q")
    return frame.assign(age=rng.normal(50, 9, rows)), (codes[:, -1] % 3 == 0).astype(int)


def test_sparse_features_are_the_dense_ones_without_centring():
    frame, _ = text_table(300, 3, levels=40)
    schema = Schema.learn(frame, "ab")
    matrix = schema.encode(frame)
    dense = Features.learn(schema, matrix, standardised=True)
    np.testing.assert_allclose(dense.of(matrix).std(axis=0), 1)
    sparse = dense.sparse().of(matrix).toarray()
    np.testing.assert_allclose(sparse - sparse.mean(axis=0), dense.of(matrix), atol=1e-12)


@pytest.mark.parametrize("name", ["logistic", "naive-bayes", "softset-mean", "decision-tree"])
@pytest.mark.slow_unless(name="logistic")
def test_many_text_columns_never_become_one_dense_matrix(name):
    frame, labels = text_table(8000, 150)  # its indicators would take 288 MB
    tracemalloc.start()
    accuracy = make_model(name).fit(frame, labels).score(frame, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.99
    assert peak < 140e6

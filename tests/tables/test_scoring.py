"""Every method trains on an awkward file, and scores a second one."""

import numpy as np
import pytest

from pima_models import METHODS, Experiment, InputError, run
from pima_models.rendering.escaping import csv_bytes
from pima_models.tables.scoring import score_file
from tests.tables.saving import PIMA, as_bytes, clinic, csv, read

EVERY = [(n, p) for n, m in METHODS.items() for p in ("tuned", "paper") if m.page or p == "tuned"]


def awkward(rows):
    """Words, gaps, constant and repeated columns, and only two positive rows."""
    frame = clinic(rows).rename(columns={"Pain": "![](x)", "Heart disease": "Outcome"})
    frame.loc[::4, ["![](x)", "Ratio"]] = None
    frame = frame.assign(Constant=1, Word="=1+1", Outcome=["yes"] * 2 + ["no"] * (rows - 2))
    return csv(frame[["Years", *frame]])


def trained(frame, **design):
    return run(Experiment(read(frame), "logistic", **design))


def scored(result, content):
    experiment = result.experiment
    return score_file(
        result.estimator, experiment.table, as_bytes(content), "new.csv", experiment.missing
    )


def own_scores(result):
    return result.estimator.predict_proba(result.table.frame)[:, 1]


@pytest.mark.parametrize(("name", "preset"), EVERY)
@pytest.mark.parametrize("rows", [20, 90])
def test_every_method_works_on_an_awkward_file(name, preset, rows):
    quick = {"generations": 20} if "generations" in METHODS[name].settings(preset) else {}
    result = run(Experiment(read(awkward(rows)), name, preset, quick))
    found = scored(result, awkward(rows))
    np.testing.assert_allclose(found["Score for yes"], own_scores(result))
    assert set(found["Verdict"]) <= {"yes", "no"}


@pytest.mark.parametrize("missing", ["impute", "zeros"])
@pytest.mark.parametrize(
    "content",
    [
        csv(PIMA.iloc[:, -2::-1].assign(id=7), sep=";", decimal=","),
        csv(PIMA, header=["preg", "plas", "pres", "skin", "insu", "mass", "pedi", "AGE", "class"]),
        csv(PIMA.iloc[:, :-1], header=False),
    ],
    ids=["reversed", "Weka's names", "no header"],
)
def test_columns_are_matched(content, missing):
    result = trained(PIMA, missing=missing)
    np.testing.assert_allclose(scored(result, content)["Score for diabetes"], own_scores(result))


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("frame", [PIMA, clinic()], ids=["numbers", "words"])
def test_a_few_rows_are_enough(frame, rows):
    result = trained(frame)
    found = scored(result, frame.iloc[:rows, :-1])
    np.testing.assert_allclose(found.iloc[:, 1], own_scores(result)[:rows])


def test_an_unseen_word_is_reported_and_a_formula_stays_text():
    found = scored(trained(clinic()), clinic().replace({"none": "=1+1", "yes": "YES"}))
    (warning,) = found.attrs["warnings"]
    assert "no '=1+1'" in warning
    assert b",'=1+1," in csv_bytes(found)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (clinic().drop(columns="Ratio"), "lacks columns that the model needs: 'Ratio'"),
        (clinic().assign(Ratio="high"), "'Ratio' should hold numbers"),
        (clinic().assign(Ratio=np.inf), "infinite"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        scored(trained(clinic()), frame)

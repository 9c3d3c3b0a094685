"""A saved model and its Python file give the verdicts of the classifier that they came from."""

import ast
import json
import re
import subprocess
import sys
from functools import cache
from io import BytesIO
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest

from pima_models import METHODS, Experiment, InputError, make_model
from pima_models.evaluation.runner import run, train_on_all
from pima_models.keeping.file import dump_model, parse_model
from pima_models.keeping.final import kept_from
from pima_models.tables.reader import read_table
from pima_models.tables.recipe import Recipe
from pima_models.tables.scoring import score_file
from tests.driving import ROOT
from tests.keeping.cases import (
    HOSTILE,
    MODES,
    PAPERS,
    PRESETS,
    READABLE,
    clinic_file,
    exported,
    quick,
    verdicts_of,
)

# With zeros for its gaps, as the original has.
PIMA = re.sub(rb",(?=,)", b",0", (ROOT / "data" / "pima_synthetic.csv").read_bytes())
READINGS = [*product(["pima", "hostile"], ["impute", "drop", "zeros"])]


@cache
def files(kind):
    if kind == "pima":
        return read_table(PIMA, "pima.csv"), PIMA
    names = [HOSTILE] if kind == "hostile" else []
    zeros = [HOSTILE[0] if names else "glucose"]
    table = read_table(clinic_file(0, *names), "a.csv", target="outcome", zero_missing=zeros)
    return table, clinic_file(1, *names)


def assert_all_agree(fitted, experiment, content):
    page = score_file(fitted, Recipe.of(experiment.table), content, "b.csv", experiment.missing)
    kept = kept_from(fitted, experiment)
    loaded = parse_model(dump_model(kept))
    again = loaded.score_file(content, "b.csv")
    assert again["verdict"].tolist() == page["verdict"].tolist()
    np.testing.assert_allclose(again["risk"], page["risk"], atol=1e-9)
    assert verdicts_of(kept.python(), content) == page["verdict"].tolist()
    assert loaded.python() == kept.python()
    assert loaded.model_.describe() == fitted.model_.describe()
    assert (loaded.model_.size, dump_model(loaded)) == (fitted.model_.size, dump_model(kept))


@pytest.mark.parametrize(
    ("mode", "reading"), [*product(PRESETS, READINGS), *zip(MODES, cycle(READINGS))], ids=str
)
@pytest.mark.slow_unless(reading=("hostile", "zeros"))
def test_the_file_and_the_program_give_the_page_s_verdicts(mode, reading):
    (name, preset, changes), (kind, missing) = mode, reading
    table, content = files(kind)
    experiment = Experiment(table, name, preset, quick(name) | changes, missing=missing)
    assert_all_agree(train_on_all(experiment), experiment, content)


@pytest.mark.parametrize(
    ("name", "kind", "built"),
    [
        *((name, "clinic", METHODS[name].built.blank) for name in PAPERS),
        *((name, "pima", json.loads(METHODS[name].built.example)) for name in PAPERS),
        (
            "nand-ga",
            "clinic",
            {"inputs": [{"name": "region", "bins": ["south", "east"]}], "bits": "1001110"},
        ),
        ("c45", "clinic", [{"input": "bmi", "cut": 999}, {"at": ["left"], "input": "region"}]),
    ],
    ids=str,
)
def test_a_model_built_by_hand_even_of_nothing(name, kind, built):
    table, content = files(kind)
    experiment = Experiment(table, name, parameters={"built": built})
    assert_all_agree(train_on_all(experiment), experiment, content)


@pytest.mark.parametrize("missing", ["impute", "drop", "zeros"])
def test_an_experiment_s_estimator_remembers_how_its_table_was_read(missing):
    table, content = files("clinic")
    experiment = Experiment(table, "logistic", missing=missing)
    for fitted in (run(experiment).estimator, train_on_all(experiment)):
        page = score_file(fitted, Recipe.of(table), content, "b.csv", missing)
        assert verdicts_of(fitted.python(), content) == page["verdict"].tolist()


def test_a_tree_that_its_aim_has_cut_back_to_one_leaf():
    table, content = files("clinic")
    fitted = train_on_all(experiment := Experiment(table, "c45"))
    fitted.model_ = fitted.model_.with_cutoff(0)
    assert_all_agree(fitted, experiment, content)


@pytest.mark.parametrize("preset", ["tuned", "paper"])
@pytest.mark.parametrize("name", READABLE)
def test_a_model_of_constant_columns(name, preset):
    frame = pd.DataFrame({"a": [3.0] * 40, "b": ["x"] * 40})
    fitted = make_model(name, preset, **quick(name)).fit(frame, np.arange(40) % 3 == 0)
    loaded, rows = parse_model(dump_model(fitted)), pd.DataFrame({"a": [3, 9], "b": ["x", "y"]})
    assert loaded.predict(rows).tolist() == fitted.predict(rows).tolist()
    predict = exported(loaded.python())
    assert [predict(row) for row in rows.to_dict("records")] == fitted.predict(rows).tolist()


@pytest.mark.parametrize("decision", ["strongest", "vote", "centroid"])
def test_edited_fuzzy_sets_and_rules(decision):
    table, content = files("clinic")
    ill = table.classes[1]
    edits = {
        "decision": decision,
        "sets": {"glucose": {"high": [160, 25]}, "Score": {ill: [1, 0.3]}},
        "rules": [
            {"when": {"glucose": ["high"], "treated": ["no"]}, "then": ill, "join": "or"},
            {"when": {"glucose": ["high"], "bmi": ["high"]}, "then": ill, "join": 1, "weight": 3},
            {"when": {"bmi": ["low"]}, "then": ill, "weight": 9, "on": False},
        ],
    }
    if decision != "centroid":
        del edits["sets"]["Score"]
    experiment = Experiment(table, "fuzzy", parameters=edits)
    assert_all_agree(train_on_all(experiment), experiment, content)


@pytest.mark.parametrize("name", READABLE)
def test_a_model_of_a_table_s_frame_reads_pima_s_zeros_as_the_table_did(name, stand_in):
    fitted = make_model(name, **quick(name))
    fitted.fit(stand_in.frame, stand_in.labels, class_names=stand_in.classes)
    said = np.take(stand_in.classes, fitted.predict(stand_in.frame)).tolist()
    assert verdicts_of(fitted.python(), PIMA) == said


@pytest.mark.parametrize("name", READABLE)
def test_a_model_of_a_plain_frame_reads_that_frame_s_csv(name):
    frame = pd.read_csv(BytesIO(PIMA))
    labels, random = frame.pop(frame.columns[-1]), np.random.default_rng(0)
    frame["new\nline"] = (labels == 1) ^ (random.random(len(frame)) < 0.2)
    frame["grade"] = pd.Categorical(labels + random.integers(2, size=len(frame)))
    fitted = make_model(name, **quick(name)).fit(frame, labels)
    content, said = frame.to_csv(index=False).encode(), fitted.predict(frame).tolist()
    assert verdicts_of(fitted.python(), content) == said
    scored = parse_model(dump_model(fitted)).score_file(content, "b.csv")
    assert scored["verdict"].astype(int).tolist() == said


def test_the_program_needs_only_python_and_finds_columns_as_the_page_does(stand_in, tmp_path):
    fitted = make_model("logistic").fit(stand_in.frame, stand_in.labels)
    (tmp_path / "model.py").write_text(fitted.python(), encoding="utf-8")
    header = "\ufeffpreg,plas,Blood Pressure,skin,insu,mass,pedi,AGE\n"
    rows = PIMA.decode().partition("\n")[2]
    (tmp_path / "rows.csv").write_text(header + rows, encoding="utf-8")
    program = (
        "import csv, model; rows = csv.DictReader(open('rows.csv', encoding='utf-8'));"
        "print(list(map(model.predict, rows)))"
    )
    printed = subprocess.check_output([sys.executable, "-S", "-E", "-c", program], cwd=tmp_path)
    assert ast.literal_eval(printed.decode()) == fitted.predict(stand_in.frame).tolist()
    with pytest.raises(KeyError, match="no column 'Pregnancies'"):
        exported(fitted.python())({"Glucose": "100"})


def test_a_black_box_has_no_program(stand_in):
    with pytest.raises(InputError, match="Only a readable model"):
        make_model("knn").fit(stand_in.frame, stand_in.labels).python()

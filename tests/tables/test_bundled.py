"""The bundled tables, the stand-in's generator, and knowing the original."""

import json
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from pima_models import Experiment, load_table, run
from pima_models.cli.data import command
from pima_models.tables.catalogue import DATA
from pima_models.tables.stand_in import as_csv, generate
from tests.tables.saving import csv, read


@pytest.mark.parametrize(
    ("name", "shape", "positives"),
    [
        ("pima-synthetic", (768, 8), 268),
        ("heart", (303, 13), 139),
        ("breast-cancer", (699, 9), 241),
        ("progression", (442, 10), 221),
    ],
)
def test_the_bundled_tables(name, shape, positives):
    table = load_table(name)
    assert (table.frame.shape, table.labels.sum()) == (shape, positives)
    assert table.is_bundled and table.about and not table.reading.warnings
    assert ("synthetic" in table.title) == (name == "pima-synthetic")


def test_the_generator_makes_the_stand_in():
    assert as_csv(generate()) == (DATA / "pima_synthetic.csv").read_text()


def test_the_stand_in_has_pimas_missing_patterns(stand_in):
    classes = json.loads((DATA / "pima_summary.json").read_text())["classes"]
    for label, facts in classes.items():
        gaps = stand_in.frame[stand_in.labels == int(label)].isna()
        found = Counter(frozenset(gaps.columns[row]) for row in gaps.to_numpy())
        assert found == {frozenset(p["missing"]): p["rows"] for p in facts["missing_patterns"]}


def test_the_missing_value_policies(stand_in):
    assert stand_in.prepared("impute") is stand_in
    assert len(stand_in.prepared("drop").labels) == 392
    assert (stand_in.prepared("zeros").frame["Insulin"] == 0).sum() == 374


def test_logistic_regression_scores_as_on_the_original(stand_in, original):
    ours, theirs = (
        run(Experiment(table, "logistic", protocol="cv", repeats=3)).summary()
        for table in (stand_in, original)
    )
    assert ours["accuracy"] == pytest.approx(theirs["accuracy"], abs=0.015)
    assert ours["auc"] == pytest.approx(theirs["auc"], abs=0.015)


def test_the_stand_in_holds_no_original_row(stand_in, original):
    assert stand_in.frame.merge(original.frame.set_axis(stand_in.frame.columns, axis=1)).empty


@pytest.mark.parametrize("header", [False, list("abcdefghi")])
@pytest.mark.parametrize("gap", ["0", "NA"])
def test_the_original_is_known_whatever_its_header_and_order(original, header, gap):
    rows = original.frame.iloc[:, ::-1].assign(Outcome=original.labels)
    table = read(csv(rows.sample(frac=1, random_state=0), header=header, na_rep=gap))
    assert table.origin == "original"
    assert table.frame["Insulin"].isna().sum() == 374


def test_an_edited_original_is_not_the_original(original):
    assert read(original.frame.assign(Outcome=np.roll(original.labels, 1))).origin == "own"


def test_the_command_gives_the_tables_figures():
    found = json.loads(CliRunner().invoke(command, ["pima-synthetic", "--json"]).output)
    expected = {"rows": 768, "target": "Outcome", "positive": "1", "positives": 268, "missing": 652}
    assert found.items() >= expected.items()
    assert "303 rows, 13 inputs" in CliRunner().invoke(command, ["heart"]).output

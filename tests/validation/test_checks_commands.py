import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from pima_models import Experiment, load_table, run
from pima_models.cli.main import main
from pima_models.evaluation.calibration import calibration
from pima_models.evaluation.runner import run_against
from pima_models.tables.scoring import read_test_table
from tests.driving import ROOT


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The last 20 training rows are the test file's first."""
    rows = pd.read_csv(ROOT / "data" / "pima_synthetic.csv")
    rows.insert(0, "clinic", np.where(rows.index % 3, "North", "South"))
    rows[:500].to_csv(tmp_path / "train.csv", index=False)
    rows[480:].to_csv(tmp_path / "later.csv", index=False)
    rows[480:].assign(Outcome=1 - rows["Outcome"]).to_csv(tmp_path / "flipped.csv", index=False)
    monkeypatch.chdir(tmp_path)
    table = load_table("train.csv")
    return table, read_test_table(table, (tmp_path / "later.csv").read_bytes(), "later.csv")


def printed(capsys, words):
    main([*words.split(), "--json"])
    return json.loads(capsys.readouterr().out)


def test_run_gives_calibration_unasked_and_the_rest_on_request(capsys, stand_in):
    plain = printed(capsys, "run c45")
    assert plain["calibration"]["brier"] == calibration(run(Experiment(stand_in, "c45"))).brier[0]
    assert plain["decision_curve"]["useful"] and not {"subgroups", "stability"} & plain.keys()
    asked = printed(capsys, "run c45 --subgroups age=50 --stability --folds 2")
    assert [g["name"] for g in asked["subgroups"][0]["groups"]] == ["under 50", "50 or more"]
    assert asked["stability"]["models"] == 10


def test_run_scores_a_test_file_and_says_that_it_repeats_rows(capsys, files):
    found = printed(capsys, "run c45 --data train.csv --test later.csv")
    assert found["auc"] == run_against(Experiment(files[0], "c45"), files[1]).test.auc.value
    assert found["test"] == {"table": "later.csv", "rows": 288, "repeated": 20}
    assert found["protocol"] == "test" and "20 of its 288 rows" in found["caveats"][0]


@pytest.mark.parametrize(("test", "rows"), [("--test later.csv", 288), ("--protocol cv", 500)])
def test_subgroups_of_a_column_that_is_no_input(capsys, files, test, rows):
    found = printed(capsys, f"run c45 --data train.csv --input Glucose --subgroups clinic {test}")
    counts = {group["name"]: group["rows"] for group in found["subgroups"][0]["groups"]}
    assert counts == {"North": rows * 2 // 3, "South": rows - rows * 2 // 3}


@pytest.mark.slow
def test_compare_tests_pairs_on_a_test_file(capsys, files):
    found = printed(capsys, "compare logistic majority --data train.csv --test later.csv --jobs 2")
    logistic = run_against(Experiment(files[0], "logistic"), files[1])
    assert found["results"][0]["calibration"]["slope"] == calibration(logistic).slope.value
    tests = logistic.predictions
    gaps = (tests["verdict"] == tests["label"]) * 1 - (tests["label"] == 0)
    expected = ttest_1samp(gaps, 0).pvalue
    assert found["differences"][0]["p"] == pytest.approx(expected, abs=0.001)
    assert "optimistic" in found["finding"]


def test_a_sweep_picks_its_winner_without_the_test_file(capsys, files):
    words = "sweep c45 --data train.csv --vary smallest_leaf=2,60,300 --seeds 1 --folds 2"
    usual = printed(capsys, f"{words} --test later.csv --nested")
    flipped = printed(capsys, f"{words} --test flipped.csv")
    assert usual["cells"] == flipped["cells"] == printed(capsys, words)["cells"]
    assert usual["winner"]["accuracy"] == pytest.approx(1 - flipped["winner"]["accuracy"])
    assert usual["winner"]["parameters"].items() > usual["best"]["setting"].items()
    assert len(usual["nested"]["winners"]) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run c45 --test absent.csv", "does not exist"),
        ("run c45 --data heart --test later.csv", "later.csv"),
        ("compare c45 --subgroups height", "no column 'height'"),
        ("sweep c45 --vary prune --subgroups Age=old", "Cuts are numbers"),
    ],
)
def test_a_mistake_gets_one_line_and_no_result(capsys, files, words, cause):
    with pytest.raises(SystemExit):
        main(words.split())
    out, error = capsys.readouterr()
    assert cause in error and error.count("\n") == 1 and not out

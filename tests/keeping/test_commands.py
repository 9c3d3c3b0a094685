import csv
import json
import subprocess
import sys

import pandas as pd
import pytest

from pima_models import Experiment, load_model, load_table, run
from pima_models.cli.main import main
from pima_models.keeping.final import train_final
from tests.driving import ROOT
from tests.keeping.cases import clinic_file, verdicts_of

READING = ["--data", "a.csv", "--target", "outcome", "--zero-missing", "glucose"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes(clinic_file(0))
    (tmp_path / "b.csv").write_bytes(clinic_file(1))
    return tmp_path


def test_fit_learns_from_every_row_and_states_the_cross_validated_score(capsys):
    main(["fit", "c45", *READING, "--out", "m.json", "--folds", "5", "--json"])
    printed = json.loads(capsys.readouterr().out)
    table = load_table("a.csv", target="outcome", zero_missing=["glucose"])
    scored = run(Experiment(table, "c45", protocol="cv", folds=5))
    assert printed["expected"]["scores"]["accuracy"] == list(scored.test.accuracy)
    assert printed["rows"] == round(load_model("m.json").model_.totals[0]) == 300

    main(["fit", "c45", *READING, "--out", "m.json", "--missing", "drop", "--no-score"])
    complete, printed = len(table.frame.dropna()), capsys.readouterr().out
    assert f"Trained on a.csv: the {complete} rows with no gap, of 300." in printed
    assert "no cross-validated score" in printed
    assert (
        "rows were dropped"
        in train_final(Experiment(table, "c45", missing="drop")).training.outlook
    )


def test_predict_gives_every_row_a_verdict_beside_its_own_cells(capsys, folder):
    main(["fit", "wbbn", *READING, "--out", "m.json", "--missing", "zeros", "--no-score"])
    main(["predict", "m.json", "b.csv", "--out", "scored.csv"])
    printed = capsys.readouterr()
    assert "Wrote 300 rows" in printed.out and "'never met'" in printed.err
    with (folder / "scored.csv").open() as file:
        rows = list(csv.DictReader(file))
    verdicts = verdicts_of(load_model("m.json").python(), clinic_file(1))
    assert [row["verdict"] for row in rows] == verdicts
    assert list(rows[0])[1:] == ["risk", *pd.read_csv("b.csv")]

    main(["predict", "m.json", "b.csv", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert [line["verdict"] for line in printed["predictions"]] == verdicts
    assert printed["counts"]["ill"] == verdicts.count("ill")
    main(["predict", "m.json", "b.csv"])
    assert capsys.readouterr().out == (folder / "scored.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit c45 --data a.csv --out a.csv", "would overwrite"),
        ("fit c45 --out nowhere/m.json", "no folder"),
        ("fit knn --out m.json", "Only a readable model"),
        ("fit c45 --out m.json --protocol holdout", "holds no rows out"),
        ("predict a.csv b.csv", "not a model"),
        ("predict none.json b.csv", "Cannot read 'none.json'"),
        ("predict a.csv b.csv --out b.csv", "would overwrite"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(arguments, cause, capsys, folder):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert cause in capsys.readouterr().err
    assert sorted(path.read_bytes() for path in folder.iterdir()) == sorted(
        map(clinic_file, [0, 1])
    )


@pytest.mark.slow
def test_predict_imports_no_scikit_learn():
    model = ROOT / "tests" / "keeping" / "format_1" / "c45.json"
    program = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); from pima_models.cli.main import main;"
        f"main(['predict', {str(model)!r}, 'b.csv']); assert 'sklearn' not in sys.modules"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).startswith(b"verdict,risk")


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_stopped_training_gives_no_model(stand_in, share):
    assert train_final(Experiment(stand_in, "c45"), lambda done, _: done > share) is None


def test_predict_takes_the_file_s_format_as_options(folder, capsys):
    model = str(ROOT / "tests" / "keeping" / "format_1" / "logistic.json")
    text = "glucose;bmi;smoker;region;treated;имя\n150;31,5;No;east;0;Анна\n"
    (folder / "c.csv").write_text(text, "cp1251")
    main(["predict", model, "c.csv", "--encoding", "cp1251", "--separator", ";", "--out", "s.csv"])
    scored = pd.read_csv("s.csv")
    row = pd.DataFrame([[150, 31.5, "No", "east", 0]], columns=scored.columns[2:-1])
    assert scored["risk"].tolist() == pytest.approx(load_model(model).risk(row))
    assert scored["имя"].tolist() == ["Анна"]

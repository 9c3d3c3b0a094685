import json

import pytest

from pima_models import Experiment, run
from pima_models.cli.main import main
from pima_models.evaluation.saving import SavedRun, dump_runs


def printed_json(capsys, *arguments):
    main([*arguments, "--json"])
    return json.loads(capsys.readouterr().out)


def test_compare_gives_the_librarys_numbers_on_ten_folds(capsys, stand_in):
    found = printed_json(capsys, "compare", "c45", "c45:paper:smallest_leaf=4", "majority")
    assert (len(found["results"]), len(found["differences"])) == (3, 3)
    scores = {line["name"]: line["accuracy"] for line in found["results"]}
    result = run(Experiment(stand_in, "c45", "paper", {"smallest_leaf": 4}, "cv", folds=10))
    assert scores["C4.5 (paper, smallest leaf: 4)"] == result.test.accuracy.value


def test_compare_takes_saved_pins_on_their_own_table_only(capsys, stand_in, tmp_path):
    pinned = [Experiment(stand_in, "c45", parameters={"smallest_leaf": n}, seed=n) for n in (3, 4)]
    (path := tmp_path / "runs.json").write_text(dump_runs(list(map(SavedRun.of, pinned))))
    found = printed_json(capsys, "compare", f"--pins={path}", "--folds=2")["results"]
    assert {(r["parameters"]["smallest_leaf"], r["seed"]) for r in found} == {(3, 0), (4, 0)}
    with pytest.raises(SystemExit):
        main(["compare", f"--pins={path}", "--data=heart"])
    assert "not on this table" in capsys.readouterr().err


def test_sweep_gives_the_librarys_numbers(capsys, stand_in):
    words = "sweep c45 --vary smallest_leaf=2,30 --set prune=false --seeds 1 --seed 5"
    found = printed_json(capsys, *words.split())
    result = run(Experiment(stand_in, "c45", "tuned", {"prune": False, "smallest_leaf": 2}, seed=5))
    assert found["cells"][0]["setting"] == {"smallest_leaf": 2}
    assert found["cells"][0]["accuracy"] == result.test.accuracy.value
    assert found["parameters"]["prune"] is False


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("compare majority logistic", "lead over Majority is more than chance"),
        ("sweep c45 --vary prune --seeds 1", "optimistic"),
    ],
)
def test_plain_output_says_what_it_means(arguments, words, capsys):
    main(arguments.split())
    printed = capsys.readouterr().out
    assert words in printed and "synthetic" in printed and "held-out rows" in printed

import json

import pytest

from pima_models import Experiment, load_table, run
from pima_models.cli.main import main


@pytest.mark.parametrize("name", ["pima-synthetic", "heart", "breast-cancer", "progression"])
@pytest.mark.slow
def test_the_command_the_library_and_the_page_agree(name, capsys, open_app):
    main(["run", "nand-ga", "--data", name, "--set", "population=20", "--seed", "2", "--json"])
    printed = json.loads(capsys.readouterr().out)
    result = run(Experiment(load_table(name), "nand-ga", parameters={"population": 20}, seed=2))
    assert printed["accuracy"] == result.test.accuracy.value
    assert (printed["auc"], printed["size"]) == (result.test.auc.value, result.size)
    app = open_app("nand", {"table": name, "nand-ga.population": "20", "seed": "2"})
    assert f"{printed['accuracy']:.1%}" in [metric.value for metric in app.metric]


def test_plain_output_labels_the_stand_in_and_names_the_positive_class(capsys):
    main(["run", "majority"])
    printed = capsys.readouterr().out
    for words in ("synthetic", "positive class is “diabetes”", "undefined", "231 held-out rows"):
        assert words in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run nothing", "no method 'nothing'"),
        ("run", "Missing argument"),
        ("run gp --set population", "KEY=VALUE"),
        ("run gp --set population=many", "population must be"),
        ("run gp --protocol bootstrap", "protocol must be one of"),
        ("run gp --data no-such-file.csv", "no-such-file.csv"),
        ("run gp --fast", "--fast"),
        ("--data heart run gp", "after the command"),
        ("--port 0", "--port"),
        ("compare nothing", "no method 'nothing'"),
        ("compare c45:best", "preset must be"),
        ("compare c45:depth=2", "no parameter 'depth'"),
        ("compare c45 --protocol paper", "its own way"),
        ("compare c45 --jobs 0", "--jobs"),
        ("compare --pins no-such-file.json", "no-such-file.json"),
        ("compare nand-ga:paper --repeats 1000 --folds 20", "limit for one job"),
        ("sweep c45", "smallest_leaf"),
        ("sweep logistic --vary depth", "no parameter 'depth'"),
        ("sweep c45 --vary prune --vary prune", "two different"),
        ("sweep c45 --vary smallest_leaf=0:5", "smallest_leaf must be"),
        ("sweep c45 --vary smallest_leaf=1:5:99", "steps must be"),
        ("sweep c45 --vary prune --seeds many", "seeds must be"),
        ("sweep c45 --vary smallest_leaf --protocol cv --repeats 1000 --seeds 30", "limit for one"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(arguments, cause, capsys):
    with pytest.raises(SystemExit) as exit:
        main(arguments.split())
    printed = capsys.readouterr()
    assert (exit.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert cause in printed.err

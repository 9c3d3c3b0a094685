"""The classifier as a user meets it."""

import numpy as np
import pandas as pd
import pytest

from pima_models import Experiment, load_table, make_model, run


def cross_validated(table, method, preset="tuned"):
    return run(Experiment(table, method, preset, protocol="cv", repeats=3))


def test_the_text_has_j48s_layout_with_fractions_and_an_unused_level():
    colours = pd.Categorical(["red"] * 6 + ["blue"] * 3 + [None], ["red", "green", "blue"])
    labels = ["stop"] * 6 + ["go"] * 4
    fitted = make_model("c45", "paper").fit(pd.DataFrame({"colour": colours}), labels)
    assert fitted.model_.describe() == (
        "colour = red: stop (6.67/0.67)\n"
        "colour = green: stop (0.0)\n"
        "colour = blue: go (3.33)\n"
        "\nNumber of Leaves  : \t3\n\nSize of the tree : \t4\n"
    )
    assert "among 2 leaves" in fitted.explain(pd.DataFrame({"colour": [None]})).summary


@pytest.mark.parametrize("declared", [["no", "yes"], ["yes", "no"]])
def test_a_tie_goes_to_the_class_declared_first(declared):
    labels = pd.Categorical(["no", "yes"] * 3, declared)
    assert make_model("c45", "paper").fit(np.ones((6, 1)), labels).predict([[1]]) == declared[0]


def test_a_run_leaves_missing_cells_to_the_tree(stand_in):
    result = run(Experiment(stand_in, "c45", "paper"))
    assert np.isnan(result.matrix).sum() == stand_in.frame.isna().sum().sum() > 0
    assert (result.model.totals % 1 > 0).any()


def test_only_fine_thresholds_part_tiny_values():
    rows, labels = np.arange(40)[:, None] * 1e-9, np.arange(40) >= 20
    assert make_model("c45", "paper").fit(rows, labels).model_.size == 1
    assert make_model("c45").fit(rows, labels).model_.table()["If"][0] == "x0 <= 1.9e-08"


def test_tuned_groups_levels_and_ignores_those_that_say_nothing():
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 12, 600)
    frame = pd.DataFrame(
        {
            "identifier": [f"r{i}" for i in range(600)],
            "noise": rng.integers(0, 100, 600).astype(str),
            "kind": np.array(list("abcdefghijkl"))[kinds],
        }
    )
    labels = (kinds % 6 == 0) ^ (rng.random(600) < 0.1)
    fitted = make_model("c45", prune_by="errors", aim="accuracy").fit(frame, labels)
    assert list(fitted.model_.table()["If"]) == ["kind not in {a, g}", "kind in {a, g}"]
    assert (fitted.predict(frame) == (kinds % 6 == 0)).all()
    assert make_model("c45").fit(frame, kinds % 3).score(frame, kinds % 3) == 1


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_the_rules_as_written_pick_each_leafs_training_rows(preset):
    table = load_table("heart").prepared("drop")
    fitted = make_model("c45", preset).fit(table.frame, table.labels)
    for text, verdict, count, _ in fitted.model_.table().to_numpy():
        rows = table.frame
        for condition in text.split(" and "):
            name = max((name for name in rows if condition.startswith(f"{name} ")), key=len)
            test, value = condition.removeprefix(f"{name} ").replace("not in", "!=").split(" ", 1)
            if test in ("<=", ">"):
                rows = rows[(rows[name] > float(value)) == (test == ">")]
            else:
                rows = rows[rows[name].isin(value.strip("{}").split(", ")) != (test == "!=")]
        assert len(rows) == count
        assert not count or set(fitted.predict(rows)) == {int(verdict)}


def test_a_large_diagram_is_folded_but_shows_a_rows_whole_path(stand_in):
    fitted = make_model("c45", prune=False).fit(stand_in.frame, stand_in.labels)
    tree = fitted.model_
    assert tree.diagram(boxes=9).count("->") < 9 < tree.size
    for row in fitted.encode(stand_in.frame.dropna()[:20]):
        assert tree.diagram(row, boxes=9).count("penwidth=4]") == 2 * len(tree.reached(row)) - 1


def test_tuned_matches_j48_on_the_original_with_fewer_leaves(original):
    tuned, paper = (cross_validated(original, "c45", preset) for preset in ("tuned", "paper"))
    assert tuned.test.accuracy.value > paper.test.accuracy.value - 0.01
    assert tuned.size <= 10 < paper.size

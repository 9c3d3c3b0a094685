"""The paper preset against the J48 of an installed Weka."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.peers.c45 import HAS_WEKA, j48, write_arff
from pima_models import load_table, make_model

pytestmark = pytest.mark.skipif(
    not HAS_WEKA, reason="needs a JDK and Weka 3.6: install Debian's weka, or set WEKA_JAR"
)

EXAMPLES = Path("/usr/share/doc/weka/examples")
OPTIONS = {
    "": {},
    "-U": {"prune": False},
    "-S": {"raising": False},
    "-M 1 -C 0.5": {"smallest_leaf": 1, "confidence": 0.5},
    "-M 5 -C 0.05": {"smallest_leaf": 5, "confidence": 0.05},
}


def random_table(seed):
    """Ties, near ties, missing cells, copies, many levels, unused levels and several classes."""
    rng = np.random.default_rng(seed)
    rows, classes = rng.choice([8, 20, 50, 150, 400]), rng.choice([2, 2, 3, 5, 9])
    signal, columns = np.zeros(rows), {}
    for position in range(rng.integers(1, 8)):
        values = rng.normal(size=rows)
        signal += values * rng.choice([0, 1, 2])
        if rng.random() < 0.5:
            cells = pd.Series(values.round(rng.choice([0, 1, 3])) * rng.choice([1, 1, 1e-4, 1e5]))
        else:
            used = rng.choice([1, 2, 3, 6, rows // 3, rows])
            levels = rng.permutation(used + rng.choice([0, 0, 2]))
            codes = levels[values.argsort().argsort() * used // rows]
            names = [f"v{level}" for level in rng.permutation(len(levels))]
            cells = pd.Series(pd.Categorical.from_codes(codes, names))
        columns[f"x{position}"] = cells.mask(rng.random(rows) < rng.choice([0, 0, 0.1, 0.4, 0.9]))
    if rng.random() < 0.2:
        columns["copy"] = columns["x0"]
    signal += rng.normal(0, rng.choice([0.1, 1, 3]), rows)
    names = [f"c{label}" for label in rng.permutation(classes + rng.choice([0, 0, 1]))]
    codes = rng.permutation(len(names))[signal.argsort().argsort() * classes // rows]
    return pd.DataFrame(columns | {"class": pd.Categorical.from_codes(codes, names)})


def table_of(answer):
    """The table as Weka read it."""
    columns = {
        name: pd.Categorical.from_codes(np.nan_to_num(cells, nan=-1).astype(int), levels)
        if levels
        else cells
        for (name, levels), cells in zip(
            answer["columns"], np.array(answer["cells"]).T, strict=True
        )
    }
    frame = pd.DataFrame(columns)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def same_tree(ours, theirs):
    """A count such as 8.125 rounds either way, with the order in which its fractions were added."""
    count = r"(?<=[(/])\d+\.\d+(?=[/)])"
    if re.sub(count, "", ours) != re.sub(count, "", theirs):
        return False
    counts = (np.array(re.findall(count, text), float) for text in (ours, theirs))
    return np.allclose(*counts, rtol=0, atol=0.0101)


def differences(paths, option_lines=OPTIONS):
    jobs = [(path, options) for path in paths for options in option_lines]
    for (path, options), answer in zip(jobs, j48(jobs), strict=True):
        frame, labels = table_of(answer)
        fitted = make_model("c45", "paper", **OPTIONS[options]).fit(frame, labels)
        declared = labels.cat.categories
        shares = np.array(answer["shares"])[:, declared.get_indexer(fitted.classes_)]
        agreement = {
            "tree": same_tree(fitted.model_.describe(), answer["text"]),
            "verdicts": (fitted.predict(frame) == declared[answer["verdicts"]]).all(),
            "shares": np.allclose(fitted.predict_proba(frame), shares, atol=2e-4),
        }
        yield from ((path.name, options, part) for part, same in agreement.items() if not same)


@pytest.mark.skipif(not EXAMPLES.exists(), reason="needs the example files of Debian's weka")
@pytest.mark.slow
def test_wekas_examples_give_j48s_trees():
    # These have a numeric target, or free text, which J48 refuses.
    paths = [p for p in EXAMPLES.glob("*.arff") if not p.name.startswith(("cpu", "Reuters"))]
    assert paths
    assert list(differences(paths, ["", "-U"])) == []


@pytest.mark.skipif(not EXAMPLES.exists(), reason="needs the example files of Debian's weka")
def test_the_reader_keeps_what_j48s_tree_depends_on():
    positives = {"labor": "good", "vote": "democrat", "credit-g": "bad"}
    paths = [EXAMPLES / f"{name}.arff" for name in positives]
    for path, answer in zip(paths, j48((path, "") for path in paths), strict=True):
        table = load_table(path, positive=[positives[path.stem]])
        tree = make_model("c45", "paper").fit(table.frame, table.labels).model_
        assert f"Number of Leaves  : \t{tree.size}\n" in answer["text"]


@pytest.mark.slow
def test_random_tables_give_j48s_trees(tmp_path):
    paths = [write_arff(random_table(seed), tmp_path / f"{seed}.arff") for seed in range(40)]
    assert list(differences(paths)) == []

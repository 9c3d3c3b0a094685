import json
import random
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from pima_models import Experiment, InputError, load_model, load_table, make_model, save_model
from pima_models.keeping.file import checksum, dump_model, parse_model
from pima_models.keeping.final import train_final
from tests.driving import ROOT
from tests.keeping.cases import PAPERS, READABLE, quick, verdicts_of

# Written once, by the first release that saved models. Never write them again.
FORMAT_1 = Path(__file__).with_name("format_1")
SAVED = sorted(path.stem for path in FORMAT_1.glob("*.json"))


@cache
def fitted_on_heart(name):
    table = load_table("heart")
    labels = np.take(["no disease", "disease"], table.labels)
    return make_model(name, **quick(name)).fit(table.frame, labels), table.frame


@pytest.mark.parametrize("name", SAVED)
def test_format_1_gives_the_verdicts_that_it_always_gave(name):
    content = (FORMAT_1 / "patients.csv").read_bytes()
    wanted = pd.read_csv(FORMAT_1 / "verdicts.csv").query("model == @name")
    model = load_model(FORMAT_1 / f"{name}.json")
    scored = model.score_file(content, "patients.csv")
    assert scored["verdict"].tolist() == wanted["verdict"].tolist()
    np.testing.assert_allclose(scored["risk"], wanted["risk"], atol=1e-6)
    assert verdicts_of(model.python(), content) == wanted["verdict"].tolist()


def test_every_method_has_a_fixed_file():
    assert set(READABLE) <= set(SAVED)


@pytest.mark.parametrize("name", READABLE)
def test_a_loaded_model_answers_as_the_fitted_one(name, tmp_path):
    fitted, frame = fitted_on_heart(name)
    save_model(fitted, tmp_path / "model.json")
    loaded, shuffled = load_model(tmp_path / "model.json"), frame.iloc[:, ::-1].assign(other=1)
    assert loaded.classes_.tolist() == fitted.classes_.tolist()
    assert loaded.predict(shuffled).tolist() == fitted.predict(frame).tolist()
    assert loaded.predict(frame.to_numpy()).tolist() == fitted.predict(frame).tolist()
    np.testing.assert_allclose(loaded.predict_proba(frame), fitted.predict_proba(frame), atol=1e-12)
    np.testing.assert_allclose(loaded.risk(frame), fitted.risk(frame), atol=1e-12)
    pd.testing.assert_frame_equal(loaded.model_.table(), fitted.model_.table())
    for view in ("diagram", "latex"):
        assert getattr(loaded.model_, view)() == getattr(fitted.model_, view)()
    if name in PAPERS:
        assert loaded.explain(frame.iloc[3]).summary == fitted.explain(frame.iloc[3]).summary
    with pytest.raises(InputError, match="lack columns"):
        loaded.predict(frame.iloc[:, 1:])


@pytest.mark.parametrize("labels", [[0, 1], [False, True], [2.0, -1.0], ["yes", "no"], [7, 3, 5]])
def test_labels_come_back_as_given(labels):
    rows = np.random.default_rng(0).random((90, 2))
    given = np.take(labels, (rows[:, 0] * len(labels)).astype(int))
    fitted = make_model("c45").fit(rows, given)
    loaded = parse_model(dump_model(fitted))
    assert loaded.predict(rows).tolist() == given.tolist()
    assert type(loaded.predict(rows).tolist()[0]) is type(labels[0])
    np.testing.assert_array_equal(loaded.predict_proba(rows), fitted.predict_proba(rows))


@pytest.mark.parametrize("missing", ["impute", "zeros"])
def test_a_model_of_a_table_reads_a_raw_frame_as_it_reads_the_file(stand_in, missing):
    path = ROOT / "data" / "pima_synthetic.csv"
    final = train_final(Experiment(stand_in, "logistic", missing=missing), scored=False)
    risks = final.score_file(path.read_bytes(), "a.csv")["risk"]
    for frame in (pd.read_csv(path), pd.read_csv(path, dtype=str), stand_in.frame):
        np.testing.assert_allclose(final.risk(frame), risks)
    with pytest.raises(InputError, match="'BMI' should hold numbers, but has 'obese'"):
        final.predict(stand_in.frame.assign(BMI="obese"))


@pytest.mark.parametrize("name", PAPERS)
def test_a_file_holds_no_row(name):
    rows = np.random.default_rng(0).random((2000, 6))
    text = dump_model(make_model(name, **quick(name)).fit(rows, rows[:, :2].sum(axis=1) > 1))
    numbers = set()
    json.loads(text, parse_float=lambda number: numbers.add(float(number)))
    assert np.isin(rows, list(numbers)).sum(axis=1).max() <= 2  # a column's ends, or a cut
    assert len(text) < 12_000


@pytest.mark.parametrize("model", [make_model("knn"), make_model("mlp"), LogisticRegression()])
def test_black_boxes_are_refused(model, tmp_path):
    with pytest.raises(InputError, match="Only a readable model"):
        save_model(model.fit(np.eye(8), [0, 1] * 4), tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_an_unfitted_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="not been trained"):
        save_model(make_model("gp"), tmp_path / "model.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:500], "not all of one"),
        (lambda text: "[" * 100_000, "not a model"),
        (lambda text: '{"format": "pima-lab runs", "version": 2}', "not a model"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer Pima Lab"),
        (lambda text: text.replace("c45.tree", "os.system"), "no model of the kind"),
        (lambda text: text.replace('"column": 0', '"column": 99'), "no column 99"),
        (lambda text: text.replace('"fill": ', '"fill": NaN, "_": ', 1), "finite number"),
        (lambda text: text.replace('"threshold": ', '"threshold": 1', 1), "changed after"),
    ],
)
def test_a_damaged_file_gets_one_line(change, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_model(change((FORMAT_1 / "c45.json").read_text("utf-8")).encode())
    assert "\n" not in str(refusal.value)


def test_another_layout_of_the_same_values_opens():
    text = json.dumps(json.loads((FORMAT_1 / "gp.json").read_bytes()), indent=7, sort_keys=True)
    opened = parse_model(text.replace(".0,\n", ",\n").encode("utf-16"))
    assert opened.python() == load_model(FORMAT_1 / "gp.json").python()


def places(data):
    if isinstance(data, dict | list):
        for key in list(data) if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SAVED)
def test_any_edit_is_refused_or_leaves_a_model_that_works(name):
    """With its checksum mended, so that only the shapes stand in the way."""
    chance, text = random.Random(0), (FORMAT_1 / f"{name}.json").read_bytes()
    rows = b"".join((FORMAT_1 / "patients.csv").read_bytes().splitlines(True)[:12])
    frame, refused = pd.read_csv(BytesIO(rows)), 0
    for _ in range(60):
        data = json.loads(text)
        del data["checksum"]
        parts = [*places(data["model"]), *places(data["columns"]), (data, "imputes")]
        holder, key = chance.choice(parts)
        holder[key] = chance.choice([0, 1, 2, 3, 7, -1, 0.5, 300, None, [], "x", False])
        if chance.random() < 0.25:
            del holder[key]
        try:
            model = parse_model(json.dumps(data | {"checksum": checksum(data)}).encode())
        except InputError:
            refused += 1
            continue
        with suppress(InputError):
            assert len(model.predict(frame)) == 11
            assert model.explain(frame.iloc[8]).summary and model.model_.describe()
            compile(model.python(), "model.py", "exec")
    assert refused > 20

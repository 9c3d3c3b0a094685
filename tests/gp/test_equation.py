"""What is shown and exported is what predicts."""

import re

import numpy as np
import pandas as pd
import pytest

from pima_models import make_model
from pima_models.core.schema import Column, Schema
from pima_models.gp import algebra
from pima_models.gp.kernels.genes import (
    ADD,
    CONSTANT,
    IF,
    INPUT,
    KINDS,
    MULTIPLY,
    OPERATIONS,
    SQRT,
    SUBTRACT,
)
from pima_models.gp.model import Equation
from pima_models.gp.search import Record
from pima_models.gp.terminals import Terminal

TANGLED = {"functions": [*KINDS.keys() - {"if"}], "generations": 30, "high_level_share": 0.2}
CONDITIONAL = {
    "functions": ["add", "subtract", "multiply", "if"],
    "size_penalty": 0,
    "max_depth": 4,
}
SETTINGS = [("tuned", {}), ("paper", {}), ("paper", TANGLED), ("tuned", CONDITIONAL)]


@pytest.fixture(scope="module", params=[(*s, seed) for s in SETTINGS for seed in range(3)])
def fitted(request, stand_in):
    preset, changes, seed = request.param
    model = make_model("gp", preset, seed, **changes)
    return model.fit(stand_in.frame[:500], stand_in.labels[:500], class_names=stand_in.classes)


def read_text(text, inputs):
    """Work out an equation as a reader of the plain text would."""
    for shown, meant in (("−", "-"), ("×", "*"), ("^", "**"), ("[", "(1 * ("), ("]", "))")):
        text = text.replace(shown, meant)
    text = re.sub(r"√\|(.*?)\|", r"sqrt(\1)", text)
    with np.errstate(all="ignore"):
        return eval(text, {name: OPERATIONS[kind] for name, kind in KINDS.items()} | inputs)


def read_latex(latex, inputs):
    text = re.sub(r"\\(begin|end)\{aligned\}|\\allowbreak|\\\\|[&\n]|y = ", "", latex)
    text = re.sub(r"\{\\times\}10\^", "e", text).replace(r"\cdot", "*").replace(r"\sqrt", "√")
    return read_text(re.sub(r"\\text|\\operatorname|[{}_]", "", text), inputs)


def exported(model):
    names = {}
    exec(model.python(), names)
    return names["equation"], names["predict"]


def test_the_digits_shown_give_the_predictions(fitted, stand_in):
    model, matrix = fitted.model_, fitted.encode(stand_in.frame)
    inputs = dict(zip(stand_in.frame.columns, matrix.T, strict=True))
    for values in (
        read_text(model.describe().splitlines()[0].removeprefix("y = "), inputs),
        read_latex(model.latex(), inputs),
        read_latex(model.latex(width=None), inputs),
    ):
        np.testing.assert_allclose(values, model.outputs(matrix), atol=1e-9)
        np.testing.assert_array_equal(values >= 0.5, fitted.predict(stand_in.frame))


def test_the_scaled_form_and_the_genes_agree_up_to_rounding(fitted, stand_in):
    model, matrix = fitted.model_, fitted.encode(stand_in.frame[:500])
    scaled = (matrix - matrix.min(axis=0)) / np.ptp(matrix, axis=0)
    inputs = {f"x{i + 1}": values for i, values in enumerate(scaled.T)}
    genes = model.record.bias + model.contributions(matrix).sum(axis=0)
    for values in (read_latex(model.latex(scaled=True), inputs), model.outputs(matrix)):
        np.testing.assert_allclose(values, genes, atol=5e-3)
    error = model.measure(matrix, stand_in.labels[:500])
    assert error == pytest.approx(model.record.error, abs=1e-4)


def test_the_python_function_gives_the_predictions(fitted, stand_in):
    equation, predict = exported(fitted.model_)
    rows = stand_in.frame.to_dict("records")
    outputs = fitted.model_.outputs(fitted.encode(stand_in.frame))
    np.testing.assert_allclose([equation(row) for row in rows], outputs, atol=1e-9)
    verdicts = [stand_in.classes[label] for label in fitted.predict(stand_in.frame)]
    assert [predict(row) for row in rows] == verdicts


def test_the_explanation_adds_up(fitted, stand_in):
    steps = fitted.explain(stand_in.frame.iloc[600]).steps
    total = fitted.model_.outputs(fitted.encode(stand_in.frame[600:601]))[0]
    assert steps["Adds"].sum() == pytest.approx(total)


@pytest.mark.filterwarnings("error")
def test_values_far_outside_the_training_range_get_scores(fitted, stand_in):
    far = np.random.default_rng(0).choice([-1e30, 0, 1e-30, 1e30], (200, 8))
    frame = pd.DataFrame(far, columns=stand_in.frame.columns)
    assert np.isfinite(fitted.predict_proba(frame)).all()
    assert np.isfinite(fitted.model_.measure(far, np.zeros(200, int)))
    predict = exported(fitted.model_)[1]
    verdicts = [stand_in.classes[label] for label in fitted.predict(frame)]
    assert [predict(row) for row in frame.to_dict("records")] == verdicts


@pytest.mark.parametrize("word", ["a'", "c\\"])
def test_the_python_function_reads_words_gaps_and_hostile_names(word):
    random = np.random.default_rng(0)
    words = random.choice(["a'", '"""', "c\\", "d", None], 400, p=[0.4, 0.2, 0.2, 0.1, 0.1])
    frame = pd.DataFrame({"'); boom(\n": words, '"""': random.random(400)})
    signal = frame['"""'] + 0.5 * (words == word)
    fitted = make_model("gp", max_genes=2, max_depth=1).fit(
        frame, np.where(signal > 0.7, "yes\n", "no'")
    )
    assert f"is {word}]" in fitted.model_.describe()
    frame.iloc[:20, 0], frame.iloc[10:30, 1] = "never seen", np.nan
    predict = exported(fitted.model_)[1]
    assert [predict(row) for row in frame.to_dict("records")] == fitted.predict(frame).tolist()


@pytest.mark.parametrize(("origin", "unit"), [(0, 1e-200), (0, 1e29), (1.7e9, 1), (2020, 0.01)])
def test_extreme_units_keep_the_equation_true_to_its_genes(origin, unit):
    values = np.random.default_rng(0).random((300, 3))
    labels = values.prod(axis=1) > 0.1
    matrix = origin + unit * values
    model = make_model("gp", "paper").fit(matrix, labels).model_
    error = np.sqrt(np.mean((model.outputs(matrix) - labels) ** 2))
    assert error == pytest.approx(model.record.error, abs=1e-3)


def equation_of(*genes, bias=0.25):
    """Genes in prefix order, each with the weight 1, on a from 10 to 12 and b from 0 to 1."""
    schema = Schema((Column("a", 11), Column("b", 0.5)), ("no", "yes"))
    terminals = Terminal("a", 0, None, 10, 2), Terminal("b", 1)
    leaves = {"a": (INPUT, 0), "b": (INPUT, 1), "2": (CONSTANT, 2000)}
    trees = tuple(np.array([(*leaves.get(n, (n, 0)), 0) for n in gene]) for gene in genes)
    record = Record(sum(map(len, genes)), 0.0, trees, (1.0,) * len(genes), bias)
    probes = np.random.default_rng(0).random((50, 2)) * [2, 1] + [10, 0]
    return Equation(schema, terminals, probes, record)


@pytest.mark.parametrize(
    ("genes", "simplified"),
    [
        ([["a"], [ADD, "a", "b"]], "a + b − 9.75"),
        ([[SUBTRACT, ADD, "a", "b", "a"]], "b + 0.25"),
        ([[MULTIPLY, "b", MULTIPLY, "2", "b"]], "2 × b^2 + 0.25"),
        ([[MULTIPLY, "a", MULTIPLY, "a", "a"]], "0.125 × (a − 10)^3 + 0.25"),
        ([[SQRT, MULTIPLY, "2", "a"]], "√|a − 10| + 0.25"),
        ([[KINDS["divide"], "2", SUBTRACT, "a", "a"], ["b"]], "b + 0.25"),
        ([[IF, "a", "b"]], "b × [a > 11] + 0.25"),
        ([[IF, SUBTRACT, "b", "a", "2"]], "2 × [a − 2 × b < 9] + 0.25"),
        ([[IF, "a", IF, "a", "2"]], "2 × [a > 11] + 0.25"),
        ([[IF, "2", "b"], [IF, SUBTRACT, "a", "a", "b"]], "b + 0.25"),
    ],
)
def test_simplifying(genes, simplified):
    assert equation_of(*genes).describe().splitlines()[0] == f"y = {simplified}"


def test_one_half_is_positive():
    scores = equation_of(["b"]).scores(np.array([[11, 0.25], [11, 0.2499]]))
    assert (scores > 0.5).tolist() == [True, False]


def test_simplifying_a_full_tree_of_the_greatest_depth_stays_small():
    random = np.random.default_rng(0)

    def full(depth):
        if depth == 1:
            return [["a", "b", "2"][random.integers(3)]]
        return [MULTIPLY if depth % 2 else ADD, *full(depth - 1), *full(depth - 1)]

    model = equation_of(full(10), full(10))
    assert algebra.length(model.clinical) < 2 * model.size
    genes = model.record.bias + model.contributions(model.probes).sum(axis=0)
    np.testing.assert_allclose(model.outputs(model.probes), genes, rtol=1e-3)

import numpy as np
import pandas as pd
import pytest

from pima_models import make_model
from pima_models.evaluation.counterfactual import Span, smallest_flip


def spans_of(matrix):
    return [Span.of(values) for values in matrix.T]


@pytest.mark.parametrize("name", ["logistic", "threshold", "decision-tree"])
@pytest.mark.parametrize("seed", range(4))
def test_it_finds_what_trying_every_value_finds(name, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, [20, 60, 300], (80, 3)).astype(float)
    model = make_model(name).fit(matrix, matrix @ [9, 3, 1] + rng.normal(0, 30, 80) > 330).model_
    row, spans = matrix[0], spans_of(matrix)
    verdict = model.scores(row[None])[0] > 0.5
    distances = [
        abs(value - row[i]) / span.spread
        for i, span in enumerate(spans)
        for value in np.arange(span.low, span.high + 1)
        if (model.scores(np.where(np.arange(3) == i, value, row)[None])[0] > 0.5) != verdict
    ]
    flip = smallest_flip(model, row, spans)
    found = flip and abs(flip.value - row[flip.position]) / spans[flip.position].spread
    assert found == min(distances, default=None)


def test_a_wide_range_is_searched_down_to_its_precision():
    matrix = np.array([[0.0], [123_455], [123_458], [1_000_000]])
    model = make_model("threshold").fit(matrix, [0, 0, 1, 1]).model_
    assert smallest_flip(model, matrix[0], spans_of(matrix)).value == 123_457


def test_a_text_input_flips_to_another_level():
    frame = pd.DataFrame({"pain": ["none", "mild", "sharp"] * 4})
    fitted = make_model("decision-tree").fit(frame, frame["pain"] == "sharp")
    matrix = fitted.encode(frame)
    flip = smallest_flip(fitted.model_, matrix[0], spans_of(matrix))
    assert fitted.schema_.columns[0].show(flip.value) == "sharp"


def test_the_majority_never_flips():
    matrix = np.arange(12.0).reshape(6, 2)
    model = make_model("majority").fit(matrix, [0, 0, 0, 0, 1, 1]).model_
    assert smallest_flip(model, matrix[0], spans_of(matrix)) is None

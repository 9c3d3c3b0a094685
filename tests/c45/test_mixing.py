"""Mixed rows, and the additive model that labels them."""

import numpy as np
import pandas as pd
import pytest

from pima_models import make_model
from pima_models.c45.mixing import additive_verdicts, topped_up


def test_the_additive_model_allows_for_linked_inputs_and_for_bends():
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 80))
    rows[:, :2] += 2 * random.normal(size=(3000, 1))
    truth = (rows[:, 0] - rows[:, 1] + 2 * (abs(rows[:, 2]) > 0.85) > 0.8).astype(int)
    assert np.mean(additive_verdicts(rows[:, :5], truth[:1000]) == truth[1000:]) > 0.9
    assert additive_verdicts(rows, truth[:1000]).shape == (2000,)


def test_it_takes_three_classes_with_missing_and_constant_cells():
    labels = np.arange(300) % 3
    rows = np.column_stack([labels, np.ones(300), np.full(300, np.nan)])
    np.testing.assert_array_equal(additive_verdicts(rows, labels[:150]), labels[150:])


def test_topping_up_keeps_the_training_rows_and_invents_no_value(stand_in):
    fitted = make_model("c45").fit(stand_in.frame, stand_in.labels)
    matrix = fitted.encode(stand_in.frame)
    rows, labels = topped_up(matrix, fitted.schema_, stand_in.labels, 2000, 1)
    assert len(rows) == len(labels) == 2000
    np.testing.assert_array_equal(rows[:768], matrix)
    np.testing.assert_array_equal(labels[:768], stand_in.labels)
    for mixed, real in zip(rows.T, matrix.T, strict=True):
        np.testing.assert_array_equal(np.unique(mixed), np.unique(real))


@pytest.mark.parametrize("pattern", ["(a > 0.5) != (b > 0.4)", "0.3 < a < 0.65", "a > 0.3 < b"])
def test_mixing_does_not_blur_a_sharp_pattern(pattern):
    frame = pd.DataFrame(np.random.default_rng(0).random((2500, 6)), columns=list("abcdef"))
    labels = frame.eval(pattern)
    fitted = make_model("c45", top_up=5000, leaf_share=0).fit(frame[:500], labels[:500])
    assert fitted.score(frame[500:], labels[500:]) > 0.98

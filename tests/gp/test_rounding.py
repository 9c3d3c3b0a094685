"""The search works in single precision, and must gain nothing from that."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from pima_models import Experiment, load_table, make_model, run
from pima_models.evaluation.runner import holds, rechosen

TABLE = load_table("pima-synthetic")
EVERY_FUNCTION = ["add", "subtract", "multiply", "divide", "sqrt", "log", "tanh"]
NARROW = {
    "blobs": (*make_blobs(60, centers=2, cluster_std=0.3, random_state=0), {}),
    "one input": (*make_blobs(200, n_features=1, centers=2, random_state=0), {}),
    "second run": (TABLE.frame[["BloodPressure", "BMI", "Age"]], TABLE.labels, {}),
    "long": (TABLE.frame[["Glucose", "BMI"]][:200], TABLE.labels[:200], {"generations": 400}),
    "functions": (
        TABLE.frame[["Glucose"]][:100],
        TABLE.labels[:100],
        {"functions": EVERY_FUNCTION},
    ),
}


def rms(values, labels):
    return np.sqrt(np.mean((values - labels) ** 2))


@pytest.mark.parametrize("case", NARROW)
def test_the_recorded_error_is_the_printed_equations_and_that_of_least_squares(case):
    rows, labels, changes = NARROW[case]
    for seed in range(20):
        fitted = make_model("gp", "paper", seed, **changes).fit(rows, labels)
        matrix = fitted.encode(rows)
        for equation in (fitted.model_, *fitted.details_[::8]):
            genes = np.column_stack([np.ones(len(labels)), *equation.contributions(matrix)])
            best = genes @ np.linalg.lstsq(genes, labels)[0]
            assert equation.record.error == pytest.approx(rms(best, labels), abs=1.5e-3)
            printed = rms(equation.outputs(matrix), labels)
            assert equation.record.error == pytest.approx(printed, abs=1.5e-3)


@pytest.mark.parametrize("protocol", ["holdout", "cv"])
def test_choosing_from_the_front_gives_what_training_again_would(protocol):
    experiment = Experiment(TABLE, "gp", protocol=protocol, folds=3)
    fittest, small = run(experiment), experiment.changed(chosen_size=3)
    assert holds(fittest, small)
    assert not any(holds(fittest, e) for e in (small.changed(population=9), replace(small, seed=1)))
    chosen = rechosen(fittest, small)
    for found, expected in ((chosen, run(small)), (rechosen(chosen, experiment), fittest)):
        assert found.model.describe() == expected.model.describe()
        assert found.predictions.equals(expected.predictions)


def test_one_rows_lines_multiply_out_at_the_digits_shown():
    for seed in range(5):
        fitted = make_model("gp", "paper", seed).fit(TABLE.frame, TABLE.labels)
        explanation = fitted.explain(TABLE.frame.iloc[0])
        shown = explanation.steps[["Coefficient", "Value", "Adds"]]
        shown = shown.map(lambda number: float(f"{number:.{explanation.digits}g}"))  # noqa: B023
        np.testing.assert_allclose(shown["Coefficient"] * shown["Value"], shown["Adds"], rtol=2e-5)
        assert shown["Adds"].sum() == pytest.approx(explanation.steps["Adds"].sum(), abs=1e-3)

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from skfuzzy import trimf

from pima_models import make_model
from pima_models.neurofuzzy.anfis import train_anfis
from pima_models.neurofuzzy.grid import Grid

SHAPES = [(3,), (2, 4), (3, 2, 3), (3, 3, 3, 3)]


def problem(counts, rows, seed=0):
    rng = np.random.default_rng(seed)
    scale = 10.0 ** np.arange(len(counts))
    values = rng.uniform(-0.1, 1.1, (rows, len(counts)))
    grid = Grid.through([np.linspace(0, top, n) for n, top in zip(counts, scale, strict=True)])
    grid = grid.moved(rng.normal(0, 0.04, grid.corners.shape) * scale[grid.owners, None])
    return values * scale, np.sin(4 * values).prod(axis=1) + rng.normal(0, 0.1, rows), grid


def obvious_design(system, rows):
    """A column for each coefficient of each rule, with every rule listed."""
    inputs = []
    for values, sets in zip(rows.T, system.grid.by_input(system.grid.corners), strict=True):
        degrees = [trimf(values, corners) for corners in sets]
        degrees[0][values < sets[0, 1]] = degrees[-1][values > sets[-1, 1]] = 1
        inputs.append(degrees)
    strengths = np.array([np.prod(rule, axis=0) for rule in product(*inputs)])
    terms = [np.ones(len(rows)), *((rows - system.centre) / system.span).T]
    used = terms[: system.outputs.shape[-1]]
    return np.array([share * term for share in strengths / strengths.sum(0) for term in used]).T


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize(("rows", "ridge"), [(15, 0.1), (400, 0.1), (400, 0.01)])
@pytest.mark.parametrize("counts", SHAPES)
def test_outputs_match_ridge_regression_on_the_listed_rules(counts, rows, ridge, linear):
    values, target, grid = problem(counts, rows)
    (epoch,) = train_anfis(values, target, grid, epochs=0, linear=linear, ridge=ridge)
    design = obvious_design(epoch.system, values)
    normal = design.T @ design + ridge * np.eye(design.shape[1])
    expected = np.linalg.solve(normal, design.T @ (target - target.mean()))
    np.testing.assert_allclose(epoch.system.outputs.ravel(), expected, atol=1e-9)
    predicted = design @ expected + target.mean()
    np.testing.assert_allclose(epoch.system.predict(values), predicted, atol=1e-8)


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("counts", SHAPES)
def test_gradients_match_finite_differences(counts, linear):
    values, target, grid = problem(counts, 60, seed=1)
    (epoch,) = train_anfis(values, target, grid, epochs=0, linear=linear, ridge=0.5)

    def error(place, nudge):
        corners = grid.corners.copy()
        corners[place] += nudge
        system = replace(epoch.system, grid=replace(grid, corners=corners))
        return np.mean((system.predict(values) - target) ** 2)

    expected = [
        (error(at, 1e-6) - error(at, -1e-6)) / 2e-6 for at in np.ndindex(grid.corners.shape)
    ]
    assert np.abs(expected).max() > 1e-4
    np.testing.assert_allclose(epoch.gradient.ravel(), expected, rtol=1e-4, atol=1e-9)


def test_learning_moves_a_set_to_where_the_target_bends():
    values = np.linspace(0, 10, 201)[:, None]
    grid = Grid.through([np.array([0.0, 5, 10])])
    epochs = list(train_anfis(values, np.abs(values[:, 0] - 7), grid, epochs=80, relative=True))
    assert min(epoch.error for epoch in epochs) < epochs[0].error / 5
    assert epochs[-1].system.grid.corners[1, 1] > 6


def test_huge_steps_leave_the_sets_in_order_and_without_gaps():
    values, target, grid = problem((3, 4), 100)
    for epoch in train_anfis(values, target, grid, epochs=40, step=0.5, relative=True):
        moved = epoch.system.grid
        assert (np.diff(moved.corners, axis=1) > 0).all()
        assert all((np.diff(sets, axis=0) > 0).all() for sets in moved.by_input(moved.corners))
        assert np.isfinite(epoch.system.predict(values * 3 - 1)).all()


def test_the_sets_of_a_yes_or_no_input_stay_put():
    values, target, _ = problem((2, 3), 100)
    values[:, 0] = values[:, 0] > 0.5
    grid = Grid.through([np.array([0.0, 1]), np.array([0.0, 5, 10])])
    *_, last = train_anfis(values, target, grid, relative=True)
    moved = (last.system.grid.corners != grid.corners).any(axis=1)
    assert moved.tolist() == [False, False, True, True, True]


def test_an_outlier_leaves_the_least_squares_solvable():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, 3))
    labels = rows[:, 0] > 0
    rows[:2, 1] = 1e10
    fitted = make_model("neuro-fuzzy", outputs="linear", ridge=1e-6, sets_per_input=5)
    assert fitted.fit(rows, labels).score(rows, labels) > 0.85

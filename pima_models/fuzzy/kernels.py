"""Fuzzy inference. Arrays have a line for each set, rule or class, so loops run along the rows."""

import numpy as np

from pima_models.core.compiling import kernel


@kernel
def fuzzify(values: np.ndarray, low: float, high: float, corners: np.ndarray) -> np.ndarray:
    """Each value's degree in each set: a trapezoid's four corners, or a centre, a width and NaNs.

    A value beyond `low` or `high` counts as that end, and a missing one belongs to no set.
    """
    degrees = np.empty((len(corners), len(values)))
    for line in range(len(corners)):
        a, b, c, d = corners[line, 0], corners[line, 1], corners[line, 2], corners[line, 3]
        out = degrees[line]
        if np.isnan(d):
            for row in range(len(values)):
                x = values[row]
                distance = (min(max(x, low), high) - a) / b
                out[row] = np.exp(-0.5 * distance * distance) if x == x else 0.0
            continue
        for row in range(len(values)):
            x = min(max(values[row], low), high)
            # Dividing, and not multiplying by a reciprocal, keeps equal degrees exactly equal.
            slope = (x - a if x < b else d - x) / (b - a if x < b else d - c)
            degree = 1.0 if (x >= b) & (x <= c) else max(slope, 0.0)
            out[row] = degree if values[row] == values[row] else 0.0
    return degrees


@kernel
def fire(
    degrees: np.ndarray, members: np.ndarray, starts: np.ndarray, any_of: np.ndarray
) -> np.ndarray:
    """The least (AND) or, where `any_of`, the greatest (OR) of each group of lines of `degrees`.

    Group i is `members[starts[i]:starts[i + 1]]`.
    """
    rows = degrees.shape[1]
    strengths = np.empty((len(any_of), rows))
    for group in range(len(any_of)):
        out, start = strengths[group], 0.0 if any_of[group] else 1.0
        for row in range(rows):
            out[row] = start
        for member in range(starts[group], starts[group + 1]):
            line = degrees[members[member]]
            if any_of[group]:
                for row in range(rows):
                    out[row] = max(out[row], line[row])
            else:
                for row in range(rows):
                    out[row] = min(out[row], line[row])
    return strengths


@kernel
def gather(
    strengths: np.ndarray, weights: np.ndarray, conclusions: np.ndarray, classes: int, add: bool
) -> np.ndarray:
    """Each class's support: the greatest of its rules' weighted strengths, or their sum."""
    rows = strengths.shape[1]
    support = np.zeros((classes, rows))
    for rule in range(len(weights)):
        out, line, weight = support[conclusions[rule]], strengths[rule], weights[rule]
        if add:
            for row in range(rows):
                out[row] += weight * line[row]
        else:
            for row in range(rows):
                out[row] = max(out[row], weight * line[row])
    return support


@kernel
def centroids(
    support: np.ndarray, places: np.ndarray, widths: np.ndarray, heights: np.ndarray
) -> np.ndarray:
    """Mamdani's output: the centre of the output sets, each cut off at its support, or NaN.

    The area is summed in strips at `places`, where set i is `heights[i]` high.
    """
    rows = support.shape[1]
    area, moment, top = np.zeros(rows), np.zeros(rows), np.zeros(rows)
    for strip in range(len(places)):
        for output in range(len(heights)):
            height, line = heights[output, strip], support[output]
            if height > 0:
                for row in range(rows):
                    top[row] = max(top[row], min(height, line[row]))
        width, lever = widths[strip], widths[strip] * places[strip]
        for row in range(rows):
            area[row] += width * top[row]
            moment[row] += lever * top[row]
            top[row] = 0.0
    for row in range(rows):
        moment[row] /= area[row]
    return moment

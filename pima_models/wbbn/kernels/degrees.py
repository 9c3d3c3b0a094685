"""Sums over rows that meet conditions to a degree."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, kernel, loop_kernel
from pima_models.wbbn.kernels.tallying import Siblings, add_at, list_siblings


class Grades(NamedTuple):
    """The ends of a column's ramps are its knots. Between two, every degree is a straight line."""

    columns: np.ndarray  # of each condition
    at_knots: np.ndarray  # a line for each condition: its degrees there
    knots: np.ndarray  # a line for each column: the last knot at or below each row's value
    onward: np.ndarray  # and how far the value lies from there to the next, from 0 to 1


@inner_kernel
def _degree(grades: Grades, condition: int, row: int) -> float:
    column = grades.columns[condition]
    knot, onward = grades.knots[column, row], grades.onward[column, row]
    below, above = grades.at_knots[condition, knot], grades.at_knots[condition, knot + 1]
    return below + (above - below) * onward


@kernel
def set_degrees(sets: np.ndarray, grades: Grades) -> np.ndarray:
    """A line for each set, with each row's degree. -1 pads a short set."""
    degrees = np.ones((len(sets), grades.knots.shape[1]))
    for index in range(len(sets)):
        for member in sets[index]:
            for row in range(degrees.shape[1] if member >= 0 else 0):
                degrees[index, row] *= _degree(grades, member, row)
    return degrees


@kernel
def tally_degrees(
    sets: np.ndarray,
    conditions: np.ndarray,
    covers: np.ndarray,
    grades: Grades,
    amounts: np.ndarray,
    siblings: Siblings,
    sums: np.ndarray,
) -> None:
    """As `tally`, with each row's amounts times its degree."""
    histograms, last, start = siblings.histograms, sets.shape[1] - 1, np.uint32(0)
    knots, parts = histograms.shape[1], np.empty((len(amounts), 2))
    while start < len(sets):
        end, rows, columns = list_siblings(sets, start, conditions, covers, siblings)
        for place in range(rows):
            row, degree = siblings.rows[place], 1.0
            for member in range(last):
                degree *= _degree(grades, sets[start, member], row)
            parts[place, 0], parts[place, 1] = degree * amounts[row, 0], degree * amounts[row, 1]
        for pair in range((columns + 1) >> 1):
            line = 2 * pair
            left, right = siblings.columns[line], siblings.columns[line + 1]
            for place in range(rows):
                row, one, other = siblings.rows[place], parts[place, 0], parts[place, 1]
                a, b = grades.onward[left, row], grades.onward[right, row]
                i, j = grades.knots[left, row], grades.knots[right, row]
                add_at(histograms, line * knots + i, (one, other, one * a, other * a))
                add_at(histograms, (line + 1) * knots + j, (one, other, one * b, other * b))
        line = 0
        for index in range(start, end):
            condition, one, other = sets[index, last], 0.0, 0.0
            line += grades.columns[condition] != siblings.columns[line]
            for knot in range(knots):
                below = grades.at_knots[condition, knot]
                rise = grades.at_knots[condition, knot + 1] - below
                one += below * histograms[line, knot, 0] + rise * histograms[line, knot, 2]
                other += below * histograms[line, knot, 1] + rise * histograms[line, knot, 3]
            sums[index, 0], sums[index, 1] = one, other
        start = end


@loop_kernel
def tally_crossed(
    sets: np.ndarray,
    grades: Grades,
    amounts: np.ndarray,
    tables: np.ndarray,
    crossed_with: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to `sums` what `tally_degrees` gives for pairs of conditions.

    `tables[column]` is that column's cross table with the column `crossed_with[column]`.
    """
    at_knots = grades.at_knots
    for index in range(len(sets)):
        first, second = sets[index, 0], sets[index, 1]
        left, right = grades.columns[first], grades.columns[second]
        table = tables[right]
        if crossed_with[right] != left:
            crossed_with[right] = left
            _cross(grades, np.uint32(left), np.uint32(right), amounts, table)
        for i in range(len(table)):
            a, a_rise = at_knots[first, i], at_knots[first, i + 1] - at_knots[first, i]
            for j in range(len(table) if a or a_rise else 0):
                b, b_rise = at_knots[second, j], at_knots[second, j + 1] - at_knots[second, j]
                for amount in range(2):
                    level = b * table[i, j, amount] + b_rise * table[i, j, 2 + amount]
                    slope = b * table[i, j, 4 + amount] + b_rise * table[i, j, 6 + amount]
                    sums[index, amount] += a * level + a_rise * slope


@inner_kernel
def _cross(grades: Grades, left: int, right: int, amounts: np.ndarray, table: np.ndarray) -> None:
    """At each two knots, sum both amounts times 1, the right's `onward`, the left's, and both."""
    for cell in range(table.size):
        table.flat[cell] = 0.0
    for row in range(len(amounts)):
        cell = grades.knots[left, row] * len(table) + grades.knots[right, row]
        one, other = amounts[row, 0], amounts[row, 1]
        if len(grades.onward):
            a, b = grades.onward[left, row], grades.onward[right, row]
            add_at(table, 2 * cell + 1, (a * one, a * other, a * b * one, a * b * other))
            add_at(table, 2 * cell, (one, other, b * one, b * other))
        else:
            add_at(table, 4 * cell, (one, other))


@kernel
def blend_lines(degrees: np.ndarray, lines: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Each row's mean of a table's `chances`, by its degree in each line; the last takes the rest.

    `degrees` has a column for each state of each parent, and `lines` names those columns.
    """
    blended = np.full(len(degrees), chances[-1])
    for row in range(len(degrees)):
        for line in range(len(lines)):
            degree, parent = 1.0, 0
            while degree and parent < lines.shape[1]:
                degree *= degrees[row, lines[line, parent]]
                parent += 1
            blended[row] += degree * (chances[line] - chances[-1])
    return blended

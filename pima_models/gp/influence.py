"""Which inputs an equation leans on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pima_models.gp.kernels.genes import INPUT, KIND, VALUE
from pima_models.gp.model import Equation


def columns_used(equation: Equation) -> set[int]:
    leaves = (gene[gene[:, KIND] == INPUT, VALUE] for gene in equation.record.genes)
    return {equation.terminals[terminal].column for found in leaves for terminal in found}


def influence(
    equation: Equation, front: Sequence[Equation], matrix: np.ndarray, labels: np.ndarray
) -> pd.DataFrame:
    """A line for each column that `equation` or the front uses, the most telling first.

    `rise` is how far the RMS error grows when the column is shuffled among the rows, and `share`
    is the share of the front's equations that use it.
    """
    uses = Counter(column for other in front for column in columns_used(other))
    rises = dict.fromkeys(uses, 0.0)
    order = np.random.default_rng(0).permutation(len(matrix))
    error, shuffled = equation.measure(matrix, labels), matrix.copy()
    for column in columns_used(equation):
        shuffled[:, column] = matrix[order, column]
        rises[column] = equation.measure(shuffled, labels) - error
        shuffled[:, column] = matrix[:, column]
    lines = [(column, rise, uses[column] / max(len(front), 1)) for column, rise in rises.items()]
    found = pd.DataFrame(lines, columns=["column", "rise", "share"])
    return found.sort_values(["rise", "share"], ascending=False, ignore_index=True)

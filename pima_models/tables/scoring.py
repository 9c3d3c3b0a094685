"""A trained model's verdicts on a second file."""

from typing import TYPE_CHECKING

import pandas as pd

from pima_models.core.errors import InputError
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.cells import as_levels, as_numbers, level_key
from pima_models.tables.files import read_cells
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.inputs import check_finite, find_column, without_zeros
from pima_models.tables.table import Table

if TYPE_CHECKING:
    from pima_models.learning.estimator import ReadableClassifier


def score_file(
    estimator: "ReadableClassifier",
    table: Table,
    content: bytes,
    name: str,
    missing: str = "impute",
) -> pd.DataFrame:
    """Each row's verdict, its score and risk for the positive class, then its cells as written.

    `estimator` was trained on `table` under the policy `missing`. Every row is scored, also where
    training dropped incomplete ones. `attrs["warnings"]` lists what could not be read.
    """
    try:
        cells, reading = read_cells(content)
    except Question:
        cells, reading = read_cells(content, decimal=table.reading.decimal)
        reading.warnings.append(f"Took the decimal mark {reading.decimal!r} from {table.name}.")
    sources = _sources(cells, reading, table, name)
    rows = pd.DataFrame(
        {own: _like(table.frame[own], cells[source], reading) for own, source in sources.items()}
    )
    check_finite(rows)
    rows = without_zeros(rows, table.reading.zero_missing)
    if missing == "zeros":
        rows = rows.fillna(dict.fromkeys(rows.select_dtypes("number"), 0.0))

    matrix = estimator.encode(rows)
    probabilities = estimator.model_.probabilities(matrix)
    added = {
        "Verdict": pd.array(table.classes, dtype="str").take(probabilities.argmax(axis=1)),
        f"Score for {table.classes[1]}": probabilities[:, 1],
        f"Risk of {table.classes[1]}": estimator.risk_of_encoded(matrix),
    }
    scored = cells.reset_index(drop=True)
    for place, (heading, values) in enumerate(added.items()):
        while heading in scored:
            heading += " (new)"
        scored.insert(place, heading, values)
    scored.attrs["warnings"] = reading.warnings
    return scored


def _sources(cells: pd.DataFrame, reading: Reading, table: Table, name: str) -> dict[str, str]:
    """The file's column for each of the table's inputs."""
    columns, inputs = list(cells), list(table.frame)
    if not reading.has_header:
        without_target = [column for column in table.reading.columns if column != table.target]
        for order in (table.reading.columns, without_target, inputs):
            if len(order) == len(columns):
                reading.warnings.append("There is no header, so columns were matched by position.")
                return {own: columns[order.index(own)] for own in inputs}
        raise InputError(f"{quoted(name)} has no header, and not the columns of {table.name}.")
    sources = {own: own for own in inputs if own in columns}
    for own in inputs:
        free = [column for column in columns if column not in sources.values()]
        former = table.reading.former_names.get(own, own)
        if own not in sources and (found := find_column(own, free) or find_column(former, free)):
            sources[own] = found
    if absent := [own for own in inputs if own not in sources]:
        raise InputError(f"{quoted(name)} lacks columns that the model needs: {listed(absent)}.")
    return {own: sources[own] for own in inputs}


def _like(trained: pd.Series, cells: pd.Series, reading: Reading) -> pd.Series:
    """A column read as its namesake in the training table was."""
    if trained.dtype.kind == "f":
        numbers = as_numbers(cells, reading, expected=True)
        if numbers is None:
            example = listed(cells.unique()[:3])
            raise InputError(f"{quoted(cells.name)} should hold numbers, but has {example}.")
        return numbers
    known = {level_key(level): level for level in trained.dropna().unique()}
    levels = as_levels(cells, reading)
    matched = levels.map({text: known.get(level_key(text)) for text in levels.dropna().unique()})
    if len(unseen := levels[levels.notna() & matched.isna()]):
        reading.warnings.append(
            f"In {quoted(cells.name)}, {counted(len(unseen), 'cell')} counted as missing, since "
            f"the training table has no {listed(unseen.unique(), 3)}."
        )
    return matched.astype("str")

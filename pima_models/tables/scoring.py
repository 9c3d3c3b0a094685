"""A second file, read as the training table was: to score its rows, or to test on them."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.pima import stated_unit
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.cells import column_mark, common_unit, is_gap, is_number, plain_numbers
from pima_models.tables.files import read_cells
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.inputs import CODES, check_finite, find_column
from pima_models.tables.recipe import Input, Recipe
from pima_models.tables.table import Table, carried
from pima_models.tables.values import LIMIT, bare, cell_value, level_key, number, unit_key
lazy from pima_models.learning.estimator import ReadableClassifier


def score_file(
    estimator: ReadableClassifier,
    recipe: Recipe,
    content: bytes,
    name: str,
    missing: str = "impute",
    *,
    titled: bool = False,
    **format_choices: Any,
) -> pd.DataFrame:
    """Every row's `verdict` and `risk`, then its cells as written, indexed by the row's number.

    If `titled`, as on a page, the columns are Verdict, Score for and Risk of the positive class.
    `attrs` holds the reader's "guesses" and "warnings".

    Each input's column is found by `find_column`, and a cell becomes a value by `values.cell_value`
    with the file's decimal mark, or else the recipe's. Under the policy `missing` "zeros", a
    missing number is then 0. Under the others it is left to the estimator, so no row is dropped.
    """
    cells, reading = read_second_cells(content, recipe.decimal, **format_choices)
    rows = _inputs(cells, reading, recipe, name)
    if missing == "zeros":
        rows = rows.fillna(dict.fromkeys(rows.select_dtypes("number"), 0.0))

    matrix = estimator.encode(rows)
    scores, risks = estimator.model_.probabilities(matrix), estimator.risk_of_encoded(matrix)
    verdicts = pd.array(recipe.classes, dtype="str").take(scores.argmax(axis=1))
    added = {"verdict": verdicts, "risk": risks}
    if titled:
        case = recipe.classes[1]
        added = {"Verdict": verdicts, f"Score for {case}": scores[:, 1], f"Risk of {case}": risks}
    for place, (wanted, values) in enumerate(added.items()):
        heading = wanted
        while heading in cells:
            heading += " (new)"
        if heading != wanted:
            reading.warn(f"The file has {wanted!r} already, so {heading!r} was added.")
        cells.insert(place, heading, values)
    cells.index.name = "Row"
    cells.attrs = {"guesses": reading.guesses, "warnings": reading.warnings}
    return cells


def read_test_table(table: Table, content: bytes, name: str, **format_choices: Any) -> Table:
    """A second file with known outcomes, with the inputs and classes of `table`."""
    recipe, trained = Recipe.of(table), table.reading
    cells, reading = read_second_cells(content, recipe.decimal, **format_choices)
    labels = _labels(cells, reading, table, name)
    reading.count_unlabelled(int(labels.isna().sum()))
    if reading.unlabelled == len(labels):
        raise InputError(f"No row of {quoted(name)} has a value for {quoted(table.target)}.")
    cells = cells[labels.notna()]
    frame = _inputs(cells, reading, recipe, name).astype(table.frame.dtypes.to_dict())
    ids = _ids(cells, reading, table)
    reading.positive, reading.zero_missing = trained.positive, trained.zero_missing
    return replace(
        table,
        name=name,
        title=name,
        frame=frame.set_axis(frame.index - 1),
        labels=labels.dropna().to_numpy(int),
        origin="own",
        about="",
        choices={key: value for key, value in format_choices.items() if value is not None},
        reading=reading,
        ids=carried(ids, reading),
    )


def read_second_cells(
    content: bytes, usual_decimal: str = ".", **format_choices: Any
) -> tuple[pd.DataFrame, Reading]:
    """Every row's cells, also of those that look like a footer."""
    choices: dict[str, Any] = {"all_rows": True, **format_choices}
    try:
        return read_cells(content, **choices)
    except Question:
        choices["decimal"] = usual_decimal
        cells, reading = read_cells(content, **choices)
        reading.warn(f"Took the decimal mark {usual_decimal!r} from the training table.")
        return cells, reading


def _labels(cells: pd.DataFrame, reading: Reading, table: Table, name: str) -> pd.Series:
    """1, 0, or NaN where the outcome is missing or left out."""
    trained = table.reading
    by_place = reading.header == 0 and len(trained.columns) == cells.shape[1]
    if by_place:
        column = cells.columns[trained.columns.index(table.target)]
    elif not (column := find_column(table.target, list(cells))):
        raise InputError(f"{quoted(name)} has no column {quoted(table.target)} to test against.")
    known = dict.fromkeys(trained.left_out.get(table.target, ()), np.nan)
    for label, values in enumerate((trained.negative, trained.positive)):
        known |= dict.fromkeys((*values, table.classes[label]), label)
    like, found = {"kind": "category", "levels": list(known)}, {}
    for text in cells[column].unique():
        plain = f"{number(text, reading.decimal):.15g}" if is_number(text.strip()) else text
        found[text] = cell_value(text, like) or cell_value(plain, like)
    if unseen := [text for text in found if not (found[text] or is_gap(bare(text)))]:
        raise InputError(
            f"In {quoted(name)}, {quoted(column)} has {listed(unseen, 3)}, where the training "
            f"table has {listed((*trained.negative, *trained.positive))}."
        )
    return cells[column].map(found).map(known).astype(float)


def _ids(cells: pd.DataFrame, reading: Reading, table: Table) -> pd.DataFrame:
    """The training table's id columns, where the file has them too."""
    found = {own: find_column(own, list(cells)) for own in table.ids}
    ids = pd.DataFrame({own: cells[c].str.strip() for own, c in found.items() if c}, cells.index)
    ids = ids.mask(ids == "")
    reading.group = table.reading.group if table.reading.group in ids else None
    for own in list(ids)[-1:]:
        if seen := int(ids[own].dropna().isin(table.ids[own].astype("str").str.strip()).sum()):
            reading.warn(
                f"{counted(seen, 'row')} to test share their {quoted(own)} with the training "
                "table. If they are the same patients, the score is too good."
            )
    return ids


def _inputs(cells: pd.DataFrame, reading: Reading, recipe: Recipe, name: str) -> pd.DataFrame:
    sources = _sources(list(cells), reading, recipe, name)
    rows = pd.DataFrame(
        {own.name: _values(own, cells[sources[own.source]], reading) for own in recipe.inputs}
    )
    check_finite(rows)
    for own in recipe.inputs:
        _warn_of_values(own, rows[own.name], reading)
    if len(empty := rows.index[rows.isna().all(axis=1)]):
        reading.warn(
            f"No input is known in {counted(len(empty), 'row')}, such as row {empty[0]:,}. "
            "Such a verdict says nothing of the patient."
        )
    return rows


def _sources(columns: list[str], reading: Reading, recipe: Recipe, name: str) -> dict[str, str]:
    """The file's column for each of the training file's that is needed."""
    places = {own.source: own.place or 0 for own in recipe.inputs}
    if reading.header == 0:
        every = range(recipe.width)
        for order in (every, [at for at in every if at != recipe.target_place], places.values()):
            if len(order) == len(columns):
                reading.warn("There is no header, so columns were matched by position.")
                return {source: columns[list(order).index(at)] for source, at in places.items()}
        raise InputError(f"{quoted(name)} has no header, and not the columns of {recipe.table}.")
    sources = {source: source for source in places if source in columns}
    for own in recipe.inputs:
        free = [column for column in columns if column not in sources.values()]
        found = find_column(own.source, free) or find_column(own.name, free)
        if found and own.source not in sources:
            sources[own.source] = found
    if absent := [source for source in places if source not in sources]:
        raise InputError(f"{quoted(name)} lacks columns that the model needs: {listed(absent)}.")
    return sources


def _values(own: Input, cells: pd.Series, reading: Reading) -> pd.Series:
    column, (codes, found) = str(cells.name), pd.factorize(cells)
    unit = common_unit(found) or reading.units.get(column) or stated_unit(column)
    if unit and own.unit and unit_key(unit) != unit_key(own.unit):
        raise InputError(
            f"{quoted(column)} is in {quoted(unit)}, but the model learnt {quoted(own.name)} in "
            f"{quoted(own.unit)}. Convert the column, and its heading."
        )
    fields = own.model_dump() | {"unit": own.unit or unit}
    mark = column_mark(found, reading.decimal)
    texts, values = found.to_series(range(len(found))), pd.Series(plain_numbers(found, mark))
    values = values.astype(object)
    is_plain = own.kind == "number" and own.part is None
    slow = values.isna() | values.isin([number(code) for code in own.missing]) | (not is_plain)
    values[slow] = texts[slow].map(lambda text: cell_value(text, fields, mark))
    if is_plain and (limits := [t for t in texts[slow & values.notna()] if re.search(LIMIT, t)]):
        reading.note(f"In {quoted(column)}, read {listed(limits, 3)} as the limit.")
    meant = {level_key(answer) for answer in own.missing}
    unread = [t for t in texts[values.isna()] if not is_gap(bare(t)) and level_key(t) not in meant]
    if unread and own.kind == "number" and values.isna().all():
        raise InputError(f"{quoted(column)} should hold numbers, but has {listed(unread, 3)}.")
    # Where 2 is an answer, 1 need not mean yes.
    if any(map(is_number, unread)) and "1" in found and not any(map(is_number, own.levels or "0")):
        raise InputError(
            f"{quoted(column)} holds codes, but the model learnt {listed(own.levels)}."
        )
    if unread and own.part != 1:
        reading.warn(
            f"In {quoted(column)}, {counted(cells.isin(unread).sum(), 'cell')} counted as missing, "
            f"since the training table has no {listed(unread, 3)}."
        )
    return values.astype(float if own.kind == "number" else "str").take(codes).set_axis(cells.index)


def _warn_of_values(own: Input, values: pd.Series, reading: Reading) -> None:
    if values.isna().all():
        reading.warn(f"{quoted(own.name)} is empty, so it counts as missing throughout.")
    elif own.low is not None and own.high is not None:
        outside = values[(values < own.low) | (values > own.high)]
        margin = (own.high - own.low) / 2
        is_far = (outside < own.low - margin) | (outside > own.high + margin)
        is_code = outside.isin(CODES) | ((outside < 0) & (own.low >= 0))
        # Another unit can put most values only a little outside.
        odd = outside if 2 * len(outside) > values.count() > 2 else outside[is_far | is_code]
        if len(odd):
            reading.warn(
                f"{quoted(own.name)} has {counted(len(odd), 'value')} far outside the training "
                f"range of {own.low:g} to {own.high:g}: row {odd.index[0]:,} has {odd.iloc[0]:g}. "
                "Check the unit, and empty any cell that is a code for missing."
            )

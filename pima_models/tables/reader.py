"""From a file's bytes to a table: the one reader behind uploads, commands and the library."""

import copy
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow

from pima_models.core.errors import InputError
from pima_models.core.pima import CLASSES, is_pima_outcome
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.about import ORIGINAL
from pima_models.tables.cells import is_number
from pima_models.tables.contents import Contents, by_column, read_contents, texts
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.inputs import (
    check_finite,
    guess_inputs,
    guess_zero_missing,
    match_columns,
    without_codes,
)
from pima_models.tables.leaks import guess_ids
from pima_models.tables.limits import FEWEST_IN_CLASS, FEWEST_ROWS, MOST_INPUTS
from pima_models.tables.original import is_original
from pima_models.tables.table import Table, carried
from pima_models.tables.target import guess_positive, guess_target, match_positive, target_values

ROLES = ("target", "positive", "inputs", "zero_missing", "group")
Given = dict[str, list[str]]
_NO_ANSWER = re.compile(r"(?i)(7+|9+|-9+)$|refused|unknown|don.?t know")


def read_table(content: bytes | pd.DataFrame, name: str, **choices: Any) -> Table:
    """The choices are those of `read_cells`, `read_contents` and `make_table`."""
    given = {key: value for key, value in choices.items() if value is not None}
    roles = {key: given.pop(key) for key in ROLES if key in given}
    return make_table(read_contents(content, name, **given), **roles)


def make_table(
    contents: Contents,
    *,
    target: str | None = None,
    positive: Any = None,
    inputs: Iterable[str] | None = None,
    zero_missing: Iterable[str] | None = None,
    group: str | None = None,
) -> Table:
    """Give a file's columns their roles. What is not given is guessed, or asked as a `Question`.

    `positive` is a value of the target, or several. `zero_missing` names the inputs in which zero
    stands for a missing value. Rows that share a value of `group` are never split; "" means none.
    """
    lists = {"positive": positive, "inputs": inputs, "zero_missing": zero_missing}
    given = {key: texts(value) for key, value in lists.items() if value is not None}
    reading, rows = copy.deepcopy(contents.reading), contents.frame
    pyarrow.default_memory_pool().release_unused()  # the file's cells as text, twice its table
    if rows.shape[1] < 2:
        raise InputError("The file has one column only. If that is wrong, choose its separator.")
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"Too few rows: the file has {len(rows)}, and {FEWEST_ROWS} are needed.")

    outcome = find_target(contents, target, reading)
    labels = _labels(rows[outcome], given.get("positive"), reading)
    rows = rows.drop(columns=outcome)
    rows = rows.loc[labels.index] if reading.unlabelled else rows
    ids = _ids(rows, contents, group, reading)
    frame = _inputs(rows, labels.to_numpy(), contents, given, reading)
    original = is_original(frame, labels.to_numpy())
    classes = CLASSES if original else _class_names(outcome, contents.frame, reading)
    _check_classes(labels.to_numpy(), classes)
    _forget_unused([outcome, *frame], reading)

    choices = {**contents.choices, "target": target, "group": group, **given}
    return Table(
        name=contents.name,
        title=f"{contents.name} (the original Pima table)" if original else contents.name,
        frame=frame.set_axis(frame.index - 1),
        labels=labels.to_numpy(copy=True),
        target=outcome,
        classes=classes,
        origin="original" if original else "own",
        about=ORIGINAL if original else "",
        choices={key: value for key, value in choices.items() if value is not None},
        reading=reading,
        ids=ids,
    )


def find_target(contents: Contents, wanted: str | None, reading: Reading) -> str:
    declared = [name for name in contents.frame if reading.roles.get(name) == "c"]
    if wanted is not None or len(declared) == 1:
        return match_columns(declared if wanted is None else [str(wanted)], list(contents.frame))[0]
    target, reason = guess_target(contents.frame, contents.unfit)
    reading.note(f"The target is {quoted(target)}, {reason}.")
    return target


def _labels(outcome: pd.Series, wanted: list[str] | None, reading: Reading) -> pd.Series:
    """1 or 0, for the rows that have a target."""
    target, (codes, values) = str(outcome.name), target_values(outcome)
    wanted = [guess_positive(target, values, reading)] if wanted is None else wanted
    reading.positive = tuple(match_positive(target, values, wanted))
    reading.negative = tuple(value for value in values if value not in reading.positive)
    if len(reading.negative) > 1 and (unsure := [*filter(_NO_ANSWER.match, reading.negative)]):
        reading.warn(f"In {quoted(target)}, counted {listed(unsure)} as negative. See --leave-out.")
    reading.count_unlabelled(int((codes < 0).sum()))
    return pd.Series(np.isin(values, reading.positive)[codes], outcome.index, int)[codes >= 0]


def _ids(rows: pd.DataFrame, file: Contents, group: str | None, reading: Reading) -> pd.DataFrame:
    """The column that names the rows, and the one that groups them."""
    named, reading.group = guess_ids(rows, file.unfit)
    if group is not None:
        reading.group = match_columns([str(group)], list(rows))[0] if group != "" else None
    if column := reading.group:
        held = f"{quoted(column)} has {rows[column].nunique():,} values in {len(rows):,} rows"
        reading.note(f"{held}. Rows that share one stay together in every split.", group is None)
    ids = pd.DataFrame({n: file.written.get(n, rows[n]) for n in (named, column) if n}, rows.index)
    return carried(ids.mask(rows[list(ids)].isna()), reading)


def _inputs(
    others: pd.DataFrame, labels: np.ndarray, file: Contents, given: Given, reading: Reading
) -> pd.DataFrame:
    if "inputs" in given:  # A pair's name stands for both its numbers.
        sources = {part: source for part, (source, _) in reading.sources.items() if part in others}
        names = match_columns(given["inputs"], [*others, *sources.values()])
        frame = others[[name for name in others if name in names or sources.get(name) in names]]
    else:
        grouping = {reading.group: "it groups the rows"} if reading.group else {}
        frame = guess_inputs(others, labels, grouping | file.unfit, reading)
    if frame.columns.empty:
        raise InputError("There is no input: at least one column besides the target is needed.")
    if (count := frame.shape[1]) > MOST_INPUTS:
        question = f"Which of the {count:,} columns are inputs? The limit is {MOST_INPUTS}."
        raise Question(question, "inputs", list(frame))
    check_finite(frame)
    kinds = by_column(file.choices.get("kinds", ()), reading.columns)
    frame = without_codes(frame, {column for column, _ in kinds}, reading)
    if "zero_missing" in given:
        names = match_columns(given["zero_missing"], list(others))
        reading.zero_missing = tuple(name for name in names if name in frame)
    else:
        reading.zero_missing = tuple(guess_zero_missing(frame, reading))
    for name in reading.zero_missing:
        frame[name] = frame[name].mask(frame[name] == 0)
    return frame


def _forget_unused(used: list[str], reading: Reading) -> None:
    """A note that starts "In COLUMN" matters only if that column is used."""
    starts = tuple(f"In {quoted(reading.sources.get(name, [name])[0])}," for name in used)
    for notes in (reading.guesses, reading.warnings):
        notes[:] = [note for note in notes if note.startswith(starts) or not note.startswith("In ")]


def _class_names(target: str, frame: pd.DataFrame, reading: Reading) -> tuple[str, str]:
    sides = reading.negative, reading.positive
    if is_pima_outcome(target, [*sides[0], *sides[1]], frame.drop(columns=target)):
        return CLASSES
    # A bare 1 means nothing in a rule or a legend.
    is_bare = all(map(is_number, sides[0] + sides[1])) or reading.kinds.get(target) == "tick"
    first, second = (
        f"{target} = " * is_bare
        + (" or ".join(side) if len(side) <= 4 else f"{side[0]} or {len(side) - 1} others")
        for side in sides
    )
    return first, second


def _check_classes(labels: np.ndarray, classes: tuple[str, str]) -> None:
    if len(labels) < FEWEST_ROWS:
        raise InputError(f"Too few rows have a target: {len(labels)}; {FEWEST_ROWS} are needed.")
    for name, count in zip(classes, np.bincount(labels), strict=True):
        if count < FEWEST_IN_CLASS:
            raise InputError(
                f"Too few rows in the class {quoted(name)}: it has {count}, and "
                f"{FEWEST_IN_CLASS} are needed, to learn from one and test on another."
            )

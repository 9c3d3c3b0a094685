"""Separated text to a frame of text cells, indexed by the row's number."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from pima_models.core.errors import InputError
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.cells import is_gap, is_number
from pima_models.tables.guesses import Reading
from pima_models.tables.layout import COMMENT, SEPARATORS, find_names, find_separator, split_rows
from pima_models.tables.limits import FEWEST_ROWS, MOST_ROWS, check_shape
from pima_models.tables.values import level_key, number

_ONE_CELL = r'"((?:[^"\n]|"")*)"'
_FOOTER_ROWS, _SAMPLE_ROWS = 12, 300  # at most


def read_delimited(text: str, reading: Reading) -> pd.DataFrame:
    if declared := re.match(r'"?sep=([\t;|, ])"?.*', text):
        text, reading.separator = text[declared.end() :], reading.separator or declared[1]
    # A spreadsheet that expected another separator saves each whole line as one cell.
    if re.match(rf"({_ONE_CELL}\n){{5}}", text):
        text = re.sub(rf"(?m)^{_ONE_CELL}$", lambda line: line[1].replace('""', '"'), text)
    if not (separator := reading.separator):
        reading.separator = separator = find_separator(text)
        reading.note(f"Cells are separated by {SEPARATORS[separator]}s.")
    names, above = find_names(text, separator, reading)
    cells = read_rows("".join(text.split("\n", above)[above:]), separator, names, reading)
    return cells if reading.all_rows or cells.empty else _without_footer(cells, reading)


def read_rows(body: str, separator: str, names: list[str], reading: Reading) -> pd.DataFrame:
    """The rows below a header, without empty ones, comments and repeated headers."""
    if (lines := body.count("\n")) > 3 * MOST_ROWS:  # Fewer may be empty, or within cells.
        check_shape(rows=lines)
    if separator == " ":
        body = "\n".join(" ".join(line.split()) for line in body.split("\n"))
    elif '"' in body and f'{separator} "' in body:
        body = re.sub(rf'("[^"]*")|(?<={re.escape(separator)}) +(?=")', r"\1", body)
    cells, ragged = _parse(body.encode() + b"\n", separator, len(names))
    if '"' in body and lines > len(cells) + len(ragged):
        _check_quotes(cells, ragged, separator)
    if ragged:
        cells = pd.concat([cells, _mended(ragged, separator, names, lines, reading)]).sort_index()
    first = cells[0].str.strip()
    odd = cells[first.isin(["", names[0]]) | first.str.match("(#|%|//) ")].map(str.strip)
    is_empty, has_number = (odd == "").all(axis=1), odd.map(is_number).any(axis=1)
    is_comment = ~odd[0].isin(["", names[0]]) & ~has_number
    no_rows = odd.index[is_comment | ((odd == names).all(axis=1) & ~is_empty)]
    empty = odd.index[is_empty]
    if reading.all_rows:  # Empty rows between others keep a scored file in step with its source.
        empty = empty[empty > cells.index.difference(empty).max()]
    cells = cells.drop(no_rows.union(empty)) if len(odd) else cells
    check_shape(*cells.shape)
    row_numbers = cells.index + 1 - no_rows.searchsorted(cells.index)
    return cells.set_axis(row_numbers).set_axis(names, axis=1)


def _check_quotes(cells: pd.DataFrame, ragged: dict[int, str], separator: str) -> None:
    """A quote that is never closed swallows the rows below it, which no real cell resembles."""
    mark = re.escape(separator)
    two_rows = rf"(?:\n(?:[^\n{mark}]*{mark}){{{max(cells.shape[1] - 1, 1)}}}[^\n]*){{2}}"
    for texts in (pd.Series(ragged, dtype="str"), *(column for _, column in cells.items())):
        if len(found := texts[texts.str.contains(two_rows)]):
            raise InputError(f"A quote is opened and not closed, at {quoted(found.iloc[0])}.")


def _parse(body: bytes, separator: str, width: int) -> tuple[pd.DataFrame, dict[int, str]]:
    """The rows that have `width` cells, and the text of the others, each by its place."""
    ragged, columns = dict[int, str](), [str(at) for at in range(width)]

    def set_aside(row: csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    table = csv.read_csv(
        io.BytesIO(body),
        csv.ReadOptions(column_names=columns, use_threads=False, block_size=len(body)),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(columns, pa.large_string()), check_utf8=False
        ),
    )
    places = np.delete(np.arange(len(table) + len(ragged)), list(ragged))
    return table.to_pandas().set_axis(places).set_axis(range(width), axis=1), ragged


def _mended(
    lines: dict[int, str], mark: str, names: list[str], count: int, reading: Reading
) -> pd.DataFrame:
    """The rows that differ only by empty cells at the end. Others cannot be lined up."""
    width, rows, lost = len(names), {}, []
    needed = max((at + 1 for at, name in enumerate(names) if name), default=width)
    for place, line in lines.items():
        row = ["# text"] if COMMENT.match(line) else next(iter(split_rows(line, mark).values()), [])
        if any(row[width:]) or (len(row) < needed and sum(map(bool, row)) > 1):
            lost.append(f"row {place + 1:,}, {quoted(line)}, has {len(row)} cells, not {needed}")
            if reading.all_rows and len(row) > width:
                raise InputError(f"A row cannot be lined up: {lost[-1]}.")
            row = row if reading.all_rows else []
        rows[place] = (row + [""] * width)[:width]
    if len(lost) > max(2, count // 11) and not reading.all_rows:
        raise InputError(f"{len(lost):,} rows do not line up with the columns: {lost[0]}.")
    if lost:
        done = "Filled up" if reading.all_rows else "Left out"
        reading.warn(f"{done} {counted(len(lost), 'uneven row')}: {lost[0]}.")
    return pd.DataFrame(list(rows.values()), list(rows), dtype="str")


def _without_footer(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Drop the last rows that are totals or notes."""
    sample = cells[-_SAMPLE_ROWS:].to_numpy()
    above = sample[: max(FEWEST_ROWS - 1, len(sample) - _FOOTER_ROWS)]
    footer: list[str] = []
    for row in sample[len(above) :][::-1]:
        if not (_is_out_of_place(row, sample, above) or _is_statistic(row, above)):
            break
        footer.insert(0, _label(row))
    if footer:
        rows = counted(len(footer), "last row")
        reading.warn(f"Left out {rows} as totals or notes: {listed(footer, 3)}. See --all-rows.")
    return cells.iloc[: len(cells) - len(footer)]


def _label(row: np.ndarray) -> str:
    return next(cell.strip() for cell in row if cell.strip())


def _is_out_of_place(row: np.ndarray, sample: np.ndarray, above: np.ndarray) -> bool:
    """A patient's row has a usual value in some column of few values, such as the outcome."""
    value_counts = [len(set(column) - {""}) or len(sample) for column in above.T]
    few = [at for at, count in enumerate(value_counts) if count <= max(5, min(value_counts))]
    filled = [at for at in few if not is_gap(row[at].strip())]
    if any(_recurs(row[at], sample[:, at]) for at in filled):
        return False
    is_unticked = not filled and all(value_counts[at] == 1 for at in few)
    if is_unticked and any(map(is_number, row)):
        return False
    starts_with_word = not (is_number(_label(row)) or is_gap(_label(row)))
    return starts_with_word or any(is_number(row[at]) for at in filled)


def _recurs(cell: str, column: np.ndarray) -> bool:
    return [*map(level_key, column)].count(level_key(cell)) > 1


def _is_statistic(row: np.ndarray, above: np.ndarray) -> bool:
    """Whether a row called Max holds the maxima, rather than a patient."""
    label = _label(row).casefold()
    if not re.fullmatch(r"(max|min)(imum)?\W?", label):
        return label.rstrip(":") == "median"
    numbers, side = np.vectorize(number), 1 if label.startswith("max") else -1
    excess = side * (numbers(above) - numbers(row))
    return bool((excess < -1).any() and not (excess > 0).any())

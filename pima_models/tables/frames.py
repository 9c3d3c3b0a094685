"""Formats that type their own columns: SAS transport, SPSS, Stata, Parquet, and data frames."""

import io
import re
from typing import Any

import pandas as pd
import pyarrow as pa
lazy import pyarrow.parquet as pq
lazy import pyreadstat

from pima_models.core.errors import InputError
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.guesses import Reading
from pima_models.tables.limits import MOST_ROWS, check_shape, check_size

_STARTS = {
    "xport": rb"HEADER RECORD\*{7}LIB",
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    "parquet": rb"PAR1\x15",
}


def typed_format(content: bytes) -> str | None:
    return next((name for name, start in _STARTS.items() if re.match(start, content)), None)


def read_typed(content: bytes, encoding: str | None, reading: Reading) -> pd.DataFrame:
    damage = pyreadstat.ReadstatError, pyreadstat.PyreadstatError, pa.ArrowException, OSError
    try:
        if (kind := typed_format(content)) == "parquet":
            about = pq.read_metadata(io.BytesIO(content))
            check_shape(about.num_rows, about.num_columns)
            groups = map(about.row_group, range(about.num_row_groups))
            check_size(sum(group.total_byte_size for group in groups), "Unpacked, the file")
            # As dictionaries, so that a long text is not repeated before it has been measured.
            rows = pq.read_table(io.BytesIO(content), read_dictionary=about.schema.names)
            return frame_cells(rows.to_pandas(), reading, declares=False)
        read = getattr(pyreadstat, f"read_{kind}")
        about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)[1]
        check_shape(about.number_rows or 0, about.number_columns)
        frame = read(io.BytesIO(content), encoding=encoding, row_limit=MOST_ROWS + 1)[0]
    except InputError:
        raise
    except (*damage, ValueError, OverflowError, KeyError) as error:
        raise InputError(
            f"The file is damaged, or needs --encoding: {quoted(error, 80)}."
        ) from None
    for name, labels in about.variable_value_labels.items():
        frame[name] = _labelled(frame[name], labels, reading)
    return frame_cells(frame, reading)


def _labelled(cells: pd.Series, labels: dict[Any, str], reading: Reading) -> pd.Series:
    """Labels in place of codes. A measurement that has labels for only some values keeps all."""
    names = {c: labels.get(c, str(c).removesuffix(".0")) for c in sorted({*cells.dropna()} - {""})}
    some = [f"{str(code).removesuffix('.0')}: {labels[code]}" for code in names if code in labels]
    if 4 * len(some) >= 3 * len(names):
        return cells.map(names).astype(pd.CategoricalDtype([*dict.fromkeys(names.values())]))
    if some:
        reading.warn(
            f"In {quoted(cells.name)}, read {listed(some, 3)} as numbers. See --leave-out."
        )
    return cells


def frame_cells(frame: pd.DataFrame, reading: Reading, declares: bool = True) -> pd.DataFrame:
    """The cells as text, so that every format's values are read by the same rules."""
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    check_shape(*frame.shape)
    columns, size = [], 0
    for name, cells in frame.items():
        if declares and isinstance(cells.dtype, pd.CategoricalDtype):
            reading.levels[str(name)] = list(cells.cat.categories.astype(str))
        codes, found = pd.factorize(cells.map(str, "ignore") if cells.dtype == object else cells)
        if cells.dtype.kind == "f":  # numpy writes the fewest digits, also in single precision
            texts = pd.Series([*found.to_numpy().astype(str), ""]).str.removesuffix(".0")
        else:
            texts = pd.Series([*found.astype(str), ""])
            check_size(size := size + texts.str.len().take(codes).sum(), "Unpacked, the file")
        columns.append(texts.array.take(codes))
    reading.decimal = "."
    cells = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(1, len(frame) + 1))
    return cells.set_axis(list(map(str, frame.columns)), axis=1)

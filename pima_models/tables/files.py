"""A file's bytes to its cells as text, whatever the format. Nothing is written to disk."""

import gzip
import io
import re
import unicodedata
import zipfile
from itertools import chain, count

import chardet
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.arff import is_arff, read_arff
from pima_models.tables.cells import find_decimal
from pima_models.tables.delimited import read_delimited
from pima_models.tables.frames import frame_cells, read_typed, typed_format
from pima_models.tables.guesses import Reading
from pima_models.tables.layout import SEPARATORS
from pima_models.tables.limits import MOST_BYTES, check_size
from pima_models.tables.values import bare
from pima_models.tables.workbook import DAMAGE, is_workbook, read_workbook

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1257), 932, 949)), "gb18030",
)  # fmt: skip
# They say nothing of the code page, and would drown the few letters that do.
_ASCII_LINES = re.compile(rb"(?m)^[\t\r\n -~]*\n")


def read_cells(
    content: bytes | pd.DataFrame,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | str | None = None,
    all_rows: bool = False,
) -> tuple[pd.DataFrame, Reading]:
    """The cells under their column names, indexed by the row's number below the header."""
    separator = next((m for m, name in SEPARATORS.items() if name == separator), separator)
    _check_choice(decimal, "[.,]", "The decimal mark is '.' or ','")
    _check_choice(separator, r"[\t !#-~]", "The separator is one character, or tab")
    _check_choice(header, "[0-9]{1,4}", "The header is a line's number, or 0 for none")
    line = None if header is None else int(header)
    reading = Reading(separator=separator, header=line, all_rows=all_rows)
    if isinstance(content, pd.DataFrame):
        cells = frame_cells(content, reading)
    elif is_workbook(content := _unpacked(content, reading)):
        cells = read_workbook(content, sheet, reading)
    elif typed_format(content):
        cells = read_typed(content, encoding, reading)
    else:
        text = _decoded(content, encoding, reading)
        cells = read_arff(text, reading) if is_arff(text) else read_delimited(text, reading)
    if sheet is not None and not reading.sheets:
        raise InputError(f"There is no sheet {quoted(sheet)}: the file is not a workbook.")
    if cells.empty:
        raise InputError("The file has no rows below its header.")
    reading.decimal = decimal or reading.decimal or find_decimal(cells, reading)
    return _named(cells, reading), reading


def _check_choice(value: object, pattern: str, rule: str) -> None:
    if value is not None and not re.fullmatch(pattern, str(value)):
        raise InputError(f"{rule}, not {quoted(value)}.")


def _unpacked(content: bytes, reading: Reading) -> bytes:
    check_size(len(content))
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1)
        elif content.startswith(b"PK\x03\x04") and not is_workbook(content):
            archive = zipfile.ZipFile(io.BytesIO(content))
            parts = [p for p in archive.infolist() if not re.match("__MACOSX|.*/$", p.filename)]
            *others, largest = sorted(parts, key=lambda part: part.file_size)
            content = archive.open(largest).read(MOST_BYTES + 1)
            if names := listed(part.filename for part in others):
                reading.warn(f"Read {quoted(largest.filename)}, and not {names}.")
    except (*DAMAGE, ValueError):
        raise InputError("The file cannot be unpacked: it is damaged or has a password.") from None
    check_size(len(content), "Unpacked, the file")
    return content


def _decoded(content: bytes, given: str | None, reading: Reading) -> str:
    if not content.strip():
        raise InputError("The file is empty.")
    if not (found := given or _encoding(content)):
        raise InputError("The file is binary, not a table. Save it as CSV, ARFF or xlsx.")
    try:
        reading.encoding, text = found, content.decode(found, "replace")
    except LookupError, ValueError:
        raise InputError(f"There is no encoding {quoted(found)}. Try utf-8 or cp1252.") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if re.match(r"(?i)\s*(<\?xml|<!doctype|<html|\[?\s*{\s*\")", text[:2000]):
        raise InputError("The file is HTML, XML or JSON. Save the table as CSV, ARFF or xlsx.")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "")
        is_sure = (given or found.startswith("utf")) and "\ufffd" not in text
        if not is_sure and (odd := re.search(r"[^\x00-\x7f].{0,40}", text)):
            line = quoted(text[max(0, odd.start() - 60) : odd.end()].split("\n")[-1], 102)
            reading.warn(f"Read the text as {found}: {line}. If that looks wrong, see --encoding.")
    return text.replace("\x00", "").rstrip("\x1a")


def _encoding(content: bytes) -> str | None:
    return chardet.detect(
        _ASCII_LINES.sub(b"", content),
        max_bytes=MOST_BYTES,
        include_encodings=_ENCODINGS,
        compat_names=False,
    )["encoding"]


def _named(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Give each column a name of its own, and drop those with neither name nor values."""
    is_kept = [bool(name) or (own.str.strip() != "").any() for name, own in cells.items()]
    cells = cells.loc[:, is_kept]
    unique: dict[str, str] = {}
    for place, written in enumerate(cells, start=1):
        base = " ".join(bare(written).split()) or f"Column {place}"
        name = next(
            n for n in chain([base], (f"{base} ({n})" for n in count(2))) if n not in unique
        )
        if name != base:
            reading.note(f"A repeated column name became {quoted(name)}.")
        unique[name] = written
    for facts in (reading.levels, reading.roles, reading.kinds, reading.units):
        facts.update({name: facts[old] for name, old in unique.items() if old in facts})  # type: ignore[misc]
    return cells.set_axis(list(unique), axis=1)

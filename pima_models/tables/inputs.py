"""Which columns are inputs, and how they are made ready."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.pima import ZERO_IS_MISSING, pima_name, pima_names, plain_name, stated_unit
from pima_models.core.schema import LARGEST_VALUE
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.guesses import Reading
from pima_models.tables.leaks import UNSURE, without_copies

CODES = (-9999, -999, -99, -9, 77, 88, 99, 777, 888, 999, 7777, 9999, 99999)


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """The column of that name, whatever its case and spacing, or under another Pima name."""
    for spelling in (str, plain_name, pima_name, _unitless):
        if (wanted := spelling(name)) and (same := [c for c in columns if spelling(c) == wanted]):
            return same[0]
    return None


def _unitless(name: str) -> str:
    return plain_name(name.replace(stated_unit(name), "").rstrip("()[], "))


def match_columns(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The named columns, in the file's order."""
    found = {name: find_column(name, columns) for name in names}
    if absent := [name for name, column in found.items() if column is None]:
        raise InputError(f"There is no column {listed(absent)} among {listed(columns, 12)}.")
    return [column for column in columns if column in found.values()]


def guess_inputs(
    frame: pd.DataFrame, labels: np.ndarray, reasons: dict[str, str], reading: Reading
) -> pd.DataFrame:
    """Every column but the target's copies, and those that there are `reasons` to leave."""
    reasons = {name: reason for name, reason in reasons.items() if name in frame}
    if len(reasons) == frame.shape[1]:
        return frame.dropna(axis=1, how="all")
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        reading.note(f"Left {listed(names)} out of the inputs: {reason}.", warns=reason == UNSURE)
    return without_copies(frame.drop(columns=list(reasons)), labels, reading)


def guess_zero_missing(frame: pd.DataFrame, reading: Reading) -> list[str]:
    known = dict(zip(reading.columns, pima_names(reading.columns), strict=True))
    known |= {n: p for n, p in zip(frame, pima_names(list(frame)), strict=True) if p}
    names = [name for name in frame.select_dtypes("number") if known.get(name) in ZERO_IS_MISSING]
    if names:
        reading.note(f"These are Pima's columns, so zero is missing in {listed(names)}.")
    return names


def check_finite(frame: pd.DataFrame) -> None:
    for name, cells in frame.items():
        if cells.dtype.kind == "f" and (huge := np.abs(cells.to_numpy()) > LARGEST_VALUE).any():
            raise InputError(
                f"{quoted(name)} holds an infinite value, or one beyond ±{LARGEST_VALUE:g}, in "
                f"row {cells.index[huge][0]:,}. Correct it, or leave the cell empty."
            )


def without_codes(
    frame: pd.DataFrame, as_written: Collection[str], reading: Reading
) -> pd.DataFrame:
    """Surveys write a gap or a refusal as a number such as -99 or 9, far from the answers.

    One that might be a measurement stays, with a warning, as do those of the columns `as_written`.
    """
    for name, cells in frame.select_dtypes("number").items():
        codes, source = _likely_codes(cells), reading.sources.get(name, (name, None))[0]
        if source not in as_written and (sure := _beyond_doubt(codes, cells)):
            frame[name] = cells.mask(cells.isin(sure))
            reading.left_out.setdefault(source, []).extend(f"{code:g}" for code in sure)
            reading.warn(f"{_holds(name, sure)}, read as missing. If it is a value, see --kind.")
            codes = _likely_codes(frame[name])
        if codes:
            advice = "If it is no answer, see --leave-out."
            reading.warn(f"{_holds(name, codes)}, read as a measurement. {advice}")
    return frame


def _likely_codes(cells: pd.Series) -> list[float]:
    if cells.min() not in CODES and cells.max() not in (*CODES, 7, 9):
        return []
    is_code = cells.isin([*CODES, 7, 8, 9] if cells.max() < 10 else CODES)
    low, high = cells[~is_code].min(), cells[~is_code].max()
    codes = sorted(c for c in cells[is_code].unique() if low >= 0 and not 0 < c <= high + 1)
    return codes if codes and (codes[0] < 0 or codes[-1] > 1.7 * high) else []


def _beyond_doubt(codes: list[float], cells: pd.Series) -> list[float]:
    """Those that no measurement would give. A count of 0, 1 or 2 may well reach 9."""
    if not codes or (answers := cells[~cells.isin(codes)]).nunique() < 2:
        return []
    return [code for code in codes if code < 0 or code > max(9, 3 * answers.max())]


def _holds(name: str, codes: list[float]) -> str:
    return f"{quoted(name)} holds {' and '.join(f'{code:g}' for code in codes)}"

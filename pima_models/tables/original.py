"""Knowing a user's copy of the original Pima table by its values, without holding any of them."""

import hashlib

import numpy as np
import pandas as pd

from pima_models.core.pima import ALIASES, ZERO_IS_MISSING, pima_name
from pima_models.tables.guesses import Reading

_ROWS = 768
# Each column's sum tells which it is, under any name and in any place.
_NAMES_BY_SUM = {
    2_953_000: "Pregnancies",
    92_847_000: "Glucose",
    53_073_000: "BloodPressure",
    15_772_000: "SkinThickness",
    61_286_000: "Insulin",
    24_570_300: "BMI",
    362_401: "DiabetesPedigreeFunction",
    25_529_000: "Age",
}
_FINGERPRINT = "0abe0d5f5446c85f35a92e5b34f5b8ab900e302b42af3dfbd71cd35553702284"


def name_original(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """If the columns are the original's, give Pima's names to those that lack one."""
    names = {old: new for new, old in _pima_columns(frame).items() if pima_name(old) != new}
    renamed = frame.rename(columns=names)
    if not names or not renamed.columns.is_unique:
        return frame
    reading.sources |= {new: (old, None) for old, new in names.items()}
    reading.note("The columns hold the original Pima values, so they take its names.")
    return renamed


def is_original(frame: pd.DataFrame, labels: np.ndarray) -> bool:
    """Whether these are its inputs and outcomes, in any order, with its zeros missing."""
    columns = _pima_columns(frame)
    if not columns or len(columns) != frame.shape[1]:
        return False
    rows = frame[list(columns.values())].set_axis(list(columns), axis=1)
    gaps = rows.columns[rows.isna().any()]
    return set(gaps) == set(ZERO_IS_MISSING) and fingerprint(rows, labels) == _FINGERPRINT


def fingerprint(frame: pd.DataFrame, labels: np.ndarray) -> str:
    rows = np.column_stack([_thousandths(frame), labels]).astype("<i8")
    return hashlib.sha256(rows[np.lexsort(rows.T)].tobytes()).hexdigest()


def _pima_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The frame's name for each of Pima's columns; empty unless all of them are there."""
    if len(frame) != _ROWS:
        return {}
    numbers = frame.select_dtypes("number")
    sums = _thousandths(numbers).sum(axis=0)
    found = {_NAMES_BY_SUM.get(total): name for total, name in zip(sums, numbers, strict=True)}
    return {name: found[name] for name in ALIASES} if set(found) >= set(ALIASES) else {}


def _thousandths(frame: pd.DataFrame) -> np.ndarray:
    return np.round(frame.fillna(0).to_numpy().clip(-1e9, 1e9) * 1000)

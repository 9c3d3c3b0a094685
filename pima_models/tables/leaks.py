"""Columns that would mislead a model: identifiers, remarks, and copies of the target."""

import re

import numpy as np
import pandas as pd

from pima_models.core.pima import name_words, plain_name
from pima_models.rendering.wording import listed, quoted
from pima_models.tables.guesses import Reading

_SAMPLE_ROWS = 2000
_KEY_WORDS = {"id", "identifier", "uuid", "mrn", "seqn", "date", "timestamp"}
# A name that is made of these alone, such as "Sr. No." or "patient_nbr".
_KEY_NAME = re.compile(
    r"(patient|subject|participant|person|record|case|sample|row|obs|index|serial|code|unnamed"
    r"|names?|number|num|nbr|no|nr|id|sr|sl|pid|p(?=id)|s(?=no)|#|:|\d)+"
)
_UNNAMED = re.compile(r"Column 1|X|V1|\.\.\.1|level_0")  # as R and pandas read row names back
_REMARKS = re.compile(r"(note|remark|comment)s?")
_DATE = (
    r"\d{4}[./-]\d\d?[./-]\d\d?\b.*|\d\d?[./-]\d\d?[./-]\d{4}.*|\d\d?/\d\d?/\d\d"
    r"|(\d\d?[ -])?(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*[ -](\d\d?, )?\d{2,4}"
)


def reasons_to_leave(frame: pd.DataFrame) -> dict[str, str]:
    """The columns that measure nothing, each with what it holds instead."""
    reasons = {
        name: _reason(name, cells, name == frame.columns[0]) for name, cells in frame.items()
    }
    return {name: reason for name, reason in reasons.items() if reason}


def without_copies(frame: pd.DataFrame, labels: np.ndarray, reading: Reading) -> pd.DataFrame:
    """Drop the target's copies, and warn of other columns that tell the classes apart alone."""
    rows = np.concatenate([np.flatnonzero(labels == label)[:_SAMPLE_ROWS] for label in (0, 1)])
    telling = [name for name, cells in frame.items() if _separates(cells.iloc[rows], labels[rows])]
    copies = [name for name in telling if frame[name].nunique() <= 2 and frame.shape[1] > 1]
    if copies:
        reading.warnings.append(f"Left {listed(copies)} out of the inputs: the target again.")
    reading.warnings += [
        f"{quoted(name)} alone tells the classes apart. If the target was made from it, leave it "
        "out of the inputs."
        for name in telling
        if name not in copies
    ]
    return frame.drop(columns=copies)


def _separates(cells: pd.Series, labels: np.ndarray) -> bool:
    known = cells.notna().to_numpy()
    negative, positive = (cells[known & (labels == label)] for label in (0, 1))
    if negative.empty or positive.empty:
        return bool((known == labels).all() or (known != labels).all())
    # With very few rows in a class, chance would do as much.
    if min(len(negative), len(positive)) < 5:
        return False
    if 10 * cells.nunique() <= known.sum() or cells.nunique() == 2:
        return not negative.isin(positive.unique()).any()
    is_number = cells.dtype.kind == "f"
    return is_number and (negative.max() < positive.min() or positive.max() < negative.min())


def _reason(name: str, cells: pd.Series, is_first: bool) -> str | None:
    known = cells.dropna()
    if len(known) < max(2, len(cells) / 50):
        return "hardly any values"
    known = known.head(_SAMPLE_ROWS)
    if cells.dtype.kind == "f":
        is_key = (known % 1 == 0).all() and (
            _is_named_as_key(name, known, is_first) or _counts_rows(known, is_first)
        )
        return "identifiers" if is_key else None
    if _REMARKS.fullmatch(plain_name(name)):
        return "remarks"
    if known.head(50).str.fullmatch(_DATE).all():
        return "dates"
    if known.nunique() > 0.9 * len(known) > 5:
        return "nearly every row differs"
    return "identifiers" if _is_named_as_key(name, known, is_first) else None


def _is_named_as_key(name: str, known: pd.Series, is_first: bool) -> bool:
    """The vaguer the name, the more of its values must differ."""
    words, count = name_words(name) or [""], known.nunique()
    says_key = bool({words[0], words[-1]} & _KEY_WORDS)
    is_key_name = bool(_KEY_NAME.fullmatch(plain_name(name)))
    if says_key and is_key_name:
        return count > 2
    if says_key or is_key_name:
        return count > max(5, 0.2 * len(known))
    return is_first and bool(_UNNAMED.fullmatch(name)) and count > 0.9 * len(known) > 30


def _counts_rows(known: pd.Series, is_first: bool) -> bool:
    """Whether whole numbers count from 0 or 1, or only ever rise down a long first column."""
    steps = np.diff(known)
    is_shuffled = len(known) > 15 and (np.diff(np.sort(known)) == 1).all()
    counts = is_shuffled or ((steps == 1).mean() > 0.8 and 3 * known.nunique() > len(known))
    rises = is_first and len(known) > 50 and (steps > 0).all()
    return bool(rises or (len(known) > 5 and known.min() in (0, 1) and counts))

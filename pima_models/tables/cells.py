"""Columns of text to numbers and categories. The work is done once for each distinct cell."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pima_models.core.errors import InputError
from pima_models.core.labels import leaning
from pima_models.core.pima import stated_unit
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.values import BLANK, LIMIT, answer_key, bare, number, unit_key

KINDS = ("number", "pair", "category", "code", "tick")
_GAPS = {
    *("", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "."),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#n/d", "#n/b"),
}
# Among words, these may be values.
_GAPS_IN_NUMBERS = _GAPS | {"-", "--", "–", "—", "..", "*", "none", "nil", "missing", "unknown"}
_NUMBER = re.compile(r"([<>≤≥]=? ?)?[-+−]?[$€£]?(\d[\d.,'’/]*|[.,]\d+)([eE][-+]?\d+)? ?[%€]?(?<!,)")
_WITH_UNIT = re.compile(r"[<>≤≥]?[-+]?[\d.,]*\d ?([^\d\s.,+-]\D{0,7}2?)")
_PAIR = re.compile(r"[1-9]\d{0,2}(\.\d)? ?/ ?\d{1,3}(\.\d)?( ?mm ?[Hh][Gg])?")
# Alleles such as Aa, and one or two letters that are neither an answer nor a Roman numeral.
_CASED = re.compile(r"(?!i|[mft]$|no|ja|si|ok)(([a-z])\W?\2.*|[a-z]\W?[a-z]?)")
_SAMPLE = 2000
Words = list[str]


def is_gap(cell: str) -> bool:
    return cell.casefold() in _GAPS_IN_NUMBERS


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def find_decimal(cells: pd.DataFrame, reading: Reading) -> str:
    """The file's decimal mark. 1,234 alone could be read either way."""
    sample = cells.iloc[:: max(1, cells.size // 20_000)].to_numpy().ravel()
    texts = pd.Index(pd.unique(sample), dtype="str").str.strip()
    # Where a point groups thousands, spreadsheets separate cells by semicolons or tabs.
    unclear = texts[
        texts.str.fullmatch(_grouped("[.,]" if reading.separator in (";", "\t") else ","))
    ]
    if not (mark := _proven_mark(texts)) and len(unclear):
        question = f"Is the decimal mark a point or a comma? {quoted(unclear[0])} fits both."
        raise Question(question, "decimal", ".,")
    if mark == ",":
        reading.note("The decimal mark is a comma.")
    return mark or "."


def column_mark(texts: pd.Index, usual: str) -> str:
    """A column's decimal mark: the file's `usual` one, unless its own numbers prove another."""
    if usual == "." and not texts.str.contains(r",|\..*\.").any():
        return usual  # only a comma or a second point could speak against it
    return _proven_mark(texts) or usual


def _proven_mark(texts: pd.Index) -> str | None:
    """The decimal mark of most of the numbers that can be read in only one way."""
    votes = {}
    for mark, other in ((".", ","), (",", ".")):
        decimal = texts.str.fullmatch(rf"[-+]?(\d*|{_grouped(f'[{other}]')})[{mark}]\d+([eE].*)?")
        proven = decimal & ~texts.str.fullmatch(_grouped(f"[{mark}]"))
        millions = texts.str.fullmatch(rf"{_grouped(f'[{other}]')}[{other}]\d{{3}}")
        votes[mark] = (proven | millions).sum()
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def _grouped(thousands: str) -> str:
    return rf"[-+]?[1-9]\d{{0,2}}({thousands}\d\d)*({thousands}\d{{3}})+"


def typed(cells: pd.Series, reading: Reading) -> list[pd.Series]:
    """A column's values, by its kind in `reading` or else a guess. A pair gives two columns."""
    kind = reading.kinds.get(name := str(cells.name), "code" if name in reading.levels else None)
    if kind in (None, "number") and (numbers := as_numbers(cells, reading, bool(kind))) is not None:
        reading.kinds[name] = "number"
        return [numbers]
    if kind == "number":
        raise InputError(f"{quoted(name)} should hold numbers, but has none.")
    some = [text for text in map(bare, cells[:_SAMPLE].unique()) if not is_gap(text)]
    pairs = [text for text in some if _PAIR.fullmatch(text)]
    is_varied = len(pairs) > 10 or any(text[:3].isdigit() for text in pairs)
    if kind == "pair" or (not kind and is_varied and 3 * len(pairs) > 2 * len(some)):
        return _as_pair(cells, "mm Hg" if "hg" in "".join(some).lower() else "", reading)
    return [_as_levels(cells, kind, reading)]


def _as_pair(cells: pd.Series, unit: str, reading: Reading) -> list[pd.Series]:
    (codes, found), name = pd.factorize(cells), str(cells.name)
    halves = [text.split("/") if text.count("/") == 1 else ["", ""] for text in found]
    values = np.array([[number(half, reading.decimal, unit) for half in two] for two in halves])
    _warn_of_strays(cells, found[np.isnan(values).any(axis=1)], reading)
    is_pressure = ((values[:, 0] > values[:, 1]) & (values[:, 1] > 30)).mean() > 0.5
    parts = ("systolic", "diastolic") if is_pressure else ("first", "second")
    names = [f"{name} {part}" for part in parts]
    reading.kinds[name], reading.units[name] = "pair", unit
    reading.sources |= {own: (name, at) for at, own in enumerate(names)}
    reading.note(f"In {quoted(name)}, each cell gives two numbers.")
    return [pd.Series(values[codes, at], cells.index, name=own) for at, own in enumerate(names)]


def as_numbers(cells: pd.Series, reading: Reading, expected: bool = False) -> pd.Series | None:
    """`None` for a column of words; where numbers are `expected`, only for one without any."""
    (codes, found), name = pd.factorize(cells), str(cells.name)
    values, words, limits = plain_numbers(found, reading.decimal), [], []
    if not all(is_gap(text.strip()) for text in found[np.isnan(values)]):
        unit = common_unit(found) or reading.units.get(name) or stated_unit(name)
        mark = column_mark(found, reading.decimal)
        if not expected and np.isnan([number(text, mark, unit) for text in found[:_SAMPLE]]).all():
            return None
        values = np.array([number(text, mark, unit) for text in found.tolist()])
        words = [text for text in found[np.isnan(values)] if not is_gap(text.strip())]
        limits = [text for text in found[~np.isnan(values)] if re.search(LIMIT, text.strip())]
        reading.units[name] = unit
    count = int((~np.isnan(values)).sum()) - len(limits)  # of different plain numbers
    if (words and not count + len(limits)) or (
        not expected and _are_words(cells, found, count, words, limits)
    ):
        return None
    if limits:
        how_many = counted(cells.isin(limits).sum(), "cell")
        reading.warn(
            f"In {quoted(name)}, read {how_many} with a limit as that limit: {listed(limits, 3)}."
        )
    _warn_of_strays(cells, words, reading)
    return pd.Series(values[codes], cells.index, name=name)


def plain_numbers(texts: pd.Index, decimal: str) -> np.ndarray:
    """The quick way: NaN for any cell that is more than digits and a decimal mark."""
    cells = pc.ascii_trim_whitespace(pa.array(texts))
    plain = pc.match_substring_regex(cells, rf"^-?\d+([{decimal}]\d*)?([eE][-+]?\d+)?$")
    cells = pc.replace_substring(pc.if_else(plain, cells, None), ",", ".")
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def common_unit(texts: pd.Index) -> str:
    """The one unit that follows most of a column's numbers."""
    found = [_WITH_UNIT.fullmatch(text.strip()) for text in texts[:_SAMPLE]]
    units = [each[1] for each in found if each]
    return units[0] if 2 * len(units) > len(found) and len({*map(unit_key, units)}) == 1 else ""


def _are_words(cells: pd.Series, found: pd.Index, count: int, words: Words, limits: Words) -> bool:
    """Grades such as 1, 2 and "3+", ticks and diagnosis codes are not measurements."""
    may_be_codes = len(found) <= 30 or re.search("(?i)icd|code|diag|dx", str(cells.name))
    texts = found.tolist() if may_be_codes else []
    dotted = [text.rstrip("0") for text in texts if re.fullmatch(r"\d{3}\.\d\d?", text)]
    if len(set(dotted)) < len(dotted) or set(texts) - {"?"} in ({"", "1"}, {"", "1.0"}):
        return True
    if count > max(10, 2 * len(words)):
        return sum(bool(re.fullmatch(r"[A-Z]\d\d+(\.\d+)?", word)) for word in words) > 1
    if not count or (words and (count == 1 or (count == 2 and any(map(leaning, words))))):
        return bool(words or limits) or not ({*map(str.lower, found.str.strip())} <= _GAPS)
    grades = limits if words or "+" in "".join(limits) or max(map(len, found)) < 3 else []
    return bool(words or grades) and cells.isin(words + grades).sum() > max(1, len(cells) / 50)


def _warn_of_strays(cells: pd.Series, unread: Words, reading: Reading) -> None:
    if words := [text for text in unread if not is_gap(text.strip())]:
        strays = cells[cells.isin(words)]
        reading.warn(
            f"In {quoted(cells.name)}, {counted(len(strays), 'cell')} without a number became "
            f"missing: row {strays.index[0]:,} has {quoted(strays.iloc[0])}."
        )


def _as_levels(cells: pd.Series, kind: str | None, reading: Reading) -> pd.Series:
    """Words. A category takes its commonest spelling, and a code stays as it is written."""
    (codes, found), name = pd.factorize(cells), str(cells.name)
    declared, is_few = reading.levels.get(name, []), len(found) <= 5 * _SAMPLE  # or free text
    words = pd.Series(found.map(bare) if is_few else found.str.strip())
    gaps = {"", "?"} if kind == "code" and not declared else _GAPS
    texts = words.mask(words.str.lower().isin(gaps) & ~words.isin(declared))
    spellings: dict[str, Words] = {}
    if is_few:
        commonest_first = texts.iloc[np.argsort(-np.bincount(codes), kind="stable")]
        for text in commonest_first.dropna().unique():
            spellings.setdefault(answer_key(text), []).append(text)
    if not kind and (apart := [own for key, own in spellings.items() if _are_codes(key, own)]):
        kind = "code"
        reading.note(f"In {quoted(name)}, {listed(apart[0], 3)} are different codes.")
    if kind != "code" and (merged := {t: own[0] for own in spellings.values() for t in own[1:]}):
        texts, usual = texts.replace(merged), listed(merged.values(), 3)
        reading.warn(f"In {quoted(name)}, read {listed(merged, 3)} as {usual}. See --kind.")
    if kind == "tick" or (not kind and len(spellings) == 1 and "" in words.array):
        kind, texts = "tick", texts.mask(words == "", BLANK)
        reading.note(f"In {quoted(name)}, an empty cell is a value: not ticked.")
    reading.kinds[name] = kind or "category"
    order = (
        pd.CategoricalDtype([*dict.fromkeys([*declared, *texts.dropna()])]) if declared else None
    )
    return pd.Series(texts.array.take(codes), cells.index, order, name)


def _are_codes(key: str, spellings: Words) -> bool:
    """Whether spellings differ in meaning, as AA and Aa do, or 250.0 and 250.00."""
    in_digits = re.search(r"\d\d$", key) and len({text.casefold() for text in spellings}) > 1
    return len(spellings) > 1 and bool(in_digits or _CASED.fullmatch(key))

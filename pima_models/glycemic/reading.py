"""A user's own cohort, from a file in any of the formats that tables come in."""

import re

import numpy as np
import pandas as pd

from pima_models.core.errors import InputError
from pima_models.core.pima import plain_name, stated_unit
from pima_models.core.schema import LARGEST_VALUE
from pima_models.glycemic.cohort import COLUMNS, GROUP, Cohort, simulated_cohort
from pima_models.glycemic.published import CHANGE, CHANGE_UNIT, GROUPS, INPUTS, blank_system, ranges
from pima_models.rendering.wording import counted, listed, quoted
from pima_models.tables.cells import as_numbers, is_gap
from pima_models.tables.files import read_cells
from pima_models.tables.guesses import Question, Reading
from pima_models.tables.limits import FEWEST_ROWS
from pima_models.tables.values import level_key, unit_key

_GROUP_WORDS = {
    **dict.fromkeys(("intervention", "1"), "intervention"),
    **dict.fromkeys(("usualcare", "usual", "comparative", "control", "2"), "usual"),
}
_NEVER_ZERO = ("Age", "Triglycerides", "BMI", "Waist")
# From a stated unit to the paper's, in which the published sets are fixed.
_CONVERSIONS = {
    "Triglycerides": {"mmol/l": 88.57, "g/l": 100},
    "Waist": {"m": 100, "mm": 0.1, "in": 2.54, "inch": 2.54, unit_key("inches"): 2.54},
    **{name: {"month": 1 / 12} for name, each in INPUTS.items() if each.unit == "years"},
}
_MOST_OUTSIDE = 0.5  # the share of patients; an older cohort than the paper's has some
_UNIT = re.compile(r"[(\[,]\s*[^\d\s].*")  # as in "Waist (cm)"


def template() -> pd.DataFrame:
    """The columns that `read_cohort` needs, with a simulated patient from each group to replace."""
    units = {name: each.unit for name, each in INPUTS.items()} | {CHANGE: CHANGE_UNIT}
    headings = {name: f"{name} ({unit})" for name, unit in units.items()}
    return simulated_cohort().frame.groupby(GROUP).head(1).rename(columns=headings)


def read_cohort(
    content: bytes, name: str, *, sheet: str | None = None, decimal: str | None = None
) -> Cohort:
    """Incomplete patients are left out and counted. A `Question` asks for one of the keywords."""
    cells, reading = read_cells(content, sheet, decimal)
    found = _find_columns(cells)
    if absent := ", ".join(column for column in COLUMNS if column not in found):
        if len(reading.sheets) > 1:
            fault = f"The sheet {quoted(reading.sheet)} has no column for {absent}."
            raise Question(f"{fault} Which sheet holds the cohort?", "sheet", reading.sheets)
        raise InputError(f"The file has no column for {absent}. The template shows their names.")
    numbers = {column: _numbers(column, found[column], reading) for column in COLUMNS[1:]}
    frame = pd.DataFrame({GROUP: _groups(found[GROUP]), **numbers})
    frame = _complete(_without_template(frame, reading), reading)
    _warn_of_other_units(frame, reading)
    _warn_of_unlikely_changes(frame[CHANGE], reading)

    made_up = len(frame.merge(simulated_cohort().frame))
    if 0 < made_up < len(frame):
        reading.warn(f"The file holds {counted(made_up, 'patient')} of the simulated cohort.")
    return Cohort(name, frame, made_up == len(frame), tuple(reading.warnings))


def _find_columns(cells: pd.DataFrame) -> dict[str, pd.Series]:
    spellings = {plain_name(name): name for name in COLUMNS}
    spellings |= {plain_name(each.in_paper): name for name, each in INPUTS.items()}
    found: dict[str, pd.Series] = {}
    for heading, column in cells.items():
        if (name := spellings.get(plain_name(_UNIT.sub("", str(heading))))) in found:
            raise InputError(f"Both {quoted(found[name].name)} and {quoted(heading)} give {name}.")
        if name:
            found[name] = column
    return found


def _numbers(column: str, cells: pd.Series, reading: Reading) -> pd.Series:
    values = as_numbers(cells, reading, expected=True)
    if values is None or values.isna().all():
        raise InputError(f"{quoted(cells.name)} should hold numbers, but has none.")
    if (values.abs() > LARGEST_VALUE).any():
        raise InputError(f"{quoted(cells.name)} holds an infinite or enormous value.")
    unit = reading.units.get(str(cells.name)) or stated_unit(str(cells.name))
    if factor := _CONVERSIONS.get(column, {}).get(unit_key(unit)):
        reading.warn(f"Converted {quoted(cells.name)} from {unit} to {INPUTS[column].unit}.")
        values = values * factor
    impossible = values <= 0 if column in _NEVER_ZERO else values < 0
    if column == CHANGE or not impossible.any():
        return values
    row = impossible.idxmax()
    reading.warn(
        f"In {quoted(cells.name)}, {counted(impossible.sum(), 'impossible value')} became "
        f"missing: row {row:,} has {values[row]:g}."
    )
    return values.mask(impossible)


def _groups(cells: pd.Series) -> pd.Series:
    words = {
        word: plain_name(level_key(word)).replace("group", "")
        for word in cells.unique()
        if not is_gap(word.strip())
    }
    if unknown := [word for word, plain in words.items() if plain not in _GROUP_WORDS]:
        raise InputError(
            f"{quoted(cells.name)} should say intervention or usual care (or 1 or 2), "
            f"but has {listed(unknown, 3)}."
        )
    return cells.map({word: GROUPS[_GROUP_WORDS[plain]] for word, plain in words.items()})


def _without_template(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Its two rows go, unless the file is the simulated cohort that they come from."""
    made_up = frame.reset_index().merge(simulated_cohort().frame)["index"]
    if not 0 < len(made_up) <= len(GROUPS):
        return frame
    reading.warn(f"Left out {counted(len(made_up), 'simulated patient')}, from the template.")
    return frame.drop(made_up)


def _complete(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The patients who lack nothing, if each group has enough of them."""
    complete = frame.dropna()
    if left_out := frame.index.difference(complete.index).tolist():
        reading.warn(
            f"Left out {counted(len(left_out), 'patient')} with a missing value, "
            f"the first on row {left_out[0]:,}."
        )
    for group in GROUPS.values():
        count = len(complete[complete[GROUP] == group].drop_duplicates(list(INPUTS)))
        if count < FEWEST_ROWS:
            fault = (
                f"The {group.lower()} group has {counted(count, 'distinct, complete patient')}; "
                f"it needs at least {FEWEST_ROWS}."
            )
            raise InputError(" ".join([fault, *reading.warnings[:2]]))
    return complete.reset_index(drop=True)


def _warn_of_other_units(frame: pd.DataFrame, reading: Reading) -> None:
    """The published sets are fixed, so values in another unit would all fall beyond one end."""
    ends = np.hstack([ranges(group) for group in GROUPS])
    for (name, each), low, high in zip(INPUTS.items(), ends.min(1), ends.max(1), strict=True):
        values = frame[name]
        # A range that starts at 0 holds any smaller unit, all squeezed into its start.
        if (~values.between(low, high)).mean() > _MOST_OUTSIDE or values.max() < high / 20:
            reading.warn(
                f"{name} runs from {values.min():,g} to {values.max():,g}, and the paper's sets "
                f"from {low:,g} to {high:,g}. Check its unit ({each.unit}): the expert systems "
                "and the published sets are wrong in any other."
            )


def _warn_of_unlikely_changes(changes: pd.Series, reading: Reading) -> None:
    """The classes are fixed, so changes in another unit would all fall into the outer two."""
    outputs = [blank_system("automatic", group).output for group in GROUPS]
    low, high = min(each.low for each in outputs), max(each.high for each in outputs)
    if beyond := int((~changes.between(low, high)).sum()):
        reading.warn(
            f"For {counted(beyond, 'patient')}, the change lies outside the paper's {low:g} to "
            f"{high:g}. Check that it is a difference, in the unit of the paper's classes."
        )

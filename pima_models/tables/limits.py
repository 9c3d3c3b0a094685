"""How large and how small a file may be."""

from pima_models.core.errors import InputError

MOST_MEGABYTES = 50
MOST_BYTES = MOST_MEGABYTES * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 200  # besides the target
MOST_UNPACKED_MEGABYTES = 200
MOST_SHEET_CELLS = 10_000_000
MOST_TARGET_VALUES = 50
FEWEST_ROWS = 10
FEWEST_IN_CLASS = 2


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"The file has {rows:,} rows; the limit is {MOST_ROWS:,}.")
    if columns > MOST_COLUMNS + 1:
        raise InputError(
            f"The file has {columns:,} columns; the limit is {MOST_COLUMNS} and the target."
        )

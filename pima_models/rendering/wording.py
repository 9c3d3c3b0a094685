"""Numbers and names in sentences."""

from collections.abc import Iterable

_MOST_DECIMALS = 10  # numbers that agree this far are equal but for rounding


def decimals_apart(values: Iterable[float], least: int = 2) -> int:
    """The fewest decimals at which different values read differently."""
    distinct = {round(float(value), _MOST_DECIMALS) for value in values}
    return next(
        decimals
        for decimals in range(least, _MOST_DECIMALS + 1)
        if len({round(value, decimals) for value in distinct}) == len(distinct)
    )


def beside(value: float, border: float, least: int = 2) -> str:
    """A value with enough decimals to show on which side of a border it lies."""
    return f"{value:z.{decimals_apart([value, border], least)}f}"

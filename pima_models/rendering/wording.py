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


def quoted(text: object, longest: int = 40) -> str:
    """A user's text, short and on one line, for a message."""
    return repr(shorten(str(text), longest))


def listed(texts: Iterable[object], most: int = 8) -> str:
    texts = list(texts)
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest


def counted(count: float, noun: str) -> str:
    """A count or a mean, and its noun in the right number."""
    plural = "leaves" if noun == "leaf" else f"{noun}s"
    return f"{count:,.1f}".removesuffix(".0") + f" {noun if count == 1 else plural}"


def sentences(*parts: object) -> str:
    """Those of the parts that are text, for parts written as `condition and "Text."`."""
    return " ".join(part for part in parts if isinstance(part, str) and part)


def part_of(shown: int, count: int) -> str:
    """Nothing, if all are shown."""
    return f"Shown: {shown:,} of {count:,}." if shown < count else ""


def shorten(text: str, length: int = 28) -> str:
    """Names often differ only at their end, so it is the middle that goes."""
    end = length // 3
    return text if len(text) <= length else f"{text[: length - end - 1]}…{text[-end:]}"

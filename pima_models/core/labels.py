"""Telling which of two class labels is the positive one."""

import re
from collections.abc import Sequence

_POSITIVE = {
    *("yes", "y", "true", "t", "pos", "positive", "present", "presence", "case", "abnormal"),
    *("diabetes", "diabetic", "malignant", "disease", "diseased", "sick", "ill", "high"),
    *("+", "dead", "died", "death", "ja", "oui", "si", "sí", "sim"),
    *("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "positiv", "positif", "positivo"),
}
_NEGATIVE = {
    *("no", "n", "not", "non", "none", "false", "neg", "negative", "absent", "absence"),
    *("control", "normal", "healthy", "benign", "low", "nondiabetic", "without"),
    *("-", "alive", "nein", "não", "nee", "falsch", "faux", "falso", "onwaar"),
}


def positive_position(labels: Sequence[object]) -> int | None:
    """Which of two labels is positive: the larger number, or by its words. `None` if unclear."""
    try:
        first, second = (float(str(label)) for label in labels)
    except ValueError:
        first, second = (_leaning(str(label)) for label in labels)
    return None if first == second else int(second > first)


def _leaning(label: str) -> int:
    words = set(re.findall(r"[^\W\d_]+", label.casefold())) or {label.strip()}
    return -1 if words & _NEGATIVE else int(bool(words & _POSITIVE))

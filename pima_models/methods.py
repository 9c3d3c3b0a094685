"""The one registry: every method and baseline, by its public name."""

from importlib import import_module
from typing import Any

from pima_models.core.errors import InputError
from pima_models.core.method import Method
lazy from pima_models.learning.estimator import ReadableClassifier

_FAMILIES = ("nand", "gp", "softset", "fuzzy", "wbbn", "neurofuzzy", "c45", "baselines")

METHODS: dict[str, Method] = {
    method.name: method
    for family in _FAMILIES
    for method in import_module(f"pima_models.{family}.entry").ENTRIES.values()
}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name[:60]!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def make_model(
    name: str, preset: str = "tuned", random_state: Any = 0, **changes: Any
) -> ReadableClassifier:
    """An unfitted scikit-learn classifier with the preset's settings, and any `changes`."""
    method = get_method(name)
    return method.estimator_class(random_state=random_state, **method.settings(preset, changes))

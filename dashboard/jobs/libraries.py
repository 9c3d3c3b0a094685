"""Imports all that jobs use. Import this before any of it.

Threads that import numba or scikit-learn at once can deadlock, and leave them half imported until
a restart. Threads that all ask for this module first wait for the one that is importing it.
"""

from contextlib import suppress
from importlib import import_module
from pkgutil import walk_packages


def import_whole(package: str) -> None:
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)


import_whole("pima_models")
for _part in ("dummy", "ensemble", "naive_bayes", "neural_network"):
    import_module(f"sklearn.{_part}")
import_module("skfuzzy")
with suppress(ValueError):  # it lacks OpenMP, which its baseline reports
    import_module("xgboost")

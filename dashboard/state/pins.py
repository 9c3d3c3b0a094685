"""Pinned runs. They ride in the link, so that a refresh keeps them."""

from collections.abc import Sequence
from functools import lru_cache

from dashboard.state import link
from dashboard.state.packing import MOST_PACKED, pack, unpack
from pima_models.core.errors import InputError
from pima_models.evaluation.saving import MOST_RUNS, SavedRun, dump_runs, load_runs
from pima_models.tables.table import Table


def pinned() -> list[SavedRun]:
    try:
        return list(_unpack(link.entries()["pins"])) if "pins" in link.entries() else []
    except InputError as error:
        link.reject("pins", error)


def pinned_on(table: Table) -> list[SavedRun]:
    return [run for run in pinned() if run.table == table.key]


@lru_cache(maxsize=64)
def _unpack(packed: str) -> list[SavedRun]:
    return load_runs(unpack(packed, "pinned runs"))


def set_pinned(runs: Sequence[SavedRun]) -> None:
    distinct = [run for place, run in enumerate(runs) if run not in runs[:place]]
    if len(distinct) > MOST_RUNS:
        raise InputError(f"At most {MOST_RUNS} runs can be pinned. Unpin some on the Compare page.")
    packed = pack(dump_runs(distinct, None))
    if len(packed) > MOST_PACKED:
        raise InputError("These runs are too large for the link. Unpin some on the Compare page.")
    link.update({"pins": packed if distinct else None})

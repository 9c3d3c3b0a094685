"""Pickling between the server and its workers. A table travels once, and after that by its name."""

import copyreg
import pickle
from io import BytesIO
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from pima_models.tables.table import Table

_NAMED = WeakValueDictionary[str, Table]()


def name_of(table: Table) -> str:
    """A copy that was sent elsewhere has the same name. An equal table has another."""
    name = vars(table).setdefault("_sent_as", uuid4().hex)
    _NAMED.setdefault(name, table)
    return name


def named(name: str) -> Table | None:
    return _NAMED.get(name)


def pack_work(work: Any) -> tuple[bytes, dict[str, Table]]:
    """With the tables that it only names."""
    tables: dict[str, Table] = {}

    def reduce(table: Table) -> Any:
        tables[name := name_of(table)] = table
        return named, (name,)

    return _pickled(work, reduce), tables


def pack_outcome(outcome: Any, sent: list[str]) -> bytes:
    """Tables that were made here go whole."""

    def reduce(table: Table) -> Any:
        name = vars(table).get("_sent_as")
        return (named, (name,)) if name in sent else table.__reduce_ex__(pickle.HIGHEST_PROTOCOL)

    return _pickled(outcome, reduce)


def _pickled(value: Any, reduce_table: Any) -> bytes:
    pickler = pickle.Pickler(stream := BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Table: reduce_table}
    pickler.dump(value)
    return stream.getvalue()

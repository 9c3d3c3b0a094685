"""A table that is ready to learn from."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array, csgraph

from pima_models.core.errors import InputError
from pima_models.core.memory import Memory
from pima_models.core.schema import Column, Schema
from pima_models.tables.guesses import Reading

_MOST_JOINED = 0.1  # of the rows, in a group of several patients
_LEFT_BEHIND = ("_with_zeros", "_complete_rows")  # by a pickle, since each is the table again


@dataclass(frozen=True, eq=False)
class Table:
    """Inputs and a two-class outcome. Tables are shared between users: never change one."""

    name: str  # a bundled table's key, or the file's name
    title: str  # what users see; it says so when the rows are synthetic
    # Float64 or text columns with unique text names, where NaN is missing. The index is the row's
    # number in the file, less 1.
    frame: pd.DataFrame
    labels: np.ndarray  # 1 for the positive class, else 0
    target: str
    classes: tuple[str, str]  # the negative and the positive class, as shown
    origin: Literal["synthetic", "bundled", "original", "own"]
    about: str = ""  # where it comes from and its limits, in Markdown
    choices: dict[str, Any] = field(default_factory=dict)  # `load_table` keywords that made it
    reading: Reading = field(default_factory=Reading)  # what the reader found and guessed
    ids: pd.DataFrame = field(default_factory=pd.DataFrame)  # id and group, by the frame's index

    @cached_property
    def digest(self) -> str:
        """A short hash of the names and values, in their order."""
        names = repr((list(self.frame.columns), self.target, self.classes)).encode()
        cells = self._row_hashes.tobytes() + self.labels.astype(np.int8).tobytes()
        return hashlib.sha256(names + cells).hexdigest()[:20]

    @cached_property
    def _row_hashes(self) -> np.ndarray:
        return pd.util.hash_pandas_object(self.frame, index=False).to_numpy()

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each row, in order of appearance, shared by rows that no split may part.

        They are one patient's rows, and rows with identical inputs.
        """
        twins, patients = self.twins, self.patients
        if not self.reading.group:
            return twins
        size = 2 * len(twins)
        links = coo_array((np.ones(len(twins)), (patients, len(twins) + twins)), (size, size))
        joined = pd.factorize(csgraph.connected_components(links, directed=False)[1][patients])[0]
        # Coarse inputs coincide by chance, and would chain most patients together.
        most = max(int(np.bincount(patients).max()), _MOST_JOINED * len(twins))
        return joined if np.bincount(joined).max() <= most else patients

    @cached_property
    def twins(self) -> np.ndarray:
        """Like `groups`, for identical inputs alone."""
        return pd.factorize(self._row_hashes)[0]

    @cached_property
    def patients(self) -> np.ndarray:
        """Like `groups`, for the group column alone. A row without a value stands by itself."""
        rows = np.arange(len(self.labels))
        if self.reading.group not in self.ids:
            return rows
        ids = self.ids[self.reading.group].reindex(self.frame.index).astype("str")
        codes = pd.factorize(ids.str.strip().str.casefold().str.removesuffix(".0"))[0]
        return pd.factorize(np.where(codes < 0, -1 - rows, codes))[0]

    @property
    def is_bundled(self) -> bool:
        return self.origin in ("synthetic", "bundled")

    @property
    def key(self) -> str:
        """What links and saved files call it."""
        return self.name if self.is_bundled else f"own-{self.digest}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self.name, self.digest) == (other.name, other.digest)

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self).copy()  # another thread may be adding to it
        return {name: value for name, value in state.items() if name not in _LEFT_BEHIND}

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def levels(self) -> list[int]:
        """How many different values each text column has."""
        return [cells.nunique() for _, cells in self.frame.items() if cells.dtype.kind != "f"]

    @cached_property
    def memory(self) -> Memory:
        """For what experiments on it have in common, such as their splits."""
        return Memory()

    @cached_property
    def _encodings(self) -> Memory:
        return Memory()

    @cached_property
    def _has_gaps(self) -> list[bool]:
        return self.frame.isna().any().tolist()

    def encoded(self, schema: Schema, impute: bool) -> np.ndarray:
        """Every row as a matrix. Schemas that would give the same one share it."""
        key = tuple(map(partial(_coding, impute), schema.columns, self._has_gaps, strict=True))
        encode = partial(schema.encode, self.frame, impute)
        return self._encodings.recall(key, encode, 8 * self.frame.size + self.schema_bytes)

    @property
    def schema_bytes(self) -> int:
        """Roughly what a schema of it takes."""
        return 500 * self.frame.shape[1] + 100 * sum(self.levels)

    def prepared(self, missing: str) -> Table:
        """The table under a missing-value policy. Rows keep their index.

        Imputing is left to each estimator, which learns the medians from its training rows.
        """
        if missing == "zeros":
            return self._with_zeros
        return self._complete_rows if missing == "drop" else self

    @cached_property
    def _with_zeros(self) -> Table:
        zeros = dict.fromkeys(self.frame.select_dtypes("number").columns, 0.0)
        return replace(self, frame=self.frame.fillna(zeros))

    @cached_property
    def _complete_rows(self) -> Table:
        complete = self.frame.notna().all(axis=1).to_numpy()
        if len(np.unique(self.labels[complete])) < 2:
            raise InputError(
                f"Dropping incomplete rows leaves {complete.sum()} rows, without both classes. "
                "Impute the missing values instead."
            )
        return replace(self, frame=self.frame[complete], labels=self.labels[complete])


def _coding(impute: bool, column: Column, has_gaps: bool) -> tuple[Any, ...]:
    """All that decides how a column's cells are encoded. An unseen level is filled in too."""
    fills = impute and (has_gaps or column.levels is not None)
    return column.levels, column.flag, column.fill if fills else None


def carried(ids: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Ids by the row's number in the file, as `Table.ids` holds them."""
    numbered = ids.reset_index(allow_duplicates=True)
    reading.row_digest = int(pd.util.hash_pandas_object(numbered).sum())
    return ids.set_axis(ids.index - 1)

"""The tables that the timings use. No method was tuned on the made ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from pima_models.tables.catalogue import BUNDLED, DATA


@contextmanager
def timing_sources(files: tuple[str, ...]) -> Iterator[dict[str, str]]:
    """What to give `--data` or `load_table`, by a short name."""
    made = {"wide": _numbers(500, 199), "long": _numbers(70_000, 21), "text": _words(10_000, 30)}
    with TemporaryDirectory() as folder:
        sources = {"stand-in": "pima-synthetic"}
        for name, frame in made.items():
            sources[name] = str(Path(folder) / f"{name}.csv")
            frame.to_csv(sources[name], index=False)
        yield sources | {Path(file).stem: file for file in files}


def file_of(source: str) -> Path:
    return DATA / f"{source.replace('-', '_')}.csv" if source in BUNDLED else Path(source)


def _numbers(rows: int, columns: int) -> pd.DataFrame:
    values, labels = make_classification(
        rows, columns, n_informative=6, flip_y=0.2, random_state=11
    )
    return pd.DataFrame(values.round(2)).add_prefix("input").assign(outcome=labels)


def _words(rows: int, columns: int) -> pd.DataFrame:
    """Every input is text, with from 3 to 1,000 words, many of them rare, and 2% of gaps."""
    frame, rng = _numbers(rows, columns), np.random.default_rng(11)
    for name, count in zip(frame.columns[:-1], np.geomspace(3, 1000, columns), strict=True):
        words = rng.permutation(round(count))[pd.cut(frame[name], round(count), labels=False)]
        frame[name] = pd.Series(words).map("kind {} of entry".format).mask(rng.random(rows) < 0.02)
    return frame

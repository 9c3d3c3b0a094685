"""What a first fit costs before anything has been compiled."""

import os
import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Line, show_time
from pima_models import METHODS

_EXTENSIONS = ("nand-random", "nand-sequential", "fuzzy-wbbn")
_NAMES = [name for name, method in METHODS.items() if method.page and name not in _EXTENSIONS]
# As under the command. Threads that spin while they wait would count as work.
_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SETTINGS["PYTHONDONTWRITEBYTECODE"] = ""  # imports without bytecode would flatter the ratios
_SERVER = "import time, dashboard.preloading; print(time.process_time())"
_FIRST_FITS = """
import sys, time
from pima_models import load_table, make_model

models, table = [make_model(name) for name in sys.argv[1:]], load_table("pima-synthetic")
print(time.process_time())
for model in models:
    model.fit(table.frame, table.labels)
    print(time.process_time())
"""


def compiling_lines() -> Iterator[Line]:
    """A method pays for what those before it left uncompiled."""
    (server,), (library, *fits) = _least_times(_SERVER), _least_times(_FIRST_FITS, *_NAMES)
    times = {
        "The server's imports": server,
        "The imports that the fits need": library,
        **dict(zip(_NAMES, fits, strict=True)),
        f"All {len(_NAMES)} fits": sum(fits),
    }
    for work, time in times.items():
        yield {
            "Work": work,
            "Processor time": show_time(time),
            "÷ the server's imports": f"{time / server:.1f}",
            "÷ the fits' imports": f"{time / library:.1f}",
        }


def _least_times(*program: str) -> list[float]:
    """The least of each time that it prints, in three processes with an empty cache each."""
    runs = []
    for _ in range(3):
        with TemporaryDirectory() as cache:
            settings = os.environ | _SETTINGS | {"NUMBA_CACHE_DIR": cache}
            output = subprocess.check_output([sys.executable, "-c", *program], env=settings)
        runs.append(np.diff([0, *map(float, output.split())]))
    return np.min(runs, axis=0).tolist()

"""Each command, from the start of its process to the end."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tables import file_of
from benchmarks.timing import Line, seconds, show_time
from pima_models import METHODS, load_table
from tests.driving import PIMA_LAB

_COMMANDS = [
    "data",
    *(f"run {name} --data" for name, method in METHODS.items() if method.page),
    "compare gp c45 logistic --folds 5 --data",
    "sweep gp --vary generations=10:50:3 --seeds 2 --data",
    "run c45 --stability --data",
    "sweep c45 --vary aim=accuracy,balanced --seeds 2 --nested --data",
]


def command_lines(sources: dict[str, str]) -> Iterator[Line]:
    for command in ("--help", "reproduce"):
        yield {
            "Command": command,
            **dict.fromkeys(sources, ""),
            "stand-in": command_time(command.split()),
        }
    for command in _COMMANDS:
        times = {
            title: command_time([*command.split(), source]) for title, source in sources.items()
        }
        yield {"Command": command.removesuffix(" --data"), **times}
    with TemporaryDirectory() as folder:
        model, scored = (str(Path(folder, name)) for name in ("model.json", "scored.csv"))
        fits, predictions = {"Command": "fit gp"}, {"Command": "predict"}
        checks = {"Command": "run c45 --test FILE --subgroups COLUMN"}
        for title, source in sources.items():
            file, column = str(file_of(source)), load_table(source).frame.columns[-1]
            fits[title] = command_time(["fit", "gp", "--data", source, "--out", model])
            predictions[title] = command_time(["predict", model, file, "--out", scored])
            checked = ["--test", file, "--subgroups", column]
            checks[title] = command_time(["run", "c45", "--data", source, *checked])
    yield from (fits, predictions, checks)


def command_time(arguments: list[str]) -> str:
    command = partial(subprocess.run, [*PIMA_LAB, *arguments], check=True, capture_output=True)
    return show_time(seconds(command, 1, warm_up=False))

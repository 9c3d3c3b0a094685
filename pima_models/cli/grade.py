"""`pima-lab grade`."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click

from pima_models.cli import options
from pima_models.cli.batch import perform, worker_options
from pima_models.cli.checks import read_test, test_sheet_option
from pima_models.core.errors import InputError
lazy from pima_models.evaluation.parallel import Workers
lazy from pima_models.keeping.file import write_file
lazy from pima_models.rendering.escaping import csv_bytes
lazy from pima_models.studies.grading import Grades, grade

_FILES = ("leaderboard.csv", "leaderboard.html")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@options.table_options
@click.option(
    "--test",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The held-back rows, with their outcomes.",
)
@test_sheet_option
@click.option(
    "--out",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for leaderboard.csv and leaderboard.html. Default: this one.",
)
@click.option(
    "--metric",
    metavar="NAME",
    help="Rank by accuracy, balanced_accuracy, sensitivity, specificity or auc. Default: accuracy, "
    "or balanced accuracy if the rarer class is 30% of the training rows or less.",
)
@click.option(
    "--seconds",
    default=10.0,
    type=click.FloatRange(0.1, 3600),
    show_default=True,
    help="The longest that one run may train.",
)
@worker_options
@options.json_option
def command(
    folder: Path,
    table: Any,
    test: Path,
    test_sheet: str | None,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """Mark a folder of saved-runs files, and write a leaderboard.

    Every run is trained on all the rows of --data, and scored on --test, which the students never
    saw. A file that is broken, or a run that takes too long, gets a line of its own.
    """
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {str(out)!r}: {error.strerror}.") from None
    train = table()
    held_back = read_test(train, test, test_sheet)
    ours = [test, folder / train.name, *(out / name for name in _FILES)]
    workers = Workers(jobs, scheduler)
    work = partial(grade, folder, train, held_back, skipped=ours, workers=workers, **limits)
    perform(work, partial(_show, out=out, as_json=as_json), pause=0.5)


def _show(grades: Grades, out: Path, as_json: bool) -> None:
    table, (csv, html) = grades.table(), (out / name for name in _FILES)
    write_file(csv, csv_bytes(table))
    write_file(html, grades.html().encode())
    if as_json:
        entries = json.loads(table.to_json(orient="records"))
        options.echo_json({"metric": grades.metric, "entries": entries})
    else:
        leaderboard = grades.shown().to_string(index=False)
        click.echo(f"{leaderboard}\n\n{grades.provenance}\n\nWrote {csv} and {html}.")

"""What the commands that train share: their workers, a progress bar, and Ctrl-C."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from pima_models.core.errors import InputError
from pima_models.core.progress import Latest, Progress

_STEPS = 1000


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `jobs` and `scheduler`, the fields of `Workers`."""
    jobs = click.option(
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Work in N processes, at most one a core. Default: every core, unless the job is too "
        "small to gain from it. The results are the same for any N.",
    )
    scheduler = click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Work on a running Dask cluster instead, such as tcp://127.0.0.1:8786. It is sent the "
        "table, and needs the same version of Pima Lab. Needs pima-lab[dask].",
    )
    return jobs(scheduler(command))


def perform[T](
    work: Callable[[Progress[T]], T], show: Callable[[T], None], pause: float = 0
) -> None:
    """Work under a bar on standard error, and `show` the outcome, or on Ctrl-C what had finished.

    That is noted at most every `pause` seconds.
    """
    latest, hidden = Latest(pause), not sys.stderr.isatty()

    def progress(share: float, so_far: Callable[[], T]) -> None:
        bar.update(int(share * _STEPS) - bar.pos)
        latest.note(share, so_far)

    try:
        with click.progressbar(length=_STEPS, file=sys.stderr, hidden=hidden) as bar:
            outcome = work(progress)
    except KeyboardInterrupt:
        click.echo(f"pima-lab: stopped at {bar.pos / _STEPS:.0%}.", err=True)
        if latest.value is not None:
            with suppress(InputError):  # it has no result yet
                show(latest.value)
        raise
    show(outcome)

"""The `pima-lab` command."""

import atexit
import gc
import signal
import sys
from io import TextIOWrapper
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from pima_models import __version__
from pima_models.cli import compare, data, fit, grade, predict, reproduce, run, sweep
from pima_models.cli.options import table_options
from pima_models.core.errors import InputError


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="The host name under which a proxy serves it, such as lab.example.org. Repeatable.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own lessons, to offer beside the shipped ones.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Send long jobs to a running Dask cluster, such as tcp://127.0.0.1:8786. It is sent "
    "visitors' tables, and needs the same version of Pima Lab. Needs pima-lab[dask].",
)
@table_options
@click.version_option(__version__)
@click.pass_context
def cli(
    context: click.Context,
    port: int | None,
    host: str,
    names: tuple[str, ...],
    no_browser: bool,
    lessons: Path | None,
    scheduler: str | None,
    table: Any,
) -> None:
    """Readable diabetes classifiers. Without a command, it opens the dashboard."""
    if context.invoked_subcommand is None:
        serve = resolve_name("dashboard.server:serve")  # the library imports no dashboard
        serve(table(), host, port, not no_browser, names, lessons, scheduler)
    elif given := _given_options(context):
        raise InputError(f"Put {given[0]} after the command; before it, it is the dashboard's.")
    else:
        # Collecting garbage while libraries load, and again on exit, is a fifth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)


def _given_options(context: click.Context) -> list[str]:
    typed = click.core.ParameterSource.COMMANDLINE
    return [p.opts[0] for p in cli.params if context.get_parameter_source(p.name or "") is typed]


for _module in (data, run, fit, predict, compare, sweep, grade, reproduce):
    cli.add_command(_module.command, _module.__name__.rpartition(".")[2])


def main(arguments: list[str] | None = None) -> None:
    """Run the command. A user's mistake gets one line on standard error, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, they would refuse signs such as ≤, and most alphabets.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # ends the workers, as Ctrl-C does
    try:
        cli.main(arguments, "pima-lab", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"pima-lab: {' '.join(message.splitlines())}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)

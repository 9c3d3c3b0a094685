"""`python -m benchmarks`: every measurement, as Markdown tables. Run it on an idle machine."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pkgutil import iter_modules

import click

from benchmarks import peers
from benchmarks.accuracy import accuracy_lines
from benchmarks.cases import case_lines
from benchmarks.commands import command_lines
from benchmarks.compiling import compiling_lines
from benchmarks.features import feature_lines
from benchmarks.library import comparison_lines, library_lines
from benchmarks.pages import page_lines, start_lines
from benchmarks.students import move_lines
from benchmarks.tables import timing_sources
from benchmarks.teaching import edit_lines, grading_lines
from benchmarks.timing import Line, echo_table

_PARTS = ["accuracy", "cases", "peers", "library", "compare", "commands", "start", "pages"]
_PARTS += ["moves", "edits", "grading", "features", "compiling"]


def peer_lines() -> Iterator[Line]:
    for family in iter_modules(peers.__path__):
        for race in import_module(f"{peers.__name__}.{family.name}").races():
            yield race.line


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--data", "files", multiple=True, help="A table of your own, as well. Repeatable.")
def main(parts: tuple[str, ...], files: tuple[str, ...]) -> None:
    """Measure the named parts, or all of them."""
    with timing_sources(files) as sources:
        measures: dict[str, Callable[[], Iterable[Line]]] = {
            "accuracy": lambda: accuracy_lines(files),
            "cases": case_lines,
            "peers": peer_lines,
            "library": lambda: library_lines(sources),
            "compare": comparison_lines,
            "commands": lambda: command_lines(sources),
            "start": start_lines,
            "pages": lambda: page_lines(sources),
            "moves": move_lines,
            "edits": edit_lines,
            "grading": grading_lines,
            "features": lambda: feature_lines(sources),
            "compiling": compiling_lines,
        }
        for part in parts or _PARTS:
            click.echo(f"\n## {part.title()}\n")
            echo_table(measures[part]())


if __name__ == "__main__":
    main()

"""`pima-lab data`."""

from typing import Any

import click

from pima_models.cli import options
lazy from pima_models import load_table
lazy from pima_models.tables.summary import column_facts, headline, summary


@click.command()
@click.argument("source", metavar="FILE|NAME")
@options.reading_options
@options.json_option
def command(source: str, choices: dict[str, Any], as_json: bool) -> None:
    """Show how a file or a bundled table is read, with every guess."""
    table = load_table(source, **choices)
    if as_json:
        options.echo_json(summary(table))
        return
    notes = [*table.reading.guesses, *(f"Warning: {line}" for line in table.reading.warnings)]
    parts = [
        f"{table.title}\n{headline(table)}",
        column_facts(table.frame).to_string(index=False),
        "\n".join(notes),
    ]
    click.echo("\n\n".join(parts))

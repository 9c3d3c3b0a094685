"""`pima-lab reproduce`."""

from textwrap import fill
from typing import Any

import click

from pima_models.cli import options
lazy from pima_models.studies.papers.checking import check_papers, recorded_check


@click.command()
@options.table_options
@click.option("--seeds", default=20, type=click.IntRange(2, 200), help="Default: 20.")
@options.json_option
def command(table: Any, seeds: int, as_json: bool) -> None:
    """Check the papers' claims on your copy of the original, or show the recorded check."""
    given = table()
    check = recorded_check() if given.origin == "synthetic" else check_papers(given, seeds=seeds)
    if as_json:
        options.echo_json(check.model_dump())
        return

    click.echo(check.source)
    for paper in dict.fromkeys(fact.paper for fact in check.facts):
        click.echo(f"\n{paper.upper()}")
        for found in (finding for finding in check.findings if finding.paper == paper):
            click.echo(f"\n{found.claim}: {found.label}")
            how = "worked out" if found.exact else "paper's protocol"
            click.echo(
                f"  Published {found.published_text} | {how} {found.ours_text} | "
                f"held out {found.held_out_text}"
            )
            click.echo(fill(found.reason, 100, initial_indent="  ", subsequent_indent="  "))
        for fact in (fact for fact in check.facts if fact.paper == paper):
            click.echo("\n" + fill(f"* {fact.text}", 100, subsequent_indent="  "))

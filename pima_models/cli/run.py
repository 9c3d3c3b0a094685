"""`pima-lab run`."""

from functools import partial
from typing import Any

import click

from pima_models.cli import options
from pima_models.cli.batch import perform
from pima_models.cli.checks import check_options, section_text, warn_of_no_split
lazy from pima_models import Experiment, run
lazy from pima_models.evaluation.display import confusion_table, metrics_table, provenance
lazy from pima_models.evaluation.result import Result
lazy from pima_models.evaluation.runner import run_against
lazy from pima_models.evaluation.validation import Validation
lazy from pima_models.methods import get_method


@click.command()
@click.argument("method")
@options.table_options
@options.preset_option
@options.set_option
@options.design_options
@check_options
@options.json_option
def command(
    method: str,
    table: Any,
    preset: str,
    changes: tuple[str, ...],
    design: dict[str, Any],
    checks: Any,
    as_json: bool,
) -> None:
    """Train and score one method, by default on a 70/30 hold-out."""
    parameters = options.parse_changes(get_method(method), changes)
    experiment = Experiment(table(), method, preset, parameters, **design)
    asked = checks(experiment.table)
    warn_of_no_split(asked, design)

    def show(result: Result) -> None:
        asked.validate({experiment.title: result}, partial(_show, as_json), not result.stopped)

    work = partial(run_against, experiment, asked.test) if asked.test else partial(run, experiment)
    perform(work, show, pause=0.5)


def _show(as_json: bool, validation: Validation) -> None:
    ((name, result),) = validation.results.items()
    if as_json:
        model = {"model": result.model.describe()}
        options.echo_json(result.summary() | model | validation.summary(name))
        return

    parts = [
        f"{result.experiment.title} on {result.table.title}",
        result.model.describe(),
        metrics_table(result).to_string(),
        confusion_table(result.test.confusion, result.table.classes).to_string(),
        provenance(result),
        *map(section_text, validation.asked_sections()),
    ]
    click.echo("\n\n".join(parts))

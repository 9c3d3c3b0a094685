"""`pima-lab run`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from pima_models.cli import options
from pima_models.cli.batch import perform

if TYPE_CHECKING:
    from pima_models.evaluation.result import Result


@click.command()
@click.argument("method")
@options.table_options
@options.preset_option
@options.set_option
@options.design_options
@options.json_option
def command(
    method: str,
    table: Any,
    preset: str,
    changes: tuple[str, ...],
    design: dict[str, Any],
    as_json: bool,
) -> None:
    """Train and score one method, by default on a 70/30 hold-out."""
    from pima_models import Experiment, run
    from pima_models.methods import get_method

    parameters = options.parse_changes(get_method(method), changes)
    experiment = Experiment(table(), method, preset, parameters, **design)
    perform(partial(run, experiment), partial(_show, as_json=as_json), pause=0.5)


def _show(result: "Result", as_json: bool) -> None:
    if as_json:
        options.echo_json(result.summary() | {"model": result.model.describe()})
        return

    from pima_models.evaluation.display import confusion_table, metrics_table, provenance

    parts = [
        f"{result.experiment.title} on {result.table.title}",
        result.model.describe(),
        metrics_table(result).to_string(),
        confusion_table(result.test.confusion, result.table.classes).to_string(),
        provenance(result),
    ]
    click.echo("\n\n".join(parts))

"""`pima-lab fit`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from pima_models.cli import options
from pima_models.cli.batch import perform
from pima_models.cli.output import check_output, out_option
from pima_models.core.errors import InputError
lazy from pima_models import Experiment, save_model
lazy from pima_models.keeping.final import train_final
lazy from pima_models.keeping.model import KeptModel
lazy from pima_models.methods import get_method


@click.command()
@click.argument("method")
@out_option("The file to save the model in.", required=True)
@options.table_options
@options.preset_option
@options.set_option
@options.design_options
@click.option("--no-score", is_flag=True, help="Skip the cross-validation.")
@options.json_option
def command(
    method: str,
    out: Path,
    table: Any,
    preset: str,
    changes: tuple[str, ...],
    design: dict[str, Any],
    no_score: bool,
    as_json: bool,
) -> None:
    """Train one method on all the rows and save it, with its cross-validated score."""
    check_output(out, click.get_current_context().params["data"])
    if design.get("protocol", "cv") != "cv" or "test_share" in design:
        raise InputError("fit holds no rows out, and scores by cross-validation: use --folds.")

    parameters = options.parse_changes(get_method(method), changes)
    experiment = Experiment(table(), method, preset, parameters, **design | {"protocol": "cv"})
    work = partial(train_final, experiment, scored=not no_score)
    perform(work, partial(_save, out=out, as_json=as_json))


def _save(kept: KeptModel, out: Path, as_json: bool) -> None:
    save_model(kept, out)
    training, model = kept.training, kept.model_
    if as_json:
        found = {"positive": model.schema.classes[1], "missing": kept.missing, "size": model.size}
        options.echo_json(
            {"out": str(out), **training.model_dump(), **found, "model": model.describe()}
        )
        return
    parts = [
        f"{training.title}. {training.sentence}",
        model.describe(),
        f"{training.outlook} The positive class is “{model.schema.classes[1]}”.",
        f"Saved as {out}.",
    ]
    click.echo("\n\n".join(parts))

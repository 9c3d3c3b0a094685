"""`pima-lab compare`."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pima_models.cli import options
from pima_models.cli.batch import perform, worker_options
from pima_models.core.errors import InputError

if TYPE_CHECKING:
    from pima_models.evaluation.comparison import Comparison


@click.command()
@click.argument("methods", nargs=-1, metavar="[METHOD[:PRESET][:KEY=VALUE]...]...")
@options.table_options
@options.preset_option
@click.option(
    "--pins",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Add the runs in this JSON file, saved from the Compare page. They keep their "
    "parameters. The folds, seed, aim and reading of the table are the file's, unless given.",
)
@options.design_options
@options.metric_option
@worker_options
@options.json_option
def command(
    methods: tuple[str, ...],
    table: Any,
    preset: str,
    pins: Path | None,
    design: dict[str, Any],
    metric: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Rank methods on identical folds, and test whether they really differ.

    Name any methods and baselines, each with its own preset and parameters if you like. With no
    names and no pins, all of them are compared. The protocol is 10-fold cross-validation unless
    you change it; a hold-out gives no test, and the papers' protocols share no folds. All have
    one aim, whatever their presets.

    \b
    Examples:
      pima-lab compare
      pima-lab compare gp gp:paper gp:max_depth=2 logistic
      pima-lab compare c45 wbbn --data heart --repeats 10 --json
      pima-lab compare --data brfss --metric auc
    """
    from pima_models import METHODS, Experiment
    from pima_models.evaluation.comparison import compare
    from pima_models.evaluation.parallel import Workers
    from pima_models.evaluation.saving import load_saved, on_one_design

    saved = pins and load_saved(pins.read_bytes())
    loaded = table(saved.runs[0].read if saved and saved.runs else None)
    design = {"protocol": "cv"} | (saved.comparison if saved else {}) | design
    runs = [_parse(text, preset) for text in methods or (() if pins else METHODS)]
    work = partial(
        compare,
        [Experiment(loaded, *run, **design) for run in runs],
        pinned=on_one_design(saved.runs, loaded, design) if saved else (),
        metric=metric,
        workers=Workers(jobs, scheduler),
    )
    perform(work, partial(_show, as_json=as_json))


def _show(comparison: "Comparison", as_json: bool) -> None:
    if not comparison.results:
        raise InputError(next(iter(comparison.failures.values()), "Nothing has finished."))
    if as_json:
        options.echo_json(comparison.summary())
    else:
        click.echo(_text(comparison))


def _parse(text: str, preset: str) -> tuple[str, str, dict[str, Any]]:
    from pima_models.methods import get_method

    # A value may be JSON, with colons of its own.
    head, *changes = re.split(r":(?=\w+=)", text)
    name, _, own_preset = head.partition(":")
    return name, own_preset or preset, options.parse_changes(get_method(name), changes)


def _text(comparison: "Comparison") -> str:
    import pandas as pd

    from pima_models.evaluation.comparison import training_seconds
    from pima_models.evaluation.display import show_interval, show_seconds, show_size
    from pima_models.evaluation.metrics import METRICS
    from pima_models.evaluation.significance import show_p

    best, metric = next(iter(comparison.results)), comparison.metric
    leads = {d.behind: show_p(d.adjusted) for d in comparison.differences if d.ahead == best}
    lines = {
        name: {
            METRICS[metric][0]: result.test.show(metric),
            "95% interval": show_interval(metric, getattr(result.test, metric)),
            **{METRICS[m][0]: result.test.show(m) for m in ("sensitivity", "specificity", "auc")},
            "Size": show_size(result),
            "One fit": show_seconds(training_seconds(result)),
            "Against first": leads.get(name, ""),
        }
        for name, result in comparison.results.items()
    }
    parts = [
        comparison.leader.table.title,
        pd.DataFrame.from_dict(lines, orient="index").to_string(),
        *comparison.left_out,
        comparison.finding,
        comparison.provenance,
    ]
    return "\n\n".join(parts)

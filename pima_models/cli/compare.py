"""`pima-lab compare`."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import click
lazy import pandas as pd

from pima_models.cli import options
from pima_models.cli.batch import perform, worker_options
from pima_models.cli.checks import check_options, section_text, warn_of_no_split
from pima_models.core.errors import InputError
lazy from pima_models import METHODS, Experiment
lazy from pima_models.evaluation.comparison import Comparison, compare, training_seconds
lazy from pima_models.evaluation.display import show_interval, show_seconds, show_size
lazy from pima_models.evaluation.metrics import METRICS
lazy from pima_models.evaluation.parallel import Workers
lazy from pima_models.evaluation.saving import load_saved, on_one_design
lazy from pima_models.evaluation.significance import show_p
lazy from pima_models.evaluation.validation import Validation
lazy from pima_models.methods import get_method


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
@check_options
@worker_options
@options.json_option
def command(
    methods: tuple[str, ...],
    table: Any,
    preset: str,
    pins: Path | None,
    design: dict[str, Any],
    metric: str | None,
    checks: Any,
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
      pima-lab compare c45 wbbn --data patients.csv --test later.csv --subgroups sex
    """
    saved = pins and load_saved(pins.read_bytes())
    loaded = table(saved.runs[0].read if saved and saved.runs else None)
    asked, workers = checks(loaded), Workers(jobs, scheduler)
    warn_of_no_split(asked, design)
    design = {"protocol": "cv"} | (saved.comparison if saved else {}) | design
    runs = [_parse(text, preset) for text in methods or (() if pins else METHODS)]
    work = partial(
        compare,
        [Experiment(loaded, *run, **design) for run in runs],
        pinned=on_one_design(saved.runs, loaded, design) if saved else (),
        metric=metric,
        test=asked.test,
        workers=workers,
    )

    def show(comparison: Comparison) -> None:
        if not comparison.results:
            raise InputError(next(iter(comparison.failures.values()), "Nothing has finished."))
        whole = not comparison.unfinished
        asked.validate(comparison.results, partial(_show, comparison, as_json), whole, workers)

    perform(work, show)


def _show(comparison: Comparison, as_json: bool, validation: Validation) -> None:
    if as_json:
        summary = comparison.summary()
        results = [line | validation.summary(line["name"]) for line in summary["results"]]
        options.echo_json(summary | {"results": results})
    else:
        sections = map(section_text, validation.asked_sections())
        click.echo("\n\n".join([_text(comparison), *sections]))


def _parse(text: str, preset: str) -> tuple[str, str, dict[str, Any]]:
    # A value may be JSON, with colons of its own.
    head, *changes = re.split(r":(?=\w+=)", text)
    name, _, own_preset = head.partition(":")
    return name, own_preset or preset, options.parse_changes(get_method(name), changes)


def _text(comparison: Comparison) -> str:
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

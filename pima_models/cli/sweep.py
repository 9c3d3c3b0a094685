"""`pima-lab sweep`."""

from functools import partial
from typing import Any, NamedTuple

import click

from pima_models.cli import options
from pima_models.cli.batch import perform, worker_options
from pima_models.cli.checks import Checks, check_options, section_text
from pima_models.core.errors import InputError
lazy from pima_models import Experiment
lazy from pima_models.evaluation.axes import Axis, sweepable
lazy from pima_models.evaluation.display import metrics_table, provenance
lazy from pima_models.evaluation.metrics import metric_words, show_metric
lazy from pima_models.evaluation.nested import SPOILING, Nested, nested, nested_seconds
lazy from pima_models.evaluation.parallel import Workers
lazy from pima_models.evaluation.runner import check_work, run, run_against
lazy from pima_models.evaluation.sweep import OPTIMISM, Plan, Sweep, sweep
lazy from pima_models.evaluation.validation import Validation
lazy from pima_models.methods import get_method


@click.command()
@click.argument("method")
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY[=VALUES]",
    help="A parameter to vary; give one or two. VALUES is LOW:HIGH (7 steps), LOW:HIGH:STEPS or "
    "A,B,C, 25 at most. Without it, a usual range or every option is tried.",
)
@click.option(
    "--seeds",
    default="5",
    metavar="N",
    help="How often to run each setting, with seeds that count up from --seed. Default: 5.",
)
@options.table_options
@options.preset_option
@options.set_option
@options.design_options
@options.metric_option
@click.option(
    "--nested",
    "is_nested",
    is_flag=True,
    help="Also score the winner honestly, by sweeping again inside each of --folds folds.",
)
@check_options
@worker_options
@options.json_option
def command(
    method: str,
    vary: tuple[str, ...],
    seeds: Any,
    table: Any,
    preset: str,
    changes: tuple[str, ...],
    design: dict[str, Any],
    metric: str | None,
    is_nested: bool,
    checks: Any,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Score one method over a range of one or two parameters.

    Every setting is scored on the same splits, by default 70/30 hold-outs, and its scores are means
    over the seeds. Leave out --vary to see the method's parameters. A sweep that would take more
    than an hour on one core is refused. --test, --subgroups and --stability are for the winner
    alone, which is chosen without the test table.

    \b
    Examples:
      pima-lab sweep c45 --vary smallest_leaf=1:100:10 --protocol cv
      pima-lab sweep gp --vary max_depth=1:6 --vary population=20,100
    """
    entry = get_method(method)
    if not vary:
        known = ", ".join(parameter.name for parameter in sweepable(entry))
        raise InputError(f"Name a parameter with --vary. {method} has: {known}.")
    parameters = options.parse_changes(entry, changes)
    experiment = Experiment(table(), method, preset, parameters, **design)
    axes = tuple(Axis.parse(experiment, *map(str.strip, text.split("=", 1))) for text in vary)
    plan = Plan(experiment, axes, seeds)
    for sentence in plan.warnings:
        click.echo(f"pima-lab: {sentence}", err=True)
    asked, workers = checks(experiment.table), Workers(jobs, scheduler)
    if is_nested:
        check_work(nested_seconds(plan))

    def show(found: Sweep) -> None:
        _check_scored(found)
        printed = _Printed(found.summary(), [_text(found)])
        try:
            if found.is_whole:
                _test_winner(found, asked, is_nested, workers, printed)
        finally:  # the sweep itself is kept, whatever ends the rest
            if as_json:
                options.echo_json(printed.data)
            else:
                click.echo("\n\n".join(printed.texts))

    perform(partial(sweep, plan, metric=metric, workers=workers), show)


class _Printed(NamedTuple):
    data: dict[str, Any]
    texts: list[str]


def _check_scored(found: Sweep) -> None:
    if not found.best("accuracy"):
        raise InputError(f"No setting can run. {found.cells[0].reason}")
    if not found.best():
        raise InputError(f"{found.metric} is undefined: no split holds out rows of both classes.")


def _test_winner(
    found: Sweep, asked: Checks, is_nested: bool, workers: Workers, printed: _Printed
) -> None:
    def add_nested(honest: Nested | None) -> None:
        if honest:
            printed.data["nested"] = honest.summary()
            printed.texts.append(honest.finding)

    def add_winner(validation: Validation) -> None:
        ((name, result),) = validation.results.items()
        note = SPOILING if asked.test else OPTIMISM
        printed.data["winner"] = result.summary() | validation.summary(name) | {"note": note}
        printed.texts.extend([name, metrics_table(result).to_string(), provenance(result), note])
        printed.texts.extend(map(section_text, validation.asked_sections()))

    if is_nested:
        perform(partial(nested, found.plan, metric=found.metric, workers=workers), add_nested)
    if (best := found.best()) and (asked.test or asked.groupings or asked.stability):
        winner, name = best.experiment, f"The winner ({found.plan.named(best.values)})"
        work = partial(run_against, winner, asked.test) if asked.test else partial(run, winner)
        perform(work, lambda done: asked.validate({name: done}, add_winner, not done.stopped))


def _text(found: Sweep) -> str:
    experiment, summary = found.plan.experiment, found.summary()

    def named(line: dict[str, Any]) -> str:
        return ", ".join(f"{name}={value}" for name, value in line["setting"].items())

    best, metric, lines = summary["best"], found.metric, found.table()
    always = [*best["setting"], "sensitivity", "specificity", "auc", "size"]
    own = (metric, f"training_{metric}")
    scores = lines[[name for name in lines if name in always or name.startswith(own)]]
    score = f"{show_metric(metric, best[metric])} {metric_words(metric)}"
    parts = [
        f"{experiment.title} on {experiment.table.title}",
        scores.to_string(index=False, float_format="{:.4g}".format, na_rep=""),
        *(f"No result for {named(c)}. {c['reason']}" for c in summary["cells"] if c["reason"]),
        f"Best: {named(best)}, with {score}. {OPTIMISM}",
        found.provenance,
    ]
    return "\n\n".join(parts)

"""Options that several commands share."""

import json
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import click

from pima_models.core.errors import InputError
lazy from pima_models import load_table
lazy from pima_models.core.method import Method
lazy from pima_models.tables.table import Table

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
preset_option = click.option("--preset", default="tuned", help="tuned (the default) or paper.")
set_option = click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a parameter. Repeatable."
)

metric_option = click.option(
    "--metric",
    metavar="NAME",
    help="Rank by accuracy, balanced_accuracy, sensitivity, specificity or auc. By default it "
    "follows the aim; models that aim at a sensitivity are ranked by their specificity.",
)

_FORMAT = {
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    "header": click.option("--header", metavar="LINE", help="The line of names, or 0 for none."),
    "separator": click.option("--separator", metavar="MARK", help="Such as ';' or tab."),
    "decimal": click.option("--decimal", metavar=".|,", help="The decimal mark."),
    "encoding": click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1251."),
}
_READING = {
    "target": click.option("--target", metavar="COLUMN", help="The column to predict."),
    "positive": click.option(
        "--positive", metavar="VALUE", multiple=True, help="A positive value. Repeatable."
    ),
    "inputs": click.option(
        "--input", "inputs", metavar="COLUMN", multiple=True, help="Use only these. Repeatable."
    ),
    "zero_missing": click.option(
        "--zero-missing", metavar="COLUMN", multiple=True, help="Zero is missing here. Repeatable."
    ),
    "group": click.option(
        "--group",
        metavar="COLUMN",
        help="Rows that share its value stay together in every split. Default: a repeated id. "
        '"" means none.',
    ),
    "kinds": click.option(
        "--kind",
        "kinds",
        metavar="COLUMN=KIND",
        multiple=True,
        help="number, pair, category, code or tick. Repeatable.",
    ),
    "leave_out": click.option(
        "--leave-out",
        metavar="COLUMN=ANSWER",
        multiple=True,
        help="Answers that count as missing, such as smoker=7,9. Repeatable.",
    ),
    **_FORMAT,
    "all_rows": click.option(
        "--all-rows", is_flag=True, default=None, help="Keep last rows that look like totals."
    ),
}
_DESIGN = {
    "aim": click.option(
        "--aim",
        metavar="auto|accuracy|balanced|sensitivity",
        help="What training tries to get right. Tuned has auto, which is balanced if the rarer "
        "class is 30% of the rows or less. Paper has accuracy.",
    ),
    "min_sensitivity": click.option(
        "--min-sensitivity", metavar="SHARE", help="The share of cases to find. Default: 0.8."
    ),
    "protocol": click.option("--protocol", metavar="holdout|cv|paper", help="How to split."),
    "missing": click.option("--missing", metavar="impute|drop|zeros", help="Default: impute."),
    "test_share": click.option("--test-share", metavar="SHARE", help="Default: 0.3."),
    "folds": click.option("--folds", metavar="N", help="Default: 10."),
    "repeats": click.option("--repeats", metavar="N", help="Default: 1."),
    "seed": click.option("--seed", metavar="N", help="Default: 0."),
}


def _gathered(name: str, options: dict[str, Any], command: Command) -> Command:
    """`command` with `options`, of which those that were given reach it as one dictionary."""

    @wraps(command)
    def gather(*arguments: Any, **values: Any) -> Any:
        found = {key: values.pop(key) for key in options}
        given = {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in found.items()
            if value not in (None, ())
        }
        return command(*arguments, **values, **{name: given})

    for option in reversed(options.values()):
        gather = option(gather)
    return gather


# `choices` holds keywords of `load_table`, and `design` keywords of `Experiment`.
reading_options = partial(_gathered, "choices", _READING)
format_options = partial(_gathered, "choices", _FORMAT)


def design_options(command: Command) -> Command:
    @wraps(command)
    def with_aim(*arguments: Any, design: dict[str, Any], **values: Any) -> Any:
        wanted = "min_sensitivity" in design
        if wanted and design.setdefault("aim", "sensitivity") != "sensitivity":
            raise InputError("--min-sensitivity goes with --aim sensitivity.")
        return command(*arguments, design=design, **values)

    return _gathered("design", _DESIGN, with_aim)


def table_options(command: Command) -> Command:
    """Adds `--data` and the reading options. `command` gets `table`, a function that loads it."""

    @click.option(
        "--data",
        default="pima-synthetic",
        metavar="FILE|NAME",
        help="Your file, or pima-synthetic (the default), brfss, heart, breast-cancer, "
        "progression, or a puzzle: planted, multiplexer, xor, ring or by-hand.",
    )
    @reading_options
    @wraps(command)
    def with_table(*arguments: Any, data: str, choices: dict[str, Any], **values: Any) -> Any:
        return command(*arguments, **values, table=partial(_load, data, choices))

    return with_table


def _load(source: str, choices: dict[str, Any], saved: dict[str, Any] | None = None) -> Table:
    table = load_table(source, **(saved or {}) | choices)
    for warning in table.reading.warnings:
        echo_warning(warning)
    return table


def parse_changes(method: Method, changes: Sequence[str]) -> dict[str, Any]:
    """The values of `--set`."""
    parsed = {}
    for change in changes:
        name, equals, text = change.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {change!r}.")
        parsed[name.strip()] = method.parameter(name.strip()).parse(text.strip())
    return parsed


def echo_warning(text: str) -> None:
    click.echo(f"pima-lab: warning: {text}", err=True)


def echo_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2, allow_nan=False))

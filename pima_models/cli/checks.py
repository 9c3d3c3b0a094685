"""The options that test a result further: a test table, subgroups and stability."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from pima_models.cli.batch import perform
from pima_models.cli.options import Command, echo_warning
lazy from pima_models.evaluation.parallel import HERE, Workers
lazy from pima_models.evaluation.result import Result
lazy from pima_models.evaluation.stability import stabilities
lazy from pima_models.evaluation.subgroups import Grouping, column_of, parse_cuts
lazy from pima_models.evaluation.validation import Section, Validation
lazy from pima_models.tables.scoring import read_test_table
lazy from pima_models.tables.table import Table

test_sheet_option = click.option(
    "--test-sheet", metavar="NAME", help="Its sheet, if it is a workbook."
)
_OPTIONS = (
    click.option(
        "--test",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Train on all rows, and score on this file, which has the same inputs and outcome.",
    ),
    test_sheet_option,
    click.option(
        "--subgroups",
        multiple=True,
        metavar="COLUMN[=CUTS]",
        help="Also score each subgroup of a column, such as sex or Age=40,60. Repeatable.",
    ),
    click.option(
        "--stability",
        is_flag=True,
        help="Also count how often inputs, conditions and verdicts recur in repeated "
        "cross-validation.",
    ),
)


# As a field's type, a lazy import would be loaded at once.
type _Test = Table | None
type _Groupings = list[Grouping]


@dataclass(frozen=True)
class Checks:
    """What was asked for. Files and columns are read before any training, to fail early."""

    test: _Test
    groupings: _Groupings
    stability: bool

    def validate(
        self,
        results: Mapping[str, Result],
        show: Callable[[Validation], None],
        whole: bool = True,
        workers: Workers | None = None,
    ) -> None:
        """Work that was stopped, and so is not `whole`, starts no more."""
        found = partial(Validation, results, self.groupings)
        if not (self.stability and whole):
            return show(found())
        named = {name: result.experiment for name, result in results.items()}
        work = partial(stabilities, named, workers=workers or HERE)
        return perform(work, lambda outcomes: show(found(outcomes)))


def check_options(command: Command) -> Command:
    """`command` gets `checks`, a function from its table to its `Checks`."""

    @wraps(command)
    def with_checks(
        test: Path | None, test_sheet: str | None, subgroups: Any, stability: bool, **values: Any
    ) -> Any:
        def checks(table: Table) -> Checks:
            supplied = read_test(table, test, test_sheet) if test else None
            source = test or Path(click.get_current_context().params["data"]).expanduser()
            groupings = [_grouping(supplied or table, source, text) for text in subgroups]
            return Checks(supplied, groupings, stability)

        return command(**values, checks=checks)

    for option in reversed(_OPTIONS):
        with_checks = option(with_checks)
    return with_checks


def read_test(table: Table, path: Path, sheet: str | None) -> Table:
    encoding = table.choices.get("encoding")
    test = read_test_table(table, path.read_bytes(), path.name, sheet=sheet, encoding=encoding)
    for warning in test.reading.warnings:
        echo_warning(f"in {path.name}: {warning}")
    return test


def _grouping(table: Table, source: Path, text: str) -> Grouping:
    name, _, cuts = (text, "", "") if text in table.frame else text.partition("=")
    content = None if table.is_bundled else source.read_bytes
    return Grouping.of(column_of(table, name.strip(), content), parse_cuts(cuts))


def section_text(section: Section) -> str:
    tables = (table.to_string(index=False) for table in section.tables)
    parts = [f"{section.title}. {section.finding}".strip(), *tables, section.note]
    return "\n\n".join(filter(None, parts))


def warn_of_no_split(checks: Checks, design: Mapping[str, Any]) -> None:
    splitting = {"protocol", "test_share"} | (set() if checks.stability else {"folds", "repeats"})
    if checks.test and (idle := sorted(splitting & design.keys())):
        option = idle[0].replace("_", "-")
        echo_warning(f"with --test, --{option} splits no rows.")

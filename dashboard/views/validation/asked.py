"""What the visitor has asked for: a test table, a column of subgroups, and stability."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from dashboard.jobs.running import placed
from dashboard.jobs.tracking import QUICK_SECONDS, known_outcome, track
from dashboard.state import link
from dashboard.text import md
from dashboard.widgets.upload import second_file
from pima_models.core.errors import InputError
from pima_models.evaluation.comparison import Comparison, compare_named
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.evaluation.subgroups import Grouping, column_of, parse_cuts, usual_column
from pima_models.evaluation.validation import Validation
from pima_models.tables.scoring import read_test_table
from pima_models.tables.table import Table

COLUMN_KEY, CUTS_KEY = "compare.subgroups", "compare.cuts"  # they hold on every page
_FILE = "test file"


class Checked(NamedTuple):
    comparison: Comparison
    validation: Validation


def alone(result: Result, name: str = "") -> Comparison:
    name = name or result.experiment.title
    return Comparison({name: result.experiment}, {name: result})


def experiments_of(comparison: Comparison) -> dict[str, Experiment]:
    """Those that have a ranked result, in the order given."""
    return {name: e for name, e in comparison.experiments.items() if name in comparison.results}


def table_key(test: Table | None) -> Hashable:
    """Equal tables may differ in their rows' numbers and groups."""
    return test and (test, test.reading.group, test.reading.row_digest)


def job_key(kind: str, comparison: Comparison, test: Table | None = None) -> Hashable:
    return kind, *experiments_of(comparison).items(), table_key(test)


def _remembered(slot: str, source: Any, table: Table, name: str, read: Callable[[], Any]) -> Any:
    """A large file is read once, and not on every rerun."""
    basis = table, table.reading, name
    kept = st.session_state.get(slot)
    if not (kept and kept[0] is source and kept[1] == basis):
        kept = st.session_state[slot] = source, basis, read()
    return kept[2]


def take_test_table(table: Table) -> Table | None:
    """Draw the upload box, and give what it holds."""
    second_file("A test table: other patients, with the same inputs and a known outcome.", _FILE)
    if (test := test_table(table)) and test.reading.warnings:
        st.warning(md(" ".join(test.reading.warnings)))
    return test


def test_table(table: Table) -> Table | None:
    if not st.session_state.get(_FILE):
        for slot in ("test table", "subgroups of test rows"):  # they hold the discarded file
            st.session_state.pop(slot, None)
        return None
    file = st.session_state[_FILE][0]
    read = partial(read_test_table, table, file.content, file.name, **file.choices)
    return _remembered("test table", file, table, "", read)


def fitting_test_table(table: Table) -> Table | None:
    """None also if it is not for this table, which its own panel explains."""
    with suppress(InputError):
        return test_table(table)
    return None


def tested(comparison: Comparison, test: Table, auto: bool = True) -> Comparison | None:
    """The same methods on a test table, once the job that this draws has ended."""
    named = experiments_of(comparison)
    quick = sum(e.estimate_seconds() / e.fold_count for e in named.values()) < QUICK_SECONDS
    key, work = job_key("test", comparison, test), placed(partial(compare_named, named, test=test))
    state = track("test", key, work, auto=auto and quick, verb="Train on all rows, and test")
    if not state.fresh:
        return None
    for sentence in state.value.left_out:
        st.warning(md(sentence))
    return state.value.by(comparison.chosen_metric) if state.value.results else None


def _source(result: Result) -> Any:
    """The upload that its tested rows come from, if that is still here."""
    if result.test_table:
        return st.session_state[_FILE][0]
    draft = st.session_state.get("draft")
    return draft if draft and draft.table == result.experiment.table else None


def offered_columns(result: Result) -> list[str]:
    """The inputs, and the rest of an upload's columns."""
    table = result.experiment.table
    own = table.reading.columns if _source(result) else ()
    return [name for name in dict.fromkeys([*table.frame, *own]) if name != table.target]


def chosen_column(result: Result) -> tuple[str, str]:
    """Its name, and its cuts as they were typed. A link may name one of another table."""
    name = link.entries().get(COLUMN_KEY, "")
    if name in offered_columns(result):
        return name, link.entries().get(CUTS_KEY, "")
    return usual_column(result.tested_table), ""


def chosen_grouping(result: Result) -> Grouping:
    (name, cuts), table, source = chosen_column(result), result.tested_table, _source(result)
    read = partial(column_of, table, name, lambda: source.content)
    slot = f"subgroups of {'test' if result.test_table else 'own'} rows"
    return Grouping.of(_remembered(slot, source, table, name, read), parse_cuts(cuts))


def all_asked(comparison: Comparison) -> list[Checked]:
    """For a report: on the held-out rows, and on the test table if that has been scored."""
    test = fitting_test_table(comparison.leader.experiment.table)
    scored = test and known_outcome("test", job_key("test", comparison, test))
    stable, found = known_outcome("stability", job_key("stability", comparison)) or {}, []
    for each in [comparison, *([scored.by(comparison.chosen_metric)] if scored else [])]:
        if each.results:
            groupings = []
            with suppress(InputError):
                groupings.append(chosen_grouping(each.leader))
            own = stable if each is comparison else {}
            found.append(Checked(each, Validation(each.results, groupings, own)))
    return found

"""Using a result: its link, program, files and report."""

from weakref import WeakKeyDictionary

import streamlit as st

from dashboard.state import link, settings
from dashboard.views.report import report_download
from dashboard.views.validation.asked import alone
from dashboard.widgets.rows import download
from pima_models.evaluation.display import predictions_table
from pima_models.evaluation.result import Result
from pima_models.evaluation.snippet import python_snippet
from pima_models.keeping.final import kept_from
from pima_models.keeping.model import KeptModel
from pima_models.rendering.document import diagram_svg
from pima_models.rendering.escaping import csv_bytes
from pima_models.tables.table import Table

_SHOWN = WeakKeyDictionary[Result, KeptModel]()


def take_away(result: Result) -> None:
    experiment = result.experiment
    with st.container(horizontal=True):
        report_download(alone(result))
        model_downloads(result)
        python_download(shown_model(result), file_stem(experiment.method, result.table))
    entries = settings.experiment_entries(experiment)
    address = link.address(experiment.entry.page or "compare", entries)
    link_and_program("experiment", address, python_snippet([experiment]), result.stopped)


def link_and_program(what: str, address: str, program: str, stopped: bool = False) -> None:
    if stopped:
        st.caption("It was stopped early. The link and the program run it to its end.")
    st.markdown(f"**The link** sets up this {what}, with its seed.")
    st.code(address, None, wrap_lines=True)
    st.markdown("**This program** gives the same numbers.")
    st.code(program, "python", wrap_lines=True)


def file_stem(name: str, table: Table) -> str:
    return f"{name}-synthetic" if table.origin == "synthetic" else name


def model_downloads(result: Result, key: str = "") -> None:
    """The predictions and the model as CSV, and its diagram if it has one."""
    model = result.model
    stem = file_stem(result.experiment.method, result.table)
    files = {
        "Predictions (CSV)": ("predictions.csv", lambda: csv_bytes(predictions_table(result))),
        "Model (CSV)": ("model.csv", lambda: csv_bytes(model.table())),
    }
    if source := model.diagram():
        files["Diagram (SVG)"] = ("diagram.svg", lambda: diagram_svg(source).encode())
    for label, (ending, content) in files.items():
        download(label, f"{stem}-{ending}", content, key=f"download {ending} {key}")


def shown_model(result: Result) -> KeptModel:
    """The model on the page, with how its table was read."""
    if result not in _SHOWN:
        _SHOWN[result] = kept_from(result.estimator, result.experiment)
    return _SHOWN[result]


def python_download(kept: KeptModel, stem: str, key: str = "") -> None:
    download(
        "Python function",
        f"{stem.replace('-', '_')}.py",
        kept.python,
        key=f"download python {key}",
        help="It needs only Python. Its predict(row) takes a row from csv.DictReader.",
    )

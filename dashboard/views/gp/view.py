"""What genetic programming adds to the method page."""

from typing import Any

import streamlit as st

from dashboard.state import settings
from dashboard.views.gp.building import BUILDER
from dashboard.views.gp.equation import equation_panel, export_panel, show_equation
from dashboard.views.gp.front import front_panel, front_table
from dashboard.views.gp.parts import genes_panel, inputs_panel, surface_panel
from dashboard.views.method_page import View
from dashboard.views.training import learning_curve, replay
from dashboard.widgets.controls import HOW_IT_WORKS, MODEL, USE
from dashboard.widgets.rows import pick_row, show_explanation
from pima_models.core.built import is_finished
from pima_models.core.pima import pima_names
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.result import Result
from pima_models.gp.entry import SECOND_RUN


def _picture(result: Result) -> None:
    with st.container(gap="xsmall"):
        equation_panel(result)
        _note_early_stop(result)
        if not is_finished(result.experiment.built):
            front_panel(result)


def _note_early_stop(result: Result) -> None:
    fitted = result.estimator
    last: Any = fitted.history_[-1][1] if fitted.history_ else None
    if last and last.record.error < fitted.error_tolerance:
        st.caption(
            f"The search stopped at generation {len(fitted.history_):,} of {fitted.generations:,}, "
            f"with its error below the tolerance of {fitted.error_tolerance:g}."
        )


def _evolution(result: Result) -> None:
    generation, model = replay(result)
    curve, equation = st.columns(2, gap="medium")
    with curve:
        learning_curve(result, generation)
    with equation:
        st.markdown(f"**The best by generation {generation:,}** has {model.size:,} nodes.")
        show_equation(model, "replayed")


def _one_row(result: Result) -> None:
    show_explanation(result.explain(pick_row(result)))


def _paper_runs(experiment: Experiment) -> None:
    """A button for each of the paper's two runs, on a table with Pima's columns."""
    table, columns = experiment.table, list(experiment.table.frame.columns)
    own_names = dict(zip(pima_names(columns), columns, strict=True))
    if not own_names.keys() >= set(SECOND_RUN["inputs"]):
        return
    second = SECOND_RUN | {"inputs": [own_names[name] for name in SECOND_RUN["inputs"]]}
    runs = {
        "The paper's first run": ({}, "Every input, with the paper's settings and split."),
        "The paper's second run": (second, "Only blood pressure, BMI and age, and 30 equations."),
    }
    for label, (changes, meaning) in runs.items():
        if st.button(label, help=meaning, width="stretch"):
            run = Experiment(table, "gp", "paper", changes, "paper", seed=experiment.seed)
            settings.open_experiment(run)


VIEW = View(
    _picture,
    {
        MODEL: {
            "Genes": genes_panel,
            "Inputs": inputs_panel,
            "Front": front_table,
            "Surface": surface_panel,
        },
        HOW_IT_WORKS: {"Evolution": _evolution, "One row": _one_row},
        USE: {"Export": export_panel},
    },
    BUILDER,
    _paper_runs,
)

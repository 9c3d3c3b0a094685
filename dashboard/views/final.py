"""The final model, trained on all the rows; a saved one; and scoring a file with any model."""

from functools import partial

import pandas as pd
import streamlit as st

from dashboard.jobs.running import placed
from dashboard.jobs.tracking import track, tracked
from dashboard.text import md
from dashboard.views.use import file_stem, python_download, shown_model
from dashboard.widgets.controls import tied
from dashboard.widgets.model_view import whole_model
from dashboard.widgets.rows import download, show_frame
from dashboard.widgets.upload import SecondFile, second_file, upload_box
from pima_models.evaluation.metrics import METRICS, show_metric
from pima_models.evaluation.result import Result
from pima_models.keeping.file import dump_model, parse_model
from pima_models.keeping.final import cross_validated, train_final
from pima_models.keeping.model import KeptModel
from pima_models.rendering.wording import shorten

_ABOVE, _FINAL, _OPENED = "The model above", "The final model", "The opened model"
_SLOT, _OPENED_KEY, _CHOICE = "final model", "opened model", "scoring model"


def final_panel(result: Result) -> None:
    st.markdown(
        f"The model above learnt from {len(result.folds[0].train):,} rows, so that others could "
        "test it. The final model, which is the one to keep, learns from the whole table."
    )
    if final := _final_model(result):
        with st.container(border=True):
            _show(final, "the final model", file_stem(result.experiment.method, result.table))
    upload_box("Or open a saved model (JSON), of any method.", _open)
    if _OPENED_KEY in st.session_state:
        name, opened = st.session_state[_OPENED_KEY]
        with st.container(border=True):
            st.caption(f"Opened from {md(shorten(name, 60))}. Use it under Score a file.")
            _show(opened, "the opened model")
            st.button("Close this model", on_click=st.session_state.pop, args=[_OPENED_KEY])


def _job_key(result: Result) -> tuple[object, ...]:
    return _SLOT, cross_validated(result.experiment)


def _final_model(result: Result) -> KeptModel | None:
    work = placed(partial(train_final, result.experiment))
    state = track(_SLOT, _job_key(result), work, auto=False, verb="Train on all rows")
    return state.value if state.fresh else None


def _open(name: str, content: bytes) -> None:
    st.session_state.update({_OPENED_KEY: (name, parse_model(content)), _CHOICE: _OPENED})


def _show(kept: KeptModel, name: str, stem: str | None = None) -> None:
    """With a `stem` for its file, it can be saved."""
    training = kept.training
    st.markdown(f"**{md(training.sentence)}** {md(training.title)}.")
    if expected := training.expected:
        with st.container(horizontal=True, gap="medium"):
            for metric, (value, *ends) in expected.main_scores.items():
                label, meaning = METRICS[metric]
                interval = " to ".join(show_metric(metric, end) for end in ends)
                shown = show_metric(metric, value)
                st.metric(label, shown, delta_description=interval, help=meaning, width="content")
        st.caption(
            f"Scores to expect on new rows, with 95% intervals, from {md(expected.measured_on)} "
            f"with the same settings. The positive class is “{md(kept.recipe.classes[1])}”. Always "
            f"answering the majority has {expected.majority:.1%} accuracy. "
            + md(" ".join(expected.caveats))
        )
    else:
        st.caption(md(training.outlook))
    with st.container(horizontal=True):
        if stem:
            download("Save the model (JSON)", f"{stem}-model.json", partial(dump_model, kept))
        python_download(kept, f"{stem}-final" if stem else "opened", key=name)
    whole_model(kept.model_, name)


def score_new_rows(result: Result) -> None:
    kept, about = _scoring_model(result)
    file = second_file(
        "A file with the same inputs, in any order. It needs no outcome column.", "new rows"
    )
    if not (kept and file):
        return
    scored = _scored(kept, file)
    if warnings := scored.attrs["warnings"]:
        st.warning(md(" ".join(warnings)))
    st.markdown(f"{md(about)} For teaching and research, not for clinical use.")
    show_frame(scored, "scored", "predictions.csv", file.name)


def _scoring_model(result: Result) -> tuple[KeptModel | None, str]:
    """The model that the visitor picks, and a sentence on whose the verdicts are."""
    state, opened = tracked(_SLOT), st.session_state.get(_OPENED_KEY)
    names = [_ABOVE, _FINAL, *([_OPENED] if opened else [])]
    chosen = st.session_state.get(_CHOICE)
    if chosen not in names:
        is_wanted = (state.asked or state.fresh) and state.key == _job_key(result)
        chosen = _FINAL if is_wanted else _ABOVE
    choice = tied("score with", chosen, lambda name: st.session_state.update({_CHOICE: name}))
    st.radio("Score with", names, horizontal=True, **choice)
    if chosen == _ABOVE:
        rows = f"{len(result.folds[0].train):,} of the {len(result.experiment.table.labels):,} rows"
        about = f"the model above, which learnt from {rows} of {result.experiment.table.title}."
        return shown_model(result), f"Verdicts of {about}"
    kept = opened[1] if opened and chosen == _OPENED else _final_model(result)
    if kept is None:
        return None, ""
    return kept, f"Verdicts of {chosen.lower()}, {kept.training.title}. {kept.training.sentence}"


def _scored(kept: KeptModel, file: SecondFile) -> pd.DataFrame:
    """A large file is scored once, and not again at every click."""
    model, earlier, scored = st.session_state.get("scored rows", (None, None, None))
    if model is not kept or earlier is not file:
        scored = kept.score_file(file.content, file.name, titled=True, **file.choices)
        st.session_state["scored rows"] = kept, file, scored
    return scored

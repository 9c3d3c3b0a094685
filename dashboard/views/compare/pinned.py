"""Managing pinned runs: unpinning, saving and opening them."""

from functools import partial

import streamlit as st

from dashboard.state import link, pins, settings, tables
from dashboard.text import md
from dashboard.views.compare.choices import design, keep_design, pinned_experiments
from dashboard.views.data.upload import use_table_of
from dashboard.widgets.rows import download
from dashboard.widgets.upload import upload_box
from pima_models.core.method import AIM
from pima_models.evaluation.comparison import name_experiments
from pima_models.evaluation.experiment import MISSING, PROTOCOL, SEED
from pima_models.evaluation.saving import SavedRun, dump_runs, load_saved
from pima_models.methods import METHODS
from pima_models.rendering.wording import counted
from pima_models.tables.table import Table


def manage_pins(table: Table) -> None:
    runs = pins.pinned()
    st.markdown(
        "**Pin for Compare**, on a method's page, brings a run here with its parameters. It is "
        "trained again on this page's folds and seed, and with its aim."
    )
    # A line stays after it is unpinned, or a second click would unpin the next one.
    listed = st.session_state.setdefault("listed pins", [])
    listed += [run for run in runs if run not in listed]
    here = pins.pinned_on(table)
    compared = pinned_experiments(table)
    names = {experiment: name for name, experiment in name_experiments((), compared).items()}
    for place, run in enumerate(listed):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            name = names[compared[here.index(run)]] if run in here else METHODS[run.method].title
            _pin_line(run, name, table, place, run in runs)
    content = partial(dump_runs, runs, comparison=design(table))
    download("Save the pins (JSON)", "pima-lab-runs.json", content, disabled=not runs)
    label = "Open saved pins. They join those above, and bring their folds, seed and aim."
    upload_box(label, _open_saved, type="json", max_upload_size=2)


def _pin_line(run: SavedRun, name: str, table: Table, place: int, pinned: bool) -> None:
    with st.container(gap=None):
        st.markdown(f"**{md(name)}**" if pinned else f"~~{md(name)}~~")
        if run.table == table.key:
            given = run.experiment(table).design | run.experiment(table).aiming
            used = ", ".join(s.phrase(given[s.name]) for s in (AIM, PROTOCOL, MISSING, SEED))
            st.caption(f"Pinned with {used}.")
        else:
            upload = "" if tables.find(run.table) else " Upload it on the Data page."
            st.caption(f":orange[Waiting for its table, {md(run.table_title)}.]{upload}")
    if not pinned:
        st.button("Undo", key=f"undo {place}", on_click=_set_pin, args=[run, True])
    elif run.table != table.key:
        if st.button("Use its table", key=f"table {place}"):
            st.rerun() if use_table_of([run]) else st.toast("Upload it on the Data page first.")
    elif METHODS[run.method].page and st.button("Open", key=f"open {place}"):
        keep_design(design(table))
        settings.open_experiment(run.experiment(table))
    st.button(
        "Unpin", key=f"unpin {place}", disabled=not pinned, on_click=_set_pin, args=[run, False]
    )


def _set_pin(run: SavedRun, pinned: bool) -> None:
    runs = pins.pinned()
    listed = [*st.session_state["listed pins"], *runs]
    pins.set_pinned([other for other in listed if (pinned if other == run else other in runs)])


def _open_saved(_: str, content: bytes) -> None:
    saved = load_saved(content)
    pins.set_pinned([*pins.pinned(), *saved.runs])
    keep_design(saved.comparison)
    if all(run.table != link.entries().get("table") for run in saved.runs):
        use_table_of(saved.runs)


def note_waiting(table: Table) -> None:
    if waiting := [run for run in pins.pinned() if run.table != table.key]:
        titles = ", ".join(dict.fromkeys(md(run.table_title) for run in waiting))
        runs = counted(len(waiting), "pinned run")
        st.caption(f":material/keep: {runs} waiting for another table ({titles}). See Pins.")

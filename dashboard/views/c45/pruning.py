"""The pruned tree beside the unpruned one, on the same splits."""

import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from pima_models.c45.diagram import silhouette
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.result import Result
from pima_models.rendering.wording import counted

_BOXES, _DOTS = 13, 301


def pruning_panel(result: Result) -> None:
    pruned = result.experiment.settings["prune"]
    other = result.experiment.changed(prune=not pruned)
    st.caption(
        "Both trees grow from the same rows. Pruning fits the training rows less well, for a "
        "smaller tree: see what that does on the held-out ones."
    )
    left, right = st.columns(2, gap="medium", border=True)
    with left if pruned else right:
        _show(result)
    with right if pruned else left:
        auto = other.estimate_seconds() < QUICK_SECONDS
        verb = "Grow it unpruned" if pruned else "Prune it"
        state = track("c45 pruning", other, training(other), auto=auto, verb=verb)
        if state.fresh:
            _show(state.value)


def _show(result: Result) -> None:
    name = "Pruned" if result.experiment.settings["prune"] else "Unpruned"
    train, test = result.train.show(result.metric), result.test.show(result.metric)
    st.markdown(
        f"**{name}: {counted(result.model.size, 'leaf')}**  \n"
        f"{METRICS[result.metric][0]}: {train} on training rows, {test} on {result.measured_on}"
    )
    plots.show_diagram(silhouette(result.model, _DOTS), f"{name}: the tree's shape", 170)
    whole = len(result.model.width) <= _DOTS
    shape = "the whole tree" if whole else "its largest branches"
    st.caption(f"Above: {shape}, with a coloured dot for each leaf. Below: its main tests.")
    plots.show_diagram(result.model.diagram(boxes=_BOXES), f"{name}: the main tests", 360)

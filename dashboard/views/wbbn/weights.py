"""The weight of each pair, an editor for them, and the same run without weights."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import plots
from dashboard.jobs.running import training
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import settings
from dashboard.text import plot_text
from pima_models.evaluation.metrics import METRICS, metric_words
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.wording import part_of, shorten
from pima_models.wbbn.entry import LEAST_WEIGHT
from pima_models.wbbn.findings import CLASS_RULES, STRONG_RULES
from pima_models.wbbn.weights import UNTYPED_WEIGHT

_MOST_BARS = 48


def weights_panel(result: Result) -> None:
    pairs = result.estimator.details_.pairs.table()
    st.caption(
        "A pair is an input with one of its values. A row weighs the mean of its pairs, so rows "
        "with telling values count for more in support and confidence. Rank weights grow with the "
        "distance of a pair's positive rate from that of all training rows. The heaviest are "
        f"drawn. {part_of(_MOST_BARS, len(pairs))}"
    )
    _editor(result, pairs)
    bars, side = st.columns(2, gap="medium")
    with bars:
        plots.show(_pair_figure(result, pairs), "wbbn pairs", "The weight of each pair")
    with side:
        _without_weights(result)


def _pair_figure(result: Result, pairs: pd.DataFrame) -> plots.Chart:
    drawn = pairs.nlargest(_MOST_BARS, "Weight").sort_index()
    names = [
        plot_text(f"{shorten(name, 16)} {shorten(value, 18)}")
        for name, value in zip(drawn["Input"], drawn["Value"], strict=True)
    ]
    # A gap parts each input's bars from the next one's.
    places = np.arange(len(drawn)) + 0.5 * pd.factorize(drawn["Input"])[0]
    usual = result.table.labels[result.folds[0].train].mean()
    raises = (drawn["Positive rate"] > usual).to_numpy()
    bars = [
        plots.bar(
            x=drawn["Weight"][own],
            y=places[own],
            orientation="h",
            width=0.85,
            name=f"Points to {plot_text(name)}",
            marker={"color": CLASS_COLOURS[label]},
            customdata=np.array(names)[own],
            hovertemplate="%{customdata}: %{x:.2f}<extra></extra>",
        )
        for label, name in enumerate(result.table.classes)
        for own in [raises == label]
    ]
    return plots.figure(
        bars,
        "Weight",
        height=90 + 17 * len(drawn),
        xaxis={"range": [0, 1]},
        yaxis={"tickvals": places, "ticktext": names, "range": [places[-1] + 1, -1]},
        barmode="overlay",
    )


def _editor(result: Result, pairs: pd.DataFrame) -> None:
    experiment, found = result.experiment, result.estimator.details_.pairs
    key = f"wbbn weights {hash(experiment)}"

    def store() -> None:
        edited = st.session_state[key]["edited_rows"].items()
        changes = {int(place): row["Weight"] for place, row in edited if row.get("Weight")}
        settings.set_parameters(experiment.method, weighting="typed", weights=found.typed(changes))

    st.markdown("**Type your own weights**")
    st.data_editor(
        pairs,
        hide_index=True,
        height=285,
        disabled=pairs.columns[:-1],
        column_config={
            "Input": st.column_config.TextColumn(width=90),
            "Value": st.column_config.TextColumn(width=80),
            "Rows": st.column_config.NumberColumn(width=45),
            "Positive rate": st.column_config.NumberColumn("Rate", format="%.3f", width=50),
            "Weight": st.column_config.NumberColumn(
                format="%.3f", min_value=LEAST_WEIGHT, max_value=1.0, step=0.001, required=True
            ),
        },
        key=key,
        on_change=store,
        alt="Each pair's rows, positive rate and weight",
    )
    st.caption(
        "Rows and rates are from the training rows. Changing a weight keeps the others, and "
        f"switches to typed weighting, where a pair never given a weight has {UNTYPED_WEIGHT:g}."
    )


def _without_weights(result: Result) -> None:
    st.markdown("**The same run without weights**")
    if result.experiment.settings["weighting"] == "equal":
        st.caption("This run has equal weights. Choose rank or typed weights to compare the two.")
        return
    plain = result.experiment.changed(weighting="equal", weights=None)
    quick = plain.estimate_seconds() < QUICK_SECONDS
    state = track("wbbn equal", plain, training(plain), auto=quick, verb="Run it")
    if not state.fresh:
        return
    runs = {"With weights": result, "Without": state.value}
    st.dataframe(pd.DataFrame({name: _figures(run) for name, run in runs.items()}), alt="Both runs")
    ours, theirs = ({rule[:2] for rule in run.model.rules} for run in runs.values())
    score, low, high = getattr(result.test, result.metric)
    gain, inside = score - state.value.score(), low <= state.value.score() <= high
    st.caption(
        f"On {result.measured_on}, weights change {metric_words(result.metric)} by "
        f"{100 * gain:+.1f} points"
        f"{', which is within its 95% interval' if inside else ''}. "
        f"Strong rules in common: {len(ours & theirs)}."
    )


def _figures(result: Result) -> dict[str, str]:
    return {
        **{METRICS[m][0]: result.test.show(m) for m in (result.metric, "sensitivity", "auc")},
        CLASS_RULES: f"{result.estimator.details_.stages[CLASS_RULES]:,}",
        STRONG_RULES: f"{result.model.size}",
    }

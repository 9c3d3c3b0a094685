"""How many rules each stage leaves, and where the class rules lie."""

from typing import Any

import streamlit as st

from dashboard.charts import plots
from dashboard.text import plot_text
from dashboard.views.training import learning_curve
from pima_models.evaluation.result import Result
from pima_models.rendering.palette import LIT, NEUTRAL
from pima_models.rendering.wording import part_of
from pima_models.wbbn.findings import CLASS_RULES

_SYMBOLS = ("circle", "diamond")  # of the negative and the positive class
# The legend fills these black, so on a dark page only the outline shows.
_BY_LIFT = {"coloraxis": "coloraxis", "size": 8, "line": {"color": NEUTRAL, "width": 1}}


def mining_panel(result: Result) -> None:
    findings = result.estimator.details_
    stages, cloud = st.columns([2, 3], gap="medium")
    with stages:
        st.markdown("**What each stage leaves**")
        plots.show(_stage_figure(result), "wbbn stages", "Sets and rules left at each stage")
        filtering = result.experiment.settings["partial_rules"]
        st.caption(
            "An itemset is a set of conditions, and is frequent if it reaches the minimum support. "
            "Apriori finds them level by level, each from the frequent ones a condition shorter. "
            + (
                "It survives only through a confident two- or multi-attribute rule."
                if filtering
                else "Partial rules are not required here, so every frequent itemset survives."
            )
        )
    with cloud:
        st.markdown("**Class rules, on the training rows**")
        if count := findings.stages[CLASS_RULES]:
            plots.show(_cloud_figure(result), "wbbn cloud", "Support against confidence, by lift")
            drawn = len(findings.listed[CLASS_RULES])
            st.caption(
                "Dashed lines are the thresholds. A lift (WBL) above 1 makes the class likelier. "
                + part_of(drawn, count)
            )
        else:
            st.info("None at these settings.")
    if len(result.estimator.history_) > 1:
        st.markdown(f"**{result.curve_name} as strong rules are added**")
        learning_curve(result)


def _stage_figure(result: Result) -> plots.Chart:
    stages = result.estimator.details_.stages
    bars = plots.bar(
        x=list(stages.values()),
        y=list(stages),
        orientation="h",
        texttemplate="%{x:,}",
        textposition="outside",
        marker={"color": result.experiment.entry.colour},
        hoverinfo="skip",
    )
    room = {"range": [0, 1.3 * max(1, *stages.values())]}
    return plots.figure([bars], "Count", "", 340, xaxis=room, yaxis={"autorange": "reversed"})


def _cloud_figure(result: Result) -> plots.Chart:
    findings, settings = result.estimator.details_, result.experiment.settings
    rules, texts = findings.listed[CLASS_RULES], findings.table(CLASS_RULES)["If"].to_numpy()
    traces = [
        plots.scatter(
            x=rules.support[own],
            y=rules.confidence[own],
            mode="markers",
            name=f"For {plot_text(name)}",
            marker={"color": rules.lift[own], "symbol": _SYMBOLS[label]} | _BY_LIFT,
            text=[plot_text(text) for text in texts[own]],
            hovertemplate="%{text}<br>support %{x:.1%}, WBC %{y:.1%}, WBL %{marker.color:.2f}",
        )
        for label, name in enumerate(result.table.classes)
        for own in [rules.then == label]
    ]
    strong = plots.scatter(
        x=[rule.support for rule in result.model.rules],
        y=[rule.confidence for rule in result.model.rules],
        mode="markers",
        name="Strong",
        marker={"symbol": "circle-open", "size": 15, "color": LIT, "line": {"width": 3}},
        hoverinfo="skip",
    )
    line: dict[str, Any] = {"type": "line", "line": {"color": NEUTRAL, "dash": "dash", "width": 1}}
    support, confidence = settings["min_support"], settings["min_confidence"]
    return plots.figure(
        [*traces, strong],
        "Weighted support",
        "Weighted confidence (WBC)",
        340,
        xaxis={"tickformat": "~%"},
        yaxis={"tickformat": "~%"},
        coloraxis={
            "colorscale": [[0, "#B9BEC7"], [0.5, "#2FA58D"], [1, "#8E3BC4"]],
            "colorbar": {"title": {"text": "WBL"}, "thickness": 12},
        },
        shapes=[
            line | {"x0": support, "x1": support, "y0": 0, "y1": 1, "yref": "paper"},
            line | {"y0": confidence, "y1": confidence, "x0": 0, "x1": 1, "xref": "paper"},
        ],
    )

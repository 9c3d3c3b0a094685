"""One paper's claims beside our results."""

from typing import Any

import streamlit as st

from dashboard.charts import plots
from dashboard.charts.ranking import ranking_axis, ranking_height
from dashboard.text import md
from pima_models.rendering.palette import NEUTRAL
from pima_models.studies.papers.findings import OURS_IS_HIGHER, PAPERS, Finding, PaperCheck

_BADGES = {
    "reproduced": "green",
    "not reproduced": "red",
    OURS_IS_HIGHER: "blue",
    "cannot be checked": "gray",
}
_OURS, _PUBLISHED = "#0E9F8E", "#D65F9E"


def paper_panel(paper: str, check: PaperCheck) -> None:
    findings = [finding for finding in check.findings if finding.paper == paper]
    st.caption(f"{PAPERS[paper]}. {check.source}")
    if measured := [f for f in findings if f.ours and f.percent and not (f.bound or f.exact)]:
        plots.show(_claims_figure(measured), "claims", "Published figures beside ours")
    for finding in findings:
        with st.container(border=True, gap="xxsmall"):
            st.markdown(f"**{md(finding.claim)}** :{_BADGES[finding.label]}-badge[{finding.label}]")
            figures = {
                "Published": finding.published_text,
                "Worked out" if finding.exact else "Ours, by its protocol": finding.ours_text,
                "Ours, on held-out rows": finding.held_out_text,
            }
            st.markdown(
                " · ".join(f"{name}: **{text}**" for name, text in figures.items() if text != "–")
            )
            st.caption(md(finding.reason))
    if facts := [fact.text for fact in check.facts if fact.paper == paper]:
        st.subheader("What else the numbers say", anchor=False)
        st.markdown("\n".join(f"- {md(text)}" for text in facts))
    st.caption(
        "Ours is the mean ± one standard deviation over seeds, with the paper's settings and "
        "protocol. A figure counts as reproduced if it lies in our range, the chart's bar: within "
        "two standard deviations of the mean, and between the lowest and highest seed. A statement "
        "such as “beats” or “stays above” must hold for most seeds. “Held-out” is 10-fold "
        "cross-validation of the same settings. “Not reproduced” says that our reading of the "
        "paper gives another number; it does not say why."
    )


def _claims_figure(findings: list[Finding]) -> plots.Chart:
    spreads = [finding.ours for finding in findings if finding.ours]
    reach = {
        "array": [spread.reach[1] - spread.mean for spread in spreads],
        "arrayminus": [spread.mean - spread.reach[0] for spread in spreads],
        "thickness": 3,
        "width": 0,
    }
    series: list[tuple[str, list[Any], str, str, Any]] = [
        ("Ours, by its protocol", [s.mean for s in spreads], _OURS, "circle", reach),
        ("Ours, held out", [f.held_out for f in findings], NEUTRAL, "square-open", None),
        ("Published", [f.published for f in findings], _PUBLISHED, "diamond", None),
    ]
    traces = [
        plots.scatter(
            x=values,
            y=list(range(len(values))),
            error_x=bars,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 11},
            name=name,
            hovertemplate="%{x:.1%}",
        )
        for name, values, colour, symbol, bars in series
        if any(values)
    ]
    names = [finding.claim for finding in findings]
    percent = {"tickformat": "~%", "showgrid": True, "side": "top"}
    height = ranking_height(names) + 30
    return plots.figure(
        traces,
        "",
        "",
        height,
        legend={"orientation": "h", "x": 0, "yref": "container", "y": 1, "yanchor": "top"},
        xaxis=percent,
        yaxis=ranking_axis(names),
    )

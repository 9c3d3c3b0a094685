"""The Data page: where the table comes from, and what is in it."""

import numpy as np
import streamlit as st

from dashboard.charts import plots
from dashboard.charts.distributions import correlation_figure, distribution_figure, missing_figure
from dashboard.state import link, tables
from dashboard.text import md
from dashboard.views.data.upload import table_box, upload_preview
from dashboard.widgets.controls import control, lazy_tabs
from dashboard.widgets.heading import heading
from dashboard.widgets.rows import show_rows
from pima_models.evaluation.experiment import MISSING
from pima_models.rendering.palette import CLASS_COLOURS
from pima_models.rendering.wording import counted, shorten
from pima_models.tables.summary import column_facts, correlations, repeated_rows
from pima_models.tables.table import Table

_MOST_CHARTS, _FIRST_CHARTS, _MOST_CORRELATED, _MOST_GAPS = 16, 8, 14, 20


def data_page() -> None:
    table = tables.current()
    with st.sidebar:
        table_box()
        control(MISSING, MISSING.name, "impute", resets=[f"compare.{MISSING.name}"])
        st.caption("The table and this choice hold on every page.")
    about = table.about or "Your own table. Check below that it was read as you meant."
    heading("Data", f"{about} For teaching and research, not for clinical use.", table)
    with st.container(key="preview"):
        upload_preview()
    _balance(table)
    panels = {
        "Distributions": _distributions,
        "Correlations": _correlations,
        "Missing values": _missing,
        "Columns": _columns,
        "Rows": _rows,
    }
    lazy_tabs(panels, table)


def _prepared(table: Table) -> Table:
    return table.prepared(link.read(MISSING, MISSING.name, "impute"))


def _balance(table: Table) -> None:
    rows, inputs = table.frame.shape
    counts = np.bincount(table.labels)
    with st.container(horizontal=True, gap="medium"):
        st.metric("Synthetic rows" if table.origin == "synthetic" else "Rows", f"{rows:,}")
        st.metric("Inputs", inputs)
        for label, role in ((1, "positive"), (0, "negative")):
            st.metric(
                f":color[■]{{foreground='{CLASS_COLOURS[label]}'}} "
                + md(shorten(table.classes[label])),
                f"{counts[label] / rows:.1%}",
                delta_description=f"{counts[label]:,} {role}",
            )
        st.metric(
            "Repeated rows",
            f"{repeated_rows(table):,}",
            help="Rows with the same inputs as an earlier one. Copies stay on one side of a "
            "split, so that no model is tested on a row that it has seen.",
        )
        if column := table.reading.group:
            st.metric(
                "Groups",
                f"{table.patients.max() + 1:,}",
                help=f"Rows with the same {md(column)} stay on one side of every split.",
            )


def _distributions(table: Table) -> None:
    table, names = _prepared(table), list(table.frame)
    if len(names) > _MOST_CHARTS:
        names = st.multiselect(
            f"Inputs to draw, of {len(names)}",
            names,
            names[:_FIRST_CHARTS],
            max_selections=_MOST_CHARTS,
            key=f"drawn {table.digest}",
        )
    with st.grid(4, min_column_width=200, gap="small"):
        for place, name in enumerate(names):
            chart = distribution_figure(table, name)
            plots.show(chart, f"distribution {place}", f"{name} in each class")
    st.caption(
        f"Each class's known values add up to 100%, in {len(table.labels):,} rows of "
        f"{md(table.title)}. The less the colours overlap, the more that input tells."
    )


def _correlations(table: Table) -> None:
    found = correlations(_prepared(table), _MOST_CORRELATED)
    if len(found) < 2:
        st.info("No input varies, so there is nothing to correlate.")
        return
    plots.show(correlation_figure(found), "correlations", "Correlations between the inputs")
    st.caption(
        f"Rank correlations in {md(table.title)}: +1 means that two rise together, −1 that one "
        "falls as the other rises, and 0 neither. The last row is the positive class. At most "
        f"{_MOST_CORRELATED} inputs are shown, those most related to it; large tables are sampled."
    )


def _missing(table: Table) -> None:
    gaps = table.frame.isna()
    cells, rows = int(gaps.to_numpy().sum()), len(gaps)
    if not cells:
        st.markdown("No value is missing.")
        return
    incomplete = int(gaps.to_numpy().any(axis=1).sum())
    st.markdown(
        f"**{counted(cells, 'missing value')}** in **{counted(incomplete, 'row')}**. Imputing "
        f"fills them from the training rows; dropping leaves {counted(rows - incomplete, 'row')}; "
        "keeping them as zeros lets a model take them for measurements."
    )
    counts = gaps.sum()
    worst = counts[counts > 0].nlargest(_MOST_GAPS).index
    shares = gaps[worst].groupby(table.labels).mean()
    plots.show(missing_figure(shares, table.classes), "gaps", "Missing values by class")
    if (counts > 0).sum() > _MOST_GAPS:
        st.caption(f"The {_MOST_GAPS} inputs with most gaps. The Columns tab counts them all.")
    if zeros := table.reading.zero_missing:
        st.caption(f"A zero counts as missing in {md(shorten(', '.join(zeros), 200))}.")


def _columns(table: Table) -> None:
    st.dataframe(column_facts(table.frame), hide_index=True, alt="Each input's kind and range")


def _rows(table: Table) -> None:
    table = _prepared(table)
    show_rows(table, np.arange(len(table.labels)), "table")

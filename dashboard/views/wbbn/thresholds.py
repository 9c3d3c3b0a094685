"""The paper's four pairs of thresholds, and a heat map over both."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from dashboard.charts import plots
from dashboard.charts.heat_map import Square, heat_map, ticks
from dashboard.jobs.running import placed
from dashboard.jobs.tracking import QUICK_SECONDS, track
from dashboard.state import settings
from dashboard.widgets.controls import tied
from pima_models.evaluation.display import blind_sentence
from pima_models.evaluation.experiment import Experiment
from pima_models.evaluation.metrics import METRICS
from pima_models.evaluation.result import Result
from pima_models.evaluation.sweep import OPTIMISM
from pima_models.studies.thresholds import GRID, Cell, grid_experiments, threshold_map
from pima_models.wbbn.entry import CONFIDENCES, PAPER_THRESHOLDS, SUPPORTS

_PAIRS = {f"{100 * pair[0]:.0f}/{100 * pair[1]:.0f}": pair for pair in PAPER_THRESHOLDS}


def _use(experiment: Experiment, support: float, confidence: float) -> None:
    settings.set_parameters(experiment.method, min_support=support, min_confidence=confidence)


def _thresholds(experiment: Experiment) -> tuple[float, float]:
    return experiment.settings["min_support"], experiment.settings["min_confidence"]


def paper_thresholds(experiment: Experiment) -> None:
    present = next((name for name, pair in _PAIRS.items() if pair == _thresholds(experiment)), None)
    st.html("<style>.st-key-wbbn-pair button {padding-inline: 0.25rem}</style>")  # four in a line
    st.segmented_control(
        "The paper's thresholds",
        list(_PAIRS),
        help="The four pairs of minimum support and confidence that the paper tried, in percent.",
        width="stretch",
        **tied(
            "wbbn pair", present, lambda name: _use(experiment, *_PAIRS[name]) if name else None
        ),
    )


def thresholds_panel(result: Result) -> None:
    # Every cell sets both thresholds, so moving either leaves the map as it is.
    experiments = grid_experiments(result.experiment)
    quick = sum(experiment.estimate_seconds() for experiment in experiments) < QUICK_SECONDS
    key, work = ("wbbn map", experiments[0]), partial(threshold_map, experiments[0])
    state = track("wbbn map", key, placed(work), auto=quick, verb="Draw the heat maps")
    cells = state.value if state.fresh else {}
    if not cells:
        st.caption(f"The heat maps train the model at {len(GRID)} pairs of thresholds.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**{METRICS[result.metric][0]} (%) on {result.measured_on}**")
        _heat_map(result, cells, "scores", lambda cell: 100 * cell.score, ".1f")
    with right:
        st.markdown("**Class rules that pass**")
        _heat_map(result, cells, "rules", lambda cell: cell.class_rules, ",")
    support, confidence = best = max(cells, key=lambda pair: cells[pair].score)
    st.caption(
        f"Click a cell to use its thresholds. The best is {cells[best].score:.1%}, at support "
        f"{support:.0%} and confidence {confidence:.0%}. {OPTIMISM} "
        + blind_sentence(result.metric, result.blind_score(result.metric))
    )


def _heat_map(
    result: Result,
    cells: Mapping[tuple[float, float], Cell],
    name: str,
    value: Callable[[Cell], float],
    form: str,
) -> None:
    key = f"wbbn map {name} {hash(result.experiment)}"

    def choose() -> None:
        for point in st.session_state[key].selection.points:
            _use(result.experiment, SUPPORTS[point["x"]], CONFIDENCES[point["y"]])

    def square(cell: Cell | None) -> Square:
        if cell is None:
            return Square(None, "", "Not run")
        hover = f"{cell.class_rules:,} class rules, {cell.strong_rules} strong"
        return Square(value(cell), format(value(cell), form), hover)

    framed = [
        (x, y)
        for x, support in enumerate(SUPPORTS)
        for y, confidence in enumerate(CONFIDENCES)
        if (support, confidence) == _thresholds(result.experiment)
    ]
    chart = heat_map(
        [[square(cells.get((s, c))) for s in SUPPORTS] for c in CONFIDENCES],
        ticks([f"{share:.0%}" for share in SUPPORTS]),
        ticks([f"{share:.0%}" for share in CONFIDENCES]),
        {"colorscale": [[0, "#EDEFF7"], [1, result.experiment.entry.colour]]},
        framed,
        x="Minimum support",
        y="Minimum confidence",
        height=300,
    )
    alt = f"A heat map of {name} over both thresholds"
    plots.show(chart, key, alt, on_select=choose, selection_mode="points")

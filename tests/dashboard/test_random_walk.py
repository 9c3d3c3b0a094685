"""One visitor who wanders over every page, tab, preset and table meets no error."""

import random

import pytest

from dashboard.navigation import TITLES
from tests.driving import go, panels, settle

# Where a setting is refused, the page says why and goes on.
REFUSALS = ("cannot be larger", "add up to more", "coefficients", "needs two conditions", "limit")
SLOW = ("generations", "population", "repeats", "sweep.", "shuffles", "splits", "epochs", "seeds")
SKIPPED = ("Train", "Run", "Draw", "Shuffle", "Grow", "The paper's run", "All")
QUICK = {
    "compare.tuned": "c45,fuzzy",
    "folds": "3",
    "sweep.method": "c45",
    "sweep.seeds": "1",
    "papers.splits": "10",
    "softset.shuffles": "2",
    "nand.seeds": "2",
}


def moves(app, chance):
    """Everything that a visitor could do to the widgets in view, by name."""
    found = {}
    for slider in app.slider:
        if not isinstance(slider.value, tuple | list):
            value = slider.value + slider.step * chance.choice([-2, -1, 1, 2])
            value = type(slider.value)(min(max(value, slider.min), slider.max))
            found[slider.key or slider.label] = slider, value
    for toggle in app.toggle:
        found[toggle.key] = toggle, not toggle.value
    for widget in (*app.selectbox, *app.select_slider):
        if widget.options and not widget.form_id and not isinstance(widget.value, tuple | list):
            found[widget.key or widget.label] = widget, chance.choice(widget.options)
    for group in app.button_group:
        if isinstance(group.value, str):
            found[group.key or group.label] = group, chance.choice(group.options)
    for button in app.button:
        if not (button.disabled or button.label.startswith(SKIPPED)):
            found[button.label] = button, True
    return {name: move for name, move in found.items() if not any(s in str(name) for s in SLOW)}


def choose(widget, value):
    """An option is given by its label, as a browser gives it."""
    if isinstance(value, str):
        widget.root.session_state["$$STREAMLIT_INTERNAL_KEY_TESTING"][widget.id] = str
    return widget.set_value(value).run()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_a_random_walk_meets_no_error(open_app, hostile, seed):
    chance, app = random.Random(seed), open_app("data", QUICK, hostile)
    for page in chance.sample(list(TITLES), len(TITLES)):
        go(app, page)
        tabs = list(panels(app))
        for tab in chance.sample(tabs, len(tabs)) * (3 if len(tabs) == 1 else 1):
            app.session_state["link"] = app.session_state["link"] | {"tab": tab}
            possible = moves(settle(app), chance)
            favoured = [name for name in possible if str(name).endswith(("preset", "table"))]
            name = chance.choice([*possible, *favoured * 4])
            print(page, tab, name, possible[name][1])
            settle(choose(*possible[name]))
            assert [e.value for e in app.error if not any(r in e.value for r in REFUSALS)] == []
            if app.session_state.page != page:
                go(app, page)

"""The Side by side page, with and without a browser."""

from xml.etree import ElementTree

import pytest

from dashboard.state.packing import pack
from dashboard.views.side_by_side.slide import slide
from pima_models import METHODS, Experiment, run
from pima_models.evaluation.saving import SavedRun, dump_runs
from tests.driving import click, go, labelled, settle, shown, texts, wait_until_idle

PAGE = "side_by_side"
PAPERS = [name for name, method in METHODS.items() if method.page]


def column(app, letter):
    return shown(app, f"column {letter}")


def test_it_opens_on_a_circuit_beside_an_equation_on_shared_rows(open_app):
    app = open_app(PAGE, {"seed": "3", "protocol": "paper", "table": "brfss"})
    a, b = column(app, "a"), column(app, "b")
    assert app.get("graphviz_chart") and app.latex
    assert a.experiment.design == b.experiment.design and a.aim == b.aim
    assert (a.folds[0].test == b.folds[0].test).all()
    assert f"in balanced accuracy, on {a.measured_on} (95% interval" in texts(app)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.slow_unless(name="nand-ga")
def test_any_method_is_shown_traced_and_taken_away(open_app, hostile, name):
    app = open_app(PAGE, {"a.method": name, "b.method": "c45"}, hostile)
    settle(labelled(app.selectbox, "Held-out row").select_index(0).run())
    for tab in ("Inputs and cuts", "Regions", "Take away"):
        assert not go(app, PAGE, tab=tab).error
    figure = ElementTree.fromstring(slide({"A": column(app, "a"), "B": column(app, "b")}, ["<b>"]))
    assert "Really ![](z)" in "".join(figure.itertext()) and figure.find(".//{*}b") is None


def test_a_change_trains_its_own_column_and_marks_what_differs(open_app):
    app = open_app("c45", {"c45.most_leaves": "4"})
    app = settle(click(app, "This beside a copy"))
    before = column(app, "a")
    assert before.experiment.parameters == {"most_leaves": 4}
    assert "give every held-out row the same score" in texts(app)
    app.session_state["link"] |= {"b.c45.most_leaves": "2"}
    assert column(settle(app), "a") is before and column(app, "b").size == 2
    assert "Settings that differ:**] most leaves: 2" in texts(app)
    assert texts(app).count("Only here") == 1
    assert shown(go(app, "c45"), "c45").experiment.parameters == {"most_leaves": 4}


def test_paper_beside_tuned_is_one_click(open_app):
    app = settle(click(open_app("wbbn", {"wbbn.strong_rules": "3"}), "Paper beside tuned"))
    assert [column(app, letter).experiment.title for letter in "ab"] == [
        "Bayesian rules (paper)",
        "Bayesian rules (tuned)",
    ]


def test_a_duplicate_stands_beside_its_column_and_the_link_carries_all(open_app):
    app = open_app(PAGE, {"b.gp.generations": "5"})
    settle(app.button("arrange b").click().run())
    again = open_app(PAGE, app.session_state["link"])
    assert again.session_state["link"][f"{PAGE}.columns"] == "bca"
    assert column(again, "c").experiment.parameters == {"generations": 5}
    assert len(settle(again.button("arrange a").click().run()).metric) == 2


def test_a_pinned_run_fills_a_column(open_app, stand_in):
    pin = Experiment(stand_in, "c45", "paper", {"smallest_leaf": 30})
    app = open_app(PAGE, {"pins": pack(dump_runs([SavedRun.of(pin)]))})
    settle(app.selectbox("a.method").select_index(len(METHODS)).run())
    assert column(app, "a").experiment == pin.changed(aim="auto")


def test_an_impossible_setting_stops_its_own_column_alone(open_app):
    app = open_app(PAGE, {"a.nand-ga.population": "2"})
    assert "cannot be larger" in app.error[0].value and len(app.metric) == 1


def test_a_columns_edit_waits_while_its_sets_are_gone(open_app):
    edit = {"a.method": "fuzzy", "a.fuzzy.sets": '{"Glucose": {"medium": [90, 120, 150]}}'}
    app = open_app(PAGE, edit)
    settle(labelled(app.selectbox, "Table").set_value("heart").run())
    assert not app.error and "Set aside" in texts(app)


@pytest.mark.parametrize("name", [*PAPERS, "threshold", "majority"])
def test_a_verdict_changes_only_with_the_inputs_and_at_the_cuts_that_are_shown(stand_in, name):
    result = run(Experiment(stand_in, name))
    cuts, moved = result.model.cuts(), result.estimator.encode(stand_in.frame.dropna())
    before = result.model.scores(moved)
    for position in range(moved.shape[1]):
        if position not in cuts:
            moved[:, position] = 0
        elif name in ("nand-ga", "wbbn", "c45", "softset-mean", "threshold"):
            tops = [*cuts[position], 1e6]
            moved[:, position] = [next(t for t in tops if v <= t) for v in moved[:, position]]
    assert result.model.scores(moved) == pytest.approx(before)


def test_a_mutation_rate_changes_its_own_circuit_and_matrix_alone(page):
    page.goto(f"/{PAGE}?b.method=nand-ga")
    wait_until_idle(page)

    def seen(letter):
        own = page.locator(f".st-key-column-{letter}")
        own.locator("svg .node").first.wait_for()
        matrix = own.locator(f".st-key-confusion-{letter}").inner_text()
        return own.locator("svg .node text").all_text_contents(), matrix

    a, b = seen("a"), seen("b")
    page.locator(".st-key-column-b").get_by_role("slider", name="Mutation rate").press("Home")
    page.wait_for_url("**b.nand-ga.mutation_rate=*")
    page.locator(".st-key-column-a").get_by_text("Settings that differ").wait_for()
    wait_until_idle(page)
    assert seen("a") == a == b
    assert seen("b")[0] != b[0] and seen("b")[1] != b[1]


@pytest.mark.parametrize("pair", list(zip(PAPERS, PAPERS[1:] + PAPERS[:1], strict=True))[::2])
def test_nothing_scrolls_sideways_and_a_phone_stacks_the_columns(page, pair):
    page.goto(f"/{PAGE}?a.method={pair[0]}&b.method={pair[1]}")
    scrolling = """() => [...document.querySelectorAll(
        '.stMain, .st-key-columns :is(.katex-display, [data-testid=stGraphVizChart])')]
        .filter((box) => box.scrollWidth > box.clientWidth + 2).length"""
    for width, level in ((1280, True), (390, False)):
        page.set_viewport_size({"width": width, "height": 720})
        wait_until_idle(page)
        a, b = (page.locator(f".st-key-column-{letter}").bounding_box() for letter in "ab")
        assert (a["y"] == b["y"]) == level
        assert not level or not page.evaluate(scrolling)


def test_slow_columns_run_together_and_each_has_its_stop(page):
    slow = "&".join(f"{x}.nand-ga.generations=1000000&{x}.nand-ga.population=400" for x in "ab")
    page.goto(f"/{PAGE}?b.method=nand-ga&b.nand-ga.gates=9&{slow}")
    page.locator(".st-key-race .legendtext").nth(1).wait_for()
    page.locator(".st-key-column-a").get_by_role("button", name="Stop").click()
    page.locator(".st-key-column-a").get_by_text("this is the best so far").wait_for()
    assert page.locator(".st-key-column-b").get_by_role("progressbar").is_visible()

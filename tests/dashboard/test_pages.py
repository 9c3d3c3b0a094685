"""What holds on every page."""

import re

import pytest

from dashboard.navigation import TITLES
from dashboard.views import home
from dashboard.widgets.controls import SECTIONS
from pima_models import METHODS
from tests.driving import panels, settle, texts

METHOD_PAGES = sorted({method.page for method in METHODS.values() if method.page})
MARKUP = re.compile(r"(?<!\\)(!\[\]\(|<b>x|<i>)")


RELEASED_TABS = {
    "nand": "Rule, Chromosome, Cut points, Evolution, Swarm, Scores, Score a file, Take away",
    "gp": "Genes, Evolution, Inputs, Surface, One row, Export",
    "softset": "One row, Shuffles, Surface",
    "fuzzy": "Rules, Rule viewer, Surface, Learning",
    "wbbn": "Rules, Weights, Mining, Network, Thresholds, One row",
    "neuro_fuzzy": "Tree, Rules, Rule viewer, Edit sets, Learning, Surface",
    "c45": "Rules, Pruning, Text, Surface",
    "glycemic": "Four systems, Rules, Tree, 10,000 patients, One patient, Cohort",
}
ALONE = dict.fromkeys(["Cut points", "Weights", "Edit sets"], "Build") | {
    "Pruning": "How it works",
    "Tree": "How it works",
    "Rules": "Model",
}
# Each method in both presets, and the pages that have none.
LINKS = [
    (method.page, {f"{name}.preset": preset} | chosen | quick)
    for name, method in METHODS.items()
    for preset in ("tuned", "paper")
    for quick in [{f"{name}.generations": "20"} if method.page in ("nand", "gp") else {}]
    for chosen in [
        {f"{method.page}.method": name} if method.page in ("nand", "softset", "wbbn") else {}
    ]
    if method.page
] + [(page, {}) for page in TITLES if page not in METHOD_PAGES]


@pytest.mark.parametrize(("page", "link"), LINKS)
def test_every_panel_keeps_an_uploads_words_as_text(open_app, hostile, page, link):
    app = open_app(page, link | {"nand.seeds": "2", "softset.shuffles": "2"}, hostile)
    for _ in panels(app):
        for picker in (box for box in app.selectbox if box.label == "Held-out row"):
            settle(picker.select_index(0).run())
        assert not app.error
        assert not [each for each in app.get("html") if "<b>x</b>" in each.proto.body]
        sentences = [*app.markdown, *app.caption, *app.info, *app.warning, *app.subheader]
        labels = [*app.button, *app.slider, *app.selectbox, *app.metric, *app.number_input]
        shown = [t.value for t in sentences if not getattr(t, "allow_html", False)]
        assert not [text for text in shown + [w.label for w in labels] if MARKUP.search(text)]


@pytest.mark.parametrize("page", METHOD_PAGES)
def test_a_method_page_opens_on_a_result_beside_the_majority(open_app, page):
    app = open_app(page)
    assert app.metric[0].label == "Accuracy on 231 held-out rows"
    assert "Majority **64.9%**" in texts(app)
    assert [tab.label for tab in app.tabs] == [
        name for name in SECTIONS if name in [t.label for t in app.tabs]
    ]
    assert "synthetic" in app.selectbox("table").format_func(app.selectbox("table").value)


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("gp.population", "-4", "population must be"),
        ("gp.speed", "1", "no parameter 'speed'"),
        ("gp.preset", "![](x)", "preset must be"),
        ("seed", "1e999", "seed must be"),
        ("table", "../secret.csv", "no table"),
        ("pins", "abc", "pinned runs are damaged"),
        ("colour", "red", "no setting 'colour'"),
    ],
)
def test_an_edited_link_names_its_fault_and_keeps_the_rest(open_app, key, text, cause):
    app = open_app("gp", {"gp.generations": "7", key: text})
    assert cause in app.error[0].value.replace("\\", "")
    assert app.session_state["tracked gp"].value.experiment.parameters == {"generations": 7}


@pytest.mark.slow
def test_home_ranks_the_tuned_presets_and_lets_slow_ones_wait(open_app, monkeypatch):
    monkeypatch.setitem(home._MOST_UNASKED_CELLS, "paper", 0)
    app = open_app("home")
    assert app.get("plotly_chart") and "scored by 10-fold" in texts(app)
    assert app.button("start rings").label == "Add the paper presets"


def test_a_link_made_on_an_upload_asks_for_it(open_app, hostile):
    app = open_app("gp", {"table": hostile.key})
    assert app.title[0].value == "This link needs its table"
    assert not app.metric


def test_a_slow_run_waits_to_be_asked_and_the_old_result_is_marked(open_app):
    app = open_app("nand")
    app.session_state["link"] |= {"nand-ga.preset": "paper", "protocol": "cv", "repeats": "10"}
    assert settle(app).button("start nand").label == "Train"
    assert any("earlier settings" in caption.value for caption in app.caption)


def test_one_patient_moves_every_verdict_together(open_app):
    def positives(values):
        app = open_app("patient", {"patient.moved": values})
        cards = [text.value for text in app.markdown if "-badge[" in text.value]
        assert len(cards) == len([m for m in METHODS.values() if m.page]) + 1
        return sum(":orange-badge[diabetes]" in card for card in cards)

    assert positives('{"Glucose": 70, "BMI": 20, "Age": 21}') <= 2
    assert positives('{"Glucose": 195, "BMI": 45, "Age": 50}') >= 8


@pytest.mark.slow
@pytest.mark.parametrize("page", [*METHOD_PAGES, "glycemic"])
def test_a_released_link_opens_its_tab_in_one_of_the_sections(open_app, page):
    app = open_app(page)
    for name in RELEASED_TABS[page].split(", "):
        app.session_state["link"] = app.session_state["link"] | {"tab": name}
        choices = [g for g in settle(app).button_group if (g.key or "").startswith("panel ")]
        assert (
            choices[0].value == name if choices else app.session_state[f"tab {page}"] == ALONE[name]
        )
    assert re.search(r"After .* \(\d{4}", texts(app))

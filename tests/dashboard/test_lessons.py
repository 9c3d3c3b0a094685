"""Each lesson's answer, by following its steps in the app; and lessons as files."""

import re

import pytest

from dashboard.lessons import reading
from dashboard.lessons.printing import printed
from dashboard.lessons.reading import SHIPPED, TEMPLATE, read_folder, read_lesson
from pima_models import InputError
from pima_models.cli.main import main
from pima_models.studies.walkthrough import walkthrough
from tests.driving import click, labelled, settle, shown, texts


class Student:
    """Moves the controls that the lesson names, by their labels."""

    def __init__(self, app, lesson):
        self.app, self.lesson = app, lesson

    @property
    def result(self):
        return shown(self.app, self.lesson.page)

    def set(self, label, value):
        kinds = ("slider", "select_slider", "selectbox", "toggle", "number_input", "button_group")
        widgets = [widget for kind in kinds for widget in getattr(self.app, kind)]
        assert label.casefold() in " ".join(" ".join(self.lesson.steps).split()).casefold()
        labelled(widgets, label).set_value(value)
        settle(self.app)
        return self.result

    def press(self, label):
        settle(click(self.app, label))
        return self.result

    def sees_steps(self, *terms):
        result = self.result
        steps = walkthrough(result, result.folds[0].test[0], result.estimator.moments[1])
        assert all(any(step.term.startswith(term) for step in steps) for term in terms)
        return {step.term: step.text for step in steps}


@pytest.fixture
def student(open_app):
    def opened(name):
        app = open_app(SHIPPED[name].page, SHIPPED[name].entries)
        assert SHIPPED[name].question in texts(app) and not app.error
        return Student(app, SHIPPED[name])

    return opened


def training(result):
    return result.train.accuracy.value


def test_majority(student):
    you = student("majority")
    published, mended = you.result, you.set("A tie is", "negative")
    assert (round(published.score(), 2), round(published.majority, 2)) == (0.67, 0.65)
    assert mended.score() == pytest.approx(0.76, abs=0.01)
    assert published.score("sensitivity") > 0.9 and mended.score("sensitivity") < 0.6


def test_tree(student):
    you = student("tree")
    assert you.result.size == 1
    you.press("Start from nothing")
    you.app.session_state["link"] |= {"c45.built": '[{"input": "East", "cut": 0}]'}
    for leaf in ("East <= 0", "East > 0"):
        nodes = settle(you.app).selectbox("tree node")
        settle(nodes.set_value(next(name for name in nodes.options if name.endswith(leaf))).run())
        you.press("Let C4.5 finish it")
    assert you.result.size == 4 and training(you.result) > 0.98


def test_overfitting(student):
    you = student("overfitting")
    large, small = you.result, you.set("Preset", "tuned")
    assert training(large) > large.score() + 0.07 and training(small) < training(large)
    assert small.size == pytest.approx(large.size / 2, rel=0.1)
    assert small.score() > large.score() - 0.005


def test_search(student):
    you = student("search")
    you.sees_steps("Chromosome", "Tournament", "Elitism")
    bred, drawn = you.result, you.set("Method", "nand-random")
    for settings in (bred.experiment.settings, drawn.experiment.settings):
        assert settings["population"] * settings["generations"] == 50_000
    assert training(bred) > training(drawn) + 0.08
    you.set("Method", "nand-ga")
    assert training(you.set("Mutation rate", 0.0)) < training(bred)


def test_equation(student):
    you = student("equation")
    assert training(you.result) < 0.6 < 0.8 < training(you.set("Greatest depth", 5))
    you.sees_steps("Least squares")
    you.app.session_state["link"] |= {"tab": "Build"}
    settle(you.app)
    you.press("Start from nothing")
    for gene in re.findall(r"\*\*([^*]*\^2[^*]*)\*\*", " ".join(you.lesson.steps[-1].split())):
        settle(you.app.text_input("new gene").set_value(gene).run())
    assert training(you.result) == you.result.score() == 1


def test_softset(student):
    you = student("softset")
    you.sees_steps("Totals")
    assert (len(you.result.folds[0].train), training(you.result)) == (9, pytest.approx(6 / 9))
    you.set("Weights", "difference")
    assert training(you.set("Fit a threshold", True)) == 1


def test_fuzzy(student):
    you = student("fuzzy")
    strengths = you.sees_steps("Fuzzification", "Rule strengths")["Rule strengths"]
    assert int(re.search(r"Here (\d+) of", strengths)[1]) > 1
    assert training(you.result) > 0.9 > 0.6 > training(you.set("Most conditions", 1))


def test_support(student):
    you = student("support")
    assert "0 pass" in you.sees_steps("Apriori", "Class rules")["Class rules"]
    you.set("Minimum support", 0.1)
    assert any(rule.label for rule in you.set("Minimum confidence", 0.5).model.rules)


def test_anfis(student):
    you = student("anfis")
    you.sees_steps("Layer 5", "Gradient step", "Decision tree")
    assert max(training(you.result), training(you.set("Epochs", 50))) < 0.8
    you.set("Epochs", 10)
    assert training(you.set("Sets per input", 5)) > 0.9


def test_rare(student):
    you = student("rare")
    plain, balanced = you.result, you.set("Aim", "balanced")
    assert (plain.score(), plain.majority) == pytest.approx((0.86, 0.86), abs=0.01)
    assert plain.score("sensitivity") < 0.25 and balanced.score("sensitivity") > 0.75
    assert balanced.score("accuracy") < 0.8


def test_aim(student):
    you = student("aim")
    most, nearly_all = you.result, you.set("Cases to find", 0.95)
    before, after = most.test.confusion, nearly_all.test.confusion
    assert after.fp > 1.5 * before.fp and after.fp - before.fp > 8 * (after.tp - before.tp) > 0
    assert most.model.rules == nearly_all.model.rules


@pytest.mark.slow
def test_winner(student):
    you = student("winner")
    best, second, *_ = order = list(you.result.results)
    real = {each.behind: each.is_real for each in you.result.differences if each.ahead == best}
    assert real["Majority"] and not real[second]
    assert list(you.set("Seed", 1).results)[:5] != order[:5]


def test_every_shipped_lesson_is_followed_above():
    assert [name for name in SHIPPED if f"test_{name}" not in globals()] == []


def test_the_answer_waits_until_it_is_asked_for(open_app):
    app = open_app("c45", SHIPPED["overfitting"].entries)
    assert "learnt their noise" not in texts(app)
    app.text_input("prediction of overfitting").set_value("*worse*").run()
    app.button_group("stage of overfitting").set_value("3. Answer").run()
    assert "learnt their noise" in texts(app) and "You predicted: *worse*" in texts(app)


OWN = TEMPLATE.format(link="http://lab.example:8501/gp?table=heart&gp.max_depth=2")


@pytest.mark.parametrize(
    "saved",
    [
        OWN.replace("\n", "\r\n"),
        OWN.replace("## Predict", "#PREDICT:").replace("# Your", "\n\nYour"),
        OWN.replace("1. ", "- ").replace("2. ", "* "),
        OWN.replace("http://lab.example:8501/", ""),
        OWN.replace("http", "<http").replace("depth=2", "depth=2>"),
    ],
)
def test_a_lesson_is_the_same_however_it_was_typed(saved):
    lesson = read_lesson("own", saved)
    assert lesson == read_lesson("own", OWN)
    assert (lesson.page, lesson.settings) == ("gp", {"table": "heart", "gp.max_depth": "2"})
    assert len(lesson.steps) == 2


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    for name in ("10 last.MD", "2-first.txt", "3-first.md", ".hidden.md", "rows.csv"):
        (tmp_path / name).write_text(OWN, "utf-8-sig")
    assert list(read_folder(tmp_path, "own-")) == ["own-first", "own-3-first.md", "own-last"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (OWN.replace("## Steps", "").encode(), "“## Steps”"),
        (OWN.replace("# Your question?", "").encode(), "start with its question"),
        (OWN.replace("/gp?", "/genes?").encode(), "no page of Pima Lab, but 'genes'"),
        (2 * OWN.encode(), "stands twice"),
        (OWN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_broken_lesson_is_named_before_the_server_starts(content, cause, tmp_path, capsys):
    (tmp_path / "week-1.md").write_bytes(content)
    with pytest.raises(SystemExit):
        main(["--lessons", str(tmp_path), "--no-browser"])
    assert re.search(f"'week-1.md'.*{cause}", capsys.readouterr().err)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="must hold 1 to"):
        read_folder(tmp_path)


def test_a_lecturers_text_stays_text_and_only_the_key_has_answers(open_app, monkeypatch):
    lesson = read_lesson("own-x", OWN.replace("What should the", "![](x) <b>**In bold** "))
    monkeypatch.setitem(reading.OWN, lesson.name, lesson)
    app = open_app("gp", lesson.entries)
    assert any(r"\!\[\](x) \<b\>" in each.value.replace("\u2060", "") for each in app.markdown)
    assert shown(app, "gp").experiment.parameters == {"max_depth": 2}
    sheet, key = (printed([*SHIPPED.values(), lesson], "", answers) for answers in (False, True))
    assert "&lt;b&gt;<b>In bold</b> students" in sheet
    assert "learnt their noise" in key and "learnt their noise" not in sheet

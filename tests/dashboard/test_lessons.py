"""Each lesson's conclusion, on the experiment that its link sets up."""

from dataclasses import replace

import pytest

from dashboard.views.lessons import LESSONS, lesson_link
from pima_models import run
from pima_models.evaluation.comparison import compare


@pytest.fixture
def lesson(open_app):
    def opened(name):
        app = open_app(LESSONS[name].page, lesson_link(name))
        assert LESSONS[name].question in app.info[0].value
        assert not app.error
        return app.session_state[f"tracked {LESSONS[name].page}"].value

    return opened


def accuracy(result):
    return result.test.accuracy.value


def test_published_fuzzy_rules_only_match_the_majority_until_ties_go_negative(lesson):
    published = lesson("majority")
    mended = run(published.experiment.changed(tie="negative"))
    assert round(accuracy(published), 2) == round(published.majority, 2) == 0.66
    assert accuracy(mended) == pytest.approx(0.76, abs=0.01)
    assert published.score("sensitivity") > 0.9 and mended.score("sensitivity") < 0.6


def test_the_large_tree_overfits(lesson):
    large = lesson("overfitting")
    small = run(replace(large.experiment, preset="tuned"))
    assert large.train.accuracy.value > accuracy(large) + 0.07
    assert small.size == pytest.approx(large.size / 2, rel=0.1)
    assert accuracy(small) > accuracy(large) - 0.005


def test_a_hundredth_of_the_search_costs_little(lesson):
    long = lesson("search")
    assert long.experiment.settings["generations"] == 100_000
    assert accuracy(run(long.experiment.changed(generations=1000))) > accuracy(long) - 0.02


def test_the_short_equation_does_as_well(lesson):
    long = lesson("equation")
    short = run(replace(long.experiment, preset="tuned"))
    assert short.size < long.size / 2
    assert accuracy(short) > accuracy(long) - 0.01


def test_the_rarer_class_needs_lower_support(lesson):
    strict = lesson("support")
    lenient = run(strict.experiment.changed(min_support=0.1, min_confidence=0.5))
    assert not any(rule.label for rule in strict.model.rules)
    assert any(rule.label for rule in lenient.model.rules)


def test_the_winner_beats_the_majority_but_not_the_runner_up(lesson):
    comparison = lesson("winner")
    best, second, *_ = order = list(comparison.results)
    real = {each.behind: each.is_real for each in comparison.differences if each.ahead == best}
    assert real["Majority"] and not real[second]
    reseeded = compare([replace(each, seed=1) for each in comparison.experiments.values()])
    assert list(reseeded.results)[:5] != order[:5]

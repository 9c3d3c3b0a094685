import json
from dataclasses import replace

import pytest

from pima_models import InputError, load_table, run
from pima_models.cli.main import main
from pima_models.studies.demonstrations import leak_experiments, luck_experiment
from pima_models.studies.papers.checking import check_papers, recorded_check
from pima_models.studies.papers.claims import CLAIMS
from pima_models.studies.papers.facts import exact_count
from pima_models.studies.papers.findings import PAPERS, Finding, Spread


@pytest.mark.parametrize(
    ("published", "obstacle", "verdict", "reason"),
    [
        (0.76, "", "reproduced", "inside our range of 73.0% to 77.0%, and 1 of 3 seeds"),
        (0.78, "", "not reproduced", "0 of 3 seeds reached it"),
        (0.958, "", "not reproduced", "above our range"),
        (0.6, "", "not reproduced", "below our range"),
        (0.76, "The rows are private.", "cannot be checked", "The rows are private."),
    ],
)
def test_the_verdict_follows_from_the_numbers(published, obstacle, verdict, reason):
    ours = Spread.of([0.73, 0.75, 0.77])
    finding = Finding(paper="", claim="", published=published, ours=ours, obstacle=obstacle)
    assert finding.verdict == verdict
    assert reason in finding.reason


@pytest.mark.parametrize("rows", [154, 307, 308, 768])
@pytest.mark.parametrize("share", [0.7604, 0.7591, 0.7468, 0.513])
def test_exact_counts_against_trying_every_count(share, rows):
    counts = [k for k in range(rows + 1) if f"{k / rows:.2%}" == f"{share:.2%}"]
    assert exact_count(share, rows, 2) == next(iter(counts), None)


@pytest.mark.parametrize("name", ["pima-synthetic", "heart"])
def test_no_other_table_gives_a_reproduction(name):
    with pytest.raises(InputError, match="not the original Pima table"):
        check_papers(load_table(name))


def test_the_record_covers_every_claim_and_says_that_it_is_one(capsys):
    main(["reproduce", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert printed["recorded"]
    assert [(f["claim"], f["published"]) for f in printed["findings"]] == [
        (claim.text, claim.published) for claim in CLAIMS
    ]
    main(["reproduce"])
    assert capsys.readouterr().out.startswith("Recorded by Pima Lab")


def test_the_record_is_what_the_original_gives(original):
    live, record = check_papers(original), recorded_check()
    assert not live.recorded
    for ours, recorded in zip(live.findings, record.findings, strict=True):
        assert ours.verdict == recorded.verdict, ours.claim
        assert ours.held_out == pytest.approx(recorded.held_out, abs=0.02), ours.claim
    facts = " ".join(fact.text for fact in live.facts)
    for known in ("584 of 768", "246 of the 392", "140 distinct", "625 of 768", "1.024", "77.3%"):
        assert known in facts


def test_a_check_can_be_stopped(stand_in):
    stopped = check_papers(replace(stand_in, origin="original"), lambda *_: True)
    assert stopped.findings == stopped.facts == []


def test_per_class_medians_leak(stand_in):
    honest, leaked = (run(each).test.accuracy.value for each in leak_experiments(stand_in))
    assert honest < 0.79 and leaked > 0.85


def test_one_split_is_luck(stand_in):
    folds = run(luck_experiment(stand_in, 100)).folds
    scores = [fold.on_test.confusion.accuracy for fold in folds]
    assert max(scores) - min(scores) > 0.1


@pytest.mark.parametrize("tab", PAPERS)
def test_the_page_marks_recorded_results(open_app, tab):
    app = open_app("papers", {"tab": tab})
    assert any("Recorded by Pima Lab" in caption.value for caption in app.caption)
    assert not any(button.key == "start papers" for button in app.button)


def test_the_page_offers_a_live_run_on_the_original(open_app, original):
    assert "your copy" in open_app("papers", table=original).button("start papers").label


def test_the_demonstrations_run_live(open_app):
    assert len(open_app("papers", {"tab": "A leak"}).metric) == 2
    app = open_app("papers", {"tab": "Luck of a split", "papers.splits": "20"})
    assert any("20 splits" in caption.value for caption in app.caption)

import json
import re
from dataclasses import replace

import pandas as pd
import pytest

from pima_models import METHODS, InputError, load_table, run
from pima_models.cli.main import main
from pima_models.evaluation.splits import split_rows
from pima_models.studies.demonstrations import leak_experiments, luck_experiment
from pima_models.studies.papers.checking import check_papers, recorded_check
from pima_models.studies.papers.claims import CLAIMS
from pima_models.studies.papers.facts import exact_count
from pima_models.studies.papers.findings import CLASSROOM, PAPERS, Finding, Spread
from pima_models.studies.papers.measures import as_thousands
from pima_models.studies.papers.trials import Trials
from pima_models.tables.catalogue import DATA
from tests.driving import texts

NUMBER = re.compile(r"\d+(?:\.\d+)?")
OVER_SEEDS = re.compile(r"Our |our test|our \d+ runs|ours is|averages|GP scores")


@pytest.mark.parametrize(
    ("published", "obstacle", "verdict", "reason"),
    [
        (0.76, "", "reproduced", "inside our range of 73.0% to 77.0%, and 1 of 3 seeds"),
        (0.78, "", "not reproduced", "0 of 3 seeds reached it"),
        (0.958, "", "not reproduced", "above our range"),
        (0.6, "", "not reproduced", "Ours is higher: the published figure lies below our range"),
        (0.76, "The rows are private.", "cannot be checked", "The rows are private."),
    ],
)
def test_the_verdict_follows_from_the_numbers(published, obstacle, verdict, reason):
    ours = Spread.of([0.73, 0.75, 0.77])
    finding = Finding(paper="", claim="", published=published, ours=ours, obstacle=obstacle)
    assert finding.verdict == verdict
    assert reason in finding.reason
    assert finding.label == (f"{verdict}: ours is higher" if published == 0.6 else verdict)
    assert finding.ours_text == "75.0% ± 2.0"  # one standard deviation


@pytest.mark.parametrize(
    ("bound", "published", "label", "seeds"),
    [
        ("above", 0.74, "reproduced", 3),
        ("above", 0.75, "not reproduced", 2),
        ("below", 0.78, "reproduced", 3),
        ("below", 0.6, "not reproduced", 0),
    ],
)
def test_a_statement_must_hold_for_most_seeds(bound, published, label, seeds):
    ours = Spread.of([0.77, 0.73, 0.79, 0.75])
    finding = Finding(paper="", claim="", published=published, ours=ours, bound=bound)
    assert (finding.label, finding.reason) == (label, f"It holds for {seeds} of 4 seeds.")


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


def test_the_record_has_todays_words_and_verdicts():
    record = json.loads((DATA / "paper_check.json").read_bytes())
    assert record == recorded_check().model_dump() | {"recorded": False}
    for found, claim in zip(recorded_check().findings, CLAIMS, strict=True):
        assert (found.obstacle, found.bound) == (claim.obstacle, claim.bound), claim.text
        assert found.remark.endswith(claim.remark) and found.rounding == claim.rounding, claim.text


def slack(claim):
    """What another processor's last digits, or another scikit-learn, may move a figure by."""
    methods = {each.method for each in (claim.run, claim.rival) if each}
    if "gp" in methods:  # one comparison that turns gives another search
        return 0.08
    return 0.02 if any(not METHODS[name].page for name in methods) else 1e-4


def figures(text):
    return [float(each) for each in NUMBER.findall(text)]


@pytest.mark.slow
def test_the_record_is_what_the_original_gives(original):
    """One seed is enough, since the record keeps each seed's value."""
    live, record = check_papers(original, seeds=1), recorded_check()
    assert not live.recorded
    for claim, ours, recorded in zip(CLAIMS, live.findings, record.findings, strict=True):
        pairs = [(each.ours and each.ours.values[0], each.held_out) for each in (ours, recorded)]
        assert pairs[0] == pytest.approx(pairs[1], abs=slack(claim)), claim.text
        assert (ours.remark, ours.majority) == (recorded.remark, recorded.majority), claim.text
    for ours, recorded in zip(live.facts, record.facts, strict=True):
        assert NUMBER.sub("", ours.text) == NUMBER.sub("", recorded.text)
        if not OVER_SEEDS.search(ours.text):
            room = 2 if "baselines beat" in ours.text or ours.paper == CLASSROOM else 0
            assert figures(ours.text) == pytest.approx(figures(recorded.text), abs=room), ours.text
    said = " ".join([*(fact.text for fact in live.facts), *(f.reason for f in live.findings)])
    for known in (
        *(
            "584 of 768",
            "246 of the 392",
            "140 distinct",
            "625 of 768",
            "1.024",
            "776.4 and 1552.7",
        ),
        *("55.26% is 21 of 38, no count of 39", "FP 27, TN 235, FN 52, 1 row from"),
    ):
        assert known in said


@pytest.mark.parametrize("claim", [c for c in CLAIMS if c.rival], ids=lambda claim: claim.text)
def test_a_lead_is_measured_on_the_same_rows(stand_in, claim):
    trials = Trials(stand_in, 2, lambda: False)
    pair = [trials.experiment(each, seed=1) for each in (claim.run, claim.rival)]
    one, other = (
        [t.tolist() for _, t in split_rows(e, stand_in.prepared(e.missing))] for e in pair
    )
    assert one == other


def test_a_point_is_a_thousands_mark_only_before_three_digits():
    assert as_thousands(pd.Series([0.627, 2.329, 0.85, 2.42])).tolist() == [627, 2329, 0.85, 2.42]


def test_a_check_can_be_stopped(stand_in):
    stopped = check_papers(replace(stand_in, origin="original"), lambda *_: True)
    assert stopped.findings == stopped.facts == []


@pytest.mark.slow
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


def test_the_page_says_where_ours_is_higher(open_app):
    shown = texts(open_app("papers"))
    assert "SGD accuracy, 80/20 split** :blue-badge[not reproduced: ours is higher]" in shown
    assert "± one standard deviation" in shown


def test_the_page_offers_a_live_run_on_the_original(open_app, original):
    assert "your copy" in open_app("papers", table=original).button("start papers").label


@pytest.mark.slow
def test_the_demonstrations_run_live(open_app):
    assert len(open_app("papers", {"tab": "A leak"}).metric) == 2
    app = open_app("papers", {"tab": "Luck of a split", "papers.splits": "20"})
    assert any("20 splits" in caption.value for caption in app.caption)

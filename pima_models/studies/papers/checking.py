"""Checking every claim on a copy of the original table."""

from contextlib import suppress
from functools import cache

from pima_models import __version__
from pima_models.core.errors import InputError
from pima_models.core.progress import Progress
from pima_models.studies.papers.claims import CLAIMS, Claim, accuracy
from pima_models.studies.papers.facts import FACTS
from pima_models.studies.papers.findings import Fact, Finding, PaperCheck, Spread
from pima_models.studies.papers.trials import StoppedError, Trials
from pima_models.tables.catalogue import DATA, load_table
from pima_models.tables.table import Table

SEEDS = 20


def check_papers(
    original: Table, progress: Progress[PaperCheck] | None = None, seeds: int = SEEDS
) -> PaperCheck:
    if original.origin != "original":
        raise InputError(
            f"{original.title!r} is not the original Pima table, so no score on it is a "
            "reproduction. Leave out --data to see the recorded results."
        )
    findings: list[Finding] = []
    facts: list[Fact] = []

    def so_far() -> PaperCheck:
        return PaperCheck(version=__version__, findings=findings.copy(), facts=facts.copy())

    def stop() -> bool | None:
        steps = len(findings) + len({fact.paper for fact in facts})
        return progress and progress(steps / (len(CLAIMS) + len(FACTS)), so_far)

    trials = Trials(original, seeds, stop)
    with suppress(StoppedError):
        for claim in CLAIMS:
            findings.append(_check(claim, trials))
        for paper, work_out in FACTS.items():
            facts += [Fact(paper=paper, text=text) for text in work_out(trials)]
    return so_far()


def _check(claim: Claim, trials: Trials) -> Finding:
    finding = Finding(
        paper=claim.paper,
        claim=claim.text,
        published=claim.published,
        percent=claim.percent,
        obstacle=claim.obstacle,
        remark=claim.remark,
    )
    if claim.method:
        table = load_table(claim.table) if claim.table else None
        results = trials.as_published(
            claim.method, table, parameters=claim.parameters, **claim.design
        )
        finding.ours = Spread.of([claim.measure(result) for result in results])
        if claim.of_rows:
            held_out = trials.held_out(results[0].experiment)
            finding.held_out = round(claim.measure(held_out), 5)
            finding.majority = round(held_out.majority, 5) if claim.measure is accuracy else None
    return finding


@cache
def recorded_check() -> PaperCheck:
    check = PaperCheck.model_validate_json((DATA / "paper_check.json").read_bytes())
    return check.model_copy(update={"recorded": True})

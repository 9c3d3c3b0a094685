"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
import shutil

import pytest

from pima_models.cli.main import main
from pima_models.methods import METHODS
from pima_models.reference import parameter_reference
from tests.driving import ROOT

PAGES = [ROOT / name for name in ("README.md", "CHANGELOG.md", "data/README.md")]
PAGES += sorted((ROOT / "docs").rglob("*.md"))
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "data" / "pima_synthetic.csv", tmp_path / "patients.csv")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, users_folder, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        line
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if re.match(r"pima-lab [a-z]", line) and not re.search(r"original|scheduler", line)
    ],
)
def test_command_examples_run(line, users_folder, capsys):
    if line.startswith("pima-lab predict"):
        main(["fit", "c45", "--no-score", "--out", "model.json"])
        capsys.readouterr()
    main(shlex.split(line, comments=True)[1:])
    assert capsys.readouterr().out


@every_page
def test_links_lead_to_files(page):
    text = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_stays_short():
    words = [word for page in PAGES for word in page.read_text("utf-8").split()]
    assert len(words) <= 15_000


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    pictures = [path.name for path in (ROOT / "docs").rglob("*.*") if path.suffix != ".md"]
    assert pictures and [name for name in pictures if name not in text] == []


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_reference_gives_each_parameter_once_with_its_presets(method):
    sections = [part.splitlines() for part in parameter_reference().split("\n## ")]
    lines = [line for title, *rest in sections if f"`{method.name}`" in title for line in rest]
    tuned, paper = method.settings("tuned"), method.settings("paper")
    for each in method.own_parameters:
        (line,) = (line for line in lines if re.match(rf"- `{each.name}[=`]", line))
        if tuned[each.name] is not None:
            usual = re.search("=(.*?)`", line)[1]
            own = re.search(rf"`([^`]*)` for `{method.name}`", line)
            published = re.search("paper `(.*?)`", line)
            assert (own[1] if own else usual) == each.format(tuned[each.name])
            assert (published[1] if published else usual) == each.format(paper[each.name])


def test_the_parameter_reference_is_the_registrys():
    written = (ROOT / "docs" / "parameters.md").read_text("utf-8")
    assert written == parameter_reference(), "run python -m pima_models.reference"

"""Imports run one way, and the command starts light."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter

from tests.driving import ROOT

FAMILIES = ["nand", "gp", "softset", "fuzzy", "wbbn", "c45", "baselines"]
# From the ground up. A part may import only from itself and from the floors below its own.
FLOORS = [
    *(f"pima_models.{parts}".replace(" ", " pima_models.").split() for parts in (
        "core", "learning rendering", " ".join(FAMILIES), "neurofuzzy", "methods", "tables",
        "evaluation", "glycemic keeping reference", "studies", "cli",
    )),
    *(f"dashboard.{parts}".replace(" ", " dashboard.").split() for parts in (
        "text navigation privacy easel", "state jobs charts lessons", "widgets", "views",
        "preloading", "app server",
    )),
    ["pages"],
]  # fmt: skip
FLOOR_OF = {part: height for height, floor in enumerate(FLOORS) for part in floor}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for folder in ("pima_models", "dashboard", "pages")
    for path in (ROOT / folder).rglob("*.py")
    if path.stem != "__init__"
}


@cache
def imports(module):
    """All of them, be they inside a function or only for types."""
    found = set()
    for node in ast.walk(ast.parse(SOURCES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return found


def own_imports(module):
    return imports(module) & SOURCES.keys()


def part(module):
    return "pages" if module.startswith("pages.") else ".".join(module.split(".")[:2])


def test_a_part_imports_only_from_the_floors_below():
    upward = [
        (module, other)
        for module in SOURCES
        for other in own_imports(module)
        if part(other) != part(module) and FLOOR_OF[part(other)] >= FLOOR_OF[part(module)]
    ]
    assert upward == []


def test_no_imports_run_in_a_circle():
    order = TopologicalSorter({module: own_imports(module) for module in SOURCES}).static_order()
    assert set(order) == set(SOURCES)


def test_the_library_needs_no_dashboard():
    used = {name.split(".")[0] for m in SOURCES if m.startswith("pima_") for name in imports(m)}
    assert not used & {"dashboard", "streamlit", "plotly", "tests", "benchmarks"}


def test_kernels_import_only_what_their_cache_watches():
    for module in (module for module in SOURCES if ".kernels" in module):
        watched = (f"{part(module)}.kernels", "pima_models.learning.kernels", "pima_models.core")
        assert [other for other in own_imports(module) if not other.startswith(watched)] == []


def test_help_imports_no_heavy_library():
    program = (
        "import sys; from pima_models.cli.main import main; main(['--help']); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert "Usage: pima-lab" in printed
    heavy = {"numpy", "pandas", "numba", "sklearn", "scipy", "streamlit", "plotly", "pydantic"}
    assert not heavy & set(printed.split())

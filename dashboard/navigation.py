"""The pages, and the way from one to another."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

_HERE = Path(__file__).parent
ROOT = _HERE / "bundled" if (_HERE / "bundled").is_dir() else _HERE.parent  # wheel or checkout


class Entry(NamedTuple):
    title: str
    blurb: str = ""  # for its card on Home


SECTIONS = {
    "": {"home": Entry("Home"), "data": Entry("Data")},
    "Methods": {
        "nand": Entry("NAND networks", "Evolution wires logic gates into a rule."),
        "gp": Entry("Genetic programming", "Evolution writes an equation."),
        "softset": Entry("Soft sets", "Weights that you can add up by hand."),
        "fuzzy": Entry("Fuzzy rules", "Drag what “low” and “high” mean."),
        "wbbn": Entry("Bayesian rules", "Weighted rules become a belief network."),
        "neuro_fuzzy": Entry("Neuro-fuzzy", "A network learns the sets, a tree the rules."),
        "c45": Entry("C4.5 trees", "One question at a time, down to a verdict."),
        "glycemic": Entry("Glycemic study", "Which treatment suits this patient?"),
    },
    "Laboratory": {
        "side_by_side": Entry("Side by side"),
        "compare": Entry("Compare"),
        "sweep": Entry("Sweep"),
        "patient": Entry("One patient"),
        "papers": Entry("Paper check"),
    },
}
TITLES = {name: entry.title for pages in SECTIONS.values() for name, entry in pages.items()}


def page(name: str) -> st.Page:
    script = ROOT / "pages" / f"{name}.py"
    return st.Page(script, title=TITLES[name], url_path=name, default=name == "home")


def menu() -> st.Page:
    """Draw the menu, and give the page that the visitor is on."""
    sections = {section: list(map(page, names)) for section, names in SECTIONS.items()}
    return st.navigation(sections, position="top")

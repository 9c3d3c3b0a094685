"""Our own components, each a script and a style sheet beside its module."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def text_beside(module: str, name: str) -> str:
    """The text of a file in the folder of a module's `__file__`."""
    return Path(module).with_name(name).read_text("utf-8")


def component(module: str, *needed: str) -> Callable[..., Any]:
    """It has the module's name, and `needed` scripts come before its own.

    Components are registered with the running server, so ask for one only while drawing.
    """
    name = Path(module).stem
    script = "\n".join(text_beside(module, each) for each in (*needed, f"{name}.js"))
    return st.components.v2.component(name, js=script, css=text_beside(module, f"{name}.css"))

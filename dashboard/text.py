"""Users' text stays text on a page."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pima_models.core.errors import InputError
from pima_models.methods import METHODS

_LABELS = {p.name: f"“{p.label}”" for method in METHODS.values() for p in method.parameters}
# Users' quoted text is passed over. A name of one word counts only where it is given a value.
_NAMES = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|\b\w+_\w+\b|\b\w+(?= \(\d| must be)|^\w+(?=[:\[])""")


def md(text: object) -> str:
    """For Markdown, which includes every label, caption, alert, tab and `st.table` cell."""
    # Links, emoji codes and arrows are found after unescaping, so an unseen joiner parts them.
    parted = re.sub(r"(:(?=\S)|@|(?<=www)(?=\.)|-(?=[->])|[<>~](?=[-=]))", "\\1\u2060", str(text))
    # Signs that mean nothing are left alone, since a screen reader is given the backslashes too.
    return re.sub(r"[!#$&*+\-.:<=>@\[-`{-~]|(?<=\d)\)", r"\\\g<0>", " ".join(parted.split()))


def message(text: object) -> str:
    """The library's message as Markdown, with the controls' labels for the parameters' names."""
    return md(_NAMES.sub(lambda found: _LABELS.get(found[0], found[0]), str(text)))


def plot_text(text: object) -> str:
    """For a Plotly title, tick, legend entry or hover text."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


@contextmanager
def mistakes_shown() -> Iterator[None]:
    """Turn a user's mistake into a message, and let the rest of the page go on."""
    try:
        yield
    except InputError as error:
        st.error(message(error))

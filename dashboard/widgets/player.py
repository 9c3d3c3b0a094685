"""The one player of every walk through an algorithm. Stepping never leaves the browser."""

import json
from collections.abc import Sequence
from typing import Any

import streamlit as st

from dashboard.widgets.components import component
from pima_models.rendering.scene import HEIGHT, WIDTH, Step


def film_of(steps: Sequence[Step]) -> dict[str, Any]:
    """What the player takes. Most marks last for several steps, and are sent once."""
    numbers: dict[str, int] = {}
    frames = [
        {
            "term": step.term,
            "text": step.text,
            "marks": [
                numbers.setdefault(json.dumps(mark, ensure_ascii=False), len(numbers))
                for mark in step.scene.marks.items()
            ],
        }
        for step in steps
    ]
    size = {"width": max((step.scene.width for step in steps), default=WIDTH), "height": HEIGHT}
    return {"steps": frames, "marks": f"[{','.join(numbers)}]"} | size


def player(film: dict[str, Any], key: str, linked: bool = True) -> None:
    """A `linked` one keeps its step in the link. Another opens on its last step."""
    start = st.session_state.get("step", 1) if linked else len(film["steps"])
    component(__file__)(key=key, data=film | {"start": start, "linked": linked})

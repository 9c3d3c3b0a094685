"""Made-up tables on which the methods' controls matter, each with a known answer."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd


class Puzzle(NamedTuple):
    title: str
    answer: str
    make: Callable[[], pd.DataFrame]  # the outcome comes last


def _truth_table(names: list[str], rule: str) -> pd.DataFrame:
    rows = pd.DataFrame(product((False, True), repeat=len(names)), columns=names)
    return rows.assign(Outcome=rows.eval(rule)).astype(int)


def _xor() -> pd.DataFrame:
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 600)).round(3)
    return pd.DataFrame({"East": x, "North": y, "Outcome": 1 * (x * y < 0)})


def _ring() -> pd.DataFrame:
    random = np.random.default_rng(0)
    band = random.choice(3, 600, p=[0.2, 0.5, 0.3])
    radius = random.uniform(np.take([0, 0.5, 0.88], band), np.take([0.33, 0.72, 1], band))
    point = (radius * np.exp(2j * np.pi * random.random(600))).round(3)
    return pd.DataFrame({"East": point.real, "North": point.imag, "Outcome": 1 * (band == 1)})


def _by_hand() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Years": [25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 30, 45, 55, 65],
            "Waist": [80, 100, 85, 105, 90, 110, 85, 100, 90, 105, 110, 80, 105, 80],
            "Smoker": [0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0],
            "Outcome": [0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0],
        }
    )


PUZZLES = {
    "planted": Puzzle(
        "Puzzle: a planted circuit",
        "All 256 rows of eight switches. The outcome is yes if (a or b) and (c or not d) and "
        "(e or f), or else if g and not h.",
        lambda: _truth_table(list("abcdefgh"), "(a | b) & (c | ~d) & (e | f) | g & ~h"),
    ),
    "multiplexer": Puzzle(
        "Puzzle: the multiplexer",
        "All 64 rows of six switches. a0 and a1 are an address, and the outcome is the one of d0 "
        "to d3 that they name.",
        lambda: _truth_table(
            ["a0", "a1", "d0", "d1", "d2", "d3"],
            "~a0 & ~a1 & d0 | a0 & ~a1 & d1 | ~a0 & a1 & d2 | a0 & a1 & d3",
        ),
    ),
    "xor": Puzzle(
        "Puzzle: XOR",
        "600 random points. The outcome is yes where just one of the two inputs is above 0, so "
        "neither says anything alone.",
        _xor,
    ),
    "ring": Puzzle(
        "Puzzle: a ring",
        "600 random points in a disc. The outcome is yes in a ring, and no inside and outside it.",
        _ring,
    ),
    "by-hand": Puzzle(
        "Puzzle: 14 rows by hand", "14 made-up people, few enough to work on paper.", _by_hand
    ),
}

"""What to tell the user when mining is cut short, or leaves the positive class without a rule."""

from collections.abc import Mapping
from math import floor
from typing import Any

import numpy as np

from pima_models.rendering.wording import counted
from pima_models.wbbn.entry import ENTRIES, SUPPORTS
from pima_models.wbbn.mining import Miner, Records
from pima_models.wbbn.rules import class_rules, partial_confidences

Settings = Mapping[str, Any]
TOO_WEAK = (
    "No rule survives: those that pass say no more than chance would. Try other thresholds or bins."
)
_TRIAL_WORK, _TRIAL_SETS = 2e7, 40_000  # advice may cost a fit only some hundredths of a second


def cut_short(length: int) -> str:
    return (
        f"Mining stopped early, at {counted(length, 'condition')} a rule: longer ones "
        "would take too much memory or time. Raise min_support, or lower longest_rule or bins."
    )


def lacking(name: str, any_rules: bool, passing: int, changes: dict[str, Any]) -> str:
    """Why no strong rule predicts the class of this name, of whose rules some may be `passing`."""
    whose = f" for {name}"
    if passing:
        fault = f"No strong rule predicts {name}: {passing:,} pass, but others outrank them."
    else:
        fault = f"No rule{whose if any_rules else ''} survives these thresholds."
    if not changes:
        return f"{fault} No thresholds would help a short one: try other bins."
    settings = ", ".join(ENTRIES["wbbn"].parameter(k).phrase(v) for k, v in changes.items())
    return f"{fault} To get one{'' if any_rules else whose}, try {settings}."


def remedy(records: Records, settings: Settings) -> dict[str, Any]:
    """Changes to the settings that give the positive class a strong rule, if any are found."""
    working = _working_settings(records, settings)
    return {name: value for name, value in working.items() if value != settings[name]}


def _working_settings(records: Records, settings: Settings) -> dict[str, Any]:
    """Where the other class's rules rank higher at every support tried, evidence must add up."""
    if not (nearest := _nearest_thresholds(records, settings)):
        return {}
    support, confidence = nearest
    changes: dict[str, Any] = {"min_support": support, "min_confidence": confidence}
    if settings["combining"] == "evidence":
        return changes
    for lower in [support, *(other for other in SUPPORTS[::-1] if other < support)]:
        miner = Miner(records, lower, settings["longest_rule"], _TRIAL_WORK, _TRIAL_SETS)
        levels = miner.mine()
        if miner.cut_short:
            break
        _, rules = class_rules(levels, records.priors, lower, confidence, settings["partial_rules"])
        if rules.lifted().ranked().then[: settings["strong_rules"]].any():
            return changes | {"min_support": lower}
    return changes | {"combining": "evidence"}


def _nearest_thresholds(records: Records, settings: Settings) -> tuple[float, ...]:
    """The support and confidence that a shortest rule for the positive class reaches, with lift."""
    shortest = 1 + settings["partial_rules"]
    levels = Miner(records, 0.0, shortest).mine()
    if len(levels) < shortest:
        return ()
    support = levels[-1].support[:, 1]
    confidence = support / levels[-1].support.sum(axis=1)
    lifted = np.flatnonzero(confidence > records.priors[1] + 1e-6)
    if not len(lifted):
        return ()
    if settings["partial_rules"]:
        confidence = np.minimum(confidence, partial_confidences(levels)[0].max(axis=1))
    wanted = [[settings["min_support"]], [settings["min_confidence"]]]
    reached = np.minimum([support[lifted], confidence[lifted]], wanted)
    # Confidence counts for more: a rule that is often wrong is of little use.
    best = ((reached[0] + 1e-3) * (reached[1] + 1e-3) ** 3).argmax()
    return tuple(floor(100 * value + 1e-9) / 100 for value in reached[:, best])

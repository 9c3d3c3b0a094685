"""The values that a sweep gives one parameter."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pima_models.core.errors import InputError
from pima_models.core.method import Method
from pima_models.core.parameters import Choice, Flag, Integer, Parameter, Real
from pima_models.evaluation.experiment import Experiment

STEPS = Integer("steps", "Steps", "How many values to try, at most.", low=2, high=25)
_USUAL_STEPS = 7


def sweepable(method: Method) -> list[Parameter]:
    """The method's numbers, choices and flags. The main ones come first, and numbers lead."""
    found = [p for p in method.parameters if isinstance(p, Integer | Real | Choice | Flag)]
    return sorted(found, key=lambda p: (not p.main, not isinstance(p, Integer | Real)))


@dataclass(frozen=True)
class Axis:
    name: str  # of the parameter
    values: tuple[Any, ...]

    @classmethod
    def parse(cls, experiment: Experiment, name: str, text: str = "") -> Axis:
        """From `LOW:HIGH`, `LOW:HIGH:STEPS` or `A,B,C`. No text gives the usual values."""
        parameter = experiment.entry.parameter(name)
        if parameter not in sweepable(experiment.entry):
            raise InputError(f"{name} cannot be swept: only a number, a choice or a flag can.")
        text = text or usual_values(experiment, parameter)
        if isinstance(parameter, Integer | Real) and ":" in text:
            values = _spread(parameter, *read_range(parameter, text))
        else:
            values = [parameter.parse(word.strip()) for word in text.split(",")]
        distinct = tuple(dict.fromkeys(values if isinstance(parameter, Choice) else sorted(values)))
        if len(distinct) > STEPS.high:
            raise InputError(f"A sweep takes at most {STEPS.high} values of {name}.")
        return cls(name, distinct)


def read_range(parameter: Integer | Real, text: str) -> tuple[Any, Any, int]:
    """The ends and the steps of `LOW:HIGH` or `LOW:HIGH:STEPS`."""
    parts = text.split(":", 2)
    low, high = sorted(parameter.parse(part.strip()) for part in parts[:2])
    return low, high, STEPS.parse(parts[2].strip()) if len(parts) > 2 else _USUAL_STEPS


def usual_values(experiment: Experiment, parameter: Parameter) -> str:
    """Every option, or a range that reaches past the preset's value without being slow."""
    if isinstance(parameter, Choice):
        return ",".join(parameter.options)
    if not isinstance(parameter, Integer | Real):
        return "false,true"
    preset = experiment.entry.settings(experiment.preset)[parameter.name]
    high = min(parameter.high, 4 * preset) if parameter.log and preset > 0 else parameter.high
    return f"{parameter.low}:{high}"


def _spread(parameter: Integer | Real, low: float, high: float, steps: int) -> list[Any]:
    """Both ends, and round values between them: in equal ratios if the slider moves so."""
    whole = isinstance(parameter, Integer)
    least = low if low > 0 else getattr(parameter, "step", 1)
    if parameter.log and least < high:
        between = np.geomspace(least, high, steps - (least > low))
    else:
        between = np.linspace(low, high, steps)
    digits = 2 if parameter.log and high > 4 * least else 4
    rounded = (float(f"{value:.{digits}g}") for value in between if low < value < high)
    inside = (round(value) if whole else value for value in rounded)
    return [low, *(value for value in inside if low < value < high), high]

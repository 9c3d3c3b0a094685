"""The manual's parameter reference, written from the registry."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from pima_models.core.method import AIMING, Method
from pima_models.core.parameters import Choice, Flag, Parameter, Structured
from pima_models.evaluation.experiment import DESIGN, design_defaults
from pima_models.methods import METHODS

_FEWEST_WORDS = 6
_HEAD = """# Parameters

A parameter has the same name in `make_model`, in `--set NAME=VALUE` and, as `METHOD.NAME`, in a
link. Each stands once, under the methods that have it, with its `tuned` value and, where that
differs, the `paper` one. Its control's help says more, and so does `help(model)`.
`python -m pima_models.reference` writes this page.

## Scoring and the aim

[Methods](methods.md) explains these. They are keywords of `Experiment` and options of the commands,
and a link gives their names alone. Under a paper's protocol, `missing`, `test_share` and `repeats`
default to that paper's.
"""


def parameter_reference() -> str:
    defaults = design_defaults("holdout")
    lines = [_HEAD]
    lines += [f"- {_setting(each, defaults[each.name])} ({_values(each)})" for each in DESIGN]
    lines += [f"- {_presets(each.name, [METHODS['logistic']])}" for each in AIMING]
    for methods, names in _by_methods().items():
        lines.append(f"\n## {_names(methods)}\n")
        lines += [_line(name, list(methods)) for name in names]
    return "\n".join([*lines, ""])


def _by_methods() -> dict[tuple[Method, ...], list[str]]:
    """Parameters are the same one if their names, values and meanings are."""
    owners = defaultdict(list)
    for method in METHODS.values():
        for each in method.own_parameters:
            owners[each.name, each.allowed, _opening(each.help)].append(method)
    groups = defaultdict(list)
    for (name, *_), methods in owners.items():
        groups[tuple(methods)].append(name)
    return groups


def _line(name: str, methods: list[Method]) -> str:
    parameter = methods[0].parameter(name)
    if isinstance(parameter, Structured):
        return f"- `{name}`: {parameter.help} For example, `{parameter.example}`."
    meaning = parameter.help if isinstance(parameter, Choice) else _opening(parameter.help)
    return f"- {_presets(name, methods)}: {meaning}"


def _presets(name: str, methods: list[Method]) -> str:
    parameter = methods[0].parameter(name)
    tuned, paper = (methods[0].settings(preset)[name] for preset in ("tuned", "paper"))
    notes = [
        f"`{parameter.format(value)}` for `{method.name}`"
        for method in methods
        if (value := method.settings("tuned")[name]) != tuned
    ]
    if paper != tuned or notes:
        notes.append(f"paper `{parameter.format(paper)}`")
    if not isinstance(parameter, Flag):
        notes.append(_values(parameter))
    return _setting(parameter, tuned) + (f" ({'; '.join(notes)})" if notes else "")


def _setting(parameter: Parameter, value: Any) -> str:
    assigned = "" if value is None else f"={parameter.format(value)}"
    return f"`{parameter.name}{assigned}`"


def _values(parameter: Parameter) -> str:
    return re.sub("^(a (whole )?number from|one of) ", "", parameter.allowed)


def _names(methods: tuple[Method, ...]) -> str:
    return ", ".join(f"`{method.name}`" for method in methods)


def _opening(text: str) -> str:
    """The first sentence, or two where it is very short."""
    first, *others = re.split(r"(?<=\.) (?=[A-Z])", text)
    return " ".join([first, *others[:1]]) if len(first.split()) < _FEWEST_WORDS else first


if __name__ == "__main__":
    Path("docs/parameters.md").write_text(parameter_reference(), encoding="utf-8")

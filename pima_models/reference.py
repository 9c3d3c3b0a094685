"""The manual's parameter reference, written from the registry."""

from pathlib import Path
from typing import Any

from pima_models.core.method import AIMING, Method
from pima_models.core.parameters import Parameter
from pima_models.evaluation.experiment import DESIGN, design_defaults
from pima_models.methods import METHODS

_OPENING = """# Parameters

A parameter has the same name in `make_model`, in `--set NAME=VALUE` and, as `METHOD.NAME`, in a
link. Scoring and the aim hold for all methods, so a link gives their names alone.
`python -m pima_models.reference` writes this page from the registry.

## Scoring

These are keywords of `Experiment` and options of the commands. Under a paper's protocol, `missing`,
`test_share` and `repeats` default to that paper's.

| Name | Meaning | Values | Default |
|---|---|---|---|"""


def parameter_reference() -> str:
    defaults = design_defaults("holdout")
    lines = [_OPENING, *(_line(setting, defaults[setting.name]) for setting in DESIGN)]
    lines += _section("The aim, of every method and baseline", METHODS["logistic"], AIMING)
    for name, method in METHODS.items():
        if method.own_parameters:
            lines += _section(f"`{name}`: {method.title}", method, method.own_parameters)
    plain = ", ".join(f"`{name}`" for name, m in METHODS.items() if not m.own_parameters)
    return "\n".join([*lines, "\n## With no parameters of their own\n", plain, ""])


def _section(title: str, method: Method, parameters: tuple[Parameter, ...]) -> list[str]:
    tuned, paper = method.settings("tuned"), method.settings("paper")
    return [
        f"\n## {title}\n",
        "| Name | Meaning | Values | `tuned` | `paper` |\n|---|---|---|---|---|",
        *(_line(each, tuned[each.name], paper[each.name]) for each in parameters),
    ]


def _line(parameter: Parameter, *values: Any) -> str:
    shown = ("–" if value is None else f"`{parameter.format(value)}`" for value in values)
    cells = [f"`{parameter.name}`", parameter.help, parameter.allowed, *shown]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    Path("docs/parameters.md").write_text(parameter_reference(), encoding="utf-8")

"""Changes that do not apply just now. They wait in the link until they do.

Every change to a method belongs to its preset. One that names columns belongs to its table too,
and an edit to the parameters that decide which parts it names. Together those are its context.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dashboard.state.packing import MOST_PACKED, pack, unpack
from pima_models.core.parameters import Inputs, Structured
from pima_models.methods import METHODS

KEY = "aside"
COLUMNS = "abc"  # of Side by side. Each has its own settings, under keys such as `a.gp.preset`
Entries = Mapping[str, str]


class Waiting(NamedTuple):
    key: str
    context: dict[str, str]  # entries of the link, defaults included
    text: str


@dataclass(frozen=True, eq=False, kw_only=True)
class _Packed(Structured):
    def parse(self, text: str) -> Any:
        return super().parse(unpack(text, self.label))

    def format(self, value: Any) -> str:
        return pack(super().format(value))


ASIDE = _Packed(KEY, "changes in waiting", "", shape=list[Waiting], example="[]")
# Those without a basis come first, since restoring them changes the others' contexts.
_PARAMETERS = dict(
    sorted(
        (
            (f"{scope}{method.name}.{parameter.name}", (method, parameter))
            for scope in ("", *(f"{letter}." for letter in COLUMNS))
            for method in METHODS.values()
            for parameter in method.own_parameters
        ),
        key=lambda item: bool(item[1][1].basis),
    )
)


def waiting(entries: Entries) -> list[Waiting]:
    found = ASIDE.parse(entries[KEY]) if KEY in entries else None
    return [Waiting(*each) for each in found or () if each[0] in _PARAMETERS]


def entry(kept: list[Waiting]) -> str | None:
    """The oldest give way if the link cannot hold them all."""
    while kept and len(text := ASIDE.format(kept)) > MOST_PACKED:
        kept = kept[1:]
    return text if kept else None


def context(key: str, entries: Entries) -> dict[str, str]:
    method, parameter = _PARAMETERS[key]
    owner = key.rpartition(".")[0]
    preset = "paper" if entries.get(f"{owner}.preset") == "paper" else "tuned"
    found = {f"{owner}.preset": preset}
    for name in parameter.basis:
        default = method.parameter(name).format(method.settings(preset)[name])
        found[f"{owner}.{name}"] = entries.get(f"{owner}.{name}", default)
    if isinstance(parameter, Inputs | Structured):
        found["table"] = entries.get("table", "")
    return found


def exchanged(before: Entries, after: Entries, given: Collection[str]) -> dict[str, str]:
    """`after`, where changes whose context has gone are swapped for those whose context is back.

    The keys that were `given` stay as they are.
    """
    if "table" not in before or "table" not in after:  # it is not yet known, so it has not changed
        before = {**before, "table": after.get("table", "")}
    entries, kept = dict(after), waiting(after)
    touched = {*before, *(each.key for each in kept)}
    for key in (key for key in _PARAMETERS if key in touched):
        old, new = context(key, before), context(key, entries)
        if old == new:
            continue
        back = {each.key: each.text for each in kept if each[:2] == (key, new)}
        kept = [each for each in kept if each[:2] not in ((key, old), (key, new))]
        if key in before:
            kept.append(Waiting(key, old, before[key]))
        if key not in given:
            entries.pop(key, None)
            entries |= back
    entries.pop(KEY, None)
    return entries | ({KEY: text} if (text := entry(kept)) else {})

"""A fuzzy system as a readable model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from pima_models.core.model import Explanation, Part, ReadableModel, agreeing
from pima_models.core.schema import Schema
from pima_models.fuzzy.edits import apply_edits, set_aside
from pima_models.fuzzy.sets import Variable
from pima_models.fuzzy.system import Coverage, FuzzySystem, Inference
from pima_models.learning.aim import Rows
from pima_models.rendering.wording import counted, decimals_apart, sentences

DECISIONS = {
    "strongest": "The class with the strongest rule wins.",
    "vote": "Each rule gives its class its weight times its strength, and the larger total wins.",
    "centroid": "Each class's output set is cut off at its strongest rule, and the centre of the "
    "area that is left decides.",
}


@dataclass(frozen=True, eq=False)
class FuzzyModel(ReadableModel):
    schema: Schema
    system: FuzzySystem
    coverage: Coverage | None = None  # on the training rows
    notices: tuple[str, ...] = ()

    @classmethod
    def edited(
        cls, learnt: FuzzySystem, sets: Any, rules: Any, matrix: np.ndarray, labels: np.ndarray
    ) -> FuzzyModel:
        """The model of a system that was learnt from these rows, with the user's edits."""
        system = apply_edits(learnt, sets, rules)
        notices = aside_notices(learnt, sets, rules)
        return cls(system.schema, system, system.coverage(matrix, labels), notices)

    @property
    def size(self) -> int:
        return sum(rule.on for rule in self.system.rules)

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        system, found = self.system, self.system.infer(matrix)
        margins = _margins(found) - (system.lead if found.centroid is None else system.cuts[0])
        if system.decision == "vote":
            return agreeing(expit(margins), found.verdicts == 1)
        return agreeing(0.5 + margins / (2 if found.centroid is None else 1), found.verdicts == 1)

    def margins(self, matrix: np.ndarray) -> np.ndarray:
        return _margins(self.system.infer(matrix)).round(9)

    def with_cutoff(self, cutoff: float) -> Self:
        """A row that fires no rule lies in the middle, so the cut-off decides it too."""
        if self.system.decision == "centroid":
            system = replace(self.system, cuts=(cutoff,), fallback=int(cutoff < 0.5))
        else:
            system = replace(self.system, lead=cutoff, fallback=int(cutoff < 0))
        return replace(self, system=system)

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        if len(self.schema.classes) == 2:
            return super().probabilities(matrix)
        # A centroid can fall in a class that no rule names, so the verdict takes over half.
        found = self.system.infer(matrix)
        shares = found.support.T + 1e-9
        shares *= 0.49 / shares.sum(axis=1, keepdims=True)
        shares[np.arange(len(matrix)), found.verdicts] += 0.51
        return shares

    def measure(self, matrix: np.ndarray, labels: np.ndarray, weights: Any = None) -> float:
        return float(np.average(self.system.infer(matrix).verdicts == labels, weights=weights))

    @property
    def decision(self) -> str:
        borders = [
            f"{self.schema.columns[position].name} {', '.join(f'{cut:.3g}' for cut in cuts)}"
            for position, cuts in self.cuts().items()
            if cuts
        ]
        crossing = borders and f"The sets cross at: {'; '.join(borders)}."
        return sentences(decision_text(self.system), crossing)

    def parts(self) -> list[Part]:
        variables, classes = self.system.variables, self.schema.classes
        return [
            Part(f"{rule.premise(variables)}: {classes[rule.conclusion]}", line=line)
            for line, rule in enumerate(self.system.rules)
            if rule.on
        ]

    def cuts(self) -> dict[int, list[float]]:
        return {i: self.system.variables[i].crossings() for i in self.system.used}

    def table(self) -> pd.DataFrame:
        return rule_table(self.system, self.coverage)

    def describe(self) -> str:
        system, lines = self.system, []
        weighted = any(rule.weight != 1 for rule in system.rules)
        for rule in (rule for rule in system.rules if rule.on):
            start = f"If {rule.premise(system.variables)}" if rule.conditions else "Always"
            weight = f" (weight {rule.weight:g})" if weighted else ""
            lines.append(f"{start}: {self.schema.classes[rule.conclusion]}{weight}.")
        shown = [system.variables[i] for i in system.used if not system.variables[i].is_text]
        if system.decision == "centroid":
            shown.append(system.output)
        lines += ["", decision_text(system), "", *map(_sets_text, shown), *self.notices]
        return "\n".join(lines).strip()

    def explain(self, row: np.ndarray) -> Explanation:
        system = self.system
        strengths = system.strengths(row[None])[:, 0]
        steps = rule_table(system).assign(Strength=strengths, Gives=strengths * system.weights)
        steps = steps[steps["Gives"] > 0].sort_values("Gives", ascending=False, kind="stable")
        reads = [[i for i, _ in system.rules[position].conditions] for position in steps.index]
        steps = steps.drop(columns="On").reset_index(drop=True)
        return Explanation(verdict_text(system, row), steps, reads)


def _margins(found: Inference) -> np.ndarray:
    if found.centroid is None:
        return found.support[1] - found.support[0]
    return np.nan_to_num(found.centroid, nan=0.5)


def aimed_system(system: FuzzySystem, rows: Rows, weighed: bool) -> FuzzySystem:
    return rows.aimed(FuzzyModel(system.schema, system), weighed).system


def aside_notices(learnt: FuzzySystem, sets: Any = None, rules: Any = None) -> tuple[str, ...]:
    aside = set_aside(learnt, sets, rules)
    parts = [f"the sets of {name}" for name in aside["sets"]]
    parts += [counted(len(aside["rules"]), "rule")] if aside["rules"] else []
    return tuple(
        f"Your edit of {part} is set aside, until the sets or rules that it names are back."
        for part in parts
    )


def shown_decimals(system: FuzzySystem, found: Inference) -> int:
    """Enough to show which class leads on one row, and on which side of a cut its centroid is."""
    centres = [] if found.centroid is None else np.nan_to_num(found.centroid)
    supports = [*found.support[:-1, 0], found.support[-1, 0] - system.lead]
    return max(decimals_apart(supports), decimals_apart([*centres, *system.cuts]))


def rule_table(system: FuzzySystem, coverage: Coverage | None = None) -> pd.DataFrame:
    rules = system.rules
    columns = {
        "Rule": np.arange(1, len(rules) + 1),
        "If": [rule.premise(system.variables) for rule in rules],
        "Then": [system.schema.classes[rule.conclusion] for rule in rules],
        "Weight": np.array([rule.weight for rule in rules], float),
        "On": np.array([rule.on for rule in rules], bool),
    }
    if coverage:
        columns |= {"Coverage": coverage.share, "Precision": coverage.precision}
    return pd.DataFrame(columns)


def decision_text(system: FuzzySystem) -> str:
    """How fired rules become a verdict, ties and uncovered rows included."""
    classes = system.schema.classes
    if len(classes) == 2:
        ties = f"A tie is {classes[system.ties_up]}."
    elif system.decision == "centroid":
        ties = f"The classes meet at {', '.join(f'{cut:g}' for cut in system.cuts)}."
    else:
        ties = f"A tie goes to the {'later' if system.ties_up else 'earlier'} class."
    fallback = f"A row that fires no rule is {classes[system.fallback]}."
    return sentences(DECISIONS[system.decision], _cutoff_text(system), ties, fallback)


def _cutoff_text(system: FuzzySystem) -> str:
    """Nothing, unless an aim has moved the cut-off from the middle."""
    positive = system.schema.classes[-1]
    if system.lead:
        return f"For its aim, {positive} starts with {-system.lead:+g}."
    if system.decision == "centroid" and len(system.cuts) == 1 and system.cuts != (0.5,):
        return f"For its aim, above {system.cuts[0]:g} is {positive}."
    return ""


def verdict_text(system: FuzzySystem, row: np.ndarray) -> str:
    """Why one row gets its verdict, in a sentence."""
    found, classes = system.infer(row[None]), system.schema.classes
    verdict = classes[found.verdicts[0]]
    if not found.covered[0]:
        return f"No rule fires, so the fallback decides: {verdict}."
    shown = f"z.{shown_decimals(system, found)}f"
    if found.centroid is not None:
        reason = f"The centroid of the fired rules is {found.centroid[0]:{shown}}"
    else:
        support = zip(found.support[:, 0], classes, strict=True)
        start = "The votes add up to" if system.decision == "vote" else "The strongest rules reach"
        reason = f"{start} {' and '.join(f'{value:{shown}} for {name}' for value, name in support)}"
    tie = ", a tie" if found.tied[0] else ""
    return sentences(_cutoff_text(system), f"{reason}{tie}: {verdict}.")


def _sets_text(variable: Variable) -> str:
    sets = (
        f"{each.name} = {each.shape}({', '.join(f'{point:.10g}' for point in each.points)})"
        for each in variable.sets
    )
    low, high = variable.ends
    return f"{variable.name}, from {low:.10g} to {high:.10g}: {'; '.join(sets)}"

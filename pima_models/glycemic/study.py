"""The paper's four systems on one cohort: automatic and expert, for each treatment."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pima_models.core.progress import Progress
from pima_models.fuzzy.edits import apply_edits, singled_out
from pima_models.fuzzy.system import FuzzySystem
from pima_models.glycemic.cohort import Cohort
from pima_models.glycemic.expert import expert_system
from pima_models.glycemic.folds import Fold, Score, learn, learn_folds, numeric_task, score_folds
from pima_models.glycemic.published import GROUPS, blank_system
from pima_models.methods import get_method
from pima_models.neurofuzzy.estimator import NeuroFuzzyClassifier
from pima_models.neurofuzzy.model import Chain, Recipe, Task


@dataclass(frozen=True, eq=False)
class Arm:
    """One treatment group. Edits are `sets` and `rules`, laid over what was learnt."""

    task: Task
    chain: Chain  # learnt from the whole group
    expert: FuzzySystem
    folds: tuple[Fold, ...]

    def system(self, kind: str, **edits: Any) -> FuzzySystem:
        return apply_edits(self.chain.system if kind == "automatic" else self.expert, **edits)

    def score(self, kind: str, **edits: Any) -> Score:
        """An expert system learns nothing, so it is the same in every fold.

        Edits that single out learnt rules mean something else in folds that learn other rules. So
        such a system has a score only on its own training rows.
        """
        alone = kind == "automatic" and bool(singled_out(self.chain.system, edits.get("rules")))
        if kind == "expert" or alone:
            system = self.system(kind, **edits)
            score = score_folds(self.task, [fold._replace(system=system) for fold in self.folds])
            return replace(score, on_training_rows=alone)
        folds = [fold._replace(system=apply_edits(fold.system, **edits)) for fold in self.folds]
        return score_folds(self.task, folds)


@dataclass(frozen=True, eq=False)
class Study:
    cohort: Cohort
    arms: Mapping[str, Arm]  # by the keys of `GROUPS`


def recipe_of(preset: str = "paper", **changes: Any) -> Recipe:
    """The `neuro-fuzzy` method's settings, checked."""
    return NeuroFuzzyClassifier(**get_method("neuro-fuzzy").settings(preset, changes))


def run_study(
    cohort: Cohort,
    recipe: Recipe,
    progress: Progress[None] | None = None,
    *,
    published_sets: bool = False,
    folds: int = 10,
    seed: int = 0,
) -> Study | None:
    """Learn and cross-validate both groups' systems; `None` if `progress` stops it.

    With `published_sets`, Tables 2 and 3 take the place of ANFIS and only the rules are learnt.
    """
    train = partial(learn, recipe, seed=seed, keep_sets=published_sets)
    arms: dict[str, Arm] = {}
    for group in GROUPS:
        task = numeric_task(*cohort.patients(group), blank_system("automatic", group))
        learnt: list[Fold] = []
        for fold in learn_folds(task, train, folds, seed):
            learnt.append(fold)
            share = (len(arms) + len(learnt) / (folds + 1)) / len(GROUPS)
            if progress and progress(share, lambda: None):
                return None
        arms[group] = Arm(task, train(task), expert_system(group), tuple(learnt))
    return Study(cohort, arms)

"""Two classroom demonstrations of scores that mislead."""

from dataclasses import replace

from pima_models.evaluation.experiment import Experiment
from pima_models.tables.table import Table


def leaky(table: Table) -> Table:
    """Each gap filled with the median of its row's own class, which writes the answer into it."""
    medians = table.frame.groupby(table.labels).transform("median", numeric_only=True)
    return replace(table, name=f"{table.name} (leaky)", frame=table.frame.fillna(medians))


def leak_experiments(table: Table, seed: int = 0) -> tuple[Experiment, Experiment]:
    """A random forest, cross-validated honestly and with the leak."""
    honest = Experiment(table, "random-forest", protocol="cv", seed=seed)
    return honest, replace(honest, table=leaky(table))


def luck_experiment(table: Table, splits: int = 1000, seed: int = 0) -> Experiment:
    """One logistic regression on many shuffled 80/20 splits."""
    return Experiment(
        table, "logistic", protocol="paper", missing="impute", repeats=splits, seed=seed
    )

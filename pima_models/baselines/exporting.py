"""The readable baselines as Python source."""

import numpy as np

from pima_models.baselines.model import Constant, Linear, Stump
from pima_models.core.model import centred
from pima_models.learning.exporting import feature_sources

_LINEAR = '''\
def predict(row):
    """A weighted sum of the inputs, in their own units."""
    patient = read(row)
    total = {constant!r}
{terms}
    return CLASSES[total > 0]
'''
_STUMP = '''\
def predict(row):
    """One input is cut in two. It is compared in single precision, as it was learnt."""
    from struct import pack, unpack

    patient = read(row)
    (value,) = unpack("f", pack("f", {value}))
    return CLASSES[{above} if value > {threshold!r} else {below}]
'''


def linear_source(model: Linear) -> str:
    constant, *weights = model.table()["Weight"].tolist()
    values = feature_sources(model.features.unscaled(), model.schema)
    terms = (f"    total += {w!r} * {value}" for w, value in zip(weights, values, strict=True))
    return _LINEAR.format(constant=constant, terms="\n".join(terms))


def stump_source(model: Stump) -> str:
    tree = model.fitted.tree_
    if tree.node_count == 1:
        return constant_source(model)
    below, above = (centred(tree.value[1:, 0, 1], model.cutoff) > 0.5).astype(int)
    value = feature_sources(model.features, model.schema)[tree.feature[0]]
    return _STUMP.format(value=value, threshold=float(tree.threshold[0]), below=below, above=above)


def constant_source(model: Constant | Stump) -> str:
    verdict = model.scores(np.zeros((1, len(model.schema.columns))))[0] > 0.5
    return f"def predict(row):\n    return CLASSES[{int(verdict)}]\n"


SOURCES = {Linear: linear_source, Stump: stump_source, Constant: constant_source}

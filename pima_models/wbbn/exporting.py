"""A rule list, a sum of evidence or a belief network as Python source."""

from math import inf

from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins, Condition
from pima_models.learning.exporting import bin_source, condition_source, value_source
from pima_models.rendering.code import block
from pima_models.wbbn.model import Rule, RuleList, RuleModel, RuleSum
from pima_models.wbbn.network import Network

_LIST = '''\
def predict(row):
    """The strongest rule that matches decides."""
    patient = read(row)
{rules}    return CLASSES[{otherwise}]
'''
_SUM = '''\
def predict(row):
    """Every rule that matches adds its evidence, in log odds."""
    patient = read(row)
    total = {start!r}
{rules}    return CLASSES[round(total, 10) > 0]
'''
_NETWORK = '''\
# The posterior of the positive class, for each combination of states that training met.
POSTERIORS = {posteriors}


def predict(row):
    """The class has no children in the network, so its own table decides."""
    patient = read(row)
    states = {states}
    return CLASSES[round(POSTERIORS.get(states, {otherwise!r}), 10) > {cutoff!r}]


def state(*bins):
    """The first bin that holds. The last state takes the rest."""
    return [*bins, True].index(True)
'''
_FUZZY_LIST = '''\
def predict(row):
    """Each rule speaks for a row as far as it matches better than the stronger ones."""
    patient = read(row)
    rules = {rules}
    mean = taken = 0.0
    for degree, chance in rules:
        mean += max(degree - taken, 0.0) * chance
        taken = max(degree, taken)
    return CLASSES[round(mean, 10) > {bar!r}]
'''
_FUZZY_NETWORK = '''\
# The posterior of the positive class, for each combination of states that training met.
POSTERIORS = {posteriors}


def predict(row):
    """Each line of the class's table counts by the product of the row's degrees in its states."""
    patient = read(row)
    degrees = {states}
    posterior = otherwise = {otherwise!r}
    for states, own in POSTERIORS.items():
        degree = math.prod(each[state] for each, state in zip(degrees, states))
        posterior += degree * (own - otherwise)
    return CLASSES[round(posterior, 10) > {cutoff!r}]


def state(*bins):
    """The degree in each bin. The last state takes the rest."""
    return [*bins, max(1 - sum(bins), 0.0)]
'''
_ABOVE = '''

def above(value, cut, reach):
    """The degree to which a value is above a cut: 0 before its ramp, and 1 after it."""
    start, end = cut - reach, cut + reach
    return (min(max(value, start), end) - start) / (end - start)
'''


def list_source(model: RuleList) -> str:
    if model.ramps:
        degrees = [*(_degree(rule, model) for rule in model.rules), "1.0"]
        lines = map("({}, {!r})".format, degrees, model.chances.tolist(), strict=True)
        return _FUZZY_LIST.format(rules=block("[]", lines, depth=1), bar=float(model.bar)) + _ABOVE
    *verdicts, otherwise = model.verdicts
    rules = (
        _when(rule, model.schema, f"return CLASSES[{verdict}]")
        for rule, verdict in zip(model.rules, verdicts, strict=True)
    )
    return _LIST.format(rules="".join(rules), otherwise=otherwise)


def sum_source(model: RuleSum) -> str:
    rules = (
        f"    total += {float(evidence)!r} * {_degree(rule, model)}\n"
        if model.ramps
        else _when(rule, model.schema, f"total += {float(evidence)!r}")
        for rule, evidence in zip(model.rules, model.evidence, strict=True)
    )
    return _SUM.format(rules="".join(rules), start=float(model.start)) + _ABOVE * bool(model.ramps)


def network_source(model: Network) -> str:
    node = model.nodes[-1]
    *posteriors, otherwise = node.chances[:, 1].tolist()
    lines = sorted(zip(map(tuple, node.seen.tolist()), posteriors, strict=True))
    return (_FUZZY_NETWORK + _ABOVE if model.ramps else _NETWORK).format(
        posteriors=block("{}", (f"{states}: {posterior!r}" for states, posterior in lines)),
        states=block("()", (_state(model.bins[i], model) for i in node.parents), depth=1),
        otherwise=otherwise,
        cutoff=float(model.cutoff),
    )


def _when(rule: Rule, schema: Schema, action: str) -> str:
    premise = " and ".join(condition_source(condition, schema) for condition in rule.conditions)
    return f"    if {premise}:\n        {action}\n"


def _degree(rule: Rule, model: RuleModel) -> str:
    return " * ".join(_graded(condition, model) for condition in rule.conditions)


def _graded(condition: Condition, model: RuleModel) -> str:
    position, low, high = condition
    value = value_source(model.schema.columns[position])

    def above(cut: float) -> str:
        start, end = model.ramps.ends(position, cut)
        if start == end:
            return f"({value} > {float(cut)!r})" if cut > -inf else "1"
        return f"above({value}, {float(cut)!r}, {model.ramps.reaches[position, cut]!r})"

    if not model.ramps.of([condition]):
        return f"({condition_source(condition, model.schema)})"
    return above(low) if high == inf else f"max({above(low)} - {above(high)}, 0)"


def _state(bins: Bins, model: RuleModel) -> str:
    sources = (
        _graded(bins.condition(k, k), model) if model.ramps else bin_source(bins, k, model.schema)
        for k in range(len(bins.marks))
    )
    return f"state({', '.join(sources)})"


SOURCES = {RuleList: list_source, RuleSum: sum_source, Network: network_source}

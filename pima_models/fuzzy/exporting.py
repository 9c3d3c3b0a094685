"""A fuzzy system as Python source."""

from pima_models.fuzzy.model import FuzzyModel
from pima_models.fuzzy.rules import Rule
from pima_models.fuzzy.sets import Variable
from pima_models.fuzzy.system import DECIMALS, STRIPS, FuzzySystem
from pima_models.rendering.code import block

_SOURCE = '''\
# Each input's sets. Four numbers are a trapezoid's corners, and two a Gaussian's centre and width.
SETS = {sets}
# A number beyond these ends counts as that end.
ENDS = {ends}
# Each rule's class and weight, how it joins its conditions, and the sets that each input may be in.
RULES = {rules}


def predict(row):
    patient = read(row)
    support = [0.0, 0.0]
    for label, weight, join, conditions in RULES:
        {gather}
    if not any(support):
        return CLASSES[{fallback}]
{decision}


def strength(patient, join, conditions):
    """AND takes the least degree and OR the greatest. A number k means at least k conditions."""
    held = [degree(patient, name, sets) for name, sets in conditions.items()]
    if join == "and":
        return min(held, default=1.0)
    if join == "or":
        return max(held, default=0.0)
    return min(sorted(held)[-join], *(degree(patient, name, SETS[name]) for name in conditions))


def degree(patient, name, sets):
    """How far an input is in any of some of its sets."""
    value = patient[name]
    if name not in ENDS:
        return float(any(value in SETS[name][each] for each in sets))
    value = min(max(value, ENDS[name][0]), ENDS[name][1])
    return max(membership(value, SETS[name][each]) for each in sets)


def membership(x, points):
    if len(points) == 2:
        distance = (x - points[0]) / points[1]
        return math.exp(-0.5 * distance * distance)
    a, b, c, d = points
    if b <= x <= c:
        return 1.0
    if not a < x < d:
        return 0.0
    return (x - a) / (b - a) if x < b else (d - x) / (d - c)
'''
_SUPPORTS = """\
    negative, positive = round(support[0], {decimals}), round(support[1] - {lead!r}, {decimals})
    return CLASSES[positive {above} negative]"""
_CENTROID = """\
    area = moment = 0.0
    for place, width, heights in STRIPS:
        height = max(map(min, heights, support))
        area += width * height
        moment += width * place * height
    return CLASSES[round(moment / area, {decimals}) {above} {cut!r} if area else {fallback}]"""
_STRIPS = '''\


def strips(sets, breaks, count):
    """Thin strips of the output's range, each with its place, its width and the sets' heights."""
    for start, end in zip(breaks, breaks[1:]):
        width = (end - start) / count
        for step in range(count):
            place = start + (step + 0.5) * width
            yield place, width, [membership(place, points) for points in sets]


# Each class's output set is cut off at its strongest rule, and the centre of the area decides.
STRIPS = list(strips({sets}, {breaks}, {count}))
'''


def system_source(model: FuzzyModel) -> str:
    system = model.system
    used = [system.variables[position] for position in system.used]
    weighted = zip(system.rules, system.weights.tolist(), strict=True)
    given = "weight * strength(patient, join, conditions)"
    by_vote, by_centroid = system.decision == "vote", system.decision == "centroid"
    decision = (_CENTROID if by_centroid else _SUPPORTS).format(
        decimals=DECIMALS,
        above=">=" if system.ties_up else ">",
        lead=float(system.lead),
        cut=float(system.cuts[0]),
        fallback=int(system.fallback),
    )
    source = _SOURCE.format(
        sets=block("{}", (f"{each.name!r}: {_sets(each)}" for each in used)),
        ends=block("{}", (f"{each.name!r}: {each.ends}" for each in used if not each.is_text)),
        rules=block("[]", (_rule(system, rule, weight) for rule, weight in weighted if rule.on)),
        gather=f"support[label] {f'+= {given}' if by_vote else f'= max(support[label], {given})'}",
        fallback=int(system.fallback),
        decision=decision,
    )
    if by_centroid:
        sets = list(_sets(system.output).values())
        source += _STRIPS.format(sets=sets, breaks=system.breaks.tolist(), count=STRIPS)
    return source


def _sets(variable: Variable) -> dict[str, list]:
    if variable.is_text:
        return {each.name: list(map(variable.column.show, each.levels)) for each in variable.sets}
    return {
        each.name: list(map(float, each.points if each.shape == "Gaussian" else each.corners))
        for each in variable.sets
    }


def _rule(system: FuzzySystem, rule: Rule, weight: float) -> str:
    return repr((int(rule.conclusion), weight, rule.join, rule.names(system.variables)))


SOURCES = {FuzzyModel: system_source}

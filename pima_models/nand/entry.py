"""The NAND networks' registry entries."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, FiniteFloat

from pima_models.core.method import Method, PaperProtocol, by_name
from pima_models.core.parameters import Choice, Flag, Integer, Parameter, Real, Structured
from pima_models.nand.parameters import MOST_GATES, MOST_TICKS, OWN_CIRCUIT, OWN_MACHINE

_CutPair = Annotated[list[FiniteFloat], Field(min_length=1, max_length=2)]


def _rate(name: str, label: str, help: str, paper: float) -> Real:
    return Real(name, label, help, paper, low=0, high=1)


def _zone(name: str, label: str, help: str, paper: int, high: int) -> Integer:
    idle = "Hardly any neighbour lies between the two distances."
    return Integer(name, label, help, paper, True, idle=idle, low=0, high=high, log=high > 100)


_SEARCH = (
    Integer(
        "population",
        "Population",
        "How many circuits search side by side.",
        paper=50,
        main=True,
        low=2,
        high=1000,
        log=True,
    ),
    Integer(
        "generations",
        "Generations",
        "How many times the whole population is renewed.",
        paper=100_000,
        main=True,
        low=1,
        high=1_000_000,
        log=True,
    ),
)
_CIRCUIT = (
    Integer(
        "gates", "Most gates", "How many gates a circuit may use.", paper=18, low=1, high=MOST_GATES
    ),
    Real(
        "size_penalty",
        "Size penalty",
        "The training accuracy that a gate must add to earn its place: 0.01 is one point.",
        paper=0,
        low=0,
        high=0.1,
        step=0.0005,
        log=True,
    ),
    Choice(
        "cut_rule",
        "Cut points",
        "Where each input is cut into low, middle and high. The paper cuts its range in thirds; "
        "learnt cuts follow the training rows' outcomes.",
        paper="thirds",
        options={"learnt": "Learnt", "thirds": "Equal thirds"},
    ),
    Flag(
        "taught_cuts",
        "Cuts taught by a linear model",
        "The cuts follow a ridge regression's verdicts in place of the outcomes, which lends the "
        "circuit what that model has learnt.",
        paper=False,
        when={"cut_rule": ("learnt",)},
    ),
    Structured(
        "cuts",
        "Your cut points",
        "One or two cuts for any input. A value on a cut belongs to the bin below it.",
        shape=Annotated[dict[str, _CutPair], Field(max_length=1000)],
        example='{"Glucose": [100, 140]}',
    ),
    Integer(
        "most_inputs",
        "Most inputs",
        "How many columns the circuit may choose from. The most telling ones are kept.",
        paper=200,
        idle="The circuit uses only the few inputs that tell most.",
        low=1,
        high=200,
        log=True,
    ),
)
SHARED = _SEARCH + _CIRCUIT  # what both optimisers take
_BREEDING = (
    Real(
        "mutation_rate",
        "Mutation rate",
        "The chance that each bit of a child flips.",
        paper=0.015,
        main=True,
        low=0,
        high=1,
        step=0.001,
        log=True,
    ),
    Real(
        "crossover_rate",
        "Crossover rate",
        "The chance that each bit of a child comes from its second parent.",
        paper=0.5,
        main=True,
        low=0,
        high=1,
    ),
    Integer(
        "tournament_size",
        "Tournament size",
        "Each parent is the best of this many, drawn at random. More favours the fittest.",
        paper=5,
        main=True,
        low=1,
        high=50,
    ),
)
_SWARMING = (
    _zone(
        "zor_range",
        "Repulsion zone (ZOR)",
        "With a neighbour this many bits away or fewer, an individual jumps away at random.",
        paper=0,
        high=100,
    ),
    _zone(
        "zoo_range",
        "Orientation zone (ZOO)",
        "Otherwise it copies bits from the fittest neighbour within this many bits.",
        paper=5,
        high=100,
    ),
    _zone(
        "zoa_range",
        "Attraction zone (ZOA)",
        "With nobody that near, it drifts towards the fittest within this many bits.",
        paper=100,
        high=5000,
    ),
    _rate("repulsion_rate", "Repulsion rate", "The chance that each bit flips in a jump.", 0.5),
    _rate(
        "orientation_rate",
        "Orientation rate",
        "The chance that each bit is copied from a near neighbour.",
        0.5,
    ),
    _rate(
        "attraction_rate",
        "Attraction rate",
        "The chance that each bit is copied from a distant one.",
        0.1,
    ),
    Flag(
        "follow_worse",
        "Follow the less fit",
        "Whether an individual moves towards the best in its zone even when it is fitter itself.",
        paper=True,
    ),
)
OPTIMISER = Choice(
    "optimiser",
    "Search",
    "What looks for the wiring: the genetic algorithm, the bait ball, or random draws.",
    paper="ebbm",
    main=True,
    options={"ga": "GA", "ebbm": "EBBM", "random": "Random"},
)
LOOPS_FINDING = "On the patients' tables that we measured, loops do not make it more accurate."
_CLOCK = (
    Flag(
        "loops",
        "Allow loops",
        "Whether a gate may read itself or an earlier gate. If not, it reads only bins and later "
        f"gates, though several may still read the same one. {LOOPS_FINDING}",
        paper=True,
        main=True,
    ),
    Integer(
        "ticks",
        "Ticks",
        "How many times all gates update before gate 1 is read. A signal passes one gate at each. "
        "The paper names no number, so its preset has ours.",
        paper=6,
        main=True,
        idle="A machine whose signals have settled gives the same verdicts at any later tick.",
        low=1,
        high=MOST_TICKS,
    ),
)


def _only_for(optimiser: str, own: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    return tuple(replace(each, when={OPTIMISER.name: (optimiser,)}) for each in own)


_PAPER = (
    "Lella, Licata and Pristipino (2022), Pima Indians Diabetes Database Processing through "
    "EBBM-Optimized UTM Model"
)


def _entry(
    name: str, title: str, summary: str, estimator: str, colour: str, own: tuple[Parameter, ...]
) -> Method:
    home = f"pima_models.nand.estimator:{estimator}"
    protocol = PaperProtocol("stratified", "zeros", test_share=0.4)
    parameters = (*_SEARCH, *own, *_CIRCUIT, OWN_CIRCUIT)
    return Method(
        name,
        title,
        summary,
        home,
        "gates",
        protocol,
        parameters,
        colour,
        page="nand",
        paper=f"{_PAPER}, sections 2 to 4.",
        tuning="Tuned learns its cuts, keeps few inputs and gates, and searches for far less long.",
        short=OPTIMISER.options.get(name.removeprefix("nand-"), "Sequential"),
    )


ENTRIES = by_name(
    _entry(
        "nand-ga",
        "NAND by GA",
        "A genetic algorithm breeds a small circuit of NAND gates, which reads as a Boolean rule.",
        "GeneticNand",
        "#0E9F8E",
        _BREEDING,
    ),
    _entry(
        "nand-ebbm",
        "NAND by EBBM",
        "Circuits of NAND gates swarm like a bait ball of fish around the fittest, which reads as "
        "a Boolean rule.",
        "SwarmNand",
        "#56B4E9",
        _SWARMING,
    ),
    _entry(
        "nand-random",
        "NAND at random",
        "Random search draws the same chromosomes anew each generation, and keeps the best. What "
        "the other two gain over it is what evolution adds.",
        "RandomNand",
        "#7A8F8A",
        (),
    ),
    replace(
        _entry(
            "nand-sequential",
            "Sequential NAND",
            "In Turing's A-type machine, NAND gates may feed each other in loops, and all update "
            "at each tick.",
            "SequentialNand",
            "#2F6F8F",
            (),
        ),
        own_parameters=(
            OPTIMISER,
            *_CLOCK,
            *_SEARCH,
            *_only_for("ga", _BREEDING),
            *_only_for("ebbm", _SWARMING),
            *_CIRCUIT,
            OWN_MACHINE,
        ),
        note="our extension",
        paper=f"{_PAPER}, whose last paragraph proposes it as future work.",
    ),
)

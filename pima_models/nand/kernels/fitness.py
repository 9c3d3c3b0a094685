"""A chromosome's fitness: the training rows that its circuit gets right, less a cost per gate."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, short_loop_kernel
from pima_models.learning.kernels.aligning import aligned
from pima_models.learning.kernels.merging import distinct_rows
from pima_models.nand.kernels.bits import BLOCK, count_ones, nand_blocks, pack_words
from pima_models.nand.kernels.genome import Genome, wire
from pima_models.nand.kernels.machine import Addresses, Clock, connect, tick_all

# A rank is a fitness with the individual's position in its low bits, so that one maximum
# finds both who is best and how good.
POSITION = 1023
_ROW = 256 * (POSITION + 1)  # what a right row adds to a rank
_SHORTFALL, _SURPLUS = 64, 0.75  # what a case counts below the wanted sensitivity, and above it


class Judge(NamedTuple):
    """The training rows as bits. Rows with the same bins are merged into a weighted pattern."""

    bins: int
    list_words: int
    gate_cost: int
    floor: int  # keeps every fitness above zero
    signals: np.ndarray  # flat; for each block of patterns, a block for each of a gate's sources
    stride: int  # the count of those sources
    terms: np.ndarray  # (a word of `signals`, which patterns in it count, what each is worth)
    case_terms: np.ndarray  # the same, for the positive rows that are found
    cases_wanted: int  # what those must add up to; any shortfall comes off the fitness
    chain: np.ndarray
    sources: np.ndarray  # room for one circuit
    negative: float  # the weight of the negative rows, and of all, in the units of the terms
    total: float
    clock: Clock | None  # a sequential machine's, which takes the place of the lists and the chain


class Population(NamedTuple):
    words: np.ndarray  # [word, individual]
    read: np.ndarray  # the bits that decide each one's circuit: changing others changes nothing
    ranks: np.ndarray
    genes: np.ndarray  # [word]: the bits that belong to a chromosome


def make_judge(
    genome: Genome | Addresses,
    member: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    weights: np.ndarray | None = None,
    sensitivity: float = 0.0,
) -> Judge:
    """`member` has a row for each bin and a column for each training row.

    With a `sensitivity` to reach, cases beyond it count for little, and any short of it for much.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    # In units of the lighter class's rows, since patterns are worth whole numbers.
    weights = weights / (np.bincount(labels, weights) / np.bincount(labels)).min()
    patterns, leads, cases = _merged(member, labels, weights, bool(sensitivity))
    words = pack_words(patterns)
    if isinstance(genome, Genome):
        list_words, chain, clock = genome.list_words, genome.chain.ravel(), None
    else:
        list_words, chain, clock = 0, np.zeros(0, np.uint16), genome.clock()
    blocks, stride = words.shape[1] // BLOCK, genome.bins + 1 + genome.gates * (2 if clock else 1)
    signals = aligned(blocks * stride, BLOCK, np.int64).reshape(blocks, stride, BLOCK)
    signals[:, genome.bins :] = -1
    signals[:, : genome.bins] = words.reshape(-1, blocks, BLOCK).transpose(1, 0, 2)

    def terms(worth: np.ndarray, factor: int) -> np.ndarray:
        """Saying positive for a pattern gains its worth, counted one binary digit at a time."""
        digits = np.arange(int(worth.max(initial=0)).bit_length())[:, None]
        masks = pack_words(np.maximum(worth, 0) >> digits & 1)
        digit, word = np.nonzero(masks)
        output = (word // BLOCK * stride + genome.bins + 1) * BLOCK + word % BLOCK
        return np.column_stack([output, masks[digit, word], factor * _ROW << digit])

    gate_cost = round(penalty * weights.sum() * _ROW) & ~POSITION
    wanted = int(np.ceil(sensitivity * cases.sum())) * _SHORTFALL * _ROW
    negative = float(weights[labels == 0].sum())
    floor = gate_cost * genome.gates + _ROW * (1 + round(negative)) + wanted
    floor += _ROW * len(leads) * bool(np.ptp(weights))  # for the rounding of their worths
    return Judge(
        genome.bins,
        list_words,
        gate_cost,
        floor,
        signals.ravel(),
        stride,
        np.vstack([terms(leads, 1), terms(-leads, -1)]),
        terms(cases, _SHORTFALL),
        wanted,
        chain,
        sources=chain.copy(),
        negative=negative,
        total=float(weights.sum()),
        clock=clock,
    )


def fitness_of(judge: Judge, ranks: np.ndarray) -> np.ndarray:
    """As a share of the rows' weight."""
    return (((ranks & ~POSITION) - judge.floor) / _ROW + judge.negative) / judge.total


def ceiling(member: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """The most that any rule on these bins gets right: it cannot part rows with the same bins."""
    _, negative, positive = _patterns(member, labels, weights)
    return float(np.maximum(negative, positive).sum() / weights.sum())


def _patterns(
    member: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct patterns of bins, packed, and each class's weight in them."""
    pattern, distinct = distinct_rows(np.packbits(member, axis=0).T)
    negative, positive = (np.bincount(pattern, weights * (labels == label)) for label in (0, 1))
    return distinct, negative, positive


def _merged(
    member: np.ndarray, labels: np.ndarray, weights: np.ndarray, counts_cases: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct patterns, by how much the positive class leads in each, and its cases.

    They are sorted by that lead, so that most words need one term. An idle pattern is left out.
    """
    distinct, negative, positive = _patterns(member, labels, weights)
    share, counted = (_SURPLUS, positive) if counts_cases else (1.0, 0 * positive)
    leads, cases = np.rint([share * positive - negative, counted]).astype(np.int64)
    order = np.argsort(leads, kind="stable")
    order = order[(leads[order] != 0) | (cases[order] != 0)]
    return np.unpackbits(distinct[order].T, axis=0, count=len(member)), leads[order], cases[order]


@inner_kernel
def rate(judge: Judge, population: Population, who: int) -> None:
    """Run one individual's circuit, and set its rank."""
    signals, count = judge.signals, _run(judge, judge.clock, population, who)
    fitness = judge.floor - judge.gate_cost * count + _total(signals, judge.terms)
    if judge.cases_wanted:
        fitness -= max(judge.cases_wanted - _total(signals, judge.case_terms), 0)
    population.ranks[who] = fitness | who


@inner_kernel
def _run(judge: Judge, clock: Clock | None, population: Population, who: int) -> int:
    """Returns the count of gates in use. Whether there is a `clock` is settled in compiling."""
    signals, sources = judge.signals, judge.sources
    if clock is not None:
        count = connect(clock, population.words, who, population.read, judge.bins)
        tick_all(clock, count, signals, judge.bins, judge.stride)
        return count
    for slot in range(len(sources)):
        sources[slot] = judge.chain[slot]
    count = wire(population.words, who, population.read, sources, judge.bins, judge.list_words)
    start = 0
    while start * BLOCK < len(signals):
        for gate in range(count - 1, -1, -1):
            one, other = sources[np.uint64(2 * gate)], sources[np.uint64(2 * gate + 1)]
            nand_blocks(signals, start + judge.bins + 1 + gate, start + one, start + other)
        start += judge.stride
    return count


@inner_kernel
def _total(signals: np.ndarray, terms: np.ndarray) -> int:
    total = 0
    for term in range(len(terms)):
        total += count_ones(signals[np.uint64(terms[term, 0])] & terms[term, 1]) * terms[term, 2]
    return total


@inner_kernel
def top_rank(ranks: np.ndarray) -> int:
    top = 0
    for who in range(len(ranks)):
        top = max(top, ranks[who])
    return top


@short_loop_kernel
def rate_all(judge: Judge, population: Population) -> None:
    for who in range(len(population.ranks)):
        rate(judge, population, who)

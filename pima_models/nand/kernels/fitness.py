"""A chromosome's fitness: the training rows that its circuit gets right, less a cost per gate."""

from typing import NamedTuple

import numpy as np

from pima_models.core.compiling import inner_kernel, loop_kernel
from pima_models.learning.kernels.merging import distinct_rows
from pima_models.nand.kernels.bits import BLOCK, count_ones, nand_blocks, pack_words
from pima_models.nand.kernels.genome import Genome, wire

# A rank is a fitness with the individual's position in its low bits, so that one maximum
# finds both who is best and how good.
POSITION = 1023
_ROW = 256 * (POSITION + 1)  # what a right row adds to a rank


class Judge(NamedTuple):
    """The training rows as bits. Rows with the same bins are merged into a weighted pattern."""

    bins: int
    list_words: int
    gate_cost: int
    floor: int  # keeps every fitness above zero
    signals: np.ndarray  # flat; for each block of patterns, a block for each of a gate's sources
    stride: int  # the count of those sources
    terms: np.ndarray  # (a word of `signals`, which patterns in it count, what each is worth)
    chain: np.ndarray
    sources: np.ndarray  # room for one circuit


class Population(NamedTuple):
    words: np.ndarray  # [word, individual]
    read: np.ndarray  # the bits that decide each one's circuit: changing others changes nothing
    ranks: np.ndarray
    genes: np.ndarray  # [word]: the bits that belong to a chromosome


def make_judge(genome: Genome, member: np.ndarray, labels: np.ndarray, penalty: float) -> Judge:
    """`member` has a row for each bin and a column for each training row."""
    patterns, leads = _merged(member, labels)
    words = pack_words(patterns)
    blocks, stride = words.shape[1] // BLOCK, genome.bins + 1 + genome.gates
    signals = np.full((blocks, stride, BLOCK), -1, np.int64)
    signals[:, : genome.bins] = words.reshape(-1, blocks, BLOCK).transpose(1, 0, 2)

    # Saying positive for a pattern gains its lead, which is counted one binary digit at a time.
    digits = np.arange(int(np.abs(leads).max(initial=0)).bit_length())[:, None]
    terms = []
    for sign in (1, -1):
        masks = pack_words(np.maximum(sign * leads, 0) >> digits & 1)
        digit, word = np.nonzero(masks)
        output = (word // BLOCK * stride + genome.bins + 1) * BLOCK + word % BLOCK
        terms.append(np.column_stack([output, masks[digit, word], sign * _ROW << digit]))

    gate_cost = round(penalty * len(labels) * _ROW) & ~POSITION
    floor = gate_cost * genome.gates + _ROW * (1 + int(np.count_nonzero(labels == 0)))
    chain = genome.chain.ravel()
    return Judge(
        genome.bins,
        genome.list_words,
        gate_cost,
        floor,
        signals.ravel(),
        stride,
        np.vstack(terms),
        chain,
        sources=chain.copy(),
    )


def _merged(member: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct patterns, and by how many rows the positive class leads in each.

    They are sorted by that lead, so that most words need one term. An even pattern is left out.
    """
    packed = np.packbits(member, axis=0).T
    pattern, distinct = distinct_rows(packed)
    leads = np.bincount(pattern, 2.0 * labels - 1).astype(np.int64)
    order = np.argsort(leads, kind="stable")
    order = order[leads[order] != 0]
    return np.unpackbits(distinct[order].T, axis=0, count=len(member)), leads[order]


@inner_kernel
def rate(judge: Judge, population: Population, who: int) -> None:
    """Run one individual's circuit, and set its rank."""
    signals, sources, terms = judge.signals, judge.sources, judge.terms
    for slot in range(len(sources)):
        sources[slot] = judge.chain[slot]
    count = wire(population.words, who, population.read, sources, judge.bins, judge.list_words)
    start = 0
    while start * BLOCK < len(signals):
        for gate in range(count - 1, -1, -1):
            one, other = sources[np.uint64(2 * gate)], sources[np.uint64(2 * gate + 1)]
            nand_blocks(signals, start + judge.bins + 1 + gate, start + one, start + other)
        start += judge.stride
    fitness = judge.floor - judge.gate_cost * count
    for term in range(len(terms)):
        fitness += count_ones(signals[np.uint64(terms[term, 0])] & terms[term, 1]) * terms[term, 2]
    population.ranks[who] = fitness | who


@inner_kernel
def top_rank(ranks: np.ndarray) -> int:
    top = 0
    for who in range(len(ranks)):
        top = max(top, ranks[who])
    return top


@loop_kernel
def rate_all(judge: Judge, population: Population) -> None:
    for who in range(len(population.ranks)):
        rate(judge, population, who)

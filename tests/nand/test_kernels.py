"""Each kernel beside a slow, obvious version of it."""

from itertools import product

import numpy as np
import pytest
from numba import njit
from scipy.stats import binomtest

from pima_models import make_model
from pima_models.nand.kernels.bait_ball import ALONE, ATTRACTION, ORIENTATION, REPULSION
from pima_models.nand.kernels.fitness import POSITION, make_judge, rate_all
from pima_models.nand.kernels.genome import Genome
from pima_models.nand.kernels.masks import Mutations, as_probability, chosen_bits, draw_mutations
from pima_models.nand.search import Search, random_population

# Classes and gates on either side of a word's edge.
SHAPES = [(24, 18), (0, 3), (3, 1), (32, 21), (33, 22), (100, 63)]


def plain_circuit(genome, chromosome):
    """Nested pairs of classes, with `None` for the constant 1, and the count of gates."""
    classes, bits = genome.bins, chromosome.tolist()
    first, second = (iter(np.flatnonzero(bits[at : at + classes])) for at in (0, classes))
    triplets = [bits[at : at + 3] for at in range(2 * classes, len(bits), 3)]

    def source(is_class, listed):
        return next(listed, None) if is_class or not triplets else gate()

    def gate():
        first_is_class, second_is_class, tied = triplets.pop(0)
        one = source(first_is_class, first)
        return (one,) if tied else (one, source(second_is_class, second))

    return gate(), genome.gates - len(triplets)


def plain_output(node, member):
    if isinstance(node, tuple):
        return ~np.all([plain_output(part, member) for part in node], axis=0)
    return np.ones(member.shape[1], bool) if node is None else member[node]


class World:
    """Random rows, and a random population that an optimiser can be set on."""

    def __init__(self, classes, gates, size=30, rows=700, penalty=0.0):
        random, self.genome = np.random.default_rng(classes), Genome(classes, gates)
        self.member = random.random((classes, rows)) < 0.5
        self.labels = (self.member[:3].sum(axis=0) + random.normal(size=rows) > 1.5).astype(np.int8)
        self.judge = make_judge(self.genome, self.member, self.labels, penalty)
        self.population = random_population(self.genome, size, random)
        self.gate_cost = penalty * rows

    @property
    def chromosomes(self):
        return self.genome.unpack(self.population.words)

    def fitness(self, chromosome):
        circuit, gates = plain_circuit(self.genome, chromosome)
        return (plain_output(circuit, self.member) == self.labels).sum() - self.gate_cost * gates

    def search(self, method, **settings):
        optimiser = make_model(method, "paper", population=len(self.population.ranks), **settings)
        return Search(self.judge, self.population, *optimiser._optimiser(self.population), 1)

    def assert_ranks_are_true(self):
        plain = np.array([self.fitness(chromosome) for chromosome in self.chromosomes])
        ranks = self.population.ranks
        assert (ranks & POSITION).tolist() == list(range(len(ranks)))
        rows = (ranks // (POSITION + 1)) / 256
        np.testing.assert_allclose(rows - rows[0], plain - plain[0])


def finish(search, generations, stretch=1000):
    assert list(search.run(search.generation + generations, stretch))[-1] == 1


@pytest.mark.parametrize(("shape", "density"), list(product(SHAPES, [0.1, 0.5, 0.9])))
def test_decoding_is_depth_first_and_ignores_unread_bits(shape, density):
    genome, random = Genome(*shape), np.random.default_rng(0)
    for chromosome in random.random((30, genome.length)) < density:
        sources, read = genome.decode(chromosome)
        tied = chromosome[2 * genome.bins + 2 :: 3]

        def nested(source, sources=sources, tied=tied):
            if (gate := source - genome.bins - 1) < 0:
                return source if source < genome.bins else None
            return tuple(map(nested, sources[gate, : 2 - tied[gate]].tolist()))

        expected = plain_circuit(genome, chromosome)
        assert (nested(genome.bins + 1), len(sources)) == expected
        assert plain_circuit(genome, chromosome ^ ~read) == expected


@pytest.mark.parametrize(("shape", "penalty"), list(product(SHAPES, [0, 0.01])))
def test_fitness_counts_right_rows_less_the_gates_cost(shape, penalty):
    world = World(*shape, penalty=penalty)
    rate_all(world.judge, world.population)
    world.assert_ranks_are_true()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_bits_that_a_search_may_change_without_rating_leave_the_circuit_as_it_is(shape):
    world = World(*shape)
    rate_all(world.judge, world.population)
    for bits, read in zip(
        world.chromosomes, world.genome.unpack(world.population.read), strict=True
    ):
        assert plain_circuit(world.genome, bits ^ ~read) == plain_circuit(world.genome, bits)


@pytest.mark.parametrize(("shape", "method"), list(product(SHAPES, ["nand-ga", "nand-ebbm"])))
def test_skipping_unchanged_circuits_leaves_no_stale_fitness(shape, method):
    world = World(*shape)
    search = world.search(method, **{"zoa_range": 500} if method == "nand-ebbm" else {})
    for _ in range(3):
        finish(search, 40)
        world.assert_ranks_are_true()
    records = [world.fitness(world.genome.unpack(words)) for _, words in search.champions]
    assert records == sorted(set(records))
    assert records[-1] >= max(map(world.fitness, world.chromosomes))


@pytest.mark.parametrize("method", ["nand-ga", "nand-ebbm"])
def test_pauses_do_not_change_the_search(method):
    worlds = World(24, 18), World(24, 18)
    for world, stretch in zip(worlds, (1, 1000), strict=True):
        finish(world.search(method), 300, stretch)
    np.testing.assert_array_equal(worlds[0].chromosomes, worlds[1].chromosomes)


@njit
def random_masks(chance, mutations):
    state, masks = 1, np.empty((500, 2), np.int64)
    for line in range(len(masks)):
        state, masks[line, 0], masks[line, 1] = chosen_bits(state, chance, -1, -1)
    draw_mutations(state, mutations)
    return masks


@pytest.mark.parametrize("rate", [0, 0.015, 0.1, 0.5, 0.8, 1])
def test_random_masks_set_each_bit_at_the_rate(rate):
    mutations = Mutations.of(1000, rate)
    for words in (
        random_masks(as_probability(rate), mutations),
        mutations.words ^ mutations.inverted,
    ):
        bits = np.unpackbits(words.view(np.uint8)).reshape(-1, 64).astype(int)
        for draws, chance in ((bits, rate), (bits[:, 63], rate), (bits[::2] & bits[1::2], rate**2)):
            assert binomtest(draws.sum(), draws.size, chance).pvalue > 1e-4


def test_the_ga_keeps_its_elite_and_picks_parents_by_tournament():
    world = World(24, 18, size=1000)
    search = world.search("nand-ga", mutation_rate=0, crossover_rate=0)
    parents, places = world.chromosomes, world.population.ranks.argsort().argsort()
    finish(search, 1)
    place_of = {parent.tobytes(): place for parent, place in zip(parents, places, strict=True)}
    elite, *chosen = (place_of[child.tobytes()] for child in world.chromosomes)
    assert elite == 999
    assert np.mean(chosen) == pytest.approx(1000 * 5 / 6, abs=15)  # the best of five


@pytest.mark.parametrize("rate", [0.015, 0.7])
def test_the_ga_mutates_each_bit_at_the_rate(rate):
    world = World(24, 18, size=1000)
    world.population.words[:] = 0
    finish(world.search("nand-ga", mutation_rate=rate), 1)
    assert world.chromosomes[1:].mean() == pytest.approx(rate, rel=0.08)
    assert world.chromosomes[1:].any(axis=0).all()


def test_the_ga_takes_each_bit_from_the_second_parent_at_the_rate():
    world = World(24, 18, size=1000)
    world.population.words[:] = world.genome.pack(np.arange(1000)[:, None] % 2 > np.zeros(102))
    finish(world.search("nand-ga", mutation_rate=0, crossover_rate=0.2, tournament_size=1), 1)
    ones = world.chromosomes.mean(axis=1)
    mixed = np.minimum(ones, 1 - ones)[ones % 1 > 0]
    assert len(mixed) == pytest.approx(500, abs=50)
    assert mixed.mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(("shape", "follow_worse"), list(product(SHAPES[::4], [True, False])))
def test_the_swarm_repels_else_orients_else_attracts(shape, follow_worse):
    world, seen = World(*shape), set()
    half = world.genome.length // 2
    zones = {REPULSION: 0, ORIENTATION: half - int(half**0.5 * 1.8), ATTRACTION: half - half // 8}
    search = world.search(
        "nand-ebbm",
        **dict(zip(("zor_range", "zoo_range", "zoa_range"), zones.values(), strict=True)),
        **dict.fromkeys(("repulsion_rate", "orientation_rate", "attraction_rate"), 1),
        follow_worse=follow_worse,
    )
    swarm = world.chromosomes
    for _ in range(4):
        states = [plain_move(world, swarm, who, zones, follow_worse) for who in range(len(swarm))]
        finish(search, 1)
        assert search.rules.states.tolist() == states
        np.testing.assert_array_equal(world.chromosomes, swarm)
        seen.update(states)
    assert len(seen) >= 3


def plain_move(world, swarm, who, zones, follow_worse):
    """With every rate at 1, nothing is left to chance."""
    for state, reach in zones.items():
        near = np.flatnonzero((swarm != swarm[who]).sum(axis=1) <= reach)
        if others := [(world.fitness(swarm[other]), other) for other in near if other != who]:
            fitness, leader = max(others)
            if state == REPULSION:
                swarm[who] = ~swarm[who]
            elif follow_worse or fitness >= world.fitness(swarm[who]):
                swarm[who] = swarm[leader]
            return state
    return ALONE

"""Random search: the yardstick that shows what breeding and swarming add."""

from pima_models.core.compiling import short_loop_kernel
from pima_models.learning.kernels.random import draw
from pima_models.nand.kernels.fitness import Judge, Population, rate, top_rank


@short_loop_kernel
def scatter(
    judge: Judge, population: Population, rules: None, state: int, generations: int, record: int
) -> tuple[int, int]:
    """Draw anew until a rank passes `record`. Returns the random state and the generations run."""
    for done in range(1, generations + 1):
        for who in range(len(population.ranks)):
            for word in range(len(population.words)):
                state, bits = draw(state)
                population.words[word, who] = bits & population.genes[word]
            rate(judge, population, who)
        if top_rank(population.ranks) > record:
            return state, done
    return state, generations

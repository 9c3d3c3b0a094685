"""The search, compiled: chromosomes, fitness and the two optimisers."""

"""The search, compiled: trees, breeding, gene values and least squares."""

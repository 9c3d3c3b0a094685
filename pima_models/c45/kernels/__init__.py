"""C4.5, compiled: choosing tests, pruning, and sending rows down a tree."""

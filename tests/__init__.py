"""A package, or one of this name that a benchmark's peer installs would hide it."""

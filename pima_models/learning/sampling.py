"""Fewer rows, where all would cost too much."""

import numpy as np


def sample_rows(labels: np.ndarray, most: int, seed: int | np.random.Generator = 0) -> np.ndarray:
    """The rising positions of `most` random rows, with each class in its share, however small."""
    if len(labels) <= most:
        return np.arange(len(labels))
    generator = np.random.default_rng(seed)
    counts = -(-most * np.bincount(labels) // len(labels))
    counts[counts.argmax()] -= counts.sum() - most
    drawn = [
        generator.choice(np.flatnonzero(labels == label), count, replace=False)
        for label, count in enumerate(counts.tolist())
    ]
    return np.sort(np.concatenate(drawn))

"""Frequent itemsets beside mlxtend and pyfim: three bins an input, the class, and 1% support."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, fpgrowth

from benchmarks.timing import Race, seconds
from pima_models import load_table
from pima_models.core.schema import Schema
from pima_models.learning.bins import bin_rows
from pima_models.wbbn.bins import learn_bins
from pima_models.wbbn.mining import Level, Miner, Records, reaches
from pima_models.wbbn.weights import weigh_pairs

SUPPORT, BINS = 0.01, 3


def races() -> Iterator[Race]:
    """Each program starts from binned rows in the form that it prefers."""
    for rows in (768, 100_000):
        codes, labels, weights = _binned(rows)
        items = np.column_stack([codes, labels]) + BINS * np.arange(codes.shape[1] + 1)
        marks = pd.DataFrame(np.eye(items.max() + 1, dtype=bool)[items].any(axis=1))
        # pyfim reads a negative support as a count of rows.
        baskets, least = items.tolist(), -ceil(SUPPORT * rows)
        peers = {
            "mlxtend apriori": (partial(apriori, marks, SUPPORT), 25),
            "mlxtend fpgrowth": (partial(fpgrowth, marks, SUPPORT), 25),
            "pyfim apriori": (partial(fim.apriori, baskets, supp=least), 2),
            "pyfim eclat": (partial(fim.eclat, baskets, supp=least), 2),
            "pyfim fpgrowth": (partial(fim.fpgrowth, baskets, supp=least), 2),
        }
        expected = _itemsets(codes, labels)
        ours = seconds(partial(_mine, codes, labels), 15)
        weighted = seconds(partial(_mine, codes, labels, weights), 15)
        note = f"the same {len(expected):,} itemsets; with weights, ours {weighted * 1e3:.1f} ms"
        for name, (work, target) in peers.items():
            found = work()
            if isinstance(found, pd.DataFrame):
                found = zip(found["itemsets"], (found["support"] * rows).round(), strict=True)
            assert {frozenset(itemset): count for itemset, count in found} == expected, name
            if name.startswith("pyfim"):
                # We return arrays, so it should only count, and build no Python tuples.
                work = partial(work, report="#")
            theirs = seconds(work, 3 if target > 2 else 15, warm_up=False)
            yield Race(f"Itemsets at 1% support, {rows:,} rows", name, ours, theirs, target, note)


def _binned(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stand-in, or rows drawn from it with noise, cut at thirds; and the rows' rank weights."""
    table = load_table("pima-synthetic")
    schema = Schema.learn(table.frame, table.classes)
    matrix, labels = schema.encode(table.frame), table.labels
    if rows > len(labels):
        rng = np.random.default_rng(0)
        drawn = rng.integers(len(labels), size=rows)
        noise = rng.normal(0, matrix.std(axis=0) / 3, (rows, matrix.shape[1]))
        matrix, labels = matrix[drawn] + noise, labels[drawn]
    bins = learn_bins(schema, matrix, labels, "quantiles", BINS)
    codes = bin_rows(bins, matrix)
    return codes, labels, weigh_pairs(bins, codes, labels, None).record_weights(codes)


def _mine(codes: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> list[Level]:
    return Miner(Records.of(codes, labels, weights), SUPPORT, codes.shape[1]).mine()


def _itemsets(codes: np.ndarray, labels: np.ndarray) -> dict[frozenset[int], int]:
    """Our sets as the peers report theirs, to whom each class is one more item."""
    columns, bins, *_ = Records.of(codes, labels).conditions.T
    items, first_class = BINS * columns + bins, BINS * codes.shape[1]
    counts = np.bincount(labels).tolist()
    found = {frozenset([first_class + i]): count for i, count in enumerate(counts)}
    for level in _mine(codes, labels):
        for members, shares in zip(items[level.sets].tolist(), level.support, strict=True):
            found[frozenset(members)] = round(shares.sum() * len(labels))
            for label in np.flatnonzero(reaches(shares, SUPPORT)):
                found[frozenset([*members, first_class + label])] = round(
                    shares[label] * len(labels)
                )
    return found

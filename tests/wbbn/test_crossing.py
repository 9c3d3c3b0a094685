"""Cross tables against each row's degrees, and against the tally that they stand in for."""

import numpy as np
import pytest

from pima_models import make_model
from pima_models.wbbn import evidence
from pima_models.wbbn.crossing import crossed_tally, crossing_pays
from tests.wbbn.test_ramps import training_of


@pytest.mark.parametrize("open_ended", [False, True])
@pytest.mark.parametrize("overlap", [0, 0.3, 2])
def test_a_cross_table_sums_what_each_pair_meets(overlap, open_ended):
    made = training_of(2, overlap=overlap, open_ended=open_ended)
    records, random = made.records, np.random.default_rng(0)
    pairs = made.miner.mine()[1].sets
    pairs = pairs[np.sort(random.integers(len(pairs), size=60))]
    amounts = random.normal(size=(len(records.weights), 2))
    expected = records.meeting(pairs) @ amounts
    np.testing.assert_allclose(crossed_tally(records, pairs, amounts), expected, atol=1e-12)
    np.testing.assert_allclose(records.tally(pairs, amounts), expected, atol=1e-12)
    assert not crossing_pays(records, pairs)


@pytest.mark.parametrize("method", ["wbbn", "fuzzy-wbbn"])
def test_rounding_in_cross_tables_never_decides_between_equal_rules(method, monkeypatch):
    random = np.random.default_rng(1)
    inputs = random.normal(size=(9000, 8))
    labels = (inputs[:, 0] > 0) & (inputs[:, 1] > 0) | (random.random(len(inputs)) < 0.1)
    inputs = np.hstack([inputs, np.tile(inputs[:, :2], 5)])  # 36 equal rules top the shortlist
    noises = []

    def rounded(*given):
        noises.append(random.normal(1, 1e-12, (len(given[1]), 2)))
        return crossed_tally(*given) * noises[-1]

    monkeypatch.setattr(evidence, "crossed_tally", rounded)
    crossed = make_model(method).fit(inputs, labels).model_
    monkeypatch.setattr(evidence, "crossing_pays", lambda *_: False)
    assert noises and crossed.rules == make_model(method).fit(inputs, labels).model_.rules

import tracemalloc

import numpy as np
import pytest

from fairweather.analyses.fill import memory
from fairweather.analyses.fill.apply import fill
from fairweather.analyses.fill.model import cycles
from fairweather.config import defaults
from fairweather.errors import UserError


def test_a_record_too_large_is_refused_before_any_model(network, monkeypatch):
    monkeypatch.setattr("fairweather.analyses.fill.model.methods.Methods", None)
    with pytest.raises(UserError, match=r"for these 2,880 rows, and fill\.max_memory is 0\.1"):
        fill(network(), defaults("fill", max_memory=0.1))


@pytest.mark.slow
@pytest.mark.parametrize(("sites", "others"), [(1, []), (2, ["dew_point", "air_pressure"])])
def test_a_long_record_takes_less_than_was_foreseen_but_over_a_third(
    network, make_record, monkeypatch, sites, others
):
    for size in "FIXED", "TESTS":
        monkeypatch.setattr(memory, size, 0)
    monkeypatch.setattr(cycles, "HELD_ROWS", 2000)
    table, rng = network(sites, days=6000).table, np.random.default_rng(0)
    table = table.assign(**{n: table["air_temperature"] + rng.random(len(table)) for n in others})
    lost = np.repeat(rng.random(len(table) // 24) < 0.05, 24)
    table.loc[lost, "air_temperature"] = np.nan
    record, names = make_record(table, step="1h"), ["air_temperature"]
    settings = defaults("fill", variables=names, training_rows=2000, random_features=0, rounds=1)
    fill(network(days=5), settings)  # which imports all that it needs
    tracemalloc.start()
    fill(record, settings)
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    assert 1 / 3 < peak / memory.gigabytes(record, settings, names, lost.sum()) < 1

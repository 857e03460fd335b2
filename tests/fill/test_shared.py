"""What a counter measured across an outage is kept, as an estimate, up to the published record."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.fill.apply import fill
from fairweather.config import defaults
from fairweather.publish.best import best_record, measured

RAIN = "precipitation"


def test_a_counters_shares_keep_their_total_and_are_no_observations(make_record):
    time = pd.date_range("2021-07-01", periods=480, freq="h", tz="UTC")
    rain = np.where(np.arange(480) % 50 < 3, 0.4, 0)
    rain[110:120] = 3
    record = make_record(pd.DataFrame({"time": time, RAIN: rain}), step="1h")
    source = pd.Categorical(np.where(rain == 3, "filled", "observed"))
    record = replace(record, table=record.table.assign(precipitation_source=source))

    results = fill(record, defaults("fill"))
    outage = results.filled[110:120].drop(columns=["site", "time"]).drop_duplicates()
    assert outage.to_numpy().tolist() == [[3, 0, 30, "shared"]]
    assert results.gaps[["steps", "filled", "source"]].to_numpy().tolist() == [[10, 10, "shared"]]
    best = best_record(record, results.filled).table
    assert best[RAIN].sum() == pytest.approx(30 + 12)
    assert measured(best, RAIN).max() == 0.4

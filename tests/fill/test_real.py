"""Accuracy on real records, beside the peers that need no environment of their own."""

import pytest
from scipy.stats import gmean

from benchmarks import fill_peers
from benchmarks.fill import CASES, cells, fairweather, trial
from benchmarks.fill_kinds import incomplete, rain, reanalysis
from fairweather.analyses.fill.apply import fill
from fairweather.config import defaults

PEERS = {"linear": fill_peers.linear, "imputer": fill_peers.imputer_by_variable}


def test_the_calendar_day_method_repairs_tucson_as_the_course_does(example):
    settings = defaults("fill", variables=["dew_point"], methods=["calendar_day"])
    repaired = fill(example("tucson"), settings).filled.set_index("time")["2010-03-10":"2010-03-11"]
    assert list(repaired["dew_point"] * 1.8 + 32) == pytest.approx([29.417, 27.983], abs=5e-4)
    assert set(repaired["dew_point_source"]) == {"calendar_day"}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "most"), [("new_york", 0.8), ("miami", 0.8), ("el_paso", 0.8)])
def test_fills_beat_the_peers_and_their_intervals_hold(example, name, most):
    hidden, _ = trial(example(name), CASES[name], {**PEERS, "Fairweather": fairweather})
    table = cells(hidden, list(PEERS))
    assert gmean(table["to best peer"]) <= most
    assert table["to best peer"].max(skipna=False) <= 1.1
    assert 0.86 <= table["coverage"].mean() <= 0.94


@pytest.mark.slow
def test_the_intervals_of_incomplete_days_hold(example):
    for row in incomplete(example("el_paso"), "1D"):
        assert 0.85 <= row["coverage"] <= (1 if row["variable"] == "precipitation" else 0.96)


@pytest.mark.slow
def test_a_reanalysis_serves_better_than_when_it_is_only_debiased(example):
    record = example("jfk_reanalysis")
    table = reanalysis(record, {"1h": record})
    assert table["ratio"].max(skipna=False) <= 0.85
    assert 0.86 <= table["coverage"].mean() <= 0.94


@pytest.mark.slow
@pytest.mark.parametrize(("name", "block", "copies"), [("miami", 72, 5), ("bangladesh", 10, 1)])
def test_rain_has_the_right_total_and_the_right_wet_steps(example, name, block, copies):
    scores = rain(example(name), block, copies)
    assert scores["filled"] > 0.95
    assert scores["total"] == pytest.approx(1, abs=0.1)
    assert scores["wet steps"] == pytest.approx(1, abs=0.25)
    assert scores["skill"] > scores["nearest gauge's skill"]

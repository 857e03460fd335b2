"""Inputs at any step, what lies beyond a site's observations, and sensors that have shifted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather import defaults, fill
from fairweather.analyses.fill.model import cycles
from fairweather.analyses.fill.model.methods import Methods
from fairweather.analyses.fill.model.station import Station
from fairweather.modelling.scores import coverage, rmse
from fairweather.record.align import bridge

T, SOURCE = "air_temperature", "air_temperature_source"
QUICK = defaults("fill", rounds=1, random_features=30)


def held(truth, filled, rows):
    return coverage(truth[rows], filled[f"{T}_lower"][rows], filled[f"{T}_upper"][rows])


@pytest.mark.parametrize(("every", "role"), [(4, "station"), (12, "station"), (4, "reference")])
def test_a_rarer_neighbour_serves_a_fine_station_smoothly(make_record, blank, every, role):
    rng, time = np.random.default_rng(0), pd.date_range("2020-03-01", periods=1920, freq="15min")
    waves = np.arange(1920)[:, None] / rng.uniform(15, 100, 20) + rng.uniform(0, 7, 20)
    own = pd.DataFrame({"site": "own", "time": time.tz_localize("UTC"), T: np.sin(waves).sum(1)})
    other = own.assign(site="other", **{T: own[T].where(own.index % every == 0) + 2})
    if role == "station":
        record = make_record(pd.concat([own, other]), step="15min")
    else:
        references = {"other": make_record(other[::every], step="1h")}
        record = make_record(own, step="15min", references=references)
    rows = np.arange(900, 1080)
    filled = fill(blank(record, rows), QUICK).filled[T][rows]
    assert rmse(own[T][rows], filled) < 0.1 * own[T].std()
    assert filled.diff().diff().abs().max() < 0.25


@given(every=st.integers(1, 12), outage=st.integers(3, 9))
def test_reports_are_joined_and_an_outage_is_not(every, outage):
    line = np.arange(40 * every + 1.0)
    lost = (line > 15 * every) & (line < (15 + outage) * every)
    reports = np.where((line % every == 0) & ~lost, line, np.nan)
    np.testing.assert_allclose(bridge(reports), np.where(lost, np.nan, line))


def unseen(record, kind):
    time, own = record.table["time"], record.table["site"] == "site0"
    when = {
        "unseen_season": time.between("2020-04-10", "2020-06-05"),
        "unseen_hour": time.dt.hour >= 16,
        "before_sensor": time < "2020-03-09",
        "after_sensor": time > "2020-06-20",
    }
    return np.flatnonzero(when[kind] & own)


@pytest.mark.parametrize("kind", ["unseen_season", "unseen_hour", "before_sensor", "after_sensor"])
@pytest.mark.parametrize("sites", [1, 3])
def test_what_a_site_never_saw_is_filled_only_by_inputs_that_carry_it(
    network, make_record, blank, kind, sites
):
    table = network(sites, days=120).table
    noise = np.random.default_rng(1).normal(12, 1, len(table))
    truth = make_record(table.assign(battery=noise), step="1h")
    rows = unseen(truth, kind)
    results = fill(blank(truth, rows, T), QUICK.model_copy(update={"variables": [T]}))
    if sites == 1:
        assert results.filled.loc[rows, [T, f"{T}_lower", f"{T}_upper"]].isna().all(axis=None)
        assert set(results.filled[SOURCE][rows]) == set(results.gaps["source"]) == {kind}
    else:
        assert rmse(table[T][rows], results.filled[T][rows]) < 1
        assert held(table[T], results.filled, rows) > 0.85
    assert results.gaps["tested_coverage"].isna().all()


def test_a_station_that_has_fallen_silent_is_not_filled_from_its_neighbours(network, blank):
    filled = fill(blank(network(), np.arange(860, 960)), QUICK).filled
    assert filled[T][860:960].isna().all()
    assert set(filled[SOURCE][860:960]) == {"silent"}


def shifted(record, rows, size, kind=None):
    table = record.table.copy()
    table.loc[rows, T] += size * (np.linspace(0, 1, len(rows)) if kind == "drift" else 1)
    start, end = table["time"][rows[[0, -1]]]
    finding = {"site": "site0", "variable": T, "kind": kind, "start": start, "end": end}
    findings = pd.DataFrame([finding | {"size": size}]) if kind else record.findings
    return replace(record, table=table, findings=findings)


@pytest.mark.parametrize("kind", [None, "shift"])
def test_the_interval_spans_both_levels_when_a_sensor_comes_back_shifted(network, blank, kind):
    truth, rows = network(days=90), np.arange(1400, 1568)
    filled = fill(blank(shifted(truth, np.arange(1568, 2160), 3, kind), rows), QUICK).filled
    assert held(truth.table[T], filled, rows) > 0.85
    assert held(truth.table[T] + 3, filled, rows) > 0.7


@pytest.mark.parametrize("kind", ["shift", "drift"])
def test_a_suspected_spell_teaches_nothing_and_is_kept(network, blank, kind):
    truth, outside, inside = network(), np.r_[100:148, 1560:1608], np.arange(800, 812)
    spell = np.arange(500, 900)  # site1 has a gap in it, which site0 would otherwise inform
    records = [
        blank(shifted(truth, spell, size, kind), np.r_[outside, inside, 700]) for size in (3, -8)
    ]
    first, second = (fill(record, QUICK).filled for record in records)
    pd.testing.assert_frame_equal(first.loc[outside], second.loc[outside])
    assert rmse(truth.table[T][inside], second[T][inside]) < 1
    assert second[T][700] == pytest.approx(second[T][[699, 701]].mean(), abs=1.5)
    assert second[T][600] == records[1].table[T][600]
    assert second[SOURCE][600] == "observed"


def test_a_long_records_design_in_pieces_is_the_whole_one(network, monkeypatch):
    record, gap = network(sites=2, days=200), np.array([[200, 248]])
    whole = Methods(Station(record, "site0", QUICK), T).estimates(gap)
    monkeypatch.setattr(cycles, "HELD_ROWS", 4799)  # one row short, so the normals hardly change
    pd.testing.assert_frame_equal(
        Methods(Station(record, "site0", QUICK), T).estimates(gap), whole, rtol=0.01
    )

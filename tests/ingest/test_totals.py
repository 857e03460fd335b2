"""Counters and accumulations: each drop is counted once, in the interval in which it fell."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

COUNTER = {"precipitation": {"from": "rain", "unit": "mm", "running_total": True}}


def log(totals, start="2021-07-01", freq="h"):
    times = pd.date_range(start, periods=len(totals), freq=freq)
    rows = (f"{t},{v:.2f}\n" for t, v in zip(times, totals, strict=True) if not np.isnan(v))
    return "time,rain\n" + "".join(rows)


@pytest.fixture
def fallen(read):
    def fallen(*texts, **keys):
        table = read(*texts, columns=COUNTER, **keys).table
        return table.dropna(subset="precipitation").set_index("time")["precipitation"].sort_index()

    return fallen


def test_a_noisy_gauge_stays_dry_and_still_sees_a_shower(fallen):
    totals = 120 + np.random.default_rng(1).normal(0, 0.03, 4320)
    assert fallen(log(totals, freq="10min")).sum() == 0
    totals[2000:] += 5
    assert fallen(log(totals, freq="10min")).sum() == pytest.approx(5, abs=0.15)


@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        ([30, 30, 0, 30, 30], 0),
        ([30, 30, 0, 0, 31, 31], 1),
        ([30, 30, *[0] * 9, 30], 0),
        ([30, 30, 0, 0, 0, 0, 50, 50], 20),  # it rained during the dropout
        ([30, 30, 0, *[np.nan] * 48, 70, 70], 40),
        ([8, 8, 0, 1, 7, 0, 2, 6, 0, 0, 0, 0, 9, 9], 22),  # a count of each shower
        ([30, 30, 6553.5, 30, 31], 1),
        ([30, 31, 0, 0.2, 0.6], 1.6),
        ([300, 302, 40, 40, 41], 3),  # a bucket that is emptied, down to its antifreeze
        ([300, 302, 170, 171], 3),
    ],
)
def test_dropouts_leaps_and_resets_make_no_rain_and_lose_none(fallen, totals, expected):
    assert fallen(log(totals, "2021-07-01 05:00")).sum() == pytest.approx(expected)


def test_a_yearly_counter_may_drop_out_at_midnight(fallen):
    assert fallen(log([985, 985, 0, 985, 985], "2021-07-01 22:00")).sum() == 0


def test_evaporation_hides_little_of_the_next_rain(fallen):
    totals = [*np.linspace(100, 95, 200), 99, 99]
    assert fallen(log(totals)).sum() == pytest.approx(4, abs=0.51)


def test_nothing_is_lost_between_files(fallen):
    days = [log(np.arange(24.0) + 24 * day, f"2021-07-0{day + 1}") for day in range(3)]
    assert fallen(*days[::-1]).tolist() == [1] * 71


def test_a_gap_is_dry_if_the_count_is_the_same_and_no_reset_can_hide_in_it(fallen):
    assert fallen(log([5, 5, 5, *[np.nan] * 30, 5, 5])).tolist() == [0] * 34
    assert len(fallen(log([0, 0, 0, *[np.nan] * 30, 0, 0]))) == 3


@pytest.mark.parametrize(("step", "estimates"), [("1D", 0), ("1h", 7)])
def test_a_rise_over_a_gap_is_an_estimate_unless_one_step_holds_the_gap(read, step, estimates):
    table = read(log([5, 5, 5, *[np.nan] * 6, 12, 12]), columns=COUNTER, step=step).table
    assert table["precipitation"].dropna().tolist() == [0, 0, *[1] * 7, 0]
    assert np.sum(table.get("precipitation_source") == "filled") == estimates


def test_a_daily_counter_gives_each_day_its_rain_though_every_night_is_lost(fallen):
    mornings, evenings = [0, 4, 0, 3, 3, 9, 0, 2, 0], [1, 4, 0, 3, 5, 9, 0, 6, 0]
    days = [[*[np.nan] * 9, *[a] * 7, *[b] * 8] for a, b in zip(mornings, evenings, strict=True)]
    found = fallen(log(np.concatenate(days), "2021-07-01 00:01"))
    assert found.resample("D").sum().tolist() == pytest.approx(evenings)
    assert found.resample("D").count().tolist()[1:-1] == [24] * 7


def test_what_a_daily_counter_forgot_in_an_outage_stays_missing(fallen):
    days = [*[2] * 24, *[0] * 12, *[np.nan] * 42, *[6] * 18, 0]
    found = fallen(log(days, "2021-07-01 00:01")).resample("D")
    assert found.count().tolist() == [24, 11, 0, 24]
    assert found.sum().tolist() == [0, 0, 0, 6]


def test_a_monthly_counter_keeps_its_count_through_other_midnights(fallen):
    totals = [*[30] * 48, *[0] * 30, *[2] * 10, *[np.nan] * 30, 9, 9]
    assert fallen(log(totals, "2021-06-29 00:01")).sum() == pytest.approx(9)


def test_a_count_that_was_set_by_hand_in_an_outage_is_no_rain(fallen):
    assert fallen(log([5, 5, 5, *[np.nan] * 4, 640, 640])).sum() == 0


@given(
    tips=st.lists(st.sampled_from([0, 0, 0, 1, 2, 30]), min_size=30, max_size=100),
    daily=st.booleans(),
    dropouts=st.sets(st.integers(1, 7), max_size=3),
    cut=st.integers(1, 29),
)
def test_a_counter_gives_back_the_rain_that_it_was_made_from(fallen, tips, daily, dropouts, cut):
    rain = 0.2 * np.array(tips)
    rain[0] = 0
    day = (np.arange(len(rain)) - 1) // 24  # the reading at midnight closes its day
    if daily:
        rain[1::24] = 0  # or the reset could not be seen
    totals = pd.Series(rain).groupby(day * daily).cumsum().to_numpy() + (0 if daily else 400)
    if not daily:
        totals[[3 * each for each in dropouts]] = 0
    later = pd.Timestamp("2021-07-01") + pd.Timedelta(hours=cut)
    found = fallen(log(totals[:cut]), log(totals[cut:], later))
    assert found.sum() == pytest.approx(rain.sum())
    if daily or not dropouts:
        assert found.tolist() == pytest.approx(rain[1:].tolist())


def test_an_event_loggers_tips_are_added_up_between_its_other_readings(read, series):
    text = (
        '"#","Date Time, GMT+00:00","Temp, °C","Rainfall, mm"\n1,03/14/21 00:00,5,0.0\n'
        "2,03/14/21 01:00,6,\n3,03/14/21 01:10,,0.2\n4,03/14/21 01:50,,0.4\n"
        "5,03/14/21 02:00,7,\n6,03/14/21 02:30,,0.6\n7,03/14/21 03:00,8,\n"
    )
    assert series(read(text, format="hobo"), "precipitation") == pytest.approx(
        {"2021-03-14 00:00": 0, "2021-03-14 01:00": 0.4, "2021-03-14 02:00": 0.2}
    )


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        (
            {"00:15": 1, "00:35": 2, "00:55": 3, "01:15": 0, "01:35": 1, "01:55": 1},
            {"00:55": 3, "01:55": 1},
        ),
        ({"01:00": 0, "02:00": 4, "03:00": 0}, {"00:00": 0, "01:00": 4, "02:00": 0}),
        (
            {"00:53": 0, "01:20": 2, "01:54": 5, "02:53": 1, "03:53": 0},
            {"00:53": 0, "01:53": 5, "02:53": 1, "03:53": 0},
        ),
    ],
)
def test_an_airports_rain_is_each_hours_largest(read, series, reports, expected):
    text = "station,valid,p01m\n" + "".join(f"ABC,2021-03-14 {t},{v}\n" for t, v in reports.items())
    found = series(read(text, format="iem_asos"), "precipitation")
    assert {time[-5:]: value for time, value in found.items()} == expected


def test_a_total_of_six_hours_fills_a_step_that_holds_it_and_no_shorter_one(read):
    rows = (f"2021-03-14 {h:02}:00,{({6: 0, 9: 7, 12: 12}).get(h, '')}\n" for h in range(13))
    columns = {"precipitation": {"from": "rain", "unit": "mm", "interval": "6h"}}
    text = "time,rain\n" + "".join(rows)
    table = read(text, columns=columns, step="6h").table
    assert table.loc[table["time"].dt.hour.between(6, 11), "precipitation"].sum() == 12
    assert read(text, columns=columns).table["precipitation"].sum() == 0

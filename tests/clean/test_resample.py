"""Means, totals and directions of each step, from raw readings and from a record."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairweather.errors import UserError
from fairweather.resample import coarsen
from fairweather.timeline import preceding

T, RAIN = "air_temperature", "precipitation"


@pytest.fixture(scope="module")
def gridded(cleaned):
    return lambda *tables, **options: cleaned(*tables, checks=[], **options).record.table


def times(periods, step, start="2021-01-01"):
    return pd.date_range(start, periods=periods, freq=step)


def test_each_variable_is_averaged_in_its_own_way(gridded):
    values = [1.0, 2, 3, 6]
    table = dict.fromkeys([T, RAIN, "wind_gust", f"{T}_min"], values)
    row = gridded({"time": times(4, "15min"), "wind_direction": [350.0, 10] * 2, **table}).iloc[0]
    assert row[[*table, "wind_direction"]].tolist() == [3, 12, 6, 1, 0]


def test_calm_has_no_direction_and_opposite_winds_have_no_mean(gridded):
    direction, speed = [0.0, 0, 0, 200, 90, 270, 90, 270], [0.0, 0, 0, 3, 3, 3, 3, 3]
    table = gridded({"time": times(8, "15min"), "wind_direction": direction, "wind_speed": speed})
    assert table.loc[0, "wind_direction"] == 200
    assert table.loc[1, "wind_direction_flag"] == "no_direction"


@pytest.mark.parametrize("blanked", [True, False])
def test_a_mean_needs_three_quarters_and_a_total_needs_all(gridded, blanked):
    table = pd.DataFrame({"time": times(48, "5min"), T: 1.0, RAIN: 1.0})
    table.loc[[23, 24, 25, 26, 36, 40, 44, 47], [T, RAIN]] = np.nan
    table = gridded(table if blanked else table.dropna())
    assert table[f"{T}_flag"].tolist() == ["ok", "ok", "ok", "incomplete"]
    assert table[f"{RAIN}_flag"].tolist() == ["ok", *["incomplete"] * 3]
    assert table[RAIN].dropna().tolist() == [12]


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Copenhagen", "2024-10-27", 25),
        ("Europe/Copenhagen", "2024-03-31", 23),
        ("America/Sao_Paulo", "2018-11-04", 23),  # midnight was skipped
        ("America/Havana", "2023-11-05", 25),  # midnight came twice
        ("Pacific/Auckland", "2024-01-10", 24),
    ],
)
def test_local_days_follow_the_clock_changes(cleaned, gridded, zone, day, hours):
    table = {"time": times(120, "h", pd.Timestamp(day) - pd.Timedelta(days=2)), RAIN: 1.0}
    direct = gridded(table, step="1D", timezone=zone)
    assert direct.set_index("time").loc[day, RAIN] == hours
    later = coarsen(cleaned(table, timezone=zone).record, timedelta(days=1), 0.75).table
    pd.testing.assert_frame_equal(later, direct[later.columns], check_categorical=False)


def test_24_readings_do_not_complete_a_day_of_25_hours(gridded):
    table = {"time": times(25, "h", "2024-10-26 22:00").delete(7), RAIN: 1.0}
    flags = gridded(table, step="1D", timezone="Europe/Copenhagen")[f"{RAIN}_flag"]
    assert flags.tolist() == ["incomplete"]


def test_hours_are_local_in_india_unless_the_readings_keep_to_utc(gridded):
    for step, minute in [("10min", 30), ("1h", 0)]:
        table = gridded({"time": times(24, step), T: 1.0}, timezone="Asia/Kolkata")
        assert set(table["time"].dt.minute) == {minute}


def test_special_reports_neither_outweigh_nor_stand_in_for_routine_ones(gridded):
    routine = pd.DataFrame({"time": times(36, "h", "2021-01-01 00:51"), T: 0.0})
    routine.loc[[5, 29], T] = 24.0
    specials = [
        pd.DataFrame({"time": times(9, "5min", f"2021-01-0{d} 05:00"), T: 24.0}) for d in "12"
    ]
    table = pd.concat([routine, *specials])
    np.testing.assert_allclose(gridded(table, step="1D")[T], [1, np.nan])
    assert gridded(table)[T].tolist() == routine[T].tolist()


def test_a_drifting_clock_loses_no_rain(gridded):
    table = gridded({"time": times(600, "61s"), RAIN: 1.0}, step="5min")
    assert table[RAIN][:-1].notna().all()


def test_a_change_of_logging_interval_is_followed(gridded):
    time = times(600, "10min").append(times(150, "30min", "2021-01-05 04:00"))
    assert gridded({"time": time, RAIN: 1.0})[RAIN].tolist() == [6] * 100 + [2] * 75


def test_hours_with_every_other_row_lost_are_not_a_new_interval(gridded):
    table = gridded({"time": times(600, "10min").delete(range(61, 121, 2)), RAIN: 1.0})
    assert table[RAIN].dropna().tolist() == [6] * 90


def test_a_variable_reported_every_third_hour_has_daily_means(gridded):
    table = pd.DataFrame({"time": times(96, "h"), T: 1.0})
    table.loc[::3, "air_pressure"] = 1000.0
    assert gridded(table, step="1D")["air_pressure"].tolist() == [1000] * 4


def test_a_daily_total_is_not_passed_off_as_an_hours(gridded):
    table = gridded({"time": times(2, "D"), RAIN: 9.0}, interval=86400)
    assert table[RAIN].isna().all()
    assert table.loc[0, f"{RAIN}_flag"] == "too_coarse"


def test_weeks_begin_on_monday(cleaned):
    record = cleaned({"time": times(14, "D"), RAIN: 1.0}, step="1D").record
    weeks = coarsen(record, timedelta(days=7), 0.75).table
    assert weeks.set_index("time")[RAIN].dropna().to_dict() == {pd.Timestamp("2021-01-04"): 7}
    with pytest.raises(UserError, match="1h or less"):
        coarsen(record, timedelta(hours=1), 0.75)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sets(st.integers(0, 143), max_size=40), st.integers(0, 99))
def test_steps_agree_with_pandas_wherever_they_are_complete(gridded, lost, seed):
    values = pd.Series(np.random.default_rng(seed).random(144), times(144, "10min"))
    values = values.drop(values.index[list(lost)])
    table = gridded({"time": values.index, T: values.to_numpy(), RAIN: values.to_numpy()})
    hours = values.resample("1h")
    np.testing.assert_allclose(table[T], hours.mean().where(hours.count() >= 5))
    np.testing.assert_allclose(table[RAIN], hours.sum(min_count=6))


@pytest.mark.parametrize("count", [50, 20_000])
def test_each_instant_finds_the_last_stamp_that_is_not_later(count):
    time = np.arange(-5, count)
    expected = (time // 7).clip(0, count // 14 - 1)
    assert (preceding(7 * np.arange(count // 14), time) == expected).all()

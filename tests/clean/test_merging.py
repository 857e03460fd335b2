"""Repeats, conflicts, several sources, tables with no clock, limits, and the accounts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fairweather.errors import UserError

T = "air_temperature"


def times(periods, step="1h", start="2021-01-01"):
    return pd.date_range(start, periods=periods, freq=step)


def outcomes(result):
    return result.rows.groupby("outcome")["rows"].sum().to_dict()


def test_overlapping_downloads_count_rain_once(cleaned):
    table = pd.DataFrame({"time": times(12, "10min"), "precipitation": 1.0})
    result = cleaned(table[:9], table[3:])
    assert result.record.table["precipitation"].tolist() == [6, 6]
    assert outcomes(result) == {"kept": 12, "merged": 6}


def test_only_the_values_that_differ_at_a_stamp_are_in_conflict(cleaned):
    table = {"time": times(2).repeat(2), T: [1.0, 2, 3, np.nan], "wind_speed": [5.0, 5, 6, 6]}
    result = cleaned(table, checks=[]).record.table
    assert result[f"{T}_flag"].tolist() == ["conflict", "ok"]
    assert result["wind_speed"].tolist() == [5, 6]


def test_a_producers_flag_stays_unless_another_row_has_a_good_value(cleaned):
    first = {"time": times(2), T: [50.0, 50], f"{T}_flag": pd.Categorical(["failed", "failed"])}
    result = cleaned(first, {"time": times(1), T: [3.0]}).record.table
    assert result[f"{T}_flag"].tolist() == ["ok", "failed"]
    np.testing.assert_equal(result[T].to_numpy(), [3, np.nan])


def test_sources_of_different_intervals_join_on_the_grid(cleaned):
    logger = {"time": times(120, "min"), "longwave_down": np.tile([300.0, 302], 60)}
    result = cleaned(logger, {"time": times(2), T: [4.0, 5]}).record.table
    assert result[["longwave_down", T]].to_numpy().tolist() == [[301, 4], [301, 5]]


def test_an_hourly_table_stands_in_where_the_ten_minute_one_is_short(cleaned):
    fine = pd.DataFrame({"time": times(24, "10min"), "precipitation": 1.0}).drop(index=8)
    result = cleaned(fine, {"time": times(4), "precipitation": 6.1})
    assert result.record.table["precipitation"].tolist() == [6, 6.1, 6, 6]


def test_blank_rows_and_empty_variables_stay_on_the_grid(cleaned):
    table = {"site": list("aaabbb"), "time": [*times(3)] * 2, T: [np.nan, 1, *[np.nan] * 4]}
    result = cleaned(table)
    assert result.record.table[f"{T}_flag"].tolist() == ["missing", "ok", *["missing"] * 4]
    assert outcomes(result) == {"kept": 1, "missing": 5}


def test_text_stays_text(cleaned):
    result = cleaned({"time": times(3), "weather": ["=1+1", None, "fog"]}).record.table
    assert result["weather"].fillna("").tolist() == ["=1+1", "", "fog"]


def test_a_table_with_no_clock_keeps_its_order_and_its_repeats(cleaned):
    table = {"site": ["b", "a", *["b"] * 30], T: [25.0, 99, *[3] * 30], "dew_point": np.nan}
    result = cleaned(table, step=None).record.table
    assert "time" not in result
    assert result["site"].tolist() == table["site"]
    np.testing.assert_equal(result[T].to_numpy(), [25, np.nan, *[3] * 30])


@pytest.mark.parametrize("year", [1021, 2012, 2201])
def test_a_mistyped_year_is_set_aside(cleaned, weather, year):
    table = weather(periods=600, step="min")
    table.loc[300, "time"] = table.loc[300, "time"].replace(year=year)
    result = cleaned(table, step="1min")
    assert len(result.record.table) == 600
    assert outcomes(result) == {"kept": 599, "stray": 1}


@pytest.mark.parametrize(("step", "limit"), [("1min", "max_grid_rows"), ("1D", "max_years")])
def test_a_vast_grid_is_refused_with_the_line_that_stretches_it(cleaned, step, limit):
    table = {"time": ["2021-01-01 00:00", "2021-01-01 00:01", "2921-01-01 00:02"], T: 1.0}
    with pytest.raises(UserError, match=rf"{limit}.*2921-01-01 \(0.csv, line 4\)"):
        cleaned(table, step=step, checks=[])


def test_a_grid_of_too_many_values_is_refused(cleaned, weather):
    table = weather(100).assign(dew_point=0.0)
    assert len(cleaned(table, max_values=200).record.table) == 100
    with pytest.raises(UserError, match=r"200 values, and clean\.max_values is 199"):
        cleaned(table, max_values=199)


def test_two_campaigns_years_apart_are_both_kept(cleaned, weather):
    table = weather()
    table.loc[600:, "time"] += pd.Timedelta(days=1000)
    assert outcomes(cleaned(table)) == {"kept": 720}


def test_too_many_sites_are_refused(cleaned, weather):
    with pytest.raises(UserError, match="max_sites"):
        cleaned(weather(periods=2, sites="abc"), max_sites=2)


VALUES = st.sampled_from([np.nan, 0.0, 1.0, 1.0, 20.0, 999.0, np.inf])
ROWS = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 30), VALUES, VALUES), min_size=1)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(ROWS, st.sampled_from(["10min", "1h", "1D"]))
def test_every_row_is_counted_and_their_order_is_immaterial(cleaned, rows, step):
    table = pd.DataFrame(rows, columns=["site", "time", T, "precipitation"])
    table["time"] = pd.to_datetime(600 * table["time"], unit="s")
    assume(table.duplicated(["site", "time"]).sum() < 2)  # many conflicts stop the run
    result = cleaned(table, step=step)
    clean = result.record.table
    assert result.rows["rows"].sum() == len(table)
    assert result.flags["readings"].sum() == table[[T, "precipitation"]].count().sum()
    assert result.flags["steps"].sum() == result.calendar["steps"].sum() == 2 * len(clean)
    assert clean[T].notna().equals(clean[f"{T}_flag"].isin(["ok", "suspect"]))
    pd.testing.assert_frame_equal(cleaned(table[::-1], step=step).record.table, clean)


def test_a_reference_keeps_its_own_step_and_is_not_counted(cleaned, weather):
    roof, airport = weather(288, "15min", ["roof"]), weather(72, "1h", ["airport"])
    roles = [{"site": "airport", "role": "reference"}]
    result = cleaned(roof, airport, step="15min", sites=roles)
    assert set(result.record.table["site"]) == set(result.flags["site"]) == {"roof"}
    found = result.record.references["airport"]
    assert found.table["air_temperature"].tolist() == airport["air_temperature"].tolist()


@pytest.mark.parametrize(
    ("start", "place"),
    [
        ("2000-01-01", 0),
        ("1970-01-01", 700),
        ("2036-02-07", 700),
        ("2016-01-01", 1700),
        ("2080-01-06", 1700),
    ],
)
def test_the_rows_of_a_clock_that_was_reset_are_set_aside(cleaned, weather, start, place):
    table = weather(periods=2000, step="min")
    table.loc[place : place + 299, "time"] = times(300, "min", start).tz_localize("UTC")
    result = cleaned(table, step="1min")
    assert outcomes(result) == {"kept": 1700, "stray": 300}
    assert result.findings[["kind", "readings"]].to_numpy().tolist() == [["stray", 300]]
    kept = cleaned(table, step="1D", keep=[{"start": start, "end": start}])
    assert "stray" not in outcomes(kept)


def test_channels_stamped_seconds_apart_are_joined(cleaned):
    time = times(60, "2min") + pd.Timedelta("29s")
    a = {"time": time.delete(7), "pm25_sensor_a": 4.0}
    b = {"time": time + pd.Timedelta("2s"), "pm25_sensor_b": 6.0}
    assert cleaned(a, b).record.table["pm25_sensor"].tolist() == [5, 5]


def test_a_run_in_which_most_readings_conflict_stops(cleaned):
    with pytest.raises(
        UserError, match=r"8 of 8 readings.*0.csv, line 2 and 1.csv, line 2.*site_column"
    ):
        cleaned({"time": times(4), T: 1.0}, {"time": times(4), T: 2.0})

"""Each check finds its fault, and leaves the weather that resembles it."""

import numpy as np
import pandas as pd
import pytest

from fairweather.clean.checks.registry import CHECKS
from fairweather.config import defaults
from fairweather.errors import UserError

T = "air_temperature"
NETWORK = ("a", "b", "c", "d")


def faults(result, variable=T):
    flags = result.record.table[f"{variable}_flag"]
    return flags[~flags.isin(["ok", "missing"])].to_dict()


def each(rows, flag):
    return dict.fromkeys(rows, flag)


def test_an_impossible_value_is_blanked_and_traced_to_its_line(cleaned, weather):
    table = weather()
    table.loc[10, T] = 99.0
    result = cleaned(table)
    assert faults(result) == {10: "range"}
    assert np.isnan(result.record.table.loc[10, T])
    spell = result.rejected.iloc[0]
    assert (spell["file"], spell["line"], spell["highest"]) == ("0.csv", 12, 99.0)


def test_instruments_may_read_a_little_below_zero(cleaned):
    time = pd.date_range("2021-01-01", periods=3, freq="h")
    table = {"time": time, "shortwave_down": [-4.0, -2, -3], "pm25_reference": [-3.0, 1, -1]}
    assert cleaned(table).rejected.empty


@pytest.mark.parametrize(("step", "expected"), [("1min", {2: "range"}), ("1D", {})])
def test_the_greatest_possible_rain_depends_on_the_interval(cleaned, step, expected):
    time = pd.date_range("2021-01-01", periods=5, freq=step)
    result = cleaned({"time": time, "precipitation": [0, 0, 463.0, 0, 0]}, step=step)
    assert faults(result, "precipitation") == expected


def test_noise_that_lands_in_range_goes_with_the_failed_sensor(cleaned):
    value = 300 + np.sin(np.arange(200))
    value[100:160] = np.random.default_rng(0).uniform(2000, 60000, 60)
    value[130] = 310
    time = pd.date_range("2021-01-01", periods=200, freq="min")
    result = cleaned({"time": time, "longwave_down": value}, step="1min")
    assert faults(result, "longwave_down") == each(range(100, 160), "range") | {130: "erratic"}


@pytest.mark.parametrize("size", [9, -9, 15])
@pytest.mark.parametrize("hour", [96, 102, 108, 114])
def test_a_spike_is_found_at_any_time_of_day(cleaned, weather, size, hour):
    table = weather()
    table.loc[hour, T] += size
    assert faults(cleaned(table)) == {hour: "spike"}


def test_the_good_reading_between_two_spikes_is_kept(cleaned, weather):
    table = weather()
    table.loc[[100, 102], T] += 12
    assert faults(cleaned(table)) == each([100, 102], "spike")


def test_a_spike_does_not_reach_the_mean_of_its_step(cleaned):
    value = np.tile([10.0, 10.2], 18)
    value[15] = 30
    time = pd.date_range("2021-01-01", periods=36, freq="5min")
    table = cleaned({"time": time, T: value}).record.table
    assert table.loc[1, T] == pytest.approx((6 * 10 + 5 * 10.2) / 11)


@pytest.mark.parametrize(("dew", "expected"), [(-6, {100: "suspect"}), (0, {100: "spike"})])
def test_a_heat_burst_dries_the_air_and_a_faulty_thermometer_does_not(
    cleaned, weather, dew, expected
):
    table = weather().assign(dew_point=lambda t: t[T] - 5)
    table.loc[100, [T, "dew_point"]] += [9, dew]
    assert faults(cleaned(table)) == expected


@pytest.mark.parametrize(("step", "per_hour"), [("1h", 1), ("5min", 12)])
@pytest.mark.parametrize("sites", [("a",), NETWORK])
def test_a_front_survives_though_it_reaches_each_site_later(
    cleaned, weather, step, per_hour, sites
):
    table = weather(periods=240 * per_hour, step=step, sites=sites)
    hour = table.groupby("site").cumcount() / per_hour
    table[T] -= 10 * (hour >= 100 + table["site"].map({s: n for n, s in enumerate(sites)}))
    assert cleaned(table, step=step).rejected.empty


def test_the_eye_of_a_hurricane_survives(cleaned):
    pressure = [1008, 1007, 1005, 1001, 992, 935, 990, 1000, 1004, 1006, 1008.0]
    time = pd.date_range("2021-09-01", periods=len(pressure), freq="h")
    assert cleaned({"time": time, "air_pressure": pressure}).rejected.empty


def test_a_shift_that_is_undone_is_a_step(cleaned, weather):
    table = weather()
    table.loc[100:105, T] += 14
    assert faults(cleaned(table)) == each(range(100, 106), "step")


@pytest.mark.parametrize(
    ("step", "readings", "size", "flag"),
    [
        ("1h", 1, 7, "suspect"),
        ("1h", 1, -7, "suspect"),
        ("10min", 1, 7, "suspect"),
        ("5min", 9, 7, "suspect"),
        ("5min", 9, 11, "suspect"),
        ("1min", 1, 7, "spike"),
        ("10min", 1, 9, "spike"),
    ],
)
def test_a_lone_thermometer_keeps_a_swing_that_air_can_make(
    cleaned, weather, step, readings, size, flag
):
    table, rows = weather(step=step, swing=2), range(100, 100 + readings)
    table.loc[rows, T] += size
    assert faults(cleaned(table, step=step)) == each(rows, flag)


@pytest.mark.parametrize(("size", "kept"), [(7, True), (11, False)])
@pytest.mark.parametrize("sites", ["a", "abc"])
def test_sensors_that_stay_still_count_only_against_a_great_swing(
    cleaned, weather, sites, size, kept
):
    table = weather(sites=sites, swing=2).assign(dew_point=lambda t: t[T] - 15)
    table.loc[100:101, T] += size
    assert cleaned(table).record.table.loc[100:101, T].notna().tolist() == [kept, kept]


def test_a_spike_on_a_slope_takes_no_good_reading_with_it(cleaned, weather):
    table = weather(swing=9)
    table.loc[range(100, 700, 75), T] += 15
    assert faults(cleaned(table)) == each(range(100, 700, 75), "spike")


@pytest.mark.parametrize(("start", "end", "doubted"), [(570, 600, 1), (592, 600, 0), (300, 330, 0)])
def test_a_sky_sensor_that_is_standing_still_now_is_doubted_early(cleaned, start, end, doubted):
    sky = np.random.default_rng(0).normal(-25, 0.3, 600).round(2)
    sky[start:end] = -24.505
    time = pd.date_range("2021-01-01", periods=600, freq="min")
    result = cleaned({"time": time, "sky_minus_ambient": sky}, step="1min")
    assert faults(result, "sky_minus_ambient") == each(range(start, end * doubted), "suspect")


def test_change_across_an_outage_is_not_judged(cleaned, weather):
    table = weather().drop(index=[*range(100, 148), *range(149, 200)])
    table.loc[148, T] += 20
    assert cleaned(table).rejected.empty


@pytest.mark.parametrize("periods", [60, 720])
def test_a_stuck_run_is_rejected_whole(cleaned, weather, periods):
    table = weather(periods)
    table.loc[20:37, T] = 11.15
    assert faults(cleaned(table)) == each(range(20, 38), "stuck")


def test_a_spike_does_not_hide_the_stuck_run_around_it(cleaned, weather):
    table = weather(resolution=0.5)
    table.loc[20:37, T] = 11.25
    table.loc[28, T] += 9
    assert faults(cleaned(table)) == each(range(20, 38), "stuck") | {28: "spike"}


def test_special_reports_do_not_make_a_steady_night_seem_longer(cleaned, weather):
    table = weather(resolution=0.5)
    table.loc[100:111, T] = table.loc[111, T]
    specials = table[101:110].assign(time=lambda t: t["time"] + pd.Timedelta("20min"))
    assert cleaned(pd.concat([table, specials]), interval=3600).rejected.empty


def test_a_coarse_sensor_at_sea_may_dwell(cleaned, weather):
    table = weather(periods=8760, swing=0.5, resolution=1)
    assert table.groupby(table[T].diff().ne(0).cumsum()).size().max() > 18
    assert cleaned(table).rejected.empty


def test_a_desert_may_swing(cleaned, weather):
    assert cleaned(weather(periods=8760, swing=16)).rejected.empty


def test_fog_calm_drought_darkness_and_smoke_survive(cleaned, weather):
    table = weather().assign(precipitation=0.0, shortwave_down=0.0, cloud_cover=8.0)
    table["relative_humidity"] = 100 - 2 * table[T]
    table["wind_speed"], table["pm25_reference"] = table[T] / 3, table[T]
    table.loc[100:200, ["relative_humidity", "wind_speed"]] = [100.0, 0.0]
    table.loc[300:302, "pm25_reference"] = [400.0, 900.0, 350.0]
    assert cleaned(table).rejected.empty


def test_a_frozen_logger_is_found_within_hours(cleaned, weather):
    table = weather(step="5min", resolution=0.01)
    table = table.assign(air_pressure=1000 + table[T], wind_speed=table[T], precipitation=0.0)
    table.iloc[101:124, 2:] = table.iloc[100, 2:]
    result = cleaned(table, step="5min")
    assert faults(result) == faults(result, "precipitation") == each(range(100, 124), "stuck")


def test_coarse_sensors_read_every_minute_may_all_stand_still(cleaned, weather):
    table = weather(periods=5000, step="1min")
    table[T] = table[T].rolling(240, min_periods=1).mean().round()
    table = table.assign(relative_humidity=70 - table[T], air_pressure=1000 + table[T])
    table.loc[2000:, [T, "relative_humidity", "air_pressure"]] += np.arange(3000)[:, None] // 5 % 2
    assert cleaned(table).rejected.empty


def test_a_placeholder_is_rejected_in_short_runs_too(cleaned, weather):
    table = weather(periods=900, step="1D")
    months = [row for start in range(100, 600, 100) for row in range(start, start + 30)]
    table.loc[[*months, 700, 701, 702], T] = 12.55
    assert faults(cleaned(table, step="1D")) == each([*months, 700, 701, 702], "stuck")


def test_a_dew_point_above_the_temperature_is_rejected(cleaned):
    time = pd.date_range("2021-01-01", periods=3, freq="h")
    result = cleaned({"time": time, T: [10.0, 10, 10], "dew_point": [10.0, 10.3, 13]})
    assert (faults(result), faults(result, "dew_point")) == ({}, {2: "consistency"})


def test_a_maximum_below_the_minimum_rejects_both(cleaned):
    table = {"time": ["2021-01-01", "2021-01-02"], f"{T}_max": [9.0, 4], f"{T}_min": [3.0, 6]}
    result = cleaned(table, step="1D")
    assert faults(result, f"{T}_max") == faults(result, f"{T}_min") == {1: "consistency"}


def test_neighbours_reveal_days_of_bias_but_allow_for_altitude(cleaned, weather):
    table = weather(sites=NETWORK)
    table.loc[table["site"] == "d", T] -= 12
    table.loc[200:271, T] += 5
    assert faults(cleaned(table)) == each(range(200, 272), "suspect")


def test_one_neighbour_cannot_say_who_is_wrong(cleaned, weather):
    table = weather(sites=("a", "b"))
    table.loc[200:271, T] += 5
    assert cleaned(table).rejected.empty


def test_fog_and_a_storms_outflow_may_be_one_sites_alone(cleaned, weather):
    table = weather(sites=NETWORK).assign(relative_humidity=lambda t: 60 - t[T])
    table.loc[400:520, "relative_humidity"] = 100.0
    table.loc[200:223, T] -= np.linspace(11, 0, 24)
    assert cleaned(table).rejected.empty


def test_a_sea_breeze_survives(cleaned, weather):
    table = weather(sites=NETWORK)
    table.loc[200:212, T] -= 12 * np.sin(np.linspace(0, np.pi, 13))
    assert cleaned(table).rejected.empty


@pytest.mark.parametrize("step", ["1D", "6h"])
def test_copied_years_are_rejected_and_their_original_kept(cleaned, step):
    rng = np.random.default_rng(0)
    time = pd.date_range("2000-01-01", "2006-01-01", freq=step, inclusive="left")
    wet = time.month.isin(range(5, 10))
    rain = pd.Series(wet * rng.exponential(9, len(time)).round(1), time)
    copies = time.year.isin([2003, 2004])
    original = rain["2002"].set_axis(rain["2002"].index.strftime("%m%d%H"))
    rain[copies] = original.reindex(time[copies].strftime("%m%d%H"), fill_value=0).to_numpy()
    result = cleaned({"time": time, "precipitation": rain.to_numpy()}, step=step)
    assert faults(result, "precipitation") == each(np.flatnonzero(copies), "copied")


def test_channels_must_differ_by_both_5_and_70_percent(cleaned):
    time = pd.date_range("2021-01-01", periods=5, freq="h")
    a, b = [10.0, 1, 200, 10, 10], [12.0, 5, 260, 30, np.nan]
    result = cleaned({"time": time, "pm25_sensor_a": a, "pm25_sensor_b": b})
    assert result.record.table["pm25_sensor"].tolist()[:3] == [11, 3, 230]
    assert faults(result, "pm25_sensor") == {3: "channels", 4: "incomplete"}


def test_an_excluded_date_is_the_whole_local_day(cleaned, weather):
    period = {"start": "2021-01-02", "end": "2021-01-02", "sites": ["a"]}
    result = cleaned(weather(sites=("a", "b")), timezone="America/New_York", exclude=[period])
    assert faults(result) == each(range(29, 53), "excluded")


def test_an_excluded_instant_keeps_its_own_offset(cleaned, weather):
    period = {"start": "2021-01-01T05:00+02:00", "end": "2021-01-01T06:00+02:00"}
    result = cleaned(weather(), timezone="Asia/Tokyo", exclude=[period])
    assert faults(result) == each([3, 4], "excluded")


def test_the_mean_of_two_channels_can_be_excluded(cleaned):
    table = {"time": ["2021-01-01", "2021-01-02"], "pm25_sensor_a": 4.0, "pm25_sensor_b": 6.0}
    period = {"start": "2021-01-02", "end": "2021-01-02", "variables": ["pm25_sensor"]}
    assert faults(cleaned(table, step="1D", exclude=[period]), "pm25_sensor") == {1: "excluded"}


def test_a_bare_year_is_not_read_as_seconds_since_1970(cleaned, weather):
    with pytest.raises(UserError, match="write '2021' as"):
        cleaned(weather(), exclude=[{"start": "2021", "end": "2022"}])


def test_a_misspelt_site_in_an_exclusion_stops_the_run(cleaned, weather):
    period = {"start": "2021-01-02", "end": "2021-01-02", "sites": ["rof"]}
    with pytest.raises(UserError, match="'roof'"):
        cleaned(weather(sites=("roof",)), exclude=[period])


def test_no_checks_keeps_every_value(cleaned, weather):
    table = weather().assign(dew_point=30.0)
    table.loc[10, T] = 999.0
    result = cleaned(table, checks=[]).record.table
    pd.testing.assert_frame_equal(result[[T, "dew_point"]], table[[T, "dew_point"]])


@pytest.mark.parametrize(("noon", "dead"), [(600, range(114, 199)), (20, [])])
def test_days_without_light_are_a_fault_but_for_the_polar_night(cleaned, noon, dead):
    time = pd.date_range("2021-01-01", periods=14 * 24, freq="h")
    sun = np.maximum(-noon * np.cos(2 * np.pi * time.hour.to_numpy() / 24), 0)
    sun[5 * 24 : 8 * 24] = 0.1  # three days, with the nights from 18:00 before to 06:00 after
    result = cleaned({"time": time, "shortwave_down": sun})
    assert faults(result, "shortwave_down") == each(dead, "dark")


def test_a_clock_that_misses_by_seconds_moves_no_rain(cleaned):
    time = pd.date_range("2021-01-01", periods=60, freq="10min")
    time += pd.to_timedelta(np.random.default_rng(0).integers(-3, 4, 60), "s")
    table = cleaned({"time": time, "precipitation": 0.5}).record.table
    assert table["precipitation"].tolist() == [3.0] * 10


def test_a_late_upload_leaves_a_gap_but_a_silent_station_gets_no_rows(cleaned, weather):
    table = weather(periods=4800, sites=("silent", "late", "whole"))
    hours = table.groupby("site").cumcount()
    kept = hours < table["site"].map({"silent": 4700, "late": 4770, "whole": 4800})
    sizes = cleaned(table[kept]).record.table["site"].value_counts()
    assert sizes.to_dict() == {"silent": 4700, "late": 4800, "whole": 4800}


def test_every_listed_check_is_registered():
    assert {*CHECKS, "stray"} == set(defaults("clean").checks)


def test_a_second_thermometer_is_checked_as_a_temperature(cleaned, weather):
    table = weather().rename(columns={T: "mast"})
    table.loc[100, "mast"] += 30
    table.loc[200:319, "mast"] = 11.15
    result = cleaned(table, variables={"mast": {"quantity": T, "height": 10}})
    assert faults(result, "mast") == {100: "spike"} | each(range(200, 320), "stuck")


def test_paired_vanes_are_compared_and_averaged_round_the_compass(cleaned):
    time = pd.date_range("2021-01-01", periods=3, freq="h")
    result = cleaned(
        {"time": time, "a": [350.0, 80, 0], "b": [10.0, 100, 170]},
        variables={name: {"quantity": "wind_direction"} for name in "ab"},
        channels={"pairs": {"wind_direction": ["a", "b"]}},
    )
    assert result.record.table["wind_direction"].tolist()[:2] == [0, 90]
    assert faults(result, "wind_direction") == {2: "channels"}


def test_the_users_rule_for_channels_replaces_the_quantitys(cleaned):
    table = {"time": ["2021-01-01"], "pm25_sensor_a": 10.0, "pm25_sensor_b": 13.0}
    result = cleaned(table, channels={"difference": 2, "share": 0.1})
    assert faults(result, "pm25_sensor") == {0: "channels"}


def barometer(weather):
    return weather(periods=2400).assign(air_pressure=lambda t: 1000 + t[T]).drop(columns=T)


@pytest.mark.parametrize("outage", [[], range(96, 104), range(436, 444)])
def test_a_pressure_that_leaps_and_returns_weeks_later_is_rejected_between(
    cleaned, weather, outage
):
    table = barometer(weather)
    table.loc[100:439, "air_pressure"] -= 50
    result = cleaned(table.drop(outage))
    assert faults(result, "air_pressure") == each(set(range(100, 440)) - set(outage), "step")
    assert result.findings["offset"].tolist() == pytest.approx([50], abs=2)


@pytest.mark.parametrize("wrong", [range(300), range(2100, 2400)])
def test_a_leap_that_stays_makes_its_odd_side_suspect(cleaned, weather, wrong):
    table = barometer(weather)
    table.loc[wrong, "air_pressure"] += 35
    assert faults(cleaned(table), "air_pressure") == each(wrong, "suspect")


def test_two_great_fronts_leave_the_weeks_between_them_alone(cleaned, weather):
    table = weather(periods=2400)
    table.loc[500:571, T] -= np.linspace(22, 0, 72)
    table.loc[1500:1571, T] += np.linspace(22, 0, 72)
    assert set(faults(cleaned(table))) <= {500, 1500}


@pytest.mark.parametrize(("sign", "expected"), [(1, range(301, 305)), (-1, [])])
def test_pressure_has_deep_troughs_but_no_such_peaks(cleaned, weather, sign, expected):
    table = weather(step="15min", swing=1).assign(air_pressure=lambda t: 1000 + t[T])
    table.loc[300:305, "air_pressure"] += sign * np.array([3, 20, 32, 19, 8, 3])
    assert faults(cleaned(table, step="15min"), "air_pressure") == each(expected, "step")


@pytest.mark.parametrize(("around", "flag"), [(30, "dead"), (3, "suspect")])
def test_no_air_has_a_humidity_of_zero(cleaned, weather, around, flag):
    table = weather().assign(relative_humidity=lambda t: 45 - t[T])
    table.loc[99:102, "relative_humidity"] = [around, 0, 0, around]
    assert faults(cleaned(table), "relative_humidity") == each([100, 101], flag)

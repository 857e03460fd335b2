"""The known faults of real records are caught, and their known extremes kept."""

import pandas as pd
import pytest

from fairweather.config import build_config, load_config
from fairweather.prepare import prepare

T = "air_temperature"


def read(step, **source):
    entry = {"timezone": "UTC", "step": step, "sources": [source]}
    return prepare(build_config({"datasets": {"real": entry}}), "real").table


def rejected(table, variable):
    return ~table[f"{variable}_flag"].isin(["ok", "suspect", "missing", "incomplete"])


def test_new_york_loses_its_1048_mph_wind_and_almost_nothing_else():
    record = prepare(load_config(), "new_york")
    table = record.table.set_index(["site", "time"])
    assert table.loc[("EWR", "2013-02-12 08:00Z"), "wind_speed_flag"] == "range"
    assert table.loc[("JFK", "2013-05-31 00:00Z"), T] == pytest.approx(18.3, abs=0.1)  # sea breeze
    assert sum(rejected(table, name).sum() for name in record.variables) <= 5


def test_tucson_loses_its_224_mph_wind_and_nothing_else(example):
    record = example("tucson")
    table = record.table.set_index("time")
    assert table.loc["1999-08-26", "wind_speed_flag"] == "range"
    assert sum(rejected(table, name).sum() for name in record.variables) == 1


@pytest.mark.parametrize("name", ["miami", "el_paso", "cabauw", "purpleair_southeast", "shirley"])
def test_sound_records_lose_under_one_value_in_a_thousand(example, name):
    record = example(name)
    for variable in record.variables:
        by_checks = record.table[f"{variable}_flag"] != "producer"
        assert (rejected(record.table, variable) & by_checks).mean() < 0.001


def test_lyngby_loses_all_its_impossible_longwave(real_data):
    table = read(
        "1min",
        files=[real_data / f"lyngby/dtu_{month}.csv" for month in ("2024_06", "2025_03")],
        time="Time(utc)",
        columns={
            "longwave_down": {"from": "LWD", "unit": "W/m^2"},
            "shortwave_down": {"from": "GHI", "unit": "W/m^2"},
            "air_pressure": {"unit": "hPa", "from": "air_pressure"},
        },
    ).set_index("time")
    assert table.loc["2024-06-17 11:11":"2024-06-17 11:26", "longwave_down"].isna().all()
    assert table.loc["2025-03-27 13:23":, "longwave_down"].isna().all()
    assert rejected(table[:"2025-03-27 13:22"], "longwave_down").sum() == 16
    assert table.loc["2025-03-28":, "shortwave_down"].isna().all()  # 0.1 W/m2, noon and night
    assert not rejected(table[:"2025-03-27 12:00"], "shortwave_down").any()
    assert not rejected(table, "air_pressure").any()  # whole hectopascals, steady for a day


def test_vlinder_loses_its_runs_of_three_hours(example, real_data):
    raw = pd.read_csv(real_data / "vlinder/demo_datafile.csv", sep=";")
    raw["time"] = pd.to_datetime(raw["Datum"] + " " + raw["Tijd (UTC)"], utc=True)
    run = raw[["Vlinder", "Temperatuur"]].ne(raw[["Vlinder", "Temperatuur"]].shift()).any(axis=1)
    raw["long"] = raw.groupby(run.cumsum())["time"].transform("size") >= 36
    table = raw.merge(
        example("vlinder").table, left_on=["Vlinder", "time"], right_on=["site", "time"]
    )
    assert (table.loc[table["long"], f"{T}_flag"] == "stuck").all()
    assert rejected(table[~table["long"]], T).mean() < 0.01


def test_chittagong_loses_its_copied_years_and_keeps_2001_and_its_wettest_day(real_data):
    table = read(
        "1D",
        files=real_data / "bangladesh/Chittagong_with_result_updated.csv",
        time=["year", "month", "day"],
        columns={
            T: {"from": "temperature", "unit": "degC"},
            "precipitation": {"from": "rainfall", "unit": "mm"},
        },
    ).set_index("time")
    flags = table[[f"{T}_flag", "precipitation_flag"]]
    assert flags["2002":"2007"].eq("copied").all(axis=None)
    assert flags.loc["2001"].eq("ok").all(axis=None)
    assert flags.loc["2008"].eq("ok").all(axis=None)
    assert table.loc["2012", "precipitation"].max() == 463


@pytest.mark.slow
def test_bangladesh_loses_its_months_of_30_5(real_data):
    path = real_data / "bangladesh/Daily_Max_Temp.csv"
    raw = pd.read_csv(path, dtype=str)
    months = raw[raw.iloc[:, 3:34].eq("30.5").all(axis=1)]
    table = read("1D", files=path, format="bmd", columns={f"{T}_max": {"unit": "degC"}})
    key = table["site"].str.lower() + table["time"].dt.to_period("M").astype(str)
    filled = months.iloc[:, 0].str.lower() + months["Year"] + "-" + months["Month"].str.zfill(2)
    flags = table.loc[key.isin(filled), f"{T}_max_flag"]
    assert len(flags) >= 28 * len(months) > 10_000
    assert (flags == "stuck").all()

"""The keeper has the last word: exclude, keep and adjust, and what each entry hit."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather.errors import UserError
from fairweather.resample import coarsen

T = "air_temperature"


def test_a_kept_reading_passes_every_check_but_not_an_exclusion(cleaned, weather):
    table = weather()
    table.loc[[30, 100, 110], T] = [99.0, 35, 35]
    keep = [{"start": "2021-01-05", "end": "2021-01-05"}, {"end": "2021-01-02"}]
    exclude = [{"start": "2021-01-05 14:00", "end": "2021-01-05 14:00"}]
    result = cleaned(table, keep=keep, exclude=exclude)
    assert result.record.table.loc[[30, 100], T].tolist() == [99, 35]
    assert result.readings[["value", "flag"]].to_numpy().tolist() == [[35, "excluded"]]
    assert result.findings.empty


def test_an_adjustment_comes_before_the_checks_and_is_marked(cleaned, weather):
    sound = weather()
    table = sound.assign(**{T: sound[T].mask(sound.index >= 240, 10 * sound[T] + 100)})
    result = cleaned(table, adjust=[{"start": "2021-01-11", "scale": 0.1, "offset": -10}])
    np.testing.assert_allclose(result.record.table[T], sound[T])
    assert result.record.table[f"{T}_source"].tolist() == ["observed"] * 240 + ["adjusted"] * 480


def test_a_ramp_grows_to_its_size_and_a_vane_goes_round(cleaned):
    table = {"time": pd.date_range("2021-01-01", periods=3, freq="h"), "wind_direction": 340.0}
    result = cleaned(table, adjust=[{"start": "2021-01-01", "offset": 30, "ramp": True}])
    assert result.record.table["wind_direction"].tolist() == [340, 355, 10]


def test_adjusting_a_mean_adjusts_its_channels(cleaned):
    table = {"time": ["2021-01-01"], "pm25_sensor_a": 4.0, "pm25_sensor_b": 6.0}
    entry = {"start": "2021-01-01", "variables": ["pm25_sensor"], "scale": 2}
    row = cleaned(table, adjust=[entry]).record.table.iloc[0]
    assert (row["pm25_sensor"], row["pm25_sensor_source"]) == (10, "adjusted")


@pytest.mark.parametrize(
    ("stamp", "moved", "hour"),
    [("14:00", T, 13), ("14:00", "precipitation", 14), ("14:00Z", T, 14), ("16:00+02:00", T, 14)],
)
def test_a_stamp_from_the_file_or_from_the_page_hits_its_reading(
    cleaned, weather, stamp, moved, hour
):
    entry = dict.fromkeys(("start", "end"), f"2021-01-01 {stamp}")
    result = cleaned(weather(), exclude=[entry], ledger_keys={"moved": moved})
    assert result.readings["time"].dt.hour.tolist() == [hour]
    assert result.corrections[["readings", "line"]].to_numpy().tolist() == [[1, hour + 2]]


def test_the_keeper_is_told_when_the_files_clock_is_not_the_datasets(cleaned, weather):
    entry = dict.fromkeys(("start", "end"), "2021-01-01 14:00")
    result = cleaned(
        weather(), timezone="Asia/Tokyo", exclude=[entry], ledger_keys={"timezone": "UTC"}
    )
    assert "that file's clock is UTC" in result.corrections.loc[0, "note"]


@given(
    st.integers(0, 47),
    st.integers(0, 47),
    st.sampled_from(["UTC", "America/Havana", "Asia/Kolkata"]),
)
def test_an_exclusion_takes_just_its_period(cleaned, first, more, zone):
    time = pd.date_range("2023-11-04", periods=96, freq="h", tz="UTC")
    start, end = (str(each) for each in time[[first, first + more]].tz_convert(zone))
    table = {"time": time, T: np.sin(np.arange(96))}
    result = cleaned(table, timezone=zone, checks=[], exclude=[{"start": start, "end": end}])
    assert result.readings["time"].tolist() == time[first : first + more + 1].tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start,offset\n2021-01-01,1\nJune,2\n", r"line 3.*write 'June' as"),
        ("start,offset\n1/2/2021,1\n", "line 2: cannot tell if '1/2/2021' has the day or"),
        ("start,ofset\n2021-01-01,1\n", "'offset'"),
        ("start,offset\n2021-01-01,1,5\n", "more cells than the header"),
        ("start,reason\n2021-01-01,x\n", "give `offset`, `scale` or both"),
    ],
)
def test_a_bad_csv_is_refused_by_its_line(cleaned, weather, tmp_path, text, message):
    (tmp_path / "fix.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        cleaned(weather(48), adjust=str(tmp_path / "fix.csv"))


def test_an_adjustment_must_name_its_variable_if_there_are_several(cleaned, weather):
    with pytest.raises(UserError, match="say under `variables`"):
        cleaned(weather(48).assign(wind_speed=1.0), adjust=[{"start": "2021-01-01", "offset": 1}])


def test_a_step_with_too_few_readings_keeps_what_was_measured(cleaned):
    time = pd.date_range("2021-01-01", periods=18, freq="10min").delete(8)
    table = cleaned({"time": time, "precipitation": 2.0}).record.table
    np.testing.assert_allclose(table["precipitation_partial"], [np.nan, 10, np.nan])
    np.testing.assert_allclose(table["precipitation_covered"], [np.nan, 5 / 6, np.nan])


def test_a_day_with_a_suspect_hour_is_suspect(cleaned, weather):
    table = weather()
    table.loc[30, T] = table.loc[[29, 31], T].mean() + 6.3
    days = coarsen(cleaned(table).record, "1D", 0.75).table
    assert days[f"{T}_flag"].tolist()[:3] == ["ok", "suspect", "ok"]
    assert days.loc[1, T] == pytest.approx(table.loc[24:47, T].mean())


def test_a_day_that_takes_in_a_fill_is_not_called_ok(cleaned, weather):
    record = cleaned(weather()).record
    flags = record.table[f"{T}_flag"].astype(str).mask(record.table.index == 30, "missing")
    filled = replace(record, table=record.table.assign(**{f"{T}_flag": flags}))
    assert coarsen(filled, "1D", 0.75).table[f"{T}_flag"].tolist()[:3] == ["ok", "suspect", "ok"]


def test_editing_a_csv_of_corrections_reruns_the_job_and_reaches_the_page(project):
    project.add_station("roof", clean={"exclude": "bad.csv"})
    project.write("bad.csv", "start;end;sites;reason\n2024-01-02;2024-01-02;roof;wasps\n")
    project.run("results/roof/clean.parquet")
    project.write(
        "bad.csv",
        "start;end;sites;reason\n2024-01-02;2024-01-03;roof;wasps\n1999-01-01;1999-01-02;;\n",
    )
    project.run("results/roof/quality/section.json")
    section = json.loads((project / "results/roof/quality/section.json").read_text())
    assert "Rejected 48 of" in section["finding"]
    assert "No reading matches bad.csv, line 3" in section["finding"]
    assert "wasps" in json.dumps(section["blocks"])


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("02.01.2021 9:00", "03.01.2021"),
        ("2021/1/2 9:00", "2021/01/03"),
        ("2-Jan-21 09:00:00", "3-Jan-21"),
        ("1/2/2021 9:00 AM", "1/3/21"),
        ("02/01/2021 09:00", "03/01/2021"),
    ],
)
def test_a_csv_may_be_saved_by_a_spreadsheet(cleaned, weather, tmp_path, start, end):
    later = "1/20/2021" if "AM" in start else "20/01/2021"
    text = f"Start;END ;Offset;Reason\r\n{start};{end};-1,5;2 °C high\r\n{later};;1;\r\n;;;\r\n"
    (tmp_path / "fix.csv").write_text(text, encoding="cp1252")
    row = cleaned(weather(96), adjust=str(tmp_path / "fix.csv")).corrections.iloc[0]
    assert (row["first"], row["readings"]) == (pd.Timestamp("2021-01-02 09:00Z"), 15 + 24)
    assert (row["offset"], row["reason"]) == (-1.5, "2 °C high")


def test_only_an_adjustment_may_leave_out_both_dates(cleaned):
    table = {"time": ["2021-01-01 00:00", "2021-01-01 01:00"], "precipitation": [1.0, 2.0]}
    result = cleaned(table, adjust=[{"variables": ["precipitation"], "scale": 1.5}])
    assert result.record.table["precipitation"].tolist() == [1.5, 3]
    with pytest.raises((UserError, ValueError), match="give `start`, `end` or both"):
        cleaned(table, exclude=[{"reason": "hose"}])

"""The data-quality section."""

import json

import numpy as np
import pandas as pd
import pytest

from fairweather.clean.section import quality_section
from fairweather.record.variables import built_in
from fairweather.report.display import Display

DISPLAY = Display(variables=built_in())
LEDGER = pd.DataFrame({"file": ["0.csv"], "note": [np.nan], "skipped": [0]})


def test_the_finding_counts_rows_and_rejections(cleaned, weather):
    table = weather(periods=201).drop(index=50)
    table.loc[100, "air_temperature"] = 99.0
    finding = quality_section(cleaned(table), LEDGER, DISPLAY).finding
    assert "Read 200 rows; the clean record is 99% complete" in finding
    assert "Rejected 1 of 200 readings (0.5%)" in finding


def test_the_calendar_counts_local_days(cleaned, weather):
    table = weather(periods=2400)
    table.loc[10, "air_temperature"] = 99.0
    days = cleaned(table, timezone="America/New_York").calendar.set_index("start")
    assert days.loc["2021-01-01", ["steps", "ok", "rejected"]].tolist() == [24, 23, 1]
    assert days.loc["2021-03-14", "steps"] == 23


@pytest.mark.parametrize(("sites", "periods"), [(1, 1), (200, 30)])
def test_a_calendar_fits_the_page_however_many_sites(cleaned, weather, tmp_path, sites, periods):
    table = weather(periods, sites=[f"$x^{n}$ <b>" for n in range(sites)])
    section = quality_section(cleaned(table, checks=[]), LEDGER, DISPLAY)
    section.save(tmp_path / "section.json", simulated=True)
    (figure,) = section.figures.values()
    assert figure.get_figheight() < 10


@pytest.mark.parametrize("clock", [True, False])
def test_the_rules_run_from_a_raw_file_to_the_section(project, clock):
    project.write("raw.csv", "day,t\n2021-01-01,3\n2021-01-02,999\n2021-01-03,4\n2021-01-04,5\n")
    source = {"files": "raw.csv", "columns": {"air_temperature": {"from": "t", "unit": "degC"}}}
    entry = {"sources": [source]}
    if clock:
        entry = {"sources": [source | {"time": "day"}], "step": "1D", "timezone": "Asia/Tokyo"}
    project.write("config.yaml", {"datasets": {"roof": entry}})
    project.run("results/roof/quality/section.json")
    section = json.loads((project / "results/roof/quality/section.json").read_text())
    assert "Rejected 1 of 4 readings" in section["finding"]
    table = pd.read_parquet(project / "results/roof/clean.parquet")
    assert table["air_temperature_flag"].tolist() == ["ok", "range", "ok", "ok"]


def test_a_variable_that_a_site_lacks_does_not_make_it_incomplete(cleaned, weather):
    table = weather(sites=("a", "b"))
    table["air_pressure"] = (1000 + table["air_temperature"]).where(table["site"] == "a")
    assert "100% complete" in quality_section(cleaned(table), LEDGER, DISPLAY).finding


def test_the_worst_spell_comes_first_in_the_pages_units_with_a_link(cleaned, weather):
    table = weather().assign(wind_speed=lambda t: t["air_temperature"] / 3)
    table.loc[50, "air_temperature"] += 15
    table.loc[100, "wind_speed"] = 447.04
    display = Display(variables=built_in(), units="us", timezone="America/New_York")
    section = quality_section(cleaned(table), LEDGER, display)
    spells = next(block for block in section.blocks if "Values" in block.get("columns", ()))
    assert {"2021-01-04 23:00-05:00", "1000 mph"} <= set(spells["rows"][0])
    assert spells["links"][0] == "#site=a&variable=wind_speed&start=2021-01-03&end=2021-01-05"


def test_a_site_that_fell_silent_is_named(cleaned, weather):
    finding = quality_section(cleaned(weather(sites="ab")[:-200]), LEDGER, DISPLAY).finding
    assert "Silent while others went on: b (since 2021-01-22)" in finding


def test_a_calm_needs_no_direction_but_a_wind_does(cleaned):
    time = pd.date_range("2021-01-01", periods=4, freq="h")
    table = {"time": time, "wind_speed": [2, 0, 3, 1], "wind_direction": [90, None, None, 80]}
    assert cleaned(table).status.sites["a"].completeness["wind_direction"] == 0.75


@pytest.mark.parametrize(("moved", "hour"), [("", 3), ("air_temperature", 4)])
def test_the_last_reading_is_the_files_last_stamp(cleaned, weather, moved, hour):
    status = cleaned(weather(periods=4), ledger_keys={"moved": moved}).status
    assert status.sites["a"].last_reading.hour == hour

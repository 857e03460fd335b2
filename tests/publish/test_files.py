"""The record, the netCDF, the workbook and the section, as other programs read them."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr

from fairweather.config import defaults
from fairweather.publish.best import best_record, for_spreadsheet
from fairweather.publish.figures import POINTS, wind_shares
from fairweather.publish.netcdf import write_netcdf
from fairweather.publish.section import section
from fairweather.publish.shown import in_shown_units
from fairweather.publish.summary import summary
from fairweather.publish.workbook import write_workbook
from fairweather.record.variables import built_in
from fairweather.report.display import Display
from fairweather.storage import write_table


@pytest.fixture
def network(make_record, fill_with):
    """Two sites with different spans. One has a spike that was rejected and filled."""
    time = pd.date_range("2024-07-01 10:00", periods=4, freq="h", tz="UTC")
    table = pd.DataFrame(
        {
            "site": ["=1+1"] * 4 + ["Ærø"] * 2,
            "time": time.append(time[1:3]),
            "mast": [10, np.nan, 12, 13, 20, 21],
            "mast_flag": ["ok", "spike", "suspect", "ok", "ok", "ok"],
            "pm25_sensor": [np.nan] * 4 + [8, 9],
            "sky": ["clear", None, "fog", "fog", "clear", "clear"],
        }
    )
    mast = {"mast": {"quantity": "air_temperature", "height": 10}}
    sites = {"Ærø": {"latitude": 54.9, "longitude": 10.4}}
    record = make_record(table, "1h", "Europe/Copenhagen", sites, mast)
    calibrated = table[["site", "time"]][4:].assign(
        pm25=[4.0, 5], pm25_lower=3.0, pm25_upper=6.0, pm25_flag=["ok", "unfit"]
    )
    return best_record(record, fill_with(record, "mast", 11), calibrated, built_in())


def test_each_value_says_where_it_came_from_and_why(network):
    table = network.table
    assert table["mast"].tolist() == [10, 11, 12, 13, 20, 21]
    assert table["mast_source"].head(3).tolist() == ["observed", "filled", "observed"]
    assert table["mast_flag"].head(3).tolist() == ["ok", "spike", "suspect"]
    assert table["mast_lower"].head(2).tolist() == [10, 10]
    assert table["pm25_source"].tolist() == ["missing"] * 4 + ["calibrated"] * 2
    assert table["pm25_flag"].tail(3).tolist() == ["missing", "ok", "unfit"]


def test_the_csv_has_local_time_beside_utc_as_a_spreadsheet_reads_dates(network, tmp_path):
    write_table(for_spreadsheet(network), tmp_path / "record.csv")
    header, first, *_ = (tmp_path / "record.csv").read_text().splitlines()
    assert header.startswith('"site","time","local_time","mast"')
    assert first.startswith('"\'=1+1",2024-07-01 10:00:00,2024-07-01 12:00:00,10')


def test_xarray_reads_the_netcdf(network, tmp_path):
    write_netcdf(network, tmp_path / "r.nc", "A test", "Ærø kommune", {"a.csv": "00ff"})
    with xr.open_dataset(tmp_path / "r.nc") as file:
        assert file["site_name"].values.tolist() == ["=1+1", "Ærø"]
        np.testing.assert_array_equal(file["mast"], [[10, 11, 12, 13], [np.nan, 20, 21, np.nan]])
        assert str(file["time_bounds"].values[0, 1]).startswith("2024-07-01T11:00")
        assert (file["mast"].standard_name, file["mast_height"].item()) == ("air_temperature", 10)
        meanings = file["mast_flag"].flag_meanings.split()
        assert meanings[int(file["mast_flag"][0, 1])] == "spike"
        assert file["sky"][0, 2] == "fog"
        assert (file.acknowledgement, file.input_sha256) == ("Ærø kommune", '{"a.csv": "00ff"}')


def test_the_workbook_has_us_units_real_dates_and_no_formula(series, summarise, tmp_path):
    record = series("1900-02-01", air_temperature=[10] * 59, precipitation=25.4)
    record.table["site"] = "=1+1"
    sheets = in_shown_units(summarise(record), Display(variables=record.variables, units="us"))
    write_workbook(sheets, tmp_path / "s.xlsx", ["=2+2"], 100)
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    month = dict(zip(*list(book["monthly"].values)[:2], strict=True))
    assert month["air_temperature (°F)"] == pytest.approx(50)
    assert month["precipitation (in)"] == pytest.approx(28)
    assert month["heating_degree_days (°F days)"] == pytest.approx(28 * 8 * 1.8)
    assert (book["daily"]["B2"].value, book["daily"]["B30"].value) == (
        "1900-02-01",
        datetime(1900, 3, 1),
    )
    assert [book[name][cell].data_type for name, cell in (("daily", "A2"), ("about", "A1"))] == [
        "s"
    ] * 2


def test_a_table_too_long_for_a_sheet_is_named_and_not_cut(series, tmp_path):
    record = best_record(series("2023-01-01", air_temperature=range(40)))
    settings, display = defaults("publish", max_sheet_rows=30), Display(variables=record.variables)
    tables = summary(record, settings)
    write_workbook(in_shown_units(tables, display), tmp_path / "s.xlsx", [], 30)
    ((said,),) = openpyxl.load_workbook(tmp_path / "s.xlsx")["daily"].values
    assert "40 rows" in said and "daily.csv" in said
    assert {"kind": "text", "text": said} in section(record, tables, display, settings).blocks


def test_the_wind_rose_counts_north_on_both_sides_and_leaves_out_calm():
    shares = wind_shares(pd.Series([355, 5, 90, np.nan]), pd.Series([2, 2, 12, 0]))
    assert (shares[0, 0], shares[POINTS.index("E"), -1], shares.sum()) == (50, 25, 75)


@pytest.mark.parametrize(
    ("step", "count", "figures"),
    [
        ("1h", 24 * 40, ["temperature", "rain", "wind", "daily_cycle"]),
        ("1h", 1, ["rain", "wind"]),
        ("1D", 1500, ["temperature", "rain", "wind"]),
        ("7D", 60, ["wind"]),
    ],
)
def test_the_section_shows_what_the_data_has(series, step, count, figures):
    columns = dict.fromkeys(["air_temperature", "precipitation", "wind_speed", "wind_direction"])
    record = best_record(
        series("2024-01-01", step, **{n: 1 + np.arange(count) % 7 for n in columns})
    )
    settings = defaults("publish")
    page = section(record, summary(record, settings), Display(variables=record.variables), settings)
    assert list(page.figures) == figures


def test_winds_reported_in_tens_of_degrees_favour_no_point():
    shares = wind_shares(pd.Series(range(10, 361, 10)), pd.Series([2] * 36))
    assert shares[:, 0] == pytest.approx([100 / 16] * 16)


def test_an_estimate_that_was_read_from_a_file_claims_no_interval(series):
    record = series("2024-01-01", dew_point=[1, 2])
    record.table["dew_point_source"] = ["adjusted", "filled"]
    table = best_record(record).table
    assert table["dew_point_source"].tolist() == ["adjusted", "filled"]
    np.testing.assert_array_equal(table["dew_point_lower"], [1, np.nan])

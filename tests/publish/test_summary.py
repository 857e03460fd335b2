"""Days, months, years and climate, against plain arithmetic and the raw text."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st


def without(values, *positions):
    values = np.array(values, dtype=float)
    values[list(positions)] = np.nan
    return values


def test_days_are_local_and_have_23_hours_when_the_clocks_go_forward(series, summarise):
    record = series("2024-03-30", "1h", "Europe/Oslo", precipitation=np.ones(71))
    daily = summarise(record).daily
    assert daily["date"].dt.day.tolist() == [30, 31, 1]
    assert daily["precipitation"].tolist() == [24, 23, 24]
    assert daily["precipitation_observed"].tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("lost", "kept"),
    [
        (range(0, 20, 2), True),
        (range(0, 22, 2), False),
        (range(3, 7), True),
        (range(26, 31), False),
    ],
)
def test_a_mean_allows_ten_missing_days_and_four_in_a_row(series, summarise, lost, kept):
    values = without([-4] * 31, *lost)
    month = summarise(series("2023-01-01", air_temperature_min=values)).monthly.iloc[0]
    assert (month["air_temperature_min"] == -4) == kept
    assert month["frost_days"] == 31 - len(lost) if kept else pd.isna(month["frost_days"])
    assert month["air_temperature_min_observed"] == pytest.approx(1 - len(lost) / 31)


@given(st.integers(0, 59 * 24 - 1))
def test_one_missing_hour_leaves_its_month_with_no_total(series, summarise, lost):
    record = series("2023-01-01", "1h", precipitation=without(np.ones(59 * 24), lost))
    expected = [np.nan, 28 * 24] if lost < 31 * 24 else [31 * 24, np.nan]
    np.testing.assert_array_equal(summarise(record).monthly["precipitation"], expected)


def test_a_month_or_a_year_that_the_record_only_touches_has_no_total(series, summarise):
    found = summarise(series("2022-12-15", precipitation=np.ones(17 + 365 + 3)))
    assert found.monthly["month"].iloc[[0, -1]].tolist() == ["2022-12", "2024-01"]
    assert found.monthly["precipitation"].isna().tolist() == [True, *[False] * 12, True]
    np.testing.assert_array_equal(found.yearly["precipitation"], [np.nan, 365, np.nan])


def test_a_fill_completes_a_mean_but_sets_no_extreme_and_no_count(series, summarise, fill_with):
    record = series("2023-06-01", "1h", air_temperature=without([20] * 720, *range(24, 48)))
    found = summarise(record, fill_with(record, "air_temperature", 50))
    month = found.monthly.iloc[0]
    assert month["air_temperature"] == pytest.approx(21)
    assert (month["air_temperature_highest"], month["air_temperature_max"]) == (20, 20)
    assert month["summer_days"] == 0
    assert month["air_temperature_filled"] == pytest.approx(1 / 30)
    assert month["cooling_degree_days"] == pytest.approx(29 * 2 + 32)
    assert found.records["value"].max() == 20


def test_what_was_measured_counts_though_its_day_lacks_steps(series, summarise, fill_with):
    rain, air = np.zeros((30, 24)), np.full((30, 24), 5.0)
    rain[:, 3] = np.nan  # every day lacks an hour
    rain[9, 12:], rain[20, 12], rain[25, 8:] = 4, 2, np.nan
    air[9, :20], air[9, 22] = np.nan, -1
    record = series("2023-06-01", "1h", precipitation=rain.ravel(), air_temperature=air.ravel())
    found = summarise(record)
    month = found.monthly.iloc[0]
    assert pd.isna(month["precipitation"]) and month["precipitation_highest"] == 48
    assert (month["wet_days"], month["longest_dry_spell"], month["frost_days"]) == (2, 10, 1)
    assert found.daily["wet_days"].isna().tolist() == [day == 25 for day in range(30)]
    doubted = summarise(record, fill_with(record, "precipitation", 3)).daily["wet_days"]
    assert doubted.dropna().to_dict() == {9: 1, 20: 1}


def test_a_months_maximum_is_its_mean_daily_maximum_and_winds_average_round(series, summarise):
    record = series("2023-04-01", air_temperature_max=range(30), wind_direction=[350, 20] * 15)
    month = summarise(record).monthly.iloc[0]
    assert (month["air_temperature_max"], month["air_temperature_max_highest"]) == (14.5, 29)
    assert month["air_temperature_max_highest_date"] == pd.Timestamp("2023-04-30")
    assert month["wind_direction"] == pytest.approx(5)
    assert month["summer_days"] == 4


def test_a_dry_spell_ends_at_a_wet_or_missing_day_and_runs_across_months(series, summarise):
    rain = np.full(365, 5.0)
    rain[20:45], rain[100:140], rain[120] = 0.9, 0, np.nan
    found = summarise(series("2023-01-01", precipitation=rain))
    assert found.monthly["longest_dry_spell"].head(3).tolist() == [11, 14, 0]
    assert found.yearly["longest_dry_spell"].item() == 25
    spell = found.records.query("variable == 'longest_dry_spell'").iloc[0]
    assert (spell["value"], spell["date"]) == (25, pd.Timestamp("2023-02-14"))


@pytest.mark.parametrize(
    ("first", "last", "period"),
    [(1980, 2022, (1991, 2020)), (1997, 2022, (1991, 2020)), (1998, 2022, (1998, 2022))],
)
def test_normals_use_the_period_if_24_of_its_years_are_there(
    series, summarise, first, last, period
):
    years = pd.date_range(f"{first}-01-01", f"{last}-12-31").year
    mast = {"mast": {"quantity": "air_temperature", "height": 10}}
    found = summarise(series(f"{first}-01-01", variables=mast, mast=years - 2000))
    normal = (max(first, period[0]) + period[1]) / 2 - 2000
    assert set(zip(found.normals["first_year"], found.normals["last_year"], strict=True)) == {
        period
    }
    assert found.normals["normal"].tolist() == pytest.approx([normal] * 12)
    assert found.monthly["mast_anomaly"].iloc[-1] == pytest.approx(22 - normal)
    assert found.yearly["heating_degree_days"].iloc[-1] == 0


def test_nine_years_give_no_normals(series, summarise):
    found = summarise(series("2010-01-01", air_temperature=np.zeros(9 * 365)))
    assert found.normals.empty and "air_temperature_anomaly" not in found.monthly


def test_a_month_at_cabauw_equals_knmis_text(example, real_data, summarise):
    lines = (real_data / "formats/knmi/etmgeg_348.txt").read_text().splitlines()
    header = next(line for line in lines if line.startswith("# STN,"))
    days = [line for line in lines if line.strip().startswith("348,199902")]
    rows = list(csv.DictReader([header, *days], skipinitialspace=True))
    month = summarise(example("cabauw")).monthly.set_index("month").loc["1999-02"]
    assert len(rows) == 28
    assert month["precipitation"] == pytest.approx(sum(max(int(r["RH"]), 0) for r in rows) / 10)
    assert month["air_temperature"] == pytest.approx(sum(int(r["TG"]) for r in rows) / 280)
    coldest = min(rows, key=lambda row: int(row["TN"]))
    assert month["air_temperature_min_lowest"] == pytest.approx(int(coldest["TN"]) / 10)
    assert month["air_temperature_min_lowest_date"] == pd.Timestamp(coldest["YYYYMMDD"])


def test_a_site_that_reports_no_maximum_gets_that_of_its_steps(series, summarise, make_record):
    hours = series("2023-07-01", "1h", air_temperature=range(24), air_temperature_max=30).table
    other = hours.assign(site="b", air_temperature_max=np.nan)
    daily = summarise(make_record(pd.concat([hours, other]), "1h")).daily
    assert daily["air_temperature_max"].tolist() == [30, 23]

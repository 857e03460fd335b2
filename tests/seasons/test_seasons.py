"""Seasons of made-up stations whose calendar is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.cluster import KMeans

from fairweather.analyses.seasons.apply import find_seasons
from fairweather.analyses.seasons.evaluate import start_margins
from fairweather.analyses.seasons.published import cluster_days
from fairweather.analyses.seasons.section import section
from fairweather.config import defaults
from fairweather.errors import UserError
from fairweather.record.variables import built_in
from fairweather.report.display import Display

DISPLAY = Display(variables=built_in())


def settings(**changes):
    return defaults("seasons", **{"k": [3], "most_seasons": 5, "resamples": 40, **changes})


def three_seasons(years=8, noise=1.0, seed=0):
    """Cold from 1 November, hot from 1 March, wet from 1 July."""
    time = pd.date_range("2001-01-01", f"{2000 + years}-12-31")
    hot, wet = time.month.isin([3, 4, 5, 6]), time.month.isin([7, 8, 9, 10])
    shocks = noise * np.random.default_rng(seed).normal(size=(2, len(time)))
    temperature, rain = 10 + 20 * hot + 12 * wet + shocks[0], 10 * wet + np.abs(shocks[1])
    return pd.DataFrame({"time": time, "air_temperature": temperature, "precipitation": rain})


def recommended(found):
    return found.calendar[found.calendar["recommended"]]


def test_planted_seasons_are_found_and_described(make_record):
    found = find_seasons(make_record(three_seasons(), "1D"), settings())
    seasons = recommended(found)
    assert seasons["start"].tolist() == ["1 Mar", "1 Jul", "1 Nov"]
    assert seasons["end"].tolist() == ["30 Jun", "31 Oct", "28 Feb"]
    assert seasons["days"].tolist() == [122, 123, 120]
    assert seasons["mean_air_temperature"].tolist() == pytest.approx([30, 22, 10], abs=0.2)
    for text, word in zip(seasons["description"], ["warmest", "wettest", "coldest"], strict=True):
        assert word in text.lower()
    assert found.labels["season"].tolist() == [2] * 59 + [0] * 122 + [1] * 123 + [2] * 61


@pytest.mark.parametrize(("units", "unit", "mm"), [("metric", "mm", 1), ("us", "inches", 25.4)])
def test_the_page_gives_each_seasons_dates_and_its_rain_a_day(make_record, units, unit, mm):
    found = find_seasons(make_record(three_seasons(noise=0), "1D"), settings(most_seasons=3))
    page = section(found, Display(variables=built_in(), units=units), settings())
    means = [block for block in page.blocks if block["kind"] == "table"][1]
    dates = [" ".join(heading.split()) for heading in means["columns"][1:]]
    assert dates == ["1 Mar to 30 Jun", "1 Jul to 31 Oct", "1 Nov to 28 Feb"]
    label, *rain = means["rows"][1]
    assert label == f"precipitation ({unit} a day)"
    assert [float(each) for each in rain] == pytest.approx([0, 10 / mm, 0], abs=0.005)


def test_the_ranges_hold_the_true_starts_and_widen_with_noise(make_record):
    def seasons(noise, seeds):
        table = pd.concat(three_seasons(10, noise, seed).assign(site=str(seed)) for seed in seeds)
        return find_seasons(make_record(table, "1D"), settings(most_seasons=3)).calendar

    calm, noisy = (each[each["k"] == 3] for each in (seasons(0.1, [0]), seasons(20, range(15))))
    late = noisy["start_day"] - np.tile([60, 182, 305], 15)
    assert late.between(-noisy["days_later"], noisy["days_earlier"]).mean() >= 0.8
    doubt = "days_earlier + days_later"
    assert calm.eval(doubt).max() <= 4 < noisy.eval(doubt).mean() < 30


@pytest.mark.parametrize("k", [1, 3, 8])
def test_the_clusters_are_scikit_learns(k):
    days = np.random.default_rng(k).random((365, 3))
    peer = KMeans(k, init=days[np.arange(k) * (365 // k)], n_init=1, tol=0).fit(days)
    assert cluster_days(days, k).labels.tolist() == peer.labels_.tolist()


def test_a_range_from_three_years_is_widened_by_students_t():
    draws = 100 + np.tile([[-10], [10]], (20, 1)) + [0, 150]
    margins = start_margins(np.array([100, 250]), draws, 0.9, years=3)
    assert (margins == round(10 * 2.920 / 1.645 * 1.5**0.5)).all()  # from tables of t and z


def test_clusters_that_start_on_equal_days_still_part():
    days = np.zeros((365, 1))
    days[200:210], days[300:310] = 0.5, 1
    assert sorted(cluster_days(days, 3).centroids.ravel()) == [0, 0.5, 1]


def test_noise_has_no_seasons(make_record, tmp_path):
    table = three_seasons()[["time"]]
    table["air_temperature"] = np.random.default_rng(1).normal(size=len(table))
    found = find_seasons(make_record(table, "1D"), settings(k=[1]))
    assert recommended(found)["k"].tolist() == [1]
    assert section(found, DISPLAY, settings()).finding.startswith("No seasons repeat")


def test_the_reported_score_is_not_the_best_of_many_tries(make_record):
    days, rng = three_seasons(3)[["time"]], np.random.default_rng(0)
    slow = lfilter([1], [1, -0.97], rng.normal(size=(12, len(days))))
    table = pd.concat(days.assign(site=str(n), air_temperature=row) for n, row in enumerate(slow))
    scores = find_seasons(make_record(table, "1D"), settings(most_seasons=3, resamples=20)).scores
    held = scores.query("validation == 'held-out years' and metric == 'explained'")
    tried = held.query("model == 'contiguous'").groupby("site")["value"].max()
    # Nothing repeats, so no honest score is above zero on average.
    assert held.query("model == 'selected'")["value"].mean() <= 0 < tried.mean()


def test_the_score_is_that_of_the_calendar_on_other_years(make_record):
    table = three_seasons(3, noise=6)[["time", "air_temperature"]]
    years, errors, totals = table["air_temperature"].to_numpy().reshape(3, 365), 0, 0
    for year, observed in enumerate(years):
        others = table["air_temperature"].mask(table["time"].dt.year == 2001 + year)
        record = make_record(table.assign(air_temperature=others), "1D")
        seasons = recommended(find_seasons(record, settings(min_years=2)))
        means = seasons["mean_air_temperature"].repeat(seasons["days"])
        calendar = np.roll(means, seasons["start_day"].iloc[0] - 1)
        width = np.ptp(np.delete(years, year, axis=0).mean(axis=0))  # of the other years alone
        errors += np.square((observed - calendar) / width).sum()
        totals += np.square((observed - others.mean()) / width).sum()
    scores = find_seasons(make_record(table, "1D"), settings()).scores
    reported = scores.query("model == 'selected' and metric == 'explained'")["value"].item()
    assert reported == pytest.approx(1 - errors / totals)


def test_sensors_are_described_by_quantity_and_references_get_no_seasons(make_record):
    table = three_seasons().rename(columns={"air_temperature": "mast"})
    sensors = {"mast": {"quantity": "air_temperature", "height": 10}}
    airport = make_record(table.assign(site="airport"), "1D", variables=sensors)
    record = make_record(table, "1D", variables=sensors, references={"airport": airport})
    seasons = recommended(find_seasons(record, settings()))
    assert set(seasons["site"]) == {"station"}
    assert "warmest" in seasons["description"].iloc[0].lower()


def test_a_leap_year_counts_as_a_common_year(make_record):
    table = three_seasons()[["time"]]
    table["tec"] = 100.0 * table["time"].dt.month + table["time"].dt.day
    means = find_seasons(make_record(table, "1D"), settings()).climatology.set_index("day")["mean"]
    assert means[[1, 59, 60, 365]].tolist() == [101, 228, 301, 1231]


def test_hours_are_gathered_into_local_days(make_record):
    time = pd.date_range("2001-01-01", "2003-12-31 23:00", freq="h", tz="Asia/Tokyo")
    table = pd.DataFrame({"time": time.tz_convert("UTC"), "precipitation": time.day_of_year / 24})
    found = find_seasons(make_record(table, "1h", "Asia/Tokyo"), settings())
    assert found.climatology["mean"].tolist() == pytest.approx(range(1, 366))


def test_unusable_variables_are_left_out_with_their_reason(make_record):
    table = three_seasons()
    summer = table["air_temperature"].where(table["time"].dt.month != 2)
    more = table.assign(air_pressure=1013.1, dew_point=summer, wind_direction=table.index % 360.0)
    found = find_seasons(make_record(more, "1D"), settings())
    assert found.left_out.set_index("variable")["reason"].to_dict() == {
        "air_pressure": "is constant",
        "dew_point": "has days that no year covers: 28, the first being 1 Feb",
    }
    assert found.labels.equals(find_seasons(make_record(table, "1D"), settings()).labels)


@pytest.mark.parametrize(
    ("table", "changes", "message"),
    [
        (three_seasons(years=2), {}, "too few years.*observed in 2"),
        (three_seasons().query("time.dt.month != 12"), {}, "no year covers: 31.*1 Dec"),
        (three_seasons().assign(air_temperature=np.nan, precipitation=np.nan), {}, "no values"),
        (three_seasons(noise=0), {"k": [4]}, "seasons.k: 4 clusters"),
        (three_seasons(), {"sites": ["statoin"]}, "seasons.sites.*'station'"),
        (three_seasons(), {"variables": ["dew_point"]}, "seasons.variables"),
    ],
)
def test_thin_data_and_wrong_names_are_refused(make_record, table, changes, message):
    with pytest.raises(UserError, match=f"(?s){message}"):
        find_seasons(make_record(table, "1D"), settings(**changes))


@pytest.mark.parametrize(("step", "found"), [("7D", "a step of 7D"), (None, "no clock")])
def test_data_that_has_no_days_is_refused(make_record, step, found):
    with pytest.raises(UserError, match=found):
        find_seasons(make_record(three_seasons(), step), settings())


def test_a_network_keeps_its_good_sites_and_their_names(make_record, tmp_path):
    lengths = {"$x^$": 8, "=1+1": 4, "new": 1}
    table = pd.concat(three_seasons(years).assign(site=site) for site, years in lengths.items())
    chosen = settings(k=[2, 30])
    found = find_seasons(make_record(table, "1D"), chosen)
    assert set(found.labels["site"]) == {"$x^$", "=1+1"}
    assert set(found.labels["k"]) == {2, 30}
    assert set(found.left_out["site"]) == {"new"}
    page = section(found, DISPLAY, chosen)
    page.save(tmp_path / "section.json", simulated=True)
    assert page.finding.startswith("The year at $x^$ has 3 seasons")
    assert page.figures["sites"].get_suptitle() == "2 of 2 sites have 3 seasons"

"""Amounts that are often zero, and steps that have some of their readings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from fairweather import defaults, fill, load_config, prepare
from fairweather.analyses.fill.apply import REASONS
from fairweather.analyses.fill.partial import from_partial

RAIN, SOURCE = "precipitation", "precipitation_source"
QUICK = defaults("fill", rounds=1)


@pytest.fixture(scope="module")
def gauges(make_record):
    """Gauges under the same spells of rain, unless they are `apart`."""

    def make(sites, step="1h", size=3000, apart=False):
        rng = np.random.default_rng(0)
        time = pd.date_range(
            "2020-01-01", periods=size, freq=step, tz="UTC" if "h" in step else None
        )
        spells = lfilter([0.6], [1, -0.8], rng.normal(size=(sites if apart else 1, size)))
        rain = 5 * np.maximum(spells - 1 + rng.normal(0, 0.3, (sites, size)), 0)
        tables = [
            pd.DataFrame({"site": f"s{n}", "time": time, RAIN: r}) for n, r in enumerate(rain)
        ]
        return make_record(pd.concat(tables), step=step)

    return make


@pytest.mark.parametrize("step", ["1h", "1D"])
def test_rain_has_its_dry_steps_and_its_total(gauges, blank, step):
    record, rows = gauges(3, step), np.flatnonzero(np.arange(3000) % 50 >= 35)
    truth, filled = record.table[RAIN][rows], fill(blank(record, rows), QUICK).filled.loc[rows]
    assert (filled[RAIN] > 0).mean() == pytest.approx((truth > 0).mean(), rel=0.2)
    assert filled[RAIN].sum() == pytest.approx(truth.sum(), rel=0.12)
    wet = filled[RAIN] > 0
    assert (truth[wet] > 0).mean() > 0.7  # by chance, 0.17
    assert truth.between(filled[f"{RAIN}_lower"], filled[f"{RAIN}_upper"])[wet].mean() > 0.8


@pytest.mark.parametrize("others", ["none", "down too", "in another climate"])
def test_a_long_gap_that_no_gauge_saw_stays_missing(gauges, blank, make_record, others):
    record = gauges(1 if others == "none" else 2, size=6000, apart=others == "in another climate")
    record = make_record(record.table.assign(battery=np.sin(record.table.index)), step="1h")
    rows = np.r_[300:588, 6300:6588] if others == "down too" else np.r_[300:588]
    filled = fill(blank(record, rows, RAIN), defaults("fill", variables=[RAIN], rounds=1)).filled
    assert filled[RAIN][rows].isna().all()
    assert set(filled[SOURCE][rows]) == {"unwitnessed"}


@pytest.mark.parametrize("lost", [np.r_[:600], np.r_[2400:3000]], ids=["before", "after"])
@pytest.mark.parametrize(("own_showers", "carried"), [(0, True), (1, False)])
def test_rain_outside_a_gauges_life_needs_a_gauge_that_carries_it(
    gauges, blank, make_record, lost, own_showers, carried
):
    table, showers = gauges(2).table, gauges(3, apart=True).table[RAIN][6000:].to_numpy()
    table.loc[3000:, RAIN] += own_showers * showers  # half of its rain then misses the site
    record = make_record(table.assign(battery=np.sin(table.index)), step="1h")
    inner = np.r_[1500:1600]
    asked = defaults("fill", variables=[RAIN], rounds=1)
    filled = fill(blank(record, np.r_[lost, inner], RAIN), asked).filled
    assert filled[RAIN][inner].notna().all()
    assert set(filled[RAIN][lost].notna()) == {carried}


def test_an_hourly_stations_rain_serves_a_finer_gauge(gauges, project):
    hourly = gauges(1, size=720).table.set_index("time")[RAIN]
    fine = hourly.resample("15min").ffill() / 4
    project.write("own.csv", fine.drop(fine.index[1000:1500]).to_csv())
    project.write("airport.csv", hourly.to_csv())
    source = {"time": "time", "stamp": "start", "columns": {RAIN: {"from": RAIN, "unit": "mm"}}}
    sources = [source | {"files": f"{site}.csv", "site": site} for site in ("own", "airport")]
    dataset = {"timezone": "UTC", "step": "15min", "sources": sources}
    record = prepare(load_config(project.write("config.yaml", {"datasets": {"d": dataset}})), "d")
    filled = fill(record, defaults("fill")).filled.query("site == 'own'")[RAIN].iloc[1000:1500]
    assert filled.sum() == pytest.approx(fine.iloc[1000:1500].sum(), rel=0.15)


def test_a_short_gap_is_as_wet_as_its_edges(gauges, blank):
    record = gauges(1)
    record.table.loc[100:110, RAIN], record.table.loc[200:210, RAIN] = 0, 4
    filled = fill(blank(record, [104, 105, 204, 205]), QUICK).filled
    assert (filled[RAIN][[104, 105]] == 0).all()
    assert filled[RAIN][[204, 205]].between(2, 8).all()


def test_a_gauge_that_never_saw_rain_stays_dry(gauges, blank):
    record = gauges(2, size=500)
    record.table.loc[:499, RAIN] = 0
    assert fill(blank(record, [104, 105]), QUICK).filled[RAIN][:500].eq(0).all()


def test_a_gauge_that_reports_only_rain_is_not_made_wet_between_its_reports(gauges, blank):
    record = gauges(2)
    dry = np.flatnonzero(record.table[RAIN][:3000] == 0)
    assert not (fill(blank(record, dry), QUICK).filled[RAIN][dry] > 0).any()


@settings(max_examples=15, phases=[Phase.generate])
@given(
    name=st.sampled_from([RAIN, "snow_depth", "wind_direction", "shortwave_down", "wind_speed"]),
    step=st.sampled_from(["10min", "6h", "1D", "7D"]),
    zeros=st.sampled_from([0, 0.5, 0.99]),
    lost=st.sampled_from([0.05, 0.6]),
    seed=st.integers(0, 99),
)
def test_every_step_has_a_bounded_value_or_a_reason(make_record, name, step, zeros, lost, seed):
    rng = np.random.default_rng(seed)
    time = pd.date_range("2020-01-01", periods=150, freq=step, tz=None if "D" in step else "UTC")
    values = rng.exponential(2, 150) * (rng.random(150) > zeros) * rng.uniform(0.5, 1, (2, 150))
    values[rng.random((2, 150)) < lost] = np.nan
    tables = [pd.DataFrame({"site": f"s{n}", "time": time, name: v}) for n, v in enumerate(values)]
    filled = fill(make_record(pd.concat(tables), step=step), QUICK).filled
    known = filled[name].notna()
    assert filled[f"{name}_source"].isin(REASONS).equals(~known)
    assert filled[name].between(filled[f"{name}_lower"], filled[f"{name}_upper"]).equals(known)
    np.testing.assert_array_equal(
        filled[name][~np.isnan(values.ravel())], values[~np.isnan(values)]
    )


def test_snow_is_absent_in_summer_deep_in_winter_and_unknown_in_the_thaw(make_record, blank):
    time, rng = pd.date_range("2001-01-01", "2012-12-31"), np.random.default_rng(0)
    cold = np.cos(2 * np.pi * (time.day_of_year.to_numpy() - 30) / 365)
    depth = 60 * np.maximum(cold - 0.3 + lfilter([0.04], [1, -0.97], rng.normal(size=len(time))), 0)
    record = make_record(pd.DataFrame({"time": time, "snow_depth": depth}), step="1D")
    summer, winter, thaw = (
        np.flatnonzero(record.table["time"].between(*ends))
        for ends in [
            ("2005-07-01", "2005-08-10"),
            ("2006-01-25", "2006-02-03"),
            ("2007-03-20", "2007-05-10"),
        ]
    )
    filled = fill(blank(record, np.r_[summer, winter, thaw]), QUICK).filled
    assert (filled["snow_depth"][summer] == 0).all()
    np.testing.assert_allclose(filled["snow_depth"][winter], depth[winter], atol=12)
    assert set(filled["snow_depth_source"][thaw]) == {"unwitnessed"}


def with_partial(record, name, row, partial, covered):
    table = record.table.copy()
    table.loc[row, [name, f"{name}_partial", f"{name}_covered"]] = np.nan, partial, covered
    return replace(record, table=table)


@pytest.mark.parametrize("days", [10, 200])
@pytest.mark.parametrize("measured", [0, 58.4])
def test_a_day_that_lacks_one_reading_keeps_the_others_rain(gauges, measured, days):
    record = with_partial(gauges(1, "1D", days), RAIN, 5, measured, 143 / 144)
    day = fill(record, QUICK).filled.loc[5]
    assert measured == day[f"{RAIN}_lower"] <= day[RAIN] <= 1.02 * measured
    assert day[SOURCE] == "partial"


@pytest.mark.parametrize(
    ("name", "partial", "least", "most"),
    [
        ("air_temperature", 30, 23, 30),
        ("air_temperature_max", 30, 30, 31),
        ("air_temperature_min", -5, -6, -5),
        ("air_temperature_max", 0, 8, 12),  # the afternoon was lost
    ],
)
def test_a_steps_own_readings_move_its_mean_and_bound_its_extremes(
    make_record, name, partial, least, most
):
    values = np.random.default_rng(0).normal(10, 2, 200)
    table = pd.DataFrame({"time": pd.date_range("2020-01-01", periods=200), name: values})
    record = with_partial(make_record(table, step="1D"), name, 50, partial, 0.7)
    assert least <= fill(record, QUICK).filled[name][50] <= most


@pytest.mark.parametrize("name", ["air_temperature", "air_temperature_max"])
def test_the_readings_of_a_day_that_lost_its_afternoon_count_by_their_tested_error(
    make_record, name
):
    values = np.random.default_rng(0).normal(10, 20, 200)  # so that the model knows little
    table = pd.DataFrame({"time": pd.date_range("2020-01-01", periods=200), name: values})
    record = with_partial(make_record(table, step="1D"), name, 50, 3, 0.5)
    record.table.loc[50, [f"{name}_partial_bias", f"{name}_partial_error"]] = -8, 1
    day = fill(record, QUICK).filled.loc[50, [f"{name}_lower", name, f"{name}_upper"]]
    assert list(day) == pytest.approx([11 - 1.645, 11, 11 + 1.645], abs=0.1)


@given(
    name=st.sampled_from([RAIN, "wind_gust", "wind_speed", "wind_direction"]),
    partial=st.floats(0, 70),
    covered=st.floats(0.01, 0.999),
    model=st.floats(0, 70),
    half=st.floats(0, 9),
)
def test_a_total_or_a_maximum_is_never_under_its_readings(
    make_record, name, partial, covered, model, half
):
    table = pd.DataFrame({"time": pd.date_range("2020-01-01", periods=4), name: [1.0, 3, 2, 5]})
    record = with_partial(make_record(table, step="1D"), name, 2, partial, covered)
    columns = {"value": model, "lower": model - half, "upper": model + half, "source": "neighbours"}
    row = from_partial(record, name, pd.DataFrame(columns, index=[2]), 0.9).loc[2]
    assert row["lower"] <= row["value"] <= row["upper"]
    assert row["lower"] >= partial or name in ("wind_speed", "wind_direction")

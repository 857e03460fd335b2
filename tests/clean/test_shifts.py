"""Shifts and drifts are blamed on the right sensor, and their `adjust` entry undoes them."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.signal import lfilter

from fairweather.config import load_config
from fairweather.prepare import prepare

T = "air_temperature"
START, END = pd.Timestamp("2021-04-11 09:00Z"), pd.Timestamp("2021-06-20 15:00Z")


def network(sites="abcd", days=400, seed=1):
    """Simulated sites that share the weather, but differ in their daily and yearly cycles."""
    rng = np.random.default_rng(seed)
    time = pd.date_range("2021-01-01", periods=24 * days, freq="h", tz="UTC")
    day = np.arange(len(time)) / 24

    def wander(size, memory):
        return (
            size * np.sqrt(1 - memory**2) * lfilter([1], [1, -memory], rng.normal(size=len(time)))
        )

    common, tables = wander(3, 0.99), []
    for number, site in enumerate(sites):
        cycles = (8 + number) * np.cos(2 * np.pi * (day - 8 * number) / 365)
        cycles += (2 + number) * np.cos(2 * np.pi * day)
        value = (12 - cycles + (1 - 0.1 * number) * common + wander(0.6, 0.9)).round(1)
        tables.append(pd.DataFrame({"site": site, "time": time, T: value}))
    return pd.concat(tables, ignore_index=True)


def planted(table, site, size, kind="shift"):
    share = (table["time"] - START) / (END - START)
    within = (table["site"] == site) & share.between(0, 1)
    return table.assign(**{T: table[T] + size * within * (share if kind == "drift" else 1)})


def test_sites_with_different_climates_are_left_alone(cleaned):
    assert cleaned(network()).findings.empty


@pytest.mark.parametrize(("site", "size", "kind"), [("b", 2, "shift"), ("d", -3, "drift")])
def test_a_fault_is_found_kept_and_undone_by_its_entry(cleaned, site, size, kind):
    sound = network()
    table = planted(sound, site, size, kind)
    result = cleaned(table, timezone="Europe/Paris")
    (found,) = result.record.findings.itertuples()
    assert (found.site, found.kind, found.verdict) == (site, kind, "suspect")
    assert found.size == pytest.approx(size, rel=0.2)
    assert abs(found.end - END) < pd.Timedelta("1D")
    assert abs(found.start - START) < pd.Timedelta("1D" if kind == "shift" else "20D")
    assert result.record.table[T].equals(table[T])
    assert result.record.table[f"{T}_flag"].eq("suspect").sum() == found.readings

    again = cleaned(table, timezone="Europe/Paris", adjust=[yaml.safe_load(found.adjust)])
    assert again.findings.empty
    assert (again.record.table[T] - sound[T]).abs().sum() < 0.25 * (table[T] - sound[T]).abs().sum()


def test_keeping_a_shift_closes_it(cleaned):
    period = {"start": "2021-04-13", "end": "2021-06-19", "sites": ["b"]}
    assert cleaned(planted(network(), "b", 2), keep=[period]).findings.empty


@pytest.mark.parametrize("step", ["1h", "1D"])
def test_against_one_reference_the_station_is_blamed(cleaned, step):
    table = planted(network("ab"), "a", 2)
    airport = table[table["site"] == "b"].resample(step, on="time")[[T]].mean().reset_index()
    roles = [{"site": "b", "role": "reference"}]
    result = cleaned(table[table["site"] == "a"], airport.assign(site="b"), sites=roles)
    assert result.findings[["site", "kind"]].to_numpy().tolist() == [["a", "shift"]]


def test_a_reference_that_two_stations_contradict_does_not_make_them_suspect(cleaned):
    roles = [{"site": "c", "role": "reference"}]
    assert cleaned(planted(network("abc"), "c", 4), sites=roles).findings.empty


@pytest.mark.parametrize("faulty", [T, "spare"])
def test_of_two_twins_the_one_that_jumped_is_blamed(cleaned, faulty):
    table = network("a", days=250)
    noise = np.random.default_rng(2).normal(0, 0.1, len(table))
    table = table.assign(spare=table[T] + noise.round(1))
    table.loc[table["time"].between(START, END), faulty] += 3
    found = cleaned(table, variables={"spare": {"quantity": T}}).findings
    assert found[["variable", "start", "end"]].to_numpy().tolist() == [[faulty, START, END]]


def test_a_drift_between_two_twins_with_no_edge_names_both(cleaned):
    table = network("a", days=250)
    drift = np.linspace(-3, 3, len(table)).clip(min=0)
    noise = np.random.default_rng(2).normal(0, 0.1, len(table))
    table = table.assign(spare=table[T] + drift + noise)
    found = cleaned(table, variables={"spare": {"quantity": T}}).findings
    assert set(found["variable"]) == {T, "spare"}
    assert found["evidence"].str.contains("Either of the two").all()


def test_a_particle_sensor_that_loses_gain_is_scaled_back_to_its_monitor(cleaned):
    rng = np.random.default_rng(0)
    time = pd.date_range("2021-01-01", periods=24 * 40, freq="h", tz="UTC")
    true = 10 * np.exp(0.1 * lfilter([1], [1, -0.98], rng.normal(size=len(time))))
    sensor = 1.6 * true * rng.lognormal(0, 0.1, len(time)) * np.where(time >= time[-288], 0.4, 1)
    found = cleaned({"time": time, "pm25_sensor": sensor, "pm25_reference": true}).findings
    (row,) = found.itertuples()
    assert (row.variable, row.kind, row.start, row.end) == (
        "pm25_sensor",
        "shift",
        *time[[-288, -1]],
    )
    assert row.scale == pytest.approx(2.5, rel=0.1)


def test_a_valley_keeps_its_inversion(cleaned):
    table = network("abc", days=120)
    table.loc[500:690, T] -= 10
    heights = [
        {"site": site, "elevation": z} for site, z in zip("abc", (1300, 2400, 2600), strict=True)
    ]
    assert cleaned(table, sites=heights).findings.query("readings > 1").empty


def test_a_shift_that_begins_in_an_outage_and_goes_on_has_all_its_readings(cleaned):
    table = network("abc", days=120)
    table = table[table["time"] < "2021-04-30 07:00Z"]
    own = table["site"] == "b"
    table.loc[own & (table["time"] >= START), T] += 4
    table = table[~(own & table["time"].between(START - pd.Timedelta("5D"), START, "left"))]
    (found,) = cleaned(table).findings.itertuples()
    assert (found.site, found.start, found.end) == ("b", START, table["time"].max())


def test_a_large_shift_is_found_among_sites_with_other_weather(cleaned):
    table = network(days=730)
    days = np.random.default_rng(3).normal(0, 2.5, len(table) // 24)
    table[T] += np.convolve(days.repeat(24), np.full(12, 1 / 12), "same")
    assert cleaned(table, checks=["shift"]).findings.empty
    found = cleaned(planted(table, "b", 8), checks=["shift"]).findings
    assert found[["site", "kind"]].to_numpy().tolist() == [["b", "shift"]]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("days", "day"), [(60, 40), (90, 60), (120, 33), (120, 70), (120, 100), (200, 100), (360, 320)]
)
@pytest.mark.parametrize("sites", ["abc", "ab"])
def test_a_step_that_stays_is_a_shift_from_the_earlier_level(cleaned, sites, days, day, seed):
    """In a network, and across an outage beside a lone reference."""
    table, size = network(sites, days, seed), 4 if seed % 2 else -4
    start, own = table["time"].min() + pd.Timedelta(days=day, hours=9), table["site"] == "a"
    table.loc[own & (table["time"] >= start), T] += size
    roles, outage = [], pd.Timedelta(0)
    if sites == "ab":
        roles, outage = [{"site": "b", "role": "reference"}], pd.Timedelta("5D")
    table = table[~(own & table["time"].between(start - outage, start, "left"))]
    (found,) = cleaned(table, sites=roles, checks=["shift"]).findings.itertuples()
    assert (found.site, found.kind, found.end) == ("a", "shift", table["time"].max())
    assert found.size == pytest.approx(size, rel=0.35)
    assert start - outage - pd.Timedelta("2D") < found.start < start + pd.Timedelta("2D")


@pytest.mark.parametrize("kind", ["shift", "drift"])
def test_a_fault_that_was_mended_is_not_a_step_the_other_way(cleaned, kind):
    (found,) = cleaned(planted(network("abc", days=220), "b", 4, kind)).findings.itertuples()
    assert (found.site, found.kind) == ("b", kind)
    assert found.size > 0
    assert abs(found.end - END) < pd.Timedelta("2D")


def test_no_correction_has_the_wrong_sign_where_the_season_hides_a_fault(cleaned):
    """A drift that was mended and a step the other way share their one sharp edge."""
    withheld = 0
    for seed in range(6):
        sound = network("abc", days=200, seed=seed)
        step = sound[T] - 3 * (sound["site"].eq("b") & sound["time"].gt(END))
        for table, sign in ((planted(sound, "b", 3, "drift"), 1), (sound.assign(**{T: step}), -1)):
            found = cleaned(table, checks=["shift"]).findings
            assert found["site"].tolist() == ["b"]
            assert not (found["offset"] * sign > 0).any()
            unsure = found[found["adjust"].isna()]
            assert all("No correction" in evidence for evidence in unsure["evidence"])
            withheld += len(unsure)
    assert withheld


def test_a_step_in_a_long_record_is_corrected_to_the_end(cleaned):
    table = network("abc", days=4000).groupby("site").resample("D", on="time")[[T]].mean()
    table = table.reset_index()
    table.loc[table["site"].eq("b") & table["time"].ge("2025-01-01"), T] += 2
    table.loc[table["site"].eq("c") & table["time"].between("2029-03-01", "2029-03-20"), T] -= 4
    found = cleaned(table, step="1D", checks=["shift"]).findings
    assert found["site"].tolist() == ["b", "c"]
    assert found["offset"].tolist() == pytest.approx([-2, 4], rel=0.2)
    assert (found["start"] - pd.to_datetime(["2025-01-01", "2029-03-01"])).abs().max().days <= 2
    assert found["end"][0] == table["time"].max().tz_localize(None)


def far_network():
    """Simulated sites whose own air masses, which last for days, move temperature and dew point."""
    table, rng = network(days=730), np.random.default_rng(4)
    air, moisture = lfilter([0.24], [1, -0.97], rng.normal(size=(2, len(table))))
    dew = table.groupby("time")[T].transform("mean") - 20 + 2.5 * air + 0.5 * moisture
    return table.assign(**{T: table[T] + 2 * air, "dew_point": dew})


def test_the_dew_point_tells_a_far_site_s_weather_from_its_fault(cleaned):
    table = planted(far_network(), "b", 4)
    assert cleaned(table.drop(columns="dew_point"), checks=["shift"]).findings.empty
    found = cleaned(table, checks=["shift"]).findings
    assert found[["site", "variable"]].to_numpy().tolist() == [["b", T]]


def test_a_faulty_dew_point_does_not_make_the_thermometer_suspect(cleaned):
    table = far_network()
    table.loc[table["site"].eq("b") & table["time"].between(START, END), "dew_point"] -= 8
    found = cleaned(table, checks=["shift"]).findings
    assert found[["site", "variable"]].to_numpy().tolist() == [["b", "dew_point"]]


def test_the_simulated_monsoon_coast_has_no_shift():
    assert prepare(load_config(), "chittagong_simulated").findings.empty

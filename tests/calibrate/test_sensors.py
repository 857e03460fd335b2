"""Other makes, gases, and sensors that are not to be trusted. All are simulated."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibrate import LINE, every_third, hide, pairs_of, simulated
from fairweather.analyses.calibrate.section import section
from fairweather.config import defaults
from fairweather.modelling.scores import coverage, rmse
from fairweather.report.display import Display


def finding(results):
    return section(results, Display(variables={})).finding


@pytest.mark.parametrize(
    ("kind", "days"), [("gas", 365), pytest.param("cold", 300, marks=pytest.mark.slow)]
)
def test_unseen_fortnights_beat_each_sensors_line_and_are_covered(kind, days):
    record, settings = simulated(kind, days, seed=5), defaults("calibrate")
    pairs, instrument = next(pairs_of(record, settings))
    hidden = every_third(pairs)
    found = hide(record, pairs, instrument, ~hidden, hidden, settings)
    assert found["selected"] < 0.9 * found[LINE]
    assert 0.85 < found["coverage"] < 0.95


def test_a_gas_uses_the_units_other_channel_and_one_with_no_monitor_has_no_values(
    colocation, calibrate
):
    no2, ozone = (3 * colocation(seed=seed)["air"] for seed in (1, 2))
    table = colocation()[["site", "time"]].assign(
        o3_reference=ozone, o3_sensor=-200 + 0.7 * (ozone + no2), no2_sensor=no2 + 40
    )
    results = calibrate(table)
    assert rmse(ozone, results.calibrated["o3"]) < 0.5
    assert rmse(ozone, calibrate(table, channels=[]).calibrated["o3"]) > 3
    assert results.calibrated["no2"].isna().all()
    rows = calibrate(
        table.assign(no2_sensor=table["no2_sensor"].mask(table.index >= 540))
    ).calibrated[540:]
    assert coverage(ozone[540:], rows["o3_lower"], rows["o3_upper"]) > 0.85
    assert "`no2_reference`" in results.sensors.query("status == 'uncalibrated'")["note"].item()
    assert "could not be calibrated" in finding(results)


def test_a_sensor_of_noise_is_unfit_although_the_weather_predicts_the_gas(colocation, calibrate):
    table = colocation(gains=(1, 1)).drop(columns=["pm25_sensor", "pm25_reference"])
    table["o3_reference"] = 3 * table["air_temperature"] + table["air"]
    noise = np.random.default_rng(0).normal(30, 10, len(table))
    table["o3_sensor"] = table["o3_reference"].where(table["site"] == "s0", noise)
    results = calibrate(table)
    assert results.calibrated.groupby("site")["o3_flag"].unique().map(list).tolist() == [
        ["ok"],
        ["unfit"],
    ]
    assert "Do not use o3 from s1" in finding(results)


def test_a_shift_that_the_checks_found_is_named_and_corrected(colocation, calibrate):
    table = colocation(gains=(2, 2))
    shifted = (table["site"] == "s1") & (table["time"] >= "2024-03-16")
    table.loc[shifted, "pm25_sensor"] *= 0.4
    start, end = table.loc[shifted, "time"].agg(["min", "max"])
    shift = {"site": "s1", "variable": "pm25_sensor", "kind": "shift", "start": start, "end": end}
    hidden = table["time"].between("2024-03-20", "2024-03-23")
    given = table.assign(pm25_reference=table["pm25_reference"].mask(hidden))
    results = calibrate(given, findings=[shift])
    assert (results.calibrated["pm25_flag"] == "suspect").tolist() == shifted.tolist()
    rows, truth = results.calibrated[shifted & hidden], table[shifted & hidden]
    assert rows["pm25"].mean() == pytest.approx(truth["air"].mean(), rel=0.1)
    assert coverage(truth["pm25_reference"], rows["pm25_lower"], rows["pm25_upper"]) > 0.85
    assert "Check s1" in finding(results)


def test_a_shift_with_no_pairs_is_undone_by_the_size_that_the_checks_found(colocation, calibrate):
    table = colocation(hours=300)
    shifted = table.index >= 200
    table.loc[shifted, ["pm25_sensor", "pm25_reference"]] *= [0.4, np.nan]
    start, end = table.loc[shifted, "time"].agg(["min", "max"])
    shift = {"site": "s0", "variable": "pm25_sensor", "kind": "shift", "start": start, "end": end}
    rows = calibrate(table, findings=[shift | {"scale": 2.5}]).calibrated[shifted]
    assert rows["pm25"].mean() == pytest.approx(table["air"][shifted].mean(), rel=0.1)


def test_a_cell_that_jumps_after_the_monitor_left_keeps_its_own_correction(colocation, calibrate):
    table = colocation(gains=(1, 1), hours=400).drop(columns=["pm25_sensor", "pm25_reference"])
    ozone, late = 4 * table["air"], table["time"] >= "2024-03-12"
    jumped = late & (table["site"] == "s1")
    table["o3_sensor"] = ozone * table["site"].map({"s0": 1.2, "s1": 0.5}) + 15 * jumped
    table["o3_reference"] = ozone.mask(late)
    start, end = table.loc[jumped, "time"].agg(["min", "max"])
    shift = {"site": "s1", "variable": "o3_sensor", "kind": "shift", "start": start, "end": end}
    rows = calibrate(table, findings=[shift | {"offset": -14}]).calibrated[jumped]
    assert set(rows["o3_source"]) == {"sensor"}
    assert (rows["o3"] - ozone[jumped]).median() == pytest.approx(2, abs=0.5)  # 1 ppb is left
    assert coverage(ozone[jumped], rows["o3_lower"], rows["o3_upper"]) > 0.9


def test_held_out_estimates_do_not_use_the_size_that_the_checks_found(colocation, calibrate):
    table = colocation(hours=300)
    shifted = table.index >= 150
    table.loc[shifted, "pm25_sensor"] *= 0.4
    start, end = table.loc[shifted, "time"].agg(["min", "max"])
    shift = {"site": "s0", "variable": "pm25_sensor", "kind": "shift", "start": start, "end": end}
    right, wrong = (calibrate(table, findings=[shift | {"scale": scale}]) for scale in (2.5, 9))
    assert right.heldout["selected"].tolist() == wrong.heldout["selected"].tolist()
    (sized,) = wrong.model.root["pm25"].estimator.instrument.episodes
    assert sized.scale == pytest.approx(2.5, rel=0.1)


def test_a_new_purpleair_gets_epas_equation_where_units_differ_around_it(colocation, calibrate):
    table = colocation(gains=(1, 1, 1, 1), hours=300)
    gain = table["site"].map({"s0": 1.2, "s1": 0.8, "s2": 1.0, "s3": 1.0})
    table["pm25_reference"] = (table["pm25_reference"] + 10).where(table["site"] != "s3")
    table["pm25_sensor"] = (
        gain * (table["air"] + 4.25 + 0.0862 * table["relative_humidity"]) / 0.524
    )
    sources = calibrate(table, make="purpleair").calibrated.groupby("site")["pm25_source"].first()
    assert sources.tolist() == ["sensor", "sensor", "sensor", "epa_2021"]


def test_the_page_warns_when_bad_air_is_under_read(colocation, calibrate):
    table = colocation()
    assert "under-read" not in finding(calibrate(table))
    table.loc[table.index % 100 < 4, "pm25_reference"] += 60  # dust, which the sensor cannot see
    assert "Bad air is under-read" in finding(calibrate(table))


def test_intervals_are_wider_in_the_season_of_larger_errors(colocation, calibrate):
    table = colocation(hours=1400, freq="6h")
    winter = table["time"].dt.month.isin([11, 12, 1, 2])
    table["pm25_reference"] += winter * np.random.default_rng(0).normal(0, 2.5, len(table))
    held = calibrate(table, step="6h", folds=10).heldout.set_index("pair").sort_index()
    within = held["reference"].clip(lower=0).between(held["lower"], held["upper"])
    assert within.groupby(winter).mean().between(0.8, 0.97).all()


def test_the_line_that_is_shown_is_the_sensors_true_correction(colocation, calibrate):
    table = colocation(swelling=0).filter(["site", "time", "air"])
    results = calibrate(table.assign(pm25_reference=table["air"], pm25_sensor=4 * table["air"] + 8))
    line = results.sensors["line"].item().replace("−", "-").replace("×", "*")
    values = pd.DataFrame({"reading": [20, 60]}).eval(line)
    assert values.tolist() == pytest.approx([3, 13], abs=0.1)


def test_a_sensor_far_worse_than_its_twins_is_named_though_the_checks_found_nothing(
    colocation, calibrate
):
    table = colocation(gains=(2, 2, 2), hours=300, swelling=0)
    noise = np.random.default_rng(0).normal(0, 8, len(table))
    table["pm25_sensor"] += (table["site"] == "s1") * noise
    results = calibrate(table)
    assert results.sensors["note"].notna().tolist() == [False, True, False]
    assert "Check s1: the error in PM2.5 is over twice" in finding(results)


def test_where_every_paired_sensor_is_unfit_so_is_one_that_was_never_paired(colocation, calibrate):
    table = colocation(gains=(1, 1), hours=200)
    table["pm25_sensor"] = np.random.default_rng(0).uniform(5, 20, len(table))
    table.loc[table["site"] == "s1", "pm25_reference"] = np.nan
    results = calibrate(table)
    assert set(results.calibrated["pm25_flag"]) == {"unfit"}
    assert finding(results).startswith("Do not use PM2.5 from s0, s1")

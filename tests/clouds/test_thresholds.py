"""Thresholds that are learned from a simulated sensor whose true sky is known."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather.analyses.clouds.sky import Signal, cloud_class
from fairweather.analyses.clouds.thresholds import BOUNDS, cloud_level, find_thresholds, for_season
from fairweather.config import defaults, load_config

SETTINGS = defaults("clouds")


def sensor(clear, overcast, shares, days=365, season=5, seed=0):
    """Hourly sky minus ambient, and its true class, which holds for half a day at a time."""
    rng = np.random.default_rng(seed)
    times = pd.date_range("2021", periods=24 * days, freq="h", tz="UTC")
    truth = rng.choice(3, 2 * days, p=shares).repeat(12)
    level = clear - season * np.cos(2 * np.pi * times.day_of_year.to_numpy() / 365)
    values = level + truth / 2 * (overcast - level) + rng.normal(0, 1, len(times))
    return pd.Series(values, times), truth


def learned(values, saved=None):
    thresholds = find_thresholds(Signal("infrared", values), SETTINGS, saved)
    return cloud_class(cloud_level(values, thresholds))


@pytest.mark.parametrize(("clear", "overcast"), [(-20, -1), (-48, -4), (-16, 7), (-38, -14)])
@pytest.mark.parametrize("shares", [(0.9, 0.07, 0.03), (0.4, 0.3, 0.3), (0.1, 0.1, 0.8)])
def test_classes_hold_for_any_make_in_any_climate(clear, overcast, shares):
    values, truth = sensor(clear, overcast, shares)
    right = pd.Series(learned(values) == truth).groupby(truth).mean()
    assert right[0] > 0.95
    assert right[1] > 0.8
    assert right[2] > 0.9


def test_two_months_with_no_clear_sky_are_not_called_clear():
    values, _ = sensor(-25, -2, (0.4, 0.3, 0.3))
    dull, _ = sensor(-25, -2, (0, 0.3, 0.7))
    spell = values.index.month.isin([10, 11])
    assert (learned(values.mask(spell, dull))[spell] == 0).mean() < 0.01


def test_a_few_nights_of_one_kind_are_all_of_that_kind():
    assert set(learned(sensor(-30, -3, (0, 0, 1), days=4)[0])) <= {1, 2}
    assert set(learned(sensor(-30, -3, (1, 0, 0), days=4)[0])) == {0}


@given(
    st.lists(st.floats(-110, 30), min_size=1, max_size=60), st.sampled_from(["1min", "7h", "40D"])
)
def test_any_signal_gets_thresholds_in_order(values, step):
    signal = pd.Series(values, pd.date_range("2021", periods=len(values), freq=step, tz="UTC"))
    table = find_thresholds(Signal("infrared", signal), SETTINGS)
    assert (table["clear_below"] < table["cloudy_from"]).all()


def test_a_new_night_takes_the_saved_thresholds_and_not_its_own():
    values, _ = sensor(-48, -4, (0.4, 0.3, 0.3))
    saved = find_thresholds(Signal("infrared", values), SETTINGS)
    thin_cloud = pd.Series(-25.0, pd.date_range("2024-07-01", periods=8, freq="h", tz="UTC"))
    assert set(learned(thin_cloud)) == {0}
    assert set(learned(thin_cloud, saved)) == {1}


def drifting_cloud(days, seed):
    """A sensor whose clear sky would read -45 K, under cloud that wanders from -28 to -3."""
    times = pd.date_range("2021", periods=24 * days, freq="h", tz="UTC")
    walk = np.random.default_rng(seed).normal(0, 0.6, len(times)).cumsum()
    return pd.Series(-3 - 25 * np.abs((walk / 2) % 2 - 1), times)


@pytest.mark.parametrize(("days", "seed"), [(1, 0), (5, 1), (20, 2), (90, 3)])
def test_a_record_of_nothing_but_cloud_does_not_make_new_cloud_clear(days, seed):
    saved = find_thresholds(Signal("infrared", drifting_cloud(days, seed)), SETTINGS)
    tonight = pd.Series([-27.0, -45], pd.date_range("2021-04-02", periods=2, freq="h", tz="UTC"))
    assert list(learned(tonight, saved) == 0) == [False, True]


@pytest.mark.parametrize("days", [1, 5, 20, 90])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_record_of_nothing_but_cloud_has_no_clear_step(days, seed):
    assert 0 not in learned(drifting_cloud(days, seed))


@pytest.mark.parametrize("step", ["1h", "3h", "24h"])
def test_a_noisy_sensor_that_is_never_steady_still_has_its_clear_nights(step):
    values, truth = sensor(-20, -1, (0.6, 0.1, 0.3), days=90, season=0)
    values += np.random.default_rng(1).normal(0, 1.7, len(values))
    kept = values.index == values.index.floor(step)
    assert (learned(values[kept])[truth[kept] == 0] == 0).mean() > 0.95


@pytest.mark.parametrize(("days", "faulty"), [(30, 4), (60, 10), (365, 3), (365, 30)])
@pytest.mark.parametrize(("scale", "offset"), [(1, -25), (0, -90), (2.5, 0)])
@pytest.mark.parametrize("shares", [(0.8, 0.1, 0.1), (0.3, 0.2, 0.5)])
def test_days_of_reading_far_too_cold_move_no_other_day_and_are_not_clear(
    days, faulty, scale, offset, shares
):
    values, truth = sensor(-22, -2, shares, days=days, season=3)
    day = np.arange(len(values)) // 24 - days // 2
    fault = (day >= 0) & (day < faulty)
    values = values.mask(fault, scale * values + offset)
    level = cloud_level(values, find_thresholds(Signal("infrared", values), SETTINGS))
    around = (day < -1) | (day > faulty)
    assert level[around].notna().all()
    assert (cloud_class(level[around]) == truth[around]).mean() > 0.97
    assert level[fault & (truth == 0)].isna().all()


def test_the_one_clear_spell_of_a_dull_month_is_no_fault():
    values = drifting_cloud(30, 5)
    values["2021-01-12":"2021-01-14"] = -55.0
    assert set(learned(values)[values == -55]) == {0}


def test_a_week_of_clear_nights_confirms_a_sensor_of_low_contrast():
    saved = find_thresholds(
        Signal("infrared", sensor(-18, -1, (1, 0, 0), 7, 0)[0] / 2 - 9), SETTINGS
    )
    tonight = pd.Series(-18.0, pd.DatetimeIndex(["2021-01-09"], tz="UTC"))
    assert list(learned(tonight, saved)) == [0]


def test_a_long_new_file_of_cloud_takes_the_saved_thresholds():
    saved = find_thresholds(Signal("infrared", sensor(-45, -3, (0.4, 0.3, 0.3))[0]), SETTINGS)
    assert 0 not in learned(drifting_cloud(45, 4), saved)


def test_a_week_under_a_warm_cover_does_not_move_the_years_classes():
    values, truth = sensor(-25, -2, (0.4, 0.3, 0.3))
    covered = (values.index >= "2021-05-01") & (values.index < "2021-05-08")
    assert (learned(values.mask(covered, 18)) == truth)[~covered].mean() > 0.97


def test_saved_thresholds_are_the_nearest_days_or_else_the_latest_of_the_season():
    days = pd.date_range("2020-01-01", "2021-06-30")
    table = pd.DataFrame(
        {"date": days, BOUNDS[0]: days.year, BOUNDS[1]: days.month, "too_cold": -50}
    )
    asked = pd.DatetimeIndex(["2020-03-15", "2021-07-05", "2021-10-15", "2030-03-15"])
    found = for_season(table, asked, timedelta(days=15))
    assert found[:, :2].tolist() == [[2020, 3], [2021, 6], [2020, 10], [2021, 3]]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (-30, -10)),
        ({"thresholds": [-20, -5]}, (-20, -5)),
        ({"format_thresholds": {"mcdonald": None}}, None),
    ],
)
def test_the_mcdonald_format_keeps_the_published_thresholds(changes, expected):
    dataset = {"mcdonald_simulated": {"analyses": {"clouds": changes}}}
    config = load_config(changes={"datasets": dataset})
    assert config.settings("mcdonald_simulated", "clouds").thresholds == expected


def test_a_few_readings_in_a_long_outage_do_not_set_the_thresholds():
    values, _ = sensor(-25, -2, (0.6, 0.2, 0.2), days=730)
    broken = values.mask((values.index >= "2021-10") & (values.index < "2022-05"))
    broken["2022-01-10 00:00":"2022-01-10 05:00"] = -21.0  # thin cloud: January's clear sky is -30
    assert set(learned(broken)[broken == -21]) == {1}

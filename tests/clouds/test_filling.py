"""The filled record, the observers' tables, and a saved model on new readings."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.clouds import predict
from fairweather.analyses.clouds.sky import PROBABILITIES
from fairweather.cli.predict import clean_reading
from fairweather.config import defaults, load_config
from fairweather.errors import UserError
from fairweather.storage.models import save_model

READING = {"air_temperature": 8.0, "relative_humidity": 60.0, "air_pressure": 1012.0}


def predict_record(folder, record):
    return predict.predict_record(folder, record, defaults("clouds", thresholds=[-30, -10]))


def predict_reading(folder, reading):
    record = clean_reading(load_config(), "new_york", reading)
    return predict.predict_reading(folder, record, defaults("clouds"))


def october(steps, first, last):
    return steps.set_index("time").loc[f"2020-10-{first}" : f"2020-10-{last}"]


def test_observed_classes_are_kept_and_missing_ones_are_not_called_observed(broken, steps):
    steps = steps.merge(broken.table)
    expected = pd.cut(steps["sky_minus_ambient"], [-99, -30, -10, 99], labels=False, right=False)
    assert list(steps["source"] == "observed") == list(expected.notna())
    assert list(steps["cloudiness"][expected.notna()]) == list(expected.dropna())


def test_each_class_is_the_likeliest_of_probabilities_that_sum_to_one(steps):
    steps = steps.dropna(subset="cloudiness")
    np.testing.assert_allclose(steps[PROBABILITIES].sum(axis="columns"), 1)
    assert list(steps["cloudiness"]) == list(steps[PROBABILITIES].to_numpy().argmax(axis=1))


def test_each_outage_gets_the_model_that_its_sensors_allow(steps, trained):
    assert set(october(steps, 10, 15)["model"]) == {"selected"}
    assert set(october(steps, 20, 22)["model"]) == {"reduced_1"}
    _, reduced = trained.fillers["reduced_1"]
    assert not any("air_pressure" in name for name in reduced.terms.features_)


def test_a_dead_logger_is_not_guessed_at(steps):
    dead = october(steps, 26, 28)
    assert set(dead["source"]) == {"no_weather"}
    assert dead[["cloudiness", *PROBABILITIES]].isna().all(axis=None)


def test_fills_beat_the_commonest_class_on_the_sky_that_was_cut(steps, readings):
    steps = steps.dropna(subset="model").merge(readings())
    truth = np.digitize(steps["sky_minus_ambient"], [-30, -10])
    assert (steps["cloudiness"] == truth).mean() > np.bincount(truth).max() / len(truth) + 0.1


def test_the_saved_model_repeats_the_pipelines_fills(folder, broken, steps):
    pd.testing.assert_frame_equal(predict_record(folder, broken), steps)


def test_a_new_record_needs_no_sky_sensor(folder, readings, station):
    new = readings(5, seed=9).drop(columns="sky_minus_ambient")
    assert set(predict_record(folder, station(new))["model"]) == {"selected"}


def test_a_few_rows_are_classed_as_single_readings(folder, readings, station):
    steps = predict_record(folder, station(readings(1)[["time"]].head(2).assign(**READING)))
    assert set(steps["source"]) == {"single_reading"}
    alone = predict_reading(folder, READING)
    assert steps[PROBABILITIES].iloc[0].equals(alone[PROBABILITIES].iloc[0])


def test_records_that_the_model_cannot_read_are_refused(folder, broken, readings, station):
    with pytest.raises(UserError, match="steps of 1h"):
        predict_record(folder, replace(broken, step=broken.step * 2))
    with pytest.raises(UserError, match="or a day or more of air_temperature"):
        predict_record(folder, station(readings(3)[["time", "air_pressure"]]))


def test_a_damp_reading_is_cloudier_than_a_dry_one(folder):
    dry, damp = (predict_reading(folder, READING | {"relative_humidity": h}) for h in (40, 95))
    assert damp["p_clear"].item() < dry["p_clear"].item() - 0.1


def test_a_dew_point_serves_for_the_humidity(folder):
    # Tables give a dew point of 0.7 degC for air at 8 degC and 60%.
    reading = {"air_temperature": 8, "dew_point": 0.7, "air_pressure": 1012}
    assert predict_reading(folder, reading).equals(predict_reading(folder, READING))


def test_strange_readings_are_marked_and_impossible_ones_refused(folder):
    assert predict_reading(folder, READING)["familiar"].item()
    assert not predict_reading(folder, READING | {"air_temperature": 45})["familiar"].item()
    with pytest.raises(UserError, match=r"air_pressure=29\.9 fails the `range` check"):
        predict_reading(folder, READING | {"air_pressure": 29.9})
    with pytest.raises(UserError, match="no number for relative_humidity, air_pressure"):
        predict_reading(folder, {"air_temperature": 8})


def test_a_model_file_with_a_foreign_type_is_not_opened(tmp_path, broken):
    save_model({"fillers": Fraction(1, 2)}, tmp_path / "model.skops")
    with pytest.raises(UserError, match="not a model that Fairweather saved"):
        predict_record(tmp_path, broken)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ({"sky_minus_ambient": -3, "air_temperature": 15}, 2),
        ({"sky_minus_ambient": -20}, 1),
        ({"sky_minus_ambient": -40} | READING | {"relative_humidity": 99}, 0),
        ({"sky_temperature": 12, "air_temperature": 15}, 2),
        ({"sky_temperature": -20, "sensor_temperature": 15}, 0),
    ],
)
def test_a_reading_of_the_sky_decides(folder, reading, expected):
    (answer,) = predict_reading(folder, reading).itertuples()
    assert (answer.cloudiness, answer.source) == (expected, "observed")
    assert getattr(answer, PROBABILITIES[expected]) == 1


@pytest.mark.parametrize(
    ("reading", "name"),
    [
        (READING | {"wind_speed": 3}, "wind_speed"),
        (READING | {"longwave_down": 380}, "longwave_down"),
        (READING | {"cloud_cover": 8}, "cloud_cover"),
        ({"sky_temperature": 10}, "sky_temperature"),
        ({"sky_minus_ambient": -40, "precipitation": 2}, "precipitation"),
        ({"air_temperature": 8, "dew_point": 1, "sea_level_pressure": 1012}, "sea_level_pressure"),
    ],
)
def test_a_variable_that_cannot_be_used_is_refused(folder, reading, name):
    with pytest.raises(UserError, match=f"cannot use {name}. Give sky_minus_ambient"):
        predict_reading(folder, reading)

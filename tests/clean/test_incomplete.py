import numpy as np
import pytest

from fairweather.clean.incomplete import partial_errors
from fairweather.record.variables import built_in
from fairweather.resample import resample
from fairweather.timeline import DAY, HOUR


def errors_of(name, values, lost, interval=HOUR, step=DAY):
    time = np.delete(np.arange(len(values)) * interval, lost)
    value, variable = np.delete(values, lost).astype(float), built_in()[name]
    edges = np.arange(len(values) * interval // step + 1) * step
    known = time, np.full(len(time), interval), value, np.zeros(len(time), np.int8)
    steps = resample(*known, edges=edges, variable=variable, completeness=0.75)
    return partial_errors(time, value, edges, steps, variable).ravel()


@pytest.mark.parametrize(
    ("name", "bias"),
    [
        ("air_temperature", -5),
        ("air_temperature_max", -10),
        ("air_temperature_min", 0),
        ("wind_direction", -5),
    ],
)
@pytest.mark.parametrize("day", [0, 20, 39])
def test_a_day_that_lacks_its_warm_half_reads_low_by_what_other_days_would(name, bias, day):
    values = np.tile(np.repeat([357, 367], 12), 40) % (360 if name == "wind_direction" else 400)
    lost = 24 * day + np.arange(12, 24)
    np.testing.assert_allclose(errors_of(name, values, lost), [bias, 0], atol=1e-6)


def test_the_error_of_half_a_days_noise_is_that_of_theory():
    noise = np.random.default_rng(0).normal(size=24 * 2000)
    lost = (np.arange(0, 2000, 40)[:, None] * 24 + np.arange(12)).ravel()
    error = errors_of("air_temperature", noise, lost).reshape(2, -1)[1]
    assert error.mean() == pytest.approx((1 / 12 - 1 / 24) ** 0.5, rel=0.12)


def test_an_hour_is_tested_at_the_same_hour_of_other_days():
    values = np.zeros((40, 24, 6))
    values[:, 7, 3:] = 8  # the sun rises at half past seven
    lost = np.ravel_multi_index(([1] * 3, [7] * 3, [3, 4, 5]), values.shape)
    assert list(errors_of("shortwave_down", values.ravel(), lost, HOUR // 6, HOUR)) == [-4, 0]


@pytest.mark.parametrize(("name", "days"), [("precipitation", 40), ("air_temperature", 5)])
def test_a_total_and_a_record_of_few_whole_steps_get_no_error(name, days):
    assert np.isnan(errors_of(name, np.ones(24 * days), np.arange(30, 44))).tolist() == [True] * 2

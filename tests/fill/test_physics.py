import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather.analyses.fill.apply import fill
from fairweather.analyses.fill.limits import put_in_order
from fairweather.analyses.fill.model.kriging import Kriging
from fairweather.config import defaults

HOURS = pd.date_range("2020-03-01", periods=720, freq="h", tz="UTC")
GAP = np.arange(300, 324)


def filled_column(make_record, blank, name, rows=GAP, **columns):
    record = make_record(pd.DataFrame({"time": HOURS, **columns}), step="1h")
    settings = defaults("fill", variables=[name], lengths=["1D", "3D"])
    table = fill(blank(record, rows, name), settings).filled.loc[rows]
    return [table[name + suffix] for suffix in ("", "_lower", "_upper", "_source")]


def test_dew_point_follows_from_temperature_and_humidity(make_record, blank):
    # From psychrometric tables.
    states = np.array([[20, 50, 9.3], [30, 80, 26.2], [10, 70, 4.8], [25, 30, 6.2], [0, 100, 0]])
    temperature, humidity, dew_point = np.random.default_rng(0).choice(states, 720).T
    columns = {"air_temperature": temperature, "relative_humidity": humidity}
    value, *_ = filled_column(make_record, blank, "dew_point", dew_point=dew_point, **columns)
    np.testing.assert_allclose(value, dew_point[GAP], atol=0.1)


def test_a_sensor_is_filled_by_its_quantity_whatever_its_name(make_record, blank):
    states = np.array([[20, 50, 9.3], [30, 80, 26.2], [10, 70, 4.8], [25, 30, 6.2]])
    table = pd.DataFrame(np.random.default_rng(0).choice(states, 720), columns=["t", "rh", "td"])
    quantities = {"t": "air_temperature", "rh": "relative_humidity", "td": "dew_point"}
    variables = {name: {"quantity": each, "height": 10} for name, each in quantities.items()}
    record = make_record(table.assign(time=HOURS), step="1h", variables=variables)
    filled = fill(blank(record, GAP, "t"), defaults("fill", variables=["t"], lengths=["1D"])).filled
    np.testing.assert_allclose(filled["t"], table["t"], atol=0.15)


def test_a_covariance_that_cannot_be_factorised_is_an_error():
    kriging = Kriging(np.r_[np.random.default_rng(0).normal(size=99), np.nan], 24)
    kriging.covariance[1] = 2 * kriging.covariance[0]
    with pytest.raises(np.linalg.LinAlgError):
        kriging.predict(np.array([[99, 100]]))


def test_humidity_in_fog_is_at_most_100(make_record, blank):
    humidity = np.random.default_rng(0).normal(101, 1, 720)
    value, _, upper, _ = filled_column(
        make_record, blank, "relative_humidity", relative_humidity=humidity
    )
    assert value.max() == upper.max() == 100


def test_a_north_wind_is_not_filled_as_a_south_wind(make_record, blank):
    direction = np.random.default_rng(0).normal(0, 10, 720) % 360
    value, lower, upper, _ = filled_column(
        make_record, blank, "wind_direction", wind_direction=direction
    )
    assert value.between(0, 360).all()
    assert np.minimum(value, 360 - value).max() < 15
    assert (upper - lower).mean() == pytest.approx(2 * 16.45, rel=0.25)


def test_nights_stay_dark(make_record, blank):
    cloud = np.repeat(np.random.default_rng(0).uniform(0.2, 1, 30), 24)
    light = 800 * cloud * np.maximum(np.sin(2 * np.pi * (HOURS.hour.to_numpy() - 6.5) / 24), 0)
    value, *_ = filled_column(make_record, blank, "shortwave_down", shortwave_down=light)
    assert (value[light[GAP] == 0] == 0).all()
    assert value.max() > 200


@pytest.mark.parametrize("down", [["t", "td", "rh"], ["t", "rh"], ["td", "rh"], ["t", "td"]])
def test_filled_temperature_dew_point_and_humidity_agree(network, make_record, blank, down):
    def vapour(celsius):  # Bolton (1980), whose constants are not the library's
        return np.exp(17.67 * celsius / (celsius + 243.5))

    t = network(sites=1, days=30).table["air_temperature"]
    td = t - np.abs(network(sites=1, days=30, seed=1).table["air_temperature"] - 10)
    table = pd.DataFrame({"time": HOURS, "t": t, "td": td, "rh": 100 * vapour(td) / vapour(t)})
    quantities = {"t": "air_temperature", "rh": "relative_humidity", "td": "dew_point"}
    variables = {name: {"quantity": each, "height": 2} for name, each in quantities.items()}
    record = blank(make_record(table, step="1h", variables=variables), np.arange(300, 340), *down)
    filled = fill(record, defaults("fill", lengths=["1D"], rounds=1)).filled
    implied = 100 * vapour(filled["td"]) / vapour(filled["t"])
    np.testing.assert_allclose(filled["rh"], implied, atol=0.2)
    assert filled["rh"].max() <= 100
    for name in quantities:
        assert filled[name].between(filled[f"{name}_lower"], filled[f"{name}_upper"]).all()
        assert filled[name][record.table[name].notna()].equals(record.table[name].dropna())


temperatures = st.floats(-40, 40)


@given(
    truth=st.lists(temperatures, min_size=4, max_size=4).map(sorted),
    estimates=st.lists(st.none() | temperatures, min_size=4, max_size=4),
)
def test_fills_are_put_in_order_and_observations_stay(make_record, truth, estimates):
    names = ["dew_point", "air_temperature_min", "air_temperature", "air_temperature_max"]
    clean, filled = pd.DataFrame(index=[0]), pd.DataFrame(index=[0])
    for name, true, estimate in zip(names, truth, estimates, strict=True):
        clean[name] = true if estimate is None else np.nan
        for suffix in ("", "_lower", "_upper"):
            filled[name + suffix] = true if estimate is None else estimate
    put_in_order(filled, make_record(clean))
    dew_point, least, mean, most = filled.loc[0, names]
    assert dew_point <= mean
    assert least <= mean <= most
    for name in names:
        assert filled[name][0] == clean[name][0] or clean[name].isna()[0]
        assert filled[f"{name}_lower"][0] <= filled[name][0] <= filled[f"{name}_upper"][0]


def test_kriging_in_batches_and_pieces_solves_the_kriging_equations(monkeypatch):
    monkeypatch.setattr("fairweather.analyses.fill.model.kriging.BATCH_CELLS", 2000)
    series, gaps = np.sin(np.arange(300) / 5), np.array([[0, 2], [9, 11], [40, 200], [298, 300]])
    steps = np.concatenate([np.arange(*gap) for gap in gaps])
    series[steps] = np.nan
    kriging = Kriging(series, 24)
    kriging.covariance = 0.9 ** np.arange(300)  # Markov, so only a gap's edges have any weight
    known = np.flatnonzero(np.isfinite(series))
    among, across = (0.9 ** np.abs(known[:, None] - each) for each in (known, steps))
    weights = np.linalg.solve(among, across)
    expected = series[known] @ weights, 1 - (weights * across).sum(axis=0)
    np.testing.assert_allclose(kriging.predict(gaps)[:2], expected, atol=1e-9)


def test_kriging_an_autoregression_gives_the_textbook_answer():
    rng, memory = np.random.default_rng(0), 0.8
    series = np.zeros(20_000)
    for step in range(1, len(series)):
        series[step] = memory * series[step - 1] + rng.normal()
    series[999:1002] = 3, np.nan, 2
    (mean,), (variance,), _ = Kriging(series, 24).predict(np.array([[1000, 1001]]))
    assert mean == pytest.approx(memory * (3 + 2) / (1 + memory**2), abs=0.2)
    assert variance == pytest.approx(1 / (1 + memory**2), rel=0.1)


@pytest.mark.parametrize("night", [0, -3])
def test_light_is_filled_below_zero_only_where_the_sensor_reads_so(make_record, night):
    time = pd.date_range("2021-10-01", periods=480, freq="h", tz="UTC")
    cloud = np.random.default_rng(0).uniform(0.05, 1, 480)
    light = np.maximum(-600 * np.cos(2 * np.pi * time.hour.to_numpy() / 24), 0) * cloud + night
    light[200:260] = np.nan
    record = make_record(pd.DataFrame({"time": time, "shortwave_down": light}), step="1h")
    filled = fill(record, defaults("fill")).filled[200:260]
    assert filled["shortwave_down"].min() == pytest.approx(night, abs=10 * abs(night))
    assert (filled["shortwave_down_lower"].min() < 0) == (night < 0)

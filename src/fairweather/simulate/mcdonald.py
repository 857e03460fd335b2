"""A simulated stand-in for the McDonald Observatory's weather archive."""

from pathlib import Path

import numpy as np
import pandas as pd

from fairweather.physics.sun import sun_elevation
from fairweather.simulate.weather import Climate, red_noise, simulate_weather

LATITUDE, LONGITUDE = 30.6717, -104.0225
MISSING = "+-.----E+--"
STEPS_A_DAY = 288


def write(folder: Path, size: int, seed: int) -> None:
    """Write `size` days of 5-minute readings as basic_weather.dat and clouds.dat."""
    rng = np.random.default_rng(seed).spawn(1)[0]  # apart from the weather's own
    times = pd.date_range("2014-08-01", periods=size * STEPS_A_DAY, freq="5min", tz="UTC")
    climate = Climate(temperature=14, pressure=800, longitude=LONGITUDE, wetness=0.5)
    weather = simulate_weather(times, climate, seed)
    dust = np.exp(8 + 0.8 * red_noise(rng, times, 12))
    basic = pd.DataFrame(
        {
            "base-TEMP_AVG": weather["air_temperature"] * 1.8 + 32,
            "base-R.H._AVG": weather["relative_humidity"],
            "base-PRESS_AVG": weather["air_pressure"] / 33.8639,
            "base-DEWPT_AVG": weather["dew_point"] * 1.8 + 32,
            "base-DUST1_CRNT": rng.poisson(dust),
            "base-DUST2_CRNT": rng.poisson(dust / 20),
        }
    )
    sun = sun_elevation(times, LATITUDE, LONGITUDE)
    clouds = pd.DataFrame(
        {
            "cloud-Sky-ambient": -72 + 8.4 * weather["cloud_cover"] + rng.normal(0, 1, len(times)),
            "cloud-Daylight": np.round(
                10 ** np.clip(7.5 + sun / 4, 2, 8) * rng.uniform(1, 1.1, len(sun))
            ),
        }
    )

    # The dew point is missing most often, the rest briefly, and the cloud sensor for days.
    basic.loc[red_noise(rng, times, 2) > 1, "base-DEWPT_AVG"] = np.nan
    basic = basic.where(pd.Series(red_noise(rng, times, 0.5) < 2.5, times), axis="index")
    for start in range(10, size - 7, 20):
        days = rng.uniform(1, 7)
        clouds.iloc[start * STEPS_A_DAY : int((start + days) * STEPS_A_DAY)] = np.nan

    stamps = {"Date": times.strftime("%Y-%m-%d"), "Time": times.strftime("%H:%M:%S")}
    for name, table in {"basic_weather": basic, "clouds": clouds}.items():
        rows = pd.DataFrame(stamps).join(table.reset_index(drop=True))
        rows.to_csv(folder / f"{name}.dat", index_label="Row", na_rep=MISSING, float_format="%.4E")

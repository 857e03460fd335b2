"""What the sky sensor says: its signal, on one scale for every kind of sensor."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.constants import Stefan_Boltzmann, zero_Celsius

Floats = NDArray[np.float64]

CLASSES = ("clear", "partly cloudy", "very cloudy")
PROBABILITIES = ["p_clear", "p_partly", "p_cloudy"]
OBSERVED = "observed"

#: Where the two thresholds lie on the scale of cloud, which runs from 0 to 2.
THRESHOLD_LEVELS = (0.5, 1.5)

#: The quantities that each kind of sensor reports. They go missing with it, so never predict it.
INSTRUMENTS = {
    "infrared": ("sky_minus_ambient", "sky_temperature", "sensor_temperature"),
    "longwave": ("longwave_down",),
    "cloud_cover": ("cloud_cover",),
}

#: What a sky is compared with. A thermopile measures against its own body, so that comes first.
AMBIENTS = ("sensor_temperature", "air_temperature")

#: What a user must give for each.
SKY = {
    "infrared": "sky_minus_ambient, or sky_temperature with sensor_temperature or air_temperature",
    "longwave": "longwave_down with air_temperature",
    "cloud_cover": "cloud_cover",
}


class Signal(NamedTuple):
    """A reading that rises with cloud: sky minus ambient in kelvin, or oktas."""

    instrument: str
    values: pd.Series


def sky_signal(readings: pd.DataFrame) -> Signal | None:
    """The most direct measure of cloud that one site's readings, named by quantity, allow."""
    absent = pd.Series(np.nan, readings.index)
    sky, longwave = (readings.get(name, absent) for name in ("sky_temperature", "longwave_down"))
    black_body = (longwave / Stefan_Boltzmann) ** 0.25 - zero_Celsius
    infrared = readings.get("sky_minus_ambient", absent)
    for other in (sky - readings.get(ambient, absent) for ambient in AMBIENTS):
        # A sensor's body is warmer than the air, so a stand-in is moved by their usual difference.
        apart = (infrared - other).dropna()
        infrared = infrared.fillna(other + (apart.median() if len(apart) else 0))
    signals = [
        Signal("infrared", infrared),
        Signal("longwave", black_body - readings.get("air_temperature", absent)),
        Signal("cloud_cover", readings.get("cloud_cover", absent)),
    ]
    return next((signal for signal in signals if signal.values.count()), None)


def cloud_class(level: ArrayLike) -> NDArray[np.intp]:
    """The class of each observed level. A threshold itself belongs to the cloudier side."""
    return np.digitize(np.asarray(level), THRESHOLD_LEVELS)


def one_hot(classes: ArrayLike) -> Floats:
    """Classes as the probabilities of one who is sure: (rows, classes)."""
    return np.eye(len(CLASSES))[np.asarray(classes)]


def answers(rows: pd.DataFrame, model: str, probabilities: ArrayLike) -> pd.DataFrame:
    """A model's probabilities for rows that have a `level`, beside the `observed` class."""
    found = pd.DataFrame(probabilities, rows.index, PROBABILITIES)
    return found.assign(model=model, observed=cloud_class(rows["level"]))

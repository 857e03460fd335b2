"""Values that the quantity cannot take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairweather.clean.checks.registry import Fault, Sensors, check
from fairweather.clean.readings import outside
from fairweather.clean.settings import Settings
from fairweather.timeline import HOUR


@check("erratic", "among a failed sensor's impossible values")
def erratic(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Values among wild ones: a failed sensor's noise lands within the limits now and then.

    Slight excesses, as of humidity in fog, and a repeated sentinel are not wild.
    """
    for readings in sensors.numeric().values():
        if limits := readings.variable.limits:
            value, margin = readings.good()[2], (limits[1] - limits[0]) / 4
            wild = outside(value, (limits[0] - margin, limits[1] + margin))
            if len(np.unique(value[wild])) >= 10:
                around = pd.Series(wild).rolling(settings.erratic_readings, 1, center=True).sum()
                among = around.to_numpy() > 0.6 * settings.erratic_readings
                yield Fault(readings, among & ~outside(value, limits))


@check("range", "physically impossible", needs_clock=False)
def out_of_range(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Values beyond the limits, and totals above the world records, which grow as duration^0.475.

    Jennings (1950), World's greatest observed point rainfalls, Monthly Weather Review 78.
    """
    for readings in sensors.numeric().values():
        _, interval, value = readings.good()
        impossible = outside(value, readings.variable.limits) | np.isinf(value)
        if sensors.timezone and (record := readings.variable.thresholds.hourly_record):
            impossible |= value > record * (interval / HOUR) ** 0.475
        if impossible.any():
            yield Fault(readings, impossible)

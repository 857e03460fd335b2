"""Telling a column in the wrong unit from a column with bad readings, which is clean's to judge."""

import numpy as np

from fairweather.ingest.units import alternatives, common_name, conversion
from fairweather.ingest.values import Values

#: Units of which a tenfold value is never a reading, so that it must be a count of tenths.
_NEVER_TENFOLD = ("degC", "hPa", "percent")
NINES = [99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 6999, 7999]


def likely_unit(read: Values) -> str | None:
    """A sentence on what is out of range and which unit would mend it, if one would."""
    variable = read.found.variable
    if read.found.field.running_total or not (variable.limits and variable.unit and read.unit):
        return None
    low, high = variable.limits
    values = read.values[np.isfinite(read.values)]
    values = values[:: len(values) // 20_000 + 1]
    factor, offset, _ = conversion(read.unit, variable)
    raw = (values - offset) / factor
    # Undeclared sentinels are out of range in any unit.
    real = ~np.isin(np.round(np.abs(raw / read.scale), 2), NINES) | _within(values, low, high)
    values, raw = values[real], raw[real]
    humidity = variable.quantity == "relative_humidity"
    if humidity and len(np.unique(values)) > 5 and 0 < values.max() <= high / 100:
        return "no value is above 1%. The unit is likely 'fraction'"
    inside = _within(values, low, high)
    if inside.all() or (len(np.unique(values[~inside])) < 3 and inside.any()):
        return None
    share = 1 - inside.mean()
    # A year in Fahrenheit is in range all winter, but runs up to the limit and over it.
    hot = min((values > high).mean(), _within(values, high - 5, high).mean()) > 0.03
    hot &= variable.unit == "degC"
    if share <= 0.5 and not (hot and np.median(values[inside]) > high - (high - low) / 5):
        return None
    stuck = len(np.unique(values)) == 1 and variable.unit != "hPa"
    choices = {unit: conversion(unit, variable)[:2] for unit in alternatives(variable.unit)}
    if variable.unit in _NEVER_TENFOLD and np.median(np.abs(values)) > 1.5 * high:
        name = common_name(read.unit) or read.unit
        choices |= {f"{s} {name}": (factor * s, offset) for s in (0.1, 0.01)}
    elif variable.unit in ("percent", "degree", "ug/m^3", "W/m^2", "ppb"):
        return None
    fitting = [u for u, (a, b) in choices.items() if _within(raw * a + b, low, high).mean() > 0.95]
    if stuck or not fitting:
        return None
    return (
        f"{share:.0%} of the values are outside {low:g} to {high:g} {variable.unit} when read as "
        f"{read.unit}. The unit is likely {' or '.join(repr(unit) for unit in fitting[:2])}"
    )


def _within(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return (values >= low) & (values <= high)

"""What a column's values say that its name does not: its unit, its sentinels, that it counts up."""

from itertools import product

import pandas as pd

from fairweather.config.text import UNKNOWN
from fairweather.ingest.units import conversion
from fairweather.ingest.wrong_units import NINES
from fairweather.physics.humidity import dew_point
from fairweather.record.variables import Variable

#: By standard unit, the medians that are possible in one unit only.
_MEDIANS = {
    "hPa": {"hPa": (820, 1090), "Pa": (50_000, 109_000), "kPa": (60, 109), "inHg": (20, 32)},
    "degC": {"degF": (60, 130), "K": (200, 330)},
}


def evident_unit(values: pd.Series, variable: Variable) -> str | None:
    """The unit of a quantity that stations write in one only, or whose values leave no doubt."""
    values = values[(values > 0) & ~values.isin(NINES[3:])].drop_duplicates()
    if variable.unit == "degC" and (values % 1 == 0).all():  # which may be tenths
        return None
    if medians := _MEDIANS.get(variable.unit or ""):
        return next((u for u, (low, high) in medians.items() if low < values.median() < high), None)
    if variable.quantity == "relative_humidity":
        return None if values.max() <= 1.1 or values.median() > 105 else "percent"
    if variable.circular:  # tens of degrees, radians and numbered points all stay low
        return None if values.max() <= 36 else "degree"
    return variable.unit if variable.unit == "ug/m^3" else None


def psychrometric_units(
    air: pd.Series, dew: pd.Series, humidity: pd.Series, variable: Variable
) -> tuple[str, ...] | None:
    """The only units of temperature and dew point in which they agree with the humidity (%)."""
    misfits = {}
    for units in product(("degC", "degF"), repeat=2):
        (a, b, _), (c, d, _) = (conversion(unit, variable) for unit in units)
        expected = dew_point((air * a + b).clip(-90, 90), humidity.where(humidity > 0))
        misfits[units] = (expected - (dew * c + d)).abs().median()
    best, second = sorted(misfits, key=misfits.__getitem__)[:2]
    return best if misfits[best] < 0.3 and misfits[second] > 0.8 else None  # K


def sentinels(values: pd.Series, variable: Variable) -> pd.Series:
    """The values that are a row of nines, and far from all readings."""
    nines = values.abs().isin(NINES)
    odd = (values.abs() > 3 * values[~nines].abs().max()) | (values < -90)
    return values[nines & odd & ((values.abs() > 360) | (not variable.circular))]


def counts_up(values: pd.Series, rows: pd.DataFrame, named: bool, gap: float) -> bool | str:
    """Whether rain is a running total. Once above 0, such a column falls only at its resets."""
    rows = rows.assign(rain=values, day=(rows["wall"] - pd.Timedelta("1s")).dt.floor("D")).dropna()
    before = rows.groupby("site").shift()
    midnight = (rows["day"] != before["day"]) | (rows["wall"] == rows["wall"].dt.floor("D"))
    wet = (before["rain"] > 0) & ~(midnight & (gap < 23))
    falls = (rows["rain"] < 0.95 * before["rain"])[wet]
    if len(falls) < 6:
        return named and gap < 23
    if falls.mean() > (0.4 if named else 0.15):
        return named and falls.mean() < 0.7 and UNKNOWN
    return True if gap < 23 and (named or falls.mean() < 0.02) else UNKNOWN

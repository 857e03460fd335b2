"""Climate indices, as each day's part in them. Names and definitions are ETCCDI's and xclim's."""

import numpy as np
import pandas as pd

from fairweather.publish.settings import Settings
from fairweather.record.variables import Variables, find

DEGREE_DAYS = ("heating_degree_days", "cooling_degree_days", "growing_degree_days")
DAY_COUNTS = ("frost_days", "summer_days", "wet_days")


def daily_indices(days: pd.DataFrame, variables: Variables, settings: Settings) -> pd.DataFrame:
    """The columns of `DEGREE_DAYS` (K days) and `DAY_COUNTS` (1 or 0) that the variables allow.

    Degree days use the day's mean, or else the mean of its extremes. Counts use measurements:
    a day that passes its threshold counts however much of it is missing, and one that does not
    is unknown unless enough of it was measured.
    """

    def column(quantity: str, suffix: str = "") -> pd.Series | None:
        name = find(variables, quantity)
        # 77 °F is 25 °C, whatever its conversion left in the last digit.
        return None if name is None else days[name + suffix].round(9)

    found: dict[str, pd.Series] = {}
    mean, high, low = (column(f"air_temperature{end}") for end in ("", "_max", "_min"))
    if high is not None and low is not None:
        mean = (high + low) / 2 if mean is None else mean.fillna((high + low) / 2)
    if mean is not None:
        excess = [
            settings.heating_base - mean,
            mean - settings.cooling_base,
            mean - settings.growing_base,
        ]
        found |= {name: each.clip(lower=0) for name, each in zip(DEGREE_DAYS, excess, strict=True)}
    tests = [
        ("air_temperature_min", "_lowest", np.less, settings.frost_day),
        ("air_temperature_max", "_highest", np.greater, settings.summer_day),
        ("precipitation", "_highest", np.greater_equal, settings.wet_day),
    ]
    for name, (quantity, end, passes, threshold) in zip(DAY_COUNTS, tests, strict=True):
        if (furthest := column(quantity, end)) is None:
            continue
        known = pd.notna(column(quantity, "_measured"))
        if name == "wet_days":  # a total needs every step, and a dry day can do with fewer
            rain = str(find(variables, quantity))
            nearly = days[f"{rain}_observed"] >= settings.dry_day_completeness
            known |= nearly & ~passes(days[rain], threshold)
        passed = passes(furthest, threshold)
        found[name] = passed.astype(float).where(passed | known)
    return pd.DataFrame(found, days.index)


def spell_so_far(condition: pd.Series, period: pd.Series) -> pd.Series:
    """For each day, how many in a row up to it have met the condition, within its period."""
    return condition.groupby((~condition | period.ne(period.shift())).cumsum()).cumsum()

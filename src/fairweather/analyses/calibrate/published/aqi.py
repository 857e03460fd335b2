"""The US Air Quality Index, by the breakpoints of May 2024 (40 CFR 58, appendix G)."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fairweather.analyses.calibrate.means import means
from fairweather.record import Record
from fairweather.settings import DAY, HOUR

CATEGORIES = (
    "Good",
    "Moderate",
    "Unhealthy for sensitive groups",
    "Unhealthy",
    "Very unhealthy",
    "Hazardous",
)
_INDICES = np.array([-1, 50, 100, 150, 200, 300, 500])  # where each category ends
_OZONE_FIRST_HOUR = 7  # earlier 8-hour means would count the last evening's ozone again


class Scale(NamedTuple):
    """The index of a day's highest mean over `hours`, in ug/m^3 or ppb."""

    hours: int
    resolution: float  #: to which concentrations are truncated
    limits: tuple[float, ...]  #: the highest concentration of each category
    first: int = 0  #: the category that follows `limits[0]`, below which the scale is not used

    def aqi(self, concentration: ArrayLike) -> NDArray[np.float64]:
        """The index. A scale that ends before 500 stops there, and the others go on straight."""
        counts = np.floor(np.round(np.maximum(concentration, 0) / self.resolution, 6))
        limits, ends = np.round(np.divide(self.limits, self.resolution)), _INDICES[self.first :]
        if ends[len(limits) - 1] < _INDICES[-1]:
            counts = np.minimum(counts, limits[-1])
        band = np.searchsorted(limits, counts).clip(1, len(limits) - 1)
        share = (counts - limits[band - 1] - 1) / (limits[band] - limits[band - 1] - 1)
        index = ends[band - 1] + 1 + share * (ends[band] - ends[band - 1] - 1)
        return np.where(counts > limits[0], np.floor(index + 0.5), np.nan)


#: Each pollutant's main scale, then any that takes over in very bad air.
SCALES = {
    "pm25": [Scale(24, 0.1, (-0.1, 9.0, 35.4, 55.4, 125.4, 225.4, 325.4))],
    "pm10": [Scale(24, 1, (-1, 54, 154, 254, 354, 424, 604))],
    "o3": [Scale(8, 1, (-1, 54, 70, 85, 105, 200)), Scale(1, 1, (124, 164, 204, 404, 604), 2)],
    "no2": [Scale(1, 1, (-1, 53, 100, 360, 649, 1249, 2049))],
    "so2": [Scale(1, 1, (-1, 35, 75, 185, 304)), Scale(24, 1, (304, 604, 1004), 4)],
    "co": [Scale(8, 100, (-100, 4400, 9400, 12400, 15400, 30400, 50400))],
}


def category(index: ArrayLike) -> pd.Categorical:
    """The category of each index."""
    codes = np.searchsorted(_INDICES[1:-1], index)
    return pd.Categorical.from_codes(np.where(np.isnan(index), -1, codes), CATEGORIES, True)


def aqi_category(concentration: ArrayLike, pollutant: str = "pm25") -> pd.Categorical:
    """The category that each concentration has on its pollutant's main scale."""
    return category(SCALES[pollutant][0].aqi(concentration))


def daily_index(
    rows: pd.DataFrame,
    column: str,
    pollutant: str,
    record: Record,
    step: timedelta,
    completeness: float,
) -> pd.DataFrame:
    """The `mean`, the `statistic` that sets the index, and the `aqi`, by `site` and local `date`.

    `rows` has `site`, `time` and `column` on steps of at most a day. Each hour, 8-hour mean and
    day needs the share `completeness` of its parts. Gases have no index without hourly values.
    """

    def mean_over(length: timedelta) -> pd.Series:
        table = means(rows[["site", "time", column]], record.timezone, step, length, completeness)
        return table[column].groupby([table["site"], record.local(table["time"])]).mean()

    by_hours = {24: mean_over(DAY).rename_axis(["site", "date"])}
    found = by_hours[24].to_frame("mean")
    for hours in {scale.hours for scale in SCALES[pollutant]} - {24}:
        by_hours[hours] = found["mean"] * np.nan
        if step <= HOUR and len(found):
            hourly = mean_over(HOUR).unstack("site").resample("h").mean()
            least = int(np.ceil(completeness * hours))
            running = hourly[::-1].rolling(hours, least).mean()[::-1]
            if pollutant == "o3" and hours > 1:
                running = running[running.index.hour >= _OZONE_FIRST_HOUR]
            by_hours[hours] = running.resample("D").max().unstack().reindex(found.index)
    indices = [scale.aqi(by_hours[scale.hours].to_numpy()) for scale in SCALES[pollutant]]
    return found.assign(statistic=by_hours[SCALES[pollutant][0].hours], aqi=np.fmax.reduce(indices))

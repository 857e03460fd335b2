"""Where clear ends and very cloudy begins: as given, or learned from the sensor's own record.

Under low cloud the sky is about as warm as the air, in any season. A clear sky is colder by an
amount that depends on the sensor's make and on the water vapour overhead. So the two levels are
estimated first, and the thresholds are put at fixed shares of the way from one to the other.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import Signal
from fairweather.settings import DAY, HOUR, YEAR

BOUNDS = ["clear_below", "cloudy_from"]
_LIMITS = [*BOUNDS, "too_cold"]

#: Kelvin. What a reading must be under to be clear, where a sensor's own level is in doubt: the
#: published threshold at McDonald Observatory, and the one for Lyngby's pyrgeometer.
SURELY_CLEAR = {"infrared": -30.0, "longwave": -15.0}


class Evidence(NamedTuple):
    """Why the clear level is a clear sky's, and not just the coldest cloud's."""

    steady: bool  #: the signal has held it steadily, as a clear sky does and cloud seldom
    confirmed: bool  #: it has done so on several nights
    floor: bool  #: readings pile up at it, which shows even in a noisy sensor or at long steps


@dataclass(frozen=True)
class SkyLevels:
    """A sensor's clear and overcast levels through time. Temperatures are in kelvin.

    The defaults were chosen on Lyngby and `tucson_sky`.
    """

    window: timedelta
    least_contrast: float
    season: timedelta = timedelta(days=120)
    tail: float = 0.01
    """The share of readings beyond the coldest and the warmest level."""
    nearly_clear: float = 0.35
    """Readings within this share of the contrast from the coldest level give the clear level."""
    least_share: float = 0.7
    """A window with less than this share of its season's contrast never saw a clear sky."""
    least_coverage: float = 0.15
    """Nor is one trusted that has less than this share of the usual number of readings."""
    week: timedelta = timedelta(days=7)
    warm_weeks: float = 0.1
    """The share of weeks that get warmer than the overcast level, as a wet or covered lens does."""
    steady: float = 0.05
    """For 3 hours a clear sky moves less than this share of the contrast, near its level."""
    fewest_nights: int = 3
    least_steady: float = 0.15
    """Such spells confirm the level if they come on so many nights, in this share of its hours."""
    floor_nights: int = 20
    floor_ratio: float = 1.5
    floor_contrast: float = 15
    """The level is a floor if, over so many nights, it has this many times the readings of thin
    cloud, and lies this far below the overcast level."""
    spell: timedelta = timedelta(days=4)
    """The usual extreme is the coldest that half of the spells of this length reach."""
    unusual: float = 1.15
    too_cold: float = 1.6
    """Beyond these multiples of the usual extreme's contrast, a reading sets no level, and is no
    sky's. The coldest real readings are at 1.4."""

    def learn(self, signal: pd.Series) -> tuple[pd.DataFrame, Evidence]:
        """`clear`, `overcast` and `too_cold`, a row a day, from sky minus ambient indexed by time.

        Readings far colder than the usual extreme are a fault's if the others show a clear sky by
        themselves. If not, they may be the only clear sky, and `too_cold` is missing.
        """
        spaced = signal[~signal.index.floor("30min").duplicated()]
        extremes = _running(spaced, self.spell, self.tail)
        usual = np.minimum(_running(extremes, self.season, 0.5), _running(extremes, YEAR, 0.5))
        overcast = self._overcast(spaced, usual)
        unusual, too_cold = (
            overcast - times * (overcast - usual) for times in (self.unusual, self.too_cold)
        )
        sound = spaced[(spaced >= unusual) & ~reads_too_cold(spaced, too_cold)]
        if len(sound):
            limit = too_cold.resample(DAY).min().interpolate()
            levels = self._levels(sound).reindex(limit.index).ffill().bfill()
            halves = signal.index.floor("30min")
            evidence = self._evidence(signal[halves.isin(sound.index.floor("30min"))], levels)
            if evidence.confirmed or evidence.floor:
                return levels.assign(too_cold=limit), evidence
        levels = self._levels(spaced)
        return levels.assign(too_cold=np.nan), self._evidence(signal, levels)

    def _overcast(self, signal: pd.Series, coldest: pd.Series) -> pd.Series:
        warmest = _running(_running(signal, self.week, 1 - self.tail), YEAR, 1 - self.warm_weeks)
        # A desert record may hold no low cloud, which is never nearly as cold as a clear sky.
        return np.maximum(warmest, coldest / 4)

    def _levels(self, signal: pd.Series) -> pd.DataFrame:
        coldest, in_season = (
            _running(signal, each, self.tail) for each in (self.window, self.season)
        )
        overcast = self._overcast(signal, in_season)
        saw_clear = overcast - coldest >= self.least_share * (overcast - in_season)
        counts = signal.rolling(self.window, center=True).count()
        saw_clear &= counts >= self.least_coverage * counts.median()
        nearly = signal < coldest + self.nearly_clear * (overcast - coldest)
        clear = _running(signal.where(nearly & saw_clear), self.window, 0.5).where(saw_clear)
        days = pd.DataFrame({"clear": clear, "overcast": overcast}).resample(DAY).mean()
        days["overcast"] = days["overcast"].interpolate()
        other_years = days.groupby(days.index.day_of_year).transform("mean")
        days = days.fillna(other_years).interpolate(limit_direction="both")
        # Nights that were all overcast must not make the thinnest of their cloud the clear level.
        return days.assign(clear=np.fmin(days["clear"], days["overcast"] - self.least_contrast))

    def _evidence(self, signal: pd.Series, levels: pd.DataFrame) -> Evidence:
        hourly = signal.resample(HOUR).mean().dropna()
        clear, overcast = levels.reindex(hourly.index.normalize()).to_numpy().T
        shares = (hourly - clear) / (overcast - clear)
        spells, near = shares.rolling(3), shares < 2 * self.steady
        steady = (spells.max() < 2 * self.steady) & (spells.max() - spells.min() < self.steady)
        nights = pd.Series((hourly.index - steady.idxmax() + DAY / 2) // DAY, hourly.index)
        holds = bool(steady.sum() >= max(self.least_steady * near.sum(), 1))
        # Two bands of equal width: about the clear level, and just past the end of clear.
        piled = (shares < 0.15).sum() > self.floor_ratio * shares.between(0.3, 0.6).sum()
        piled &= np.median(overcast - clear) >= self.floor_contrast
        return Evidence(
            steady=holds,
            confirmed=holds and nights[steady].nunique() >= self.fewest_nights,
            floor=bool(piled and nights.nunique() >= self.floor_nights),
        )


def _running(values: pd.Series, window: timedelta, share: float) -> pd.Series:
    return values.rolling(window, center=True).quantile(share)


def reads_too_cold(signal: pd.Series, limit: ArrayLike) -> pd.Series:
    """Readings under the limit, and all that lie within half a day of a spell of those.

    A sensor that reads too cold under a clear sky makes cloud look clear too.
    """
    cold = (signal < limit).where(signal.notna()).astype(float)
    return (cold == 1) | (cold.rolling(DAY, center=True).mean() > 0.1)


def find_thresholds(
    signal: Signal, settings: Settings, saved: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row a `date`: `BOUNDS`, `too_cold`, and the `instrument`, `learned` and `confirmed`.

    Thresholds in the config are kept. New readings take those `saved` from the dataset's record,
    unless they span `clear_sky_window` and confirm their own. Only what is `SURELY_CLEAR` is clear
    in a record with no `Evidence`, and in new readings if the saved level is not confirmed.
    """
    values = signal.values.dropna()
    dates = utc_dates(values.index)
    days = pd.date_range(dates[0], dates[-1], name="date")
    given = getattr(settings.usual_thresholds, signal.instrument)
    if signal.instrument != "cloud_cover":
        given = settings.thresholds or given
    table = pd.DataFrame(np.nan, days, _LIMITS)
    if given:
        table[BOUNDS], confirmed = given, True
    else:
        levels, evidence = SkyLevels(settings.clear_sky_window, settings.least_contrast).learn(
            values
        )
        clear, overcast, too_cold = levels.to_numpy().T[..., None]
        table[:] = np.c_[clear + (overcast - clear) * settings.threshold_shares, too_cold].round(2)
        confirmed, trusted, instrument = evidence.confirmed, any(evidence), signal.instrument
        enough = confirmed and dates.nunique() * DAY >= settings.clear_sky_window
        if saved is not None and not enough:
            table[:] = for_season(saved, days, settings.clear_sky_window / 2)
            confirmed = trusted = saved["confirmed"].all()
            instrument = saved["instrument"].iloc[0]
        if not trusted:
            table["clear_below"] = table["clear_below"].clip(upper=SURELY_CLEAR[instrument])
    about = {"instrument": signal.instrument, "learned": not given, "confirmed": confirmed}
    return table.reset_index().assign(**about)


def for_season(table: pd.DataFrame, dates: pd.DatetimeIndex, reach: timedelta) -> np.ndarray:
    """Saved limits, (dates, 3): of the nearest day within `reach`, or else of the season.

    Where the table has several sites, each threshold is the lowest, which is the safest.
    """
    days = table.groupby(pd.to_datetime(table["date"]))[_LIMITS].min().astype(float)
    nearest = days.index.get_indexer(dates, method="nearest", tolerance=reach)
    apart = np.subtract.outer(dates.day_of_year.to_numpy(), days.index.day_of_year.to_numpy())
    latest_alike = len(days) - 1 - np.abs((apart + 182) % 365 - 182)[:, ::-1].argmin(axis=1)
    return days.to_numpy()[np.where(nearest < 0, latest_alike, nearest)]


def cloud_level(values: pd.Series, thresholds: pd.DataFrame) -> pd.Series:
    """A signal from 0 (well clear) to 2 (well overcast), with its thresholds at 0.5 and 1.5.

    It is missing while the sensor reads too cold for a sky.
    """
    days = thresholds.set_index("date")[_LIMITS]
    low, high, too_cold = days.reindex(utc_dates(values.index)).to_numpy().T
    # Rounding keeps a reading that was converted from Fahrenheit on its side of a threshold.
    level = (0.5 + (values - low) / (high - low)).round(9).clip(0, 2)
    return level.mask(reads_too_cold(values, too_cold))


def utc_dates(times: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The day whose thresholds hold at each of a record's times."""
    return times.tz_localize(None).normalize()

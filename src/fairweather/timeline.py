"""Long series of instants, their stretches, and the regular grid on which they fall.

Times and durations are int64 microseconds here, counted from 1970 in UTC.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np
import pandas as pd

from fairweather.record.record import day_starts

MICROSECOND = timedelta(microseconds=1)
HOUR = 3_600_000_000
DAY = 24 * HOUR


def microseconds(times: pd.Series | pd.DatetimeIndex) -> np.ndarray:
    """Count microseconds from 1970: in UTC, or on the wall clock for times with no zone."""
    return pd.DatetimeIndex(times).as_unit("us").asi8


def instants(time: np.ndarray) -> pd.DatetimeIndex:
    """Turn microseconds back into UTC times."""
    return pd.DatetimeIndex(time.view("datetime64[us]"), tz="UTC")


def wall_clock(time: np.ndarray, timezone: str) -> np.ndarray:
    """What a clock in the zone shows at each instant."""
    return microseconds(instants(time).tz_convert(timezone).tz_localize(None))


def stretches(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first position and the length of each stretch of equal labels."""
    starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]][: len(labels)])
    return starts, np.diff(starts, append=len(labels))


def preceding(own: np.ndarray, time: np.ndarray) -> np.ndarray:
    """For each instant, the position of the last of the rising `own` that is not later, or 0."""
    if len(time) < 10_000:
        return (np.searchsorted(own, time, side="right") - 1).clip(min=0)
    # A merge of two long series is several times as quick as a search for each instant.
    return pd.Index(own, copy=False).get_indexer(time, method="pad").clip(min=0)


def spanned(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Every position in the stretches that have these first positions and lengths."""
    return np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)


@dataclass(frozen=True)
class Grid:
    """Steps numbered from an origin. Steps of a day or more follow the local calendar."""

    step: int
    timezone: str
    origin: int

    @classmethod
    def fitting(cls, step: timedelta, timezone: str, time: np.ndarray) -> Self:
        """Start weeks on Monday, and short steps at midnight of local standard time.

        Readings that keep to UTC instead, as synoptic reports do, get steps that do too.
        """
        length = step // MICROSECOND
        if length >= DAY or not len(time):
            return cls(length, timezone, origin=4 * DAY)
        middle = instants(np.quantile(time, [0.5], method="lower")).tz_convert(timezone)[0]
        standard = middle.utcoffset() - (middle.dst() or timedelta())
        local = -(standard // MICROSECOND) % length
        on_utc = local and np.mean(time % length == 0) > 0.5
        return cls(length, timezone, origin=0 if on_utc else local)

    @property
    def daily(self) -> bool:
        return self.step >= DAY

    def number(self, time: np.ndarray) -> np.ndarray:
        """The number of the step in which each instant lies."""
        clock = wall_clock(time, self.timezone) if self.daily else time
        return (clock - self.origin) // self.step

    def labels(self, numbers: np.ndarray) -> pd.DatetimeIndex:
        """The steps' starts as results give them: UTC times, or local dates with no zone."""
        starts = instants(numbers * self.step + self.origin)
        return starts.tz_localize(None) if self.daily else starts

    def edges(self, first: int, last: int) -> np.ndarray:
        """The instants at which steps `first` to `last` begin, and at which the last one ends."""
        starts = self.labels(np.arange(first, last + 2))
        if self.daily:
            starts = day_starts(starts, self.timezone)
        return microseconds(starts)

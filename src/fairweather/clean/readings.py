"""One site's readings, as the checks and the resampling see them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from fairweather.clean.settings import CHECK_NAMES
from fairweather.record.variables import Variable
from fairweather.resample import JITTER, OK, STEP_FLAGS
from fairweather.timeline import HOUR, preceding, stretches


class Reason(IntEnum):
    """Why a reading that no check faults was not used. Every code after `merged` rejects."""

    merged, conflict, excluded = range(len(STEP_FLAGS), len(STEP_FLAGS) + 3)


#: The name of each flag code. A dataset adds the flags that came with its files.
FLAGS = (*STEP_FLAGS, *(reason.name for reason in Reason), *CHECK_NAMES)


@dataclass(frozen=True)
class Readings:
    """One variable at one site, in order of time."""

    variable: Variable
    time: np.ndarray
    """Microseconds in UTC, each stamp once; the row's position in a table with no clock."""
    interval: np.ndarray
    """The microseconds for which each reading stands."""
    value: np.ndarray
    flag: np.ndarray
    row: np.ndarray | None
    """Positions in the ingested table; none for a derived variable."""
    _good: list = field(default_factory=list, init=False, repr=False)

    @cached_property
    def suspect(self) -> np.ndarray:
        """A mask of the readings that a check doubts."""
        return np.zeros(len(self.time), dtype=bool)

    @cached_property
    def kept(self) -> np.ndarray:
        """A mask of the readings that the keeper vouches for."""
        return np.zeros(len(self.time), dtype=bool)

    @cached_property
    def adjusted(self) -> np.ndarray:
        """A mask of the readings that the keeper changed."""
        return np.zeros(len(self.time), dtype=bool)

    def good(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The time, interval and value of the readings that have not been rejected."""
        if not self._good:
            keep = self.flag == OK
            whole = self.time, self.interval, self.value
            self._good.append(whole if keep.all() else tuple(each[keep] for each in whole))
        return self._good[0]

    def doubted(self) -> np.ndarray:
        """A mask of the good readings that are suspect."""
        return self.suspect[self.flag == OK]

    def reject(self, positions: np.ndarray, code: int) -> None:
        """Give some readings a flag."""
        if len(positions):
            self.flag[positions] = code
            self._good.clear()

    def adjust(self, positions: np.ndarray, values: np.ndarray) -> None:
        """Give some readings other values."""
        self.value[positions], self.adjusted[positions] = values, True
        self._good.clear()

    def at(self, time: np.ndarray) -> np.ndarray:
        """The good value at each stamp, or NaN."""
        own, _, value = self.good()
        if not len(own):
            return np.full(len(time), np.nan)
        if np.array_equal(own, time):
            return value
        nearest = preceding(own, time)
        return np.where(own[nearest] == time, value[nearest], np.nan)

    def between(self, time: np.ndarray) -> np.ndarray:
        """Good values interpolated to any instants, and NaN in an outage."""
        own, interval, value = self.good()
        if not len(own) or np.array_equal(own, time):
            return self.at(time)
        before = preceding(own, time)
        found, off = value[before], np.flatnonzero(own[before] != time)
        before = before[off]
        after = np.minimum(before + 1, len(own) - 1)
        since, gap = time[off] - own[before], own[after] - own[before]
        joined = (since < gap) & (gap <= np.minimum(JITTER * interval[before], 3 * HOUR))
        line = value[before] + (value[after] - value[before]) * (since / np.maximum(gap, 1))
        found[off] = np.where((since > 0) & joined, line, np.nan)
        return found


@dataclass(frozen=True)
class Station:
    """A site's readings."""

    site: str
    first: int
    last: int
    """The earliest and the latest stamp."""
    layers: list[dict[str, Readings]] = field(default_factory=list)
    """Readings by variable. Where files of different intervals give one variable for the same
    period, as a logger's hourly and ten-minute tables do, each further interval is a layer."""


def groups(labels: np.ndarray) -> Iterator[np.ndarray]:
    """The positions that hold each label, in the order of the labels."""
    order = np.argsort(labels, kind="stable")
    starts, counts = stretches(labels[order])
    return (order[start : start + count] for start, count in zip(starts, counts, strict=True))


def outside(value: np.ndarray, limits: tuple[float, float] | None) -> np.ndarray:
    """A mask of the values beyond the limits, if there are any."""
    low, high = limits or (-np.inf, np.inf)
    return (value < low) | (value > high)


def sample(values: np.ndarray) -> np.ndarray:
    """Enough of a long series for its percentiles, at a prime stride that no daily cycle has."""
    return values[:: 1 if len(values) < 50_000 else 7 if len(values) < 500_000 else 71]

"""A series as daily means, and what other sensors cannot explain of them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d

from fairweather.clean.readings import Readings
from fairweather.modelling.cycles import fit_with_gaps, harmonics
from fairweather.settings import YEAR
from fairweather.timeline import DAY, HOUR, instants

#: The regression is fitted to departures from a running mean of so many days, which a lasting
#: fault in any of the series hardly touches.
HIGH_PASS = 121
#: Ridge penalties on standardised inputs, in days: for the witnesses' means, and for the rest.
PENALTIES = (1e-3, 30)
#: The regression is fitted to fewer than this many days, evenly spread.
FITTED_DAYS = 2000
#: The quarters of a day are compared, and each needs this many hours.
PARTS, LEAST_HOURS = 4, 4


@dataclass(frozen=True)
class Daily:
    """Consecutive days from the day number `first`, with NaN where readings are too few."""

    first: int
    mean: np.ndarray
    cycle: np.ndarray
    """(days, parts): each part of the day less the mean. An offset leaves these as they are."""

    @classmethod
    def of(cls, readings: Readings, origin: int, value: np.ndarray | None = None) -> Self:
        """Days count from the instant `origin`. `value` replaces the good values."""
        time, interval, own = readings.good()
        value = own if value is None else value
        slow = np.median(interval[:: len(interval) // 1000 + 1]) > DAY / PARTS
        parts = 1 if slow else PARTS
        part = (time - origin + (interval // 2 if slow else 0)) // (DAY // parts)
        first = part.min() // parts
        part = part - first * parts
        size = (part.max() // parts + 1) * parts
        weight = np.where(np.isnan(value), 0, interval)
        seen = np.bincount(part, weight, size)
        means = np.bincount(part, weight * np.nan_to_num(value), size) / np.maximum(seen, 1)
        means = np.where(seen >= LEAST_HOURS * HOUR, means, np.nan).reshape(-1, parts)
        mean = means.mean(axis=1)
        return cls(int(first), mean, (means - mean[:, None])[:, 1:])

    def logarithm(self) -> tuple[Self, float]:
        """The series on a scale where a gain is an offset, and what was added before the log."""
        added = 0.05 * float(np.nanmean(np.abs(self.mean))) + 1e-9
        level = self.mean.clip(min=0) + added
        return replace(self, mean=np.log(level), cycle=self.cycle / level[:, None]), added

    def less(self, offsets: np.ndarray | float) -> Self:
        """The series with an offset taken from each day."""
        return replace(self, mean=self.mean - offsets)

    def cut(self, first: int, days: int) -> Self:
        """The same series over other days."""
        day = np.arange(days) + first - self.first
        blank = np.where((day >= 0) & (day < len(self.mean)), 0, np.nan)
        mean, cycle = (each.take(day, axis=0, mode="clip") for each in (self.mean, self.cycle))
        return replace(self, first=first, mean=mean + blank, cycle=cycle + blank[:, None])


def running_mean(values: np.ndarray, days: int) -> np.ndarray:
    """The centred mean along the first axis of what is not NaN."""
    known = ~np.isnan(values)
    total, count = (
        uniform_filter1d(each, days, axis=0, mode="constant")
        for each in (np.where(known, values, 0), known.astype(float))
    )
    return total / np.maximum(count, 0.5 / days)


@lru_cache(8)
def _waves(first: int, days: int) -> np.ndarray:
    return harmonics(instants((first + np.arange(days)) * DAY), YEAR, 2)


def yearly_cycle(values: np.ndarray, first: int) -> np.ndarray:
    """The yearly cycle of each column of days; its mean if they are too few for one."""
    days = len(values)
    design = np.column_stack([np.ones(days), _waves(first, days)[:, : 4 * (days > 300)]])
    return design @ fit_with_gaps(design, values, np.r_[1e-9, 1, 1, 1, 1][: design.shape[1]])


def unexplained(own: Daily, witnesses: list[Daily], weather: list[np.ndarray]) -> np.ndarray:
    """The daily means less a ridge regression on the witnesses', with any yearly cycle left in.

    How far two sites differ depends on the day's weather: a sea breeze, a clear night. So the
    regression also has the shape of each one's daily cycle, and `weather`, such as the wind. A day
    on which some witnesses are missing has a regression of its own on the rest.
    """
    days, count = len(own.mean), len(witnesses)
    means = np.column_stack([each.mean for each in (own, *witnesses)])
    waves, seasons = _waves(own.first, days), yearly_cycle(means, own.first)
    means = means - seasons
    extras = [each.cycle for each in (own, *witnesses[:3])] + weather
    known = ~np.isnan(means[:, 1:])
    common = np.where(known, means[:, 1:], 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    if days > 300:  # a coast follows the land more closely in some seasons
        extras += [common[:, None] * waves[:, :2], np.diff(common, prepend=common[0])]
        change = np.diff(means[:, 1:4], axis=0, prepend=np.nan, append=np.nan)
        extras += [change[:-1], change[1:]]  # a front reaches a far site on another day
    others = np.column_stack(extras)
    others = np.nan_to_num(others - np.nansum(others, 0) / (~np.isnan(others)).sum(0).clip(1))
    inputs = np.column_stack([means, others[:, : (days - 20) // 4]])
    fast = inputs - running_mean(inputs, min(HIGH_PASS, days // 3 | 1))
    scale = np.sqrt(np.nanmean(fast**2, axis=0)) + 1e-9
    penalty = np.where(np.arange(len(scale)) <= count, *PENALTIES) * scale**2

    residual = np.full(days, np.nan)
    patterns = np.where(np.isnan(own.mean), 0, known @ (1 << np.arange(count)))
    found, uses = np.unique(patterns[patterns > 0], return_counts=True)
    for rank, pattern in enumerate(found[np.argsort(-uses)]):
        present = np.flatnonzero(pattern >> np.arange(count) & 1) + 1
        columns = np.r_[present, count + 1 : len(scale)]
        rows = np.flatnonzero(patterns & pattern == pattern)
        rows = rows[:: len(rows) // FITTED_DAYS + 1]
        slopes = _robust_ridge(fast[rows][:, columns], fast[rows, 0], penalty[columns])
        if rank == 0:
            cycle = seasons[:, 0] - seasons[:, present] @ slopes[: len(present)]
        at = (patterns == pattern) & (len(rows) >= 10)
        residual[at] = inputs[at, 0] - inputs[at][:, columns] @ slopes + cycle[at]
    return residual


def _robust_ridge(inputs: np.ndarray, target: np.ndarray, penalty: np.ndarray) -> np.ndarray:
    """Huber's regression, by one round of reweighting."""
    weight = np.ones(len(target))
    for _ in range(2):
        weighted = inputs.T * weight
        slopes = np.linalg.solve(weighted @ inputs + np.diag(penalty), weighted @ target)
        error = np.abs(target - inputs @ slopes) + 1e-12
        weight = np.minimum(1, 2 * np.median(error) / error)
    return slopes

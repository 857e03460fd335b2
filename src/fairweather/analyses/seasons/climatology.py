"""Daily records folded onto a year of 365 days."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairweather.modelling.cycles import Floats

DAYS = 365
COMMON_YEAR = pd.date_range("2001-01-01", periods=DAYS)


def date_of(day: int) -> str:
    """A day of the common year, from 1, as `5 Jul`."""
    date = COMMON_YEAR[(day - 1) % DAYS]
    return f"{date.day} {date:%b}"


def fold_years(daily: pd.DataFrame) -> Floats:
    """A table indexed by date as an array of year, day and variable.

    A leap year counts as a common year, and 29 February is left out.
    """
    daily = daily[(daily.index.month != 2) | (daily.index.day != 29)].dropna(how="all")
    dates = daily.index
    day = dates.day_of_year - 1 - (dates.is_leap_year & (dates.month > 2))
    years, year = np.unique(dates.year, return_inverse=True)
    folded = np.full((len(years), DAYS, daily.shape[1]), np.nan)
    folded[year, day] = daily.to_numpy(float)
    return folded


def average_years(years: Floats, weights: NDArray[np.integer], whole: bool = True) -> Floats:
    """A climatology, (day, variable), for each row of `weights`: how often each year counts.

    If `whole`, days that no such year covers are interpolated; a variable that none has is flat.
    """
    totals = np.tensordot(weights, np.nan_to_num(years), axes=1)
    counts = np.tensordot(weights, np.isfinite(years), axes=1)
    climates, days = totals / np.where(counts > 0, counts, np.nan), np.arange(DAYS)
    for row, variable in np.argwhere(np.isnan(climates).any(axis=1) & whole):
        values, known = climates[row, :, variable], counts[row, :, variable] > 0
        values[:] = np.interp(days, days[known], values[known], period=DAYS) if known.any() else 0
    return climates


def rescale(climates: Floats, by: Floats) -> Floats:
    """Climatologies, (n, day, variable), on the scales on which those of `by` run from 0 to 1."""
    low, width = by.min(axis=1, keepdims=True), np.ptp(by, axis=1, keepdims=True)
    return (climates - low) / np.where(width > 1e-12 * np.abs(low), width, np.inf)


def why_unusable(years: Floats, min_years: int) -> str | None:
    """What keeps one variable, as years by days, from describing the seasons."""
    covering = np.isfinite(years).sum(axis=0)
    if not covering.any():
        return "has no values"
    if (typical := int(np.median(covering))) < min_years:
        return (
            f"has too few years: a typical day of the year was observed in {typical}, "
            f"and seasons.min_years is {min_years}"
        )
    if len(uncovered := np.flatnonzero(covering == 0)):
        first = date_of(uncovered[0] + 1)
        return f"has days that no year covers: {len(uncovered)}, the first being {first}"
    means = np.nanmean(years, axis=0)
    return "is constant" if np.allclose(means, means[0], rtol=1e-12, atol=1e-12) else None

"""How far the readings of an incomplete step are from the value that the whole step would have.

The part that it lacks is cut from whole steps at the same time of day, on the nearest days.
Times are int64 microseconds.
"""

import numpy as np
import pandas as pd

from fairweather.record.variables import Variable
from fairweather.resample import Resampled
from fairweather.timeline import DAY, spanned, stretches

#: The whole steps that test each incomplete one, and the fewest that are evidence.
TESTS, FEWEST_TESTS = 30, 8
#: What a step lacks is known to one of this many equal parts.
SLOTS = 24
BATCH_STEPS = 2000
_EXTREMES: dict[str, np.ufunc] = {"max": np.fmax, "min": np.fmin}


def partial_errors(
    time: np.ndarray, value: np.ndarray, edges: np.ndarray, steps: Resampled, variable: Variable
) -> np.ndarray:
    """The bias and the standard error of `steps.partial`, (2, short steps), from good readings.

    They are NaN with too few whole steps, and for a total, whose rest is not like other days'.
    """
    found = np.full((2, len(steps.short)), np.nan)
    whole = np.flatnonzero(np.isfinite(steps.values))
    if variable.average == "sum" or len(whole) < FEWEST_TESTS:
        return found
    tests = _like(steps.short, whole, max(DAY // (edges[1] - edges[0]), 1))
    for start in range(0, len(tests), BATCH_STEPS):
        own = slice(start, start + BATCH_STEPS)
        needed, index = np.unique(np.c_[steps.short[own], tests[own]], return_inverse=True)
        slots = _slots(time, value, edges, needed, variable)[index.reshape(-1, tests.shape[1] + 1)]
        cut = np.where(np.isnan(slots[:, :1]), np.nan, slots[:, 1:])
        errors = _reduce(cut, variable) - steps.values[tests[own]]
        table = pd.DataFrame((errors.T + 180) % 360 - 180 if variable.circular else errors.T)
        count = table.count().where(table.count() >= FEWEST_TESTS)
        # The standard deviation of a new error, whose mean and variance are only estimated.
        found[:, own] = table.mean(), table.std() * np.sqrt((count + 1) / (count - 3))
    return np.where(np.isnan(found[1]), np.nan, found)


def _like(short: np.ndarray, whole: np.ndarray, day: int) -> np.ndarray:
    """The tests of each short step. A short record makes up their number from the next hours."""
    size, count = max(short[-1], whole[-1]) + 1, min(TESTS, len(whole))
    keys = np.sort(whole % day * size + whole)  # by time of day, and then by date
    first, own, stop = keys.searchsorted([short % day * size + n for n in (0, short, size)])
    start = np.clip(own - count // 2, *np.sort([first, stop - count], axis=0))
    return keys[start.clip(0, len(keys) - count)[:, None] + np.arange(count)] % size


def _slots(
    time: np.ndarray, value: np.ndarray, edges: np.ndarray, steps: np.ndarray, variable: Variable
) -> np.ndarray:
    """The value of each equal part of some steps, (steps, slots). A direction is complex."""
    starts, stops = time.searchsorted([edges[steps], edges[steps + 1]])
    rows, step = spanned(starts, stops - starts), np.arange(len(steps)).repeat(stops - starts)
    slots = min(SLOTS, int(np.quantile(stops - starts, 0.75)))
    begin, end = edges[steps][step], edges[steps + 1][step]
    cell = step * slots + (time[rows] - begin) * slots // (end - begin)
    values = np.exp(1j * np.radians(value[rows])) if variable.circular else value[rows]
    firsts, counts = stretches(cell)
    extreme = _EXTREMES.get(variable.average)
    table = np.full(len(steps) * slots, np.nan, values.dtype)
    table[cell[firsts]] = (
        extreme.reduceat(values, firsts) if extreme else np.add.reduceat(values, firsts) / counts
    )
    return table.reshape(-1, slots)


def _reduce(slots: np.ndarray, variable: Variable) -> np.ndarray:
    """A step's value from the slots that it has, which are the last axis."""
    if extreme := _EXTREMES.get(variable.average):
        return extreme.reduce(slots, axis=-1)
    counts = np.isfinite(slots).sum(axis=-1)
    mean = np.where(counts, np.nansum(slots, axis=-1) / counts.clip(1), np.nan)
    return np.angle(mean, deg=True) if variable.circular else mean

"""Stamps far outside a site's record: mistyped years, and clocks that were reset."""

import numpy as np

from fairweather.timeline import DAY, instants, stretches

#: The dates from which clocks count again when they lose power.
RESETS = ("1900", "1904", "1970", "1980", "1980-01-06", "1990", "2000", "2001", "2010")


def stray_stamps(
    time: np.ndarray, rows: np.ndarray, file: np.ndarray, distance: int, step: int
) -> np.ndarray:
    """Mark stamps that lie over `distance` outside a site's record, and cannot be a campaign.

    They are a few, as from a mistyped year; or they begin at the date to which a logger's clock
    resets; or they interrupt a file, or end it with a leap. `rows` gives their order in the files.
    A handful of rows is judged only if the gap would take a great many steps, since so few may
    simply be scattered.
    """
    stray = np.zeros(len(time), dtype=bool)
    if len(time) < 3 or not len(breaks := np.flatnonzero(np.diff(time) > distance) + 1):
        return stray
    few = 1 if len(time) < 100 else max(3, len(time) // 100)
    far = max(time[-few - 1] - time[few], 100_000 * step if len(time) < 100 else 0)
    for after in breaks:
        gap, earlier = time[after] - time[after - 1], np.arange(len(time)) < after
        fewer = earlier if after <= len(time) / 2 else ~earlier
        if fewer.sum() <= few and gap > far:
            stray |= fewer
        elif gap > 3 * 365 * DAY and _begins_at_reset(time[:after]):
            stray |= earlier
        elif gap > np.ptp(time[~fewer]) and (
            _interrupts(fewer, rows, file) or _leaps(fewer, time, rows, file)
        ):
            stray |= fewer
    return stray


def _begins_at_reset(time: np.ndarray) -> bool:
    since = time[0] - np.array(RESETS, dtype="datetime64[us]").view(np.int64)
    logged = len(time) > np.ptp(time) / DAY + 2  # a climate record may begin on such a date too
    return bool((np.abs(since) < 2 * DAY).any() and np.ptp(time) < 90 * DAY and logged)


def _leaps(odd: np.ndarray, time: np.ndarray, rows: np.ndarray, file: np.ndarray) -> bool:
    """Whether a file ends in a short spell after a leap of ten years, or back to a New Year."""
    first, last = np.flatnonzero(odd)[0], np.flatnonzero(~odd)[-1]
    follows = file[first] == file[last] and rows[last] < rows[first] < rows[odd][-1]
    leap = time[first] - time[last]
    to_new_year = leap < 0 and instants(time[[first]] + DAY)[0].day_of_year <= 2
    return bool(
        follows and np.ptp(time[odd]) < 90 * DAY and (to_new_year or abs(leap) > 3652 * DAY)
    )


def _interrupts(odd: np.ndarray, rows: np.ndarray, file: np.ndarray) -> bool:
    """Whether the odd rows are a few blocks, with others before and after them in their file."""
    order = np.argsort(rows)
    starts, counts = stretches(odd[order])
    starts, ends = starts[odd[order][starts]], (starts + counts)[odd[order][starts]]
    if starts[0] == 0 or ends[-1] == len(odd) or len(starts) > min(10, odd.sum() / 5):
        return False
    return bool((file[order][starts - 1] == file[order][ends]).all())

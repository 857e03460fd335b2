"""What a site's own record can speak for, and which of its values are not to be learned from."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from fairweather.analyses.fill.cuts import gaps_of, lengths_of, steps_of
from fairweather.analyses.fill.settings import Settings
from fairweather.record import Record
from fairweather.record.runs import run_lengths
from fairweather.settings import DAY

#: A time of day or of year with under this share of the usual readings was not observed.
RARE = 0.05
#: A daily pattern of gaps needs at least this many days to show.
FEWEST_DAYS = 3


class Beyond(IntEnum):
    """How a missing step lies outside what its sensor observed."""

    supported = 0
    unseen_hour = 1
    unseen_season = 2
    before_sensor = 3
    after_sensor = 4
    silent = 5


class Support:
    """The calendar of one site."""

    def __init__(self, record: Record, site: str, settings: Settings) -> None:
        assert record.step
        self.step, self.settings, self.day = record.step, settings, max(DAY // record.step, 1)
        times = record.times(site)
        self.month = times.month.to_numpy(np.int8) - 1
        #: The day of a leap year, so that a date has one number in every year.
        self.date = (
            times.day_of_year.to_numpy(np.int16) - 1 + (~times.is_leap_year & (self.month > 1))
        )
        self.over_a_year = times[-1] - times[0] >= 365 * DAY
        rows = record.table.iloc[record.rows[site]]
        readings = np.any([rows[name].notna() for name in record.variables], axis=0)
        self.last_reading = np.flatnonzero(readings).max(initial=-1)

    def beyond(self, observed: np.ndarray) -> np.ndarray:
        """A code of `Beyond` for each step."""
        codes = np.zeros(len(observed), np.int8)
        gaps = gaps_of(~observed)
        steps = steps_of(gaps[lengths_of(gaps) > self.settings.short_gap / self.step])
        unseen = self._unseen_hours(observed)
        codes[steps[unseen[self.month[steps], steps % self.day]]] = Beyond.unseen_hour
        counts = np.bincount(self.date[observed], minlength=366)
        rare = counts <= RARE * np.median(counts[counts > 0] if counts.any() else 0)
        unseen = _in_long_runs(rare, max(self.settings.season, self.step) / DAY)
        for start, stop in gaps[lengths_of(gaps) > self.settings.season / self.step]:
            if unseen[self.date[start:stop]].any():
                codes[start:stop] = Beyond.unseen_season
        longest = self.settings.open_gap / self.step
        for start, stop in gaps[lengths_of(gaps) > longest]:
            if start == 0:
                codes[:stop] = Beyond.before_sensor
            elif stop == len(observed):
                codes[start:] = Beyond.after_sensor
                if stop - 1 - self.last_reading > longest:
                    codes[self.last_reading + 1 :] = Beyond.silent
        return codes

    def _unseen_hours(self, observed: np.ndarray) -> np.ndarray:
        """(month, step of the day), by that month and the two beside it."""
        steps = np.flatnonzero(observed)
        cells = self.month[steps].astype(int) * self.day + steps % self.day
        counts = np.bincount(cells, minlength=12 * self.day).reshape(12, -1)
        counts = counts + np.roll(counts, 1, axis=0) + np.roll(counts, -1, axis=0)
        most = counts.max(axis=1, keepdims=True)
        rare = (counts < RARE * most) & (most >= FEWEST_DAYS)
        return np.array([_in_long_runs(row, self.settings.short_gap / self.step) for row in rare])


def _in_long_runs(cycle: np.ndarray, longest: float) -> np.ndarray:
    """Where a mask over one turn of a cycle is True for more than `longest` places in a row."""
    return run_lengths(np.tile(cycle, 3))[len(cycle) : -len(cycle)] > longest


def suspected_errors(record: Record) -> dict[str, np.ndarray]:
    """For each variable with a suspected shift or drift, its size in each row; NaN outside."""
    errors: dict[str, np.ndarray] = {}
    spells = record.findings[record.findings["kind"].isin(["shift", "drift"])]
    for spell in spells.to_dict("records"):
        if spell["site"] in record.rows and spell["variable"] in record.variables:
            times = record.times(spell["site"])
            # The step that holds the first reading may start before it.
            first, stop = (times.searchsorted(spell[end], "right") for end in ("start", "end"))
            rows = record.rows[spell["site"]].start + np.arange(max(first - 1, 0), stop)
            ramp = np.linspace(0, 1, len(rows)) if spell["kind"] == "drift" else 1
            own = errors.setdefault(spell["variable"], np.full(len(record.table), np.nan))
            own[rows] = np.nan_to_num(spell["size"]) * ramp
    return errors


def without(record: Record, errors: dict[str, np.ndarray]) -> Record:
    """The record with its suspected spells missing."""
    kept = {name: record.table[name].where(np.isnan(each)) for name, each in errors.items()}
    return replace(record, table=record.table.assign(**kept))


def corrected(record: Record, errors: dict[str, np.ndarray]) -> Record:
    """The record with its suspected errors taken off. A zero stays zero."""
    columns = {}
    for name, each in errors.items():
        values, (low, high) = record.table[name], record.variables[name].bounds
        moved = (values - np.nan_to_num(each)).clip(low, high)
        columns[name] = moved.where(np.isfinite(each) & (values != low), values)
    return replace(record, table=record.table.assign(**columns))

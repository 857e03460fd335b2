"""Sensors, loggers and files that repeat themselves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.clean.checks.registry import Fault, Sensors, check, fault_at
from fairweather.clean.readings import Readings, outside, sample
from fairweather.clean.settings import Settings
from fairweather.physics.humidity import relative_humidity
from fairweather.record.runs import run_lengths
from fairweather.record.variables import partner
from fairweather.resample import OK
from fairweather.timeline import DAY, HOUR, MICROSECOND, spanned, stretches, wall_clock

#: A coarse sensor lengthens the least duration of a stuck run by at most this factor.
COARSE_FACTOR = 3.5
#: m/s. Any vane turns in this much wind.
TURNS_A_VANE = 1.5
#: Even a trade wind veers by more than so many degrees in so many hours.
JAMMED_DEGREES, JAMMED_HOURS = 6, 96


class Runs(NamedTuple):
    """A series' runs of many equal readings, but for values that may last, as calm."""

    starts: np.ndarray
    counts: np.ndarray
    length: np.ndarray
    """Duration, over the least that can mean a fault."""
    rarity: np.ndarray
    """Readings, over the number in a row that this series does not reach when healthy."""
    leaps: np.ndarray
    """Whether the run ends in a change far greater than the series' usual one."""
    resolution: np.ndarray
    coarse: np.ndarray

    @property
    def stuck(self) -> np.ndarray:
        """A mask of those that are long and rare enough to be faults."""
        return np.minimum(self.length, self.rarity) >= np.where(self.leaps, 0.6, 1)

    def positions(self, chosen: np.ndarray) -> np.ndarray:
        """Where the readings of the chosen runs lie among the good ones."""
        return spanned(self.starts[chosen], self.counts[chosen])


def long_runs(readings: Readings, settings: Settings) -> Runs:
    """Find the runs that might be faults, and measure each against the variable's thresholds."""
    (time, interval, value), thresholds = readings.good(), readings.variable.thresholds
    starts, counts = stretches(value)
    level = value[starts]
    can_stick = ~outside(level, thresholds.moving)
    long = np.flatnonzero(can_stick & (counts >= settings.stuck_readings))
    coarseness, leaps = np.ones(len(long)), np.zeros(len(long), dtype=bool)
    finest, coarse = np.zeros(len(long)), np.zeros(len(long), dtype=bool)
    if len(level) > settings.stuck_readings and len(long):
        # Resolution can vary along a series: four digits give 999.9 hPa, but only 1000.
        change = np.abs(np.diff(level))
        around = change.take(long[:, None] + np.arange(-5, 5), mode="wrap")
        nearby = around.reshape(-1, 2, 5).min(axis=2).max(axis=1)
        finest, usual = np.maximum(np.quantile(sample(change), [[0.1], [0.5]]), nearby)
        leaps = np.append(change, 0)[long] > 3.5 * usual
        # Leaps between frozen spells can look like a coarse sensor's steps, but not throughout.
        coarse |= np.quantile(sample(change), 0.05) >= 3 * (thresholds.resolution or np.inf)
        coarseness = finest / (thresholds.resolution or finest)
    least = thresholds.stuck / MICROSECOND if thresholds.stuck else np.inf
    length = _durations(time, interval, starts[long], counts[long])
    length /= least * coarseness.clip(1, COARSE_FACTOR)

    can_stick[long[length >= 1]] = False
    # Whole degrees can hold through a winter's day, far beyond the sensor's usual runs.
    limit = _dwell_limit(counts[can_stick], settings) * (coarseness / (2 * COARSE_FACTOR)).clip(
        1, 1.4
    )
    return Runs(starts[long], counts[long], length, counts[long] / limit, leaps, finest, coarse)


def _durations(
    time: np.ndarray, interval: np.ndarray, starts: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """How long each run was seen to last: neither outages nor special reports add to it."""
    ends = starts + counts - 1
    seen = 1.25 * counts * interval[ends]  # a lost reading or two does not shorten it
    return np.minimum(seen, time[ends] + interval[ends] - time[starts])


def _dwell_limit(ordinary: np.ndarray, settings: Settings) -> float:
    """A number of equal readings far beyond those of the series' `ordinary` runs."""
    # A short series has too few runs for a percentile to pass over its faults.
    rank = min(int(0.99 * len(ordinary)), len(ordinary) - 3)
    percentile = np.searchsorted(np.cumsum(np.bincount(ordinary)), rank, side="right")
    return max(settings.stuck_readings, settings.stuck_factor * int(percentile))


@check("stuck", "constant for too long")
def stuck(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Runs of one value that outlast the threshold and, by far, the series' other runs.

    A somewhat shorter run counts if it ends in a leap, as when a sensor comes back to life. A
    value that makes up most stuck runs is a placeholder, and its short runs count too.
    """
    frozen = _frozen_logger(list(sensors.numeric().values()), settings)
    for name, readings in sensors.numeric().items():
        if len(frozen):
            yield fault_at(readings, frozen, "The logger repeated its whole row.")
        if readings.variable.circular:
            yield from _fixed_vane(sensors, name, settings)
        elif readings.variable.thresholds.stuck:
            value, runs = readings.good()[2], long_runs(readings, settings)
            found = runs.stuck
            found[found] = [not _steady_weather(readings, runs, n) for n in np.flatnonzero(found)]
            foggy = found & runs.coarse & (runs.length < 2)
            foggy[foggy] = [_saturated(sensors, name, runs, n) for n in np.flatnonzero(foggy)]
            possible = (runs.coarse & (runs.length < 1)) | (readings.variable.average == "sum")
            doubtful = foggy | (found & possible)
            yield Fault(readings, runs.positions(found & ~doubtful))
            evidence = "It held one value for long, as steady weather sometimes makes it."
            yield Fault(readings, runs.positions(doubtful), evidence, suspect=True)
            if len(going := _still_going(readings, runs, settings)):
                evidence = "It has stood still for far longer than it usually does."
                yield Fault(readings, going, evidence, suspect=True)
            levels, uses = np.unique(value[runs.starts[found]], return_counts=True)
            for placeholder in levels[(uses >= 5) & (uses > 0.75 * uses.sum())]:
                evidence = (
                    "It holds the value that stands for a missing one elsewhere in the series."
                )
                yield Fault(readings, run_lengths(value == placeholder) >= 3, evidence)


def _still_going(readings: Readings, runs: Runs, settings: Settings) -> np.ndarray:
    """The positions of a rare run that ends the series, and so has yet to show how long it is."""
    time, interval, _ = readings.good()
    least = settings.stuck_so_far.get(readings.variable.quantity or "")
    lasted = _durations(time, interval, runs.starts, runs.counts)
    last = (runs.starts + runs.counts == len(time)) & (runs.rarity >= 1 + runs.coarse)
    return runs.positions(last & (lasted >= (least / MICROSECOND if least else np.inf)))


def _steady_weather(readings: Readings, runs: Runs, run: np.intp) -> bool:
    """Whether a coarse sensor left a run by one step, at a time when such spells span few steps.

    One that comes back to life seldom lands so near. That says more if it is read often.
    """
    (_, interval, value), start, count = readings.good(), runs.starts[run], runs.counts[run]
    step = runs.resolution[run]
    if not runs.coarse[run] or np.ptp(value[start : start + count + 1]) > 1.5 * step:
        return False
    firsts = start + count * np.r_[-7:0, 1:8]
    spans = [np.ptp(value[n : n + count]) for n in firsts if 0 <= n <= len(value) - count]
    few = 5.5 if interval[start] < HOUR / 2 else 2.5
    return len(spans) >= 4 and bool(np.quantile(spans, 0.25) < few * step) and runs.length[run] < 4


def _saturated(sensors: Sensors, name: str, runs: Runs, run: np.intp) -> bool:
    """Whether a thermometer's run lay in fog or steady rain throughout."""
    if sensors.variables[name].quantity != "air_temperature":
        return False
    time, _, value = (
        each[runs.starts[run] :][: runs.counts[run]] for each in sensors.series[name].good()
    )
    for quantity in ("dew_point", "relative_humidity"):
        if witness := sensors.series.get(partner(sensors.variables, name, quantity) or ""):
            seen = witness.at(time)
            humidity = relative_humidity(value, seen) if quantity == "dew_point" else seen
            # Moisture that stands still too may come from the same frozen probe.
            return bool(
                (np.abs(humidity - 96) < 7).all() and (np.ptp(seen) or runs.length[run] < 1)
            )
    return False


def _fixed_vane(sensors: Sensors, name: str, settings: Settings) -> Iterator[Fault]:
    """A vane rests in calm air, or is logged as north then, so only readings in wind count."""
    vane = sensors.series[name]
    time, interval, value = vane.good()
    speed = sensors.series.get(partner(sensors.variables, name, "wind_speed") or "")
    windy = np.flatnonzero(~(speed.at(time) < TURNS_A_VANE)) if speed else np.arange(len(time))
    good = np.full(len(windy), OK)
    held = long_runs(
        Readings(vane.variable, time[windy], interval[windy], value[windy], good, None), settings
    )
    for start, count in zip(held.starts[held.stuck], held.counts[held.stuck], strict=True):
        during = np.arange(windy[start], windy[start + count - 1] + 1)
        yield Fault(vane, during, "The vane did not turn, and the air was not known to be calm.")
    hourly = windy[stretches(time[windy] // HOUR)[0]]
    angle = pd.Series(np.unwrap(value[hourly], period=360)).rolling(JAMMED_HOURS)
    spread = (angle.max() - angle.min()).to_numpy()
    # A coarse vane that holds one value is judged above, by its habits.
    starts, counts = stretches(spread <= JAMMED_DEGREES)
    for start, end in zip(starts, starts + counts, strict=True):
        if 0 < spread[start:end].max() <= JAMMED_DEGREES:
            during = np.arange(hourly[start - JAMMED_HOURS + 1], hourly[end - 1] + 1)
            yield Fault(vane, during, "The vane only trembled, through days of wind.")


def _frozen_logger(series: list[Readings], settings: Settings) -> np.ndarray:
    """The stamps of rows in which nothing changed, for far longer than happens by chance.

    This is found sooner than one stuck sensor, even in fog. A site whose rows often repeat needs a
    far longer run: coarse sensors that are read every minute can all stand still on a dull night.
    """
    restless = [
        each
        for each in series
        if each.variable.thresholds.stuck and each.variable.average not in ("circular", "sum")
    ]
    if len(restless) < 3:
        return np.array([])
    time, interval, _ = max(restless, key=lambda each: len(each.time)).good()
    changed, witnesses = np.zeros(len(time), dtype=bool), np.zeros(len(time), dtype=np.int16)
    for readings in series:
        value, thresholds = readings.at(time), readings.variable.thresholds
        changed[1:] |= np.abs(np.diff(value)) > 0
        if readings.variable.circular:
            witnesses += value > 0
        elif thresholds.stuck and thresholds.stuck.days < 1:
            witnesses += ~np.isnan(value) & ~outside(value, thresholds.moving)
    starts, counts = stretches(np.cumsum(changed | (witnesses < 3)))
    long = np.flatnonzero(counts >= settings.stuck_readings)
    length = _durations(time, interval, starts[long], counts[long]) / (
        settings.frozen / MICROSECOND
    )
    limit = _dwell_limit(np.delete(counts, long[length >= 3]), settings)
    caution = 1 if limit <= 1.5 * settings.stuck_readings else 3
    found = long[(length >= 2 * caution - 1) & (counts[long] >= caution * limit)]
    return time[spanned(starts[found], counts[found])]


@check("copied", "repeats an earlier year")
def copies(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    shortest = settings.copied // MICROSECOND
    for readings in sensors.numeric().values():
        time, _, value = readings.good()
        if len(time) and time[-1] - time[0] > 360 * DAY + shortest:
            yield Fault(
                readings, _copied(wall_clock(time, sensors.timezone or "UTC"), value, shortest)
            )


def _copied(clock: np.ndarray, value: np.ndarray, shortest: int) -> np.ndarray:
    """Stretches that repeat an earlier year's, reading for reading. The earliest is kept.

    `clock` is local time. Days are hashed, so the cost does not grow with the pairs of years.
    Dry spells and constants repeat by nature: a stretch must vary on half its days to count.
    """
    day = clock // DAY - clock.min() // DAY
    width = max(shortest // DAY, 2)
    signature = np.zeros(day.max() + 1, dtype=np.uint64)
    # The offset keeps zero from hashing to zero, which marks a day with no readings.
    np.add.at(signature, day, pd.util.hash_array(value + 0.5**0.5))
    if len(signature) <= width:
        return np.zeros(len(value), dtype=bool)
    windows = np.lib.stride_tricks.sliding_window_view(signature, width)
    varied = np.flatnonzero(
        ((windows[:, 1:] != windows[:, :-1]) & (windows[:, 1:] != 0)).sum(axis=1) >= width / 2
    )
    key = (windows @ pd.util.hash_array(np.arange(1, width + 1)))[varied]
    order = np.argsort(key, kind="stable")
    repeats = key[order][1:] == key[order][:-1]
    found, lags = varied[order][1:][repeats], np.diff(varied[order])[repeats]
    yearly = (lags > 360) & (np.abs(lags - 365.25 * np.round(lags / 365.25)) <= 2)

    faulty = np.zeros(len(signature), dtype=bool)
    dates = (np.arange(len(signature)) + clock.min() // DAY).astype("datetime64[D]")
    year = dates.astype("datetime64[Y]")
    suspect = np.isin(year, year[found[yearly] + width // 2])
    for lag in np.unique(lags[yearly]):
        # Follow each find as far as the days stay equal, within the years that have finds.
        seeds = found[lags == lag] + width // 2
        equal = np.r_[np.zeros(lag, dtype=bool), signature[lag:] == signature[:-lag]]
        stretch = np.cumsum(~equal)
        faulty |= equal & suspect & np.isin(stretch, stretch[seeds])
    faulty[1:-1] |= faulty[:-2] & faulty[2:]  # 29 February has no original
    return faulty[day]

"""Sensors that have died at a value which weather can also hold: no wind, no rain, fog."""

from collections.abc import Iterator

import numpy as np

from fairweather.clean.checks.registry import Fault, Sensors, check
from fairweather.clean.readings import Readings, outside
from fairweather.clean.settings import Settings
from fairweather.timeline import DAY, MICROSECOND, stretches

#: Until a series shows otherwise, it rests on this share of the days on which its witnesses are
#: active. That belief weighs as much as so many days.
PRIOR_SHARE, PRIOR_DAYS = 0.2, 10
#: Showers miss any gauge on at least this share of those days, in some season.
PATCHY = 0.08
#: From a humidity under this, in percent, a working sensor may sink to zero.
ARID = 10


@check("dead", "at rest for longer than the weather explains")
def dead(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Runs of a resting value that other sensors contradict, or that outlast any weather.

    Alone, a run is suspect from the threshold `dead`, and rejected from four times that, if it is
    also far longer than the series' other runs.
    """
    yield from _resting(sensors, settings)
    for readings in sensors.of("relative_humidity"):
        yield from _bone_dry(readings)


def _bone_dry(readings: Readings) -> Iterator[Fault]:
    """No air has a humidity of 0%. A sensor that sinks to it in a desert is only a little out."""
    value = readings.good()[2]
    if not (zero := value <= 0).any():
        return
    starts, counts = stretches(zero)
    padded = np.pad(value, 1, constant_values=np.inf)
    sank = np.repeat(np.minimum(padded[starts], padded[starts + counts + 1]) < ARID, counts)
    yield Fault(readings, zero & ~sank, "It dropped to nothing, which no air holds.")
    yield Fault(readings, zero & sank, "It sank to nothing in very dry air.", suspect=True)


def _resting(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    for readings in sensors.numeric().values():
        variable, (time, interval, _) = readings.variable, readings.good()
        thresholds = variable.thresholds
        if not (thresholds.dead or variable.average == "sum") or not len(time):
            continue
        low, high = thresholds.moving or (0, np.inf)
        value = _without_flicker(readings)
        if not (at_rest := outside(value, (low, high)) | (value == 0)).any():
            continue
        starts, counts = stretches(np.where(at_rest, value, np.inf))
        days = np.add.reduceat(interval, starts) / DAY
        resting = at_rest[starts]
        long = np.flatnonzero(resting & (days >= 1) & (counts >= settings.stuck_readings))
        if not len(long):
            continue
        surprise, active = _contradiction(sensors, readings, starts[long], counts[long], settings)
        for run, rarity, busy in zip(long, surprise, active, strict=True):
            saturated = value[starts[run]] > high
            least = settings.saturated if saturated else thresholds.dead
            others = days[resting & (days < days[run] / 2)]
            rare = days[run] > settings.stuck_factor * np.sort(np.r_[0, 0, 0, others])[-3]
            lasting = rare * days[run] / (least / MICROSECOND / DAY) if least else 0
            evidence = f"It did not move for {days[run]:.0f} days"
            if rarity > 0 and not saturated:  # fog may lie at one site alone
                evidence += f", while sensors beside or near it were active on {busy} of them"
            weight = max(lasting / 4, 0 if saturated else rarity / settings.dead_odds)
            if lasting >= 1 or weight >= 0.7:
                during = np.arange(starts[run], starts[run] + counts[run])
                yield Fault(readings, during, f"{evidence}.", suspect=weight < 1)


def _without_flicker(readings: Readings) -> np.ndarray:
    """The good values, with the electrical noise of a dead anemometer or hygrometer set to zero.

    Particles and gases keep theirs, since clean air can hold such values for weeks.
    """
    variable, value = readings.variable, readings.good()[2]
    if variable.quantity not in ("wind_speed", "wind_gust", "relative_humidity"):
        return value
    return np.where(value <= (variable.thresholds.moving or [0])[0] / 2, 0, value)


def _contradiction(
    sensors: Sensors, readings: Readings, starts: np.ndarray, counts: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """For each run: minus the logarithm of its chance given the witnesses, and their active days.

    The chance of a day comes from how often the series rests on such days outside the run. So a
    gauge in a rain shadow, or a sheltered anemometer, is allowed its habits.
    """
    time = readings.good()[0]
    first, size = time[0] // DAY, time[-1] // DAY - time[0] // DAY + 1
    votes, voters = np.zeros(size), np.zeros(size)
    for witness in sensors.alike(readings, settings, level=True):
        activity = _activity(witness, first, size)
        if (moved := activity[activity > 0]).size:
            votes += activity >= np.median(moved)
            voters += ~np.isnan(activity)
    own = _activity(readings, first, size)
    active = (votes > voters / 2) & ~np.isnan(own)
    seen, missed = np.r_[0, np.cumsum(active)], np.r_[0, np.cumsum(active & (own == 0))]
    begin = time[starts] // DAY - first + 1
    end = np.maximum(time[starts + counts - 1] // DAY - first, begin).clip(max=size)
    within = seen[end] - seen[begin]
    share = (missed[-1] - within + PRIOR_SHARE * PRIOR_DAYS) / (seen[-1] - within + PRIOR_DAYS)
    # Dry days come in spells, so the days of a poor witness do not add up to a proof.
    least = PATCHY if readings.variable.average == "sum" else 0
    return within * -np.log10(share.clip(min=least)) * (share < 0.35), within


def _activity(readings: Readings, first: int, size: int) -> np.ndarray:
    """Each day's total, or how far an amount rose and fell; NaN for a day with no readings."""
    time, value = readings.good()[0], _without_flicker(readings)
    day = time // DAY - first
    within = (day >= 0) & (day < size)
    if readings.variable.average != "sum":
        value = np.abs(np.diff(value, prepend=value[:1]))
    total = np.bincount(day[within], value[within], size)
    return np.where(np.bincount(day[within], minlength=size), total, np.nan)

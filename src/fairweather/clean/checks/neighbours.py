"""The check of each site against the sites that best follow it."""

from collections.abc import Iterator

import numpy as np

from fairweather.clean.checks.registry import Fault, Sensors, check
from fairweather.clean.checks.repeats import Runs, long_runs
from fairweather.clean.checks.witnesses import weigh
from fairweather.clean.readings import Readings, outside, sample
from fairweather.clean.settings import Settings
from fairweather.timeline import DAY, MICROSECOND, stretches

#: Neighbours have moved when their range is this share of the least departure that is a fault.
MOVEMENT = 0.3
#: About this many of a site's readings are used to choose its neighbours.
TRIAL = 1000

Series = tuple[np.ndarray, np.ndarray, np.ndarray]


@check("neighbours", "contradicts the neighbouring sites")
def neighbours(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Readings that at least two like sites contradict."""
    for name, readings in sensors.series.items():
        thresholds, series = readings.variable.thresholds, readings.good()
        others = [
            each.series[name]
            for each in sensors.nearby
            if name in each.series and not sensors.above_or_below(each, settings)
        ]
        if not (floor := thresholds.disagreement) or len(others) < 2 or len(series[0]) < 24:
            continue
        # A fault is a long run or has a sharp edge; without either, nothing need be compared.
        runs = long_runs(readings, settings)
        if not ((runs.length >= 1).any() or (np.abs(np.diff(series[2])) > floor / 2).any()):
            continue
        chosen = _likest(series, others[: 2 * settings.neighbours], floor, settings.neighbours)
        if len(chosen) >= 2:
            estimates = np.array([other.between(series[0]) + offset for other, offset in chosen])
            still = _stands_still(runs, estimates, MOVEMENT * floor)
            yield Fault(readings, still, "It stood still while most neighbours moved.")
            odd, brief = _departs(series, estimates, floor, settings)
            odd &= ~outside(series[2], thresholds.moving) & ~readings.doubted()
            what = "Suddenly far from all its neighbours"
            yield from weigh(sensors, name, odd * np.where(brief, 2.0, 1.0), settings, what)


def _likest(
    series: Series, others: list[Readings], floor: float, count: int
) -> list[tuple[Readings, float]]:
    """The sites that follow this one closely, best first, and its offset from each."""
    time, _, value = series
    ranked, some = [], slice(None, None, len(time) // TRIAL | 1)
    for other in others:
        difference = value[some] - other.between(time[some])
        if len(difference := difference[~np.isnan(difference)]) >= 24:
            offset = np.median(difference)
            ranked.append((np.median(np.abs(difference - offset)), offset, other))
    ranked.sort(key=lambda entry: entry[0])
    return [(other, offset) for spread, offset, other in ranked[:count] if spread <= floor / 4]


def _stands_still(runs: Runs, estimates: np.ndarray, movement: float) -> np.ndarray:
    """Long constant runs, which a coarse sensor may have by nature, while most neighbours moved."""
    faulty = np.zeros(estimates.shape[1], dtype=bool)
    for run in np.flatnonzero(runs.length >= 1):
        during = slice(runs.starts[run], runs.starts[run] + runs.counts[run])
        ranges = np.fmax.reduce(estimates[:, during], 1) - np.fmin.reduce(estimates[:, during], 1)
        faulty[during] = np.sum(ranges > movement) >= max(2, np.sum(~np.isnan(ranges)) / 2)
    return faulty


def _departs(
    series: Series, estimates: np.ndarray, floor: float, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of abrupt spells of departure from all neighbours, and of those under a day long."""
    time, _, value = series
    heard = (~np.isnan(estimates)).sum(axis=0) >= 2
    if not heard.any():
        return heard, heard
    some = sample(np.flatnonzero(heard))
    spread = np.median(np.abs(value[some] - np.nanmean(estimates[:, some], axis=0)))
    limit = max(floor, settings.neighbour_factor * spread)
    highest, lowest = np.fmax.reduce(estimates), np.fmin.reduce(estimates)
    departure = np.where(heard, value - value.clip(lowest, highest), 0) / limit
    side = np.sign(departure) * (np.abs(departure) > 0.5)
    if not side.any():
        return side != 0, side != 0
    starts, counts = stretches(side)

    # A value that some neighbour had a little sooner or later is weather on its way.
    alone, travel = np.abs(departure) > 1, settings.travel // MICROSECOND
    bounds = np.searchsorted(time, np.c_[time[alone] - travel, time[alone] + travel + 1]).ravel()
    ceiling = np.fmax.reduceat(np.append(highest, np.nan), bounds)[::2]
    bottom = np.fmin.reduceat(np.append(lowest, np.nan), bounds)[::2]
    alone[alone] = np.abs(value[alone] - value[alone].clip(bottom, ceiling)) > limit

    # A sea breeze or a storm's outflow fades, whereas a brief fault comes and goes at a stroke.
    change = np.abs(np.diff(value, prepend=np.inf, append=np.inf))
    abrupt = np.minimum(change[starts], change[starts + counts]) > 0.5 * limit
    lasting = (time[starts + counts - 1] - time[starts] >= DAY) & (
        counts >= settings.stuck_readings
    )
    faulty = abrupt & (lasting | np.logical_or.reduceat(alone, starts))
    return np.repeat(faulty & (side[starts] != 0), counts), np.repeat(~lasting, counts)

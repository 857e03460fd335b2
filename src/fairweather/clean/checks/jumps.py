"""Sudden changes that weather does not explain.

The registry's `jump` is a floor. Each series raises it, so that a desert may swing further. What
is found, as a multiple of that threshold, is then weighed against the other sensors.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from fairweather.clean.checks.registry import Fault, Sensors, check
from fairweather.clean.checks.witnesses import weigh
from fairweather.clean.readings import Readings, sample
from fairweather.clean.settings import Settings
from fairweather.resample import DAY, HOUR

#: The least and the greatest factor by which the time between readings scales `jump`.
SCALE = (0.7, 2.5)
#: A change next to a jump that is this share of the threshold shows that weather was at work.
RAMP = 0.35


@check("spike", "far from the readings on both sides")
def spike(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    return _jumps(sensors, settings, _spikes, "Far from the readings on both sides")


@check("step", "shifted suddenly")
def step(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    return _jumps(sensors, settings, _steps, "It jumped suddenly")


def _jumps(sensors: Sensors, settings: Settings, find: Callable, what: str) -> Iterator[Fault]:
    for name, readings in sensors.numeric().items():
        if (jump := readings.variable.thresholds.jump) and len(readings.good()[0]) >= 3:
            excess = find(readings, jump, partial(_allowance, readings, jump, settings))
            excess[readings.doubted()] = 0  # judged already
            yield from weigh(sensors, name, excess, settings, what)


def _allowance(
    readings: Readings, jump: float, settings: Settings, at: np.ndarray, raised: bool = True
) -> np.ndarray:
    """The change that weather can explain across the gaps `at`; without limit across an outage."""
    time, interval, value = readings.good()
    gaps = np.abs(time[at + 1] - time[at])
    allowance = jump * ((gaps / HOUR) ** 0.25).clip(*SCALE)
    if raised and len(at) and len(value) > 49:
        departure = np.abs(sample(value[2:]) - 2 * sample(value[1:-1]) + sample(value[:-2])) / 2
        allowance = np.maximum(allowance, settings.spike_factor * np.quantile(departure, 0.9))
    return np.where(gaps > np.maximum(3 * HOUR, 3 * interval[at]), np.inf, allowance)


def _spikes(readings: Readings, jump: float, allowance: Callable) -> np.ndarray:
    """Single readings far above, or far below, those on both sides.

    A front does not come back, and the eye of a storm is approached by a slope: both are kept.
    """
    value = readings.good()[2]
    excess, change = np.zeros(len(value)), np.pad(np.diff(value), 1)
    departure = (change[1:-2] - change[2:-1]) / 2
    at = np.flatnonzero(np.abs(departure) > SCALE[0] * jump)
    limit = np.maximum(allowance(at), allowance(at + 1))
    sign, size = np.sign(departure[at]), np.abs(departure[at])
    approach, rise, fall, retreat = (sign * change[at + lag] for lag in range(4))
    returns = np.minimum(rise, -fall) > 0.4 * size
    sloped = np.minimum(approach, -retreat) > RAMP * limit
    # The good reading between two spikes looks like a spike itself, but for what lies beyond.
    between = np.maximum(approach, -retreat) < -0.6 * size
    # And each reading beside a spike departs half as far the other way.
    beside = np.pad(np.abs(departure), 1)
    between |= size < 0.75 * np.maximum(beside[at], beside[at + 2])
    floor = np.maximum(allowance(at, raised=False), allowance(at + 1, raised=False))
    # In a restless spell the readings on both sides say less about the one between.
    slope = (rise + fall) / 2
    unrest = np.maximum(np.abs(approach - slope), np.abs(retreat - slope))
    excess[at + 1] = (
        (size - np.minimum(unrest, size / 2) / 2)
        / floor
        * ((size > limit) & returns & ~sloped & ~between)
    )
    return excess


def _steps(readings: Readings, jump: float, allowance: Callable) -> np.ndarray:
    """Readings between a sudden shift and the shift that undoes it, within hours or a day.

    A shift that is never undone may be a front. Only if it is far beyond any front is a reading
    rejected: the one after it, or the one that it cuts off at the edge of the record.
    """
    time, interval, value = readings.good()
    excess, change = np.zeros(len(value)), np.pad(np.diff(value), 1)
    at = np.flatnonzero(np.abs(change[1:-1]) > SCALE[0] * jump)
    limit = allowance(at)
    beyond = np.abs(change[at + 1]) > limit
    at, limit, shift = at[beyond], limit[beyond], change[at[beyond] + 1]
    slope = np.maximum(np.sign(shift) * change[at], np.sign(shift) * change[at + 2])
    size = np.where(slope > RAMP * limit, 0, np.abs(shift) / limit)
    paired = np.zeros(len(at), dtype=bool)
    for this in range(len(at) - 1):
        first, last = at[this] + 1, at[this + 1]
        both = min(size[this], size[this + 1])
        undone = abs(shift[this] + shift[this + 1]) < 0.4 * abs(shift[this])
        longest = max(DAY, 3 * interval[first]) if both > 1.6 else 2 * HOUR
        if undone and both > 1.1 and not paired[this] and time[last] - time[first] <= longest:
            excess[first : last + 1] = both
            paired[this : this + 2] = True
    lone = at[~paired & (size > 3)]
    cut_off = (lone == 0) | np.isinf(allowance(lone - 1))
    excess[np.where(cut_off, lone, lone + 1)] = 3
    return excess

"""Sudden changes that weather does not explain.

The registry's `jump` is a floor. Each series raises it, so that a desert may swing further. What
is found, as a multiple of that threshold, is then weighed against the other sensors.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from fairweather.clean.checks.registry import Fault, Sensors, check
from fairweather.clean.checks.witnesses import PRESSURES, weigh
from fairweather.clean.readings import Readings, sample
from fairweather.clean.settings import Settings
from fairweather.timeline import DAY, HOUR, instants, stretches

#: The least and the greatest factor by which the time between readings scales `jump`.
SCALE = (0.7, 2.5)
#: A change next to a jump that is this share of the threshold shows that weather was at work.
RAMP = 0.35
#: A leap is a shift of this many times the threshold: far beyond any front.
LEAP = 3
#: The level after a leap is judged over this time, in which the weather would have undone it.
SETTLED = 30 * DAY
#: No weather lifts the pressure by this many times `jump` and lets it fall, within this of the top.
PEAK, PEAK_REACH = 1.5, "2h"


@check("spike", "far from the readings on both sides")
def spike(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    return _jumps(sensors, settings, _spikes, "Far from the readings on both sides")


@check("step", "shifted suddenly")
def step(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    for readings in sensors.numeric().values():
        if (jump := readings.variable.thresholds.jump) and len(readings.good()[0]) >= 3:
            shifts = _shifts(readings, jump, partial(_allowance, readings, jump, settings))
            yield from _offsets(readings, *shifts)
            if readings.variable.quantity in PRESSURES:
                yield from _peaks(readings, jump)
    yield from _jumps(sensors, settings, _steps, "It jumped suddenly")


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


def _shifts(readings: Readings, jump: float, allowance: Callable) -> tuple[np.ndarray, ...]:
    """The reading before each sudden shift, the shift, and its multiple of the threshold."""
    change = np.pad(np.diff(readings.good()[2]), 1)
    at = np.flatnonzero(np.abs(change[1:-1]) > SCALE[0] * jump)
    limit = allowance(at)
    beyond = np.abs(change[at + 1]) > limit
    at, limit, shift = at[beyond], limit[beyond], change[at[beyond] + 1]
    slope = np.maximum(np.sign(shift) * change[at], np.sign(shift) * change[at + 2])
    return at, shift, np.where(slope > RAMP * limit, 0, np.abs(shift) / limit)


def _undoes(later: np.ndarray, shift: float) -> np.ndarray:
    return np.abs(shift + later) < 0.4 * abs(shift)


def _steps(readings: Readings, jump: float, allowance: Callable) -> np.ndarray:
    """Readings between a sudden shift and the shift that undoes it, within hours or a day.

    A shift that is never undone may be a front. Only for a leap whose level does not stay is a
    reading rejected: the one after it, or the one that it cuts off at the edge of the record.
    """
    time, interval, value = readings.good()
    at, shift, size = _shifts(readings, jump, allowance)
    excess, paired = np.zeros(len(value)), np.zeros(len(at), dtype=bool)
    for this in range(len(at) - 1):
        first, last = at[this] + 1, at[this + 1]
        both = min(size[this], size[this + 1])
        undone = _undoes(shift[this + 1], shift[this])
        longest = max(DAY, 3 * interval[first]) if both > 1.6 else 2 * HOUR
        if undone and both > 1.1 and not paired[this] and time[last] - time[first] <= longest:
            excess[first : last + 1] = both
            paired[this : this + 2] = True
    for offset in _offsets(readings, at, shift, size):
        paired |= np.isin(at, offset.where[[0, -1]] - [1, 0])
    lone = at[~paired & (size > LEAP)]
    cut_off = (lone == 0) | np.isinf(allowance(lone - 1))
    excess[np.where(cut_off, lone, lone + 1)] = LEAP
    return excess


def _offsets(readings: Readings, *shifts: np.ndarray) -> Iterator[Fault]:
    """Stretches that a leap leaves at another level, up to its undoing or the record's edge.

    Of the leap's two sides, that further from the series' median is at fault. It is suspect, but
    for a pressure that leaps back: air masses change the rest as abruptly, and never that.
    """
    (time, _, value), (at, shift, size) = readings.good(), shifts
    if not (leaps := size > LEAP).any():
        return
    change, usual, done = np.diff(value), np.median(value), -1
    for edge, leap in zip(at[leaps] + 1, shift[leaps], strict=True):
        if edge <= done:
            continue
        # The undoing may lie in an outage, as when a console is set up again.
        ends = np.r_[0, np.flatnonzero(_undoes(change, leap)) + 1, len(value)]
        first, stop = ends[ends.searchsorted(edge) - 1 :][:2]
        near = time.searchsorted(time[edge] + np.array([-SETTLED, SETTLED])).clip(first, stop)
        before, after = np.median(value[first:edge]), np.median(value[edge:stop])
        nearby = np.median(value[edge : near[1]]) - np.median(value[min(near[0], edge - 1) : edge])
        later = abs(after - usual) > abs(before - usual)
        during = np.arange(edge, stop) if later else np.arange(first, edge)
        closed = during[0] > 0 and during[-1] < len(value) - 1
        brief = time[during[-1]] - time[during[0]] <= (DAY if closed else 0)  # `_steps` has those
        if brief or min((after - before) / leap, nearby / leap) < 0.6:
            continue
        done, error = during[-1] + 1, leap if later else -leap
        yield Fault(
            readings,
            during,
            "It leapt far beyond any front, and stayed at that level until it leapt back."
            if closed
            else "It leapt far beyond any front, and stayed. Either side may be the wrong one.",
            suspect=not (closed and readings.variable.quantity in PRESSURES),
            size=error,
            kind="shift",
            undo={"offset": -error} if closed else {},
        )


def _peaks(readings: Readings, jump: float) -> Iterator[Fault]:
    """Brief peaks of pressure, however smooth. A cyclone's eye is a trough, and has no opposite."""
    time, interval, value = readings.good()
    lag = max(HOUR // int(interval[0]), 1)
    if not (value[lag:] - value[:-lag] > jump / 2).any():
        return
    before = pd.Series(value, instants(time)).rolling(PEAK_REACH, closed="both").min()
    after = pd.Series(value[::-1], instants(-time[::-1])).rolling(PEAK_REACH, closed="both").min()
    height = value - np.maximum(before.to_numpy(), after.to_numpy()[::-1])
    for start, count in zip(*stretches(height > jump / 2), strict=True):
        during = np.arange(start, start + count)
        if height[during].max() > PEAK * jump:
            # Good readings between two faulty troughs stand no higher than the rest of their day.
            day = slice(*time.searchsorted(time[start] + np.array([-DAY, DAY])))
            if value[during].max() - np.median(value[day]) > PEAK * jump:
                yield Fault(readings, during, "It rose and fell within hours, as no weather does.")

"""The sun as a witness to light sensors, and through them to the logger's clock."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import pandas as pd

from fairweather.clean.checks.registry import Fault, Sensors, check, fault_at
from fairweather.clean.readings import Readings
from fairweather.clean.settings import Settings
from fairweather.record.runs import run_lengths, runs
from fairweather.timeline import DAY, HOUR, MICROSECOND, instants, stretches

#: W/m2. The gloomiest day outside the polar night has an hour above the first; a week that
#: averages the second is far from any polar night.
DARK, SUNNY = 3, 25
#: Degrees of the sun's elevation: the end of civil twilight, and daylight under any cloud.
NIGHT, DAYLIGHT = -6, 7


def _elevation(sensors: Sensors, time: np.ndarray) -> np.ndarray | None:
    """The sun's elevation in degrees, if the site has a position."""
    latitude, longitude = sensors.place.latitude, sensors.place.longitude
    if latitude is None or longitude is None or not len(time):
        return None
    from fairweather.physics.sun import sun_elevation  # pvlib is slow to import

    slot = time // (HOUR // 2)
    slot = slot[stretches(slot)[0]]
    knots = np.union1d(slot, slot + 1) * (HOUR // 2)
    return np.interp(time, knots, sun_elevation(instants(knots), latitude, longitude))


def _lights(sensors: Sensors) -> Iterator[Readings]:
    """The series that follow the sun and are read often enough to tell day from night."""
    for each in sensors.numeric().values():
        if each.variable.sunlit and len(each.good()[1]) and np.median(each.interval) <= 3 * HOUR:
            yield each


@check("clock", "its daylight comes at the wrong time of day")
def clock(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Days on end whose light is centred away from the sun's noon.

    Light is capped at a twentieth of each day's peak, so dawn and dusk set the centre, and
    afternoon cloud or a mountain's shadow does not.
    """
    for readings in _lights(sensors):
        time, interval, value = readings.good()
        middle = time + interval // 2
        sun = _elevation(sensors, middle)
        if sun is None or readings.variable.quantity in ("shortwave_direct", "sunshine"):
            continue  # these have no twilight
        solar = middle + int((sensors.place.longitude or 0) / 360 * DAY)
        starts, counts = stretches(solar // DAY)
        turn = interval * np.exp(2j * np.pi * (solar % DAY) / DAY)
        centres = []
        for light in (value, np.sin(np.radians(sun)).clip(min=0)):
            light = light - np.repeat(np.minimum.reduceat(light, starts), counts)
            cap = np.repeat(np.maximum.reduceat(light, starts) / 20, counts)
            centres.append(np.add.reduceat(turn * np.minimum(light / (cap + 1e-12), 1), starts))
        clear = np.abs(centres[0]) > 0.7 * np.abs(centres[1])
        clear &= np.add.reduceat(interval, starts) > 0.95 * DAY
        clear &= (np.maximum.reduceat(sun, starts) > DAYLIGHT) & (
            np.minimum.reduceat(sun, starts) < 0
        )
        peak = np.maximum.reduceat(value, starts)
        days = np.flatnonzero(clear & (peak > 4 * (readings.variable.thresholds.night or 0)))
        if len(days) < 2:
            continue
        turned = centres[0][days] * np.conj(centres[1][days])
        usual = np.angle(np.sum(turned / np.abs(turned)))  # so that 12 hours is not cut in two
        late = (np.angle(turned * np.exp(-1j * usual)) + usual) * 12 / np.pi
        late = pd.Series(late).rolling(5, 1, center=True).median().to_numpy()
        # An instant's reading seems late by half an interval, since it is taken to begin one.
        half, allowed = np.median(interval) / HOUR / 2, settings.clock / timedelta(hours=1)
        side = (late > half + allowed).astype(int) - (late < -allowed)
        for run, count in zip(*stretches(side), strict=True):
            hours = float(np.median(late[run : run + count]))
            # A week of dull mornings can move the centre by half an hour.
            if side[run] and count >= min(4 if abs(hours) > 0.75 else 14, len(days)):
                hours = min(hours, hours - half, key=lambda h: abs(h - round(h)) + (abs(h) < 0.5))
                first = starts[days[run]] if run else 0
                last = days[run + count - 1]
                end = starts[last] + counts[last] if run + count < len(days) else len(time)
                evidence = (
                    f"Daylight comes about {abs(hours):.1f} hours too "
                    f"{'late' if hours > 0 else 'early'} for the site's position, so all that this "
                    "logger records may be misdated. Check its clock, the source's `timezone` and "
                    "`stamp`, and the longitude's sign."
                )
                yield Fault(readings, np.arange(first, end), evidence, True, size=hours)


@check("night", "light while the sun was down")
def night(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Light at night that no fault of the clock explains.

    A sensor that is wrong for most of a night, up to dawn or from dusk, is wrong in that day too.
    If it read dark at the day's other end, the fault's edge lies within the day, which is suspect.
    """
    for readings in _lights(sensors):
        (time, interval, value), most = readings.good(), readings.variable.thresholds.night
        # A margin allows for a stamp at the other end of its interval, or a slight clock error.
        before, after = (_elevation(sensors, time + n) for n in (-interval, interval + HOUR // 2))
        if most is None or before is None or after is None:
            continue
        misdated = readings.doubted()
        down = np.maximum(before, after) < NIGHT
        if not (lit := down & (value > most) & ~misdated).any():
            continue
        joined = np.r_[False, np.diff(time) <= interval[:-1] + 3 * HOUR, False]
        starts, counts = stretches(2 * np.cumsum(~joined[:-1]) + down)
        ends = starts + counts
        bad = np.add.reduceat(lit, starts) > np.maximum(counts / 2, 1)
        doubted, cleared = np.zeros((2, len(starts)), dtype=bool)
        for edge, beyond, side in ((starts, starts - 1, 1), (ends, ends % len(time), -1)):
            doubted |= joined[edge] & lit[beyond] & np.roll(bad, side)
            cleared |= joined[edge] & ~lit[beyond]
        doubted &= time[ends - 1] - time[starts] < DAY
        yield Fault(readings, lit | np.repeat(doubted & ~cleared, counts))
        evidence = "It read light for most of the night before or after."
        yield Fault(readings, np.repeat(doubted & cleared, counts), evidence, suspect=True)


@check("dark", "no daylight for over a day: a dead or covered sensor")
def dark(sensors: Sensors, settings: Settings) -> Iterator[Fault]:
    """Over a day of readings with no daylight, while the sun rose or next to a sunny week.

    A dead pyranometer reads about zero, which at night is no fault and so is never `stuck`. It
    takes the direct and diffuse sensors with it, where they are dark too.
    """
    for readings in sensors.of("shortwave_down", "par"):
        time, interval, light = readings.good()
        lit = run_lengths(light >= DARK) * interval >= HOUR / 2  # a failing sensor flickers
        lit[:-1] |= np.diff(time) > 7 * DAY  # the season may change in an outage
        starts, counts = runs(~lit & (interval <= 3 * HOUR))
        seen = np.r_[0, np.cumsum(interval)]
        long = seen[starts + counts] - seen[starts] > settings.dark // MICROSECOND
        for first, end in zip(starts[long], (starts + counts)[long], strict=True):
            # Readings of the night alone are dark too, so every hour of the day must be there.
            if len(np.unique(time[first:end] % DAY // (3 * HOUR))) < 8:
                continue
            before, after = np.searchsorted(time, [time[first] - 7 * DAY, time[end - 1] + 7 * DAY])
            due = any(len(w) and w.mean() > SUNNY for w in (light[before:first], light[end:after]))
            if (sun := _elevation(sensors, time[first:end])) is not None:
                due = interval[first:end][sun > DAYLIGHT].sum() > 2 * HOUR
            if not due:
                continue
            for each in [readings, *sensors.of("shortwave_direct", "shortwave_diffuse")]:
                fault = fault_at(each, time[first:end])
                if fault.where.any() and np.median(each.good()[2][fault.where]) < DARK:
                    yield fault

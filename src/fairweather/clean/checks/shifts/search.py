"""The check for shifts and drifts.

The likeliest fault in the whole network is taken out, and the search repeats, so one bad sensor is
not blamed on those that it misleads.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from fairweather.clean.checks.registry import CHECKS, Check, Fault, Sensors
from fairweather.clean.checks.shifts.blame import blame, edges
from fairweather.clean.checks.shifts.changepoints import MONTH, likeliest
from fairweather.clean.checks.shifts.comparison import Sensor, comparable
from fairweather.clean.checks.shifts.noise import Change, Scan
from fairweather.clean.settings import Settings
from fairweather.settings import YEAR
from fairweather.timeline import DAY, MICROSECOND

#: A longer record is searched whole for faults of over a year, and then in equal parts of at most
#: this many days.
LONGEST = 1500
#: The most faults that are sought in one part of one series.
MOST_FAULTS = 6
#: Witnesses that leave a daily error of over this share of the least fault have other weather.
UNLIKE = 0.6
#: A change with this share of `shift_score` is worth a second look.
HINT = 0.6


def shifts(network: list[Sensors], settings: Settings) -> Iterator[Fault]:
    """Lasting offsets and changes of gain. They are suspect, and each says what would undo it."""
    offset = ZoneInfo(network[0].timezone or "UTC").utcoffset(datetime(2020, 1, 1))
    origin = -(offset // MICROSECOND) if offset else 0
    for group in comparable(network, settings, origin):
        first = min(each.whole.first for each in group)
        days = max(each.whole.first + len(each.whole.mean) for each in group) - first
        parts = np.array_split(np.arange(days) + first, -(-days // LONGEST))
        if len(parts) > 1:
            for sensor, change, doubtful in _search(group, first, days, settings):
                if change.shape == "held" or change.end - change.start > YEAR.days:
                    yield from _faults(sensor, change, doubtful)
                    sensor.whole = sensor.whole.cut(first, days).less(change.offsets(days))
        for part in parts:
            for found in _search(group, part[0], len(part), settings):
                yield from _faults(*found)


CHECKS["shift"] = Check(shifts, "reads high or low against other sensors for days on end")


def _search(
    group: list[Sensor], first: int, days: int, settings: Settings
) -> Iterator[tuple[Sensor, Change, bool]]:
    """Each fault in some days, strongest first, and whether it may as well be another sensor's."""
    for each in group:
        each.daily = each.whole.cut(first, days)
    for each in group:
        each.choose_witnesses()
    group = [each for each in group if each.witnesses]
    scans: dict[Sensor, Scan | None] = {}
    untouched: dict[Sensor, Scan | None] = {}
    changes: dict[Sensor, Change] = {}
    reported = {each: np.zeros(days, dtype=bool) for each in group}
    taken: Counter[Sensor] = Counter()
    stale = group
    for _ in range(MOST_FAULTS * len(group)):
        for each in stale:
            changes.pop(each, None)
            scan = scans[each] = each.scan()
            if scan and taken[each] < MOST_FAULTS and (change := _strongest(each, scan, settings)):
                changes[each] = change
        untouched = untouched or dict(scans)
        if not changes:
            return
        sensor = max(changes, key=lambda each: abs(changes[each].score))
        taken[sensor] += 1
        stale = [sensor]
        sensor, change, rival = blame(sensor, changes[sensor], scans)
        change = _take_out(sensor, change)
        profile = change.profile(days)
        # What is left of a fault that was taken out already is no new one.
        new = reported[sensor][profile > 0].mean() < 0.5
        # Nor is one that appeared only when a witness was corrected, perhaps wrongly.
        if before := untouched[sensor]:
            new &= before.fit(change).size / change.size > 0.4
        apart = all(sensor.site.above_or_below(each.site, settings) for each in sensor.witnesses)
        inversion = apart and change.end - change.start < MONTH
        if (
            change.large
            and new
            and not inversion
            and abs(change.score) > 0.75 * settings.shift_score
        ):
            reported[sensor] |= profile > 0
            yield sensor, change, rival is not None
            if rival:
                yield rival, change._replace(size=-change.size), True
        misled = [each for each in (group if change.large else changes) if sensor in each.witnesses]
        stale = list(dict.fromkeys([sensor, *stale, *misled]))


def _strongest(sensor: Sensor, scan: Scan, settings: Settings) -> Change | None:
    """A series' likeliest change, if it stands out.

    Where the witnesses have other weather, the sites' other quantities explain much of it, and a
    second search uses them. They may be faulty themselves, so what it finds must also show
    without them, and is sized without them.
    """
    shortest = max(settings.shift_lasts.days, 2)
    hint, change = HINT * settings.shift_score, likeliest(scan, shortest)
    if change and change.large and abs(change.score) > hint:
        change = likeliest(sensor.scan(fault=change) or scan, shortest)
    found = [change]
    informed = sensor.air and scan.error > UNLIKE * sensor.least and sensor.scan(air=True)
    if informed and (change := likeliest(informed, shortest)):
        plain = scan.fit(change)
        if plain.score * np.sign(change.score) > hint:
            found.append(plain._replace(score=change.score))
    clear = [each for each in found if each and abs(each.score) >= settings.shift_score]
    return max(clear, key=lambda each: (each.large, abs(each.score)), default=None)


def _take_out(sensor: Sensor, change: Change) -> Change:
    """Correct the daily means. A fault biases the regression, so its size is then fitted again."""
    if change.large and (scan := sensor.scan(fault=change)):
        change = change._replace(size=scan.fit(change).size)
    sensor.daily = sensor.daily.less(change.offsets(len(sensor.daily.mean)))
    return change


def _faults(sensor: Sensor, change: Change, doubtful: bool) -> Iterator[Fault]:
    """A change as findings. A drift that then held is a drift and a shift."""
    names = [each.name if each.site is sensor.site else each.site.site for each in sensor.witnesses]
    closest = min(
        sensor.witnesses,
        key=lambda w: np.nanmean(np.abs(np.diff(w.daily.mean - sensor.daily.mean))),
    )
    first, end = edges(sensor, change, closest)
    time, _, value = sensor.readings.good()
    spans = [("shift" if change.shape == "shift" else "drift", first, end)]
    if change.shape == "held":
        last = sensor.origin + (sensor.daily.first + len(sensor.daily.mean)) * DAY
        spans.append(("shift", end, int(np.searchsorted(time, last))))
    for kind, first, end in (span for span in spans if span[1] < span[2]):
        size, undo = change.size, {"offset": -change.size}
        if sensor.added is not None:
            read = max(float(value[first:end].mean()), sensor.added / 10)
            due = max((read + sensor.added) * np.exp(-change.size) - sensor.added, read / 100)
            size, undo = read - due, {"scale": due / read}
        how = f"{'read' if kind == 'shift' else 'drifted'} {'high' if size > 0 else 'low'}"
        evidence = (
            f"It {how} against {', '.join(dict.fromkeys(names))} for "
            f"{(time[end - 1] - time[first]) / DAY:.0f} days, by {abs(change.score):.0f} standard "
            "errors."
        )
        evidence += " Either of the two may be at fault: check both, and adjust one." * doubtful
        if change.ambiguous:
            undo, other = {}, "low" if size > 0 else "high"
            evidence += (
                f" Its jump is clear, but it may instead have read {other} on the other side of "
                "it. No correction is suggested: look for that day in the maintenance log."
            )
        yield Fault(sensor.readings, np.arange(first, end), evidence, True, size, kind, undo)

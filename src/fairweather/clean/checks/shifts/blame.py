"""Which of two sensors that disagree is at fault, and from which reading to which."""

import numpy as np

from fairweather.clean.checks.shifts.changepoints import DECISIVE
from fairweather.clean.checks.shifts.comparison import Sensor
from fairweather.clean.checks.shifts.noise import Change, Scan
from fairweather.timeline import DAY


def blame(
    sensor: Sensor, change: Change, scans: dict[Sensor, Scan | None]
) -> tuple[Sensor, Change, Sensor | None]:
    """Decide between a sensor and a witness that shows the same change the other way round.

    Each is tested without the other, against the remaining witnesses, and for a jump in its own
    readings at the change's sharp ends.
    """
    mirrored = [
        (scan.fit(change), each)
        for each in sensor.witnesses
        if sensor in each.witnesses and (scan := scans.get(each))
    ]
    mirror, rival = min(mirrored, key=lambda m: m[0].score / change.score, default=(change, sensor))
    if rival is sensor or (mirror.score / change.score > -0.7 and len(sensor.witnesses) > 1):
        return sensor, change, None
    odds = _odds(sensor, rival, change) - _odds(rival, sensor, mirror)
    lone = len(sensor.witnesses) == len(rival.witnesses) == 1
    if sensor.trusted != rival.trusted:
        odds += (np.inf if lone else 2 * DECISIVE) * (1 if rival.trusted else -1)
    if odds < 0:
        sensor, rival, change = rival, sensor, mirror
    return sensor, change, rival if lone and abs(odds) < DECISIVE else None


def _odds(sensor: Sensor, rival: Sensor, change: Change) -> float:
    """Twice the log-likelihood ratio for the change being this sensor's, leaving out its rival."""
    odds = 0.0
    if (scan := sensor.scan(without=rival)) and (seen := scan.fit(change)).size:
        odds += (seen.score / seen.size) ** 2 * change.size * (2 * seen.size - change.size)
    time, _, value = sensor.readings.good()
    value = sensor.level(value)
    for at, sign in zip(
        edges(sensor, change, rival),
        (change.shape == "shift", -(change.shape != "held")),
        strict=True,
    ):
        if sign and 2 <= at < len(time) - 1:
            # A change between two readings, less the mean of the changes beside it.
            jumps = np.convolve(value[max(at - 500, 0) : at + 500], [-0.5, 1.5, -1.5, 0.5], "valid")
            jump = np.dot(value[at - 2 : at + 2], [0.5, -1.5, 1.5, -0.5])
            scale = np.mean(np.abs(jumps)) + 1e-9  # of a Laplace distribution
            odds += 2 * (abs(jump) - abs(jump - sign * change.size)) / scale
    return odds


def edges(sensor: Sensor, change: Change, witness: Sensor) -> list[int]:
    """The first reading of a change and the one after its last, by the gap to a witness."""
    time, _, value = sensor.readings.good()
    value = sensor.level(value)
    ends, known = [], np.flatnonzero(~np.isnan(sensor.daily.mean))
    for day, sign in (
        (change.start, change.shape == "shift"),
        (change.end, -(change.shape != "held")),
    ):
        # The edge may lie anywhere among days that have no mean, as at either end of the record.
        before, after = known[known < day], known[known >= day]
        if sign and not (len(before) and len(after)):
            day = 0 if len(after) else len(sensor.daily.mean)
        days = np.array([max(before, default=day) - 0.5, day, min(after, default=day) + 1.5])
        low, at, high = np.searchsorted(
            time, sensor.origin + ((sensor.daily.first + days) * DAY).astype(int)
        )
        gap = value[low:high] - witness.level(witness.readings.between(time[low:high]))
        if sign and 0 < day < len(sensor.daily.mean) and np.count_nonzero(~np.isnan(gap)) >= 8:
            sums = (
                np.cumsum(np.nan_to_num(gap - np.nanmean(gap)))[:-1] * sign * np.sign(change.size)
            )
            count = np.arange(1, len(gap))
            at = low + 1 + np.argmin(sums / np.sqrt(count * (len(gap) - count)))
        ends.append(int(at))
    return ends

"""A logger's rhythm: the stamps at which it aims, and the interval between them."""

from dataclasses import replace

import numpy as np

from fairweather.clean.readings import Readings, groups, sample
from fairweather.resample import cadence
from fairweather.timeline import HOUR, stretches

MINUTE = HOUR // 60


def on_the_minute(time: np.ndarray) -> np.ndarray:
    """One site's stamps, rounded if its logger aims at whole minutes and misses by seconds.

    Otherwise 12:59:58 would join the hour before, and leave its own hour empty.
    """
    offset = (time + MINUTE // 2) % MINUTE - MINUTE // 2
    near = np.abs(offset) <= MINUTE // 6
    if not offset.any() or near.mean() < 0.9:
        return time
    rounded = time - near * offset
    distinct = np.count_nonzero(np.diff(rounded)) == np.count_nonzero(np.diff(time))
    return rounded if distinct else time


def intervals(
    time: np.ndarray, source: np.ndarray, file: np.ndarray, stated: np.ndarray, step: int
) -> tuple[np.ndarray, np.ndarray]:
    """The usual interval of each row's file, and the interval at the row itself.

    `time` is one site's, in order. A file that neither states an interval (`stated` is 0) nor
    keeps a steady one takes that of its source.
    """
    usual, local = stated.copy(), stated.copy()
    for in_source in groups(source):
        if stated[in_source].all():
            continue
        median, steady = _usual_gap(time[in_source])
        fallback = median if steady else min(median or step, step)
        for in_file in groups(file[in_source]):
            rows = in_source[in_file]
            if stated[rows[0]]:
                continue
            if len(rows) < len(in_source):
                median, steady = _usual_gap(time[rows])
            usual[rows] = median if steady else fallback
            starts, counts = stretches(time[rows])
            local[rows] = np.repeat(cadence(time[rows[starts]], usual[rows[starts]]), counts)
    return usual, local


def _usual_gap(time: np.ndarray) -> tuple[int, bool]:
    """The median gap between stamps (0 if there is none), and whether nearly all keep to it."""
    gaps = np.diff(time)
    gaps = sample(gaps[gaps > 0])
    if not len(gaps):
        return 0, False
    median = int(np.quantile(gaps, 0.5, method="lower"))
    return median, len(gaps) >= 3 and bool(np.mean(np.abs(gaps - median) <= 0.1 * median) >= 0.8)


def pair_stamps(layer: dict[str, Readings], first: str, second: str) -> None:
    """Give the second channel the first's stamps, where each is the other's nearest and is near."""
    if first not in layer or second not in layer:
        return
    a, b = layer[first].time, layer[second].time
    if not np.array_equal(a, b):
        to_a, to_b = (
            np.searchsorted((a[1:] + a[:-1]) // 2, b),
            np.searchsorted((b[1:] + b[:-1]) // 2, a),
        )
        paired = (to_b[to_a] == np.arange(len(b))) & (
            np.abs(a[to_a] - b) <= layer[second].interval / 2
        )
        layer[second] = replace(layer[second], time=np.where(paired, a[to_a], b))

"""Join the events of one lightning flash, and set aside bursts of interference.

A flash triggers the receiver several times within a second, always from one place. Counted as
separate evidence, those events make any three stray flashes look like a storm.
"""

from typing import NamedTuple

import numpy as np

from fairweather.analyses.storms.settings import Detector

#: The standard deviation of a Gaussian, in its median absolute deviations.
MAD_TO_SD = 1.4826
#: The median absolute difference of two Gaussian readings, in standard deviations.
_MEDIAN_STEP = 0.954
#: The scatter of log TEC that is assumed where a pass has no flashes to measure it from.
USUAL_SCATTER = 0.035


class Scale:
    """TEC as a height, plain or logarithmic, in the pass's own terms: no unit or offset matters."""

    def __init__(self, tec: np.ndarray, log: bool) -> None:
        low, median, high = np.quantile(tec, [0.1, 0.5, 0.9] if log else [0.05, 0.5, 0.95])
        # Low readings are about 55% of high ones. The plain unit is a robust standard deviation.
        self.log, self.unit = log, (high - low) * (2.2 if log else 1 / 3.3)
        self.zero = high - self.unit if log else median

    def to_height(self, tec: np.ndarray) -> np.ndarray:
        height = (tec - self.zero) / self.unit
        return np.log(height.clip(0.05, 20)) if self.log else height.clip(-100, 100)

    def to_tec(self, height: np.ndarray) -> np.ndarray:
        return self.zero + self.unit * (np.exp(height) if self.log else height)


class Flashes(NamedTuple):
    """The flashes of a pass in order of time, and which of them each event is in."""

    elapsed: np.ndarray
    tec: np.ndarray
    size: np.ndarray
    of_event: np.ndarray  # -1 for an event in a burst
    pairs: np.ndarray  # the TEC of each two successive events of one flash, a row a pair


def find_flashes(elapsed: np.ndarray, tec: np.ndarray, scale: Scale, settings: Detector) -> Flashes:
    """Group events, given in order of time, that are within `flash_gap` and agree in TEC."""
    log_tec = scale.to_height(tec)
    waits, steps = np.diff(elapsed), np.abs(np.diff(log_tec))
    # A coarse clock spreads a flash over two ticks; in a brief pass, the gap would join everything.
    tick = waits[waits > 0].min() if np.mean(waits == 0) > 0.05 else 0
    gap = min(max(settings.flash_gap, 1.5 * tick), np.ptp(elapsed) / 300)
    instant = np.r_[0, np.cumsum(waits > gap)]
    crowd = np.bincount(instant)
    close = (waits <= gap) & (crowd[instant[1:]] < settings.min_burst)
    # Independent events are as likely to wait up to `gap` as from `gap` to twice that.
    has_flashes = close.sum() > 5 + 2 * np.sum((waits > gap) & (waits <= 2 * gap))
    scatter = (has_flashes and np.median(steps[close]) / _MEDIAN_STEP) or USUAL_SCATTER

    in_burst = np.zeros(len(elapsed), dtype=bool)
    for crowded in np.flatnonzero(crowd >= settings.min_burst):
        events = np.flatnonzero(instant == crowded)
        sudden = np.median(waits[events[:-1]]) < gap / 5
        in_burst[events] = sudden and np.median(steps[events[:-1]]) > 2.5 * scatter

    order = np.lexsort((log_tec, instant))
    order = order[~in_burst[order]]
    starts = np.ones(len(order), dtype=bool)
    if has_flashes:
        starts[1:] = (np.diff(instant[order]) > 0) | (np.diff(log_tec[order]) > 3 * scatter)
    of_event = np.full(len(elapsed), -1)
    of_event[order] = np.cumsum(starts) - 1

    size = np.bincount(of_event[order])
    first = np.flatnonzero(starts)
    median = (tec[order][first + (size - 1) // 2] + tec[order][first + size // 2]) / 2
    mean_time = np.bincount(of_event[order], elapsed[order]) / size
    repeats = np.flatnonzero((np.diff(of_event) == 0) & ~in_burst[1:])
    return Flashes(mean_time, median, size, of_event, np.c_[tec[repeats], tec[repeats + 1]])

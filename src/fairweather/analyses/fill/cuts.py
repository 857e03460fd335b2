"""Where to cut test gaps out of an observed series."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np

from fairweather.record.runs import runs
from fairweather.timeline import spanned

#: The largest share of a series that a single long cut may hide.
MOST_HIDDEN = 0.6
#: The most cuts of one length in a round.
MOST_CUTS = 200
#: Each length hides at least this part of a round's share, for rare large errors to show.
LEAST_PART = 0.1


def gaps_of(missing: np.ndarray) -> np.ndarray:
    """Each stretch of True, as a row of start and stop."""
    return np.column_stack(runs(missing)).cumsum(axis=1)


def lengths_of(gaps: np.ndarray) -> np.ndarray:
    """The number of steps in each gap."""
    return gaps[:, 1] - gaps[:, 0]


def steps_of(gaps: np.ndarray) -> np.ndarray:
    """Every step of the gaps, one gap after another."""
    return spanned(gaps[:, 0], lengths_of(gaps))


def tested_lengths(lengths: list[timedelta], step: timedelta) -> np.ndarray:
    """The lengths of test gaps in steps, from one step up."""
    steps = [max(round(length / step), 1) for length in lengths]
    # A fine step would leave nothing between one step and the shortest length.
    bridge = [4**power for power in range(1, 12) if 3 * 4**power <= min(steps)]
    return np.unique([1, *bridge, *steps])


def nearest_length(lengths: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """For each length, the one of `tested` that is nearest in ratio."""
    return tested[np.sqrt(tested[1:] * tested[:-1]).searchsorted(lengths)]


def spacing(observed: np.ndarray) -> float:
    """The usual number of steps between readings: 3 for three-hourly reports on an hourly grid."""
    return float(np.median(np.diff(np.flatnonzero(observed))))


def rounds_of_cuts(
    observed: np.ndarray,
    usual: np.ndarray,
    needed: np.ndarray,
    rounds: int,
    hidden: float,
    rng: np.random.Generator,
) -> Iterator[np.ndarray]:
    """Sets of gaps, as rows of start and stop, that are each hidden and filled together.

    Lengths that are short for the record share rounds. A long one, which is cut only if it is
    among the `needed`, has rounds of its own, so that enough is always left to learn from.
    """
    span = observed.sum() * spacing(observed)
    lengths = np.union1d(usual, needed)
    short = lengths[lengths <= span / 20]
    shares = hidden * np.maximum(np.sqrt(short) / np.sqrt(short).sum(), LEAST_PART)
    plans = [dict(zip(short, shares, strict=True))]
    plans += [{length: hidden} for length in needed if span / 20 < length < span]
    for plan in plans:
        counts = {
            n: int(np.clip(round(share * span / n), 1, MOST_CUTS)) for n, share in plan.items()
        }
        for _ in range(rounds):
            if len(cuts := _place(observed, counts, rng)):
                yield cuts


def _place(observed: np.ndarray, counts: dict[int, int], rng: np.random.Generator) -> np.ndarray:
    """Cuts that start on an observation, hide a fair number, and do not touch one another."""
    steps = np.flatnonzero(observed)
    seen = np.append(0, observed.cumsum())
    usual_spacing = spacing(observed)
    taken = np.zeros(len(observed), bool)
    cuts: list[tuple[int, int]] = []
    for length, count in sorted(counts.items(), reverse=True):
        starts = rng.choice(steps, 20 * count)
        starts = starts[starts + length <= len(observed)]
        hidden = seen[starts + length] - seen[starts]
        fair = (3 * hidden * usual_spacing >= length) & (hidden <= MOST_HIDDEN * len(steps))
        enough = len(cuts) + count
        for start in starts[fair]:
            if not taken[start : start + length].any():
                margin = 2 + length // 10
                taken[max(start - margin, 0) : start + length + margin] = True
                cuts.append((start, start + length))
            if len(cuts) == enough:
                break
    return np.array(sorted(cuts))

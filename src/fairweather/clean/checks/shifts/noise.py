"""What a healthy sensor's daily residuals look like, and how far a given fault stands out of that.

They are weather, which lasts for days and whose size follows the season, plus a slow wander, plus
a yearly cycle. A fault is fitted against all three at once by generalised least squares, so a long
one is not mistaken for the season, and a sharp edge counts for more than a gradual rise.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.ndimage import median_filter

from fairweather.clean.checks.shifts.daily import running_mean

#: Days are pooled into at most this many bins, which bounds the cost.
MOST_BINS = 250
#: The wander's memory in days.
MEMORY = 90
#: Its variance, as shares of a day's: for the instruments, and for an odd season. The
#: second grows once a day's error exceeds the least fault, as between mountain valleys.
INSTRUMENTS, ODD_SEASON = 0.15, 0.02
#: The instruments' part counts a daily error of up to this share of the least fault. Any more
#: is the weather between the sites.
STEADY = 0.3
#: The prior standard deviation of each yearly harmonic, as a multiple of a day's.
HARMONICS = (3, 1, 0.3)


class Change(NamedTuple):
    """A fault from day `start` until before day `end`.

    Its shape is `shift`, `drift`, or `held` for a drift that then stays as it is.
    """

    shape: str
    start: int
    end: int
    size: float = 0
    score: float = 0
    """The size in standard errors."""
    large: bool = True
    """Whether it is large enough to report."""
    ambiguous: bool = False
    """Whether a fault of the other sign, on the other side of its sharp edge, fits as well."""

    def profile(self, days: int) -> np.ndarray:
        """The share of its size that the fault has on each day."""
        day = np.arange(days)
        within = (day >= self.start) & ((day < self.end) | (self.shape == "held"))
        ramp = np.minimum((day - self.start + 0.5) / (self.end - self.start), 1)
        return within * (1.0 if self.shape == "shift" else ramp)

    def offsets(self, days: int) -> np.ndarray:
        """What it adds to each day."""
        return self.size * self.profile(days)


@dataclass
class Scan:
    """Daily residuals, with NaN where there is none, and the model of their healthy noise."""

    residual: np.ndarray
    least: float
    """The least size of a fault that is reported."""

    def __post_init__(self) -> None:
        residual, known = self.residual, ~np.isnan(self.residual)
        self.width = -(-len(residual) // MOST_BINS)
        self.firsts = np.arange(0, len(residual), self.width)
        squares = np.full(len(residual), np.nan)
        squares[known], usual, persistence = _weather(residual[known])
        self.error = usual**0.5
        variance = 0.3 * usual + 0.7 * running_mean(np.minimum(squares, 16 * usual), 31)
        self.weight = known / np.fmax(variance, squares / 2)
        total = np.add.reduceat(self.weight, self.firsts)
        self.seen = total > 0
        self.share = self.weight / np.repeat(np.maximum(total, 1e-300), self.width)[: len(known)]
        self.means = self.binned(np.where(known, residual - np.nanmedian(residual), 0))

        # Each covariance is a function of the lag between two bins, scaled for each of them.
        bins, lags, within = (
            np.flatnonzero(self.seen),
            self.firsts,
            np.arange(1 - self.width, self.width),
        )
        lag, variance = np.abs(bins[:, None] - bins), variance[self.firsts[self.seen]]
        weather = persistence ** np.abs(lags[:, None] + within) @ (1 - np.abs(within) / self.width)
        wander = INSTRUMENTS * np.minimum(variance, (STEADY * self.least) ** 2)
        wander = np.sqrt(wander + ODD_SEASON * max(usual / self.least**2, 1) * variance)
        cycle = np.cos(2 * np.pi * np.outer(lags, [1, 2, 3]) / 365.25) @ np.square(HARMONICS)
        self.slow = np.outer(wander, wander) * np.exp(-lags / MEMORY)[lag]
        self.slow += (usual * (1e4 + cycle))[lag]  # the level itself is unknown
        fast = weather[lag] * np.outer(total[bins] ** -0.5, total[bins] ** -0.5)
        self.precision = np.zeros((len(total), len(total)))
        self.precision[np.ix_(bins, bins)] = cho_solve(
            cho_factor(self.slow + fast), np.eye(len(bins))
        )

    def binned(self, daily: np.ndarray) -> np.ndarray:
        """The weighted mean of each bin's days."""
        return np.add.reduceat(daily * self.share, self.firsts)

    def fit(self, change: Change) -> Change:
        """A change of that shape and those dates, with its size and score in this series."""
        shape = self.binned(change.profile(len(self.residual)))
        weights = self.precision @ shape
        information = max(float(weights @ shape), 1e-12)
        size = float(weights @ self.means) / information
        return change._replace(size=size, score=size * information**0.5)


def _weather(residual: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Each day's squared departure, their usual variance, and a day's correlation with the next.

    Departures are from a running median, which keeps a fault's edges and passes over a heat wave.
    It also follows the weather a little, so the correlation gets Kendall's correction for a
    series as short as its window, and the variance is raised to match.
    """
    window = 15 if len(residual) > 60 else 7
    departure = residual - median_filter(residual, window, mode="mirror")
    variance = _robust_variance(departure)
    seen = float(np.clip(1 - _robust_variance(np.diff(residual)) / variance / 2, 0, 0.65))
    persistence = min(seen + (1 + 3 * seen) / window, 0.85)
    raised = (1 - seen) / (1 - persistence)
    return raised * departure**2, raised * variance, persistence


def _robust_variance(values: np.ndarray) -> float:
    """The variance that a normal distribution with the same 80th percentile of size would have."""
    return max(float(np.quantile(np.abs(values), 0.8)) / 1.28, 1e-4) ** 2

"""The two models of a pass that compete to explain it: orbit geometry, and plain bowls.

A pass has four shared parameters (the level, slope and bend of a trend in time, and a gain), and
each storm has four of its own. Their priors were set on simulated passes.
"""

import numpy as np

from fairweather.analyses.storms.model.flashes import USUAL_SCATTER, Flashes, Scale
from fairweather.analyses.storms.settings import Detector
from fairweather.record.sites import EARTH_RADIUS_KM

EARTH_GRAVITY = 398_600.4  # km^3/s^2

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


class _Model:
    """A model of one pass, with time from -1 to 1, and TEC as a `height` on its own `scale`.

    `curves` takes `shared` (fits, 4) and `own` (fits, storms, 4). It gives heights (fits, storms,
    times), their gradient in the eight parameters, and how far each is in view (0 to 1).
    `candidates` gives the own parameters, heights and scatter of storms to try, a row each.
    """

    shared: np.ndarray  # the means, then the standard deviations, of Gaussian priors
    own: np.ndarray  # likewise; a storm's first parameter is its time of closest approach
    levels: np.ndarray  # the background is bands at these heights, times the gain, over the trend
    level_counts: np.ndarray  # the prior on the bands' shares, as a count of flashes in each
    level_width: float
    blur = 0.0  # how much the bands widen with the trend's slope
    log_weight: float  # the Jacobian of `height` and a prior, so that shapes' scores compare

    def __init__(self, flashes: Flashes, scale: Scale, scatter: float) -> None:
        first, last = flashes.elapsed.min(), flashes.elapsed.max()
        self.middle, self.half_span = (first + last) / 2, (last - first) / 2
        self.time = (flashes.elapsed - self.middle) / self.half_span
        self.powers = np.vander(self.time, 3, increasing=True)
        self.scale, self.height = scale, scale.to_height(flashes.tec)
        # A flash's events share part of their error, so their median is no better than this.
        self.precision = 1 / (0.15 + 0.85 / flashes.size)
        steps = np.abs(np.diff(scale.to_height(flashes.pairs)))
        measured = len(steps) >= 10 and np.median(steps) > 0
        self.scatter = 1.05 * float(np.median(steps)) if measured else scatter
        self.scatter_count = 8.0 if measured else 2.0  # the prior's weight, in flashes


class OrbitShape(_Model):
    """Log TEC is one ionosphere, a thin shell, plus the log obliquity of each path through it.

    A storm is then fixed by where it stands: its time of closest approach and its angle from the
    ground track, with a small offset and tilt for the local ionosphere. The trend is that of
    vertical TEC where the path pierces the shell. The gain takes up the error in the scale's zero.
    """

    name = "orbit"
    blur = 0.15
    log_prior_odds = 6.0  # against plain bowls

    def __init__(self, flashes: Flashes, settings: Detector, scale: Scale) -> None:
        super().__init__(flashes, scale, USUAL_SCATTER)
        self.log_weight = self.log_prior_odds - np.sum(self.height + np.log(scale.unit))
        # Angles are at the Earth's centre. `horizon` is the cosine of the widest that is in view.
        radius = EARTH_RADIUS_KM + settings.altitude
        self.horizon = EARTH_RADIUS_KM / radius
        self.shell = EARTH_RADIUS_KM / (EARTH_RADIUS_KM + settings.shell_height)
        self.sweep = float(np.sqrt(EARTH_GRAVITY / radius**3) * self.half_span)
        reach = np.arccos(self.horizon)
        # A path from the horizon pierces the shell this share of the way to the satellite.
        self.pierce = float(np.arccos(self.shell) / reach)
        self.own = np.array([[0, 0.35 * reach, 0, 0], [0.65, 0.22 * reach, 0.025, 0.005]])

        # Stray flashes fall evenly over the ground in view, so most are near the horizon.
        places = self.log_obliquity(np.linspace(self.horizon, 1, 400))
        self.level_width = places.max() / 19
        self.levels = self.level_width * 1.4 * np.arange(-1, 17)
        near = np.exp(-0.5 * ((places[:, None] - self.levels) / (0.7 * self.level_width)) ** 2)
        self.level_counts = 100 * near.sum(0) / near.sum() + 0.1

        slope = np.polyfit(self.time, self.height, 1)[0] / 2
        level = np.quantile(self.height - slope * self.time, 0.85) - places.max()
        self.shared = np.array([[level, slope, 0, 1], [0.4, 0.3, 0.02, 0.22]])

        along, across = np.meshgrid(np.linspace(-1.1, 1.1, 56), np.linspace(0.04, 0.76, 24) * reach)
        self.grid = np.c_[along.ravel(), across.ravel(), np.zeros((along.size, 2))]
        closest, across = self.grid.T[:2].astype(np.float32)[..., None]
        since = self.time.astype(np.float32) - closest
        cosine = np.cos(across) * np.cos(self.sweep * since)
        self.obliquities = np.where(cosine > self.horizon, self.log_obliquity(cosine), 99)
        self.pierce_times = closest + self.pierce * since

    def log_obliquity(self, cosine: np.ndarray) -> np.ndarray:
        """The log of slant over vertical TEC, for a place at an angle of this cosine.

        Obliquity is 1 / sqrt(1 - (R cos(elevation) / (R + shell height))^2), up to the horizon.
        """
        horizon, cosine = self.horizon, np.maximum(cosine, self.horizon)
        cos_elevation_squared = (1 - cosine**2) / (1 + horizon**2 - 2 * horizon * cosine)
        return -0.5 * np.log1p(-(self.shell**2) * cos_elevation_squared)

    def curves(self, shared: np.ndarray, own: np.ndarray, time: np.ndarray) -> Arrays:
        level, slope, bend, gain = shared.T[..., None, None]
        closest, across, offset, tilt = own.transpose(2, 0, 1)[..., None]
        since = time - closest
        cos_along, cos_across = np.cos(self.sweep * since), np.cos(across)
        cosine = cos_across * cos_along
        obliquity, further = self.log_obliquity(np.array([cosine, cosine - 1e-7]))
        steepness = gain * (obliquity - further) / 1e-7
        where = closest + self.pierce * since
        by_closest = steepness * cos_across * np.sin(self.sweep * since) * self.sweep
        by_closest += (slope + 2 * bend * where) * (1 - self.pierce) - tilt
        by_across, one = -steepness * np.sin(across) * cos_along, np.ones_like(since)
        gradient = np.stack(
            [one, where, where**2, obliquity, by_closest, by_across, one, since], -1
        )
        height = level + (slope + bend * where) * where + gain * obliquity + offset + tilt * since
        return height, gradient, np.clip(0.7 + 50 * (cosine - self.horizon), 0, 1)

    def candidates(self, shared: np.ndarray) -> Arrays:
        level, slope, bend, gain = shared.astype(np.float32)
        where = self.pierce_times
        height = level + (slope + bend * where) * where + gain * self.obliquities
        return self.grid, height, np.full(len(height), 1.25 * self.scatter)


class BowlShape(_Model):
    """Standardised TEC, in which storms are unrelated parabolas that open upward.

    A storm's parameters are the time and height of its lowest point and the log of its curvature,
    and then a small change to the power 2, for flanks that are straighter or steeper.
    """

    name = "quadratic"
    own = np.array([[0, -0.5, 1.5, 0], [0.7, 1.3, 1.5, 0.3]])
    shared = np.array([[0, 0, 0, 1], [0.12, 0.25, 0.12, 0.06]])
    level_counts = np.full(14, 6.0)

    def __init__(self, flashes: Flashes, rng: np.random.Generator) -> None:
        super().__init__(flashes, Scale(flashes.tec, log=False), scatter=0.12)
        self.log_weight = -len(self.time) * np.log(self.scale.unit)
        self.levels = np.linspace(max(self.height.min(), -5), min(self.height.max(), 5), 14)
        self.level_width = 0.75 * (self.levels[1] - self.levels[0])
        self.rng = rng

    def curves(self, shared: np.ndarray, own: np.ndarray, time: np.ndarray) -> Arrays:
        lowest, floor, log_curvature, change = own.transpose(2, 0, 1)[..., None]
        since = time - lowest
        # The power bends the curve about a typical half width, and leaves its vertex smooth.
        reach = np.log(0.1 + 10 * since**2) / 2
        curvature = np.exp(log_curvature + change * reach)
        rise, one = curvature * since**2, np.ones_like(since)
        by_lowest = -since * (2 * curvature + rise * change / (0.01 + since**2))
        return floor + rise, np.stack([0 * one] * 4 + [by_lowest, one, rise, rise * reach], -1), one

    def candidates(self, shared: np.ndarray) -> Arrays:
        """Parabolas through three flashes at a time, drawn near each other (as in RANSAC)."""
        draws, count = 3000, len(self.time)
        middle = self.rng.integers(1, count - 1, draws)
        reach = count * self.rng.uniform(0.04, 0.35, draws) * self.rng.uniform(0.4, 1, (2, draws))
        before, after = np.ceil(reach).astype(int)
        triples = np.array([middle - before, middle, middle + after])
        triples = triples[:, (triples[0] >= 0) & (triples[2] < count)]
        triples = triples[:, (np.diff(self.time[triples], axis=0) > 1e-3).all(0)]
        time, height = self.time[triples], self.height[triples]
        slopes = np.diff(height, axis=0) / np.diff(time, axis=0)
        curvature = np.maximum((slopes[1] - slopes[0]) / (time[2] - time[0]), 1e-9)
        lowest = (time[0] + time[1] - slopes[0] / curvature) / 2
        floor = height[1] - curvature * (time[1] - lowest) ** 2
        own = np.c_[lowest, floor, np.log(curvature), np.zeros_like(floor)]
        mean, sd = self.own
        own = np.vstack([own[(np.abs(own - mean) < 3 * sd).all(1)], mean]).astype(np.float32)
        since = self.time.astype(np.float32) - own[:, :1]
        scatter = self.scatter * self.rng.choice([0.7, 1.2, 2], len(own))
        return own, own[:, 1:2] + np.exp(own[:, 2:3]) * since**2, scatter


Shape = OrbitShape | BowlShape

"""Method 1: noise rejection, hierarchical clustering and extrapolation with zones of ownership.

Burr, Mielke and Jacobson (2001), "Identifying Storms in Noisy Radio Frequency Data via
Satellite", LA-UR-01-4874. Every stage gives each event's cluster, with 0 for noise.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from fairweather.analyses.storms.matching import overlaps
from fairweather.analyses.storms.model.flashes import MAD_TO_SD
from fairweather.analyses.storms.passes import Pass
from fairweather.analyses.storms.settings import Factors, Published

#: The intersection over union at which a cluster of settings B confirms one of settings A.
_CONFIRMED = 0.5


class Quadratic(NamedTuple):
    """TEC as a quadratic in time, fitted to a cluster."""

    near: np.ndarray  # whether each event of the pass is within `zone` of it
    beyond: np.ndarray  # how far in time each lies outside the cluster
    duration: float
    reasonable: bool  # whether its scatter, duration, range and curvature are a storm's


class Method1:
    """The method on one standardised pass. Each stage is kept, for other factors to reuse."""

    def __init__(self, points: np.ndarray, settings: Published) -> None:
        self.points, self.settings = points, settings
        distances = cdist(points, points, settings.metric)
        self.neighbours = (distances <= settings.radius).sum(1) - 1
        self.density = np.exp(-2 * (distances / settings.radius) ** 2).sum(1)
        self._tree, self._cut = cache(self._build_tree), cache(self._cut_tree)
        self._quadratic, self._finish = cache(self._fit), cache(self._extend_and_check)

    def dense(self, f1: float, f2: int) -> np.ndarray:
        """Which events are not rejected as noise."""
        return (self.density >= np.quantile(self.density, f1)) & (self.neighbours >= f2)

    def clusters(self, factors: Factors) -> np.ndarray:
        """The clusters that are large enough, numbered from the largest."""
        ranked, sizes = self._cut(factors.f1, factors.f2, factors.f3)
        large = np.count_nonzero(sizes >= max(factors.f4 * len(ranked), factors.f5))
        return ranked * (ranked <= large)

    def extended(self, factors: Factors) -> np.ndarray:
        """The clusters with the events that they alone own."""
        return self._finish(self.clusters(factors).tobytes(), factors.f6)[0]

    def checked(self, factors: Factors) -> np.ndarray:
        """The extended clusters that pass the final checks: the result of one set of factors."""
        return self._finish(self.clusters(factors).tobytes(), factors.f6)[1]

    def storms(self, a: Factors, b: Factors) -> np.ndarray:
        """The clusters of settings A that settings B confirm, and that pass the final checks."""
        clusters = self.checked(a)
        return keep(clusters, overlaps(clusters, self.extended(b)).max(1, initial=0) >= _CONFIRMED)

    def check(self, clusters: np.ndarray) -> np.ndarray:
        """The clusters that pass the final checks."""
        return keep(clusters, np.array([fit.reasonable for fit in self._fits(clusters)], bool))

    def _build_tree(self, f1: float, f2: int) -> tuple[np.ndarray, np.ndarray | None]:
        dense = self.dense(f1, f2)
        if dense.sum() < 3:
            return dense, None
        return dense, linkage(self.points[dense], self.settings.linkage, self.settings.metric)

    def _cut_tree(self, f1: float, f2: int, f3: float) -> tuple[np.ndarray, np.ndarray]:
        dense, tree = self._tree(f1, f2)
        ranked = np.zeros(len(dense), dtype=int)
        if tree is not None:
            branch = fcluster(tree, np.quantile(tree[:, 2], f3), "distance")
            ranked[dense] = np.argsort(np.argsort(-np.bincount(branch), kind="stable"))[branch] + 1
        return ranked, np.bincount(ranked)[1:]

    def _fit(self, key: bytes) -> Quadratic:
        members, (time, tec), settings = np.frombuffer(key, bool), self.points.T, self.settings
        powers = np.vander(time, 3)
        coefficients = np.linalg.lstsq(powers[members], tec[members])[0]
        residuals = np.abs(tec - powers @ coefficients)
        mad, first, last = np.median(residuals[members]), time[members].min(), time[members].max()
        reasonable = (
            mad <= settings.max_mad
            and last - first >= settings.min_duration
            and np.ptp(tec[members]) >= settings.min_range
            and (coefficients[0] > 0 or not settings.concave_up)
        )
        near = residuals <= settings.zone * MAD_TO_SD * mad
        return Quadratic(near, np.maximum(first - time, time - last), last - first, reasonable)

    def _fits(self, clusters: np.ndarray) -> list[Quadratic]:
        return [self._quadratic((clusters == k + 1).tobytes()) for k in range(clusters.max())]

    def _extend_and_check(self, key: bytes, f6: float) -> tuple[np.ndarray, np.ndarray]:
        clusters = np.frombuffer(key, dtype=int)
        owned = [fit.near & (fit.beyond <= f6 * fit.duration) for fit in self._fits(clusters)]
        zones = np.array([np.zeros(len(clusters), dtype=bool), *owned])
        extended = np.where((clusters == 0) & (zones.sum(0) == 1), zones.argmax(0), clusters)
        return extended, self.check(extended)


def standardise(one: Pass) -> np.ndarray:
    """Time and TEC, a column each, with mean 0 and variance 1 (or 0, if constant)."""
    points = np.c_[one.elapsed, one.tec]
    return (points - points.mean(0)) / np.where(np.ptp(points, axis=0) > 0, points.std(0), 1)


def keep(clusters: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Number the kept clusters from 1, and call the others noise."""
    return np.r_[0, kept.cumsum() * kept][clusters]

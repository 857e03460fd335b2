"""The methods that the detector is compared with, under one signature.

Gaussian clusters follow Banfield and Raftery (1993), and curves follow Stanford and Raftery
(2000), with quadratics for their principal curves. Noise is uniform over the pass's box.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import HDBSCAN

from fairweather.analyses.storms.passes import Pass
from fairweather.analyses.storms.published.method1 import Method1, keep, standardise
from fairweather.analyses.storms.settings import Settings

#: No cluster is thinner than this, in standard deviations of the pass.
_THINNEST = 0.02
_ROUNDS = 25


class Clustering(NamedTuple):
    """Each event's cluster (0 is noise) and, for a mixture, the BIC of 0, 1, 2... clusters."""

    storm: np.ndarray
    bic: tuple[float, ...] = ()


def _gaussians(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    time, tec = points.T[:, None] - (weights @ points).T[..., None]
    pairs = time * time, time * tec, tec * tec
    along, mixed, across = ((weights * each).sum(1, keepdims=True) for each in pairs)
    along, across = along + _THINNEST**2, across + _THINNEST**2
    determinant = along * across - mixed**2
    squared = (across * pairs[0] - 2 * mixed * pairs[1] + along * pairs[2]) / determinant
    return np.exp(-squared / 2) / (2 * np.pi * np.sqrt(determinant))


def _curves(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Uniform in time along a quadratic, with ends that fade, and Gaussian about it."""
    time, tec = points.T
    powers = np.vander(time, 3)
    weighted = powers.T * weights[:, None]
    coefficients = np.linalg.solve(weighted @ powers + 1e-9 * np.eye(3), weighted @ tec[:, None])
    squared = (tec - (powers @ coefficients)[..., 0]) ** 2
    variance = (weights * squared).sum(1, keepdims=True) + _THINNEST**2
    from_middle = np.abs(time - (weights @ time)[:, None])
    half = np.sqrt(3 * (weights * from_middle**2).sum(1, keepdims=True) + _THINNEST**2)
    along = (1 - np.tanh(5 * (from_middle / half - 1))) / (4 * half)
    return along * np.exp(-squared / variance / 2) / np.sqrt(2 * np.pi * variance)


#: Each mixture's density, given the events' weights in a cluster, and a cluster's parameters:
#: a mean, a covariance and a share; or Stanford and Raftery's DF + 2.
MIXTURES = {"gaussian_mixture": (_gaussians, 6), "curve_mixture": (_curves, 5)}


def cluster(points: np.ndarray, dense: np.ndarray, model: str, most: int) -> Clustering:
    """Fit up to `most` clusters by EM, from Ward's clustering of the `dense` events.

    BIC is 2 log(likelihood) - M log(N), for M parameters and N events: the higher the better.
    """
    densities, parameters = MIXTURES[model]
    noise = 1 / np.maximum(np.ptp(points, axis=0), _THINNEST).prod()
    clusters, bic = [np.zeros(len(points), dtype=int)], [2 * len(points) * np.log(noise)]
    counts = np.arange(1, min(most, dense.sum() // parameters) + 1)
    if not len(counts):
        return Clustering(clusters[0], tuple(bic))

    # All the fits advance together. A row is one source of one fit: its noise, or a cluster.
    fit = np.repeat(counts - 1, counts + 1)
    source = np.concatenate([np.arange(count + 1) for count in counts])
    in_fit, is_cluster = np.eye(len(counts))[fit].T, source > 0
    tree, start = linkage(points[dense], "ward"), np.zeros((len(counts), len(points)), dtype=int)
    start[:, dense] = [fcluster(tree, count, "maxclust") for count in counts]
    membership = (start[fit] == source[:, None]) + 1e-3
    density = np.full(membership.shape, noise)
    for _ in range(_ROUNDS):
        sizes = membership.sum(1, keepdims=True) + 1e-9
        density[is_cluster] = densities(points, (membership / sizes)[is_cluster])
        joint = density * (sizes / (in_fit @ sizes)[fit])
        likelihood = in_fit @ joint
        membership = joint / likelihood[fit]
    clusters += [membership[fit == count - 1].argmax(0) for count in counts]
    bic += list(2 * np.log(likelihood).sum(1) - counts * parameters * np.log(len(points)))
    return Clustering(clusters[int(np.argmax(bic))], tuple(bic))


def _mixture(one: Pass, settings: Settings, model: str) -> Clustering:
    """A mixture with noise, from the denser half of the events, then Method 1's final checks."""
    method = Method1(standardise(one), settings.published)
    dense = method.dense(f1=0.5, f2=0)
    clusters, bic = cluster(method.points, dense, model, settings.comparison.most_clusters)
    large = np.bincount(clusters)[1:] >= settings.comparison.smallest
    return Clustering(method.check(keep(clusters, large)), bic)


def _method_1(one: Pass, settings: Settings) -> Clustering:
    published = settings.published
    return Clustering(Method1(standardise(one), published).storms(published.a, published.b))


def _hdbscan(one: Pass, settings: Settings) -> Clustering:
    size = settings.comparison.smallest
    if len(one.tec) < size:
        return Clustering(np.zeros(len(one.tec), dtype=int))
    return Clustering(HDBSCAN(size, copy=True).fit_predict(standardise(one)) + 1)


RIVALS: dict[str, Callable[..., Clustering]] = {
    "method_1": _method_1,
    **{name: partial(_mixture, model=name) for name in MIXTURES},
    "hdbscan": _hdbscan,
}

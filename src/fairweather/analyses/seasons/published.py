"""The published method: k-means on the days of the scaled climatology (ISTA 331, homework 4)."""

from typing import NamedTuple

import numpy as np

from fairweather.modelling.cycles import Floats
from fairweather.modelling.splitters import Positions

K_MEANS = "k-means"


class Clusters(NamedTuple):
    """Each day's cluster, and the centroids as (clusters, variables)."""

    labels: Positions
    centroids: Floats


def cluster_days(scaled: Floats, k: int) -> Clusters:
    """Run Lloyd's algorithm on (days, variables), from `k` evenly spaced days to a standstill.

    A cluster that is left empty starts again at the day that is farthest from its centroid.
    There must be `k` different days.
    """
    centroids, seen = scaled[np.arange(k) * (len(scaled) // k)], set()
    while True:
        distances = np.square(scaled[:, None] - centroids).sum(axis=2)
        labels = distances.argmin(axis=1)
        if len(empty := np.setdiff1d(np.arange(k), labels)):
            centroids[empty[0]] = scaled[distances.min(axis=1).argmax()]
        elif labels.tobytes() in seen:
            return Clusters(labels, centroids)
        else:
            seen.add(labels.tobytes())
            centroids = np.array([scaled[labels == each].mean(axis=0) for each in range(k)])


def cluster_scores(clusters: Clusters, scaled: Floats) -> dict[str, float]:
    """The summed distances from the centroids, the year's changes of label, and the fit."""
    residuals = scaled - clusters.centroids[clusters.labels]
    return {
        "distortion": np.linalg.norm(residuals, axis=1).sum(),
        "changes": (clusters.labels != np.roll(clusters.labels, 1)).sum(),
        "explained": 1 - np.square(residuals).mean() / scaled.var(axis=0).mean(),
    }

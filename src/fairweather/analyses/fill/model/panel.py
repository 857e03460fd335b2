"""The series that a model reads, which have gaps of their own.

Their anomalies are taken as jointly Gaussian. A missing input is replaced by its expectation given
the observed ones, which for a linear model is the same as leaving that input out, and its variance
is kept, so that nothing unobserved passes for an observation.
"""

from collections.abc import Iterator

import numpy as np

from fairweather.analyses.fill.model.cycles import Cycles, pieces
from fairweather.modelling.features import last_observed

BATCH_ROWS = 4000


class Panel:
    """Inputs of shape (steps, series), as standardised `anomalies` and standardised `levels`.

    Each of `groups` lists the series of one variable.
    """

    def __init__(self, values: np.ndarray, groups: list[list[int]], cycles: Cycles) -> None:
        self.missing = np.isnan(values)
        normals, shared = _shared_anomalies(values, groups, cycles)
        anomalies = values - normals
        std = np.nanstd(anomalies, axis=0) + 1e-9
        self.anomalies = np.where(self.missing, shared, anomalies) / std
        self._edge_precision, edge_mean = edges = np.zeros((2, *values.shape), np.float32)
        for group in groups:
            # A gap's edges mostly repeat what the group says, so they count when it is silent.
            weight = (1 + np.sum(~self.missing[:, group], axis=1)) ** -2.0
            for index in group:
                edges[..., index] = weight * _edge_evidence(anomalies[:, index] / std[index])
        # Expectation-maximisation of the covariance, with the group's anomaly as a first guess.
        scatter, size = 0.01 * len(values) * np.eye(len(std)), len(std)
        for _ in range(3):
            scatter += self.anomalies.T @ self.anomalies
            self._precision = np.linalg.inv(scatter / len(values) + 1e-4 * np.eye(size))
            scatter[:] = 0
            for steps, columns, precision in self._batches():
                known = np.where(self.missing[steps], 0, self.anomalies[steps])
                evidence = np.take_along_axis(
                    edge_mean[steps] - known @ self._precision, columns, 1
                )
                covariance = np.linalg.inv(precision)
                self.anomalies[steps[:, None], columns] = (covariance * evidence[:, None]).sum(2)
                cells = (columns[:, :, None] * size + columns[:, None, :]).ravel()
                scatter += np.bincount(cells, covariance.ravel(), size**2).reshape(size, size)
        self.levels = standardise(np.where(self.missing, normals + self.anomalies * std, values))

    def added_variance(self, weights: np.ndarray) -> np.ndarray:
        """The variance that missing inputs leave in `anomalies @ weights`."""
        variance = np.zeros(len(self.missing))
        for steps, columns, precision in self._batches():
            part = weights[columns]
            variance[steps] = (part * np.linalg.solve(precision, part[..., None])[..., 0]).sum(1)
        return variance

    def _batches(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Steps that lack equally many inputs, which inputs those are, and their precision."""
        counts = self.missing.sum(axis=1)
        for count in np.unique(counts[counts > 0]):
            for steps in pieces(np.flatnonzero(counts == count), BATCH_ROWS):
                columns = np.nonzero(self.missing[steps])[1].reshape(-1, count)
                precision = self._precision[columns[:, :, None], columns[:, None, :]]
                diagonal = np.arange(count)
                precision[:, diagonal, diagonal] += self._edge_precision[steps[:, None], columns]
                yield steps, columns, precision


def standardise(values: np.ndarray) -> np.ndarray:
    """Each column with a mean of 0 and a variance of 1."""
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)


def _edge_evidence(series: np.ndarray) -> np.ndarray:
    """What a gap's edges say of each step in it, for a standardised first-order autoregression.

    Returned in information form: the precision added, and that precision times the value implied.
    """
    changes = np.diff(series)
    changes = changes[np.isfinite(changes)]
    autocorrelation = np.clip(1 - np.mean(changes**2) / 2, 0, 0.9999) if len(changes) else 0.0
    evidence = np.zeros((2, len(series)))
    for order in slice(None), slice(None, None, -1):
        edge, age = (each[order] for each in last_observed(series[order]))
        steps = np.flatnonzero(np.isfinite(edge) & (age > 0))
        correlation = float(autocorrelation) ** age[steps]
        evidence[:, steps] += [correlation, edge[steps]] * (correlation / (1 - correlation**2))
    return evidence


def _shared_anomalies(
    values: np.ndarray, groups: list[list[int]], cycles: Cycles
) -> tuple[np.ndarray, np.ndarray]:
    """Each series' normals, and the anomaly that it shares with the others of its group.

    They are fitted in turn, so that a site that ran only in a hot week does not pass for hot.
    Series that are nearly whole need no second turn.
    """
    member = np.zeros((values.shape[1], len(groups)), np.float32)
    for number, group in enumerate(groups):
        member[group, number] = 1
    counts, shared = np.maximum(np.isfinite(values) @ member, 1), np.zeros_like(values)
    for _ in range(3 if np.isnan(values).mean(axis=0).max() > 0.2 else 1):
        normals = cycles.normals(values - shared)
        shared = (np.where(np.isnan(values), 0, values - normals) @ member / counts) @ member.T
    return normals, shared

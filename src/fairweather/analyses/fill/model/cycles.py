"""The daily and yearly cycles as regressors, and a matrix that a long record need not hold."""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
import pandas as pd

from fairweather.modelling.cycles import fit_with_gaps, harmonics
from fairweather.settings import DAY, YEAR

#: A design matrix is held whole up to this many rows, and otherwise built when it is needed.
HELD_ROWS = 50_000
#: It is worked on in pieces of this many rows, which stay in the processor's cache.
PIECE_ROWS = 512


def thin(rows: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of `rows`. They are drawn, since a stride could fall in step with the day."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(len(rows)).choice(rows, most, replace=False))


def pieces(rows: np.ndarray, most: int = PIECE_ROWS) -> list[np.ndarray]:
    """`rows` in order, at most `most` at a time."""
    return [rows[start : start + most] for start in range(0, len(rows), most)]


class Design:
    """A design matrix of `size` rows, any of which `build` can make."""

    def __init__(self, build: Callable[[np.ndarray], np.ndarray], size: int) -> None:
        self.size, self._build, self._held = size, build, None
        if size <= HELD_ROWS:
            self._held = np.empty((size, build(np.arange(1)).shape[1]), np.float32)
            for rows in pieces(np.arange(size)):
                self._held[rows[0] : rows[-1] + 1] = build(rows)

    def at(self, rows: np.ndarray) -> np.ndarray:
        """A copy of some rows."""
        return self._build(rows) if self._held is None else self._held.take(rows, axis=0)

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        weights = weights.astype(np.float32)
        if self._held is not None:
            return self._held @ weights
        parts = pieces(np.arange(self.size), 8 * PIECE_ROWS)
        return np.concatenate([self._build(rows) @ weights for rows in parts])


class Cycles:
    """The cycles that a record can show. Part of a year says nothing of the rest of it."""

    def __init__(self, times: pd.DatetimeIndex, step: timedelta) -> None:
        #: The steps in a day and in an hour, or 1 if a step is longer.
        self.day, self.hour = max(DAY // step, 1), max(DAY // step // 24, 1)
        yearly = min(3, YEAR // step // 2) if times[-1] - times[0] >= 0.8 * YEAR else 0
        self._daily = harmonics(times[: self.day], DAY, min(6, self.day // 2)).astype(np.float32)
        self._yearly = harmonics(times[:: self.hour], YEAR, yearly).astype(np.float32)
        #: The harmonics, after a constant.
        self.terms = Design(self._terms, len(times))

    def phase(self, rows: np.ndarray) -> np.ndarray:
        """The time of day and of year, each as a sine and a cosine."""
        return np.hstack([self._daily[rows % self.day, :2], self._yearly[rows // self.hour, :2]])

    def normals(self, values: np.ndarray) -> np.ndarray:
        """The mean and cycles of each column of `values`, fitted where it is observed."""
        rows = thin(np.flatnonzero(np.isfinite(values).any(axis=1)), HELD_ROWS)
        means, known = np.nanmean(values, axis=0), values[rows].astype(np.float32)
        penalty = 1 + 0.003 * np.isfinite(known).sum(axis=0)[:, None]
        return means + self.terms @ fit_with_gaps(self.terms.at(rows), known - means, penalty)

    def _terms(self, rows: np.ndarray) -> np.ndarray:
        daily, yearly = self._daily[rows % self.day], self._yearly[rows // self.hour]
        # The shape of the day changes with the season.
        both = (daily[:, :8, None] * yearly[:, None, :4]).reshape(len(rows), -1)
        return np.hstack([np.ones((len(rows), 1), np.float32), daily, yearly, both])

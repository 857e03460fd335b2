"""Calibrated probabilities, from a classifier's scores and the sky at an outage's two edges.

This is stacking (Wolpert 1992): a small multinomial logistic regression, fitted on held-out blocks.
Each class gathers its scores, and its likeness to the last and the next observed sky, which fades
with their distance.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from fairweather.analyses.clouds.sky import CLASSES, Floats, one_hot


class Edges(NamedTuple):
    """For each step, the last and the next observed sky. Both arrays are (2, steps)."""

    levels: Floats
    hours: Floats  #: how far away; infinite where there is none


def find_edges(
    sky: pd.DataFrame, hours: ArrayLike, gap: float | Floats = 0, seed: int = 0
) -> Edges:
    """The edges of steps at `hours`, each put at a random place in a further `gap` of hours."""
    hours = np.asarray(hours)
    back = np.random.default_rng(seed).random(hours.shape) * gap
    seen, levels = np.r_[-np.inf, sky["hour"], np.inf], np.pad(sky["level"].to_numpy(), 1)
    last = np.searchsorted(seen, hours - back, side="left") - 1
    sides = np.stack([last, np.searchsorted(seen, hours + gap - back, side="right")])
    return Edges(levels[sides], np.abs(seen[sides] - hours))


@dataclass
class Stack:
    """Weighs scores of shape (rows, classes, kinds) and, if they are given, the edges."""

    memories: tuple[float, ...] = (0.25, 1.5, 9, 54)
    """Hours in which an edge's evidence fades. The weights mix them into the record's own."""
    alpha: float = 0.3
    """The ridge penalty on the weights, in rows of data."""

    def fit(self, scores: Floats, edges: Edges | None, classes: NDArray[np.intp]) -> Self:
        """Find the weights under which the observed classes are likeliest."""
        # With the classes first, sums over them run along whole rows of memory.
        observed, evidence = one_hot(classes).T, self._evidence(scores, edges).swapaxes(0, 1).copy()

        def loss(weights: Floats) -> tuple[float, Floats]:
            logs = log_softmax(evidence @ weights, axis=0)
            slope = np.tensordot(np.exp(logs) - observed, evidence) + self.alpha * weights
            return self.alpha * weights @ weights / 2 - np.sum(observed * logs), slope

        # A held-out fold's shares of the classes mirror the others', which a negative weight on
        # a score would learn. That holds in no real outage.
        start = np.zeros(evidence.shape[-1])
        bounds = [(0 if kind < scores.shape[-1] else None, None) for kind in range(len(start))]
        self.coef_ = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
        return self

    def predict_proba(self, scores: Floats, edges: Edges | None) -> Floats:
        """The probability of each class: (rows, classes)."""
        return softmax(self._evidence(scores, edges) @ self.coef_, axis=1)

    def _evidence(self, scores: Floats, edges: Edges | None) -> Floats:
        kinds = [scores, np.tile(np.eye(len(CLASSES)), (len(scores), 1, 1))]
        if edges:
            nearness = np.exp(-edges.hours[..., None, None] / self.memories)
            likeness = -np.abs(edges.levels[..., None] - np.arange(len(CLASSES)))[..., None]
            # The last kind lets the classifier count for less where an edge says more.
            overall = scores.mean(axis=-1, keepdims=True)
            kinds += [(nearness * likeness).sum(axis=0), nearness.max(axis=0) * overall]
        return np.concatenate(kinds, axis=-1)

"""The ensemble: one ridge regression on linear, seasonal and random terms of the anomalies."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fairweather.analyses.forecast.model.predictors import Predictors
from fairweather.modelling.cycles import Floats
from fairweather.modelling.features import RandomReLU
from fairweather.modelling.selection import choose

#: Errors this many days apart are taken as independent.
BLOCK_DAYS = 14


@dataclass
class Ensemble:
    """Predicts standardised anomalies. The defaults are set by `benchmarks/forecast.py`'s ablation.

    One penalty holds back all the ridge's terms, so a term's scale is its prior standard deviation.
    """

    n_components: int
    """The random ReLU features."""
    random_state: int
    neighbour_scale: float = 0.75
    seasonal_scale: float = 0.75
    """Of the terms that let each linear effect vary with the season."""
    level_scale: float = 2
    """Of the levels and the season, beside the anomalies, as inputs of the ReLU features."""
    relu_scale: float = 3
    bias_share: float = 0.5
    bias_days: float = 14
    """A walk corrects that share of the recent mean error, whose e-folding time this is."""
    least_fall: float = 0.3
    """The least that a walk expects of a wet day, as a share of the season's usual."""

    def fit(self, inputs: Predictors, outcomes: Floats) -> Self:
        """Learn `outcomes`, of shape (the first days, outputs, horizons), which may hold NaN."""
        rows = np.flatnonzero(np.isfinite(outcomes).any(axis=(1, 2)))
        known, seen = Predictors(*(each[rows] for each in inputs)), np.isfinite(outcomes[rows])
        # A missing outcome counts as 0 and the rest are scaled up, so one solve serves all columns.
        labels = np.nan_to_num(outcomes[rows]) / np.maximum(seen.mean(axis=0), 1 / len(rows))
        self.relu_ = RandomReLU(self.n_components, 1.5, 0.7, self.random_state)
        self.relu_.fit(self._dense(known))
        design = self._design(known)
        self.centre_ = design.mean(axis=0)
        self.coef_ = block_ridge(design - self.centre_, labels.reshape(len(rows), -1))
        self.shape_ = outcomes.shape[1:]
        return self

    def predict(self, inputs: Predictors) -> Floats:
        """The anomalies from each day of `inputs`, of shape (days, outputs, horizons)."""
        return ((self._design(inputs) - self.centre_) @ self.coef_).reshape(-1, *self.shape_)

    def _dense(self, inputs: Predictors) -> NDArray[Any]:
        levels = self.level_scale * np.hstack([inputs.levels, inputs.season])
        return np.hstack([inputs.today, inputs.history, levels])

    def _design(self, inputs: Predictors) -> NDArray[Any]:
        others = [self.neighbour_scale * inputs.neighbours] if self.neighbour_scale else []
        linear = np.hstack([inputs.today, inputs.history, *others])
        seasonal = [self.seasonal_scale * linear * wave[:, None] for wave in inputs.season.T]
        hinges = np.maximum(np.hstack([inputs.today, inputs.levels]), 0)
        relu = self.relu_scale * self.relu_.transform(self._dense(inputs))
        return np.hstack([linear, *seasonal, hinges, relu])


def block_ridge(design: NDArray[Any], labels: Floats) -> Floats:
    """Ridge coefficients, (terms, columns), each column at a penalty chosen on held-out blocks.

    Leaving out one day would flatter a fit, since the days around it stay in. The held-out errors
    of a block B are exactly (I - H_BB)^-1 times its residuals, where H is the hat matrix.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(design.T @ design)
    rotated, labels = design @ eigenvectors, labels.astype(design.dtype)
    moments, whole = rotated.T @ labels, len(design) // BLOCK_DAYS * BLOCK_DAYS
    blocks = rotated[-whole:].reshape(-1, BLOCK_DAYS, len(eigenvalues))
    losses = {}
    for penalty in np.logspace(5.5, 1, 10).tolist():
        scaled = blocks / (eigenvalues.clip(0) + penalty)
        residuals = labels[-whole:].reshape(len(blocks), BLOCK_DAYS, -1) - scaled @ moments
        held_out = np.linalg.solve(np.eye(BLOCK_DAYS) - scaled @ blocks.swapaxes(1, 2), residuals)
        losses[penalty] = np.square(held_out).sum(axis=1)
    penalties = [
        choose({p: loss[:, column] for p, loss in losses.items()}, groups=np.arange(len(blocks)))
        for column in range(labels.shape[1])
    ]
    return eigenvectors @ (moments / (eigenvalues[:, None] + penalties))

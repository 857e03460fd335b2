"""Robust Bayesian ridge regression, with shared terms and a few more for each sensor."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]

_MAD_TO_STD = 1.4826
_PROBES = 6


class Design(NamedTuple):
    """Columns, and the Gaussian prior of their coefficients."""

    shared: Floats
    prior_std: Floats  #: of each shared coefficient
    groups: NDArray[np.intp]  #: the coefficients of one group have their priors rescaled together

    @classmethod
    def empty(cls, rows: int) -> "Design":
        """No shared terms."""
        return cls(np.empty((rows, 0)), np.empty(0), np.empty(0, np.intp))


class OwnDesign(NamedTuple):
    """The sensors' own columns. `whitening` maps their coefficients to standard normal ones."""

    columns: sparse.csr_array
    whitening: sparse.csr_array
    groups: NDArray[np.intp]


def _variance_inflation(errors: Floats, batch: int, max_autocorrelation: float = 0.8) -> float:
    """How many rows of these errors are worth an independent one.

    The lag-1 autocorrelation misses episodes of days under a monitor's hourly noise, and the
    variance of the sums of a `batch` of rows finds them.
    """
    total = errors @ errors + 1e-12
    rho = np.clip(errors[1:] @ errors[:-1] / total, 0, max_autocorrelation)
    sums = np.add.reduceat(errors, np.arange(0, len(errors), batch))
    return float(max((1 + rho) / (1 - rho), sums @ sums / total))


@dataclass
class RobustRidge:
    """Iteratively reweighted least squares. Values are in units of a typical concentration."""

    outlier: float
    """The error, in standard deviations, whose weight is halved."""
    max_iter: int = 4
    noise_slope: float = 0.75
    """The noise's standard deviation is proportional to 1 plus this times the concentration."""
    batch: int = 96
    """Rows that are summed to find slow errors, which sensors' terms would mistake for drift."""
    hyperprior: float = 10.0
    """A group's stated prior counts as much as this many well-determined coefficients."""

    def fit(
        self,
        design: Design,
        base: Floats,
        target: Floats,
        guess: Floats,
        sensors: NDArray[np.intp],
        own: OwnDesign | None = None,
    ) -> Self:
        """Fit `target` as `base` plus the terms, on rows in order of their `sensors` and of time.

        Outliers are first judged against `guess`, so that a spike in the sensor cannot draw the
        curve to itself. Autocorrelated errors hold less evidence, so their variance is inflated.
        Each group's prior is rescaled by the evidence (MacKay 1992, doi:10.1162/neco.1992.4.3.415).
        """
        groups = design.groups
        if own:
            groups = np.r_[groups, own.groups + groups.max(initial=0) + 1]
        sensors = np.unique(sensors, return_inverse=True)[1]
        members = np.split(np.argsort(sensors), np.cumsum(np.bincount(sensors))[:-1])
        self.fitted_, scales = guess, np.ones(len(groups))
        for _ in range(self.max_iter):
            errors = (target - self.fitted_) / self._shape(np.minimum(self.fitted_, target))
            sizes = np.abs(errors)
            usual = np.array([np.median(sizes[rows]) for rows in members])[sensors]
            noise = _MAD_TO_STD * np.maximum(usual, max(np.median(sizes), 1e-3))
            self.weights_ = 1 / (1 + (errors / (self.outlier * noise)) ** 4)
            inflation = _variance_inflation(
                errors * self.weights_ / noise, self.batch if own else 1
            )
            variance = (noise * self._shape(self.fitted_)) ** 2 * inflation
            whitened, posterior = self._solve(
                design, own, scales, target - base, self.weights_ / variance
            )
            found, determined = np.bincount(groups, whitened**2), np.bincount(groups, 1 - posterior)
            scales = np.sqrt((found + self.hyperprior) / (determined.clip(0) + self.hyperprior))[
                groups
            ]
            self.fitted_ = (
                base + design.shared @ self.coef_ + (own.columns @ self.own_coef_ if own else 0)
            )
        return self

    def _shape(self, concentration: Floats) -> Floats:
        return 1 + self.noise_slope * np.maximum(concentration, 0)

    def _solve(
        self, design: Design, own: OwnDesign | None, scales: Floats, target: Floats, weights: Floats
    ) -> tuple[Floats, Floats]:
        """Solve the normal equations, with the priors' standard deviations times `scales`.

        The sensors' terms are eliminated first: they are sparse, so the cost is linear in them.
        Returns the coefficients in stated priors, and their posterior over their prior variances.
        """
        prior_std = design.prior_std * scales[: len(design.prior_std)]
        weighted = design.shared * weights[:, None]
        normal, moment = weighted.T @ design.shared + np.diag(prior_std**-2), weighted.T @ target
        if own:
            whitening = own.whitening / scales[len(prior_std) :, None]
            gram = own.columns.T @ (own.columns * weights[:, None]) + whitening.T @ whitening
            options = {"SymmetricMode": True}
            solve = sparse.linalg.splu(gram.tocsc(), "MMD_AT_PLUS_A", 0, options=options).solve
            across = own.columns.T @ weighted
            coupling, alone = solve(across), solve(own.columns.T @ (weights * target))
            normal, moment = normal - across.T @ coupling, moment - across.T @ alone
        covariance = np.linalg.inv(normal)
        self.coef_ = covariance @ moment
        whitened, posterior = self.coef_ / design.prior_std, np.diag(covariance) / prior_std**2
        if not own:
            return whitened, posterior
        self.own_coef_ = alone - coupling @ self.coef_
        # Only sums of these variances are used, and Hutchinson's (1989) probes give them cheaply.
        probes = np.random.default_rng(0).choice([-1.0, 1.0], (len(alone), _PROBES))
        variances = np.mean(probes * (whitening @ solve(whitening.T @ probes)), axis=1)
        return np.r_[whitened, own.whitening @ self.own_coef_], np.r_[posterior, variances]

"""A ridge and a logistic regression on the same wide table, which share one factorisation.

The ridge's matrix is nearly the logistic loss's curvature. As its preconditioner, it brings L-BFGS
to the optimum in about ten passes over the table.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

Array = NDArray[Any]


@dataclass
class LinearPair:
    """`alpha` and `C` are as in scikit-learn's `Ridge` and `LogisticRegression`.

    A `C` of 0 leaves every class equally likely.
    """

    alpha: float
    C: float

    def fit(self, terms: Array, targets: Array, observed: Array) -> Self:
        """Fit (rows, terms) to the ridge's `targets`, and to each class's `observed` share."""
        self.mean_, self.intercept_ = terms.mean(axis=0), targets.mean(axis=0)
        terms = terms - self.mean_
        gram = terms.T @ terms
        # Any smaller penalty would be lost in single precision's rounding.
        gram[np.diag_indices_from(gram)] += max(self.alpha, 1e-3 * len(terms))
        factor = cholesky(gram)
        self.coef_ = cho_solve((factor, False), (targets.T @ terms).T)
        self.logistic_ = np.zeros((1 + len(gram), observed.shape[1]), terms.dtype)
        if self.C:
            self.logistic_ = self._logistic(terms, observed.T, factor / len(terms) ** 0.5)
        return self

    def predict(self, terms: Array) -> Array:
        """The ridge's estimates: (rows, targets)."""
        return terms @ self.coef_ + (self.intercept_ - self.mean_ @ self.coef_)

    def predict_proba(self, terms: Array) -> Array:
        """The logistic regression's probabilities: (rows, classes)."""
        intercept, weights = self.logistic_[0], self.logistic_[1:]
        return softmax(terms @ weights + (intercept - self.mean_ @ weights), axis=1)

    def _logistic(self, terms: Array, observed: Array, factor: Array) -> Array:
        """A column a class: the intercept, then the weights."""

        def unpack(whitened: Array) -> Array:
            table = whitened.reshape(-1, len(observed)).astype(terms.dtype)
            return np.r_[table[:1], solve_triangular(factor, table[1:], check_finite=False)]

        def loss(whitened: Array) -> tuple[float, Array]:
            intercept, weights = np.split(unpack(whitened), [1])
            logs = log_softmax((terms @ weights + intercept).T.copy(), axis=0)
            errors = np.exp(logs) - observed
            slope = (errors @ terms).T + weights / self.C
            slope = solve_triangular(factor, slope, trans="T", check_finite=False)
            total = np.square(weights).sum() / (2 * self.C) - (observed * logs).sum()
            gradient = np.r_[errors.sum(axis=1), slope.ravel()].astype(float)
            return float(total) / len(terms), gradient / len(terms)

        start = np.zeros(self.logistic_.size)
        return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 3e-4}).x)

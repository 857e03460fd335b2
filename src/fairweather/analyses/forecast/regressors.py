"""The published study's two models: support vectors, and a network of rectifiers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fairweather.modelling.cycles import Floats


@dataclass
class SupportVectors:
    """scikit-learn's `SVR` with its defaults, given its kernel whole, which is quicker."""

    C: float

    def fit(self, examples: Floats, labels: Floats) -> Self:
        """Learn `labels`, (rows,), from standardised `examples`, (rows, features)."""
        from sklearn.svm import SVR  # most of a second, which the job that plots is spared

        self.examples_, self.gamma_ = examples, 1 / (examples.shape[1] * examples.var() or 1)
        self.svr_ = SVR(kernel="precomputed", C=self.C).fit(self._kernel(examples), labels)
        return self

    def predict(self, examples: Floats) -> Floats:
        """The label of each row of `examples`."""
        kernel = self._kernel(examples, self.svr_.support_)
        return kernel @ self.svr_.dual_coef_[0] + self.svr_.intercept_

    def _kernel(self, examples: Floats, support: Any = slice(None)) -> Floats:
        known = self.examples_[support]
        exponent = 2 * self.gamma_ * examples @ known.T
        exponent -= self.gamma_ * np.square(examples).sum(axis=1)[:, None]
        exponent -= self.gamma_ * np.square(known).sum(axis=1)
        return np.exp(exponent, out=exponent)


@dataclass
class RectifierNetwork:
    """The model and loss of scikit-learn's `MLPRegressor`, with a tolerance on the loss.

    That one's L-BFGS takes a tolerance only on the gradient, which a rectifier's kink keeps from
    vanishing. It then spends most of its steps on the loss's ninth decimal.
    """

    n_units: int
    alpha: float
    random_state: int
    tol: float = 1e-6
    """Training ends when a step lowers the loss, for standardised labels, by less than this."""

    def fit(self, examples: Floats, labels: Floats) -> Self:
        """Learn `labels`, (rows,), from standardised `examples`, (rows, features)."""
        from scipy.optimize import minimize

        inputs = np.vstack([examples.T, np.ones(len(examples))])
        # A row a unit: its weights, its bias and its output's weight. Last comes the intercept.
        penalty = np.r_[np.tile([*np.ones(len(inputs) - 1), 0, 1], self.n_units), 0] * self.alpha

        def loss(weights: Floats) -> tuple[float, Floats]:
            units = weights[:-1].reshape(self.n_units, -1)
            hidden = np.maximum(units[:, :-1] @ inputs, 0)
            errors = units[:, -1] @ hidden + weights[-1] - labels
            inner = units[:, -1:] * (((hidden > 0) * errors) @ inputs.T)
            gradient = np.append(np.column_stack([inner, hidden @ errors]), errors.sum())
            total = (errors @ errors + penalty @ weights**2) / 2
            return total / len(labels), (gradient + penalty * weights) / len(labels)

        start = np.random.default_rng(self.random_state).uniform(-0.5, 0.5, len(penalty))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": self.tol})
        self.units_, self.intercept_ = found.x[:-1].reshape(self.n_units, -1), found.x[-1]
        self.loss_, self.n_iter_ = found.fun, found.nit
        return self

    def predict(self, examples: Floats) -> Floats:
        """The label of each row of `examples`."""
        hidden = np.maximum(examples @ self.units_[:, :-2].T + self.units_[:, -2], 0)
        return hidden @ self.units_[:, -1] + self.intercept_


def standardised(
    regressor: SupportVectors | RectifierNetwork, train: Floats, labels: Floats, test: Floats
) -> Floats:
    """The labels of `test`, with the examples and the labels standardised on the training rows."""
    mean, std = train.mean(axis=0), np.where(np.ptp(train, axis=0), train.std(axis=0), 1)
    centre, spread = labels.mean(), labels.std() if np.ptp(labels) else 1
    regressor.fit((train - mean) / std, (labels - centre) / spread)
    return centre + spread * regressor.predict((test - mean) / std)

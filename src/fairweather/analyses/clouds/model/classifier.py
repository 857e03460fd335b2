"""What the weather says of the sky: two additive models, and randomised trees on top of them.

A record holds only hundreds of independent nights. Additive models add up many weak signs of cloud
without overfitting them, and the trees find how they depend on each other.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor

from fairweather.analyses.clouds.model.linear import Array, LinearPair
from fairweather.analyses.clouds.sky import CLASSES, THRESHOLD_LEVELS, Floats

#: Each feature gives this many terms, and the ensemble has this many members.
_TERMS = _MEMBERS = 3


@dataclass
class Terms:
    """Each feature's rank, its square, and the feature's own size. A missing one is typical."""

    n_quantiles: int = 33

    def fit(self, features: pd.DataFrame) -> Self:
        """Learn the spread of those features that vary."""
        values = np.sort(features.to_numpy(np.float32).T)  # gaps go last
        places = np.outer(np.isfinite(values).sum(axis=1) - 1, np.linspace(0, 1, self.n_quantiles))
        quantiles = np.take_along_axis(values, places.astype(int), axis=1)
        varies = quantiles[:, -1] > quantiles[:, 0]
        self.features_, self.quantiles_ = list(features.columns[varies]), quantiles[varies]
        self.mean_ = np.nanmean(values[varies], axis=1, keepdims=True)
        self.scale_ = np.nanstd(values[varies], axis=1, keepdims=True) + 1e-12
        return self

    def transform(self, features: pd.DataFrame) -> Array:
        """(rows, 3 * features): all the ranks, then all the squares, then all the sizes."""
        values = features.reindex(columns=self.features_).to_numpy(np.float32).T
        ranks = np.empty(values.shape, np.float32)
        even = np.linspace(-(3**0.5), 3**0.5, self.n_quantiles)  # of variance 1
        for number, quantiles in enumerate(self.quantiles_):
            knots, tie = np.unique(quantiles, return_inverse=True)
            middles = np.bincount(tie, even) / np.bincount(tie)
            ranks[number] = np.interp(values[number], knots, middles)
        sizes = np.arcsinh((values - self.mean_) / self.scale_)
        terms = np.vstack([ranks, (np.square(ranks) - 1) / 2, sizes])
        terms[np.isnan(terms)] = 0
        return terms.T


@dataclass
class Ensemble:
    """Scores for each class, which `Stack` turns into probabilities.

    The defaults were chosen on the records of the ablation in docs/clouds.md.
    """

    alpha: float
    C: float
    n_estimators: int
    random_state: int
    n_selected: int = 40
    """The trees read the ridge's two estimates, and this many of the features that it leans on."""
    min_samples_leaf: int = 12
    max_features: float = 0.4
    softness: float = 0.5
    """A level of cloud within half this of a threshold counts partly as each class."""
    least_probability: float = 0.003

    def fit(self, terms: Array, level: Floats) -> Self:
        """Fit what `Terms` gives to the level of cloud, (rows,) from 0 to 2."""
        self.linear_ = self.trees_ = None
        if not terms.size:
            return self
        # A ramp across each threshold says more than the class does, and keeps their order.
        beyond = (level[:, None] - THRESHOLD_LEVELS).astype(terms.dtype)
        gentle, steep = (np.clip(0.5 + beyond / width, 0, 1) for width in (1, self.softness))
        self.linear_ = LinearPair(self.alpha, self.C).fit(terms, gentle, _by_class(steep))
        weights = np.square(self.linear_.coef_).sum(axis=1).reshape(_TERMS, -1).sum(axis=0)
        self.selected_ = np.argsort(-weights, kind="stable")[: self.n_selected]
        if self.n_estimators:
            self.trees_ = ExtraTreesRegressor(
                self.n_estimators,
                min_samples_leaf=self.min_samples_leaf,
                max_features=self.max_features,
                random_state=self.random_state,
            ).fit(np.c_[terms[:, self.selected_], self.linear_.predict(terms)], steep)
        return self

    def decision_function(self, terms: Array) -> Floats:
        """Each member's log probabilities, as (rows, classes, members). One left out is flat."""
        found = np.ones((len(terms), len(CLASSES), _MEMBERS))
        if self.linear_:
            ramps = self.linear_.predict(terms)
            # A logistic curve with a slope of 1 keeps the ridge's estimates between 0 and 1.
            found[..., 0] = _by_class(expit(4 * ramps - 2))
            found[..., 1] = self.linear_.predict_proba(terms)
            if self.trees_:
                ramps = self.trees_.predict(np.c_[terms[:, self.selected_], ramps])
                found[..., 2] = _by_class(ramps)
        return np.log(found.clip(self.least_probability))


def _by_class(exceeds: Array) -> Array:
    """The probability of each class, from that of being beyond each threshold."""
    return -np.diff(exceeds, prepend=1, append=0).astype(exceeds.dtype)

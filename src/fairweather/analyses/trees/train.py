"""Fit one target's tree, at the depth that does best on held-out rows."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.trees.examples import Examples
from fairweather.analyses.trees.settings import Settings
from fairweather.modelling.selection import choose
from fairweather.modelling.splitters import cross_fit

if TYPE_CHECKING:
    from sklearn.tree import BaseDecisionTree


class Tree(NamedTuple):
    """A fitted tree, and the power of two by which each feature was divided for it."""

    estimator: "BaseDecisionTree"
    scale: pd.Series

    def inputs(self, rows: pd.DataFrame) -> np.ndarray:
        """The features in the range of single precision, in which scikit-learn's trees work."""
        scale = self.scale.to_numpy()
        return rows[self.scale.index].to_numpy().clip(-1e30 * scale, 1e30 * scale) / scale

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's class or number."""
        return self.estimator.predict(self.inputs(rows))

    def predict_by_depth(self, rows: pd.DataFrame, depths: list[int]) -> np.ndarray:
        """Each row's answer if the tree were cut at each depth: (rows, depths).

        Trees are grown greedily, so the top of a deep one is a shallow one.
        """
        paths, values = self.estimator.decision_path(self.inputs(rows)), self.estimator.tree_.value
        nodes = paths.indices[
            np.minimum(paths.indptr[:-1, None] + depths, paths.indptr[1:, None] - 1)
        ]
        if hasattr(self.estimator, "classes_"):
            return self.estimator.classes_[values[:, 0].argmax(axis=1)][nodes]
        return values[nodes, 0, 0]


def train(rows: pd.DataFrame, examples: Examples, settings: Settings) -> Tree:
    """The tree for some of the examples' rows. Depth 0, the naive answer, is a candidate too."""
    if depth := settings.targets[examples.target].depth:
        return fit(rows, examples, depth, settings.seed)

    depths = sorted({0, *settings.depths})

    def losses(known: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
        predicted = fit(known, examples, depths[-1], settings.seed).predict_by_depth(test, depths)
        observed = test[[examples.target]].to_numpy()
        loss = predicted != observed if examples.classifies else (predicted - observed) ** 2
        return pd.DataFrame(loss, columns=depths, dtype=float)

    held_out = cross_fit(losses, rows, examples.splitter)[depths]
    return fit(rows, examples, choose(dict(held_out), settings.margin), settings.seed)


def fit(rows: pd.DataFrame, examples: Examples, depth: int, seed: int) -> Tree:
    """A tree of at most this depth."""
    # This takes a second, which the job that draws the results is spared.
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeClassifier if examples.classifies else DecisionTreeRegressor
    estimator = kind(max_depth=depth) if depth else kind(min_samples_split=len(rows) + 2)
    sizes = rows[examples.features].abs().replace(0, np.nan).median().fillna(1)
    tree = Tree(estimator.set_params(random_state=seed), 2 ** np.log2(sizes).round())
    tree.estimator.fit(tree.inputs(rows), rows[examples.target])
    return tree

"""The one procedure that makes a model for outages: choose, calibrate, fit.

`train` runs it on the whole record. `evaluate` runs it once a fold, on the other folds alone,
and so scores the choice and the calibration along with the fit.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairweather.analyses.clouds.examples import Examples, sample, thin
from fairweather.analyses.clouds.model.classifier import Ensemble, Terms
from fairweather.analyses.clouds.model.linear import Array
from fairweather.analyses.clouds.model.stacking import Edges, Stack, find_edges
from fairweather.analyses.clouds.results import CONTEXT, PERSISTENCE
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import Floats, cloud_class
from fairweather.modelling.scores import log_losses
from fairweather.modelling.selection import choose
from fairweather.settings import HOUR


@dataclass
class Filler:
    """The chosen classifier with its calibration, and each candidate's held-out log loss."""

    name: str
    terms: Terms
    classifier: Ensemble
    stack: Stack
    losses: dict[str, float]

    def decision_function(self, features: pd.DataFrame) -> Floats:
        """The classifier's scores, which do not depend on the sky at an outage's edges."""
        return self.classifier.decision_function(self.terms.transform(features))

    def predict_proba(self, features: pd.DataFrame, edges: Edges | None) -> Floats:
        """The probability of each class: (rows, classes)."""
        return self.stack.predict_proba(self.decision_function(features), edges)


def make_filler(examples: Examples, columns: list[str], settings: Settings) -> Filler:
    """Use the features `columns` if they help on held-out blocks, and calibrate on those blocks."""

    def fit(terms: Array, rows: pd.DataFrame) -> Ensemble:
        classifier = Ensemble(
            settings.ridge_alpha, settings.logistic_c, settings.extra_trees, settings.seed
        )
        return classifier.fit(terms, rows["level"].to_numpy())

    labels = examples.rows[["time", "hour", "level", "block"]]
    rows = sample(thin(labels, settings.training_step), settings.training_rows, settings.seed)
    features = examples.rows[columns].loc[rows.index]
    terms = Terms().fit(features)
    table = terms.transform(features)

    # Three folds and fewer rows are enough to weigh a few scores, at a fraction of the cost.
    few = thin(rows, HOUR / 2)
    part, classes = table[rows.index.isin(few.index)], cloud_class(few["level"])
    blind = fit(part[:, :0], few)
    scores = {name: blind.decision_function(part) for name in (PERSISTENCE, CONTEXT)}
    for train, test in replace(examples.splitter, folds=3).split(few):
        known = thin(few.iloc[train], HOUR)
        classifier = fit(table[rows.index.isin(known.index)], known)
        scores[CONTEXT][test] = classifier.decision_function(part[test])
    losses = {
        name: log_losses(classes, Stack().fit(own, None, classes).predict_proba(own, None))
        for name, own in scores.items()
    }
    best = choose(losses, settings.margin, few["block"])

    # Half of the rows are put in gaps a block long, and the rest in gaps of every shorter length.
    share = np.minimum(np.random.default_rng([settings.seed, 1]).uniform(0, 2, len(few)), 1)
    gaps = examples.step / HOUR * (examples.splitter.length / examples.step) ** share
    edges = find_edges(examples.sky, few["hour"], gaps, settings.seed)
    stack = Stack().fit(scores[best], edges, classes)
    means = {name: float(each.mean()) for name, each in losses.items()}
    return Filler(best, terms, fit(table, rows) if best == CONTEXT else blind, stack, means)

"""Score a target's tree, with its choice of depth and its intervals, on held-out rows."""

import logging

import pandas as pd

from fairweather.analyses.trees.examples import Examples
from fairweather.analyses.trees.settings import Settings
from fairweather.analyses.trees.train import Tree, train
from fairweather.modelling.intervals import Conformal
from fairweather.modelling.scores import (
    SELECTED,
    TRAINING_ROWS,
    class_scores,
    regression_scores,
    score_rows,
)
from fairweather.modelling.splitters import cross_fit

log = logging.getLogger(__name__)


def hold_out(examples: Examples, settings: Settings) -> pd.DataFrame:
    """Each row's `observed`, `predicted` and `baseline` answer, from the other folds alone."""

    def estimate(known: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
        log.info("scoring the tree for %s on %d held-out rows", examples.target, len(test))
        tree = train(known, examples, settings)
        found = test.filter(["site", "time"]).assign(
            observed=test[examples.target],
            predicted=tree.predict(test),
            baseline=tree.predict_by_depth(test, [0])[:, 0],
        )
        if examples.classifies:
            found["probability"] = tree.estimator.predict_proba(tree.inputs(test)).max(axis=1)
        return found

    held = cross_fit(estimate, examples.rows, examples.splitter).sort_index()
    if not examples.classifies:
        errors = held["observed"] - held["predicted"]
        for fold, own in held.groupby("fold"):
            interval = Conformal.fit(errors[held["fold"] != fold], settings.coverage)
            held.loc[own.index, "lower"], held.loc[own.index, "upper"] = interval.around(
                own["predicted"]
            )
    return held


def score(held: pd.DataFrame, tree: Tree, examples: Examples) -> pd.DataFrame:
    """The held-out scores, and beside them the lesson's: the tree on its own training rows."""
    scores = class_scores if examples.classifies else regression_scores
    observed, label = held["observed"], examples.splitter.label
    ends = [held[end] for end in ("lower", "upper") if end in held]
    fitted = scores(observed, tree.predict(examples.rows)) | {"depth": tree.estimator.get_depth()}
    return pd.DataFrame(
        score_rows(SELECTED, label, scores(observed, held["predicted"], *ends))
        + score_rows("baseline", label, scores(observed, held["baseline"]))
        + score_rows(SELECTED, TRAINING_ROWS, fitted)
    )

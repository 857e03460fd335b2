"""Score every model on data that played no part in fitting, choosing or calibrating it."""

import logging
from functools import partial

import numpy as np
import pandas as pd

from fairweather.analyses.clouds.examples import Examples, gather
from fairweather.analyses.clouds.model.filler import make_filler
from fairweather.analyses.clouds.model.single_reading import readings
from fairweather.analyses.clouds.model.stacking import find_edges
from fairweather.analyses.clouds.published.study import explore, replicate
from fairweather.analyses.clouds.results import (
    HELD_OUT,
    MAJORITY,
    PERSISTENCE,
    SHORT_GAPS,
    SINGLE_READING,
)
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import CLASSES, PROBABILITIES, answers, cloud_class, one_hot
from fairweather.analyses.clouds.stations import observe
from fairweather.analyses.clouds.train import train
from fairweather.modelling.scores import SELECTED, class_scores, log_losses, score_rows
from fairweather.modelling.splitters import cross_fit
from fairweather.record import Record
from fairweather.settings import DAY, HOUR

#: The tables of a record with too few nights to score a model on have these columns, and no rows.
_COLUMNS = {
    "scores": "model validation metric value block_days",
    "confusion": "model validation observed predicted steps",
    "held_out": "site time block observed p_clear p_partly p_cloudy",
    "reliability": "class tenth stated happened steps",
    "sweeps": "model validation size accuracy spread",
    "sample": "cloudiness",
    "tree": "node",
    "importances": "feature importance",
}


def evaluate(record: Record, settings: Settings) -> dict[str, pd.DataFrame]:
    """Score the baselines, the published models and the whole procedure that `train` runs."""
    examples = gather(observe(record, settings), settings)
    if examples is None:
        return {name: pd.DataFrame(columns=columns.split()) for name, columns in _COLUMNS.items()}
    held = hold_out(examples, settings)
    published, sweeps = replicate(examples, settings)
    scores, matrices = [], {}
    for key, own in pd.concat([held, *published]).groupby(["model", "validation"], sort=False):
        block_days = examples.splitter.length // DAY
        scores += score_rows(key[0], key[1], metrics(own), block_days=block_days)
        matrices[key] = confusion(own)
    selected = held[(held["model"] == SELECTED) & (held["validation"] == HELD_OUT)]
    return {
        "scores": pd.DataFrame(scores),
        "confusion": pd.concat(matrices, names=["model", "validation"]).reset_index(level=[0, 1]),
        "held_out": examples.rows[["site", "time", "block"]].join(
            selected[["observed", *PROBABILITIES]]
        ),
        "reliability": reliability(selected),
        "sweeps": sweeps,
        **explore(examples, settings.seed),
    }


def hold_out(examples: Examples, settings: Settings) -> pd.DataFrame:
    """Make an outage of each fold in turn, and fill it with models made from the other folds."""
    fill = partial(_fill_fold, examples, settings)
    logging.getLogger(__name__).info("scoring on %d held-out folds", settings.folds)
    held = cross_fit(fill, examples.rows, examples.splitter)
    return held.assign(validation=held.pop("gap").fillna(HELD_OUT))


def _fill_fold(
    examples: Examples, settings: Settings, _: pd.DataFrame, test: pd.DataFrame
) -> pd.DataFrame:
    fold = examples.splitter.assign(examples.rows)[test.index[0]]
    logging.getLogger(__name__).info("held-out fold %d of %d", fold + 1, settings.folds)
    known = examples.without(test)
    model = train(known, settings)
    fillers = {name: filler for name, (_, filler) in model.fillers.items()}
    fillers[PERSISTENCE] = make_filler(known, [], settings)
    # The whole record's shares: each fold's own would mirror the fold held out, and score worse
    # than always naming the commonest class does.
    shares = one_hot(cloud_class(examples.rows["level"])).mean(axis=0)
    found = [
        answers(test, MAJORITY, np.tile(shares, (len(test), 1))),
        answers(test, SINGLE_READING, model.lookup.predict_proba(readings(test))),
    ]
    gaps = {None: find_edges(known.sky, test["hour"])} | {
        label: find_edges(examples.sky, test["hour"], gap / HOUR, settings.seed)
        for label, gap in SHORT_GAPS.items()
        if examples.step <= gap < examples.splitter.length
    }
    for name, filler in fillers.items():
        scores = filler.decision_function(test)
        for label in gaps if name in (SELECTED, PERSISTENCE) else [None]:
            probabilities = filler.stack.predict_proba(scores, gaps[label])
            found.append(answers(test, name, probabilities).assign(gap=label))
    return pd.concat(found)


def metrics(found: pd.DataFrame) -> dict[str, float]:
    """The scores of a table of `answers`, whose likeliest class is the answer."""
    observed, probabilities = found["observed"].to_numpy(), found[PROBABILITIES].to_numpy()
    bands = reliability(found)
    miss = np.average((bands["stated"] - bands["happened"]).abs(), weights=bands["steps"])
    losses = {"log_loss": log_losses(observed, probabilities).mean(), "calibration_error": miss}
    return class_scores(observed, probabilities.argmax(axis=1)) | losses


def confusion(found: pd.DataFrame) -> pd.DataFrame:
    """How many `steps` of each `observed` class were `predicted` as each."""
    pairs = pd.MultiIndex.from_product([CLASSES, CLASSES], names=["observed", "predicted"])
    cell = found["observed"] * len(CLASSES) + found[PROBABILITIES].to_numpy().argmax(axis=1)
    return pd.DataFrame({"steps": np.bincount(cell, minlength=len(pairs))}, pairs).reset_index()


def reliability(found: pd.DataFrame) -> pd.DataFrame:
    """For each class and tenth of probability: the mean `stated`, and how often it `happened`."""
    stated = found[PROBABILITIES].to_numpy().ravel()
    steps = {"stated": stated, "happened": one_hot(found["observed"]).ravel()}
    steps["class"] = np.tile(np.arange(len(CLASSES)), len(found))
    steps["tenth"] = np.minimum(stated * 10, 9).astype(int)
    bands = pd.DataFrame(steps).groupby(["class", "tenth"])
    return bands.mean().assign(steps=bands.size()).reset_index()

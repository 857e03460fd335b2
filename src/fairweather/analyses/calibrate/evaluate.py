"""Estimates for held-out pairs, by the functions that are applied, and their scores."""

import logging
from datetime import timedelta

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.intervals import CONDITIONS
from fairweather.analyses.calibrate.model.lines import Lines
from fairweather.analyses.calibrate.published.aqi import aqi_category
from fairweather.analyses.calibrate.published.lesson import lesson_estimates
from fairweather.analyses.calibrate.published.purpleair import epa_2021, fire_and_smoke
from fairweather.analyses.calibrate.readings import WEATHER, Instrument
from fairweather.analyses.calibrate.settings import Settings
from fairweather.analyses.calibrate.shifts import unsized
from fairweather.analyses.calibrate.train import Calibration, Estimator
from fairweather.modelling.scores import SELECTED, coverage, regression_scores, score_rows
from fairweather.modelling.splitters import Crossed, Groups, RowBlocks, Splitter, TimeBlocks

log = logging.getLogger(__name__)

#: The columns of held-out estimates that are scored, if the data allows them, and their names.
MODELS = {
    SELECTED: "In use",
    "fairweather": "Fitted correction",
    "line for each sensor": "Each sensor's line with weather",
    "epa_2021": "EPA 2021",
    "fire_and_smoke": "Fire and Smoke Map",
    "linear": "Line",
    "linear with humidity": "Line with humidity",
    "linear with all": "Line with all variables",
    "tree": "Regression tree",
    "raw": "As read",
}
_CROSSED_SITES, _CROSSED_TIMES = 3, 5  # folds of each, where both are held out at once


def splitters(
    pairs: pd.DataFrame, step: timedelta | None, settings: Settings
) -> dict[str, Splitter]:
    """The validation for `known` sensors and, if the pairs allow it, for `new` ones.

    A held-out sensor's answers are not unseen while its twin stays beside the same monitor. So
    where sensors share, whole monitors are held out. If there are too few monitors for that,
    each held-out sensor's times are held out with it.
    """

    def blocks(folds: int) -> Splitter:
        return TimeBlocks(settings.block, folds, step) if step else RowBlocks(folds)

    sites, monitors = pairs["site"].nunique(), pairs["monitor"].nunique()
    new: Splitter = Groups("site" if monitors == sites else "monitor", settings.folds)
    if monitors < min(sites, 3):
        new = Crossed(Groups("site", _CROSSED_SITES), blocks(_CROSSED_TIMES))
    enough = all(len(train) >= settings.min_pairs / 2 for train, _ in new.split(pairs))
    return {"known": blocks(settings.folds)} | ({"new": new} if enough else {})


def cross_validate(
    pairs: pd.DataFrame, instrument: Instrument, settings: Settings
) -> tuple[Calibration, pd.DataFrame]:
    """The calibration from all the pairs, and each pair's estimates from the other folds alone.

    `selected`, `lower` and `upper` are what `Calibration.predict` gives, with the method chosen
    and the intervals sized without the fold's own pairs.
    """
    folds, blind = [], unsized(instrument)
    # Episodes are a known sensor's alone, so fitting them would change no new sensor's value.
    lasting = {"terms": [term for term in settings.model.terms if term != "episodes"]}
    for_new = settings.model_copy(update={"model": settings.model.model_copy(update=lasting)})
    for use, splitter in splitters(pairs, instrument.step, settings).items():
        for number, (trained, tested) in enumerate(splitter.split(pairs)):
            log.info("scoring %s on %s, fold %d", instrument.pollutant, splitter.label, number + 1)
            train, test = pairs.iloc[trained], pairs.iloc[tested]
            estimator = Estimator.fit(train, blind, for_new if use == "new" else settings)
            found = {
                **test.filter(
                    ["site", "time", "monitor", "reference", "sensor", "flag", *CONDITIONS]
                ),
                "use": use,
                "validation": splitter.label,
                "fold": number,
                "days_unseen": estimator.days_unseen(test),
                **{method: estimator.predict(method, test)[0] for method in estimator.methods},
                **baselines(train, test, instrument, settings),
                "unsized": (test["sensor"] != test["site"]) & ~estimator.knows(test),
            }
            folds.append((estimator, test, pd.DataFrame(found)))
    heldout, applied = pd.concat(found for *_, found in folds), []
    # A shift that was held out whole is scored uncorrected. In use it is corrected, so such
    # errors size no interval.
    usable = heldout.pop("unsized").pipe(lambda lost: ~lost | (lost.mean() > 0.5))
    held = dict(list(heldout[usable].groupby("use")))
    for estimator, test, _ in folds:
        uses = {
            "known" if knows or "new" not in held else "new" for knows in set(estimator.knows(test))
        }
        others = {use: held[use].drop(test.index, errors="ignore") for use in uses}
        applied.append(Calibration.select(estimator, others, settings).predict(test))
    ends = pd.concat(applied).rename(columns={"value": SELECTED})[[SELECTED, "lower", "upper"]]
    heldout = pd.concat([heldout, ends], axis=1).drop(
        columns=["epa", "sensor", *CONDITIONS], errors="ignore"
    )
    log.info("fitting %s to all the pairs", instrument.pollutant)
    calibration = Calibration.select(Estimator.fit(pairs, instrument, settings), held, settings)
    return calibration, heldout.rename_axis("pair").reset_index()


def score(heldout: pd.DataFrame, instrument: Instrument) -> pd.DataFrame:
    """Each model's errors and, for particles, its agreement on the AQI category of each pair."""
    scores = []
    for validation, rows in heldout.groupby("validation", sort=False):
        observed = rows["reference"]
        for model, estimate in rows.filter(MODELS).dropna(axis=1, how="all").items():
            ends = (rows["lower"], rows["upper"]) if model == SELECTED else ()
            metrics = regression_scores(observed, estimate, *ends)
            if ends:  # a monitor can read below zero, and the air cannot be
                metrics["coverage"] = coverage(observed.clip(*instrument.bounds), *ends)
            if not instrument.gas:
                monitor, sensor = (
                    aqi_category(v, instrument.pollutant) for v in (observed, estimate)
                )
                metrics["aqi_agreement"] = np.mean((monitor == sensor)[estimate.notna()])
            scores += score_rows(model, validation, metrics)
    return pd.DataFrame(scores)


def baselines(
    train: pd.DataFrame, test: pd.DataFrame, instrument: Instrument, settings: Settings
) -> dict[str, np.ndarray]:
    """The usual lines, the lesson's models and EPA's equations, where they have their inputs."""
    seen, asked = (rows.assign(signal=rows["raw"], sensor=rows["site"]) for rows in (train, test))
    found = {"line for each sensor": Lines.fit(seen, WEATHER).predict(asked)}
    if instrument.pollutant == "pm25":
        found |= lesson_estimates(train, test, settings)
    if instrument.purpleair:
        found["epa_2021"] = epa_2021(test["cf_1"], test["humidity"])
        found["fire_and_smoke"] = fire_and_smoke(test["cf_atm"], test["humidity"])
    return found

"""Choose the number of seasons and score it on held-out years, and say how sure each start is.

`years` is an array of (year, day, variable). Each fold and draw is scaled by its own years alone.
"""

from typing import Any

import numpy as np
import pandas as pd
import scipy  # loads a submodule when it is first used

from fairweather.analyses.seasons import model
from fairweather.analyses.seasons.climatology import DAYS, average_years, rescale
from fairweather.analyses.seasons.settings import Settings
from fairweather.modelling.cycles import Floats
from fairweather.modelling.scores import SELECTED, score_rows
from fairweather.modelling.splitters import Groups, Positions

CONTIGUOUS, EQUAL_SPANS = "contiguous", "equal spans"
#: Equal spans start on 1 December: at k = 4, the meteorological seasons to within two days.
_FIRST_OF_DECEMBER = 334


def explained(train: Floats, test: Floats, divisions: Any) -> float:
    """The share of `test`'s variance that `train`'s seasonal means explain, over all folds.

    `train` and `test` are (fold, day, variable), and there is a division a fold.
    """
    pairs = zip(train, divisions, strict=True)
    fitted = [model.season_means(own, starts)[model.season_of_day(starts)] for own, starts in pairs]
    total = np.nansum((test - train.mean(axis=1, keepdims=True)) ** 2)
    return float(1 - np.nansum((test - fitted) ** 2) / total) if total else 0


def recommend(years: Floats, settings: Settings) -> tuple[int, dict[int, float]]:
    """The best k once each season is charged `least_gain` of the top score, and each k's score."""
    _, train, test = _folds(years, settings)
    found = model.coarse_divisions(train, settings.most_seasons, settings.shortest_days)
    scores = {k: explained(train, test, divisions) for k, divisions in found.items()}
    charge = settings.least_gain * max(scores.values())
    return max(scores, key=lambda k: scores[k] - charge * k), scores


def score(years: Floats, settings: Settings) -> tuple[int, list[dict[str, Any]]]:
    """The recommended k and the held-out scores. `selected` chooses k again inside each fold."""
    (kept, train, test), (best, scores) = _folds(years, settings), recommend(years, settings)
    ks = [recommend(years[own], settings)[0] for own in kept]
    divisions = [
        model.best_divisions(climate[None], k, settings.shortest_days)[k][0]
        for climate, k in zip(train, ks, strict=True)
    ]
    label = Groups("year", settings.folds).label
    nested = {"explained": explained(train, test, divisions), "count": len(years)}
    rows = score_rows(SELECTED, label, nested, k=best)
    for k, value in scores.items():
        equal = [np.sort((_FIRST_OF_DECEMBER + np.arange(k) * DAYS // k) % DAYS)] * len(train)
        rows += score_rows(CONTIGUOUS, label, {"explained": value}, k=k)
        rows += score_rows(EQUAL_SPANS, label, {"explained": explained(train, test, equal)}, k=k)
    return best, rows


def resample(years: Floats, most: int, settings: Settings) -> dict[int, Positions]:
    """For each k, the divisions of bootstrap samples of whole years, as (draws, k)."""
    rng, even = np.random.default_rng(settings.seed), np.full(len(years), 1 / len(years))
    climates = average_years(years, rng.multinomial(len(years), even, settings.resamples))
    return model.coarse_divisions(rescale(climates, climates), most, settings.shortest_days)


def start_margins(
    starts: Positions, resampled: Positions, coverage: float, years: int
) -> Positions:
    """The days by which each start may be earlier (row 0) or later (row 1).

    A resampled division is paired with `starts` in order, by the rotation that fits best. Draws
    from a few `years` vary too little, so margins are widened as Student's t widens a normal one.
    """
    rotations = np.stack([np.roll(resampled, turn, axis=1) for turn in range(len(starts))])
    offsets = (rotations - starts + DAYS // 2) % DAYS - DAYS // 2
    paired = offsets[np.abs(offsets).sum(axis=2).argmin(axis=0), np.arange(len(resampled))]
    level = (1 + coverage) / 2
    margins = np.quantile([-paired, paired], level, axis=1, method="nearest")
    widening = scipy.special.stdtrit(years - 1, level) / scipy.special.ndtri(level)
    margins = np.rint(margins * widening * np.sqrt(years / (years - 1))).astype(int)
    return margins.clip(0, DAYS // 2) * (len(starts) > 1)  # a year of one season has no start


def _folds(years: Floats, settings: Settings) -> tuple[Any, Floats, Floats]:
    """Which years each fold trains on, their climatology, and that of the years held out."""
    fold = Groups("year", settings.folds).assign(pd.DataFrame({"year": range(len(years))}))
    kept = fold != np.unique(fold)[:, None]
    train, test = average_years(years, 1 * kept), average_years(years, 1 - kept, whole=False)
    return kept, rescale(train, train), rescale(test, train)

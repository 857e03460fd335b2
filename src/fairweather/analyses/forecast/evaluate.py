"""Walk through the record: fit on the past, forecast what follows, choose by past errors, score.

Forecasts are arrays of shape (origins, horizons). A fit that knows `n` days first forecasts from
the last of them, so the forecast from any origin depends on no later day.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairweather.analyses.forecast.model.ensemble import BLOCK_DAYS, Ensemble
from fairweather.analyses.forecast.model.predictors import Predictors, predictors
from fairweather.analyses.forecast.settings import Settings
from fairweather.analyses.forecast.targets import Target, ahead
from fairweather.modelling.cycles import Climatology, Floats
from fairweather.modelling.features import lag, last_observed, trailing_mean
from fairweather.modelling.scores import regression_scores, rmse, score_rows
from fairweather.modelling.selection import choose
from fairweather.modelling.splitters import RollingOrigin

CLIMATOLOGY, PERSISTENCE, ENSEMBLE = "climatology", "persistence", "ensemble"
#: Hasan and Nath do not define their "accuracy". This one is 1 - MAE / the mean value.
RELATIVE_ACCURACY = "relative_accuracy"

#: The first fit knows this share of the training period's values; two fits validate on the rest.
_FIRST_SHARE = 0.6


class Walk(NamedTuple):
    """Each candidate's forecasts, from the simplest. They are NaN before the first fit."""

    amounts: dict[str, Floats]
    probabilities: dict[str, Floats]  #: of a wet day; empty unless the target is rain
    std: Floats  #: the standard deviation that is usual on the day forecast


def schedule(target: Target, refits: int) -> list[int]:
    """How many days each fit knows: the validation's, the backtest's, and one for the outlook.

    The last fit stops a day short, because finer data often ends in a part of a day.
    """
    start, end = target.training_days, len(target.series) - 1
    observed = np.flatnonzero(target.series.iloc[:start].notna())
    first = observed[max(365, int(_FIRST_SHARE * len(observed)))]
    return sorted({first, (first + start) // 2, *np.linspace(start, end, refits + 1, dtype=int)})


def wet_days(rain: Floats, settings: Settings) -> Floats:
    """1 on a wet day, 0 on a dry one, and NaN where the rain is missing."""
    return np.where(np.isnan(rain), np.nan, rain >= settings.wet_day)


def walk_forward(target: Target, fits: list[int], settings: Settings, **parameters: Any) -> Walk:
    """Forecast from every origin since the first of `fits`. `parameters` are the ensemble's."""
    values, rain = target.series.to_numpy(float), target.variable.quantity == "precipitation"
    outputs = np.column_stack([values, wet_days(values, settings)] if rain else [values])
    leads = sorted({1, *settings.horizons})
    days = pd.date_range(target.series.index[0], periods=len(values) + leads[-1])
    # One neighbour's rain is mostly noise: the network's components serve better.
    own = {"neighbour_scale": 0} if target.intermittent else {}
    model = Ensemble(settings.rectifiers, settings.seed, **own | parameters)

    normal, std, anomaly, latest = np.full((4, *outputs.shape, len(leads)), np.nan)
    for train, test in RollingOrigin(fits).split(days[: len(values) + 1]):
        origins = test - 1
        mean, scale = Climatology().fit(days[train], outputs[train]).predict(days)
        anomalies = (outputs[train] - mean[train]) / scale[train]
        inputs = predictors(target, len(train), settings.half_lives, settings.components)
        model.fit(inputs, np.stack([ahead(each, leads) for each in anomalies.T], axis=1))
        anomaly[origins] = model.predict(Predictors(*(each[origins] for each in inputs)))
        normal[origins] = mean[origins[:, None] + leads].swapaxes(1, 2)
        std[origins] = scale[origins[:, None] + leads].swapaxes(1, 2)
        latest[origins] = last_observed(outputs)[0][origins, :, None]

    ensemble = normal + std * anomaly
    if rain:
        # A linear model can fall to zero on a day that it gives a fair probability of rain.
        usual_fall = normal[:, 0].clip(0) / normal[:, 1].clip(0.1)
        ensemble[:, 0] = np.maximum(ensemble[:, 0], model.least_fall * usual_fall * ensemble[:, 1])
    elif not target.intermittent:
        # Sensors drift between fits. An origin knows the error of the forecast from the day before.
        errors = lag((ahead(values, [1]) - ensemble[:, :, 0]) / std[:, :, 0], 1)
        bias = trailing_mean(np.nan_to_num(errors).clip(-3, 3), model.bias_days)
        ensemble += model.bias_share * std * bias[:, :, None]

    asked, bounds = np.isin(leads, settings.horizons), target.variable.bounds
    models = {CLIMATOLOGY: normal, PERSISTENCE: latest, ENSEMBLE: ensemble}
    return Walk(
        {name: each[:, 0, asked].clip(*bounds) for name, each in models.items()},
        {name: each[:, 1, asked].clip(0, 1) for name, each in models.items() if rain},
        std[:, 0, asked],
    )


def select(
    forecasts: dict[str, Floats], values: Floats, fits: list[int], settings: Settings
) -> NDArray[np.object_]:
    """The model in use at each origin and horizon, by the errors known at the latest fit."""
    chosen = np.full(forecasts[CLIMATOLOGY].shape, CLIMATOLOGY, dtype=object)
    for known in fits[1:]:
        blocks = np.arange(known) // BLOCK_DAYS
        for column, observed in enumerate(ahead(values[:known], settings.horizons).T):
            losses = {n: (each[:known, column] - observed) ** 2 for n, each in forecasts.items()}
            chosen[known - 1 :, column] = choose(losses, settings.margin, blocks)
    return chosen


def score(backtest: pd.DataFrame, step: str, wet_day: float) -> list[dict[str, Any]]:
    """Rows of `scores.csv`. Every model of a site, variable and horizon has the same days."""
    rows, subject = [], ["site", "variable", "horizon"]
    for about, forecasts in backtest.groupby(subject, sort=False):
        models = list(forecasts.groupby(["model", "validation"], sort=False))
        naive = {
            model: rmse(own["observed"], own["predicted"])
            for (model, _), own in models
            if model in (CLIMATOLOGY, PERSISTENCE)
        }
        for (model, validation), own in models:
            observed, ends = own["observed"], (own.get("lower"), own.get("upper"))
            metrics = regression_scores(observed, own["predicted"], *ends)
            metrics[RELATIVE_ACCURACY] = _saved(metrics["mae"], observed.mean())
            if "p_rain" in own and own["p_rain"].notna().any():
                metrics["brier"] = rmse(observed >= wet_day, own["p_rain"]) ** 2
            metrics |= {f"skill_{n}": _saved(metrics["rmse"], error) for n, error in naive.items()}
            named = dict(zip(subject, about, strict=True))
            rows += score_rows(model, validation, metrics, **named, step=step)
    return rows


def _saved(error: float, reference: float) -> float:
    return 1 - error / reference if reference > 0 else np.nan

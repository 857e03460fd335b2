"""Hasan and Nath's method: windows of one series, for support vectors and a rectifier network."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from fairweather.analyses.forecast.evaluate import CLIMATOLOGY, PERSISTENCE
from fairweather.analyses.forecast.regressors import RectifierNetwork, SupportVectors, standardised
from fairweather.analyses.forecast.settings import Settings, Windows
from fairweather.analyses.forecast.targets import Target
from fairweather.modelling.cycles import Floats
from fairweather.modelling.scores import rmse
from fairweather.modelling.splitters import Positions, Split

NETWORK = "network"
PUBLISHED = ("svr", NETWORK)
#: With fewer observed months to train on, the monthly experiment is not made.
_LEAST_MONTHS = 24


def attributes(series: pd.Series, known: int, spans: Windows) -> pd.DataFrame:
    """Each step's value, date, total, average, maximum, minimum and moving average.

    A missing value is replaced by the mean of the first `known` steps. Every span ends on its
    own step, so that no attribute holds a later value.
    """
    value = series.fillna(series.iloc[:known].mean())
    recent = value.rolling(spans.summary, min_periods=1)
    return pd.DataFrame(
        {
            "value": value,
            "date": series.index.day_of_year,
            "total": recent.mean() * spans.summary,  # so that the first steps' are not short
            "average": recent.mean(),
            "maximum": recent.max(),
            "minimum": recent.min(),
            "moving average": value.rolling(spans.moving_average, min_periods=1).mean(),
        }
    )


class Windowing(NamedTuple):
    """The windowing operator's five parameters, in steps. A window is named by its last step."""

    horizon: int
    window_size: int
    step_size: int
    training_width: int
    testing_width: int
    regularisation: float = 1  #: the SVR's cost or the network's penalty, which is tuned with them

    def examples(self, table: ArrayLike) -> Floats:
        """A row a step: the values in the window that ends there, and its other `attributes`."""
        table = np.asarray(table)
        padded = np.pad(table[:, 0], (self.window_size - 1, 0), mode="edge")
        return np.hstack([sliding_window_view(padded, self.window_size), table[:, 1:]])

    def training(self, values: Floats, known: int) -> Positions:
        """The latest windows whose label was observed within the first `known` steps."""
        labelled = np.flatnonzero(np.isfinite(values[self.horizon : known]))
        return labelled[::-1][: self.training_width : self.step_size][::-1]

    def slides(self, values: Floats, known: int, count: int) -> Iterator[Split]:
        """Training and testing windows, latest first. Testing takes at most a third of all."""
        labelled = np.flatnonzero(np.isfinite(values[self.horizon : known]))
        tested = labelled[::-1][: min(count * self.testing_width, len(labelled) // 3)]
        for start in range(0, len(tested), self.testing_width):
            testing = tested[start : start + self.testing_width][::-1]
            yield self.training(values, testing[0] + 1), testing


def fit_published(
    model: str, series: pd.Series, known: int, step: str, settings: Settings
) -> tuple[Floats, list[dict[str, Any]]]:
    """Tune and train on the first `known` steps, which are each a `day` or a `month`.

    Returns the forecasts, (origins, horizons), which before the last known step are the
    validation's; and the trials of each window size. The other parameters are tuned one after
    another at the first horizon.
    """
    published, values = settings.published, series.to_numpy(float)
    spans, horizons = (
        (published.daily, settings.horizons) if step == "day" else (published.monthly, [1])
    )
    table = attributes(series, known, spans).to_numpy(float)

    def forecast(trial: Windowing, training: Positions, origins: Any) -> Floats:
        examples, labels = trial.examples(table), values[training + trial.horizon]
        regressor = (
            RectifierNetwork(published.network_units, trial.regularisation, settings.seed)
            if model == NETWORK
            else SupportVectors(trial.regularisation)
        )
        return standardised(regressor, examples[training], labels, examples[origins])

    @cache
    def validate(trial: Windowing) -> pd.Series:
        slides = trial.slides(values, known, spans.slides)
        return pd.concat(pd.Series(forecast(trial, train, test), test) for train, test in slides)

    def error(trial: Windowing) -> float:
        return rmse(values[validate(trial).index + trial.horizon], validate(trial))

    grid: dict[str, list[Any]] = {
        "regularisation": published.network_penalty if model == NETWORK else published.svr_cost,
        "step_size": spans.step_size,
        "training_width": spans.training_width,
    }
    sizes = spans.window_size[0], spans.step_size[0], spans.training_width[0], spans.testing_width
    tuned = Windowing(horizons[0], *sizes)
    for name, options in grid.items():
        tuned = min([tuned._replace(**{name: option}) for option in options], key=error)

    predicted, rows = np.full((len(values), len(horizons)), np.nan), []
    for column, horizon in enumerate(horizons):
        trials = [tuned._replace(horizon=horizon, window_size=n) for n in spans.window_size]
        best = min(trials, key=error)
        predicted[validate(best).index, column] = validate(best)
        later = slice(known - 1, None)
        predicted[later, column] = forecast(best, best.training(values, known), later)
        rows += [
            {
                "model": model,
                **each._asdict(),
                "rmse": error(each),
                "chosen": each == best,
                "step": step,
            }
            for each in dict.fromkeys(trials)
        ]
    return predicted, rows


def correlations(series: pd.Series, known: int, spans: Windows) -> pd.DataFrame:
    """Pearson's matrix of the attributes and the next step's value, in the training period."""
    table = attributes(series, known, spans).iloc[:known]
    matrix = table.assign(**{"next value": series.iloc[:known].shift(-1)}).corr()
    return matrix.stack().rename_axis(["first", "second"]).reset_index(name="correlation")


def by_month(daily: pd.Series, total: bool, completeness: float) -> pd.Series:
    """Monthly totals, which need every day, or means, which need the share `completeness`."""
    months = daily.resample("MS")
    share = months.count() / months.count().index.days_in_month
    return months.sum().where(share == 1) if total else months.mean().where(share >= completeness)


def forecast_months(
    target: Target, settings: Settings
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Each month of the backtest as forecast on its eve, and the trials that tuned the models."""
    series = by_month(target.series, target.variable.average == "sum", settings.completeness)
    known = int(series.index.searchsorted(target.series.index[target.training_days]))
    past, time = series.iloc[:known], series.index[known:]
    table = pd.DataFrame({"origin": time.shift(-1, "D"), "horizon": 1, "time": time})
    table["observed"], trials = series.iloc[known:].to_numpy(), []
    if past.count() >= _LEAST_MONTHS and table["observed"].count():
        normals = past.groupby(past.index.month).mean()
        table[CLIMATOLOGY] = normals.reindex(time.month).fillna(past.mean()).to_numpy()
        table[PERSISTENCE] = series.ffill().to_numpy()[known - 1 : -1]
        for model in PUBLISHED:
            predicted, tried = fit_published(model, series, known, "month", settings)
            table[model] = predicted[known - 1 : -1, 0].clip(target.variable.bounds[0])
            trials += tried
    return table.dropna().melt(table.columns[:4], None, "model", "predicted"), trials

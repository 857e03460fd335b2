"""Fit the model of one reading, and write it out as a table."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from fairweather.analyses.clouds.examples import Examples, sample, thin
from fairweather.analyses.clouds.model.lookup import Axis, Lookup, range_part
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import cloud_class, one_hot
from fairweather.analyses.clouds.weather import DUST
from fairweather.settings import HOUR

#: The most bands that each sensor's range is cut into.
_BANDS = {"air_temperature": 12, "relative_humidity": 14, "air_pressure": 6, "dust": 4}

#: The first sensor's range is cut into this many parts, to tell which values go together.
_PARTS = 10


def readings(rows: pd.DataFrame) -> pd.DataFrame:
    """The single readings among the features, by sensor."""
    table = rows.filter([f"{sensor}: now" for sensor in _BANDS])
    return table.rename(columns=lambda name: name.removesuffix(": now")).astype(float)


def make_lookup(examples: Examples, settings: Settings, C: float = 0.01) -> Lookup:
    """Fit a quadratic logistic regression to the readings' bands, and write out every answer."""
    labels = thin(examples.rows[["hour", "level"]], HOUR)  # so that `C` suits any step
    rows, seen = sample(labels, settings.training_rows, settings.seed), readings(examples.rows)
    weather, classes = seen.loc[rows.index], cloud_class(rows["level"])
    weather = weather.loc[:, weather.nunique() > 1]
    seen = seen[weather.columns]
    axes = [_axis(sensor, seen, examples) for sensor in weather]
    grid = np.array(list(np.ndindex(*(len(axis.edges) + 1 for axis in axes))))
    cells = np.tile(one_hot(classes).mean(axis=0), (len(grid), 1))
    if axes and len(set(classes)) > 1:
        bands = np.column_stack([axis.band(weather[axis.sensor]) for axis in axes])
        model = make_pipeline(StandardScaler(), PolynomialFeatures(2), LogisticRegression(C=C))
        cells[:, np.unique(classes)] = model.fit(bands, classes).predict_proba(grid)
    cells = cells.round(4)
    cells[np.arange(len(cells)), cells.argmax(axis=1)] += 1 - cells.sum(axis=1)
    return Lookup(axes=axes, cells=cells.round(4).tolist())


def _axis(sensor: str, weather: pd.DataFrame, examples: Examples) -> Axis:
    values, first = weather[sensor], weather.iloc[:, 0].dropna()
    shares = np.linspace(0, 1, _BANDS[sensor] + 1)[1:-1]
    parts = values[first.index].groupby(range_part(first, *_span(first), _PARTS))
    seen = parts.agg(["min", "max"]).reindex(range(_PARTS)).ffill().bfill().fillna(values.median())
    counts = [examples.variables[name] for name in DUST if name in examples.variables]
    return Axis(
        sensor=sensor,
        variables=counts if sensor == "dust" else [examples.variables.get(sensor, sensor)],
        # Sensors report round numbers, and one on an edge would change its band with its unit.
        edges=np.unique(values.quantile(shares).round(2) + 0.005).round(3).tolist(),
        lowest=_span(values)[0],
        typical=round(values.median(), 1),
        highest=_span(values)[1],
        ranges=[_span(part) for part in seen.to_numpy()],
    )


def _span(values: Any) -> tuple[float, float]:
    return np.floor(values.min()), np.ceil(values.max())

"""The lesson "Learning Algorithms" of the University of Washington's CSE 163, as published."""

from typing import Any

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.model.lines import spell_line
from fairweather.analyses.calibrate.model.regression import Floats
from fairweather.analyses.calibrate.settings import Settings
from fairweather.modelling.scores import TRAINING_ROWS, regression_scores, score_rows
from fairweather.modelling.tree import tree_nodes
from fairweather.physics.humidity import dew_point

_MOST_STEPS = 200
_FEATURES = ["sensor", "humidity", "temperature", "dew_point"]


def follow_lesson(pairs: pd.DataFrame, settings: Settings) -> dict[str, pd.DataFrame]:
    """Guess slopes, descend to the best, and fit regressions and a tree: tables by their names."""
    sensor, reference = pairs["raw"].to_numpy(), pairs["reference"].to_numpy()
    slopes = {f"slope {slope:g}": slope for slope in settings.slopes}
    slopes["mean ratio"] = np.mean(reference[sensor != 0] / sensor[sensor != 0])
    slopes["ratio of ranges"] = np.ptp(reference) / np.ptp(sensor)
    descent = gradient_descent(sensor, reference, np.random.default_rng(settings.seed).random())
    slopes["gradient descent"] = descent["slope"].iloc[-1]
    guesses = {name: {"slope": s, **_errors(reference, s * sensor)} for name, s in slopes.items()}
    tried = [*slopes.values(), *descent["slope"]]
    margin = 0.1 * np.ptp(tried)

    features = _features(pairs, pairs)
    lines, tree = _fit(features, reference, settings)
    errors = {n: _errors(reference, each) for n, each in _predict(lines, tree, features).items()}
    equations = [{"model": n, "mse": errors[n]["mse"], **_equation(e)} for n, e in lines.items()]
    scores = (score_rows(name, TRAINING_ROWS, each) for name, each in (guesses | errors).items())
    return {
        "scores": pd.concat(map(pd.DataFrame, scores)),
        "guesses": pd.DataFrame.from_dict(guesses, "index").reset_index(names="guess"),
        "surface": _losses(
            sensor, reference, np.linspace(min(tried) - margin, max(tried) + margin, 80)
        ),
        "descent": descent,
        "equations": pd.DataFrame(equations),
        "tree": tree_nodes(tree, _FEATURES, None),
    }


def gradient_descent(sensor: Floats, reference: Floats, start: float) -> pd.DataFrame:
    """Roll the slope of a line through the origin down its loss surface, until it stops.

    The lesson's fixed rate, 0.002, diverges once the readings' mean square passes 500. This one
    is scaled by that mean square, so each step closes 40% of the gap on any data.
    """
    mean_square, product = np.mean(sensor**2), np.mean(sensor * reference)
    rate = 0.2 / mean_square
    slopes = [start]
    for _ in range(_MOST_STEPS):
        gradient = -2 * (product - mean_square * slopes[-1])
        slopes.append(slopes[-1] - rate * gradient)
        if abs(slopes[-1] - slopes[-2]) <= 1e-10 * abs(slopes[-1]):
            break
    return _losses(sensor, reference, np.array(slopes)).reset_index(names="step")


def lesson_estimates(
    train: pd.DataFrame, test: pd.DataFrame, settings: Settings
) -> dict[str, Floats]:
    """The lesson's models, fitted to `train` and applied to `test`."""
    lines, tree = _fit(_features(train, train), train["reference"].to_numpy(), settings)
    return _predict(lines, tree, _features(test, train))


def _features(rows: pd.DataFrame, train: pd.DataFrame) -> Floats:
    """The lesson's four variables, as far as there are any, with gaps filled by training means."""

    def four(table: pd.DataFrame) -> Floats:
        raw, humidity, air, dew = (table[name].to_numpy() for name in ["raw", *_FEATURES[1:]])
        dew = np.where(np.isnan(dew), dew_point(air, humidity), dew)
        return np.column_stack([raw, humidity, air, dew])

    values = four(rows)
    if np.isnan(values).any():
        values = np.where(np.isnan(values), pd.DataFrame(four(train)).mean().fillna(0), values)
    return values


def _fit(
    features: Floats, reference: Floats, settings: Settings
) -> tuple[dict[str, dict[str, float]], Any]:
    """The coefficients of each linear regression, and the tree."""
    # This takes a second, which the job that draws the results is spared.
    from sklearn.tree import DecisionTreeRegressor

    lines, means = {}, features.mean(axis=0)
    for name, count in {"linear": 1, "linear with humidity": 2, "linear with all": 4}.items():
        used = [0, *(n for n in range(1, count) if np.ptp(features[:, n]))]
        slopes = np.linalg.lstsq((features - means)[:, used], reference)[0]
        terms = {_FEATURES[n]: slope for n, slope in zip(used, slopes, strict=True)}
        lines[name] = {"intercept": reference.mean() - means[used] @ slopes, **terms}
    tree = DecisionTreeRegressor(max_depth=settings.tree_depth, random_state=settings.seed)
    return lines, tree.fit(features, reference)


def _predict(lines: dict[str, dict[str, float]], tree: Any, features: Floats) -> dict[str, Floats]:
    estimates = {
        name: line["intercept"] + features @ [line.get(each, 0) for each in _FEATURES]
        for name, line in lines.items()
    }
    return estimates | {"tree": tree.predict(features)}


def _losses(sensor: Floats, reference: Floats, slopes: Floats) -> pd.DataFrame:
    squares = [np.mean((slope * sensor - reference) ** 2) for slope in slopes]
    return pd.DataFrame({"slope": slopes, "mse": squares})


def _errors(reference: Floats, estimate: Floats) -> dict[str, float]:
    scores = regression_scores(reference, estimate)
    return scores | {"mse": scores["rmse"] ** 2}


def _equation(line: dict[str, float]) -> dict[str, str | float]:
    slopes = {name.replace("_", " "): line[name] for name in _FEATURES if name in line}
    return {"equation": f"PM2.5 = {spell_line(line['intercept'], slopes, '.3f')}", **line}

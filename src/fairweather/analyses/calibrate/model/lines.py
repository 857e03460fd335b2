"""A least-squares line for each sensor: the usual calibration, and the start of a gas's."""

from typing import Self

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.model.regression import Floats
from fairweather.settings import Strict

_SPIKE = 10  # times as far from the median as nine values in ten are
_ROWS_A_TERM = 4  # a sensor with fewer pairs for each coefficient gets the pooled line


class Lines(Strict):
    """Coefficients of 1 and of each input's departure from its mean."""

    means: dict[str, float]
    """The inputs, `signal` first. The others' means also stand in for missing values."""
    pooled: list[float]
    sensors: dict[str, list[float]]

    @classmethod
    def fit(cls, pairs: pd.DataFrame, inputs: list[str], robust: bool = False) -> Self:
        """Regress `reference` on `signal` and `inputs`, and if `robust`, leave spikes out."""
        means = pairs[["signal", *inputs]].mean().fillna(0)
        design, target = _design(pairs, dict(means)), pairs["reference"].to_numpy()

        def line(rows: np.ndarray) -> list[float]:
            if robust:
                both = np.column_stack([design[rows, 1], target[rows]])
                far = np.abs(both - np.median(both, axis=0))
                rows = rows[(far <= _SPIKE * np.quantile(far, 0.9, axis=0)).all(axis=1)]
            return np.linalg.lstsq(design[rows], target[rows])[0].tolist()

        own = pairs.groupby("sensor").indices.items()
        sensors = {n: line(rows) for n, rows in own if len(rows) >= _ROWS_A_TERM * design.shape[1]}
        return cls(means=dict(means), pooled=line(np.arange(len(pairs))), sensors=sensors)

    def predict(self, readings: pd.DataFrame) -> Floats:
        """Each row's value on its sensor's line, or else on the pooled one."""
        codes, names = pd.factorize(readings["sensor"])
        lines = np.array([self.pooled, *(self.sensors.get(name, self.pooled) for name in names)])
        return np.sum(_design(readings, self.means) * lines[codes + 1], axis=1)


class Line(Strict):
    """A sensor's least-squares line with the weather, and its weight beside the curves.

    The curves' many terms fit the air of the colocation, and some of that will not come again. A
    mean of two models is safer than either (Bates and Granger 1969, doi:10.1057/jors.1969.103).
    """

    intercept: float
    slope: float
    responses: list[float]
    share: float
    """A half if the two fit the pairs equally well, and far less if the curves do better."""

    @classmethod
    def fit(cls, level: Floats, covariates: Floats, target: Floats, fitted: Floats) -> Self:
        """Regress `target` on the first two. `fitted` is what the curves made of the same rows."""
        design = np.column_stack([np.ones(len(level)), level, covariates])
        coefficients = np.linalg.lstsq(design, target)[0]
        line, curves = (
            np.sum((each - target) ** 2) ** 2 for each in (design @ coefficients, fitted)
        )
        intercept, slope, *responses = coefficients
        sound = slope > 0 and len(level) >= _ROWS_A_TERM * design.shape[1]
        share = min(curves / (curves + line + 1e-30), 0.5) if sound else 0
        return cls(intercept=intercept, slope=slope, responses=responses, share=share)


def spell_line(intercept: float, slopes: dict[str, float], form: str) -> str:
    """A line as text, such as `1.20 + 0.5 × reading`, with the slopes in the format `form`."""
    terms = (f" {'−+'[int(b > 0)]} {abs(b):{form}} × {word}" for word, b in slopes.items())
    return f"{intercept:z.2f}".replace("-", "−") + "".join(terms)


def _design(readings: pd.DataFrame, means: dict[str, float]) -> Floats:
    signal, *others = (readings[name].to_numpy() - mean for name, mean in means.items())
    return np.column_stack([np.ones(len(signal)), signal, *map(np.nan_to_num, others)])

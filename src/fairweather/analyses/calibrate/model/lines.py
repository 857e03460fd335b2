"""A least-squares line for each sensor: the usual calibration, and the start of a gas's."""

from typing import Self

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.model.regression import Floats
from fairweather.settings import Strict

_SPIKE = 10  # times as far from the median as nine values in ten are
ROWS_A_TERM = 4  # a sensor with fewer pairs for each coefficient gets the pooled line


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
        sensors = {n: line(rows) for n, rows in own if len(rows) >= ROWS_A_TERM * design.shape[1]}
        return cls(means=dict(means), pooled=line(np.arange(len(pairs))), sensors=sensors)

    def predict(self, readings: pd.DataFrame) -> Floats:
        """Each row's value on its sensor's line, or else on the pooled one."""
        codes, names = pd.factorize(readings["sensor"])
        lines = np.array([self.pooled, *(self.sensors.get(name, self.pooled) for name in names)])
        return np.sum(_design(readings, self.means) * lines[codes + 1], axis=1)


def _design(readings: pd.DataFrame, means: dict[str, float]) -> Floats:
    signal, *others = (readings[name].to_numpy() - mean for name, mean in means.items())
    return np.column_stack([np.ones(len(signal)), signal, *map(np.nan_to_num, others)])

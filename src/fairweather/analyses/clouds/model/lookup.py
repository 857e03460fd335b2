"""The single-reading model, which is a table: the web form and `predict` read the same cells."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairweather.settings import Strict


class Axis(Strict):
    """One sensor's bands. A reading on an edge lies in the band above."""

    sensor: str
    variables: list[str]  #: the readings whose sum it is
    edges: list[float]
    lowest: float
    typical: float
    highest: float
    ranges: list[tuple[float, float]]  #: what it read in each equal part of the first axis's range

    def band(self, readings: pd.Series) -> NDArray[np.intp]:
        """The band of each reading. A missing one counts as typical."""
        return np.digitize(readings.fillna(self.typical), self.edges)


class Lookup(Strict):
    """The three probabilities in each cell of a grid, with the last axis running fastest."""

    axes: list[Axis]
    cells: list[tuple[float, float, float]]

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a `single_reading.json`."""
        return cls.model_validate_json(Path(path).read_bytes())

    def predict_proba(self, weather: pd.DataFrame) -> NDArray[np.float64]:
        """Look up each row of a table that has a column for each axis's sensor."""
        cell = np.zeros(len(weather), dtype=np.intp)
        for axis in self.axes:
            cell = cell * (len(axis.edges) + 1) + axis.band(weather[axis.sensor])
        return np.array(self.cells)[cell]

    def familiar(self, reading: pd.Series) -> bool:
        """Whether nights at the station have had each value, along with the first sensor's."""
        first = self.axes[0]
        part = range_part(reading[first.sensor], first.lowest, first.highest, len(first.ranges))
        spans = [(first.lowest, first.highest), *(axis.ranges[part] for axis in self.axes[1:])]
        values = reading[[axis.sensor for axis in self.axes]]
        return all(low <= value <= high for value, (low, high) in zip(values, spans, strict=True))


def range_part(values: Any, lowest: float, highest: float, count: int) -> Any:
    """Which of `count` equal parts of a range each value lies in."""
    share = (values - lowest) / (highest - lowest)
    return np.clip(np.floor(count * share), 0, count - 1).astype(int)

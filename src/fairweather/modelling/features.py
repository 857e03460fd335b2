"""Features of series on a regular grid. Arrays have a row a step, and windows are in steps."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def lag(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """The value `steps` earlier or, if that is negative, later. The ends repeat."""
    return values.take(np.arange(len(values)) - steps, axis=0, mode="clip")


def trailing_mean(values: NDArray[Any], memory: float) -> NDArray[Any]:
    """An exponential mean of the past alone, with the e-folding time `memory`.

    It starts from zero, so it suits anomalies. No value may be missing.
    """
    # Not scipy.signal.lfilter, which takes half a second to import.
    from_zero = pd.DataFrame(np.insert(values, 0, 0, axis=0))
    means = from_zero.ewm(alpha=-np.expm1(-1 / memory), adjust=False).mean()
    return means.to_numpy(values.dtype)[1:].reshape(values.shape)


def last_observed(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The latest value known at each step, and its age. Before the first, the value is NaN."""
    step = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    last = np.maximum.accumulate(np.where(np.isfinite(values), step, 0), axis=0)
    return np.take_along_axis(values, last, axis=0), step - last


def components(direction: Any, speed: Any = 1) -> list[Any]:
    """The sine and cosine of a direction in degrees, times `speed`. Calm air has no direction."""
    angle = np.radians(direction)
    return [np.where(speed == 0, 0, speed * part) for part in (np.sin(angle), np.cos(angle))]


class RandomReLU:
    """Random rectified features, which make a ridge a kernel method (Rahimi and Recht 2007)."""

    def __init__(
        self, n_components: int, gain: float = 1, bias: float = 1, random_state: int = 0
    ) -> None:
        """`gain` and `bias` are the standard deviations of a unit's input and of its offset."""
        self.n_components, self.gain, self.bias = n_components, gain, bias
        self.random_state = random_state

    def fit(self, inputs: NDArray[Any]) -> Self:
        """Draw the units for inputs of shape (rows, features), whose relative scales are kept."""
        rng, size = np.random.default_rng(self.random_state), inputs.var(axis=0).sum() ** 0.5
        drawn = rng.standard_normal((inputs.shape[1] + 1, self.n_components)).astype(inputs.dtype)
        self.weights_, self.offsets_ = self.gain / (size + 1e-9) * drawn[:-1], self.bias * drawn[-1]
        return self

    def transform(self, inputs: NDArray[Any]) -> NDArray[Any]:
        """(rows, n_components), with a total variance that does not grow with the count."""
        units = np.maximum(inputs @ self.weights_ + self.offsets_, 0)
        return units / max(self.n_components, 1) ** 0.5

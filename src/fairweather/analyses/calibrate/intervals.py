"""Prediction intervals: conformal multiples of a scale that is fitted to held-out errors."""

from typing import Self

import numpy as np
import pandas as pd
import scipy  # loads a submodule when it is first used
from pydantic import Field

from fairweather.analyses.calibrate.model.regression import Floats
from fairweather.modelling.intervals import Conformal
from fairweather.settings import Strict

#: The columns with which errors may vary, each with the width of its smoothing kernel.
CONDITIONS = {
    "humidity": 6.0,
    "temperature": 4.0,
    "day": 20.0,
    "days_unseen": 1.0,
}

_PRIOR_DAYS = 8  # so many days' errors count as much as the belief that a factor is 1
_SPELL_DAYS = 5  # misses come in spells of weather, which are taken to be independent
_LARGEST = 4.0  # times its scale: a larger error counts as no more in fitting scales


class Intervals(Strict):
    """Errors scale as `floor + share * estimate`, times factors for the sensor and conditions."""

    floor: float
    share: float
    multiples: Conformal
    sensors: dict[str, float] = Field(default_factory=dict)
    profiles: dict[str, tuple[list[float], list[float]]] = Field(default_factory=dict)
    """Values of each of `CONDITIONS`, and the factor at each."""

    @classmethod
    def fit(cls, held: pd.DataFrame, estimate: Floats, coverage: float, known: bool) -> Self:
        """Size them on the errors of held-out estimates, for sensors that are `known` or new."""
        errors, days = held["reference"].to_numpy() - estimate, held["day"].to_numpy()
        days = np.where(np.isnan(days), np.arange(len(days)), days)  # with no clock, a row a day
        prior = _PRIOR_DAYS * len(days) / len(np.unique(days // 1))  # in rows
        floor, share = _line_through_sizes(estimate, np.abs(errors))
        scale, sensors, profiles = floor + share * estimate, {}, {}

        def sizes() -> Floats:
            capped = np.minimum(np.abs(errors) / scale, _LARGEST)
            return capped / (capped.mean() or 1)

        if known:
            codes, names = pd.factorize(held["sensor"])
            own = prior / len(names)
            factors = (np.bincount(codes, sizes()) + own) / (np.bincount(codes) + own)
            sensors, scale = dict(zip(names, factors, strict=True)), scale * factors[codes]
        for name, width in CONDITIONS.items():
            values = held[name].to_numpy()
            if (known or name != "day") and np.isfinite(values).any():
                profiles[name] = _profile(values, sizes(), width, prior)
                scale = scale * _factor(values, profiles[name])
        level = coverage + _coverage_error(np.abs(errors) / scale, days, coverage)
        # New sensors' errors are a few sites' biases, too few to tell the two tails apart.
        multiples = Conformal.fit(errors, level, scale, "separate" if known else "symmetric")
        return cls(
            floor=floor, share=share, multiples=multiples, sensors=sensors, profiles=profiles
        )

    def reach(self, readings: pd.DataFrame, estimate: Floats) -> Floats:
        """How far each row's interval reaches below and above its estimate: (2, rows)."""
        codes, names = pd.factorize(readings["sensor"])
        scale = np.array([self.sensors.get(name, 1.0) for name in names])[codes]
        for name, profile in self.profiles.items():
            scale = scale * _factor(readings[name].to_numpy(), profile)
        return np.outer(self.multiples, scale * (self.floor + self.share * estimate))


def _line_through_sizes(level: Floats, sizes: Floats) -> tuple[float, float]:
    usual = max(float(np.median(sizes)), 1e-6)
    floor, share = usual, 0.0
    for _ in range(4):
        scale = floor + share * level
        design = np.column_stack([1 / scale, level / scale])
        line = scipy.optimize.nnls(design, np.minimum(sizes / scale, 5))[0]
        floor, share = np.maximum(line, [usual / 10, 0])
    return floor, share


def _profile(
    values: Floats, sizes: Floats, width: float, prior: float
) -> tuple[list[float], list[float]]:
    """A kernel regression of `sizes` on `values`, shrunk toward 1 by `prior` rows."""
    given = np.isfinite(values)
    low = values[given].min()
    bins = np.rint((values[given] - low) / (width / 2)).astype(int)
    total, count = (
        # The kernel's peak is 1/5, and a row should count as one.
        5 * scipy.ndimage.gaussian_filter1d(np.bincount(bins, each), 2, mode="constant")
        for each in (sizes[given], np.ones(len(bins)))
    )
    centres = low + np.arange(len(total)) * width / 2
    return centres.tolist(), ((total + prior) / (count + prior)).tolist()


def _factor(values: Floats, profile: tuple[list[float], list[float]]) -> Floats:
    return np.nan_to_num(np.interp(values, *profile), nan=1)


def _coverage_error(scores: Floats, days: Floats, coverage: float) -> float:
    """The standard error of the share that is covered, when misses come in spells.

    A month of hourly errors holds a few spells, not hundreds of trials, and their quantile
    tends to fall short of the next month's.
    """
    missed = scores > np.quantile(scores, coverage)
    spells = np.bincount(
        np.unique(days // _SPELL_DAYS, return_inverse=True)[1], missed - missed.mean()
    )
    return min(np.sqrt(np.sum(spells**2)) / len(scores), 1 - coverage)

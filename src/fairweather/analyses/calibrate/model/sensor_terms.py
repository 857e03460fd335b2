"""Each sensor's own offset, gain and responses, which wander and shrink toward the fleet's."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from fairweather.analyses.calibrate.model.lines import Line
from fairweather.analyses.calibrate.model.regression import Floats, OwnDesign
from fairweather.analyses.calibrate.settings import Parameters, Term
from fairweather.record.runs import runs
from fairweather.settings import DAY, Strict

# Prior standard deviations of the offset, the gain and a response, in typical concentrations.
_STEADY, _DRIFT, _EPISODES = (0.12, 0.15, 0.04), (0.06, 0.06, 0.025), (0.06, 0.06)
_FADING = 6  # knots past a sensor's pairs, over which an episode dies away


class Path(Strict):
    """Coefficients that are interpolated between knots, and held beyond them."""

    days: list[float]
    """The knots, in days from 1970."""
    values: list[list[float]]
    """The offset at each knot, then the gain, then any responses to the linear covariates."""


class SensorTerms(Strict):
    """How one sensor differs from the fleet."""

    lasting: list[Path]
    episodes: list[Path]
    """Their sum is the sensor's state. Away from the monitor the first hold, and these fade."""
    paired: list[tuple[float, float]]
    """The start and end of each run of days that has pairs."""
    line: Line
    memory: float
    """The days over which, away from the monitor, the line takes up its share."""

    def line_share(self, days: Floats) -> Floats:
        """The line's weight on `days`."""
        return self.line.share * -np.expm1(-self.days_unseen(days) / self.memory)

    def at(self, days: Floats, covariates: Floats) -> tuple[Floats, Floats]:
        """The offset and gain on `days`. With no date, the sensor is as it was last seen."""
        days = np.nan_to_num(days, nan=np.inf)
        total = np.zeros((2 + covariates.shape[1], len(days)))
        held = np.clip(days, self.paired[0][0], self.paired[-1][1]) if self.paired else days
        for paths, when in ((self.lasting, held), (self.episodes, days)):
            for path in paths:
                total[: len(path.values)] += [np.interp(when, path.days, v) for v in path.values]
        return total[0] + np.sum(total[2:] * covariates.T, axis=0), total[1]

    def days_unseen(self, days: Floats) -> Floats:
        """The time to the nearest day with pairs, or zero with no date."""
        starts, ends = np.transpose([(-np.inf, -np.inf), *self.paired, (np.inf, np.inf)])
        after = np.searchsorted(starts, np.nan_to_num(days), "right")
        distance = np.minimum(days - ends[after - 1], starts[after] - days)
        return np.where(np.isfinite(distance), distance, 0).clip(0)


class _Basis(NamedTuple):
    """Linear interpolation between each sensor's knots, and their whitening as an AR(1) process."""

    knots: list[Floats]
    weights: sparse.csr_array
    whitening: sparse.csr_array

    @classmethod
    def of(
        cls,
        days: Floats,
        codes: np.ndarray,
        spacing: timedelta,
        memory: timedelta,
        padding: int = 0,
    ) -> "_Basis":
        before, share = np.divmod(days / (spacing / DAY), 1)
        ends = pd.Series(before, dtype=int).groupby(codes)
        first, last = ends.min().to_numpy() - padding, ends.max().to_numpy() + 1 + padding
        counts = last - first + 1
        starts = np.cumsum(counts) - counts
        left, rows = (starts - first)[codes] + before.astype(int), np.arange(len(days))
        weights = sparse.csr_array(
            (np.r_[1 - share, share], (np.r_[rows, rows], np.r_[left, left + 1])),
            shape=(len(days), counts.sum()),
        )
        rho = np.full(counts.sum(), np.exp(-spacing / memory))
        rho[starts] = 0
        innovation = np.sqrt(1 - rho**2)
        whitening = sparse.diags_array([1 / innovation, -(rho / innovation)[1:]], offsets=[0, -1])
        knots = [np.arange(a, b + 1) * (spacing / DAY) for a, b in zip(first, last, strict=True)]
        return cls(knots, weights, whitening)


class SensorDesign:
    """The sensors' part of a regression: any of steady terms, their drift, and short episodes."""

    def __init__(
        self,
        pairs: pd.DataFrame,
        level: Floats,
        covariates: Floats,
        terms: list[Term],
        parameters: Parameters,
    ) -> None:
        """Gains multiply `level`, and responses the `covariates`. Only `sensor` needs no dates."""
        codes, self.names = pd.factorize(pairs["sensor"])
        dated, short = (pairs["day"].to_numpy(), codes), parameters.episode_memory
        self.parts: list[tuple[_Basis, tuple[float, ...]]] = []
        if "sensor" in terms:
            member = sparse.csr_array((np.ones(len(level)), (np.arange(len(level)), codes)))
            count = len(self.names)
            self.parts.append(
                (_Basis([np.zeros(1)] * count, member, sparse.eye_array(count)), _STEADY)
            )
        if "drift" in terms:
            self.parts.append(
                (_Basis.of(*dated, parameters.knot_spacing, parameters.drift_memory), _DRIFT)
            )
        if "episodes" in terms:
            self.parts.append((_Basis.of(*dated, short / 2, short, _FADING), _EPISODES))
        self.parts = [(basis, std[:2] + std[2:] * covariates.shape[1]) for basis, std in self.parts]
        features = [np.ones(len(level)), level, *covariates.T]
        blocks = [
            (basis.weights * feature[:, None], basis.whitening / std)
            for basis, priors in self.parts
            for feature, std in zip(features, priors, strict=False)
        ]
        columns, whitening = zip(*blocks, strict=True)
        self.design = OwnDesign(
            sparse.hstack(columns, format="csr"),
            sparse.block_diag(whitening, format="csr"),
            np.repeat(range(len(blocks)), [each.shape[0] for each in whitening]),
        )

    def unpack(self, coefficients: Floats) -> dict[str, list[Path]]:
        """Share fitted coefficients out among the sensors."""
        paths: list[list[Path]] = [[] for _ in self.names]
        for basis, priors in self.parts:
            ends = np.cumsum([len(knots) for knots in basis.knots])
            taken, coefficients = np.split(coefficients, [len(priors) * ends[-1]])
            values = np.split(taken.reshape(len(priors), -1), ends[:-1], axis=1)
            for own, knots, each in zip(paths, basis.knots, values, strict=True):
                own.append(Path(days=knots.tolist(), values=each.tolist()))
        return dict(zip(self.names, paths, strict=True))


def spells(days: Floats) -> list[tuple[float, float]]:
    """The start and end of each run of whole days that holds any of `days`."""
    days = days[np.isfinite(days)]
    if not len(days):
        return []
    first = np.floor(days.min())
    starts, lengths = runs(np.bincount((days - first).astype(int)))
    return list(zip(first + starts, first + starts + lengths, strict=True))

"""Carry a model's errors at the edges of a gap, and on the days around it, into the gap.

The errors are taken as a stationary Gaussian process. Its covariance is a sum of fixed shapes whose
non-negative weights are fitted to the variogram, so it is valid whatever the data.
Throughout, `day` is the number of steps in a day.
"""

from functools import cache

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import nnls

from fairweather.analyses.fill.cuts import lengths_of
from fairweather.analyses.fill.model.cycles import pieces

#: Days. No error is remembered for longer.
MEMORY = 180
VARIOGRAM_PAIRS = 20_000
#: Gaps of one length are kriged together, with about this many covariances at a time.
BATCH_CELLS = 100_000


def _correlation(
    lags: np.ndarray, scale: float, slope: int, sharpness: int, day: int
) -> np.ndarray:
    """Exponential or, with a `slope`, Matérn 3/2; with a `sharpness`, only at the same hour."""
    same_hour = sharpness * (np.cos(2 * np.pi * lags / day) - 1) if sharpness else 0
    return (1 + slope * lags / scale) * np.exp(same_hour - np.minimum(lags / scale, 50))


@cache
def _shapes(day: int) -> list[tuple[float, int, int]]:
    """The parameters of `_correlation` for noise, drifts, and daily patterns that fade."""
    rough = [(2.0**power, 0, 0) for power in range(-1, (MEMORY * day).bit_length())]
    smooth = [(2.0**power, 1, 0) for power in range(-1, (4 * day).bit_length())]
    daily = [(days * day, 0, sharp) for days in (1, 4, 30) for sharp in (2, 10) if day >= 4]
    return [(1e-3, 0, 0), *rough, *smooth, *daily]


@cache
def _offsets(day: int) -> np.ndarray:
    """How many observations back from an edge to look: ever more sparsely, but at whole days."""
    sparse = np.geomspace(1, MEMORY * day, 24) - 1
    days = np.linspace(0, 2 * day, 16, endpoint=False)
    week = np.linspace(2 * day, 7 * day, 7, endpoint=False)
    return np.unique(np.concatenate([sparse, days, week]).round().astype(int))


@cache
def _variograms(day: int) -> tuple[np.ndarray, np.ndarray]:
    """The lags at which the variogram is measured, and each shape's variogram there."""
    lags = np.union1d(_offsets(day) + 1, np.arange(1, 8) * day)
    return lags, np.column_stack([1 - _correlation(lags, *shape, day) for shape in _shapes(day)])


class Kriging:
    """A series with mean zero and gaps, ready to be estimated in any of them."""

    def __init__(self, series: np.ndarray, day: int) -> None:
        self.series, self.day = series, day
        self.observed = np.flatnonzero(np.isfinite(series))
        lags, variograms = _variograms(day)
        stride = -(-len(series) // VARIOGRAM_PAIRS)
        measured, pairs = np.zeros((2, len(lags)))
        for index, lag in enumerate(lags[lags < len(series) / 2]):
            changes = series[lag::stride] - series[:-lag:stride]
            changes = changes[np.isfinite(changes)]
            measured[index], pairs[index] = changes @ changes / 2, len(changes)
        sill = np.nanmean(series**2) + 1e-12
        measured /= np.maximum(pairs, 1) * sill
        # Relative errors, weighting short lags most; a last row ties the total to the variance.
        weight = np.sqrt(pairs / max(pairs.max(), 1)) / np.sqrt(lags) / (measured + 1e-4)
        design = np.vstack([variograms * weight[:, None], np.full(variograms.shape[1], 0.3)])
        parts, _ = nnls(design, np.append(measured * weight, 0.3), maxiter=10_000)
        every_lag, shapes = np.arange(len(series)), _shapes(day)
        self.covariance = np.zeros(len(series))
        for used in np.flatnonzero(parts):
            self.covariance += sill * parts[used] * _correlation(every_lag, *shapes[used], day)
        self.covariance[0] *= 1 + 1e-6

    def predict(self, gaps: np.ndarray) -> np.ndarray:
        """The mean, variance and local variance ratio, (3, steps of `gaps`), one gap after another.

        The last is the mean square of nearby standardised innovations, so it is 1 on average.
        """
        lengths = lengths_of(gaps)
        found, firsts = np.empty((3, lengths.sum())), lengths.cumsum() - lengths
        for length in np.unique(lengths):
            offsets = _offsets(self.day)
            if length <= max(self.day / 8, 1):  # near edges screen off all that is far
                offsets = offsets[offsets <= max(1.5 * self.day, 14)]
            rows = BATCH_CELLS // (2 * len(offsets))
            together = max(rows // (length + 2 * len(offsets)), 1)
            for batch in pieces(np.flatnonzero(lengths == length), together):
                for steps in pieces(np.arange(length), rows):
                    found[:, firsts[batch, None] + steps] = self._at(gaps[batch], steps, offsets)
        return found

    def _at(self, gaps: np.ndarray, steps: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The same, (3, gaps, steps), at some `steps` after the start of each gap."""
        start, stop = gaps.T[..., None]
        before, after = self.observed.searchsorted([start, stop])
        places = np.hstack([before - 1 - offsets[::-1], after + offsets])
        exists = (places >= 0) & (places < len(self.observed))
        known = self.observed.take(places, mode="clip")
        among = self.covariance.take(np.abs(known[:, :, None] - known[:, None]))
        across = self.covariance.take(np.abs((start + steps)[:, :, None] - known[:, None]))
        whitened = np.concatenate([self.series[known][:, None], across], axis=1) * exists[:, None]
        # A place beyond an end of the record is unrelated to all others, and so has no weight.
        gap, beyond = np.nonzero(~exists)
        among[gap, beyond], among[gap, :, beyond], among[gap, beyond, beyond] = 0, 0, 1
        for index, matrix in enumerate(among):
            # LAPACK directly: a record has thousands of gaps, and checks cost more than the sums.
            factor, failed = lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
            if failed:
                raise np.linalg.LinAlgError(f"No valid covariance around the steps {gaps[index]}.")
            whitened[index] = lapack.dtrtrs(factor, whitened[index].T, lower=True)[0].T
        innovations, loadings = whitened[:, 0], whitened[:, 1:]
        mean = np.einsum("gk,gsk->gs", innovations, loadings)
        variance = self.covariance[0] - np.einsum("gsk,gsk->gs", loadings, loadings)

        spell = max(self.day / 2, 6)
        nearness = exists * np.exp(-np.maximum(start - known, known - stop + 1).clip(0) / spell)
        usual = 4 * (1 + lengths_of(gaps) / spell)  # the longer the gap, the less its edges say
        local = ((nearness * innovations**2).sum(axis=1) + usual) / (nearness.sum(axis=1) + usual)
        return np.array(np.broadcast_arrays(mean, variance, local[:, None]))

"""The learned model: a ridge regression on the features, whose errors are kriged across a gap."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import blas

from fairweather.analyses.fill.cuts import lengths_of, steps_of
from fairweather.analyses.fill.model.cycles import pieces, thin
from fairweather.analyses.fill.model.features import Features, Priors
from fairweather.analyses.fill.model.kriging import Kriging
from fairweather.modelling.features import last_observed


class Estimate(NamedTuple):
    """Arrays with a value for each step of some gaps, one gap after another."""

    mean: np.ndarray
    variance: np.ndarray
    """In the weather around the gap."""
    usual_variance: np.ndarray
    """In the record's usual weather."""

    def blend(self, rich: "Estimate") -> "Estimate":
        """Pass smoothly to `rich` where it is usually surer: only it would see a storm."""
        share = 1 / (1 + (rich.usual_variance / self.usual_variance) ** 3)
        return Estimate(*(a + share * (b - a) for a, b in zip(self, rich, strict=True)))


class Fit(NamedTuple):
    """A tuned regression, with all that it needs to learn from more rows."""

    rows: np.ndarray
    """The steps that it learned from."""
    added: np.ndarray
    """The variance that missing inputs add, at each step."""
    inflation: np.ndarray
    """The factor by which they raise the error."""
    noise: np.ndarray
    """The size of the error at each step, by which a row is weighted."""
    rho: float
    """The share of the row an hour before that a row loses."""
    sums: "_Sums"
    alpha: float
    """The penalty for each row."""
    optimism: float
    """The held-out over the in-sample squared error."""
    centre: float
    std: float
    """These two standardise the series."""


@dataclass(frozen=True)
class RegressionKriging:
    """The model's parameters. `benchmarks/fill_ablation.py` measures what each part is worth."""

    n_components: int
    """Random ReLU features of the weather."""
    max_rows: int
    """The most training rows."""
    priors: Priors = field(default_factory=Priors)
    alphas: tuple[float, ...] = tuple(4.0 ** np.arange(-7, 2))
    """Penalties for each row. The least is well above the rounding of single precision."""
    cv: int = 3
    """Folds of five blocks of time each, which choose the penalty."""
    prewhitening: float = 0.95
    """The largest share of the row an hour before that a row loses (Cochrane and Orcutt 1949)."""
    variance_iterations: int = 3
    """Steps of Fisher scoring for the error's size; with none, it is the same in all weather."""
    kriging: bool = True

    def fit(self, series: np.ndarray, features: Features) -> Fit:
        """Weigh the observed steps of `series`, and choose the penalty on blocks of them."""
        centre, std = np.nanmean(series), np.nanstd(series) + 1e-9
        series = (series - centre) / std
        rows = thin(np.flatnonzero(np.isfinite(series)), self.max_rows)

        errors, added = _pilot(series, features, rows)
        total, hour = np.mean(errors[rows] ** 2) + 1e-12, features.cycles.hour
        inflation = np.sqrt(1 + added / max(total - added[rows].mean(), total / 10))
        products = errors[hour:] * errors[:-hour]
        autocorrelation = np.nansum(products) / max(np.isfinite(products).sum(), 1) / total
        noise = inflation * np.sqrt(self._scale(errors / inflation, features, rows))
        rho = self.prewhitening * np.clip(autocorrelation, 0, 1) ** 2

        fold = np.arange(len(rows)) * 5 * self.cv // len(rows) % self.cv
        folds = _sums(series, features, noise, rho, [rows[fold == n] for n in range(self.cv)])
        tuned = _tune(list(folds), self.alphas, len(rows))
        added, inflation, noise = np.array([added, inflation, noise], np.float32)
        return Fit(rows, added, inflation, noise, rho, *tuned, centre, std)

    def estimate(
        self, fit: Fit, series: np.ndarray, features: Features, gaps: np.ndarray
    ) -> Estimate:
        """Estimate `gaps`: rows of start and stop.

        `series` may have values that were hidden from `fit`. The regression first takes them in.
        """
        series, steps, sums = (series - fit.centre) / fit.std, steps_of(gaps), fit.sums
        unseen = np.isfinite(series)
        unseen[fit.rows] = False
        if len(more := thin(np.flatnonzero(unseen), self.max_rows - len(fit.rows))):
            sums = _Sums.of([sums, *_sums(series, features, fit.noise, fit.rho, [more])])
        rows = np.concatenate([fit.rows, more])
        fitted = (features.design @ sums.solve(fit.alpha * len(rows))).astype(float)
        fitted += np.average((series - fitted)[rows], weights=fit.inflation[rows] ** -2)
        errors = (series - fitted) / fit.inflation
        scale = self._scale(errors, features, rows)
        # The scale is itself uncertain, so errors are divided only by its square root.
        kriging = Kriging(errors / np.sqrt(scale), features.cycles.day)
        error, variance, local = kriging.predict(gaps)
        variance, scale, added = fit.optimism * variance, scale[steps], fit.added[steps]
        mean = fitted[steps] + self.kriging * error * np.sqrt(scale)
        jumps = _jumps(series, features, rows, gaps).repeat(lengths_of(gaps))
        here, usual = local * (variance * scale**2 + added) + jumps, variance + added
        return Estimate(fit.centre + fit.std * mean, fit.std**2 * here, fit.std**2 * usual)

    def _scale(self, errors: np.ndarray, features: Features, rows: np.ndarray) -> np.ndarray:
        """The size of an error at each step, relative to the usual: log-linear in the weather."""
        known = features.variance_design.at(rows)
        known -= (centre := known.mean(axis=0))
        sizes = np.abs(errors[rows]) / (np.abs(errors[rows]).mean() + 1e-12)
        inverse = np.linalg.inv(known.T @ known + (300 + 0.01 * len(rows)) * np.eye(len(centre)))
        weights = np.zeros(len(centre), np.float32)
        for _ in range(self.variance_iterations):
            ratios = sizes / np.exp((known @ weights).clip(-3, 3))
            misfit = (ratios / (ratios.mean() + 1e-12)).clip(max=8) - 1
            weights += inverse @ (misfit.astype(np.float32) @ known)
        logarithm = features.variance_design @ weights - centre @ weights
        scale = np.exp(logarithm.clip(-3, 3), dtype=float)
        return scale / np.sqrt(np.mean(scale[rows] ** 2))


def _pilot(
    series: np.ndarray, features: Features, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A small regression's errors, and the variance that missing inputs add to them."""
    errors = series - features.cycles.normals(series[:, None])[:, 0]
    if features.panel is None:
        return errors, np.zeros(len(series))
    weights = _small_ridge(features.panel.anomalies[rows], errors[rows])
    return errors - features.panel.anomalies @ weights, features.panel.added_variance(weights)


def _small_ridge(inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Coefficients for a few standardised inputs, with just enough penalty to be stable."""
    known = inputs.astype(float)
    damped = known.T @ known + (1 + 1e-4 * len(known)) * np.eye(known.shape[1])
    return np.linalg.solve(damped, target @ known).astype(np.float32)


def _jumps(
    series: np.ndarray, features: Features, rows: np.ndarray, gaps: np.ndarray
) -> np.ndarray:
    """For each gap, a variance that spans both edges if the sensor's level differs across it.

    A level is the mean error, over a week or 14 long steps, of a plain line on the inputs:
    the full model would take a shift for a season. Two levels differ if they are over 2.5 robust
    standard deviations further apart than those around other stretches as long.
    """
    errors, day, variances = series, features.cycles.day, np.zeros(len(gaps))
    if not len(long := np.flatnonzero(lengths_of(gaps) >= day / 3)):
        return variances
    if features.panel is not None:
        levels = features.panel.levels
        errors = series - levels @ _small_ridge(levels[rows] - levels[rows].mean(0), series[rows])
    window = max(7 * day, 14)
    sums, counts = (np.append(0, np.nancumsum(each)) for each in (errors, np.isfinite(errors)))

    def level(start: np.ndarray) -> np.ndarray:
        first, last = start.clip(0, len(errors)), (start + window).clip(0, len(errors))
        count = counts[last] - counts[first]
        return (sums[last] - sums[first]) / np.where(count, count, np.nan)

    elsewhere = np.linspace(0, len(errors), 200).astype(int)
    for index in long:
        starts = np.append(gaps[index, 0], elsewhere)
        sizes = np.abs(level(starts + np.ptp(gaps[index])) - level(starts - window))
        if (own := sizes[0]) > 0 and len(others := sizes[np.isfinite(sizes)]) > 20:
            usual = 2.5 * 1.48 * np.median(others)
            variances[index] = max(1 - (usual / own) ** 4, 0) * (own / 1.645) ** 2
    return variances


class _Sums(NamedTuple):
    """All that least squares needs to know of some rows: the lower triangle of X'X, X'y and y'y."""

    gram: np.ndarray
    moment: np.ndarray
    total: float

    @classmethod
    def of(cls, parts: list["_Sums"]) -> "_Sums":
        return cls._make(sum(each) for each in zip(*parts, strict=True))

    def solve(self, alpha: float) -> np.ndarray:
        damped = self.gram.copy("F")
        damped[np.diag_indices_from(damped)] += alpha
        factor = linalg.cho_factor(damped, lower=True, overwrite_a=True, check_finite=False)
        return linalg.cho_solve(factor, self.moment, check_finite=False)

    def squared_error(self, weights: np.ndarray) -> float:
        return self.total + weights @ (
            blas.dsymv(1, self.gram, weights, lower=True) - 2 * self.moment
        )


def _sums(
    series: np.ndarray, features: Features, noise: np.ndarray, rho: float, folds: list[np.ndarray]
) -> Iterator[_Sums]:
    """The weighted sums of each fold's rows.

    A row first loses the share `rho` of the row an hour before, so that the fit follows changes as
    well as levels.
    """
    hour, (latest, ages) = features.cycles.hour, last_observed(series)
    for rows in folds:
        before = np.maximum(rows - hour, 0)
        value, age = latest[before], ages[before]
        share = np.where(np.isnan(value) | (rows < hour), 0, rho ** (1 + age / hour))
        weight = np.sqrt((1 - rho**2) / (1 - share**2)) / noise[rows]
        target = (series[rows] - share * np.nan_to_num(value)) * weight
        share, weight, target = np.array([share, weight, target], np.float32)
        gram, moment = None, np.float32(0)
        for own in pieces(np.arange(len(rows))):
            design = features.design.at(before[own] - age[own])
            design *= -share[own, None]
            design += features.design.at(rows[own])
            design *= weight[own, None]
            gram = blas.ssyrk(1, design.T, gram is not None, gram, lower=True, overwrite_c=True)
            moment += target[own] @ design
        yield _Sums(np.asarray(gram, float), np.asarray(moment, float), float(target @ target))


def _tune(folds: list[_Sums], alphas: tuple[float, ...], rows: int) -> tuple[_Sums, float, float]:
    """Walk the penalties downhill in held-out error. Returns `sums`, `alpha` and `optimism`."""
    whole = _Sums.of(folds)
    gram, moment, total = whole
    rests = [_Sums(gram - fold.gram, moment - fold.moment, total - fold.total) for fold in folds]

    @cache
    def held_out(index: int) -> float:
        if not 0 <= index < len(alphas):
            return np.inf
        fits = (rest.solve(alphas[index] * rows) for rest in rests)
        return sum(fold.squared_error(fit) for fold, fit in zip(folds, fits, strict=True))

    best = len(alphas) // 4
    for direction in (1, -1):
        while held_out(best + direction) < held_out(best):
            best += direction
    in_sample = whole.squared_error(whole.solve(alphas[best] * rows))
    return whole, alphas[best], max(1.0, held_out(best) / max(in_sample, 1e-9))

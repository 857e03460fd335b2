"""Rain in two parts: whether a step is wet, and how much a wet one holds (Cragg 1971).

An expected value would be a drizzle that never stops. Here the likeliest steps are wet, as many as
were observed to be, and their amounts add up to the observed total.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d
from sklearn.linear_model import LogisticRegression, Ridge

from fairweather.analyses.fill.cuts import lengths_of, steps_of
from fairweather.analyses.fill.model.cycles import Cycles, thin
from fairweather.analyses.fill.model.inputs import Input, channels
from fairweather.modelling.features import lag, last_observed

#: A gauge sees this site's weather if their daily anomalies of root rain correlate so well.
LEAST_CORRELATION = 0.2
#: So many of the best gauges are read one by one, besides the weighted mean of all.
SINGLE_GAUGES = 6


@dataclass
class Hurdle:
    """A logistic regression for wet steps, and a ridge for the square root of their amounts."""

    coverage: float
    """A step that is dry with at least this probability has an interval of no width."""
    C: float = 0.03
    alpha: float = 50
    least_probability: float = 0
    """No step that is less likely to be wet is made wet, even to make up their number."""

    def fit(self, inputs: np.ndarray, amounts: np.ndarray) -> Self:
        """`inputs` is (rows, features). The `amounts` must be both wet and dry."""
        self.mean_, self.std_, wet = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6, amounts > 0
        scaled, roots = (inputs - self.mean_) / self.std_, np.sqrt(amounts[wet])
        classifier = LogisticRegression(C=self.C, solver="newton-cholesky", tol=1e-3)
        self.occurrence_ = classifier.fit(scaled, wet)
        self.amount_ = Ridge(self.alpha).fit(scaled[wet], roots)
        self.residual_ = np.mean((roots - self.amount_.predict(scaled[wet])) ** 2)
        probability, amount = self._parts(inputs)
        self.threshold_ = max(np.quantile(probability, 1 - wet.mean()), self.least_probability)
        total = amount[probability >= self.threshold_].sum()
        self.gain_ = min(amounts.sum() / total, 2) if total else 1
        return self

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's amount, which is zero if it is dry, and the variance of its error."""
        probability, amount = self._parts(inputs)
        wet = probability >= self.threshold_
        doubtful = wet | (probability > 1 - self.coverage)
        return wet * self.gain_ * amount, doubtful * probability * amount**2

    def _parts(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scaled = (inputs - self.mean_) / self.std_
        amount = self.amount_.predict(scaled).clip(0) ** 2 + self.residual_
        return self.occurrence_.predict_proba(scaled)[:, 1], amount


def gauge_features(
    series: np.ndarray, inputs: list[Input], cycles: Cycles
) -> tuple[list[np.ndarray], np.ndarray]:
    """What other gauges and sensors say of each step, and the best running gauge's correlation.

    That is 0 where none of them ran.
    """
    gauges = [np.sqrt(each.values.clip(0), dtype=np.float32) for each in inputs if each.alike]
    roots = np.column_stack([np.sqrt(series.clip(0), dtype=np.float32), *gauges])
    anomalies = pd.DataFrame(roots - cycles.normals(roots))
    # A record of a few days is compared by shorter spells, so that there are enough of them.
    daily = anomalies.groupby(anomalies.index // np.clip(len(roots) // 60, 1, cycles.day)).mean()
    correlations = daily.corr().to_numpy()[0, 1:]
    best = [i for i in np.argsort(-correlations) if correlations[i] >= LEAST_CORRELATION]
    if not best:
        return [], np.zeros(len(series))
    roots = roots[:, 1:][:, best]
    weights = np.isfinite(roots) * np.float32(correlations[best] ** 4)
    total, columns = weights.sum(axis=1), []
    for each in np.sign(roots), roots:
        mean = np.nansum(each * weights, axis=1) / np.maximum(total, 1e-9)
        columns += [
            mean,
            np.sqrt(mean),
            *(lag(mean, n) for n in {1, -1, cycles.hour, -cycles.hour}),
        ]
        spans = (2 * hours * cycles.hour + 1 for hours in (1, 3, 12))
        columns += [np.sqrt(uniform_filter1d(mean, span).clip(0)) for span in spans]
        columns += [np.where(np.isnan(one), mean, one) for one in each.T[:SINGLE_GAUGES]]
    others = [each for each in inputs if not each.alike]
    for group in channels(others):
        values = [others[index].values for index in group]
        members = [np.float32((v - np.nanmean(v)) / (np.nanstd(v) + 1e-9)) for v in values]
        level = np.nansum(members, axis=0) / np.isfinite(members).sum(axis=0).clip(1)
        columns += [level, level - uniform_filter1d(level, 2 * cycles.day + 1)]
        columns.append(lag(level, -cycles.hour) - lag(level, cycles.hour))
    return columns, weights.max(axis=1) ** 0.25


def estimate_rain(
    model: Hurdle,
    series: np.ndarray,
    columns: list[np.ndarray],
    usable: np.ndarray,
    cycles: Cycles,
    gaps: np.ndarray,
    short: float,
    max_rows: int,
) -> np.ndarray:
    """The amount and its variance, (2, steps of `gaps`); NaN where the columns are not `usable`.

    Gaps of at most `short` steps have a model of their own, which also reads their edges. With no
    columns, a longer gap gets the site's mean, which is only a baseline.
    """
    steps, is_short = steps_of(gaps), (lengths_of(gaps) <= short).repeat(lengths_of(gaps))
    rows = thin(np.flatnonzero(np.isfinite(series) & usable), max_rows)
    found = np.array([[np.nanmean(series)], [np.nanvar(series)]]).repeat(len(steps), axis=1)
    before, after = last_observed(series)[1][steps], last_observed(series[::-1])[1][::-1][steps]

    def design(at: np.ndarray, *distances: np.ndarray) -> np.ndarray:
        edges = _edges(series, at, *distances) if distances else []
        return np.column_stack([cycles.phase(at), *(each[at] for each in columns), *edges])

    for own, edged in (is_short, True), (~is_short & bool(columns), False):
        if own.any():
            # Each training row is placed in a gap like one of those to be filled.
            like = np.flatnonzero(own)[np.arange(len(rows)) % own.sum()]
            train = design(rows, *[before[like], after[like]] * edged)
            amounts = series[rows][whole := np.isfinite(train).all(axis=1)].clip(0)
            test = np.nan_to_num(design(steps[own], *[before[own], after[own]] * edged))
            if amounts.all():  # no row like these is dry, or there is none
                found[:, own] = np.nan
            else:
                found[:, own] = (
                    model.fit(train[whole], amounts).predict(test) if amounts.any() else 0
                )
    return np.where(usable[steps], found, np.nan)


def _edges(
    series: np.ndarray, at: np.ndarray, before: np.ndarray, after: np.ndarray
) -> list[np.ndarray]:
    """Whether the readings so far before and after were wet, and how wet; nearer counts more."""
    first, last = (series.take(at + way, mode="clip").clip(0) for way in (-before, after))
    first, last = np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)
    share, nearness = before / (before + after), np.minimum(before, after).clip(1) ** -0.5
    lines = [(1 - share) * f(first) + share * f(last) for f in (np.sign, np.sqrt)]
    return [*lines, *(line * nearness for line in lines), np.sign(first * last)]

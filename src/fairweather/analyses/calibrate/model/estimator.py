"""The fitted correction: a curve for the fleet, then a second with terms for each sensor."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.model.covariates import Covariates
from fairweather.analyses.calibrate.model.curve import Curve, design
from fairweather.analyses.calibrate.model.lines import Line, Lines
from fairweather.analyses.calibrate.model.regression import Design, Floats, RobustRidge
from fairweather.analyses.calibrate.model.sensor_terms import (
    Path,
    SensorDesign,
    SensorTerms,
    spells,
)
from fairweather.analyses.calibrate.settings import Parameters, Term
from fairweather.settings import DAY, Strict

_PROBES = 500  # rows that stand for the average sensor and weather
_SECOND_PRIOR = 0.25  # the second curve's priors, as a share of the first's
# Relative errors of a slope in an episode: one fitted to everyday air, and a published one.
_FITTED_ERROR, _PUBLISHED_ERROR = 0.12, 0.15
_GUESS_ROWS = 101  # outliers are first judged against a running median of so many rows


class Model(Strict):
    """A fitted correction. It is plain numbers, so it is saved as JSON."""

    lines: Lines | None
    """For a gas, whose cell has an unknown zero and sign: they turn its readings into a signal."""
    typical_signal: float
    typical_reference: float
    """The units in which the curves work."""
    top: float
    """The highest signal among the training pairs, outliers aside."""
    covariates: Covariates
    fleet: Curve
    """From a signal to a concentration, for any sensor."""
    known: Curve
    """From the fleet's value to a concentration, for a sensor that has terms of its own."""
    sensors: dict[str, SensorTerms]
    r2: float
    drift_days: float = 1
    drift: float = 0
    """How far, in the pairs, the correction moved in so many days: an RMS share of its level."""
    at_top: float = 1
    slope: float = 1
    """The average sensor's value at `top`, and its slope beyond, in typical units."""

    @classmethod
    def fit(
        cls,
        pairs: pd.DataFrame,
        parameters: Parameters,
        gas: bool = False,
        slope: float | None = None,
    ) -> Self:
        """Fit pairs in order of site and time. `slope` is a published one, for extrapolation."""
        covariates = Covariates.fit(pairs, parameters.terms)
        columns, terms = covariates.transform(pairs), covariates.terms
        lines = Lines.fit(pairs, covariates.linear_inputs, robust=True) if gas else None
        signal = lines.predict(pairs) if lines else pairs["signal"].to_numpy()
        reference = pairs["reference"].to_numpy()
        typical_signal, typical_reference = _typical(signal), _typical(reference)
        level, target = signal / typical_signal, reference / typical_reference
        ridge, curved = RobustRidge(parameters.outlier), "curvature" in parameters.terms
        sensors = pd.factorize(pairs["sensor"])[0]

        trusted = (pairs["flag"] == "ok").to_numpy()
        rows = trusted if trusted.mean() > 0.25 else slice(None)
        shared = design(level[rows], columns[rows], terms, curved)
        fleet = Curve.of(
            ridge.fit(shared, level[rows], target[rows], level[rows], sensors[rows]).coef_
        )

        first = fleet(level, columns)
        ratios = pd.Series((target + 1) / (np.maximum(first, 0) + 1)).groupby(sensors)
        ratio = ratios.rolling(_GUESS_ROWS, 1, center=True).median().droplevel(0).sort_index()
        days, linear = pairs["day"].to_numpy(), columns[:, covariates.linear]
        timed = parameters.terms if np.isfinite(days).all() else []
        slow: list[Term] = ["sensor", "drift"] if "drift" in timed else ["sensor"]
        own = SensorDesign(pairs, first, linear, slow, parameters)
        second = design(first, columns, terms, curved)
        second = second._replace(prior_std=second.prior_std * _SECOND_PRIOR)
        ridge.fit(second, first, target, ratio.to_numpy() * (first + 1) - 1, sensors, own.design)
        lasting = own.unpack(ridge.own_coef_)

        inliers = ridge.weights_ >= min(0.5, np.median(ridge.weights_))
        unexplained = np.var((target - ridge.fitted_)[inliers]) / (np.var(target[inliers]) + 1e-9)
        fit = level, linear, target, ridge.fitted_
        model = cls(
            lines=lines,
            typical_signal=typical_signal,
            typical_reference=typical_reference,
            top=max(level[inliers].max(), 0.1) * typical_signal,
            r2=max(1 - unexplained, 0),
            covariates=covariates,
            fleet=fleet,
            known=Curve.of(ridge.coef_),
            sensors={
                name: SensorTerms(
                    lasting=lasting[name],
                    episodes=[],
                    paired=spells(days[rows]),
                    line=Line.fit(*(each[rows[inliers[rows]]] for each in fit)),
                    memory=parameters.episode_memory / DAY,
                )
                for name, rows in pairs.groupby("sensor").indices.items()
                if "sensor" in parameters.terms
            },
        )
        probes = pairs.iloc[:: 1 + len(pairs) // _PROBES]
        model = model._extended(probes, slope)
        if "episodes" in timed:
            # These get only what is left: in one fit they would take the weather's share too.
            own, left = SensorDesign(pairs, first, linear, ["episodes"], parameters), ridge.fitted_
            ridge.fit(Design.empty(len(left)), left, target, left, sensors, own.design)
            model = model._with_episodes(own.unpack(ridge.own_coef_))
        return model._with_drift(probes)

    def _with_episodes(self, paths: dict[str, list[Path]]) -> Self:
        sensors = {n: s.model_copy(update={"episodes": paths[n]}) for n, s in self.sensors.items()}
        return self.model_copy(update={"sensors": sensors})

    def _with_drift(self, probes: pd.DataFrame) -> Self:
        """Compare the corrections of the same rows at either end of their sensor's pairs."""
        days = probes.groupby("sensor")["day"]
        first, last = days.transform("min"), days.transform("max")
        if not (span := (last - first).mean()) > 0:
            return self
        level = np.minimum(self.signal(probes), self.top) / self.typical_signal
        early, late = (self._curve(probes, day.to_numpy())(level) for day in (first, last))
        drift = np.sqrt(np.mean(((late - early) / (1 + np.abs(late + early) / 2)) ** 2))
        return self.model_copy(update={"drift": drift, "drift_days": span})

    def drift_std(self, values: Floats, days: Floats) -> Floats:
        """How far `values` may have drifted in `days` with no monitor, if they go on as before."""
        spans = days / self.drift_days
        return self.drift * (self.typical_reference + values) * np.minimum(spans, np.sqrt(spans))

    def _extended(self, probes: pd.DataFrame, published: float | None) -> Self:
        """Go on above `top` with the slope of the curve's upper half, or lower if steeper there.

        Noise in the readings flattens a fitted slope (regression dilution), and an episode such
        as smoke drowns that noise. So the lower `r2`, the more the slope gives way to the plain
        ratio of concentration to reading, and to a `published` slope.
        """
        levels = self.top / self.typical_signal * np.array([1 / 8, 1 / 2, 1])
        curve = self._curve(probes)
        values = [curve(np.full(len(probes), level)).mean() for level in levels]
        at_top, chord = max(values[-1], 0.05), max(np.diff(values) / np.diff(levels))
        ratio = at_top / levels[-1]
        slope = chord + (1 - self.r2) * max(ratio - chord, 0)
        if published:
            variance = (1 - self.r2) ** 2 + _FITTED_ERROR**2
            gap = published * self.typical_signal / self.typical_reference - slope
            slope += gap * variance / (variance + _PUBLISHED_ERROR**2)
        return self.model_copy(update={"at_top": at_top, "slope": max(slope, ratio / 2)})

    def signal(self, readings: pd.DataFrame) -> Floats:
        """What the curves start from, for each row of `Instrument.read`."""
        return self.lines.predict(readings) if self.lines else readings["signal"].to_numpy()

    def predict(self, readings: pd.DataFrame) -> Floats:
        """Each row's concentration. With all else equal, it never falls as the signal rises."""
        signal = self.signal(readings)
        level = np.minimum(signal, self.top) / self.typical_signal
        values = self._curve(readings)(level)
        if (above := signal > self.top).any():
            # The better the fit, the more a row's departure from the average is gain, and carries
            # on. What its neighbours in time say of its noise does not.
            alone = readings[above].assign(
                **dict.fromkeys(readings.filter(like="history:"), np.nan)
            )
            gains = np.clip(self._curve(alone)(level[above]) / self.at_top, 0.2, 5) ** self.r2
            values[above] += (signal[above] - self.top) / self.typical_signal * self.slope * gains
        return self.typical_reference * values

    def days_unseen(self, readings: pd.DataFrame) -> Floats:
        """How far each row is from its sensor's nearest day beside a monitor, or else zero."""
        days, unseen = readings["day"].to_numpy(), np.zeros(len(readings))
        for terms, rows in self._known(readings):
            unseen[rows] = terms.days_unseen(days[rows])
        return unseen

    def _known(self, readings: pd.DataFrame) -> list[tuple[SensorTerms, np.ndarray]]:
        rows = readings.groupby("sensor").indices
        return [(self.sensors[name], own) for name, own in rows.items() if name in self.sensors]

    def _curve(
        self, readings: pd.DataFrame, days: Floats | None = None
    ) -> Callable[[Floats], Floats]:
        """The map from level to concentration, in typical units, for these rows' conditions."""
        columns = self.covariates.transform(readings)
        days = readings["day"].to_numpy() if days is None else days
        linear = columns[:, self.covariates.linear]
        offset, gain = np.full((2, len(readings)), np.nan)
        share, intercept, slope = np.zeros((3, len(readings)))
        for terms, rows in self._known(readings):
            offset[rows], gain[rows] = terms.at(days[rows], linear[rows])
            share[rows], slope[rows] = terms.line_share(days[rows]), terms.line.slope
            intercept[rows] = terms.line.intercept + linear[rows] @ terms.line.responses

        def curve(level: Floats) -> Floats:
            first = self.fleet(level, columns)
            own = self.known(first, columns, gain) + offset
            own += share * (intercept + slope * level - own)
            return np.where(np.isnan(offset), first, own)

        return curve


def _typical(values: Floats) -> float:
    """A mean that spikes cannot move."""
    return max(np.clip(values, *np.quantile(values, [0.1, 0.9])).mean(), 0.5)

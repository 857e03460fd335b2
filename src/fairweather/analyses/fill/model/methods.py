"""Every method's estimates for the gaps of one site and variable."""

from functools import cached_property

import numpy as np
import pandas as pd

from fairweather.analyses.fill.cuts import lengths_of, steps_of
from fairweather.analyses.fill.limits import RELATIONS, night_readings
from fairweather.analyses.fill.model.features import Features
from fairweather.analyses.fill.model.inputs import Input, from_neighbours, from_own_sensors, gain
from fairweather.analyses.fill.model.regression import Estimate, Fit, RegressionKriging
from fairweather.analyses.fill.model.station import Station
from fairweather.analyses.fill.settings import BLIND
from fairweather.analyses.fill.support import Beyond
from fairweather.modelling.features import components

#: Errors in a season or an hour that the site never observed are taken as this many times those
#: of the test gaps. `benchmarks/fill_kinds.py` measures the coverage that results.
EXTRAPOLATION = 1.5
#: The share of the squared error that a site's other sensors must promise to save.
LEAST_GAIN = 0.06

Found = dict[str, tuple[np.ndarray, np.ndarray]]


def interpolation(series: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Straight lines across gaps that have two edges."""
    known = np.flatnonzero(np.isfinite(series))
    return np.interp(steps, known, series[known], left=np.nan, right=np.nan)


def _by_gap(reduce: np.ufunc, values: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """For each step of the gaps, a reduction of the `values` of all the steps in its gap."""
    lengths = lengths_of(gaps)
    return reduce.reduceat(values, lengths.cumsum() - lengths).repeat(lengths)


class Methods:
    """One site and variable, with the inputs that the learned methods read."""

    def __init__(self, station: Station, name: str, often_zero: bool = False) -> None:
        """A variable is `often_zero` if `limits.intermittent` says so."""
        record, site, settings = station.record, station.site, station.settings
        assert record.step
        self.record, self.site, self.name, self.settings = record, site, name, settings
        self.station, self.cycles, self.support = station, station.cycles, station.support
        self.variable, self.values = record.variables[name], record.series(site, name)
        self.observed = np.isfinite(station.whole.series(site, name))
        self.short, self.intermittent = settings.short_gap / record.step, often_zero
        self.model = RegressionKriging(settings.random_features, settings.training_rows)
        self._fits: dict[tuple[str, str], Fit] = {}

    def estimates(self, gaps: np.ndarray) -> pd.DataFrame:
        """A row for each step of `gaps`, whose values, if they have any, are hidden first.

        Each method has a column, missing where it cannot be used, and a column `<method>_scale`
        to which its error should be proportional. Both are in the variable's unit. Where
        `supported` is false, the methods that read only the series itself are mere baselines.

        Real gaps are filled by the models of the first test gaps, with the hidden values put back.
        """
        steps, lengths = steps_of(gaps), lengths_of(gaps).repeat(lengths_of(gaps))
        values, observed = self.values.copy(), self.observed.copy()
        values[steps], observed[steps] = np.nan, False
        beyond = self.support.beyond(observed)[steps]
        supported = beyond == Beyond.supported
        if self.intermittent and self.variable.average == "sum":
            found = self._rain(values, gaps, steps, supported)
            supported &= lengths <= self.short
        elif self.variable.circular:
            sine, found = (
                self._smooth(part, gaps, steps, supported, channel)
                for channel, part in zip(("sine", "cosine"), components(values), strict=True)
            )
            for method, (x, variance) in found.items():
                y, more = sine[method]
                variance = np.degrees(1) ** 2 * (variance + more) / (x**2 + y**2 + 0.05)
                found[method] = np.degrees(np.arctan2(y, x)) % 360, variance
        else:
            found = self._smooth(values, gaps, steps, supported)
            if self.intermittent:
                supported &= self._or_nothing(found, values, gaps, steps) | (lengths <= self.short)
        table = {"step": steps, "length": lengths, "supported": supported}
        widening = np.where(beyond == Beyond.supported, 1, EXTRAPOLATION)
        for method, (mean, variance) in found.items():
            mean = mean if method in BLIND else np.where(beyond == Beyond.silent, np.nan, mean)
            table |= {method: mean, f"{method}_scale": widening * np.sqrt(variance)}
        return pd.DataFrame(table)

    def _smooth(
        self,
        series: np.ndarray,
        gaps: np.ndarray,
        steps: np.ndarray,
        supported: np.ndarray,
        channel: str = "value",
    ) -> Found:
        """Each method's mean and variance. Beyond the support, inputs must carry the value."""
        best = self._regress("own_record", channel, series, gaps)
        alone, share = best.usual_variance, self.settings.carried
        found = {"own_record": best[:2], **self._simple(series, steps, best.variance)}
        for method, (_, running) in self._inputs.items():
            # A model with no input of its own during a gap has nothing to add there.
            usable = _by_gap(np.logical_or, running[steps], gaps)
            if usable.any():
                new = self._regress(method, channel, series, gaps)
                best = Estimate(*np.where(usable, best.blend(new), best))
                # They carry a gap by their worth while they run, but not through their own outages.
                excess = running[steps] * (best.usual_variance - share**2 * alone)
                carried = best.usual_variance <= share * _by_gap(np.maximum, alone, gaps)
                usable &= supported | (carried & (_by_gap(np.add, excess, gaps) < 0))
                found[method] = np.where(usable, best.mean, np.nan), best.variance
        if self.variable.sunlit and not self.record.daily:
            night = night_readings(series, self.cycles.day)
            dark = np.isfinite(night[steps])
            noise = np.nansum((series - night) ** 2) / max(np.isfinite(series - night).sum(), 1)
            for method, (mean, variance) in found.items():
                mean = np.where(dark & np.isfinite(mean), night[steps], mean)
                found[method] = mean, np.where(dark, noise + 1e-9, variance)
        if self.variable.quantity in RELATIONS:
            relation, *quantities = RELATIONS[self.variable.quantity]
            if all(names := [self.record.partner(self.name, each) or "" for each in quantities]):
                exact = relation(*(self.record.series(self.site, name)[steps] for name in names))
                found["physics"] = exact, np.ones(len(steps))
        return found

    def _regress(self, method: str, channel: str, series: np.ndarray, gaps: np.ndarray) -> Estimate:
        """Test gaps always get a new fit, since an earlier one may have seen their values."""
        features, fit = self._features[method], self._fits.get((method, channel))
        if fit is None or np.isfinite(self.values[steps_of(gaps)]).any():
            fit = self.model.fit(series, features)
            self._fits.setdefault((method, channel), fit)
        return self.model.estimate(fit, series, features, gaps)

    def _or_nothing(
        self, found: Found, series: np.ndarray, gaps: np.ndarray, steps: np.ndarray
    ) -> np.ndarray:
        """Zero a depth that is likelier absent. Returns where the site alone is sure which."""
        everywhere = np.ones(len(steps), bool)
        present = self._smooth(np.sign(series.clip(0)), gaps, steps, everywhere, "presence")
        for method, (mean, variance) in found.items():
            probability = present[method][0]
            doubtful = probability > 1 - self.settings.coverage
            found[method] = mean.clip(0) * (probability >= 0.5), variance * doubtful
        sure = np.abs(present["own_record"][0] - 0.5) >= self.settings.coverage - 0.5
        return _by_gap(np.logical_and, sure, gaps)

    def _rain(
        self, series: np.ndarray, gaps: np.ndarray, steps: np.ndarray, supported: np.ndarray
    ) -> Found:
        """Each method's amount and variance. Only other gauges, and near edges, can see rain."""
        # Only rain needs scikit-learn, which takes half a second to import.
        from fairweather.analyses.fill.model.hurdle import Hurdle, estimate_rain, gauge_features

        if np.nanmin(series) > 0:  # a gauge that reports only rain cannot teach what is dry
            return {}
        shared = self.cycles, gaps, self.short, self.model.max_rows
        alone = Hurdle(self.settings.coverage, least_probability=0.2)  # dry edges stay dry
        mean, variance = estimate_rain(alone, series, [], np.ones(len(series), bool), *shared)
        found = {"own_record": (mean, variance), **self._simple(series, steps, variance)}
        for method, (inputs, running) in self._inputs.items():
            columns, correlation = gauge_features(series, inputs, self.cycles)
            if (usable := (correlation > 0) & running)[steps].any():
                model = Hurdle(self.settings.coverage)
                mean, variance = estimate_rain(model, series, columns, usable, *shared)
                carried = 1 - correlation[steps] ** 2 <= self.settings.carried**2
                found[method] = np.where(supported | carried, mean, np.nan), variance
        return found

    def _simple(self, series: np.ndarray, steps: np.ndarray, variance: np.ndarray) -> Found:
        """The baselines. A line has no variance of its own, and errs when the lone model does."""
        line = np.where(np.isnan(variance), np.nan, interpolation(series, steps))
        found = {"interpolation": (line, variance)}
        if "calendar_day" in self.settings.methods and self.support.over_a_year:
            moment = self.support.date * np.int64(self.cycles.day)
            moment += np.arange(len(series)) % self.cycles.day
            known = np.isfinite(series)
            sums, counts = (np.bincount(moment, each) for each in (np.nan_to_num(series), known))
            mean = (sums / np.where(counts, counts, np.nan))[moment[steps]]
            found["calendar_day"] = mean, np.full(len(steps), np.nanvar(series) + 1e-18)
        return found

    @cached_property
    def _inputs(self) -> dict[str, tuple[list[Input], np.ndarray]]:
        """Each richer method's inputs, and the steps at which any that it adds is observed."""
        allowed, where = self.settings.methods, (self.record, self.site, self.name)
        near = from_neighbours(*where, self.settings) if "neighbours" in allowed else []
        own = from_own_sensors(*where) if "sensors" in allowed else []
        # Their model is half of all the work. A line cannot judge it for rain or for a direction.
        linear = own and not (self.intermittent or self.variable.circular)
        if linear and gain(self.values, near, own, self.cycles) < LEAST_GAIN:
            own = []
        return {
            method: (inputs, np.any([np.isfinite(each.values) for each in added], axis=0))
            for method, inputs, added in (("neighbours", near, near), ("sensors", near + own, own))
            if added
        }

    @cached_property
    def _features(self) -> dict[str, Features]:
        shape = self.model.priors, self.model.n_components
        inputs = {name: each for name, (each, _) in self._inputs.items()}
        inputs["own_record"] = []
        return {name: Features(self.station, each, *shape) for name, each in inputs.items()}

"""A calibration as it is saved and applied, and the choice of its methods and intervals."""

from statistics import NormalDist
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import RootModel

from fairweather.analyses.calibrate.intervals import Intervals
from fairweather.analyses.calibrate.model.estimator import Model
from fairweather.analyses.calibrate.model.regression import Floats
from fairweather.analyses.calibrate.published import purpleair
from fairweather.analyses.calibrate.readings import Instrument
from fairweather.analyses.calibrate.settings import Settings
from fairweather.analyses.calibrate.shifts import rejoin, sized_on, undo
from fairweather.modelling.intervals import Conformal
from fairweather.modelling.selection import choose
from fairweather.settings import Strict

Method = Literal["raw", "epa", "fairweather"]

_TRIM = 0.98  # the quantile above which a method's squared errors do not count against it
_HUMIDITY_STD = 16.0  # percent, in the pairs behind EPA's equation
# What a dataset's own pairs cannot tell is assumed. docs/calibrate.md has the evidence.
_STALE = 1.3  # how much errors grow away from the monitor
_STALE_SHARE, _STALE_DAYS = 1 / 16, 90.0  # how fast: a share of the time beside it, up to a limit
_NEW_WEATHER = 0.1  # the curve's prior for 10 degrees or 15% humidity, which no pair has narrowed
_BETWEEN_UNITS, _BETWEEN_GAS_UNITS = 0.12, 0.3  # relative standard deviations
_EXTRAPOLATION = 0.3  # the same of the slope above the training range
_SHIFT_SIZE = 0.2  # the same of the size of a shift that no pair saw
_UNCHECKED = {"floor": 1.6, "share": 0.12}  # the standard deviation of EPA's equation, ug/m^3


class Estimator(Strict):
    """Every method of correction, for one instrument."""

    instrument: Instrument
    model: Model | None = None
    """None if there was no reference."""

    @classmethod
    def fit(cls, pairs: pd.DataFrame, instrument: Instrument, settings: Settings) -> Self:
        """Fit the model to pairs that are in order of site and time."""
        slope = purpleair.EPA_SLOPE if instrument.purpleair else None
        instrument = sized_on(instrument, pairs, settings.min_pairs // 4)
        model = Model.fit(undo(instrument, pairs), settings.model, instrument.gas, slope)
        return cls(instrument=instrument, model=model)

    @property
    def methods(self) -> list[Method]:
        """Those to choose from, the simplest first."""
        published: list[Method] = ["epa"] if self.instrument.purpleair else []
        return ["raw", *published, "fairweather"]

    def knows(self, readings: pd.DataFrame) -> np.ndarray:
        """Whether each row's sensor has terms of its own."""
        return readings["sensor"].isin(self.model.sensors if self.model else ()).to_numpy()

    def days_unseen(self, readings: pd.DataFrame) -> Floats:
        """How far each row is from its sensor's nearest day beside a monitor, or else zero."""
        return self.model.days_unseen(readings) if self.model else np.zeros(len(readings))

    def predict(self, method: Method, readings: pd.DataFrame) -> tuple[Floats, np.ndarray]:
        """Each row's concentration by `method`, and the name of its source."""
        values, source = readings["raw"].to_numpy(), np.full(len(readings), "raw")
        if method == "epa":
            values, source = purpleair.correct_purpleair(readings)
        elif method == "fairweather" and self.model:
            values = self.model.predict(undo(self.instrument, readings))
            source = np.where(self.knows(readings), "sensor", "fleet")
        return np.clip(values, *self.instrument.bounds), source


class Use(Strict):
    """The method and the intervals for one kind of sensor: known to the model, or new."""

    method: Method
    intervals: Intervals

    @classmethod
    def fit(
        cls, held: pd.DataFrame, methods: list[Method], known: bool, settings: Settings
    ) -> Self:
        """Choose by held-out estimates, less the worst: spikes would favour the lowest slope."""
        if not known and (sound := held["flag"] == "ok").mean() > 0.25:
            held = held[sound]  # a broken unit says nothing of the next one
        squares = (held[methods].to_numpy() - held[["reference"]].to_numpy()) ** 2
        kept = squares <= np.quantile(squares, _TRIM, axis=0)
        # For a new sensor each place is one trial, however long its record.
        places = pd.factorize(held["monitor"])[0] * (not known)
        weights = kept / np.bincount(places)[places, None]
        losses = np.average(squares, 0, weights)
        method = choose(dict(zip(methods, losses, strict=True)), settings.margin)
        intervals = Intervals.fit(held, held[method].to_numpy(), settings.coverage, known)
        return cls(method=method, intervals=intervals)


class Calibration(Strict):
    """All that is needed to turn one pollutant's readings into concentrations."""

    estimator: Estimator
    coverage: float
    known: Use | None = None
    new: Use | None = None
    """A use is None if nothing could be held out for it."""
    named_in_config: list[str] = []  # noqa: RUF012 (pydantic copies it)
    """Sites whose name any file would get, whichever unit wrote it."""

    @classmethod
    def select(
        cls, estimator: Estimator, held: dict[str, pd.DataFrame], settings: Settings
    ) -> Self:
        """Give each use the method that wins among its `held` out estimates."""
        uses = {
            use: Use.fit(rows, estimator.methods, use == "known", settings)
            for use, rows in held.items()
        }
        return cls.model_validate({"estimator": estimator, "coverage": settings.coverage, **uses})

    @classmethod
    def unchecked(cls, instrument: Instrument, coverage: float) -> Self:
        """EPA's equations, for PurpleAirs with no monitor."""
        multiples = Conformal(*[NormalDist().inv_cdf((1 + coverage) / 2)] * 2)
        use = Use(
            method="epa", intervals=Intervals.model_validate(_UNCHECKED | {"multiples": multiples})
        )
        return cls(estimator=Estimator(instrument=instrument), coverage=coverage, new=use)

    def predict(self, readings: pd.DataFrame) -> pd.DataFrame:
        """Each row's `value`, its `lower` and `upper` bounds, `source` and `extrapolated`."""
        model = self.estimator.model
        readings = rejoin(self.estimator.instrument, readings, model.sensors if model else ())
        knows = self.estimator.knows(readings)
        parts = [self._predict(readings[knows == known], known) for known in set(knows) or {False}]
        return pd.concat(parts).loc[readings.index]

    def _predict(self, readings: pd.DataFrame, known: bool) -> pd.DataFrame:
        use, model = self.known if known else self.new or self.known, self.estimator.model
        assert use
        value, source = self.estimator.predict(use.method, readings)
        unseen = self.estimator.days_unseen(readings)
        reach = use.intervals.reach(readings.assign(days_unseen=unseen), value)
        variance, beyond = self._missing_variance(use.method, readings), np.zeros(len(value))
        if model:
            tested = use.intervals.profiles["days_unseen"][0][-1]
            untested = np.maximum(unseen - tested, 0)
            # A short colocation has seen few kinds of air, and goes stale sooner.
            stale = 1 - np.exp(-untested / min(_STALE_DAYS, _STALE_SHARE * model.drift_days))
            reach += (_STALE - 1) * stale * reach.mean(axis=0)  # a new bias may have either sign
            weather = _NEW_WEATHER * model.covariates.beyond(readings)
            variance += (weather * (model.typical_reference + value)) ** 2
            signal = model.signal(undo(self.estimator.instrument, readings))
            beyond = 1 - model.top / np.maximum(signal, model.top)
            variance += (
                model.drift_std(value, untested) ** 2 + (_EXTRAPOLATION * value * beyond) ** 2
            )
            if not readings["shifted"].equals(readings["signal"]):
                shifted = readings.assign(signal=readings["shifted"])
                undone = value - self.estimator.predict(use.method, shifted)[0]
                variance += (_SHIFT_SIZE * undone) ** 2
            if not (known or self.new):
                between = _BETWEEN_GAS_UNITS if model.lines else _BETWEEN_UNITS
                variance += (between * (model.typical_reference + value)) ** 2
        below, above = np.hypot(
            reach, NormalDist().inv_cdf((1 + self.coverage) / 2) * variance**0.5
        )
        lower, upper = np.clip([value - below, value + above], *self.estimator.instrument.bounds)
        found = {"value": value, "lower": lower, "upper": upper, "extrapolated": beyond > 0}
        source = pd.Series(source, readings.index, "str").where(~np.isnan(value))
        return pd.DataFrame(found | {"source": source}, readings.index)

    def _missing_variance(self, method: Method, readings: pd.DataFrame) -> Floats:
        """What the lack of the weather, or of another channel, adds to each error's variance."""
        usual = {"humidity": (purpleair.USUAL_HUMIDITY, _HUMIDITY_STD)}
        if method == "fairweather" and self.estimator.model:
            seen = self.estimator.model.covariates
            usual = {
                name: (seen.ranges[name][1], seen.ranges[name][3]) for name in seen.linear_inputs
            }
        variance = np.zeros(len(readings))
        for name, (mean, std) in usual.items():
            if (lacking := readings[name].isna().to_numpy()).any():
                low, high = (
                    self.estimator.predict(method, readings[lacking].assign(**{name: value}))[0]
                    for value in (mean - std, mean + std)
                )
                variance[lacking] += ((high - low) / 2) ** 2
        return variance


#: What `model.json` holds: a calibration for each pollutant.
Calibrations = RootModel[dict[str, Calibration]]

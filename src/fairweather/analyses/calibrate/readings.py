"""One pollutant's part of a record, under the names that the rest of this analysis uses."""

from datetime import timedelta
from typing import Self

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.published.purpleair import linearise
from fairweather.analyses.calibrate.settings import GASES, PARTICLES, Settings
from fairweather.errors import UserError
from fairweather.record import Record
from fairweather.settings import DAY, HOUR, Duration, Strict

FLAGS = ("ok", "suspect", "unfit", "missing")
#: The columns that every correction may use.
WEATHER = ["humidity", "temperature"]

_QUANTITIES = {
    "humidity": "relative_humidity",
    "temperature": "air_temperature",
    "dew_point": "dew_point",
}


class Episode(Strict):
    """A shift or a drift that the checks found in a sensor, in days from 1970."""

    site: str
    kind: str
    start: float
    end: float | None
    """None if it lasts to the sensor's last reading, and so presumably beyond."""
    scale: float = 1
    offset: float = 0
    """What undoes a shift."""

    @property
    def sensor(self) -> str:
        """The name under which its rows have terms: a shift makes another sensor of a site."""
        return f"{self.site}, shift at day {self.start:.3f}" if self.kind == "shift" else self.site


class Instrument(Strict):
    """What a dataset's sensors measure, and how their readings are taken."""

    pollutant: str
    purpleair: bool = False
    channels: tuple[str, ...] = ()
    """The variables that hold the unit's other readings."""
    bounds: tuple[float, float]
    """The range of an estimate."""
    step: Duration | None = None
    """The length of the means that are compared with the monitor's."""
    history: Duration = DAY
    episodes: tuple[Episode, ...] = ()
    unfit: tuple[str, ...] = ()
    """The sites whose readings say next to nothing of the monitor's."""
    none_fit: bool = False
    """Whether that is so of every sensor that was judged, and so presumably of any other."""

    @classmethod
    def all_in(cls, record: Record, settings: Settings) -> list[Self]:
        """One for each pollutant that has a sensor."""
        record.require(settings.channels or [], "calibrate.channels")
        sensors = {p: record.find(f"{p}_sensor", f"{p}_sensor_atm") for p in PARTICLES + GASES}
        names = {pollutant: name for pollutant, name in sensors.items() if name}
        if not names:
            raise UserError(
                "calibrate needs a sensor's reading, and there is none. Give one of "
                f"{', '.join(f'`{p}_sensor`' for p in sensors)}, or `pm25_sensor_atm`."
            )
        recognised = "pm25_sensor_b" in record.variables or bool(record.find("pm25_sensor_atm"))
        purpleair = recognised if settings.make == "auto" else settings.make == "purpleair"
        users = [
            n
            for n, each in record.variables.items()
            if n.endswith("_sensor")
            and each.quantity not in {f"{p}_sensor" for p in sensors}
            and not each.text
        ]
        found = []
        for pollutant, name in names.items():
            kin = [n for p, n in names.items() if (p in GASES) == (pollutant in GASES)]
            channels = kin + users if settings.channels is None else settings.channels
            instrument = cls(
                pollutant=pollutant,
                purpleair=purpleair and pollutant == "pm25",
                channels=tuple(channel for channel in channels if channel != name),
                bounds=record.variables[name].bounds,
                step=record.step,
                history=settings.model.history,
                episodes=_episodes(record, name),
            )
            found.append(instrument)
        return found

    @property
    def gas(self) -> bool:
        """Whether the reading may have any zero and sign. Scattered light is in proportion."""
        return self.pollutant in GASES

    @property
    def quantities(self) -> tuple[str, str]:
        """The sensor's reading, and what stands in where that is missing: PurpleAir's cf_atm."""
        return f"{self.pollutant}_sensor", f"{self.pollutant}_sensor_atm"

    def read(self, record: Record) -> pd.DataFrame:
        """The record's rows, with missing values for what it lacks.

        `raw` is what the sensor reports, and `signal` is the same on a scale that is linear in
        the concentration. `day` counts days from 1970. `sensor` is the name under which a row has
        terms of its own: its site's, but a shift makes another sensor of it.
        """

        def column(name: str | None) -> pd.Series:
            return pd.Series(record.table.get(name, np.nan), record.table.index, float)

        sensor, atm = (column(record.find(quantity)) for quantity in self.quantities)
        readings = record.table.filter(["site", "time"]).astype({"site": str})
        readings = readings.assign(
            day=np.nan,
            raw=sensor.fillna(atm),
            signal=sensor.fillna(atm),
            reference=column(record.find(f"{self.pollutant}_reference")),
            **{name: column(record.find(quantity)) for name, quantity in _QUANTITIES.items()},
        )
        if record.step:
            readings["day"] = _days(readings["time"])
        if self.purpleair:
            readings = readings.assign(cf_1=sensor, cf_atm=atm, signal=linearise(sensor, atm))
        readings = self._judged(readings, record)
        own = 0 if self.gas else self._compressed(readings["signal"])
        return readings.assign(
            **{f"channels:{name}": self._compressed(column(name)) - own for name in self.channels}
        )

    def _judged(self, readings: pd.DataFrame, record: Record) -> pd.DataFrame:
        """Add `flag` and `sensor`."""
        suspect = np.zeros(len(readings), bool)
        for name in filter(None, map(record.find, self.quantities)):
            suspect |= np.asarray(record.table.get(f"{name}_flag", "ok") == "suspect")
        names, signal = readings["site"].to_numpy(copy=True), readings["signal"].to_numpy()
        days, sites = readings["day"].to_numpy(), readings.groupby("site").indices
        for episode in self.episodes:
            rows = sites.get(episode.site, np.empty(0, int))
            rows = rows[(days[rows] >= episode.start) & (days[rows] <= (episode.end or np.inf))]
            suspect[rows] = True
            if episode.kind == "shift":
                names[rows] = episode.sensor
        states = [np.isnan(signal), readings["site"].isin(self.unfit) | self.none_fit, suspect]
        flag = pd.Categorical.from_codes(np.select(states, [3, 2, 1], 0), FLAGS)
        return readings.assign(sensor=names, flag=flag)

    def with_history(self, readings: pd.DataFrame, step: timedelta | None) -> pd.DataFrame:
        """Add how each row differs from those around it. Each site is on a whole grid of `step`.

        The readings before and after tell noise from a change in the air, and make up for a
        monitor that samples only part of its hour. A cell also feels a change of weather late.
        """
        inputs = readings[WEATHER].assign(signal=self._compressed(readings["signal"]))
        # Readings are compared over the same times on any step, so that one model fits all steps.
        rows = max(max(self.step or HOUR, HOUR) // step, 1) if step else 1
        own = _running_mean(inputs, readings["site"], rows, centred=True)
        signal = own["signal"].groupby(readings["site"])
        mean = _running_mean(inputs, readings["site"], max(self.history // step, 1) if step else 1)
        changes = (mean - own).assign(
            before=signal.shift(rows) - own["signal"], after=signal.shift(-rows) - own["signal"]
        )
        changes = changes if step else changes * np.nan
        return pd.concat([readings, changes.add_prefix("history:")], axis=1)

    def _compressed(self, values: pd.Series) -> pd.Series:
        """Particles on a logarithmic scale, so that their differences are ratios."""
        return values if self.gas else np.log1p(values.clip(lower=0))


def _days(times: pd.Series) -> pd.Series:
    return (pd.to_datetime(times).dt.tz_localize(None) - pd.Timestamp(0)) / DAY


def _episodes(record: Record, name: str) -> tuple[Episode, ...]:
    found = record.findings
    found = found[(found["variable"] == name) & found["kind"].isin(["shift", "drift"])]
    if found.empty:
        return ()
    last = record.table[record.table[name].notna()].groupby("site", observed=True)["time"].max()
    ended = found["end"] + DAY < found["site"].map(last)
    found = found.assign(
        start=_days(found["start"]), end=_days(found["end"]).astype(object).where(ended, None)
    )
    found = found.reindex(columns=list(Episode.model_fields)).fillna({"scale": 1, "offset": 0})
    return tuple(Episode(**row) for row in found.to_dict("records"))


def _running_mean(
    inputs: pd.DataFrame, sites: pd.Series, rows: int, centred: bool = False
) -> pd.DataFrame:
    if rows == 1:
        return inputs
    return inputs.groupby(sites).rolling(rows, 1, centred).mean().droplevel(0).loc[inputs.index]

"""Which series each one is compared with, and what weather informs the comparison."""

from dataclasses import dataclass, field

import numpy as np

from fairweather.clean.checks.registry import Sensors, measured
from fairweather.clean.checks.shifts.daily import Daily, unexplained, yearly_cycle
from fairweather.clean.checks.shifts.noise import Change, Scan
from fairweather.clean.readings import Readings
from fairweather.clean.settings import Settings
from fairweather.timeline import DAY

#: A comparison needs this many days.
FEWEST_DAYS = 14
#: A witness must have been read on this share of a series' days, unless none was.
OVERLAP = 0.7
#: What tells one air mass from another, by what is measured. A site gives one series of each.
AIR = (("air_temperature",), ("dew_point", "relative_humidity"), ("pressure",))


@dataclass(eq=False)
class Sensor:
    """One series in the search. `daily` is the part being searched, less the faults found."""

    site: Sensors
    name: str
    whole: Daily
    origin: int
    """The instant from which days count."""
    added: float | None
    """What was added before taking logarithms, for a sensor whose faults multiply."""
    weather: list[Daily]
    air: list[Daily] = field(default_factory=list)
    """The site's other quantities of `AIR`, if this is one."""
    candidates: list["Sensor"] = field(default_factory=list)
    witnesses: list["Sensor"] = field(default_factory=list)
    daily: Daily = field(init=False)

    @property
    def readings(self) -> Readings:
        return self.site.series[self.name]

    @property
    def trusted(self) -> bool:
        """A reference or a monitor, which is right when it and one station disagree."""
        quantity = self.readings.variable.quantity or ""
        return self.site.place.role == "reference" or quantity.endswith("_reference")

    @property
    def least(self) -> float:
        """The least size that is reported, on the scale where a fault is an offset."""
        thresholds = self.readings.variable.thresholds
        return thresholds.shift or float(np.log(thresholds.gain or 1))

    def level(self, value: np.ndarray) -> np.ndarray:
        """Readings on the scale where a fault is an offset."""
        return value if self.added is None else np.log(value.clip(min=0) + self.added)

    def scan(
        self, without: "Sensor | None" = None, air: bool = False, fault: Change | None = None
    ) -> Scan | None:
        """What the witnesses leave unexplained; with `air`, by all sites' other quantities too.

        A `fault` biases the regression, so one that is presumed is kept out of the fit.
        """
        witnesses = [each for each in self.witnesses if each is not without]
        if not witnesses:
            return None
        days = self.daily.first, len(self.daily.mean)
        sites = [self, *(w for w in witnesses[: None if air else 2] if w.site is not self.site)]
        inputs = [each.cut(*days).mean for sensor in sites for each in sensor.weather]
        if air:
            means = np.column_stack([a.cut(*days).mean for sensor in sites for a in sensor.air])
            cycles = [each.cut(*days).cycle for each in self.air]
            inputs = [means - yearly_cycle(means, days[0]), *inputs, *cycles]
        presumed = fault.offsets(days[1]) if fault else 0
        own = self.daily.less(presumed)
        residual = unexplained(own, [each.daily for each in witnesses], inputs) + presumed
        if np.count_nonzero(~np.isnan(residual)) < FEWEST_DAYS:
            return None
        return Scan(residual, self.least)

    def choose_witnesses(self) -> None:
        """Take the candidates that were read on enough of the days in `daily`."""
        own = ~np.isnan(self.daily.mean)
        shared = {c: np.count_nonzero(own & ~np.isnan(c.daily.mean)) for c in self.candidates}
        least = max(FEWEST_DAYS, OVERLAP * max(shared.values(), default=0))
        self.witnesses = [each for each, days in shared.items() if days >= least]


def comparable(network: list[Sensors], settings: Settings, origin: int) -> list[list[Sensor]]:
    """The series that have another to be compared with, by what they measure."""
    sensors, alike = {}, {}
    for site in network:
        for name, readings in site.series.items():
            thresholds, time = readings.variable.thresholds, readings.good()[0]
            if (
                not (thresholds.shift or thresholds.gain)
                or not len(time)
                or np.ptp(time) < FEWEST_DAYS * DAY
            ):
                continue
            own = site.sensors_of(measured(readings.variable), settings)
            alike[id(readings)] = site.alike(readings, settings)
            if alike[id(readings)] and any(each is readings for each in own):
                daily = Daily.of(readings, origin)
                if not np.isnan(daily.mean).all():
                    daily, added = (daily, None) if thresholds.shift else daily.logarithm()
                    sensors[id(readings)] = Sensor(
                        site, name, daily, origin, added, _weather(site, readings, origin)
                    )
    groups: dict[str, list[Sensor]] = {}
    for key, sensor in sensors.items():
        beside = [sensors[id(r)] for r in sensor.site.series.values() if id(r) in sensors]
        sensor.air = _air(sensor, beside)
        sensor.candidates = [sensors[id(each)] for each in alike[key] if id(each) in sensors]
        groups.setdefault(measured(sensor.readings.variable), []).append(sensor)
    return list(groups.values())


def _air(sensor: Sensor, beside: list[Sensor]) -> list[Daily]:
    kinds = {measured(each.readings.variable): each.whole for each in reversed(beside)}
    others = [group for group in AIR if measured(sensor.readings.variable) not in group]
    found = [[kinds[kind] for kind in group if kind in kinds] for group in others]
    return [each[0] for each in found if each and len(others) < len(AIR)]


def _weather(site: Sensors, readings: Readings, origin: int) -> list[Daily]:
    """What sets a site apart from others on a given day: its wind and, for particles, humidity."""
    kind = measured(readings.variable)
    speeds, vanes, hygrometers = (
        [each for each in site.of(quantity) if len(each.good()[0])][:1]
        for quantity in ("wind_speed", "wind_direction", "relative_humidity")
    )
    found = [Daily.of(each, origin) for each in hygrometers if kind.startswith("pm")]
    for speed in speeds if not kind.startswith("wind") else ():
        found.append(Daily.of(speed, origin))
        time, _, value = speed.good()
        for vane in vanes:
            angle = np.radians(vane.at(time))
            found += [
                Daily.of(speed, origin, np.nan_to_num(value * f(angle))) for f in (np.sin, np.cos)
            ]
    return found

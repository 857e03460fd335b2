"""Whether other sensors saw what one sensor saw: weather moves several things at once."""

from collections.abc import Iterator

import numpy as np

from fairweather.clean.checks.registry import Fault, Sensors
from fairweather.clean.readings import Readings, sample
from fairweather.clean.settings import Settings
from fairweather.physics.humidity import relative_humidity
from fairweather.record.variables import label, partner
from fairweather.timeline import MICROSECOND, spanned, stretches

PRESSURES = ("air_pressure", "station_pressure", "sea_level_pressure")
_TEMPERATURES = ("air_temperature", "air_temperature_max", "air_temperature_min")
_MOISTURE, _WIND = ("dew_point", "relative_humidity"), ("wind_speed", "wind_gust")

#: For each group of quantities: the groups that move with it in a squall, an outflow, a downslope
#: wind or a cyclone's eye; and how many times its `jump` no such weather exceeds.
WEATHER = {
    _TEMPERATURES: ([_MOISTURE, _WIND, PRESSURES, ("precipitation",)], 4),
    _MOISTURE: ([("air_temperature",), _WIND, PRESSURES, ("precipitation",)], 3),
    PRESSURES: ([("air_temperature",), _WIND, ("precipitation",)], 8),
    _WIND: ([("air_temperature",), PRESSURES, ("precipitation",)], 2),
}
#: A witness counts if, against its own `jump`, it moved this share of what the series did.
PROPORTION = 0.12
#: Up to the first of these excesses a run needs no support, and from the second it needs all.
SLIGHT = (1.06, 1.4)


def weigh(
    sensors: Sensors, name: str, excess: np.ndarray, settings: Settings, what: str
) -> Iterator[Fault]:
    """Judge each run of a series' odd readings by what else moved when it began or ended.

    `excess` gives each good reading's departure over the least that is odd, or else 0, and `what`
    describes the runs. One with strong support is weather, and no fault. One with some is suspect,
    and a slight one needs less, or none if the air can swing so far. The rest are rejected.
    """
    readings = sensors.series[name]
    time, _, value = readings.good()
    at = np.flatnonzero(odd := excess > 0)
    if not len(at) or odd.all():
        return
    starts, counts = stretches(at - np.arange(len(at)))
    first, after = at[starts], at[starts] + counts
    sides = np.setdiff1d(np.r_[first - 1, after], [-1, len(time)])
    departure = value[at] - np.interp(time[at], time[sides], value[sides])
    size = departure[starts]
    support = dict(_other_quantities(sensors, name, first, after, size))
    watched = np.isfinite([*support.values(), np.full(len(size), np.nan)]).any(axis=0)
    watched |= bool(sensors.alike(readings, settings, level=True))
    alike = _same_quantity(sensors, readings, time[first], time[after - 1], size, settings)
    support["another such sensor"] = settings.support * alike
    total = np.nansum(list(support.values()), axis=0) / settings.support
    rejected = total < np.interp(np.maximum.reduceat(excess[at], starts), SLIGHT, (0, 1))
    if (variable := readings.variable).quantity in (*_TEMPERATURES, *_MOISTURE):
        # A heat burst, a chinook or an outflow can pass one sensor and leave the others still.
        swing, jump = settings.swing, variable.thresholds.jump or 0
        reach = jump * np.where(watched | (counts == 1), swing.unseen, swing.unwatched)
        span = time.take(after, mode="clip") - time.take(first - 1, mode="clip")
        too_far = np.maximum.reduceat(np.abs(departure), starts) > reach
        rejected &= too_far | (span < swing.lasts // MICROSECOND)
    alone = f"{what}, and no other sensor moved with it."
    yield Fault(readings, spanned(first[rejected], counts[rejected]), alone)
    for run in np.flatnonzero(~rejected & (total < 2)):
        seen = " and ".join(words for words, weight in support.items() if weight[run] > 0)
        but = f"{seen} moved too" if seen else "weather can do as much"
        during = np.arange(first[run], after[run])
        yield Fault(readings, during, f"{what}, but {but}.", suspect=True)


def _other_quantities(
    sensors: Sensors, name: str, first: np.ndarray, after: np.ndarray, size: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """Each witness's support: the powers of ten by which its change is rarer than one in ten.

    It is NaN where the witness was not read.
    """
    variable = sensors.variables[name]
    time, _, value = sensors.series[name].good()
    groups, reach = next((v for k, v in WEATHER.items() if variable.quantity in k), ([], 0))
    jump = variable.thresholds.jump or np.inf
    possible = np.abs(size) < reach * jump
    for group in groups:
        names = [partner(sensors.variables, name, quantity) for quantity in group]
        found = [*(sensors.series[n] for n in names if n in sensors.series), *sensors.of(*group)]
        if not found:
            continue
        witness, seen = found[0].variable, found[0].between(time)
        if witness.average == "sum":
            rarity = _rarity(seen, np.fmax(seen[first - 1], seen[first])) - np.log10(2)
        else:
            excursion, usual = _excursions(seen, first, after)
            # A real change is in proportion: neither a ripple, nor a garbled row's.
            share = np.abs(excursion) / (witness.thresholds.jump or np.inf)
            fitting = (share > PROPORTION * np.abs(size) / jump) & (share < 8)
            rarity = fitting * _rarity(usual, np.abs(excursion))
        if variable.quantity == "air_temperature" and group in (PRESSURES, ("precipitation",)):
            # Rain cools. The pressure rises under cold air, and falls under warm.
            rarity[(size if witness.average == "sum" else size * excursion) > 0] = 0
        pair = {variable.quantity: value, witness.quantity: seen}
        if pair.keys() == {"air_temperature", "dew_point"}:
            # A dew point that was computed from a faulty thermometer leaves the humidity as it was.
            humidity = relative_humidity(pair["air_temperature"], pair["dew_point"])
            excursion, usual = _excursions(humidity, first, after)
            rarity = np.minimum(rarity, _rarity(usual, np.abs(excursion)))
        weight = np.where(np.isnan(seen[first]), np.nan, possible * (rarity - 1).clip(min=0))
        yield witness.label or label(witness.quantity or ""), weight


def _excursions(
    value: np.ndarray, first: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How far a series went out as each run began and back as it ended; and how far at any time."""
    change = np.diff(value, prepend=np.nan, append=np.nan)
    return (change[first] - change[after]) / 2, np.abs(np.diff(change)) / 2


def _rarity(usual: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """Minus the logarithm of the share of the usual amounts that match each of `amounts`."""
    usual = np.sort(sample(usual[~np.isnan(usual)]))
    matched = len(usual) - np.searchsorted(usual, np.nan_to_num(amounts) - 1e-9)
    return np.log10(max(len(usual), 1) / np.maximum(matched, 1))


def _same_quantity(
    sensors: Sensors,
    readings: Readings,
    begin: np.ndarray,
    end: np.ndarray,
    size: np.ndarray,
    settings: Settings,
) -> np.ndarray:
    """2 where a twin went out and back half as far, and a half for each neighbour that did so."""
    step = int(np.median(sample(readings.interval)))
    travel = settings.travel // MICROSECOND
    lags = np.arange(-(reach := min(travel // step, 180)), reach + 1) * step
    support = np.zeros(len(size))
    for site in (sensors, *sensors.nearby[: settings.neighbours]):
        for other in site.of(readings.variable.quantity or ""):
            if other is not readings:
                ends = np.array([begin - step, begin, end, end + step])[..., None]
                ends = ends + (0 if site is sensors else lags)
                before, out, back, later = other.between(ends.ravel()).reshape(ends.shape)
                share = np.minimum((out - before) / size[:, None], (back - later) / size[:, None])
                support += (share > 0.5).any(axis=1) * (2 if site is sensors else 0.5)
    return support

"""Which series the model of one site and variable reads."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fairweather.analyses.fill.model.cycles import HELD_ROWS, Cycles, thin
from fairweather.analyses.fill.settings import OTHER_SERIES, Settings
from fairweather.modelling.features import components
from fairweather.record import Record
from fairweather.record.align import bridge


class Input(NamedTuple):
    """One series that a model reads, on the steps of the site that it fills."""

    values: np.ndarray
    name: str
    """It differs between any two series that differ."""
    channel: str
    """The variable, or the component of one."""
    alike: bool = False
    """Whether it is a neighbour's series of the very variable that is filled."""
    own: bool = False
    """Whether it is another sensor of the site itself."""
    direction: bool = False


def channels(inputs: list[Input]) -> list[list[int]]:
    """The positions of the inputs of each channel. The site's own sensors are apart."""
    groups: dict[tuple[str, bool], list[int]] = {}
    for index, each in enumerate(inputs):
        groups.setdefault((each.channel, each.own), []).append(index)
    return list(groups.values())


def from_neighbours(record: Record, site: str, variable: str, settings: Settings) -> list[Input]:
    """The variable at the nearest stations and references, and all else at the closest.

    The two kinds are counted apart, since a reference runs on when the whole network is down.
    """
    observed = np.isfinite(record.series(site, variable))
    inputs: list[Input] = []
    used = {"station": 0, "reference": 0}
    most = {"station": settings.neighbours, "reference": settings.references}
    for other in record.neighbours(site, variable, len(record.all_sites)):
        role = "reference" if other in record.references else "station"
        if used[role] < most[role]:
            offered = list(_series(record, other, variable, site, alike=True))
            if used[role] < settings.close_neighbours:
                offered += islice(_other_sensors(record, other, variable, site), OTHER_SERIES)
            useful = [each for each in offered if _informative(each.values, observed)]
            inputs += useful
            used[role] += bool(useful)
    return inputs


def from_own_sensors(record: Record, site: str, variable: str) -> list[Input]:
    """The site's other sensors that kept running through some of this one's gaps."""
    observed = np.isfinite(record.series(site, variable))
    useful = (
        each
        for each in _other_sensors(record, site, variable, site)
        if _informative(each.values, observed)
        and np.isfinite(each.values[~observed]).sum() > 0.1 * np.sum(~observed)
    )
    return list(islice(useful, OTHER_SERIES))


def gain(series: np.ndarray, given: list[Input], added: list[Input], cycles: Cycles) -> float:
    """The share of a linear fit's squared error that the `added` inputs save, where they run.

    It is the larger of that for anomalies, which long gaps need, and that for their hourly changes.
    """
    values = np.column_stack([series, *(each.values for each in [*added, *given])])
    anomalies, gains = values - cycles.normals(values), [0.0]
    for table in anomalies, anomalies[cycles.hour :] - anomalies[: -cycles.hour]:
        known = np.isfinite(table)
        rows = np.flatnonzero(known[:, 0] & known[:, 1 : 1 + len(added)].any(axis=1))
        sample = np.nan_to_num(table[thin(rows, HELD_ROWS)])
        gram = sample.T @ sample
        gram += np.diag(1e-6 * gram.diagonal() + 1e-12)
        fewer = np.r_[0, 1 + len(added) : len(gram)]
        gains.append(
            1 - np.linalg.inv(gram[np.ix_(fewer, fewer)])[0, 0] / np.linalg.inv(gram)[0, 0]
        )
    return max(gains)


def _other_sensors(record: Record, site: str, variable: str, on: str) -> Iterator[Input]:
    for name, each in record.variables.items():
        if name != variable and not each.text:
            speed = record.partner(name, "wind_speed") if each.circular else None
            weight = record.series(site, speed, on) if speed and speed != variable else 1
            yield from _series(record, site, name, on, weight)


def _series(
    record: Record, site: str, name: str, on: str, speed: np.ndarray | int = 1, alike: bool = False
) -> Iterator[Input]:
    """A series as it is modelled: itself or, for a direction, its two components."""
    values, variable = record.series(site, name, on), record.variables[name]
    for number, part in enumerate(components(values, speed) if variable.circular else [values]):
        whole = part if variable.average == "sum" else bridge(part)
        channel, kind = f"{name} {number}", "weighted" if np.ndim(speed) else "plain"
        yield Input(
            whole, f"{channel} {kind} {site}", channel, alike, site == on, variable.circular
        )


def _informative(values: np.ndarray, observed: np.ndarray) -> bool:
    """Whether an input varies, and overlaps enough with the series to be filled to learn from."""
    shared = values[observed & np.isfinite(values)]
    return bool(len(shared) >= max(20, min(0.1 * observed.sum(), 1000)) and np.ptp(shared) > 0)

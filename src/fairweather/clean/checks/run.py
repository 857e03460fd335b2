"""Run the checks in order. Each sees only the readings that those before it left."""

from typing import Any

import numpy as np

from fairweather.clean.checks.pairs import join_channels
from fairweather.clean.checks.registry import CHECKS, Fault, Sensors
from fairweather.clean.findings import episodes
from fairweather.clean.readings import FLAGS
from fairweather.clean.settings import CHECK_NAMES, Settings
from fairweather.record.neighbours import candidates
from fairweather.record.sites import Site
from fairweather.resample import OK


def run_checks(
    network: list[Sensors], sites: dict[str, Site], settings: Settings
) -> list[dict[str, Any]]:
    """Flag faulty readings, add the means of paired channels, and return the episodes found."""
    first = {sensors.site: sensors for sensors in reversed(network)}
    for site, others in candidates(sites, 2 * settings.neighbours).items():
        first[site].nearby.extend(first[other] for other in others)
    found = []
    for name in CHECK_NAMES:
        if name in CHECKS and name in settings.checks and (sites or not CHECKS[name].needs_clock):
            # All are found before any is flagged, so that the order of the sites is immaterial.
            faults = list(CHECKS[name].find(network, settings))
            found += _flag(faults, name, network)
        if name == "channels":
            for sensors in network:
                join_channels(sensors, settings)
    return found


def _flag(faults: list[Fault], check: str, network: list[Sensors]) -> list[dict[str, Any]]:
    """Judge each reading once, rejections first, but for those that the keeper keeps."""
    by_series: dict[int, list[Fault]] = {}
    for fault in sorted(faults, key=lambda fault: fault.suspect):
        by_series.setdefault(id(fault.readings), []).append(fault)
    found = []
    for sensors in network:
        for name, readings in sensors.series.items():
            if id(readings) not in by_series:
                continue
            good = np.flatnonzero(readings.flag == OK)
            judged, rejected = readings.kept[good], np.zeros(len(good), dtype=bool)
            for fault in by_series[id(readings)]:
                at = np.flatnonzero(fault.where) if fault.where.dtype == bool else fault.where
                # The ends of a suspect spell are estimates, so it is closed once most is settled.
                closed = fault.suspect and 2 * judged[at].sum() > len(at)
                if len(at := at[~judged[at]]) and not closed:
                    episode = episodes(fault, at, check, CHECKS[check].meaning)
                    found.append({"site": sensors.site, "variable": name, **episode})
                    judged[at], rejected[at] = True, not fault.suspect
                    readings.suspect[good[at]] = fault.suspect
            readings.reject(good[rejected], FLAGS.index(check))
    return found

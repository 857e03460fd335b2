"""From a record to its calibrations, the calibrated values and their evidence."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.clock import MonitorClock
from fairweather.analyses.calibrate.drift import drift_trends, sensor_drift
from fairweather.analyses.calibrate.evaluate import cross_validate, score
from fairweather.analyses.calibrate.pairs import (
    CannotCalibrate,
    find_monitors,
    make_pairs,
    with_reference,
)
from fairweather.analyses.calibrate.published.aqi import aqi_category
from fairweather.analyses.calibrate.published.lesson import follow_lesson
from fairweather.analyses.calibrate.published.targets import aqi_agreement, performance_targets
from fairweather.analyses.calibrate.readings import FLAGS, Instrument
from fairweather.analyses.calibrate.settings import Settings
from fairweather.analyses.calibrate.summaries import daily_table, sensor_table
from fairweather.analyses.calibrate.train import Calibration, Calibrations
from fairweather.record import Record

log = logging.getLogger(__name__)

_CHUNK = 100_000  # rows at a time, which bounds memory
_NOTHING = pd.DataFrame(columns=["model", "validation", "metric", "value", "variable"])
_COLUMNS = ["value", "lower", "upper", "source", "flag", "raw", "reference", "extrapolated"]


class Results(NamedTuple):
    """docs/calibrate.md gives the columns. With no reference, the evidence has no rows."""

    model: Calibrations
    calibrated: pd.DataFrame
    sensors: pd.DataFrame
    daily: pd.DataFrame
    drift: pd.DataFrame
    trends: pd.DataFrame
    scores: pd.DataFrame = _NOTHING
    heldout: pd.DataFrame = _NOTHING
    performance: pd.DataFrame = _NOTHING
    aqi: pd.DataFrame = _NOTHING
    guesses: pd.DataFrame = _NOTHING
    surface: pd.DataFrame = _NOTHING
    descent: pd.DataFrame = _NOTHING
    equations: pd.DataFrame = _NOTHING
    tree: pd.DataFrame = _NOTHING


def calibrate(
    record: Record,
    settings: Settings,
    clocks: Mapping[str, MonitorClock] | None = None,
    ingested: pd.DataFrame | None = None,
    named_in_config: Collection[str] = (),
) -> Results:
    """Calibrate each pollutant's sensors against its monitors, in ug/m^3 or ppb.

    A pollutant with too little to learn from has no values, and `sensors` says why. If that is
    so of all of them, it is an error.

    Parameters
    ----------
    clocks : quantity of a reference -> MonitorClock, optional
        Lets the error for a wrong clock name the config key and the zone that would fit.
    ingested : DataFrame, optional
        The readings behind a daily record, on which a clock that is wrong by hours shows.
    named_in_config
        The sites whose name is not in their files, so that `predict` cannot know them by it.
    """
    whole, failures = record.with_references(), []
    calibrations, values, tables = {}, {}, defaultdict(list)
    for instrument in Instrument.all_in(record, settings):
        name = instrument.pollutant
        clock = (clocks or {}).get(f"{name}_reference", MonitorClock())
        try:
            pairs, instrument = make_pairs(record, instrument, settings, clock, ingested)
            calibration, found = _train(pairs, instrument, record, settings)
        except CannotCalibrate as error:
            failures.append(error)
            missing = pd.Categorical(["missing"] * len(whole.table), FLAGS)
            rows = values[name] = instrument.read(whole).assign(flag=missing, extrapolated=False)
            sites = rows.loc[rows["raw"].notna(), ["site"]].drop_duplicates()
            tables["sensors"].append(
                sites.assign(status="uncalibrated", note=str(error), variable=name)
            )
            continue
        calibrations[name] = calibration.model_copy(
            update={"named_in_config": sorted(named_in_config)}
        )
        log.info("calibrating %s", name)
        readings = instrument.read(whole)
        readings = with_reference(readings, find_monitors(readings, whole.sites, settings))
        rows = values[name] = apply(calibration, readings, whole)
        known = found["heldout"].query("use == 'known'") if found else _NOTHING
        found["sensors"] = sensor_table(rows, pairs, known, instrument, settings)
        found["daily"] = daily_table(rows, name, record, settings.completeness)
        # With no name, a sensor gets the fleet's curve, which follows no shift and no drift.
        found["drift"] = sensor_drift(apply(calibration, readings.assign(sensor=""), whole))
        found["trends"] = drift_trends(found["drift"], {each.site for each in instrument.episodes})
        for key, table in found.items():
            tables[key].append(table.assign(variable=name))
    if not calibrations:
        raise failures[0]
    joined = {key: pd.concat(parts, ignore_index=True) for key, parts in tables.items()}
    return Results(Calibrations(calibrations), gather(values, whole), **joined)


def apply(calibration: Calibration, readings: pd.DataFrame, record: Record) -> pd.DataFrame:
    """The readings of a record, with what `Calibration.predict` gives for each that has a value."""
    readings = calibration.estimator.instrument.with_history(readings, record.step)
    rows = readings[readings["signal"].notna()]
    starts = range(0, max(len(rows), 1), _CHUNK)
    found = pd.concat(calibration.predict(rows.iloc[at : at + _CHUNK]) for at in starts)
    extrapolated = found["extrapolated"].reindex(readings.index, fill_value=False)
    return readings.join(found).assign(extrapolated=extrapolated)


def gather(values: Mapping[str, pd.DataFrame], record: Record) -> pd.DataFrame:
    """One table of each pollutant's calibrated rows, at the sites that have a sensor."""
    parts, has_sensor = [record.table.filter(["site", "time"]).astype({"site": str})], np.False_
    units: dict[str, str | None] = {}
    for name, rows in values.items():
        part = rows.reindex(columns=_COLUMNS).astype({"source": "str"}).add_prefix(f"{name}_")
        parts.append(
            part.rename(columns={f"{name}_value": name, "pm25_extrapolated": "extrapolated"})
        )
        has_sensor = has_sensor | (rows["raw"].groupby(rows["site"]).transform("count") > 0)
        unit = record.variables[record.find(f"{name}_sensor", f"{name}_sensor_atm") or ""].unit
        units |= dict.fromkeys([name, f"{name}_raw", f"{name}_reference"], unit)
    table = pd.concat(parts, axis=1)[has_sensor].reset_index(drop=True)
    if "pm25" in table:
        table["aqi_category"] = aqi_category(table["pm25"].to_numpy())
    table.attrs["units"] = units
    return table


def _train(
    pairs: pd.DataFrame, instrument: Instrument, record: Record, settings: Settings
) -> tuple[Calibration, dict[str, pd.DataFrame]]:
    name = instrument.pollutant
    if pairs.empty and instrument.purpleair:
        return Calibration.unchecked(instrument, settings.coverage), {}
    if pairs.empty:
        hint = (
            " Or, if the sensors are PurpleAirs and `pm25_sensor` is their cf_1, set "
            "`calibrate.make: purpleair` to apply EPA's equation."
        )
        raise CannotCalibrate(
            f"calibrate needs a monitor's `{name}_reference`, and this dataset has no such values. "
            f"Add a source for it.{hint if name == 'pm25' else ''}"
        )
    calibration, heldout = cross_validate(pairs, instrument, settings)
    about = heldout.query("use == 'known'"), name, record, instrument.step, settings.completeness
    found = follow_lesson(pairs, settings) if name == "pm25" else {}
    return calibration, found | {
        "scores": pd.concat([score(heldout, instrument), found.get("scores")]),
        "heldout": heldout,
        "performance": performance_targets(*about),
        "aqi": aqi_agreement(*about),
    }

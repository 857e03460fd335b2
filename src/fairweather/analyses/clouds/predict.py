"""Use a saved model on new readings. `folder` is `results/<dataset>/clouds`."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd

from fairweather.analyses.clouds.apply import classify
from fairweather.analyses.clouds.model.classifier import Ensemble, Terms
from fairweather.analyses.clouds.model.filler import Filler
from fairweather.analyses.clouds.model.linear import LinearPair
from fairweather.analyses.clouds.model.lookup import Lookup
from fairweather.analyses.clouds.model.stacking import Stack
from fairweather.analyses.clouds.results import SINGLE_READING
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import (
    AMBIENTS,
    CLASSES,
    INSTRUMENTS,
    OBSERVED,
    PROBABILITIES,
    SKY,
    cloud_class,
    one_hot,
    sky_signal,
)
from fairweather.analyses.clouds.stations import Station, observe, saved_for
from fairweather.analyses.clouds.thresholds import BOUNDS, cloud_level, find_thresholds
from fairweather.analyses.clouds.train import CloudModel
from fairweather.analyses.clouds.weather import derive, read_sensors
from fairweather.errors import UserError
from fairweather.record import Record
from fairweather.report.display import duration
from fairweather.resample import STEP_FLAGS
from fairweather.settings import DAY, format_duration
from fairweather.storage import read_table
from fairweather.storage.models import load_model

#: The exit status for each class, and for no fresh reading. 1 and 2 are the command's own errors.
STATUSES, NO_READING = (0, 3, 4), 5

#: Whether or not a limit was learned, a reading this many times the thresholds' spacing below clear
#: is a failing sensor's. On the real records the coldest sky is at about 2.
_COLDEST = 7

#: The parts of our estimators that skops does not list by itself. Each holds arrays, not code.
_OURS = (Filler, Terms, Ensemble, LinearPair, Stack)
_TRUSTED = (
    *(f"{kind.__module__}.{kind.__name__}" for kind in _OURS),
    "sklearn.tree._tree.Tree",
)


def open_model(folder: Path) -> CloudModel:
    """The saved model. Opening it runs no code."""
    saved = load_model(folder / "model.skops", _TRUSTED)
    step, *windows = (timedelta(seconds=each) for each in saved["seconds"])
    return CloudModel(saved["fillers"], Lookup.load(folder / "single_reading.json"), step, windows)


def predict_record(folder: Path, record: Record, settings: Settings) -> pd.DataFrame:
    """Class the nights of a new record, with the columns of `cloudiness.parquet`."""
    model = open_model(folder)
    if record.step != model.step:
        raise UserError(
            f"The model in {folder} reads steps of {format_duration(model.step)}. "
            "Give the new record that step."
        )
    table = classify(observe(record, settings, read_table(folder / "thresholds.csv")), model)
    if table["cloudiness"].isna().all():
        sets = [sensors for sensors, _ in model.fillers.values() if sensors]
        weather = f", or a day or more of {', '.join(sets[-1])}" if sets else ""
        raise UserError(
            f"The model in {folder} needs readings of the sky{weather}. "
            f"The new record has {', '.join(record.variables)}."
        )
    return table


def predict_reading(folder: Path, record: Record, settings: Settings) -> pd.DataFrame:
    """Class one night-time reading, a record of one row.

    A reading of the sky decides, by today's thresholds. Without one the answer is the web form's,
    and `familiar` is false for values unlike any that the station has recorded at night.
    """
    lookup = Lookup.load(folder / "single_reading.json")
    saved = read_table(folder / "thresholds.csv")
    readings, names = read_sensors(record, record.table, settings)
    signal = sky_signal(readings.set_axis(pd.DatetimeIndex([datetime.now(UTC)])))
    own = saved_for(saved, "", signal)
    usable = {name for axis in lookup.axes for name in (axis.sensor, *axis.variables)}
    usable |= {"dew_point"} if "relative_humidity" in usable else set()
    usable |= {*INSTRUMENTS[signal.instrument], *AMBIENTS} if signal and own is not None else set()
    needed = [name for axis in lookup.axes for name in axis.variables]
    for name, variable in record.variables.items():
        if name not in names.values() or not {name, variable.quantity} & usable:
            ways = [SKY[each] for each in saved["instrument"].unique()]
            ways += [f"all of {', '.join(needed)}"] if needed else []
            raise UserError(f"The model in {folder} cannot use {name}. Give {'; or '.join(ways)}.")
    if signal and own is not None:
        thresholds = find_thresholds(signal, settings, own)
        level = cloud_level(signal.values, thresholds)
        if _too_cold(signal.values.item(), level.item(), thresholds.iloc[0]):
            raise UserError(f"{signal.values.item():.1f} K is too cold to be this sensor's sky.")
        found = one_hot(cloud_class(level))
        about = {"familiar": True, "source": OBSERVED, **thresholds[BOUNDS].iloc[0]}
        about["confirmed"] = thresholds["confirmed"].item()
    else:
        weather = derive(readings)
        if lacking := [n for a in lookup.axes if a.sensor not in weather for n in a.variables]:
            raise UserError(
                f"The reading has no number for {', '.join(lacking)}. "
                f"The model in {folder} needs {', '.join(needed)}, or a reading of the sky."
            )
        found = lookup.predict_proba(weather)
        about = {"familiar": lookup.familiar(weather.iloc[0]), "source": SINGLE_READING}
    probabilities = dict(zip(PROBABILITIES, found.T, strict=True))
    return pd.DataFrame({"cloudiness": found.argmax(axis=1), **probabilities, **about})


def latest(folder: Path, record: Record, settings: Settings, now: datetime) -> tuple[str, int]:
    """A line on each site's newest reading of the sky, by day or night, and the worst status.

    The status is 0 only if every sky sensor read a clear sky within `max_age`. Nothing is guessed.
    """
    whole_day = settings.model_copy(update={"night_only": False})
    saved, table = read_table(folder / "thresholds.csv"), record.table
    # However long the log is, it is judged by the saved thresholds, which its days had no part in.
    newest = table.groupby("site", observed=True)["time"].transform("max")
    last_day = replace(record, table=table[table["time"] >= newest - DAY].reset_index(drop=True))
    found = {
        station.name: _newest(station, last_day, settings, now)
        for station in observe(last_day, whole_day, saved)
        if station.signal.count() or station.name in set(saved["site"].astype(str))
    }
    lines = "\n".join(f"{site}: {words}" for site, (words, _) in found.items())
    worst = max((status for _, status in found.values()), default=NO_READING)
    return lines or "unknown, no reading of the sky", worst


def _newest(station: Station, record: Record, settings: Settings, now: datetime) -> tuple[str, int]:
    if (time := station.signal.last_valid_index()) is None:
        return "unknown, no reading of the sky", NO_READING
    age = (now - (time if time.tz else time.tz_localize(record.timezone))).round("min")
    length = duration(abs(age)) if age else "under a minute"
    when = f"{length} {'ago' if age.days >= 0 else 'in the future'}"
    if abs(age) > settings.max_age:
        return f"unknown, the last reading is {when}", NO_READING

    today, value = station.thresholds.iloc[-1], station.signal[time]
    if fault := _fault(station, record, time):
        return f"unknown, {fault}", NO_READING
    reading = f"{value:.1f} {'okta' if today['instrument'] == 'cloud_cover' else 'K'}"
    kind = int(cloud_class(station.level[time]))
    words = f"{CLASSES[kind]} ({reading}), read {when}"
    if kind == 1 and not today["confirmed"]:
        words += (
            f". Clear is below {today['clear_below']:g} K until the record has more clear nights, "
            "or the config has clouds.thresholds."
        )
    return words, STATUSES[kind]


def _fault(station: Station, record: Record, newest: pd.Timestamp) -> str | None:
    """Why the sky sensor's newest reading is not to be believed, if it is not."""
    today, rows = station.thresholds.iloc[-1], record.table.iloc[record.rows[station.name]]
    quantities = INSTRUMENTS[today["instrument"]]
    own = {
        name: each.quantity
        for name, each in record.variables.items()
        if each.quantity in quantities
    }
    later = rows.loc[rows["time"] > newest].filter([f"{name}_flag" for name in own])
    if failed := sorted(set(later.to_numpy().flat) - {*STEP_FLAGS}):
        return f"the newest reading fails the `{failed[0]}` check"
    # The sensor's own thermometer may well rest on a calm night.
    skyward = [name for name, quantity in own.items() if quantity not in AMBIENTS]
    found = record.findings
    found = found[(found["site"] == station.name) & (found["kind"] == "stuck")]
    if any(each.variable in skyward and each.end >= newest for each in found.itertuples()):
        return "the sensor has stood still"
    if _too_cold(station.signal[newest], station.level[newest], today):
        return f"{station.signal.min():.1f} K is too cold to be this sensor's sky"
    return None


def _too_cold(reading: float, level: float, thresholds: pd.Series) -> bool:
    low, high = thresholds[BOUNDS]
    return pd.isna(level) or reading < low - _COLDEST * (high - low)

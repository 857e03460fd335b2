"""Class every night step: as observed, or else by the fullest model that its sensors allow."""

import logging

import numpy as np
import pandas as pd

from fairweather.analyses.clouds.evaluate import evaluate
from fairweather.analyses.clouds.examples import gather
from fairweather.analyses.clouds.model.features import features
from fairweather.analyses.clouds.model.stacking import find_edges
from fairweather.analyses.clouds.nights import count_nights
from fairweather.analyses.clouds.results import SINGLE_READING, Results
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import OBSERVED, PROBABILITIES, cloud_class, one_hot
from fairweather.analyses.clouds.stations import Station, observe
from fairweather.analyses.clouds.train import CloudModel, train, untrained
from fairweather.record import Record
from fairweather.settings import DAY

#: Steps classed at once, which bounds the memory that the estimators take.
_BATCH = 20_000


def classify_clouds(record: Record, settings: Settings) -> Results:
    """Class each night step as clear (0), partly cloudy (1) or very cloudy (2), and score that.

    The classes come from the sky sensor and, in its outages, from the station's other weather.
    """
    return Results(**apply(record, settings)[1], **evaluate(record, settings))


def apply(record: Record, settings: Settings) -> tuple[CloudModel, dict[str, pd.DataFrame]]:
    """The model trained on the whole record, and the first five tables of `Results`."""
    stations = observe(record, settings)
    examples = gather(stations, settings)
    logging.getLogger(__name__).info("fitting the models for outages")
    model = train(examples, settings) if examples else untrained(stations[0].step, settings)
    cloudiness = classify(stations, model)
    choice = pd.DataFrame(
        [
            (name, ", ".join(sensors) or "none", candidate, loss, candidate == filler.name)
            for name, (sensors, filler) in model.fillers.items()
            for candidate, loss in filler.losses.items()
        ],
        columns=["model", "sensors", "candidate", "log_loss", "chosen"],
    )
    nights, months = count_nights(cloudiness, record, settings.usable_spell)
    thresholds = pd.concat({each.name: each.thresholds for each in stations}, names=["site"])
    tables = cloudiness, nights, months, thresholds.reset_index("site"), choice
    return model, dict(zip(Results._fields, tables, strict=False))


def classify(stations: list[Station], model: CloudModel) -> pd.DataFrame:
    """A row for each night step of each station."""
    return pd.concat([_classify(each, model) for each in stations], ignore_index=True)


def _classify(station: Station, model: CloudModel) -> pd.DataFrame:
    logging.getLogger(__name__).info("classing the nights at %s", station.name)
    observed = station.level.notna().to_numpy()
    found = np.where(observed[:, None], one_hot(cloud_class(station.level)), np.nan)
    reason = np.where(station.has_weather, "too_few_sensors", "no_weather")
    sources = np.where(observed, OBSERVED, reason if model.fillers else "too_few_nights")
    source, used = pd.Series(sources, dtype="str"), pd.Series(index=range(len(found)), dtype="str")

    def wanted(able: pd.Series) -> np.ndarray:
        return np.flatnonzero(station.outage & able & np.isnan(found[:, 0]))

    # Less than a day of readings does not show how the weather moves.
    fillers = model.fillers if len(found) * station.step >= DAY else {}
    for name, (sensors, filler) in fillers.items():
        working = station.working.reindex(columns=sensors, fill_value=False).all(axis="columns")
        if len(rows := wanted(working & (station.has_weather | station.brief))):
            table = features(station, rows, sensors, model.windows).set_axis(rows)
            for _, batch in table.groupby(np.arange(len(rows)) // _BATCH):
                edges = find_edges(station.sky, station.hours[batch.index])
                found[batch.index] = filler.predict_proba(batch, edges)
            source[rows], used[rows] = filler.name, name
    if model.lookup.axes:
        reading = station.weather.reindex(columns=[axis.sensor for axis in model.lookup.axes])
        rows = wanted(reading.notna().all(axis="columns"))
        found[rows] = model.lookup.predict_proba(reading.iloc[rows])
        source[rows] = used[rows] = SINGLE_READING

    likeliest = pd.Series(found.argmax(axis=1), dtype="Int8").mask(np.isnan(found[:, 0]))
    table = pd.DataFrame({"site": station.name, "time": station.level.index})
    table = table.assign(cloudiness=likeliest, source=source)
    table[PROBABILITIES] = found
    return table.assign(model=used, signal=station.signal.to_numpy().round(3))[
        station.night.to_numpy()
    ]

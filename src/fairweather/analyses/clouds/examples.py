"""The labelled steps that models learn from and are scored on, in blocks of time."""

from datetime import timedelta
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from fairweather.analyses.clouds.model.features import features
from fairweather.analyses.clouds.outages import sensor_sets, typical_outage
from fairweather.analyses.clouds.results import FEWEST_STEPS
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.stations import Station
from fairweather.modelling.splitters import TimeBlocks, time_blocks
from fairweather.settings import DAY, HOUR


class Examples(NamedTuple):
    """A sample of labelled steps with their features, and all that was seen of the sky.

    `rows` and `sky` both hold `site`, `time`, `hour`, `level` and `block`, in order of `hour`.
    """

    rows: pd.DataFrame
    sky: pd.DataFrame
    sensor_sets: list[list[str]]
    variables: dict[str, str]  #: the variable that each measured sensor stands for
    step: timedelta
    splitter: TimeBlocks

    def without(self, test: pd.DataFrame) -> Self:
        """The examples with all trace gone of the blocks that the rows `test` lie in."""
        rows, sky = (each[~each["block"].isin(test["block"])] for each in (self.rows, self.sky))
        return self._replace(rows=rows, sky=sky)


def gather(stations: list[Station], settings: Settings) -> Examples | None:
    """Sample the labelled night steps of all stations. None if they are too few to validate."""
    sky = pd.concat([station.sky for station in stations], ignore_index=True)
    with_weather = np.concatenate([s.has_weather[s.level.notna()] for s in stations])
    outage = typical_outage(stations)
    for usable in (sky[with_weather], sky):
        rows = sample(usable, settings.scored_rows, settings.seed)
        if block := _block_length(rows["time"], outage, settings):
            break
    else:
        return None
    sky["block"] = (sky["time"] - rows["time"].min()) // block  # as the splitter cuts them
    sets, hours = sensor_sets(stations), dict(list(rows.groupby("site")["hour"]))
    tables = [
        features(each, np.searchsorted(each.hours, hours[each.name]), sets[0], settings.windows)
        for each in stations
        if each.name in hours
    ]
    rows = sky.loc[rows.index].reset_index(drop=True).join(pd.concat(tables, ignore_index=True))
    variables = {sensor: name for each in stations for sensor, name in each.variables.items()}
    return Examples(rows, sky, sets, variables, stations[0].step, TimeBlocks(block, settings.folds))


def sample(rows: pd.DataFrame, most: int, seed: int) -> pd.DataFrame:
    """At most `most` of the rows, in order."""
    return rows.sample(min(most, len(rows)), random_state=seed).sort_index()


def thin(rows: pd.DataFrame, step: timedelta) -> pd.DataFrame:
    """A row each `step`. Closer ones are near-copies, which cost time and teach a model little."""
    return rows[~(rows["hour"] // (step / HOUR)).duplicated()]


def _block_length(times: pd.Series, outage: timedelta, settings: Settings) -> timedelta | None:
    """As long as the real outages, or else the longest that gives each fold two blocks."""
    wanted = settings.block * max(round(outage / settings.block), 1)
    distinct = times.drop_duplicates()
    if len(times) >= FEWEST_STEPS:
        for days in range(wanted // DAY, 0, -1):
            if time_blocks(distinct, days * DAY).max() + 1 >= 2 * settings.folds:
                return days * DAY
    return None

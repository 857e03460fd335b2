"""Hourly and daily means of some of a record's rows, by the rules of every other mean."""

from datetime import timedelta

import pandas as pd

from fairweather.record import Record
from fairweather.record.variables import Variable
from fairweather.resample import coarsen


def means(
    rows: pd.DataFrame, timezone: str | None, step: timedelta, over: timedelta, completeness: float
) -> pd.DataFrame:
    """The whole means of each column but `site` and `time`, for rows that are `step` long."""
    names = list(rows.columns.drop(["site", "time"]))
    if len(rows):
        rows, variables = rows.sort_values(["site", "time"]), dict.fromkeys(names, Variable())
        rows = coarsen(Record(rows, step, timezone, {}, variables), over, completeness).table
    return rows[["site", "time", *names]].dropna()

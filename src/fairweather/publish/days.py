"""The published record in local days."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairweather.publish.best import measured, usable
from fairweather.publish.settings import Settings
from fairweather.record import Record
from fairweather.record.record import day_starts
from fairweather.record.variables import Variable, find
from fairweather.resample import coarsen
from fairweather.settings import DAY


def summarised(record: Record) -> dict[str, Variable]:
    """The variables of the summaries: the numeric ones, and the days' extremes of temperature.

    Those are taken from the steps, unless the station reports them itself.
    """
    variables = {
        name: each
        for name, each in record.variables.items()
        if not each.text and name not in ("date", "month", "year")  # the summaries' own keys
    }
    if not record.daily and (name := record.find("air_temperature")):
        for end in ("max", "min"):
            quantity = f"air_temperature_{end}"
            if not record.find(quantity) and quantity not in variables:
                changes = {"quantity": quantity, "average": end, "label": f"{end}imum temperature"}
                variables[quantity] = variables[name].model_copy(update=changes)
    return variables


def daily_table(record: Record, settings: Settings) -> pd.DataFrame:
    """A row a site and local `date`.

    `V` is from the best values, `V_measured` from measurements alone, and each is missing where
    the day has too few. `V_highest` and `V_lowest` are the extreme measured steps (for a total,
    all that was measured that day), and `V_observed` and `V_filled` the shares of the day's steps.
    """
    assert record.step and record.step <= DAY
    table, variables = record.table, summarised(record)
    own = [name for name in variables if name in record.variables]
    seen = pd.DataFrame({name: measured(table, name) for name in own})
    best = pd.DataFrame({name: usable(table, name) for name in own})
    if not record.daily and (temperature := find(variables, "air_temperature")):
        for name in filter(None, (find(variables, f"air_temperature_{e}") for e in ("max", "min"))):
            # Where a site reports no extremes, its steps give them. A filled step is no extreme.
            reported = best[name].groupby(table["site"]).transform("count") if name in own else 0
            for values in (seen, best):
                values[name] = np.where(reported, values.get(name, np.nan), seen[temperature])

    def by_day(values: pd.DataFrame) -> pd.DataFrame:
        rows = pd.concat([table[["site", "time"]], values], axis=1)
        days = coarsen(replace(record, table=rows, variables=variables), DAY, settings.completeness)
        return days.table.set_index(["site", "time"]).rename_axis(["site", "date"])

    days = by_day(best)
    days_seen = days if seen.equals(best) else by_day(seen)
    keys = [table["site"], record.local(table["time"]).normalize()]
    steps, counts = seen.groupby(keys, sort=False), best.groupby(keys, sort=False).count()
    whole = _steps_in(pd.DatetimeIndex(days.index.get_level_values("date")), record)
    observed, highest, lowest = steps.count(), steps.max(), steps.min()
    columns: dict[str, pd.Series] = {}
    for name, variable in variables.items():
        columns |= {name: days[name], f"{name}_measured": days_seen[name]}
        if variable.average == "sum":
            columns[f"{name}_highest"] = steps[name].sum(min_count=1)
        elif not variable.circular:
            # The lowest maximum is that of a whole day, and so is the highest minimum.
            columns[f"{name}_highest"] = (days_seen if variable.average == "min" else highest)[name]
            columns[f"{name}_lowest"] = (days_seen if variable.average == "max" else lowest)[name]
        for kind, count in {
            "observed": observed[name],
            "filled": (counts - observed)[name],
        }.items():
            columns[f"{name}_{kind}"] = count.reindex(days.index, fill_value=0) / whole
    return pd.DataFrame(columns, days.index).reset_index()


def _steps_in(dates: pd.DatetimeIndex, record: Record) -> pd.Index:
    """How many steps each local day has: 23 or 25 hours' worth when the clocks change."""
    if record.daily:
        return pd.Index([1]).repeat(len(dates))
    start, end = day_starts(dates, record.timezone), day_starts(dates + DAY, record.timezone)
    return (end - start + record.step - pd.Timedelta("1us")) // record.step

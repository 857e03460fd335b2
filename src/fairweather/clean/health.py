"""Measure what `status.py` judges: each site's last reading, last days, battery and findings."""

from collections import defaultdict

import numpy as np
import pandas as pd

from fairweather.clean.readings import Station
from fairweather.clean.settings import Alarms
from fairweather.clean.status import OpenFinding, SiteStatus, Status
from fairweather.record import Record
from fairweather.settings import DAY
from fairweather.timeline import instants, stretches

#: Volts. A lead-acid battery of 12 V is flat at the first. Others go by their usual voltage.
FLAT_12_VOLTS, LOW_SHARE = 11.5, 0.88


def measure(
    record: Record, stations: list[Station], findings: pd.DataFrame, alarms: Alarms, moved: set[str]
) -> Status:
    """The status of each station. Its last days end with its last reading, however old that is.

    `moved` names the variables whose files stamp the ends of intervals.
    """
    sites = {}
    by_site = defaultdict(lambda: findings[:0], list(findings.groupby("site")))
    for station, start, count in zip(
        stations, *stretches(record.table["site"].array), strict=False
    ):
        assert record.step
        series = [(name, each) for layer in station.layers for name, each in layer.items()]
        ends = [s.time[-1] + s.interval[-1] for _, s in series]
        last = instants(np.array([max(ends, default=station.last)]))
        end = record.local(last)[0] if record.daily else last[0]
        rows = record.table.iloc[start : start + count]
        whole = rows[: max(rows["time"].searchsorted(end - record.step, "right"), 1)]
        recent = whole.tail(max(alarms.recent // record.step, 1))
        # A variable that is read less often than the step has no value in most steps by design.
        rarity = {n: max(1, s.interval[-1] / 1e6 / record.step.total_seconds()) for n, s in series}
        shares = {n: min(1, _answered(recent, n, record).mean() * rarity[n]) for n in rarity}
        # A day's value or a total is known once its interval ends, and the rest at their stamps.
        taken = [
            stop if record.daily or n in moved or s.variable.average == "sum" else s.time[-1]
            for (n, s), stop in zip(series, ends, strict=True)
        ]
        latest = instants(np.array([max(taken, default=station.last)])).tz_convert(record.timezone)
        battery, low = _battery(whole, record, alarms)
        own = by_site[station.site]
        own = own[(own["verdict"] == "suspect") | (own["end"] >= recent["time"].iloc[0])]
        lasting = own[own["end"] - own["start"] >= DAY]
        local = lasting.assign(
            start=record.local(lasting["start"]), end=record.local(lasting["end"])
        )
        sites[station.site] = SiteStatus(
            last_reading=latest[0].to_pydatetime() if ends else None,
            completeness=shares,
            battery=battery,
            low_battery=low,
            findings=local[list(OpenFinding.model_fields)].to_dict("records"),
            brief_findings=len(own) - len(lasting),
        )
    return Status(step=record.step, alarms=alarms, sites=sites)


def _answered(rows: pd.DataFrame, name: str, record: Record) -> pd.Series:
    """The steps that have a value, or need none: a calm has no direction."""
    speed = record.variables[name].circular and record.partner(name, "wind_speed")
    return rows[name].notna() | (rows[speed] == 0 if speed else False)


def _battery(
    rows: pd.DataFrame, record: Record, alarms: Alarms
) -> tuple[float | None, float | None]:
    """The lowest voltage in the last day on which there was one, and the voltage that is low."""
    name = record.find("battery_voltage")
    if name is None or (rows := rows[["time", name]].dropna()).empty:
        return None, None
    usual = rows[name].quantile(0.75)
    low = alarms.low_battery or (FLAT_12_VOLTS if 10 < usual < 16 else LOW_SHARE * usual)
    return rows.loc[rows["time"] > rows["time"].iloc[-1] - DAY, name].min(), low

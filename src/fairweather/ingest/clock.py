"""When each row of a table was measured."""

import re
from datetime import timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.containers.table import Table
from fairweather.ingest.formats import Layout
from fairweather.ingest.stamps import FIRST_YEAR, LAST_YEAR, Stamps, read_stamps
from fairweather.ingest.zones import midnights, place, stated_zone, wall_clock, year_of
from fairweather.settings import DAY, format_duration

_STATED_ORDER = r"(?i)\b(?:(?P<dmy>(dd?|jj|tt)\Wmm?)|(?P<mdy>mm?\Wdd?))\W[yaj]{2}"


class Clock(NamedTuple):
    """A dataset's zone and step."""

    zone: tzinfo
    step: timedelta


def _columns(table: Table, layout: Layout) -> list[int]:
    return [table.column(name, "time", "time" not in layout.given) for name in layout.time or []]


def _titles(table: Table, layout: Layout) -> list[str]:
    return [f"{table.header.label(i)} ({table.header.under(i)})" for i in _columns(table, layout)]


def table_stamps(table: Table, layout: Layout, order: str | None) -> Stamps:
    """The table's stamps. `order` settles dates that fit several."""
    found = re.search(_STATED_ORDER, " ".join(_titles(table, layout)))
    order = order or layout.date_order or (found and found.lastgroup)
    stamps = read_stamps(table, _columns(table, layout), layout.time_format, order)
    # A format that spells the Z out, beside a zone, says that the Z is false.
    if {"timezone", "time_format"} <= layout.given and "%z" not in str(layout.time_format).lower():
        stamps.zone[stamps.zone == "Z"] = ""
    # An archive's daily value belongs to the date that it is entered under, whatever the hour.
    if layout.interval == DAY and not layout.given & {"interval", "stamp"}:
        return stamps._replace(wall=stamps.wall.astype("M8[D]").astype("M8[us]"), bare=True)
    return stamps


def table_zone(table: Table, layout: Layout, stamps: Stamps, home: tzinfo) -> tzinfo:
    """The zone of stamps that name none: the source's, the file's, the format's or else `home`."""
    own = ZoneInfo(layout.timezone) if layout.timezone else None
    if own and "timezone" in layout.given:
        return own
    notes = table.notes
    for name in ("timezone", "tz", "utc_offset"):
        cells = table.get(name)
        zones = cells.among(table.read) if cells else set()
        # A number with no sign may be anything: a TOMST logger counts quarters of an hour.
        if not zones or (name != "utc_offset" and all(map(str.isdigit, zones))):
            continue
        if len(zones) > 1 and (stamps.zone == "").all():
            raise UserError(
                f"its rows are in several zones ({', '.join(sorted(zones)[:3])}). If they are "
                "offsets, list their column last under `time`. If not, split the file."
            )
        notes += f"\nTime zone: {''.join(zones)}"
    return stated_zone(_titles(table, layout), notes, home, year_of(stamps.wall)) or own or home


def stamped_times(
    stamps: Stamps, zone: tzinfo, clock: Clock, sites: np.ndarray, sound: np.ndarray, long: bool
) -> np.ndarray:
    """Each row's instant. In a `long` table, a stamp has a row for each parameter."""
    known = stamps.wall[~np.isnat(stamps.wall)]
    # Spreadsheets, databases and downloads write a date as its midnight, in whatever zone.
    midnight = clock.step >= DAY and (known == known.astype("M8[D]")).all()
    if not (stamps.bare or (midnight and (len(known) > 1 or zone == clock.zone))):
        return place(stamps, zone, sites, sound)
    rows = pd.DataFrame({"site": sites, "date": stamps.cells.codes})[sound]
    if clock.step < DAY and not long and rows.duplicated().mean() > 0.4:
        raise UserError(
            f"its stamps, such as '{stamps.cells.at(int(sound.argmax()))}', are dates that repeat, "
            f"and the step is {format_duration(clock.step)}. "
            "List the time of day too: `time: [Date, Time]`."
        )
    return stamps.cells.rows(midnights(stamps.wall, clock.zone))


def counted_times(
    layout: Layout, clock: Clock, sites: np.ndarray, counted: np.ndarray
) -> np.ndarray:
    """For a table with no stamps: each site's rows a step apart from `start`."""
    step = layout.interval or clock.step
    count = pd.Series(counted).groupby(sites).cumsum().to_numpy() - 1
    start = pd.Timestamp(layout.start)
    if not FIRST_YEAR <= start.year <= LAST_YEAR - count.max(initial=0) * (step / DAY) / 365:
        raise UserError(f"{count.max() + 1} rows from {start.date()} run out of the calendar.")
    later = count * np.timedelta64(step)
    wall = np.array([start.tz_localize(None)], "datetime64[us]")
    if step >= DAY:
        return midnights(wall + later, clock.zone)
    zone = start.tzinfo or (ZoneInfo(layout.timezone) if layout.timezone else clock.zone)
    return midnights(wall, zone) + later


def usual_spacing(times: np.ndarray, otherwise: timedelta) -> np.timedelta64:
    """The commonest gap between sorted instants, and the shortest of those that are as common."""
    lengths, counts = np.unique(np.diff(times), return_counts=True)
    return lengths[counts.argmax()] if len(lengths) else np.timedelta64(otherwise)


def starts(
    ends: np.ndarray, sites: np.ndarray, interval: timedelta | None, clock: Clock
) -> np.ndarray:
    """Where intervals began. With no `interval`, each is its site's usual spacing at most."""
    begun, rows = ends - np.timedelta64(interval or DAY), np.flatnonzero(~np.isnat(ends))
    for _, group in [] if interval else pd.Series(rows).groupby(sites[rows]):
        times, codes = np.unique(ends[group], return_inverse=True)
        usual = usual_spacing(times, clock.step)
        begun[group] = (times - np.minimum(np.diff(times, prepend=times[0] - usual), usual))[codes]
    if len(rows) and np.median((ends - begun)[rows]) >= np.timedelta64(23, "h"):
        # Days are counted on the wall clock, where some last 23 or 25 hours.
        days = pd.TimedeltaIndex(ends - begun).round("D")
        return midnights(wall_clock(ends, clock.zone) - days, clock.zone)
    return begun

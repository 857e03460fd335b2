"""From the wall clock to instants."""

import re
from collections import ChainMap
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.stamps import Stamps
from fairweather.record.record import day_starts

_OFFSET = r"(?:Z|UTC?|GMT)? ?([+-]) ?(\d\d?)(?::?([0-5]\d))?"
#: Whose abbreviations hold anywhere. CST and IST have several meanings, so need the dataset's zone.
_KNOWN_ZONES = (
    *("UTC", "Africa/Abidjan", "Europe/Lisbon", "Europe/Berlin", "Europe/Athens", "Asia/Tokyo"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("Australia/Sydney", "Pacific/Auckland"),
)
_SYNONYMS = {"Z": "UTC", "UT": "UTC", "MEZ": "CET", "MESZ": "CEST"}
#: Zones that are also words. They count in brackets or in a note on the zone, not in a name.
_WORDS = r"(?i:(?<![(\[a-z])(?:west|wet|cat|eat|art)(?![a-z]))|(?<![(\[])est"
_TITLES = (
    r"(?im)(?:^[\W_]*(?:debug: )?|[,;\t]\W*)(?:(?:logger |station )?time[ _]?zone|tz|zeitzone"
    r"|fuseau horaire|(?:utc|gmt)[ _]offset|(?:all )?(?:time(?:stamp)?s?|dates) (?:are )?in"
    r'|all (?:data|times))\b([ :=,;\t"]*[^,;\t\n"]*)|^\W*\(((?:UTC|GMT)[-+\d:]*)\)'
)


def offset_of(name: str, zone: tzinfo, year: int) -> timedelta | None:
    """The offset that `+02:00`, `CEST` or `LST` (local standard time) stands for near `zone`."""
    if found := re.fullmatch(_OFFSET, name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return (offset if found[1] == "+" else -offset) if offset < timedelta(hours=15) else None
    name, local = _SYNONYMS.get(name, name), _abbreviations(zone, year)
    local["LST"] = min(local.values())
    known = (_abbreviations(ZoneInfo(each), 2020) for each in _KNOWN_ZONES if name != "CST")
    return ChainMap(local, *known).get(name)


def _abbreviations(zone: tzinfo, year: int) -> dict[str, timedelta]:
    seasons = [datetime(year, month, 15, tzinfo=zone) for month in (1, 7)]
    return {str(day.tzname()): day.utcoffset() or timedelta(0) for day in seasons}


def stated_zone(names: list[str], preamble: str, zone: tzinfo, year: int) -> tzinfo | None:
    """The zone in the names of the time columns (`Date Time, GMT+02:00`) or in a title line."""
    seconds = re.search(r"utc_offset_seconds: (-?\d{1,5})\b", preamble)
    if seconds and abs(int(seconds[1])) < 54000:
        return timezone(timedelta(seconds=int(seconds[1])))
    titles = ("".join(parts) for parts in re.findall(_TITLES, preamble))
    for text in (re.sub(_WORDS, "", " ".join(names)), *titles):
        text = re.sub(r"(?i)local standard time|\bHNL\b", "LST", text)
        text = re.sub(
            r"^[\s:=,;\"]*([+-]?)(\d\d?)(?:\.0)?\s*h?$", lambda m: f"UTC{m[1] or '+'}{m[2]}", text
        )
        for name in re.findall(r"[A-Z][a-z]+/[A-Z][A-Za-z_/]+", text):
            with suppress(KeyError, ValueError, OSError):  # Date/Time
                return ZoneInfo(name)
        upper = text.upper().replace("−", "-")
        if lost := re.search(r"(UTC|GMT)[ _.]+(0?[1-9]|1[0-4])[ _.:]?[03]0\b", upper):
            raise UserError(f"the offset '{lost[0]}' has no sign. Set the source's `timezone`.")
        offsets = re.findall(r"(?:UTC|GMT) ?[+-] ?\d[\d:]*|(?<!\w)[+-]\d\d?:?\d\d", upper)
        words = offsets or re.findall(r"UTC|[A-Z]{3,4}(?![A-Z])(?<![A-Z]{5})", upper)
        found = {offset_of(word, zone, year) for word in words} - {None}
        if len(found) == 1:  # CET/CEST is the local clock
            return timezone(found.pop() or timedelta(0))
    return None


def midnights(days: np.ndarray, zone: tzinfo) -> np.ndarray:
    """The instants at which local days begin, even where the clock skips or repeats 00:00."""
    return day_starts(days, str(zone)).tz_convert(None).to_numpy("M8[us]", copy=True)


def _utc(wall: np.ndarray, zone: tzinfo, repeated: Any) -> np.ndarray:
    local = pd.DatetimeIndex(wall).tz_localize(zone, ambiguous=repeated, nonexistent="NaT")
    return local.tz_convert(None).to_numpy("M8[us]")


def wall_clock(times: np.ndarray, zone: tzinfo) -> pd.DatetimeIndex:
    """What a clock in `zone` shows at instants in UTC."""
    return pd.DatetimeIndex(times, tz="UTC").tz_convert(zone).tz_localize(None)


def place(stamps: Stamps, zone: tzinfo, sites: np.ndarray, sound: np.ndarray) -> np.ndarray:
    """Each row's instant in UTC; NaT where the stamp is unreadable or has no one place."""
    wall = stamps.wall
    year = year_of(wall)
    offsets = [offset_of(name, zone, year) if name else None for name in stamps.zone.categories]
    instants = wall - np.array(offsets, "timedelta64[us]")[stamps.zone.codes]
    naive = (stamps.zone == "") & ~np.isnat(wall)
    instants[naive] = _utc(wall[naive], zone, "NaT")
    times = stamps.cells.rows(instants)
    doubtful = naive & np.isnat(instants)
    if not doubtful.any():
        return times
    both = np.full((2, len(wall)), np.datetime64("NaT", "us"))
    both[:, doubtful] = [
        _utc(wall[doubtful], zone, np.full(doubtful.sum(), s)) for s in (True, False)
    ]
    both.sort(axis=0)
    rows = np.flatnonzero(sound & stamps.cells.rows(~np.isnat(wall)))
    for _, group in pd.Series(rows).groupby(sites[rows]):
        codes = stamps.cells.codes[group.to_numpy()]
        passes = _passes(wall[codes], ~np.isnat(both[0, codes]))
        times[group[passes >= 0]] = both[passes[passes >= 0], codes[passes >= 0]]
        skipped = doubtful[codes] & np.isnat(both[0, codes])
        _refuse_standard_time(wall[codes], skipped, ~np.isnat(both[0, codes]), zone, year)
    return times


def unknown_zones(stamps: Stamps, zone: tzinfo) -> np.ndarray:
    """The rows whose stamp names a zone that could be any of several, or none."""
    year = year_of(stamps.wall)
    unknown = [name for name in stamps.zone.categories if offset_of(name, zone, year) is None]
    return stamps.cells.rows(stamps.zone.isin(set(unknown) - {""}))


def year_of(wall: np.ndarray) -> int:
    """A year in which to look a zone's names up."""
    known = wall[~np.isnat(wall)]
    return int(pd.Timestamp(known[len(known) // 2]).year) if len(known) else 2000


def _passes(wall: np.ndarray, repeated: np.ndarray) -> np.ndarray:
    """For one site's stamps in the hour that autumn repeats: 0 on its first pass, 1 on its second.

    Only the order of the rows can tell, by the clock's one step back. All else is -1.
    """
    passes = np.full(len(wall), -1)
    steps = np.sign(np.diff(wall.view("i8")))
    calm = steps[~(repeated[1:] & repeated[:-1])]
    direction = -1 if calm.sum() < 0 else 1
    if (calm == -direction).sum() > 0.2 * len(calm):
        return passes  # the rows are shuffled
    rows = np.flatnonzero(repeated)
    apart = (np.diff(rows) > 1) | (np.abs(np.diff(wall[rows])) > np.timedelta64(1, "D"))
    for run in np.split(rows, np.flatnonzero(apart) + 1):
        moves = direction * steps[run[:-1]]
        # In hourly rows the step back is a stamp twice, unless all stamps come twice.
        hourly = len(run) == 2 and (calm == 0).sum() <= 0.2 * len(calm)
        back = np.flatnonzero(moves <= 0 if hourly else moves < 0)
        if len(back) == 1:
            later = np.arange(len(run)) > back[0]
            passes[run] = later if direction > 0 else ~later
    return passes


def _refuse_standard_time(
    wall: np.ndarray, skipped: np.ndarray, repeated: np.ndarray, zone: tzinfo, year: int
) -> None:
    """A clock that runs on through both changes has every summer stamp an hour out."""
    if not skipped.any() or not repeated.any() or pd.Index(wall[repeated]).has_duplicates:
        return
    hours = (offset_of("LST", zone, year) or timedelta(0)) / timedelta(hours=1)
    raise UserError(
        f"its clock does not follow the summer time of {zone}: it has "
        f"{pd.Timestamp(wall[skipped][0])}, which was skipped, and has the repeated autumn hour "
        f"once. If the logger keeps standard time, set the source's `timezone: UTC{hours:+g}`."
    )

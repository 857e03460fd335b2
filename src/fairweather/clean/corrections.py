"""The keeper's corrections: periods to exclude, to keep whatever the checks say, and to adjust."""

import csv
import re
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from fairweather.clean.readings import Readings, Reason, Station
from fairweather.clean.settings import ACTIONS, Adjustment, Period, Settings
from fairweather.config.text import check
from fairweather.errors import UserError, nearest
from fairweather.record.ingested import Ingested
from fairweather.record.record import day_starts
from fairweather.record.sites import Site
from fairweather.record.variables import Variable
from fairweather.resample import OK
from fairweather.timeline import DAY, instants, microseconds

COLUMNS = ["action", "entry", "start", "end", "sites", "variables", "offset", "scale", "ramp"]
COLUMNS += ["reason", "readings", "first", "last", "file", "line", "note"]
#: How spreadsheets save text, and dates.
ENCODINGS = ["utf_8", "cp1252"]
SAVED_DATE = re.compile(r"(\d{4}|\d\d?)([-./ ])(\d\d?|[A-Za-z]+)\2\d+(?:[ T]\d\d?:|$)")


class Correction(NamedTuple):
    """One entry, with its period as microseconds in UTC."""

    action: str
    key: str
    """Where the user wrote it."""
    entry: Period
    sites: list[str]
    """Those that it names, or else the stations: a reference is corrected only by name."""
    start: int
    end: int

    def covers(self, site: str, stamps: np.ndarray) -> np.ndarray:
        """A mask of the site's stamps that lie in the period."""
        return (site in self.sites) & (stamps >= self.start) & (stamps <= self.end)


def read_corrections(
    settings: Settings, sites: dict[str, Site], variables: dict[str, Variable], timezone: str | None
) -> list[Correction]:
    """Every entry, from the config or its CSV files, checked against the dataset."""
    corrections, stations = [], [name for name, site in sites.items() if site.role == "station"]
    for action in ACTIONS:
        for key, entry in entries(action, getattr(settings, action)):
            if timezone is None:
                raise UserError(f"{key} names a period, but this dataset has no clock. Remove it.")
            for name in sorted(set(entry.sites or ()) - set(sites)):
                raise UserError(f"{key}: there is no site '{name}'. {nearest(name, sites)}")
            amounts = [name for name, each in variables.items() if not each.text]
            if action == "adjust" and not entry.variables and len(amounts) != 1:
                raise UserError(f"{key}: say under `variables` which to adjust.")
            for name in set(entry.variables or ()) & variables.keys() - set(amounts):
                if action == "adjust":
                    raise UserError(f"{key}: '{name}' is text, and cannot be adjusted.")
            start = _instant(entry.start, timezone, True) if entry.start else -(2**62)
            end = _instant(entry.end, timezone, False) if entry.end else 2**62
            corrections.append(Correction(action, key, entry, entry.sites or stations, start, end))
    return corrections


def entries(action: str, given: list[Period] | Path) -> Iterator[tuple[str, Period]]:
    """Each entry of a list or a CSV file, after where the user wrote it."""
    if not isinstance(given, Path):
        yield from ((f"clean.{action}.{number}", entry) for number, entry in enumerate(given))
        return
    try:
        text = from_bytes(given.read_bytes(), 1, 1, threshold=10, cp_isolation=ENCODINGS).best()
    except OSError as error:
        raise UserError(f"clean.{action}: cannot read {given}: {error}") from None
    if text is None or "\0" in str(text):
        raise UserError(f"clean.{action}: {given} is not text. Save it as a UTF-8 CSV.")
    lines = str(text).splitlines(keepends=True)
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    reader = csv.DictReader(lines, delimiter=delimiter)
    reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
    rows = {f"{given}, line {reader.line_num}": row for row in reader}
    stamps = [(row.get(end) or "").strip() for row in rows.values() for end in ("start", "end")]
    for key, row in rows.items():
        if None in row:
            raise UserError(f"{key} has more cells than the header. Quote any that holds a comma.")
        cells: dict[str, Any] = {k: v.strip() for k, v in row.items() if v and v.strip()}
        for name in cells.keys() & {"sites", "variables"}:
            cells[name] = [w.strip(" '\"") for w in re.split("[;,|]", cells[name].strip("[]"))]
        for name in cells.keys() & {"offset", "scale"} if delimiter != "," else ():
            cells[name] = cells[name].replace(",", ".")
        for name in cells.keys() & {"start", "end"}:
            cells[name] = _as_iso(cells[name], stamps, key)
        if cells:
            yield key, check(Adjustment if action == "adjust" else Period, cells, key)


def _as_iso(text: str, stamps: list[str], key: str) -> str:
    """A date as a spreadsheet saves it. The file's other `stamps` tell if the day comes first."""
    if not (own := SAVED_DATE.match(text)):
        return text
    day_first = len(own[1]) <= 2
    if day_first and own[2] != "." and own[3].isdigit() and int(own[1]) != int(own[3]):
        dates = [
            m for m in map(SAVED_DATE.match, stamps) if m and len(m[1]) <= 2 and m[3].isdigit()
        ]
        day_first, month_first = (any(int(m[n]) > 12 for m in dates) for n in (1, 3))
        if day_first == month_first:
            raise UserError(
                f"{key}: cannot tell if '{text}' has the day or the month first. "
                "Write dates as 2024-06-01."
            )
    moment = pd.to_datetime(text, format="mixed", dayfirst=day_first, errors="coerce")
    return text if pd.isna(moment) else str(moment if ":" in text else moment.date())


def _instant(moment: date, timezone: str, earlier: bool) -> int:
    """A date includes its whole day, and an hour that the clocks repeat is included both times."""
    if not isinstance(moment, datetime):
        days = np.array([moment], "datetime64[D]") + (0 if earlier else 1)
        return int(microseconds(day_starts(days, timezone))[0]) - (not earlier)
    stamp = pd.Timestamp(moment).as_unit("us")
    if stamp.tz is None:
        stamp = stamp.tz_localize(timezone, ambiguous=earlier, nonexistent="shift_forward")
    return int(stamp.asm8.astype(np.int64))


def apply_corrections(
    corrections: list[Correction],
    stations: list[Station],
    ingested: Ingested,
    settings: Settings,
    timezone: str,
) -> pd.DataFrame:
    """Mark and adjust the readings. Each row of the result says what one entry hit."""
    told = []
    for correction in corrections:
        action, key, entry = correction[:3]
        names = set(entry.variables or ())
        names |= {channel for name in names for channel in settings.channels.pairs.get(name, ())}
        hits = [
            (readings, at)
            for station in stations
            for layer in station.layers
            for name, readings in layer.items()
            if station.site in correction.sites and name in (names or [name])
            if len(at := _hit(correction, name, readings, ingested))
        ]
        for readings, at in hits:
            if action == "exclude":
                readings.reject(at[readings.flag[at] == OK], Reason.excluded)
            elif isinstance(entry, Adjustment):
                _adjust(entry, readings, at)
            else:
                readings.kept[at] = True
        lists = {name: "; ".join(getattr(entry, name) or ()) for name in ("sites", "variables")}
        ends = {name: str(getattr(entry, name) or "") for name in ("start", "end")}
        row = {"action": action, "entry": key, **entry.model_dump(), **lists, **ends}
        told.append(row | _describe(hits, entry, ingested, timezone))
    return pd.DataFrame(told, columns=COLUMNS).astype({"line": "Int64"})


def _names_a_row(moment: date | None) -> bool:
    """A time of day with no offset is as a logger writes it. Results always give an offset."""
    return isinstance(moment, datetime) and moment.tzinfo is None


def _hit(correction: Correction, name: str, readings: Readings, ingested: Ingested) -> np.ndarray:
    """The positions of the readings in the period, by their own times or their rows' stamps."""
    assert readings.row is not None
    entry, reach = correction.entry, int(readings.interval.max()) + DAY
    near = np.arange(
        *np.searchsorted(readings.time, [correction.start - reach, correction.end + DAY])
    )
    rows, ledger = ingested.table.iloc[readings.row[near]], ingested.ledger
    moved = ledger.get("moved", pd.Series("", ledger.index)).fillna("").astype(str).str.split()
    ending = rows["file"].isin(ledger.loc[[name in names for names in moved], "file"])
    lag = np.where(ending, readings.interval[near], 0)
    start_lag = lag * _names_a_row(entry.start)
    end_lag = lag * _names_a_row(entry.end)
    within = np.zeros(len(near), dtype=bool)
    for stamps in (readings.time[near], microseconds(rows["time"])):  # the first may be rounded
        within |= (stamps + start_lag >= correction.start) & (stamps + end_lag <= correction.end)
    return near[within]


def _adjust(entry: Adjustment, readings: Readings, at: np.ndarray) -> None:
    value, stamps = readings.value[at], readings.time[at]
    change = value * (entry.scale - 1) + entry.offset
    if entry.ramp:
        change *= (stamps - stamps[0]) / max(stamps[-1] - stamps[0], 1)
    readings.adjust(at, (value + change) % 360 if readings.variable.circular else value + change)


def _describe(
    hits: list[tuple[Readings, np.ndarray]], entry: Period, ingested: Ingested, timezone: str
) -> dict[str, Any]:
    if not hits:
        return {"readings": 0, "note": "It matches no reading. Check its dates and its variables."}
    readings, at = min(hits, key=lambda hit: hit[0].time[hit[1][0]])
    assert readings.row is not None
    row, ledger = ingested.table.iloc[readings.row[at[0]]], ingested.ledger
    last = max(each.time[where[-1]] for each, where in hits)
    first, last = instants(np.array([readings.time[at[0]], last]))
    zones = ledger.loc[ledger["file"] == row["file"]].get("timezone", pd.Series()).dropna()
    note = ""
    if _names_a_row(entry.start) and len(zones) and zones.iloc[0] != timezone:
        note = f"Its times were read in {timezone}, but that file's clock is {zones.iloc[0]}."
    count = sum(len(where) for _, where in hits)
    return {"readings": count, "first": first, "last": last, **row[["file", "line"]], "note": note}

"""What stamps say: a date, a time on the wall clock, and perhaps an offset."""

import re
from datetime import datetime
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairweather.errors import UserError
from fairweather.ingest import dates
from fairweather.ingest.containers.table import Cells, Table

_STAMP = (
    r"^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*[.,]* +)?"
    r"(?P<date>\d{1,4}[-/. ]+(?:\d\d?|(?:DE )?[A-ZÀ-Ü]{3,10}(?:\.? DE)?)[-/., ]+\d{1,4}"
    r"|[A-Z]{3,9}[-/. ]+\d\d?[-/., ]+\d{2,4}|\d\d?[A-Z]{3}\d{4}|\d{8})(?P<rest>.*)$"
)
#: The time of day before the date, or before the year as in `Sun Jul 11 13:05:00 2021`.
_CLOCK_FIRST = (
    r"^((?:[A-Z]{3,9} +){1,2}\d\d? +)?(\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{3,4})?)"
    r"[ ,]+(\d{4}|\d+[-/.]\w+[-/.]\d+)$"
)
_CLOCK = (
    r"^(?:(?: ?AT)?[T ,;_:.-]*(?:(?P<h>\d\d?)(?:(?:[:H ](?P<m>\d\d?)|\.(?P<n>\d\d))"
    r"(?:[:. ](?P<s>\d\d?(?:[.,]\d+)?))?)?|(?P<H>\d\d?)-?(?P<M>\d\d)-?(?P<S>\d\d)?)"
    r"(?:[\s\xa0\x{202f}\x{2009}]*(?P<half>[AP])\.? ?(?:M\.?)?| UHR)?"
    r" *\(?(?P<zone>(?:Z|UTC?|GMT)? ?[+-]\d\d?(?::?\d\d)?|Z|UT|[A-Z]{3,4})?\)?)?"
    r"(?:\.0?| UTC| \([A-Z ]+\)|<BR ?/?>)?$"
)
#: No station has readings outside these years.
FIRST_YEAR, LAST_YEAR = 1700, 2199


class Stamps(NamedTuple):
    """A column of stamps. `wall` and `zone` have an entry for each distinct one."""

    cells: Cells
    wall: np.ndarray
    #: The zone as the stamp gives it (`Z`, `+02:00`, `CEST`), or an empty text.
    zone: pd.Categorical
    #: Whether all are dates with no time of day.
    bare: bool
    #: The order of day, month and year, where the dates themselves settled it.
    order: str | None = None


def read_stamps(
    table: Table, columns: list[int], time_format: str | None, order: str | None
) -> Stamps:
    """Read the stamps in `columns`. `order` counts only where the sound rows fit several."""
    parts, names = list(map(table.cells, columns)), list(map(table.header.label, columns))
    named = None if time_format else _year_first(parts, names)
    cells = _join(named or parts, time_format)
    used = np.bincount(cells.codes[table.sound], minlength=len(cells.values)) > 0
    if cells.values.dtype.kind == "M":
        stamps = _of_one_zone(cells, cells.values, bool(cells.values.dt.tz))
    elif time_format in ("unix", "excel") or (not time_format and _are_unix(cells.texts[used])):
        stamps = _counted(cells, time_format == "excel")
    else:
        stamps = _written(cells, used, time_format, "ymd" if named else None, order)
    first, last = (np.datetime64(str(year)) for year in (FIRST_YEAR, LAST_YEAR))
    stamps.wall[(stamps.wall < first) | (stamps.wall > last)] = "NaT"
    return stamps


def _of_one_zone(cells: Cells, times: pd.Series, utc: bool, bare: bool = False) -> Stamps:
    wall = pd.to_datetime(times, utc=True).dt.tz_localize(None).to_numpy("M8[us]", copy=True)
    zones = pd.Categorical.from_codes(np.full(len(wall), int(utc)), ["", "Z"])
    return Stamps(cells, wall, zones, bare)


def _year_first(parts: list[Cells], names: list[str]) -> list[Cells] | None:
    """Columns named day, month and year need no format, in whatever order they are listed."""
    kinds = ("#?(y(ea)?r|y+)", "mo(n|nth)?|mm", "da?y|dd")
    places = [
        next((i for i, name in enumerate(names[:3]) if re.fullmatch(kind, name, re.I)), None)
        for kind in kinds
    ]
    return None if None in places else [*(parts[i] for i in places if i is not None), *parts[3:]]


def _join(parts: list[Cells], time_format: str | None) -> Cells:
    if len(parts) == 1:
        return parts[0]
    texts = [part.texts.str.replace(r"^(\d+)[.,]0$", r"\1", regex=True) for part in parts]
    # A date that a spreadsheet gave a midnight, and an HHMM that lost its zeros.
    texts[0], last = texts[0].str.replace(r"[ T]00:00(:00)?$", "", regex=True), texts[-1]
    digits = last.str.fullmatch(r"\d{1,4}")
    numbers = last[digits].astype(int)
    hhmm = numbers.max() >= 100 and numbers.min() < FIRST_YEAR and "%j" not in (time_format or "")
    if hhmm or "%H%M" in (time_format or ""):
        last = last.where(~digits, last.str.zfill(4))
    texts[-1] = last.where(last != "", "?")  # a row with no time of day is not midnight
    return reduce(_join_two, map(Cells, (part.codes for part in parts), texts))


def _join_two(left: Cells, right: Cells) -> Cells:
    size = max(len(right.texts), 1)
    codes, pairs = pd.factorize(left.codes.astype(np.int64) * size + right.codes)
    first, second = left.texts.array.take(pairs // size), right.texts.array.take(pairs % size)
    return Cells(codes, pd.Series(first + " " + second, dtype="str").str.strip())


def _are_unix(texts: pd.Series) -> bool:
    """Seconds since 1970, or thousandths and finer, unless they read as YYYYMMDDHH."""
    sample = texts.iloc[:: len(texts) // 200 + 1]
    hours = sample.str.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d")
    counts = sample.str.fullmatch(r"1?\d{9}(\.\d+)?|1(\d{3}){4,6}")
    return bool((counts & ~hours).mean() > 0.5)


def _counted(cells: Cells, excel: bool) -> Stamps:
    """Days from 30 December 1899 on the wall clock, or Unix seconds or milliseconds."""
    plain = cells.texts.str.replace(",", ".").str.replace(r"^(\d{13})(\d{3})+$", r"\1", regex=True)
    if excel and plain.str.contains(":").any():  # a column of days, and one of the time of day
        days = _counted(Cells(cells.codes, plain.str.replace(" .*", "", regex=True)), excel)
        clock = _clocks(plain.str.replace(r"^\S*", "", regex=True).str.upper())[0]
        return days._replace(cells=cells, wall=days.wall + clock, bare=False)
    count = plain.where(plain.str.fullmatch(r"[0-9]{1,13}(\.[0-9]+)?")).astype(float)
    seconds = ((count - 25569) * 86400).round() if excel else count.mask(count > 1e11, count / 1000)
    times = pd.to_datetime((1000 * seconds.where(seconds.abs() < 9e9)).round(), unit="ms")
    return _of_one_zone(cells, times, not excel, excel and not (count % 1 > 0).any())


def _written(
    cells: Cells, used: np.ndarray, time_format: str | None, fixed: str | None, hint: str | None
) -> Stamps:
    wall, stored = np.full(len(used), np.datetime64("NaT", "us")), cells.stored(datetime)
    zones, spelling = ["", "Z"], np.zeros(len(used), np.int8)
    zone, bare, order = np.zeros(len(used), np.int32), stored.empty, None
    if time_format:
        wall, fixed = _strptime(cells.texts, time_format), dates.order_of(time_format)
        zone[:] = bool(re.search(r"%[zZ]|(Z|UTC)$", time_format))
        bare &= not re.search("%[HIXc]", time_format)
    wall[stored.index], spelling[stored.index] = stored.to_numpy("M8[us]"), 1
    # A spreadsheet drops seconds, or a midnight, so a format still leaves the order to go by.
    if (left := np.isnat(wall)).any() and (fixed or not time_format):
        day, rest = _part(cells.texts[left].str.upper())
        counts = np.bincount(day.codes, used[left], len(day.texts))
        days, order = dates.read_days(day.texts, counts, fixed, hint)
        dates.refuse_other_order(day.texts[np.isnat(days)], np.concatenate([wall, days]), fixed)
        clock, names = _clocks(rest.texts)
        wall[left], spelling[left] = day.rows(days) + rest.rows(clock), day.match(r"\d{4}")
        zones += [name for name in names.unique() if name not in zones]
        zone[left] = rest.rows(pd.Index(zones).get_indexer(names))
        bare &= not (rest.match(".") & ~np.isnat(wall[left])).any()
    dates.refuse_scatter(wall[used], spelling[used])
    return Stamps(cells, wall, pd.Categorical.from_codes(zone, zones), bare, order)


def _strptime(texts: pd.Series, time_format: str) -> np.ndarray:
    try:
        wall = dates.parse(texts.where(texts.str.contains(r"\d")), time_format)
    except (ValueError, re.error) as error:
        raise UserError(f"`time_format` '{time_format}' is not valid: {error}.") from None
    late = np.isnat(wall) & texts.str.contains(r"24(?::?00){0,2}$").to_numpy()
    if "%H" in time_format:
        midnights = texts[late].str.replace(r"24((?::?00){0,2})$", r"00\1", regex=True)
        wall[late] = dates.parse(midnights, time_format) + np.timedelta64(1, "D")
    return wall


def _part(texts: pd.Series) -> tuple[Cells, Cells]:
    """Dates and times of day apart, as each has few distinct texts even where stamps have many."""
    whole = pa.chunked_array(pa.array(texts, pa.large_string())).combine_chunks()
    iso = pc.match_substring_regex(whole, r"^\d{4}-\d\d-\d\d($|[ T])")
    others = pc.replace_substring_regex(pc.if_else(iso, None, whole), _CLOCK_FIRST, r"\1\3 \2")
    found = pc.extract_regex(others, _STAMP)
    days = pc.if_else(iso, pc.utf8_slice_codeunits(whole, 0, 10), pc.struct_field(found, "date"))
    rests = pc.if_else(iso, pc.utf8_slice_codeunits(whole, 10), pc.struct_field(found, "rest"))
    return Cells.of(days), Cells.of(rests)


def _clocks(texts: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """The time since midnight, up to 24:00, and the zone if one is given."""
    texts = texts.str.replace({"DOP.": "AM", "ODP.": "PM", "VORM.": "AM", "NACHM.": "PM"})
    groups = pc.extract_regex(pa.chunked_array(pa.array(texts)).combine_chunks(), _CLOCK)
    found = pa.Table.from_struct_array(groups).to_pandas()
    hour, minute, second = (
        ("0" + digits.str.replace(",", ".")).astype("float64[pyarrow]").astype(float)
        for digits in (found.h + found.H, found.m + found.n + found.M, found.s + found.S)
    )
    hour = hour.where(found.half == "", hour.where(hour <= 12) % 12 + 12 * (found.half == "P"))
    seconds = 3600 * hour + 60 * minute.where(minute < 60) + second.where(second < 60)
    elapsed = pd.to_timedelta((1000 * seconds.where(seconds <= 86400)).round(), "ms")
    return elapsed.to_numpy("m8[us]"), found.zone.fillna("")

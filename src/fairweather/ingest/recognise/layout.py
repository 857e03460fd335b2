"""Where a table of no known format has its names, its stamps and its sites."""

import re
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairweather.config.text import UNKNOWN
from fairweather.errors import UserError
from fairweather.ingest.containers.header import NUMERIC, Header
from fairweather.ingest.containers.table import Cells, Document, Table
from fairweather.ingest.dates import AmbiguousDates
from fairweather.ingest.locate import header_at
from fairweather.ingest.numbers import numbers_of
from fairweather.ingest.recognise.vocabulary import UNLISTED, is_called, readings, tags
from fairweather.ingest.stamps import Stamps, read_stamps
from fairweather.ingest.units import common_name


def guess_header(document: Document) -> Header | None:
    """The likeliest line of names above the longest run of rows; or no names, if it has none."""
    head = (line.replace("<br>", "") for line in document.head[:400])
    lines = [index for index, line in enumerate(head) if re.search(r"\w", line)]
    found = []
    for delimiter in document.delimiters:
        rows = {index: document.row(index, delimiter) for index in lines}
        kinds = {index: _is_data(row) for index, row in rows.items()}
        runs = [list(run) for data, run in groupby(kinds, kinds.get) if data]
        if run := max(runs, key=len, default=None):
            width = int(np.median([len(rows[index]) for index in run]))
            above = [i for i in lines if i < run[0] and len(rows[i]) >= max(width - 2, 2)][-4:]
            best = max(above, key=lambda i: (_likeness(rows[i]), i), default=None)
            found.append((best is not None and _likeness(rows[best])[0], len(run), best, delimiter))
    if not found:
        return None
    longest = max(length for _, length, _, _ in found)
    long = [each for each in found if 2 * each[1] >= longest]
    _, _, line, delimiter = max(
        long, key=lambda each: (each[3] != " ", each[0], each[2] is not None)
    )
    return Header([], delimiter) if line is None else header_at(document, line, delimiter)


def _is_data(row: list[str]) -> bool:
    numbers = [c for c in row if NUMERIC.match(c) and not re.match(r"\d+\D*[^\W\d]{4}", c)]
    whole = [cell for cell in numbers if not re.search(r"[;\t|]|,.*,.*,", cell)]
    return len(row) > 1 and (len(whole) > 1 or 0 < len(list(filter(None, row))) <= 3 * len(whole))


def _likeness(row: list[str]) -> tuple[bool, int, int]:
    """How like a header a line is: by a stamp's name, its known words, and its cells."""
    cells = [cell for cell in row if cell and len(cell) < 80 and not NUMERIC.fullmatch(cell)]
    stamp = any(
        is_called(cell, "stamp") and not re.match("(?i)y+.m+.d+|TS$", cell) for cell in cells
    )
    return stamp, len({cell for cell in cells if tags(cell) - {UNLISTED}}), len(set(cells))


def unnamed_column(document: Document, header: Header) -> int | None:
    """The column for which a header that starts with the stamp lacks a name.

    R starts each row with its number, and some programs put a bare comma before the time of day.
    """
    first = range(header.line + 1, min(header.line + 3, document.size))
    rows = [document.row(index, header.delimiter) for index in first]
    starts = "|".join(",".join(row[:2]) for row in rows if len(row) == len(header.names) + 1)
    if not header.names or not is_called(header.names[0], "stamp"):
        return None
    if re.match(r"1,.*\|2,", starts):
        return 0
    split = re.match(r"[-/.\d]+,\d+:\d\d", starts)
    return 1 if split and not is_called(header.cell(header.names, 1), "stamp") else None


def parameter_columns(table: Table) -> dict[str, str] | None:
    """The columns of a table that has a row a parameter, if the vocabulary knows some of those."""
    named = {
        key: [i for i, name in enumerate(table.header.names) if is_called(name, key)]
        for key in ("name", "value", "unit")
    }
    named["name"] = [
        index
        for index in named["name"]
        if len(texts := table.cells(index).texts) < 300
        and any(tags(words) - {UNLISTED} for text in texts for words, _ in readings(text))
    ]
    named["value"] = [index for index in named["value"] if _mostly(table, index, NUMERIC.pattern)]
    found = {key: column_name(table.header, own[0]) for key, own in named.items() if own}
    return found if {"name", "value"} <= found.keys() else None


def widen(table: Table, parameter: dict[str, str]) -> Table:
    """The same rows with a column for each parameter, and its unit under its name."""
    columns = {key: table.cells(table.column(name)) for key, name in parameter.items()}
    names, values = columns["name"], columns["value"]
    firsts = np.unique(names.codes, return_index=True)[1]
    units = [[columns["unit"].at(row) for row in firsts]] if "unit" in columns else []
    texts = np.append(values.texts, "")

    def cells(index: int) -> Cells:
        own = np.where(names.codes == names.codes[firsts[index]], values.codes, -1)
        return Cells.of(pa.array(texts[own], pa.string()))

    header = Header([names.at(row) for row in firsts], below=units)
    return Table(table.document, header, len(firsts), table.line, table.fault, cells)


def column_name(header: Header, index: int) -> str:
    """A name that finds this column and no other."""
    names = (header.cell(spelling, index) for spelling in header.spellings)
    plain = (n for n in names if n and (not common_name(n) or len(n) == 1 or not header.above))
    return next((name for name in plain if header.matches(name) == [index]), f"#{index + 1}")


def time_keys(table: Table) -> dict[str, Any]:
    """The keys for the fullest stamp: with a time of day, in UTC, and not that of a gust."""
    header = table.header
    names = {i: header.cell(header.names, i) for i in range(min(table.width, 300))}
    dates = _columns_like(table, names, "stamp", r".*\w[-/.:]\w+[-/.:]\d")
    clocks = _columns_like(table, names, "hour", r"\d\d?[:h]\d\d")
    choices: list[tuple[list[int], str | None]] = [([index], None) for index in dates]
    choices += [
        ([i, j], None)
        for j in clocks
        for i in sorted(dates, key=lambda i: abs(j - i - 0.7))[:2]
        if i != j and not _mostly(table, i, r".*[1-9]:\d\d.*[-/.]\d+[-/.]")
    ]
    if len(parts := _date_parts(names, "year", "month", "day", "hour", "minute")) > 2:
        choices += [(parts, None), (parts[:3], None)]
    if len(parts := _date_parts(names, "year", "day_of_year", "hour", "minute")) > 1:
        packed = bool((numbers_of(table.cells(parts[-1])) > 99).any())
        choices.append((parts, " ".join(["%Y", "%j", "%H" + "%M" * packed, "%M"][: len(parts)])))
    named = [i for i in dates if re.search("(?i)dat|time|zeit", names[i])]
    serial = [i for i in named if _mostly(table, i, r"[2-5]\d{4}([.,]\d+)?$")]  # a spreadsheet's
    choices += [(own, "excel") for own, form in choices if own[0] in serial and not form]
    ranked = [(rank, choice) for choice in choices if (rank := _rank(table, *choice))]
    if not ranked:
        return {"time": UNKNOWN} if dates else {"start": UNKNOWN}
    columns, time_format = max(ranked, key=lambda pair: pair[0])[1]
    time = [column_name(header, index) for index in columns]
    keys = {"time": time if len(time) > 1 else time[0], "time_format": time_format}
    said = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", " ".join(time))
    said += " end" * bool(re.search(r"(?i)\b(hour|period|interval|time)[ -]ending", table.notes))
    for stamp, words in (("start", "start|beginn?|from|von"), ("end", "end|ending|ende|fin")):
        keys |= {"stamp": stamp} if re.search(rf"(?i)\b({words})\b", said) else {}
    return {key: value for key, value in keys.items() if value}


def _columns_like(table: Table, names: dict[int, str], kind: str, pattern: str) -> list[int]:
    return [i for i in names if is_called(names[i], kind) or _mostly(table, i, pattern)]


def _date_parts(names: dict[int, str], *kinds: str) -> list[int]:
    """A column for each of `kinds`, as far as the first that has none."""
    parts: list[int] = []
    for kind in kinds:
        if not (found := [i for i in names if i not in parts and is_called(names[i], kind)]):
            break
        parts.append(found[0])
    return parts


def _mostly(table: Table, index: int, pattern: str) -> bool:
    texts = table.cells(index).texts[:200]
    return bool(texts.str.match(pattern).sum() > 0.5 * (texts != "").sum())


def look_at_stamps(table: Table, columns: list[int], time_format: str | None) -> Stamps:
    """Stamps for a first look, in either order of day and month if they fit both."""
    try:
        return read_stamps(table, columns, time_format, "dmy")
    except AmbiguousDates:
        return read_stamps(table, columns, time_format, "mdy")


def _rank(table: Table, columns: list[int], time_format: str | None) -> tuple[int, ...] | None:
    try:
        stamps = look_at_stamps(table, columns, time_format)
    except UserError:  # which the run will name
        return True, False, 0, 0
    if stamps.cells.rows(~np.isnat(stamps.wall)).mean() < 0.3:
        return None
    names = " ".join(map(table.header.label, columns)).lower()
    events = [is_called(table.header.label(index), "event") for index in columns]
    zoned = int((stamps.zone != "").any() or "utc" in names or "gmt" in names)
    timed = bool((stamps.wall > stamps.wall.astype("M8[D]")).any())
    return (
        not any(events),
        timed,
        zoned,
        zoned * ("local" not in names),
        len(stamps.wall) > 1,  # and not the bounds of a query
        len(columns) * (timed and ":" not in stamps.cells.at(0)),
    )


def site_column(table: Table, time: list[int], wall: np.ndarray, long: bool) -> str | None:
    """The column that tells rows of one stamp apart, that is named as sites are, or at whose
    changes the clock starts again."""
    names = {i: name for i, name in enumerate(table.header.names) if i not in time}
    filled = [index for index in names if table.cells(index).match(".").mean() > 0.9]
    named = [index for index in filled if is_called(names[index], "site")]
    labels = [
        index
        for index in filled
        if 1 < len(table.cells(index).texts) <= len(wall) / 2
        and (is_called(names[index], "place") or not tags(names[index]) - {UNLISTED, "station"})
        and not re.search("(?i)param|variable|element|unit|value", names[index])
        and not _mostly(table, index, r"-?\d*[.,]\d+$")
    ]
    if long:  # where every stamp comes several times
        named += [index for index in labels if is_called(names[index], "place")]
        return column_name(table.header, named[0]) if named else None
    stamps = pd.DataFrame({"wall": wall})
    repeats = {
        i: stamps.assign(site=table.cells(i).codes).dropna().duplicated().mean()
        for i in (*named, *labels)
    }
    apart = sorted(
        (index for index in repeats if repeats[index] < 0.02),
        key=lambda i: (round(repeats[i], 3), i not in named, -len(table.cells(i).texts)),
    )
    steps = np.sign(stamps["wall"].diff().dt.total_seconds().fillna(0))
    back = (steps == -np.sign(steps.sum())).to_numpy()

    def restarts(index: int) -> bool:
        changes = np.diff(table.cells(index).codes, prepend=table.cells(index).codes[0]) != 0
        return bool(back[changes].mean() > 0.5 and changes.mean() < 0.34)

    found = [
        *(apart if stamps.dropna().duplicated().mean() > 0.2 else []),
        *named,
        *(index for index in labels if is_called(names[index], "place") or restarts(index)),
    ]
    return column_name(table.header, found[0]) if found else None

"""For `add`: what a file says of itself, as the keys of a source. Only here is meaning guessed."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairweather.config.text import UNKNOWN
from fairweather.errors import UserError
from fairweather.ingest.containers import open_documents
from fairweather.ingest.containers.table import Document, Fault, Table
from fairweather.ingest.formats import Layout, layouts
from fairweather.ingest.formats.quirks import mend
from fairweather.ingest.locate import locate
from fairweather.ingest.recognise.columns import map_columns, undeclared
from fairweather.ingest.recognise.layout import (
    column_name,
    guess_header,
    look_at_stamps,
    parameter_columns,
    site_column,
    time_keys,
    unnamed_column,
    widen,
)
from fairweather.ingest.settings import Settings, Source, formats
from fairweather.record.variables import Variable


class Recognised(NamedTuple):
    """A source's keys but `files`, with `FILL_IN` for what the file does not say."""

    keys: dict[str, Any]
    #: The names of its columns, where they were looked at.
    names: list[str]
    #: Whether it is a grid, which is read at the sites.
    grid: bool = False
    #: The step and the zone of a published record.
    step: str | None = None
    timezone: str | None = None
    #: The variables that it needs declared.
    variables: dict[str, Any] | None = None


def recognise(path: Path, settings: Settings, variables: dict[str, Variable]) -> Recognised:
    """Describe a file: by its largest table, and any other sheets or members that agree."""
    found, problems = [], []
    try:
        documents = sorted(open_documents(path, settings), key=lambda each: -each.size)
        for document in documents[:20]:
            try:
                found.append((document, _describe(document, settings, variables)))
            except UserError as problem:
                problems.append(problem)
        if not found:
            raise problems[0]
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    found.sort(key=lambda pair: UNKNOWN in pair[1].keys.get("columns", ()))
    document, best = max(found, key=lambda pair: "format" in pair[1].keys)
    alike = [each for _, each in found if each.keys | {"columns": 0} == best.keys | {"columns": 0}]
    if best.keys.get("format") == "openmeteo":  # its tables hold the same days at other steps
        alike = [best]
    if len(documents) > 1 and "sheet" not in formats().get(best.keys.get("format", ""), {}):
        best.keys["sheet"] = "*" if len(alike) > 1 else document.sheet
    for each in alike:
        for name, column in each.keys.get("columns", {}).items():
            if name != UNKNOWN:
                best.keys["columns"].setdefault(name, column)
    return best


def _describe(document: Document, settings: Settings, variables: dict[str, Variable]) -> Recognised:
    presets = [*settings.formats.items(), *formats().items()]
    fitting = (n for n, p in presets if "signature" in p and document.starts_as(p["signature"]))
    name = next(fitting, "table")
    source = Source.model_construct(files=["_"], format=name, preset=settings.formats.get(name))
    keys: dict[str, Any] = {"format": name} if name != "table" else {}
    layout = layouts(source)[0]
    if layout.time or layout.refuse:
        layout, header = locate(document, layouts(source))
    elif guessed := guess_header(document):
        header = guessed
    else:
        raise UserError("it is no known format, and has no rows of numbers.")
    if layout.names:  # nothing in such a file says what it holds
        return Recognised(keys | {"columns": {UNKNOWN: {"unit": UNKNOWN}}}, [])
    if layout.time and layout.knows(header):
        return Recognised(keys, [] if layout.parameter else header.names)
    if name == "table" and (place := unnamed_column(document, header)) is not None:
        header.names.insert(place, ("row", "clock")[place])
        keys["header"] = header.names
    table = document.table(header, document.size, short_rows=True)
    keys |= _ragged_keys(table, layout)
    table = mend(table, layout)
    if name == "table" and (parameter := parameter_columns(table)):
        keys["parameter"] = parameter
    if not layout.time:
        keys |= time_keys(table)
    time = [n for n in np.atleast_1d(keys.get("time", layout.time or [])) if n != UNKNOWN]
    used = [table.column(name, "time", pattern=bool(layout.time)) for name in time]
    rows = pd.DataFrame({"site": 0, "wall": np.full(len(table.line), "NaT", "M8[us]")})
    if used and len(rows):
        stamps = look_at_stamps(table, used, keys.get("time_format"))
        rows["wall"] = stamps.cells.rows(stamps.wall)
    used += [table.column(each) for each in keys.get("parameter", {}).values()]
    if len(rows) and not layout.site_column:
        site = site_column(table, used, rows["wall"].to_numpy(), "parameter" in keys)
        keys |= {"site_column": site} if site else {}
    if cells := table.get(keys.get("site_column") or layout.site_column or "site"):
        rows["site"] = cells.codes
    if "parameter" in keys:
        table, used = widen(table, keys["parameter"]), []
    if name == "table" and any(f"{each}_source" in header.names for each in variables):
        keys["stamp"] = "start"  # a published record
    layout = layout.model_copy(update={"stamp": keys.get("stamp", layout.stamp)})
    columns = map_columns(table, layout, variables, rows.dropna().sort_values("wall"), used)
    if not layout.knows(table.header):
        keys["columns"] = columns or {UNKNOWN: {"from": UNKNOWN, "unit": UNKNOWN}}
    shown = (i for i in range(table.width) if header.names or table.cells(i).match(".").any())
    names = [column_name(table.header, i) for i in shown if i not in used]
    own = re.search(r"(?m)^published each (\w+) for (\S+)$", table.notes)
    step, zone = own.groups() if own else (None, None)
    grid = "\na grid\n" in table.notes
    return Recognised(keys, names, grid, step, zone, undeclared(table, variables))


def _ragged_keys(table: Table, layout: Layout) -> dict[str, Any]:
    """The keys for rows that often have fewer cells than the header, or more."""
    strict = table.document.table(table.header, table.document.size, short_rows=False)
    faults = strict.fault[strict.cells(0).match(r"[-+]?\d|\w+$")]
    if len(faults) < 6:
        return {}
    if not layout.short_rows and (short := faults == Fault.SHORT).mean() > 0.2:
        # Some loggers give their serial number in the first row alone.
        return {"short_rows": True if short[1:].all() and not short[0] else UNKNOWN}
    # With no point among the numbers, the extra cells may be halves of those with a decimal comma.
    if (faults == Fault.LONG).mean() > 0.2 and (
        table.header.delimiter != ","
        or any(table.cells(i).match(r"-?\d+\.\d+$").any() for i in range(table.width))
    ):
        return {"long_rows": UNKNOWN}
    return {}

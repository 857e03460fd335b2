"""Containers that store numbers and dates as such: workbooks, parquet, SQLite and JSON."""

import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairweather.errors import UserError
from fairweather.ingest.containers.header import Header
from fairweather.ingest.containers.table import Cells, Document, Table
from fairweather.ingest.settings import Settings


class Frame(Document):
    """Typed columns, under lines of notes, names and units that the container keeps apart."""

    def __init__(
        self,
        body: pd.DataFrame,
        top: list[list[str]],
        sheet: str | None = None,
        keys: dict[int, dict[str, Any]] | None = None,
    ) -> None:
        self.body, self.top, self.sheet, self.keys = body, top, sheet, keys or {}
        self.size = len(top) + len(body)
        self._rows = top + _written(body.iloc[: 20 if top else 200])
        self.head = [",".join(row) for row in self._rows]

    def row(self, index: int, delimiter: str = ",") -> list[str]:
        """One line's cells as text."""
        if index < len(self._rows):
            return list(self._rows[index])
        return _written(self.body.iloc[[index - len(self.top)]])[0]

    def texts(self, indices: np.ndarray) -> pd.Series:
        """Rows of the body as text."""
        rows = _written(self.body.iloc[indices - len(self.top)])
        return pd.Series(["|".join(row) for row in rows], dtype="str")

    def table(self, header: Header, stop: int, short_rows: bool) -> Table:
        """The rows from under `header` up to line `stop`. Their cells cannot have slipped."""
        header.keys |= self.keys
        header.below = self.top[header.line + 1 :] or header.below
        start = max(header.line + 1, len(self.top))
        rows = self.body.iloc[start - len(self.top) : stop - len(self.top)]

        def cells(index: int) -> Cells:
            column = rows.iloc[:, index] if index < rows.shape[1] else pd.Series("", rows.index)
            if column.dtype == object and self.top:  # which may hold lists, as JSON can
                column = column.map(_tidy).astype(object)
            codes, distinct = pd.factorize(column, use_na_sentinel=False)
            values = pd.Series(distinct)
            if distinct.dtype == object:
                values = pd.Series(list(map(_tidy, distinct)), dtype=object)
            if values.dtype == "float32":  # or 0.1 would widen to 0.10000000149
                values = values.astype("str").astype(float)
            if values.dtype.kind in "iub":
                values = values.astype(float if values.abs().max() < 2**53 else "str")
            return Cells(codes, values.fillna("").str.strip() if values.dtype == "str" else values)

        line = np.arange(start + 1, start + len(rows) + 1, dtype=np.int32)
        return Table(self, header, rows.shape[1], line, np.zeros(len(rows), np.int8), cells)


def _written(rows: pd.DataFrame) -> list[list[str]]:
    cells = rows.to_numpy(object, na_value="").tolist()
    return [
        [re.sub(r"^(-?\d+)\.0$", r"\1", str(_tidy(c))) if c != "" else c for c in r] for r in cells
    ]


def read_workbook(data: bytes, settings: Settings) -> list[Document]:
    """The sheets of an xlsx, xls or ods file."""
    from python_calamine import load_workbook

    if data.startswith(b"PK"):
        _check_extent(zipfile.ZipFile(io.BytesIO(data)), settings)
    book = load_workbook(io.BytesIO(data))
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
        for name in book.sheet_names
    }
    return [Frame(pd.DataFrame(rows, dtype=object), [], name) for name, rows in sheets.items()]


def _check_extent(workbook: zipfile.ZipFile, settings: Settings) -> None:
    """A sheet is read as a whole rectangle, so one far-off cell could take all the memory."""
    settings.check_size(sum(member.file_size for member in workbook.infolist()))
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, workbook.namelist()):
        with workbook.open(name) as sheet:
            corner = re.search(rb'<dimension ref="(?:\w+:)?(([A-Z]{1,3})(\d+))"', sheet.read(4096))
        if corner:
            columns = reduce(lambda count, letter: 26 * count + letter - 64, corner[2], 0)
            advice = f"Delete the rows and columns beyond the table, up to {corner[1].decode()}"
            settings.check_size(8 * columns * int(corner[3]), advice)


def _tidy(value: Any) -> str | float | datetime:
    if isinstance(value, float | Decimal) or (type(value) is int and abs(value) < 2**53):
        return float(value)
    # A workbook keeps times as fractions of a day, so 10:00 comes back as 09:59:59.999.
    if isinstance(value, datetime) and pd.notna(value):
        return (value + timedelta(milliseconds=500)).replace(microsecond=0)
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else " ".join(str(value).split())


def read_parquet(data: bytes, settings: Settings) -> Document:
    """A parquet file's columns, but for nested ones."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    settings.check_size(8 * file.metadata.num_rows * file.metadata.num_columns)
    table = file.read([each.name for each in file.schema_arrow if not each.type.num_fields])
    table.validate(full=True)
    return Frame(table.to_pandas(ignore_metadata=True), [table.column_names])


def read_sqlite(data: bytes, settings: Settings) -> list[Document]:
    """WeeWX's `archive`, or else every table. A copy in memory is read, never the file."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data[:18] + b"\1\1" + data[20:])  # as if it had no write-ahead log
        database.execute("PRAGMA trusted_schema = OFF")
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
        names = [name for (name,) in database.execute(query)]
        frames: list[Document] = []
        for name in ["archive"] if "archive" in names else names:
            table = '"' + name.replace('"', '""') + '"'
            width = len(database.execute(f"SELECT * FROM {table} LIMIT 0").description)
            [(count,)] = database.execute(f"SELECT count(*) FROM {table}")
            settings.check_size(8 * width * count)
            body = pd.read_sql(f"SELECT * FROM {table}", database)
            frames.append(Frame(body, [list(body)], name))
    return frames


def read_openmeteo(data: bytes) -> list[Document]:
    """Each table of a reply from Open-Meteo, laid out as in its CSV files."""
    about = ["latitude", "longitude", "elevation", "utc_offset_seconds"]
    try:
        reply = json.loads(data)
        places = reply if isinstance(reply, list) else [reply]
        rows = [[str(n), *(str(place[key]) for key in about)] for n, place in enumerate(places)]
    except (ValueError, TypeError, LookupError):
        if reason := re.search(rb'"reason": *"([^"]*)', data[:2000]):
            raise UserError(f"it holds an error and no readings: {reason[1].decode()}") from None
        raise UserError(
            "it is JSON, of which only a whole reply from Open-Meteo is read. "
            "Save its readings as a table, with a row a stamp."
        ) from None
    frames: list[Document] = []
    for kind in (kind for kind in ("minutely_15", "hourly", "daily") if kind in places[0]):
        body = pd.concat(pd.DataFrame(p[kind]).assign(location_id=n) for n, p in enumerate(places))
        body = body.drop(columns=["location_id"] * (len(places) == 1))
        units = [str(places[0][f"{kind}_units"].get(name, "")) for name in body]
        frames.append(Frame(body, [["location_id", *about], *rows, [], list(body), units], kind))
    return frames

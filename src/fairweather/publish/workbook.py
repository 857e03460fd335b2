"""The summary as a workbook, a sheet a table."""

import logging
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from fairweather.storage import atomic_write

log = logging.getLogger(__name__)

#: Excel counts days from here on rightly. An earlier date is written as text.
_FIRST_DATE = date(1900, 3, 1)


def write_workbook(
    tables: dict[str, pd.DataFrame], path: str | Path, notes: list[str], max_rows: int
) -> None:
    """Write each table as a sheet, and `notes` on a last one. Text is never taken for a formula.

    A table of more than `max_rows` rows is not cut short: its sheet says where to find it.
    """
    with atomic_write(path) as scratch, Workbook(scratch, {"constant_memory": True}) as book:
        book.set_properties({"created": pd.Timestamp("2000-01-01")})  # so that reruns are equal
        heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
        formats = {
            "M": book.add_format({"num_format": "yyyy-mm-dd"}),
            "f": book.add_format({"num_format": "0.00"}),
        }
        for name, table in tables.items():
            log.info("writing the workbook's sheet %s, of %d rows", name, len(table))
            sheet = book.add_worksheet(name)
            if len(table) > max_rows:
                sheet.write_string(0, 0, too_long(name, len(table), max_rows))
                continue
            for place, (header, kind) in enumerate(table.dtypes.items()):
                sheet.set_column(place, place, max(12, len(header) + 3), formats.get(kind.kind))
                sheet.write_string(0, place, header, heading)
            sheet.freeze_panes(1, 2)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            _write_rows(sheet, table, formats["M"])
        about = book.add_worksheet("about")
        about.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
        for row, note in enumerate(notes):
            about.write_string(row, 0, note)


def too_long(name: str, rows: int, max_rows: int) -> str:
    """What the user is told of a table that the workbook cannot hold."""
    return (
        f"The {name} table has {rows:,} rows, and a sheet holds {max_rows:,}. "
        f"It is not in the workbook: all of it is in {name}.csv, in metric units."
    )


def _write_rows(sheet: Worksheet, table: pd.DataFrame, date_format: Any) -> None:
    def write_date(row: int, place: int, value: pd.Timestamp) -> None:
        if value.date() < _FIRST_DATE:
            sheet.write_string(row, place, value.date().isoformat())
        else:
            sheet.write_datetime(row, place, value.date(), date_format)

    by_kind = {"M": write_date, "f": sheet.write_number, "i": sheet.write_number}
    writers = [by_kind.get(kind.kind, sheet.write_string) for kind in table.dtypes]
    rows = zip(table.itertuples(index=False, name=None), table.notna().to_numpy(), strict=True)
    for row, (values, present) in enumerate(rows, start=1):
        for place in present.nonzero()[0].tolist():
            writers[place](row, place, values[place])

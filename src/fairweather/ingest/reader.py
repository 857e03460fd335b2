"""The one table reader: a source's files in; their readings, and an account of each line, out."""

import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.clock import Clock
from fairweather.ingest.containers import open_documents
from fairweather.ingest.containers.header import Header, fold
from fairweather.ingest.containers.table import Document, Fault
from fairweather.ingest.dates import AmbiguousDates
from fairweather.ingest.extract import Extraction, Reading
from fairweather.ingest.formats import Layout
from fairweather.ingest.formats.quirks import mend
from fairweather.ingest.locate import locate, tables
from fairweather.ingest.rows import refuse_shifted_names
from fairweather.ingest.settings import Settings
from fairweather.ingest.totals import settle, tip_interval
from fairweather.ingest.values import find_fields
from fairweather.record.sites import Site
from fairweather.record.variables import Variable

log = logging.getLogger(__name__)


@dataclass
class Reader:
    """Reads the files of one source."""

    layouts: list[Layout]
    settings: Settings
    variables: dict[str, Variable]
    default_site: str
    clock: Clock | None
    #: Where a grid is read. None takes its first cell.
    sites: dict[str, Site] | None

    def read(self, paths: list[Path]) -> list[Reading]:
        """Read files. One whose dates fit two orders follows the others, if they agree."""
        readings: dict[Path, Reading] = {}
        doubts: dict[Path, AmbiguousDates] = {}
        for path in paths:
            log.info("reading %s", path)
            try:
                readings[path] = self._read_file(Reading(path))
            except AmbiguousDates as doubt:
                doubts[path] = doubt
        orders = [*{reading.date_order for reading in readings.values()} - {None}]
        for path, problem in doubts.items():
            if len(orders) != 1:
                raise problem
            readings[path] = self._read_file(Reading(path, date_order=orders[0]))
        ordered = [readings[path] for path in dict.fromkeys(paths)]
        for name in dict.fromkeys(str(f.variable) for each in ordered for f, _ in each.totals):
            self._settle(name, ordered)
        _pair_channels(ordered)
        return ordered

    def _settle(self, name: str, readings: list[Reading]) -> None:
        """Turn a counter's readings in all the files into amounts, and hand each file its own."""
        found = [(r, f, part) for r in readings for f, part in r.totals if f.variable == name]
        rows = pd.concat([p.assign(owner=i) for i, (*_, p) in enumerate(found)], ignore_index=True)
        names = {name: "value", f"{name}_flag": "flag"}
        rows = rows.reindex(columns=rows.columns.union(list(names))).rename(columns=names)
        rows, (first, field, _) = rows.sort_values("time", kind="stable"), found[0]
        if self.clock and len(rows):
            if field.running_total == "tips":
                for reading, *_ in found:
                    reading.interval = reading.interval or tip_interval(rows, self.clock)
            sites = rows.groupby(rows["site"].map(fold).astype("str"))
            rows = pd.concat([settle(own, field, first.interval, self.clock) for _, own in sites])
        rows = rows.rename(columns={new: old for old, new in names.items()})
        for owner, part in rows.sort_values(["line", "time"]).groupby("owner"):
            reading, _, original = found[owner]
            own = part[original.columns].astype({"site": "category"})
            if "source" in part and part["source"].count():
                own[f"{name}_source"] = part["source"].array
            reading.parts.append(own)

    def _read_file(self, reading: Reading) -> Reading:
        try:
            for document, layout, header in self._documents(reading):
                reading.layout, reading.header, reading.interval = layout, header, layout.interval
                keys, values = layout.wanted()
                for table in tables(document, header, [*keys, *values], bool(layout.short_rows)):
                    if len(table.line):
                        refuse_shifted_names(table)
                    if layout.long_rows:
                        table.fault[table.fault == Fault.LONG] = Fault.NONE
                    table = mend(table, layout)
                    fields = find_fields(table, layout, self.variables)
                    reading.fields |= {str(each.field.variable): each.field for each in fields}
                    if len(table.line):
                        extraction = Extraction(table, layout, self.settings, self.clock, reading)
                        extraction.run(fields, self.default_site)
            self._refuse_damage(reading)
        except UserError as error:
            joint = ", " if str(error).startswith("line ") else ": "
            error.args = (f"{reading.path}{joint}{error}",)
            raise
        return reading

    def _documents(self, reading: Reading) -> list[tuple[Document, Layout, Header]]:
        """The file's text, or those of its sheets that have the source's columns."""
        source = self.layouts[0]
        located, problems = [], []
        sites = self.sites and {n: s for n, s in self.sites.items() if source.site in (None, n)}
        for document in open_documents(
            reading.path, self.settings, source.encoding, source.sheet, sites
        ):
            reading.lines += document.size
            try:
                if "".join(document.head).strip(" \t,"):
                    located.append((document, *locate(document, self.layouts)))
            except UserError as problem:
                problems.append(problem)
        if problems and not located:
            raise problems[0]
        if len(located) > 1 and not source.sheet:
            sheets = ", ".join(str(document.sheet) for document, _, _ in located)
            raise UserError(f"the sheets {sheets} all fit. Set `sheet` to one, or to '*' for all.")
        return located

    def _refuse_damage(self, reading: Reading) -> None:
        total = sum(reading.counts.values())
        lost = total - reading.counts["read"]
        nothing_read = lost == total > 1 and not reading.notes
        if not (nothing_read or self.settings.too_many(reading.counts["unreadable"], total)):
            return
        listed = pd.concat(reading.set_aside)
        worst = listed[listed["reason"] == listed["reason"].mode()[0]].iloc[0]
        advice = "the file and the source's `format`"
        if "more cells" in worst.reason:
            advice = (
                "whether decimal commas stand between commas (if so, export it again) or the extra "
                "cells come last (if so, set `long_rows: true`)"
            )
        elif "fewer cells" in worst.reason:
            advice = "whether short rows hold the leading columns (if so, set `short_rows: true`)"
        elif "stamp" in worst.reason:
            advice = "`time`, `timezone` and `time_format` (`excel` for serial days)"
        raise UserError(
            f"line {worst.line}: {worst.reason}: '{worst.text[:120]}'. In all, {lost} of "
            f"{total} rows are unreadable. Check {advice}, or raise `ingest.max_unreadable`."
        )


def _pair_channels(readings: list[Reading]) -> None:
    """Where some files hold only a sensor's channel B, the reading in the others is channel A."""
    pairs = ((n, r.fields) for r in readings for n in r.fields if n.endswith("_b"))
    alone = {name[:-2] for name, fields in pairs if f"{name[:-1]}a" not in fields}
    names = {f"{name}{end}": f"{name}_a{end}" for name in alone for end in ("", "_flag")}
    for reading in readings:
        if names and reading.layout and reading.layout.columns is None:
            reading.parts = [part.rename(columns=names) for part in reading.parts]
            reading.fields = {names.get(name, name): each for name, each in reading.fields.items()}

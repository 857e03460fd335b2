"""The readings of one table: its sites, times and values put together."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest import rows
from fairweather.ingest.clock import (
    Clock,
    counted_times,
    stamped_times,
    starts,
    table_stamps,
    table_zone,
)
from fairweather.ingest.containers.header import Header, fold
from fairweather.ingest.containers.table import Fate, Fault, Table
from fairweather.ingest.formats import Field, Layout
from fairweather.ingest.numbers import decimal_marks
from fairweather.ingest.settings import Settings
from fairweather.ingest.sites import row_sites, stated_positions
from fairweather.ingest.units import conversion
from fairweather.ingest.values import FLAGS, UNREADABLE, Found, Values, read_values
from fairweather.ingest.wrong_units import likely_unit
from fairweather.ingest.zones import midnights, unknown_zones
from fairweather.record.sites import Site
from fairweather.settings import DAY

#: How a stamp begins, even one that was cut.
_STAMP_START = r"\d{1,4}[-/.]\d|\d+(?:$| \d)"


@dataclass
class Reading:
    """One file's rows, and what became of its lines."""

    path: Path
    parts: list[pd.DataFrame] = field(default_factory=list)
    #: The parts that are yet to be settled with the source's other files, each of one field.
    totals: list[tuple[Field, pd.DataFrame]] = field(default_factory=list)
    set_aside: list[pd.DataFrame] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    lines: int = 0
    notes: list[str] = field(default_factory=list)
    #: Each variable's field, as the file settled it.
    fields: dict[str, Field] = field(default_factory=dict)
    positions: dict[str, Site] = field(default_factory=dict)
    #: The sites in the file, before any were left out.
    sites: set[str] = field(default_factory=set)
    #: Whether its site is only what the format calls the instrument.
    instrument: bool = False
    #: How long a reading covers, where the format, the config or a bare date says.
    interval: timedelta | None = None
    zone: str | None = None
    date_order: str | None = None
    header: Header | None = None
    layout: Layout | None = None


@dataclass
class Extraction:
    """Adds one table, which has rows, to its file's `reading`."""

    table: Table
    layout: Layout
    settings: Settings
    clock: Clock | None
    reading: Reading

    def run(self, fields: list[Found], default_site: str) -> None:
        """Read the table. Rows with no site of their own belong to `default_site`."""
        table, layout, reading = self.table, self.layout, self.reading
        sites, reading.instrument = row_sites(table, layout, reading.path, default_site)
        self.sites = sites
        self.groups = sites.rows(pd.factorize(sites.texts.map(fold))[0].astype(np.int32))
        self.values = self._read(fields)
        times = self._stamped(self.clock) if self.clock and layout.time else self._unstamped()
        table.set_aside(sites.rows(sites.texts == ""), "no site")
        reading.sites |= sites.among(table.read)
        reading.positions |= stated_positions(table, layout, sites)
        if layout.parameter:
            table.skip(~self._any([found.rows for found in fields if found.rows is not None]))
        moments = self._moments(times)
        self._leave_out(moments[0][0] if moments else times)
        for name, values in self.values.items():
            self._check(name, values)
        for index, (times, names) in enumerate(moments):
            part, first = self._part(times, names, index > 0), self.values[names[0]].found.field
            if self.clock and first.is_total:
                reading.totals.append((first, part))
            else:
                reading.parts.append(part)
        reading.counts.update(table.counts())
        reading.set_aside += table.listed

    def _read(self, fields: list[Found]) -> dict[str, Values]:
        """Each variable. Of several fields for one, a site takes the first that it has."""
        table, read = self.table, dict[str, Values]()
        marks = {mark for found in fields for mark in decimal_marks(table.cells(found.index).words)}
        for found in fields:
            name = str(found.field.variable)
            first = read.get(name)
            taken = np.isin(self.groups, self.groups[pd.notna(first.values)] if first else [])
            if not taken.all():
                read[name] = read_values(table, self.layout, found, self.settings.missing, marks)
            if first and taken.any():
                values = np.where(taken, first.values, read[name].values)
                flags = np.where(taken, first.flags, read[name].flags)
                read[name] = first._replace(values=values, flags=flags)
        return read

    def _stamped(self, clock: Clock) -> np.ndarray:
        """Each row's instant. Rows that have none drop out."""
        table, layout, reading = self.table, self.layout, self.reading
        stamps = table_stamps(table, layout, reading.date_order)
        reading.date_order = stamps.order or reading.date_order
        if stamps.bare and clock.step <= DAY and not np.isnat(stamps.wall).all():
            reading.interval = reading.interval or DAY
        legible = stamps.cells.rows(~np.isnat(stamps.wall))
        rows.sort_out(
            table, legible, legible if legible.all() else stamps.cells.match(_STAMP_START)
        )
        table.set_aside(~legible, "unreadable stamp")
        table.set_aside(unknown_zones(stamps, clock.zone), "unknown zone in the stamp")
        zone = clock.zone if stamps.bare else table_zone(table, layout, stamps, clock.zone)
        reading.zone = str(zone) if (stamps.zone[~np.isnat(stamps.wall)] == "").any() else None
        times = stamped_times(stamps, zone, clock, self.groups, table.read, bool(layout.parameter))
        table.set_aside(np.isnat(times), "no one instant has this stamp", Fate.UNPLACED)
        return times

    def _unstamped(self) -> np.ndarray | None:
        """With no stamps, values tell readings from other lines; and `start` gives the times."""
        table, values = self.table, self.values.values()
        numeric = [each for each in values if not each.found.variable.text]
        rows.skip_underline(table)
        table.set_aside(rows.summaries(table), "a summary of the rows above")
        numbers = self._any([~np.isnan(each.values) for each in numeric]) & table.read
        wordy = self._any([each.flags >= 0 for each in numeric]) & ~numbers
        empty = ~self._any([pd.notna(each.values) for each in values]) & ~wordy
        if self.clock:  # an empty row is a step, but not after the last reading
            empty &= ~np.logical_or.accumulate(numbers[::-1])[::-1]
        rows.sort_out(table, ~(wordy | empty) & (numbers | (table.fault == Fault.NONE)), numbers)
        table.set_aside(wordy, "no numbers")
        if self.clock is None:
            return None
        counted = table.fate != Fate.SKIPPED
        later = np.logical_or.accumulate(table.read[::-1])[::-1]
        if (doubtful := counted & later & ~numbers & (table.fault == Fault.SHORT)).any():
            raise UserError(
                f"line {table.line[doubtful][0]} may be a note or a damaged row, and every "
                "later row's time depends on which. Delete it, or leave just its separators."
            )
        return counted_times(self.layout, self.clock, self.groups, counted)

    def _any(self, masks: list[np.ndarray]) -> np.ndarray:
        return np.any([np.zeros(len(self.groups), bool), *masks], axis=0)

    def _moments(self, times: np.ndarray | None) -> list[tuple[np.ndarray | None, list[str]]]:
        """The variables that hold at the stamp, those of the interval before, then each counter."""
        if times is None or self.clock is None:
            return [(None, list(self.values))] if self.values else []
        times = np.where(self.table.read, times, np.datetime64("NaT", "us"))
        fields = {name: each.found.field for name, each in self.values.items()}
        totals = [name for name, each in fields.items() if each.is_total]
        ending = [
            name for name, each in fields.items() if each.stamp == "end" and name not in totals
        ]
        amounts = [e for e in self.values.values() if conversion(e.unit or "", e.found.variable)[2]]
        begun = times
        if ending or amounts:
            begun = starts(times, self.groups, self.reading.interval, self.clock)
        for each in amounts:
            each.values[:] /= (times - begun) / np.timedelta64(1, "s")
        others = [name for name in fields if name not in ending + totals]
        moments = [(times, others), (begun, ending), *((times, [name]) for name in totals)]
        return [moment for moment in moments if moment[1]]

    def _leave_out(self, times: np.ndarray | None) -> None:
        table, layout = self.table, self.layout
        before = table.read.sum()
        if layout.only_sites:
            wanted = self.sites.texts.map(fold).isin(list(map(fold, layout.only_sites)))
            table.skip(~self.sites.rows(wanted))
        if self.clock and times is not None and (layout.since or layout.until):
            own = "timezone" in layout.given and self.reading.interval != DAY
            days = np.array([layout.since, layout.until], "M8[D]") + np.array([0, 1], "m8[D]")
            first, last = midnights(
                days, ZoneInfo(str(layout.timezone)) if own else self.clock.zone
            )
            table.skip((times < first) | (times >= last))
        if left := before - table.read.sum():
            self.reading.notes.append(f"{left} readings left out by only_sites, since or until")

    def _check(self, name: str, values: Values) -> None:
        """Stop for a column in the wrong unit, or of words. List single odd cells."""
        table, read, found = self.table, self.table.read, values.found
        self.reading.fields[name] = found.field.model_copy(
            update={"name": found.label, "unit": values.unit, "scale": values.scale}
        )
        # Where the format and the column's name agree on the unit, it is the sensor that is wrong.
        sure = not self.layout.columns and found.label.lower().endswith(
            str(found.field.unit).lower()
        )
        if not sure and (problem := likely_unit(values._replace(values=values.values[read]))):
            raise UserError(f"column '{found.label}': {problem}: mend `columns.{name}.unit`.")
        odd = (values.flags == UNREADABLE) & read
        if self.settings.too_many(odd.sum(), read.sum()):
            first = int(odd.argmax())
            raise UserError(
                f"line {table.line[first]}: '{table.cells(found.index).at(first)[:80]}' in "
                f"column '{found.label}' is not a number, nor are {odd.sum() - 1} more. "
                "If it means no value, list it under `missing`."
            )
        table.set_aside(odd, f"'{found.label}' is unreadable; the other cells were read", Fate.READ)

    def _part(self, times: np.ndarray | None, names: list[str], moved: bool) -> pd.DataFrame:
        """Rows of the ingested table. `moved` ones repeat their lines, for an earlier interval."""
        keep = slice(None) if self.table.read.all() else self.table.read
        codes, sites = pd.factorize(self.sites.texts)
        columns = {"site": pd.Categorical.from_codes(self.sites.rows(codes)[keep], sites)}
        if times is not None:
            columns["time"] = times[keep]
        columns |= {"line": self.table.line[keep], "moved?": moved}
        for name in names:
            columns[name], flags = self.values[name].values[keep], self.values[name].flags[keep]
            if (flags >= 0).any():
                columns[f"{name}_flag"] = pd.Categorical.from_codes(flags, FLAGS)
            sources = self.table.get(f"{self.values[name].found.label}_source")
            if sources and sources.match("(observed|adjusted|calibrated|filled)$").any():
                columns[f"{name}_source"] = sources.texts.array.take(sources.codes[keep])
        return pd.DataFrame(columns, copy=False)

"""All of a dataset's files as one table, with an account of every line."""

import logging
from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from fairweather.errors import UserError, nearest
from fairweather.ingest.clock import Clock
from fairweather.ingest.containers.header import fold
from fairweather.ingest.extract import Reading
from fairweather.ingest.formats import layouts
from fairweather.ingest.reader import Reader
from fairweather.ingest.settings import Settings, Source
from fairweather.ingest.sites import read_sites
from fairweather.ingest.values import FLAGS
from fairweather.record.ingested import Ingested
from fairweather.record.sites import Site
from fairweather.record.variables import Variable
from fairweather.storage.raw import spelled

log = logging.getLogger(__name__)


def ingest(
    sources: list[tuple[Source, list[Path]]],
    settings: Settings,
    *,
    name: str,
    timezone: str | None,
    step: timedelta | None,
    sites: dict[str, Site] | Path,
    variables: dict[str, Variable],
) -> Ingested:
    """Read each source's files. Nothing is merged, and only a producer's flags reject a value."""
    clock = Clock(ZoneInfo(timezone), step) if timezone and step else None
    if isinstance(sites, Path):
        sites = read_sites(sites, settings, [source for source, _ in sources])
    readings: list[tuple[int, Reading]] = []
    for index, (source, paths) in enumerate(sources):
        reader = Reader(layouts(source), settings, variables, name, clock, sites)
        read = read_source(reader, source, paths, f"datasets.{name}.sources.{index}")
        readings += [(index, reading) for reading in read]
    return gather(readings, name, sites, variables)


def read_source(reader: Reader, source: Source, paths: list[Path], key: str) -> list[Reading]:
    """The readings of the source at the config key `key`."""
    timed = reader.layouts[0].time or reader.layouts[0].start
    if reader.clock and not timed:
        raise UserError(
            f"{key}: name the column of stamps with `time`, or the first row's with `start`."
        )
    if timed and not reader.clock:
        raise UserError(f"{key} has stamps, so the dataset needs `timezone` and `step`.")
    if not paths:
        raise UserError(f"{key}.files: no file matches {', '.join(source.files)}.")
    readings = reader.read(paths)
    _check_source(source, readings, key)
    _join_successive_loggers(readings, reader.default_site)
    return readings


def gather(
    readings: list[tuple[int, Reading]],
    name: str,
    sites: dict[str, Site],
    variables: dict[str, Variable],
) -> Ingested:
    """The readings of all a dataset's sources, each with its source's number, as one table."""
    names = _site_names([reading for _, reading in readings], sites, name)
    table = _table(readings, names, variables)
    return Ingested(
        table, _ledger(readings), _set_aside(readings), _sites(table, readings, names, sites)
    )


def _join_successive_loggers(readings: list[Reading], site: str) -> None:
    """A logger that replaces another, or that measures other things, stands at the same site."""
    named = [r for r in readings if r.instrument and r.layout and "logger" in r.layout.preamble]
    if not named:
        return
    spans = [
        (min(r.sites), name, part["time"].min(), part["time"].max())
        for r in named
        for part in r.parts
        for name in r.fields.keys() & set(part)
        if r.sites and "time" in part
    ]
    table = pd.DataFrame(spans, columns=["logger", "variable", "first", "last"])
    table = table.groupby(["variable", "logger"]).agg({"first": "min", "last": "max"})
    for _, own in table.sort_values("first").groupby("variable"):
        if ((own["last"].shift() - own["first"]) > (own["last"] - own["first"]) / 2).any():
            return
    for reading in named:
        reading.instrument, reading.sites = False, {site}
        reading.positions = dict(zip([site], reading.positions.values(), strict=False))
        reading.parts = [
            p.assign(site=pd.Categorical([site]).repeat(len(p))) for p in reading.parts
        ]


def _check_source(source: Source, readings: list[Reading], key: str) -> None:
    """What no file of a source has is a mistake; what one file lacks is a note."""
    present = set().union(*(reading.fields for reading in readings))
    example = next((r for r in readings if r.counts["read"] or r.notes), None)
    for reading in readings:
        if not any(reading.counts.values()) and not reading.notes:
            reading.notes.append("no rows")
        elif lacking := sorted(present - reading.fields.keys()):
            reading.notes.append(f"no column for {', '.join(lacking)}")
        seen = {name for part in reading.parts for name in part.columns[part.notna().any()]}
        if reading.counts["read"] and (empty := sorted(reading.fields.keys() - seen)):
            reading.notes.append(f"no values of {', '.join(empty)}")
    example = example or next((r for r in readings if r.header and r.sites), None)
    if not (example and example.header and example.layout):
        return
    if not source.columns and not present:
        raise UserError(
            f"{example.path} holds nothing that `format: {source.format}` knows. Say what to read "
            f"under `{key}.columns`. Its columns are: {', '.join(example.header.names)[:600]}."
        )
    for field in example.layout.candidates() if source.columns else []:
        where = f"columns.{field.variable}.from"
        if field.variable not in present and example.layout.parameter:
            raise UserError(f"{example.path}: no row is of '{field.name}', which `{where}` names.")
        if field.variable not in present:
            raise UserError(f"{example.path}, {example.header.lacks(str(field.name), where)}")
    sites = set().union(*(reading.sites for reading in readings))
    for site in source.only_sites or []:
        if fold(site) not in map(fold, sites):
            raise UserError(f"{key}.only_sites: no file has '{site}'. {nearest(site, sites)}")


def _site_names(readings: list[Reading], sites: dict[str, Site], default: str) -> dict[str, str]:
    """One spelling for each site: the config's, or else the commonest."""
    counts: Counter[str] = Counter()
    for part in (part for reading in readings for part in reading.parts):
        counts.update(part["site"].value_counts().to_dict())
    spelling = {
        fold(name): name for name in sorted(counts, key=lambda n: (counts[n], n.swapcase()))
    }
    configured = {fold(name): name for name in sites}
    # A format's serial numbers tell its instruments apart. One alone needs no telling.
    instruments: dict[str, set[str]] = {}
    for reading in readings:
        if reading.instrument and reading.layout and not reading.layout.only_sites:
            instruments.setdefault(reading.layout.format, set()).update(reading.sites)
            instruments[reading.layout.format].update(reading.layout.rename_sites or {})
    for serials in instruments.values():
        if len(serials) == 1:
            spelling[fold(*serials)] = default
    return {name: (spelling | configured)[fold(name)] for name in counts}


def _table(
    readings: list[tuple[int, Reading]], names: dict[str, str], variables: dict[str, Variable]
) -> pd.DataFrame:
    sites = pd.Index(sorted(set(names.values())), dtype="str")
    files = pd.Index(dict.fromkeys(spelled(reading.path) for _, reading in readings), dtype="str")
    parts = []
    for index, reading in readings:
        for part in filter(len, reading.parts):
            own = part["site"].cat
            codes = sites.get_indexer(own.categories.map(names))[own.codes]
            file = np.full(len(part), files.get_loc(spelled(reading.path)), np.int32)
            parts.append(part.assign(site=codes, source=np.int16(index), file=file))
    if not parts:
        raise UserError(f"{', '.join(files[:5])}: there are no rows to read.")
    table = pd.concat(parts, ignore_index=True)
    present = [name for name in variables if name in table]
    if table["moved?"].any():
        table = _without_dry_start(table, [n for n in present if variables[n].average == "sum"])
    used = np.bincount(table["site"], minlength=len(sites)) > 0
    table["site"] = pd.Categorical.from_codes(table["site"], sites).set_categories(sites[used])
    table["file"] = pd.Categorical.from_codes(table["file"], files)
    if "time" in table:
        table["time"] = table["time"].dt.tz_localize("UTC")
    columns = [name for name in ("site", "time", "source", "file", "line") if name in table]
    for name in present:
        kinds = {f"{name}_flag": pd.CategoricalDtype(FLAGS), f"{name}_source": "category"}
        table = table.astype({key: kind for key, kind in kinds.items() if key in table})
        columns += [key for key in (name, *kinds) if key in table]
    table = table[columns]
    table.attrs["units"] = {name: variables[name].unit for name in present}
    return table


def _without_dry_start(table: pd.DataFrame, totals: list[str]) -> pd.DataFrame:
    """Of the rows split off for an earlier interval, drop those that say nothing.

    That includes the dry hour before a site's first stamp, which would start its record early.
    """
    moved = table["moved?"]
    early = table["time"] < table["time"].mask(moved).groupby(table["site"]).transform("min")
    silent = table.drop(columns=["site", "time", "source", "file", "line", "moved?"]).isna()
    for name in totals:
        silent[name] |= early & (table[name] == 0)
    kept = table[~(moved & silent.all(axis=1))]
    return kept.sort_values(["source", "file", "line"], kind="stable", ignore_index=True)


def _ledger(readings: list[tuple[int, Reading]]) -> pd.DataFrame:
    rows = []
    for index, reading in readings:
        total = sum(reading.counts.values())
        stamps = {field.stamp or "instant" for field in reading.fields.values()}
        rows.append(
            {
                "source": index,
                "file": spelled(reading.path),
                "rows": total,
                **{fate: reading.counts[fate] for fate in ("read", "unreadable", "unplaced")},
                "skipped": reading.lines - total,
                "note": "; ".join(reading.notes),
                "interval": reading.interval.total_seconds() if reading.interval else np.nan,
                "stamp": max(stamps, default="instant"),
                "moved": " ".join(n for n, field in reading.fields.items() if field.stamp == "end"),
                "timezone": reading.zone,
            }
        )
    ledger = pd.DataFrame(rows)
    for note, files in ledger[ledger["note"] != ""].groupby("note")["file"]:
        log.warning(
            "%s%s: %s", files.iloc[0], f" and {len(files) - 1} more" * (len(files) > 1), note
        )
    return ledger


def _set_aside(readings: list[tuple[int, Reading]]) -> pd.DataFrame:
    columns = {"file": "str", "line": "int64", "reason": "str", "text": "str"}
    lists = [
        pd.concat(r.set_aside).sort_values("line", kind="stable").assign(file=str(r.path))
        for _, r in readings
        if r.set_aside
    ]
    table = pd.concat(lists, ignore_index=True) if lists else pd.DataFrame(columns=list(columns))
    return table[list(columns)].astype(columns)


def _sites(
    table: pd.DataFrame,
    readings: list[tuple[int, Reading]],
    names: dict[str, str],
    configured: dict[str, Site],
) -> pd.DataFrame:
    """The config's word on a position comes before a file's."""
    known: dict[str, dict[str, Any]] = {
        site: Site().model_dump() for site in table["site"].cat.categories
    }
    stated = [(names.get(name), site) for _, r in readings for name, site in r.positions.items()]
    for name, site in (*stated, *configured.items()):
        if name in known:
            known[name] |= site.model_dump(exclude_defaults=True)
    table = pd.DataFrame([{"site": name, **site} for name, site in known.items()])
    table = table.reindex(columns=["site", *Site.model_fields])
    return table.astype(dict.fromkeys(Site.model_fields.keys() - {"role"}, float))

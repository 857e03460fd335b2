"""Reading the files as far as they are known, to learn what only their values can tell."""

import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd

from fairweather.cli.add.sources import Group, shared_ends
from fairweather.config import Config
from fairweather.config.text import UNKNOWN, check
from fairweather.errors import UserError
from fairweather.ingest.clock import Clock
from fairweather.ingest.dataset import gather, read_source
from fairweather.ingest.dates import AmbiguousDates
from fairweather.ingest.extract import Reading
from fairweather.ingest.formats import layouts
from fairweather.ingest.reader import Reader
from fairweather.ingest.settings import Source
from fairweather.record.ingested import Ingested
from fairweather.record.variables import Variable
from fairweather.settings import DAY, parse_duration

#: Minutes. A logger that is faster than the first is averaged.
_STEPS = (1, 2, 3, 5, 6, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720)


@dataclass
class Trial:
    """What reading the files gave."""

    #: Each file's reading, with the number of its source.
    readings: list[tuple[int, Reading]] = field(default_factory=list)
    ingested: Ingested | None = None
    step: timedelta | None = None
    #: Why a source could not be read through.
    problem: str | None = None


def try_reading(groups: list[Group], config: Config, name: str) -> Trial:
    """Read the sources. Their keys get what turns out to be needed, or `FILL_IN` for it."""
    trial = _read(groups, config, name)
    if trial.ingested and _part_sites(groups, trial.ingested.table, name):
        trial = _read(groups, config, name)
    if trial.ingested:
        stated = [parse_duration(group.found.step) for group in groups if group.found.step]
        trial.step = max(stated) if stated else _step(trial.ingested)
        days = trial.ingested.table["time"].dt.tz_convert(config.datasets[name].timezone)
        dated = all(group.keys.get("time_format") != UNKNOWN for group in groups)
        if dated and days.nunique() > 2 and (days.dt.day == 1).all() and trial.step == DAY:
            trial.problem = (
                "The files hold a row a month. Fairweather reads days and shorter steps."
            )
    return trial


def _read(groups: list[Group], config: Config, name: str) -> Trial:
    settings, trial = config.settings(name, "ingest"), Trial()
    clock = Clock(ZoneInfo(config.datasets[name].timezone or "UTC"), DAY)
    variables = config.variables | {UNKNOWN: Variable(text=True)}
    for index, group in enumerate(groups):
        if "start" in group.keys or group.keys.get("time") == UNKNOWN:
            continue
        keys, key = _known(group.keys), f"datasets.{name}.sources.{index}"
        # With no unit yet, a column is read as it is written.
        vague = {
            n for n, each in group.keys.get("columns", {}).items() if each.get("unit") == UNKNOWN
        }
        try:
            source = check(Source, {"files": "_", **keys}, key, formats=settings.formats)
            own = variables | dict.fromkeys(vague - {UNKNOWN}, Variable())
            order = {"date_order": "dmy"} if group.keys.get("time_format") == UNKNOWN else {}
            known = [layout.model_copy(update=order) for layout in layouts(source)]
            reader = Reader(known, settings, own, name, clock, None)
            trial.readings += [(index, r) for r in read_source(reader, source, group.paths, key)]
        except UserError as problem:
            if _leave_open(group.keys, problem):
                return _read(groups, config, name)
            trial.problem = trial.problem or str(problem)
    if any(len(part) for _, reading in trial.readings for part in reading.parts):
        trial.ingested = gather(trial.readings, name, {}, variables)
    elif trial.readings and not trial.problem:
        trial.problem = f"{trial.readings[0][1].path}: it has no row that can be read."
    return trial


def _leave_open(keys: dict[str, Any], problem: UserError) -> bool:
    """Mark the key that a problem asks for. Returns whether that is news."""
    before = repr(keys)
    column = re.search(r"`columns\.(\w+)\.unit`", str(problem))
    if isinstance(problem, AmbiguousDates):
        keys["time_format"] = problem.likely or UNKNOWN
    elif column and column[1] in keys.get("columns", {}):
        keys["columns"][column[1]]["unit"] = UNKNOWN
    elif key := re.search(r"the source's `(timezone|decimal)", str(problem)):
        keys.setdefault(key[1], UNKNOWN)
    return repr(keys) != before


def _known(keys: dict[str, Any]) -> dict[str, Any]:
    known = {key: value for key, value in keys.items() if value != UNKNOWN}
    trials = {"short_rows": True, "long_rows": True, "timezone": "UTC", "decimal": ","}
    for key, value in trials.items():
        known |= {key: value} if keys.get(key) == UNKNOWN else {}
    if "columns" in keys:
        known["columns"] = {
            name: {"from": "#2"} | {k: v for k, v in column.items() if v != UNKNOWN}
            for name, column in keys["columns"].items()
        }
    return known


def _conflicts(rows: pd.DataFrame, *keys: Any) -> float:
    """The share of a source's readings that another at the same stamp contradicts."""
    names = [n for n in rows.columns[5:] if rows[n].dtype == float and rows[n].nunique() > 1]
    if not names:
        return 0
    name = max(names, key=lambda each: rows[each].nunique())
    values = rows[name].groupby([rows["site"], rows["time"], *keys], observed=True)
    return float((values.transform("max") > values.transform("min"))[rows[name].notna()].mean())


def _part_sites(groups: list[Group], table: pd.DataFrame, default: str) -> bool:
    """Where rows of one stamp disagree, tell their sites apart by their files, or else ask."""
    changed, hourly = False, table.assign(time=table["time"].dt.floor("h"))
    for index, rows in reversed(list(table.groupby("source"))):
        group = groups[index]
        # A logger's tables of ten minutes and of hours also differ, but are of one site.
        gaps = (
            rows.groupby("file", observed=True)["time"].diff().abs().groupby(rows["file"]).median()
        )
        unnamed = (rows["site"] == default).all() and not gaps.max() > 1.5 * gaps.min()
        # A logger that is faster than its stamps, which have no seconds, repeats them unevenly.
        steps = rows["time"].diff().dt.total_seconds()
        hurried = (steps < 0).mean() < 0.01 and steps[steps > 0].median() <= 60
        hurried &= rows["time"].value_counts().value_counts(normalize=True).max() < 0.9
        if _conflicts(rows, rows["file"]) > 0.2 and not hurried:
            group.keys["site_column"] = UNKNOWN
        elif unnamed and len(group.paths) > 1 and _side_by_side(hourly.loc[rows.index], rows):
            found = _site_pattern(group.paths, hourly.loc[rows.index], rows)
            if found:
                group.keys["site_pattern"] = found
            else:
                folders = dict.fromkeys(path.parent for path in group.paths)
                groups[index : index + 1] = [
                    replace(
                        group,
                        keys=group.keys | {"site": f.name if len(folders) > 1 else UNKNOWN},
                        paths=[path for path in group.paths if path.parent == f],
                    )
                    for f in folders
                ]
            changed = True
    return changed


def _side_by_side(hourly: pd.DataFrame, rows: pd.DataFrame, sites: pd.Series | None = None) -> bool:
    """Whether files that would be one site's hold different readings of the same hours."""
    if sites is not None:
        hourly, rows = hourly.assign(site=sites), rows.assign(site=sites)
    means = hourly.drop(columns=["source", "line"]).groupby(["site", "time", "file"], observed=True)
    means = means.mean(numeric_only=True).round(6).reset_index().assign(source=0, line=0)
    return _conflicts(means[[*rows.columns.intersection(means.columns)]]) > 0.3


def _site_pattern(paths: list[Path], hourly: pd.DataFrame, rows: pd.DataFrame) -> str | None:
    """The pattern that makes the fewest sites of the files, with none side by side."""
    start, end = shared_ends([path.name for path in paths])
    start = re.escape(re.sub(r"[^\W_]*$", "", start))  # whole words stay in the site's name
    end = re.escape(re.sub(r"^[^\W_]*", "", end))
    for pattern in (
        rf"^{start}(.+?)[\W_]*(?:19|20)\d\d",
        r"(?:19|20)\d\d[\d\W_]*([^\W\d_].*)\.\w+$",
        rf"^{start}(.+){end}$",
    ):
        found = {str(path): re.search(pattern, path.name) for path in paths}
        if all(found.values()):
            sites = rows["file"].astype("str").map({k: v[1] for k, v in found.items() if v})
            if not _side_by_side(hourly, rows, sites):
                return pattern
    return None


def _step(ingested: Ingested) -> timedelta:
    """The shortest usual step in which the slowest source has a reading."""
    stamps = ingested.table[["source", "site", "time"]].drop_duplicates().sort_values("time")
    gaps = stamps.groupby(["source", "site"])["time"].diff().groupby(stamps["source"]).median()
    # A format's interval says more than its rows do, where there are special reports or few rows.
    stated = ingested.ledger.groupby("source")["interval"].max()
    spacings = stated.fillna(gaps.dt.total_seconds()).dropna()
    minutes = 0.95 * max(spacings, default=DAY.total_seconds()) / 60
    return next((timedelta(minutes=step) for step in _STEPS if step >= minutes), DAY)

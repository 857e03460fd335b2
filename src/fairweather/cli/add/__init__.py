"""`fairweather add`: a dataset's entry in config.yaml, from what its files say."""

import logging
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from fairweather.cli.add.questions import ask, open_questions
from fairweather.cli.add.sources import Group, expand, group_files, patterns
from fairweather.cli.add.summary import left_out, summary
from fairweather.cli.add.trial import Trial, try_reading
from fairweather.cli.add.writing import write_entry
from fairweather.config import ANALYSES, Config, build_config
from fairweather.config.text import UNKNOWN, read_yaml
from fairweather.errors import UserError
from fairweather.record.variables import find
from fairweather.settings import format_duration


def add(files: list[Path], name: str, timezone: str | None, config_path: Path) -> str:
    """Add `files` to the config as the dataset `name`, and say what was taken and what is left.

    At a terminal, it asks what the files do not say. If they cannot be read through, the entry is
    still written, and the UserError says what to mend in it.
    """
    own = read_yaml(config_path) if config_path.exists() else {}
    if name in (own.get("datasets") or {}):
        raise UserError(f"{config_path} has a dataset '{name}' already. Choose another --name.")
    logging.getLogger("fairweather").addHandler(logging.NullHandler())

    def draft(zone: str | None) -> Config:
        zone = zone if zone and zone != UNKNOWN else "UTC"
        entry: dict[str, Any] = {"timezone": zone, "sources": [{"files": "_", "format": "gsod"}]}
        entry["analyses"] = dict.fromkeys(ANALYSES)
        return build_config(own | {"datasets": {name: entry}})

    config, given = draft(timezone), expand(files)
    paths = [path for found in given.values() for path in found]
    groups = group_files(paths, config, name)
    timezone = timezone or next((g.found.timezone for g in groups if g.found.timezone), None)
    if declared := {k: v for group in groups for k, v in (group.found.variables or {}).items()}:
        own["variables"] = (own.get("variables") or {}) | declared
        groups = group_files(paths, draft(timezone), name)
    config = draft(timezone)
    entry: dict[str, Any] = {"timezone": timezone or UNKNOWN, "step": UNKNOWN}
    if any(group.found.grid for group in groups):
        entry["sites"] = {name: {"latitude": UNKNOWN, "longitude": UNKNOWN}}
    trial = try_reading(groups, config, name)
    if sys.stdin and sys.stdin.isatty() and ask(entry, groups, config.variables):
        config = draft(entry["timezone"])
        trial = try_reading(groups, config, name)
    if trial.ingested and trial.step:
        entry["step"] = format_duration(trial.step)
    folder = config_path.resolve().parent
    entry["sources"] = [{"files": patterns(g.paths, given, folder), **g.keys} for g in groups]
    entry["analyses"] = _analyses(trial, config, name)
    write_entry(config_path, name, entry, left_out(groups, trial), declared)
    text = _message(entry, groups, trial, config, name, config_path)
    if trial.problem:
        raise UserError(f"{trial.problem}\nThe entry to mend is datasets.{name} in {config_path}.")
    return text


def _message(
    entry: dict[str, Any], groups: list[Group], trial: Trial, config: Config, name: str, path: Path
) -> str:
    kinds = ", ".join(dict.fromkeys(group.keys.get("format", "table") for group in groups))
    lines = [f"Added '{name}' to {path}, as {kinds}.", *summary(groups, trial, config.variables)]
    if entry["analyses"]:
        lines.append(f"Analyses: {', '.join(entry['analyses'])}.")
    if any(len(group.paths) > 1 for group in groups):
        lines.append("For later files to be read too, check that `files` will match their names.")
    if trial.ingested and trial.ingested.sites["latitude"].notna().any() and "sites" not in entry:
        lines.append("For better checks and fills, add `reanalysis: era5`, which downloads ERA5.")
    if marked := open_questions(entry, f"datasets.{name}"):
        lines += [f"The files do not say, so replace {UNKNOWN} at:", *(f"  {m}" for m in marked)]
    return "\n".join([*lines, "Then run: snakemake" if marked else "Now run: snakemake"])


def _analyses(trial: Trial, config: Config, dataset: str) -> dict[str, Any]:
    """The entries that the analyses suggest, given each quantity's main variable."""
    if not (trial.ingested and trial.step):
        return {}
    table, step = trial.ingested.table, trial.step
    variables = {n: v for n, v in config.variables.items() if n in table and table[n].notna().any()}
    quantities = {v.quantity: find(variables, v.quantity) for v in variables.values() if v.quantity}
    # Gaps are no data to learn from, so the span counts only steps that have some.
    held = table[table[list(variables)].notna().any(axis=1)]
    steps = held["time"].dt.floor(step).groupby(held["site"]).nunique()
    span = step * int(max(steps, default=0))
    if trial.ingested.sites[["latitude", "longitude"]].notna().all(axis=None):
        quantities["latitude"] = "latitude"
    formats = (reading.layout.format for _, reading in trial.readings if reading.layout)
    known = "pm25_sensor_b" in variables or any(name.startswith("purpleair") for name in formats)
    if known and "pm25_sensor" in quantities:
        quantities["purpleair"] = "purpleair"
    entries = {
        name: import_module(f"fairweather.analyses.{name}.settings").suggest(
            quantities, step, span, config.settings(dataset, name)
        )
        for name in ANALYSES
    }
    return {name: entry for name, entry in entries.items() if entry is not None}

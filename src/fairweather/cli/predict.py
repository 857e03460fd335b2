"""`fairweather predict`: a dataset's saved model on new files, or on one reading."""

import glob
import math
from dataclasses import replace
from datetime import UTC, datetime
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path

import pandas as pd

from fairweather import PACKAGE, PIPELINE
from fairweather.clean.corrections import entries
from fairweather.clean.settings import ACTIONS
from fairweather.config import Config, load_config
from fairweather.errors import UserError, nearest
from fairweather.ingest.settings import Source
from fairweather.prepare import prepare, read_raw
from fairweather.record import Record
from fairweather.record.ingested import Ingested
from fairweather.record.variables import Variable
from fairweather.settings import DAY, HOUR
from fairweather.storage.raw import locate


def predict(
    name: str, inputs: list[str], path: Path, analysis: str | None, source: int | None
) -> pd.DataFrame:
    """Apply the model of dataset `name` to files, or to words such as `air_temperature=12`."""
    config = load_config(path)
    folder = _model_folder(config, name, analysis)
    model = import_module(f"fairweather.analyses.{folder.name}.predict")
    settings = config.settings(name, folder.name)
    if all("=" in word and not Path(word).exists() for word in inputs):
        record = clean_reading(config, name, _reading(inputs, config.variables))
        return model.predict_reading(folder, record, settings)
    sources = _sources(config, name, [Path(word) for word in inputs], source)
    record = clean_files(_with_sources(config, name, sources), name)
    return model.predict_record(folder, record, settings)


def clean_files(config: Config, name: str) -> Record:
    """As `prepare`, for files that may hold only some of the sites that corrections name."""
    sites, plan = set(read_raw(config, name).sites["site"]), config.clean_plan(name)
    corrections = {
        action: [
            entry.model_copy(update={"sites": entry.sites and sorted(sites & set(entry.sites))})
            for _, entry in entries(action, getattr(plan.settings, action))
            if sites & set(entry.sites or sites)
        ]
        for action in ACTIONS
    }
    own = config.sections[name] | {"clean": plan.settings.model_copy(update=corrections)}
    return prepare(replace(config, sections={name: own}), name)


def latest(name: str, files: list[str], path: Path, source: int | None) -> tuple[str, int]:
    """The class and age of the newest sky reading in live logs, and an exit status."""
    from fairweather.analyses.clouds.predict import latest

    config = load_config(path)
    folder = _model_folder(config, name, "clouds")
    live = _with_sources(config, name, _sources(config, name, list(map(Path, files)), source))
    if (step := live.datasets[name].step) and step < DAY:
        # The mean of a longer step would hide a cloud that has just come.
        live.datasets[name] = live.datasets[name].model_copy(update={"step": min(step, HOUR / 60)})
    return latest(
        folder, clean_files(live, name), config.settings(name, "clouds"), datetime.now(UTC)
    )


def _model_folder(config: Config, name: str, asked: str | None) -> Path:
    able = [a for a in config.analyses(name) if (PACKAGE / "analyses" / a / "predict.py").exists()]
    if not able:
        raise UserError(f"'{name}' has no model to apply. Give it `clouds` or `calibrate`.")
    if asked not in able and (asked or len(able) > 1):
        raise UserError(f"Choose the model of '{name}' with --analysis {' or '.join(able)}.")
    # Snakemake ran in the config's own folder or, with --configfile, perhaps in this one.
    homes = [config.origins[name].parent] if name in config.origins else []
    homes = [home for home in homes if home != PIPELINE]
    folders = [home / "results" / name / (asked or able[0]) for home in (*homes, Path())]
    for folder in folders:
        if (folder / "section.json").exists():
            return folder
    raise UserError(f"{folders[0]} is not built. Run snakemake in the project's folder first.")


def _reading(words: list[str], variables: dict[str, Variable]) -> dict[str, float]:
    reading = {}
    for name, _, text in (word.partition("=") for word in words):
        if name not in variables:
            raise UserError(f"unknown variable '{name}'. {nearest(name, variables)}")
        if name in reading:
            raise UserError(f"{name} is given twice. For several readings, give a file.")
        reading[name] = float(pd.to_numeric(text, errors="coerce"))
        if not math.isfinite(reading[name]):
            unit = variables[name].unit or "its own unit"
            raise UserError(f"{name}={text}: give a number, in {unit}.")
    return reading


def clean_reading(config: Config, name: str, reading: dict[str, float]) -> Record:
    """One reading as a record with no clock, through the checks of the dataset `name`.

    Its site is the empty name, which no model knows. A rejected value is refused.
    """
    origin = {"source": [0], "file": ["the command line"]}
    typed = Ingested(
        table=pd.DataFrame({"site": "", **origin, "line": 1, **reading}),
        ledger=pd.DataFrame({**origin, "rows": 1, "read": 1, "unreadable": 0, "unplaced": 0}),
        set_aside=pd.DataFrame(),
        sites=pd.DataFrame({"site": [""]}),
    )
    # The keeper's corrections are for periods, and this reading has no time.
    timeless = dict.fromkeys(ACTIONS, ())
    settings = config.settings(name, "clean").model_copy(update=timeless)
    changes = {"step": None, "timezone": None, "variables": config.variables, "settings": settings}
    record = config.clean_plan(name).model_copy(update=changes).run(typed).record
    for variable in reading:
        if pd.isna(record.table[variable].item()):
            check, known = record.table[f"{variable}_flag"].item(), config.variables[variable]
            hint = ""
            if check == "range" and known.limits:
                low, high = known.limits
                hint = f" Give a number from {low:g} to {high:g}, in {known.unit or 'its unit'}."
            raise UserError(
                f"{variable}={reading[variable]:g} fails the `{check}` check of '{name}'.{hint}"
            )
    return record


def _sources(config: Config, name: str, files: list[Path], chosen: int | None) -> list[Source]:
    """The dataset's sources, pointed at the new files."""
    sources = config.datasets[name].sources
    if chosen is not None and chosen not in range(len(sources)):
        raise UserError(f"--source: '{name}' has sources 0 to {len(sources) - 1}.")
    taken: dict[int, list[Path]] = {}
    for file in files:
        if not file.is_file():
            raise UserError(f"{file} is not a file. A reading is written VARIABLE=VALUE.")
        for index in [chosen] if chosen is not None else _readers(config, name, file):
            taken.setdefault(index, []).append(file)
    return [_pointed_at(sources[index], paths) for index, paths in taken.items()]


def _readers(config: Config, name: str, file: Path) -> list[int]:
    """Which sources a file belongs to: those whose pattern fits its name, or that can read it."""
    sources = config.datasets[name].sources
    fitting = [
        index
        for index, source in enumerate(sources)
        if any(fnmatch(file.name, Path(pattern).name) for pattern in source.files)
    ]
    able, problems = [], []
    for index in fitting or range(len(sources)):
        try:
            read_raw(_with_sources(config, name, [_pointed_at(sources[index], [file])]), name)
            able.append(index)
        except UserError as error:
            problems.append(error)
    if not able:
        raise problems[0]
    if len({sources[index].site for index in able}) > 1:
        raise UserError(f"{file} fits sources {able} of '{name}'. Choose one with --source.")
    return able


def _pointed_at(source: Source, files: list[Path]) -> Source:
    patterns = [glob.escape(str(file.absolute())) for file in files]
    return source.model_copy(update={"files": patterns, "since": None, "until": None})


def _with_sources(config: Config, name: str, sources: list[Source]) -> Config:
    sites = config.datasets[name].sites
    if isinstance(sites, Path):
        sites = next(iter(locate(sites, config.folders(name))), sites).absolute()
    changes = {"sources": sources, "sites": sites, "simulate": None}
    dataset = config.datasets[name].model_copy(update=changes)
    return replace(config, datasets={name: dataset})

"""The whole config: the shipped defaults, a user's changes to them, and the datasets."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fairweather import PACKAGE, PIPELINE
from fairweather.config.plans import CleanPlan, IngestPlan, ReanalysisPlan, raw_patterns
from fairweather.config.registry import build_registry
from fairweather.config.text import UNKNOWN, check, merge, read_yaml, shipped, unknowns
from fairweather.errors import UserError, nearest
from fairweather.ingest.settings import Source
from fairweather.record.sites import Site
from fairweather.record.variables import Variable
from fairweather.report.display import Display
from fairweather.settings import Step, Strict, Zone
from fairweather.simulate.settings import Simulation
from fairweather.storage.raw import DOWNLOADS, Folders, matches, nearby, simulated_folder

STAGES = ("ingest", "clean", "publish", "report")
ANALYSES = tuple(sorted(path.parent.name for path in PACKAGE.glob("analyses/*/settings.py")))

_ERA5_CREDIT = (
    "Reference series: ERA5, which contains modified Copernicus Climate Change Service "
    "information, from https://open-meteo.com under CC BY 4.0."
)


class Dataset(Strict):
    """A station, a network of stations, or a table with no clock."""

    credit: str | None = None
    """Who produced the data, for the foot of the page."""
    timezone: Zone | None = None
    """Where days begin, and the zone of stamps that name none: Europe/Copenhagen, or UTC-5."""
    step: Step | None = None
    """The grid of the clean table: 5min, 1h, 1D. A table with no clock has none."""
    sites: dict[str, Site] | Path = Field(default_factory=dict)
    """Each site's position, or the path of a table of them."""
    sources: list[Source] = Field(min_length=1)
    """The raw files, and how to read them."""
    reanalysis: Literal["era5"] | None = None
    """Download it from Open-Meteo for each placed station, as a reference. Only positions rounded
    to a quarter of a degree, and dates, are sent. docs/reanalysis.md gives the terms of use."""
    simulate: Simulation | None = None
    """Generate the raw files; the sources' `files` then name what the generator writes."""
    simulated: bool = False
    """Mark every page and figure as simulated, for files that were generated elsewhere."""
    ingest: dict[str, Any] | None = None
    """Changes to the top-level `ingest:` for this dataset."""
    clean: dict[str, Any] | None = None
    """Changes to the top-level `clean:` for this dataset."""
    publish: dict[str, Any] | None = None
    """Changes to the top-level `publish:` for this dataset."""
    report: dict[str, Any] | None = None
    """Changes to the top-level `report:` for this dataset."""
    analyses: dict[str, dict[str, Any] | None] | None = None
    """The analyses to run, each with its changes to the top-level section of that name."""

    @model_validator(mode="after")
    def _step_needs_a_zone(self) -> Self:
        if self.step and not self.timezone:
            raise ValueError("`step` needs `timezone`, to say where days begin.")
        if self.reanalysis and not self.step:
            raise ValueError("`reanalysis` needs a dataset with a clock: `timezone` and `step`.")
        return self

    @property
    def reanalysis_only(self) -> list[str]:
        """The variables to take from the reanalysis though no station has them."""
        return ["cloud_cover"] if self.reanalysis and "clouds" in (self.analyses or {}) else []

    @property
    def is_simulated(self) -> bool:
        """Whether pages and figures must say so."""
        return self.simulated or self.simulate is not None


@dataclass(frozen=True)
class Config:
    """A checked config."""

    datasets: dict[str, Dataset]
    variables: dict[str, Variable]
    sections: dict[str, dict[str, Strict]]
    origins: dict[str, Path] = field(default_factory=dict)
    """The config file that gives each dataset's sources."""
    project: Path | None = None
    """The folder of results/ and data/downloads/, if it is not the working directory."""

    def folders(self, dataset: str) -> Folders:
        """Where a dataset's relative paths start.

        That is its config's folder or, if none of its files is there, the working directory.
        """
        entry, project = self.datasets[dataset], nearby(self.project or Path())
        if entry.simulate:
            return Folders(project / simulated_folder(dataset), project)
        own = [nearby(self.origins[dataset].parent)] if dataset in self.origins else []
        patterns = [p for p in raw_patterns(entry.sources, entry.sites) if not Path(p).anchor]
        holding = (each for each in (*own, Path()) if any(matches(p, each) for p in patterns))
        return Folders(next(holding, project), project)

    def dataset(self, name: str) -> Dataset:
        """The entry of the dataset that a user names."""
        if name not in self.datasets:
            raise UserError(f"There is no dataset '{name}'. {nearest(name, self.datasets)}")
        return self.datasets[name]

    def ingest_plan(self, dataset: str) -> IngestPlan:
        """All that reading a dataset depends on."""
        entry = self.dataset(dataset)
        return IngestPlan(
            name=dataset,
            folders=self.folders(dataset),
            sources=entry.sources,
            sites=entry.sites,
            step=entry.step,
            timezone=entry.timezone,
            variables=self.variables_of(dataset),
            settings=self.settings(dataset, "ingest"),
        )

    def reanalysis_plan(self, dataset: str) -> ReanalysisPlan:
        """All that a dataset's reanalysis depends on, besides what was read."""
        step, clean = self.datasets[dataset].step, self.settings(dataset, "clean")
        assert step
        return ReanalysisPlan(
            cache=self.folders(dataset).project / DOWNLOADS / "era5",
            step=step,
            outage=clean.outage_at_end,
            stray=clean.stray,
            extra=self.datasets[dataset].reanalysis_only,
            variables=self.variables_of(dataset),
        )

    def clean_plan(self, dataset: str) -> CleanPlan:
        """All that cleaning a dataset depends on, besides what was read."""
        entry, settings = self.datasets[dataset], self.settings(dataset, "clean")
        start = nearby(self.origins[dataset].parent) if dataset in self.origins else Path()
        files = {key: start / path.expanduser() for key, path in settings.files.items()}
        return CleanPlan(
            step=entry.step,
            timezone=entry.timezone,
            variables=self.variables_of(dataset),
            settings=settings.model_copy(update=files),
        )

    def settings(self, dataset: str, section: str) -> Any:
        """The settings of one stage or analysis, with the dataset's own changes."""
        return self.sections[dataset][section]

    def analyses(self, dataset: str) -> list[str]:
        """The analyses that a dataset asks for, in its own order."""
        return list(self.dataset(dataset).analyses or {})

    def variables_of(self, dataset: str) -> dict[str, Variable]:
        """The registry's entries for the variables that a dataset's results can have."""
        names = {name for source in self.datasets[dataset].sources for name in source.variables}
        names |= set(self.datasets[dataset].reanalysis_only)
        pairs = self.settings(dataset, "clean").channels.pairs
        names |= {mean for mean, channels in pairs.items() if names & set(channels)}
        names |= {self.variables[name].quantity or name for name in names}
        names |= {name.removesuffix("_sensor") for name in names}  # once calibrated
        return {name: each for name, each in self.variables.items() if name in names}

    def display(self, dataset: str) -> Display:
        """How a dataset's variables are shown on its pages."""
        return Display(
            variables=self.variables_of(dataset),
            units=self.settings(dataset, "report").units,
            timezone=self.datasets[dataset].timezone,
            simulated=self.datasets[dataset].is_simulated,
        )

    def about(self, dataset: str) -> dict[str, Any]:
        """What a dataset's page says of it, with a config that would make the page again."""
        entry = self.datasets[dataset]
        own, *sections = (
            model.model_dump(mode="json", by_alias=True, exclude_unset=True)
            for model in (entry, *self.sections[dataset].values())
        )
        analyses = dict(zip(self.sections[dataset], sections, strict=True))
        stages = {stage: analyses.pop(stage) for stage in STAGES}
        credits = [entry.credit, entry.reanalysis and _ERA5_CREDIT]
        return {
            "name": dataset,
            "credit": " ".join(filter(None, credits)) or None,
            "simulated": entry.is_simulated,
            "config": {"datasets": {dataset: own | stages | {"analyses": analyses}}},
        }


def section_model(section: str) -> type[Strict]:
    """The class that checks a top-level section."""
    package = section if section in STAGES else f"analyses.{section}"
    return import_module(f"fairweather.{package}.settings").Settings


def defaults(section: str, **changes: Any) -> Any:
    """A section's shipped settings, for a notebook: `defaults("fill", variables=[...])`."""
    _refuse_unknown({section: changes}, [*STAGES, *ANALYSES], "", "section")
    return check(section_model(section), merge(shipped()[section], changes), section)


def load_config(
    *paths: str | Path, project: Path | None = None, changes: dict[str, Any] | None = None
) -> Config:
    """Check a config made of layers: the shipped one, `project`, the files at `paths`, `changes`.

    The datasets of the project replace the shipped ones, and those of `paths` replace both.
    Relative paths start at the folder of the file that names the dataset. Downloads and simulated
    files go beside `project`, or else beside the last `config.yaml` among `paths`.
    """
    own = read_yaml(project) if project and project.exists() else {}
    files = [(Path(path).absolute(), read_yaml(Path(path))) for path in paths]
    config = build_config(own, reduce(merge, [layer for _, layer in files], {}), changes=changes)
    files = [(project.absolute(), own), *files] if project else files
    origins = {
        name: path
        for path, layer in files
        if isinstance(layer.get("datasets"), dict)
        for name, entry in layer["datasets"].items()
        if isinstance(entry, dict) and "sources" in entry
    }
    homes = [p.parent for p, _ in files if p.name == "config.yaml" and p.parent != PIPELINE]
    home = project.absolute().parent if project else homes[-1] if homes else None
    return replace(config, origins=origins, project=home)


def _lay_over(base: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = base | ({"datasets": {}} if "datasets" in layer else {})
    return merge(kept, {key: value for key, value in layer.items() if value is not None})


def build_config(*layers: dict[str, Any], changes: dict[str, Any] | None = None) -> Config:
    """Check layers that are already mappings, as `load_config` does."""
    whole = merge(reduce(_lay_over, layers, shipped() | {"variables": {}}), changes or {})
    _refuse_unknown(whole, ["datasets", "variables", *STAGES, *ANALYSES], "", "key")
    if not whole["datasets"] or not isinstance(whole["datasets"], dict):
        raise UserError("datasets: there are none. Add one with `fairweather add FILE`.")
    if marked := unknowns(whole["datasets"], "datasets"):
        raise UserError(
            f"The files do not say, so replace {UNKNOWN} in the config at:\n  "
            + "\n  ".join(marked)
        )
    variables = build_registry(whole["variables"])
    for section in (*STAGES, *ANALYSES):
        if whole.get(section) != shipped().get(section):
            check(section_model(section), whole[section], section, variables=variables)
    datasets, sections = {}, {}
    for name, entry in whole["datasets"].items():
        if not re.fullmatch(r"\w[\w-]{0,99}", str(name)):
            raise UserError(
                f"datasets.{name}: the name becomes a folder, so use letters, digits, _ and -."
            )
        datasets[name] = check(
            Dataset,
            entry,
            f"datasets.{name}",
            variables=variables,
            formats=whole["ingest"]["formats"],
        )
        sections[name] = _check_sections(name, datasets[name], whole, variables)
    return Config(datasets, variables, sections)


def _check_sections(
    name: str, dataset: Dataset, whole: dict[str, Any], variables: dict[str, Variable]
) -> dict[str, Strict]:
    analyses = dataset.analyses or {}
    _refuse_unknown(analyses, list(ANALYSES), f"datasets.{name}.analyses.", "analysis")
    return {
        section: check(
            section_model(section),
            merge(whole[section], changes or {}),
            f"datasets.{name}.{'' if section in STAGES else 'analyses.'}{section}",
            variables=variables,
            formats=[source.format for source in dataset.sources],
        )
        for section, changes in (
            {stage: getattr(dataset, stage) for stage in STAGES} | analyses
        ).items()
    }


def _refuse_unknown(given: dict[str, Any], known: list[str], path: str, kind: str) -> None:
    for key in given:
        if key not in known:
            raise UserError(f"{path}{key}: unknown {kind}. {nearest(str(key), known)}")

"""The `ingest:` section, and one entry of a dataset's `sources:`."""

import codecs
import re
from datetime import date, datetime
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from fairweather.errors import UserError, nearest
from fairweather.ingest.units import alternatives, common_name, conversion, split_scale
from fairweather.settings import Duration, Strict, VariableName, Zone


def formats(name: str = "") -> dict[str, Any]:
    """The shipped presets as they are written, by name: all, or those of the file with `name`."""
    texts = [text for text in _preset_files() if not name or f"\n{name}:" in text]
    return {key: preset for text in texts for key, preset in _parsed(text).items()}


@cache
def _preset_files() -> list[str]:
    files = sorted(Path(__file__).with_name("formats").glob("*.yaml"))
    return [each.read_text(encoding="utf-8") for each in files]


_parsed = cache(partial(yaml.load, Loader=yaml.CSafeLoader))


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"'{pattern}' is not a regular expression: {error}.") from None
    return pattern


def _check_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"unknown encoding '{name}'. Name one such as cp1250.") from None
    return codecs.lookup(name).name


def _as_list(given: Any) -> Any:
    given = list(given) if isinstance(given, list | tuple) else [given]
    return [str(item) if isinstance(item, Path) else item for item in given]


Texts = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]
Stamp = Literal["instant", "start", "end"]


class Settings(Strict):
    """How much may go wrong in a raw file."""

    missing: Texts
    """Words that mean "no value" in any file, in any letter case."""
    max_unreadable: float = Field(ge=0, le=1)
    """The run stops if a larger share of a file's rows is set aside."""
    tolerated_rows: int = Field(ge=0)
    """So many rows may be set aside however short the file is."""
    max_megabytes: float = Field(gt=0)
    """The largest file that is read, after decompression."""
    max_lines: int = Field(gt=0)
    """The most lines in one file."""
    formats: dict[str, dict[str, Any]]
    """Presets of your own, by name. docs/formats.md gives their keys."""

    def too_many(self, unreadable: int, rows: int) -> bool:
        """Whether so many unreadable rows, or cells of a column, stop the run."""
        return unreadable > max(self.tolerated_rows, self.max_unreadable * rows)

    def check_size(self, size: int, advice: str = "Split it") -> None:
        """Refuse so many bytes, if they are past the limit."""
        if size > self.max_megabytes * 1e6:
            raise UserError(
                f"it holds more than {self.max_megabytes:g} MB once unpacked. "
                f"{advice}, or raise `ingest.max_megabytes`."
            )


class Column(Strict):
    """Where a variable is in a file, and how its cells are written."""

    model_config = ConfigDict(populate_by_name=True, coerce_numbers_to_str=True)

    name: str | None = Field(None, alias="from")
    """The column's name, or `#3` for the third. In a file with a row a parameter, the parameter."""
    unit: str | None = None
    """The unit in the file, unless the format or the header states it. `0.1 degC` is tenths."""
    scale: float | None = Field(None, allow_inf_nan=False)
    """Each number is multiplied by this, once missing values are taken out."""
    missing: Texts | None = None
    """Numbers or words that mean "no value" in this column, besides the source's."""
    placeholders: Texts | None = None
    """Like `missing`, but only as spelled: `0` leaves `0.0` alone."""
    codes: dict[str, float] | None = None
    """Words or numbers that stand for a value in the file's unit: `{T: 0}`."""
    flag: str | None = None
    """The column of the producer's quality flags."""
    reject: Pattern | None = None
    """A regular expression for the flags that reject a value. Without it, any flag does."""
    minus: str | None = None
    """A column to subtract, in the same unit."""
    running_total: bool | Literal["hourly", "tips"] | None = None
    """True for a gauge that counts up until it is reset: each reading becomes the rise. `tips` if
    the count is logged only when it changes, and `hourly` if each routine report resets it."""
    interval: Duration | None = None
    """How long before its stamp a total reaches, if that is further than the row before."""
    stamp: Stamp | None = None
    """What the stamp marks for this column alone."""


class Source(Strict):
    """Raw files of one layout. Each key that is given overrides the format's."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    files: Texts = Field(min_length=1)
    """A path, a glob or a list of them."""
    format: str = "table"
    """A preset for the keys below: one in docs/formats.md, or of your own in `ingest.formats`."""
    preset: dict[str, Any] | None = None
    """The keys of a preset of your own. They are filled in from `ingest.formats`."""
    site: str | None = None
    """The site of every row. With no site from anywhere, it is the dataset's name."""
    site_column: str | None = None
    """The column that names each row's site."""
    site_pattern: Pattern | None = None
    """A regular expression that finds the site in the file's name: its first group, or all."""
    rename_sites: dict[str, str] | None = None
    """New names for sites, by their name in the files."""
    only_sites: Texts | None = None
    """Keep just these sites, by their new names."""
    time: Texts | None = None
    """The column of stamps, or its parts in order: `[Date, Time]`, `[year, month, day]`."""
    time_format: str | None = None
    """The stamps' strptime format, or `unix` or `excel`. Needed only where they are ambiguous."""
    timezone: Zone | None = None
    """The zone of stamps that name none, if it is not the dataset's."""
    stamp: Stamp | None = None
    """Whether a stamp is an instant, or the start or end of an averaging interval."""
    interval: Duration | None = None
    """How long an averaging interval is, if the spacing of the stamps does not tell."""
    start: datetime | None = None
    """For a table with no stamps: the time of its first row. Rows follow a step apart."""
    since: date | None = None
    """Keep rows from this day on, in the source's `timezone` if it has one."""
    until: date | None = None
    """Keep rows up to the end of this day."""
    missing: Texts | None = None
    """Numbers or words that mean "no value" in every column."""
    columns: dict[VariableName, Column] | None = Field(None, min_length=1)
    """Where each variable is. This replaces the format's own mapping."""
    parameter: dict[Literal["name", "value", "unit"], str] | None = None
    """For a file with a row a parameter: the columns of its `name`, `value` and perhaps `unit`."""
    header: Texts | None = None
    """The columns' names, for files that have no header."""
    delimiter: str | None = Field(None, pattern=r"^[\t !#-~]$")
    """What separates the cells, if it is not a comma, semicolon, tab, bar or run of spaces."""
    short_rows: bool | None = None
    """True if rows with fewer cells hold the leading columns, as a logger's transmissions do."""
    long_rows: bool | None = None
    """True if rows with more cells than the header have the extra ones last. These are ignored."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for files whose numbers all read both ways, as 1,013 does."""
    encoding: Annotated[str, AfterValidator(_check_encoding)] | None = None
    """The encoding, if it is not UTF-8, UTF-16 or Windows-1252."""
    sheet: str | None = None
    """The workbook's sheet or the archive's member, or a glob for several. Needed where more than
    one has the columns."""

    @property
    def defaults(self) -> dict[str, Any]:
        """The format's preset, as it is written."""
        return formats(self.format)[self.format] if self.preset is None else self.preset

    @property
    def variables(self) -> list[str]:
        """The variables that this source can yield."""
        if self.columns:
            return list(self.columns)
        parts = (self.defaults, *self.defaults.get("variants", []))
        return sorted(
            {f["variable"] for p in parts for f in p.get("fields", []) if "variable" in f}
        )

    @model_validator(mode="before")
    @classmethod
    def _take_own_preset(cls, given: Any, info: ValidationInfo) -> Any:
        own = (info.context or {}).get("formats") or {}
        if isinstance(given, dict) and isinstance(own, dict) and str(given.get("format")) in own:
            return given | {"preset": own[given["format"]]}
        return given

    @field_validator("columns", mode="before")
    @classmethod
    def _allow_bare_names(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: {"from": c} if isinstance(c, str) else c or {} for key, c in given.items()}

    @field_validator("columns")
    @classmethod
    def _check_units(cls, columns: dict[str, Column] | None, info: ValidationInfo) -> Any:
        """A listed unit of the right kind passes without the wait for pint."""
        registry = (info.context or {}).get("variables") or {}
        for name, column in (columns or {}).items():
            unit = split_scale(column.unit or "")[1]
            if name in registry and common_name(unit) not in alternatives(
                registry[name].unit or ""
            ):
                try:
                    conversion(unit, registry[name])
                except ValueError as error:
                    raise ValueError(f"{name}.unit, for '{column.name}': {error}") from None
        return columns

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.preset is None and self.format not in formats(self.format):
            raise ValueError(f"unknown format '{self.format}'. {nearest(self.format, formats())}")
        if type(self) is not Source:  # a preset may offer several ways to the site
            return self
        for keys in (("site", "site_column", "site_pattern"), ("time", "start")):
            if len(given := [key for key in keys if getattr(self, key)]) > 1:
                raise ValueError(f"give `{given[0]}` or `{given[1]}`, not both.")
        if self.columns is None and self.defaults.get("needs_columns"):
            raise ValueError(
                f"`columns:` is required, as format '{self.format}' does not fix the columns' "
                "meanings and units. Write, say, `air_temperature: {from: Temp, unit: degC}`."
            )
        if self.interval is not None and not self.interval:
            raise ValueError("`interval` must be longer than 0s.")
        return self

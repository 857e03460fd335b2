"""A format's preset with a source's own keys laid over it: all that the reader is told."""

from fnmatch import fnmatchcase
from typing import Any, Literal

import pydantic

from fairweather.config.text import check
from fairweather.ingest.containers.header import Header, fold
from fairweather.ingest.settings import Column, Pattern, Source, Stamp
from fairweather.settings import DAY


class Field(Column):
    """What a format fixes about one of its columns, whichever variable it is mapped to."""

    variable: str | None = None
    """The variable that it becomes. A site takes the first of its fields in which it has values."""
    marks: str = ""
    """Letters that may follow a number, for `flag` to judge."""
    given: frozenset[str] = frozenset()
    """The keys that came from the config."""

    @property
    def is_total(self) -> bool:
        """Whether it is a counter, or a total of another interval than the rows'."""
        return bool(self.running_total or self.interval)


class Layout(Source):
    """A source with the rest of what a preset can say."""

    needs_columns: bool = False
    """The format does not fix its columns' units, so the config must."""
    signature: Pattern | None = None
    """A regular expression that the start of such a file matches, in any letter case. Quotes are
    taken out of it, and semicolons, tabs and bars are commas. `_` finds a space too.
    After them stand the cells of the first two lines, paired as `name=cell`."""
    when: Pattern | None = None
    """Likewise, for one of a format's `variants`. Of these, the first that fits a file is used."""
    after: Pattern | None = None
    """A regular expression for a block that may stand before the table, and has the same names."""
    refuse: str | None = None
    """Why such a file is not read, unless the source maps its `columns`."""
    note: str | None = None
    """What such a file would say above its table if it were complete, as `Time zone: LST`."""
    totals: Stamp | None = None
    """What the stamp marks for totals, extremes and radiation, for `add` to write down."""
    reduced: bool = False
    """Its main pressure is that at sea level, for `add` to say so."""
    keep: dict[str, Pattern] = pydantic.Field(default_factory=dict)
    """How a column's cell starts in the rows to read, by the column's name. Others are skipped."""
    rewrite: dict[str, dict[Pattern, str]] = pydantic.Field(default_factory=dict)
    """Regular expressions to replace in a column's cells, by the column's name."""
    quirk: str | None = None
    """The function in quirks.py that mends the table before it is read."""
    names: list[str] | None = None
    """The names by which the header is found, where a quirk makes the columns that are read."""
    fields: tuple[Field, ...] = ()
    """The format's columns."""
    every_field: dict[str, Any] = pydantic.Field(default_factory=dict)
    """Keys that hold for any column. In `flag`, `{}` stands for the column's name."""
    date_order: Literal["ymd", "dmy", "mdy"] | None = None
    """The order of dates that do not begin with a four-digit year."""
    position: dict[str, str] = pydantic.Field(default_factory=dict)
    """The columns that give latitude, longitude and elevation, if they are not so named."""
    preamble: dict[str, str] = pydantic.Field(default_factory=dict)
    """Regular expressions that find the `site` and its position above the table, or the `logger`:
    loggers are sites only if they ran side by side."""
    given: frozenset[str] = frozenset()
    """The keys that came from the config."""

    def wanted(self) -> tuple[list[str], list[str]]:
        """The names that the header must have, and those that it should have some of."""
        if self.names:
            return self.names, []
        sites = [self.site_column] if self.site_column and "site_column" in self.given else []
        if self.parameter:
            return [*(self.time or []), *self.parameter.values()], sites
        return self.time or [], [*sites, *(str(field.name) for field in self.candidates())]

    def knows(self, header: Header) -> bool:
        """Whether the format says what some of a header's columns hold."""
        named = (header.matches(str(field.name), pattern=True) for field in self.candidates())
        return not self.needs_columns and bool(self.parameter or any(named))

    def candidates(self) -> list[Field]:
        """The columns to look for, each with its variable."""
        if self.columns is None:
            return [self._complete(field) for field in self.fields if field.variable]
        return [self._inherit(name, column) for name, column in self.columns.items()]

    def _inherit(self, variable: str, column: Column) -> Field:
        """A column from the config keeps the format's scale, sentinels and flags."""
        own = column.model_dump(exclude_none=True)
        own |= {"variable": variable, "given": frozenset(own)}
        if column.name is None:
            known = [field for field in self.fields if field.variable == variable]
            own.setdefault("name", known[0].name if known else variable)
        else:
            name = fold(column.name)
            known = [f for f in self.fields if fnmatchcase(name, fold(str(f.name)))]
        preset = known[0].model_dump(exclude_none=True) if known else {}
        own["missing"] = [*preset.get("missing", []), *own.get("missing", [])]
        return self._complete(Field.model_validate(preset | own))

    def _complete(self, field: Field) -> Field:
        shared = {
            key: value.replace("{}", field.name)
            for key, value in self.every_field.items()
            if key == "name" or not (field.flag and key in ("flag", "reject"))
        }
        if self.interval == DAY and not self.given & {"interval", "stamp"} and not field.given:
            shared["stamp"] = "start"  # of the day that its date names
        elif field.is_total:
            shared["stamp"] = field.stamp or "end"
        elif "stamp" in self.given - field.given:
            shared |= {"stamp": self.stamp, "given": field.given | {"stamp"}}
        return field.model_copy(update={"stamp": field.stamp or self.stamp} | shared)


def layouts(source: Source) -> list[Layout]:
    """The layouts that a source's files may have, in the order in which to try them."""
    own = source.model_dump(exclude_none=True)
    found = []
    for variant in source.defaults.get("variants", [{}]):
        preset = {k: v for k, v in (source.defaults | variant).items() if k != "variants"}
        preset |= {"time": None} if source.start else {}
        preset |= {"refuse": None} if source.columns else {}
        missing = [*preset.get("missing", []), *own.get("missing", [])]
        keys = preset | own | {"missing": missing, "given": frozenset(own)}
        found.append(check(Layout, keys, f"ingest.formats.{source.format}"))
    return found

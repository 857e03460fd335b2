"""The `clean:` section of the config."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    FiniteFloat,
    PositiveFloat,
    PositiveInt,
    field_serializer,
    field_validator,
    model_validator,
)

from fairweather.config.text import shipped
from fairweather.record.variables import Ceiling, Thresholds, Variable
from fairweather.settings import Completeness, Duration, Strict, VariableName

#: Every check, in the order in which they run.
CHECK_NAMES: tuple[str, ...] = tuple(shipped()["clean"]["checks"])
ACTIONS = ("adjust", "keep", "exclude")


class Ordering(Ceiling):
    """Two variables of which one cannot exceed the other."""

    low: VariableName
    """The variable that is never the greater."""
    high: VariableName
    """The variable that is never the lesser."""
    reject: Literal["low", "both"]
    """Which of the two values to reject."""


class Channels(Strict):
    """The rule for instruments that hold two sensors."""

    pairs: dict[VariableName, tuple[VariableName, VariableName]]
    """Each variable that is the mean of two channels, and those channels."""
    difference: PositiveFloat | None
    """If set, it replaces every quantity's `channel_difference`."""
    share: PositiveFloat | None
    """If set, it replaces every quantity's `channel_share`."""


class Swing(Strict):
    """The brief swings of temperature or moisture that are at most suspect: weather makes them."""

    unseen: PositiveFloat
    """The greatest, as a multiple of `jump`, that is kept though no other sensor moved."""
    unwatched: PositiveFloat
    """The same for one of several readings, where there was no other sensor to move."""
    lasts: Duration
    """The least time from the reading before a swing to the reading after it."""


class Period(Strict):
    """Readings that the station's keeper knows to be bad, or good."""

    start: datetime | date | None = None
    """Its first date or time, in the dataset's zone unless it names an offset."""
    end: datetime | date | None = None
    """Its last date or time. A bare date includes that whole day. Left out, the period goes on."""
    sites: list[str] | None = None
    """The sites that it applies to; all if omitted."""
    variables: list[VariableName] | None = None
    """The variables that it applies to; all if omitted."""
    reason: str | None = None
    """Why. The report lists it."""

    @field_validator("start", "end", mode="plain", json_schema_input_type=str | None)
    @classmethod
    def _read_stamp(cls, given: Any) -> date | None:
        kind = date if len(str(given)) <= len("2024-06-01") else datetime
        try:
            return None if given is None else kind.fromisoformat(str(given))
        except ValueError:
            raise ValueError(f"write '{given}' as 2024-06-01 or 2024-06-01 14:30.") from None

    @field_serializer("start", "end", when_used="json-unless-none")
    def _write_stamp(self, moment: date) -> str:
        return str(moment)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        start, end = self.start, self.end
        # A sensor may always have read wrong. But forgotten dates must not exclude a record.
        if start is None and end is None and not isinstance(self, Adjustment):
            raise ValueError("give `start`, `end` or both")
        if (
            isinstance(start, datetime)
            and isinstance(end, datetime)
            and start.tzinfo
            and end.tzinfo
        ):
            backwards = end < start
        else:
            backwards = bool(start and end) and f"{end} 24"[:19] < str(start)[:19]
        if backwards:
            raise ValueError("`end` is before `start`")
        return self


class Adjustment(Period):
    """A period in which each reading becomes `scale` times itself, plus `offset`."""

    offset: FiniteFloat = 0
    """In the variable's unit in results."""
    scale: Annotated[FiniteFloat, Field(gt=0)] = 1
    ramp: bool = False
    """For a drift: the change grows from none at the first reading to all of it at the last."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set & {"offset", "scale"}:
            raise ValueError("give `offset`, `scale` or both")
        return self


class Alarms(Strict):
    """When `fairweather status` says that a site needs attention."""

    silent: Duration | None
    """The age of the last reading, if it is also over three steps. Null suits a closed station."""
    recent: Duration
    """How far back from the last reading completeness and rejections count."""
    completeness: Annotated[float, Field(ge=0, le=1)]
    """The least share of that time for which each variable must have values."""
    low_battery: PositiveFloat | None
    """Volts. If null, 11.5 for a battery of 12 V, and otherwise 88% of the usual voltage."""


class Settings(Strict):
    """Quality checks and resampling."""

    checks: list[Literal[CHECK_NAMES]]  # type: ignore[valid-type]
    """The checks to run. An empty list turns them all off."""
    exclude: list[Period] | Path
    """Periods to reject, whichever checks run: a list, or a CSV with the same columns."""
    keep: list[Period] | Path
    """Periods in which no check rejects or suspects a reading; likewise."""
    adjust: list[Adjustment] | Path
    """Offsets and scales, applied before the checks; likewise."""
    status: Alarms
    """When a site needs attention."""
    completeness: Completeness
    """The share of a step that readings must cover for a mean or an extreme. A total needs all."""
    thresholds: dict[VariableName, Thresholds]
    """Changes to the registry's thresholds, for a quantity or for one variable."""
    orderings: list[Ordering] | None
    """The pairs of variables that the `consistency` check compares, if not the registry's."""
    channels: Channels
    """Paired sensors, and when they disagree."""
    neighbours: Annotated[int, Field(ge=2)]
    """How many other sites each site is compared with."""
    neighbour_factor: PositiveFloat
    """A fault is at least this many times a site's usual departure from its neighbours."""
    travel: Duration
    """How much sooner or later a front may reach a neighbour."""
    same_level: PositiveFloat
    """Metres. Sites that differ more in elevation cannot reject each other's readings."""
    support: PositiveFloat
    """How rare the other sensors' changes must be, in powers of ten beyond the first, to save a
    jump from rejection. Twice this clears it."""
    swing: Swing
    """How far the air may swing and come back with no support."""
    dead_odds: PositiveFloat
    """A resting sensor is dead at odds of ten to this power, given its witnesses' activity."""
    saturated: Duration
    """A constant value above `moving`, as in fog, is suspect after this, and dead after 4 times."""
    clock: Duration
    """How far the middle of the daylight may lie from the sun's noon."""
    shift_score: PositiveFloat
    """The standard errors by which a shift or a drift must stand out."""
    shift_lasts: Duration
    """The shortest shift that is sought. A drift lasts four times as long."""
    spike_factor: PositiveFloat
    """A spike or a step is this many times greater than nine in ten of the series' departures."""
    stuck_factor: PositiveFloat
    """A stuck run is this many times longer than 99 in 100 of the series' runs."""
    stuck_readings: Annotated[int, Field(ge=3)]
    """No run of fewer equal readings is stuck, however long it lasts."""
    stuck_so_far: dict[VariableName, Duration]
    """For quantities that are acted on at once: how soon a run that is still going is suspect."""
    frozen: Duration
    """How long every sensor at a site must stand still for the logger to count as frozen."""
    dark: Duration
    """How long a pyranometer must see no daylight to count as dead."""
    erratic_readings: PositiveInt
    """The window in which most readings must be wild for the rest to count as noise."""
    copied: Duration
    """The shortest stretch that counts as copied when it equals that of an earlier year."""
    stray: Duration
    """How far from the rest of its site's record a lone stamp must lie to count as mistyped."""
    outage_at_end: Duration
    """A site that starts or stops within this of its network had an outage, and gets its rows."""
    max_grid_rows: PositiveInt
    """The most rows (sites times steps) that a clean table may have."""
    max_values: PositiveInt
    """The most values (rows times variables) that it may have."""
    max_years: PositiveInt
    """The most years that one site's record may span."""
    max_sites: PositiveInt
    """The most sites that a dataset may have."""

    @property
    def files(self) -> dict[str, Path]:
        """The corrections that are given as CSV files, by key."""
        return {key: path for key in ACTIONS if isinstance(path := getattr(self, key), Path)}

    def applied_to(self, name: str, variable: Variable) -> Variable:
        """A variable with this section's changes to its thresholds: by quantity, then by name."""
        found = variable.thresholds
        for changes in filter(None, map(self.thresholds.get, [variable.quantity or name, name])):
            found = found.model_copy(update=changes.model_dump(exclude_unset=True))
        return variable.model_copy(update={"thresholds": found})
